"""The decisions that hold for a whole input, and the report of how it was read."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.results import InputReport
from consensum.reviews.ratings import Scale
from consensum.reviews.scales import RatingProfile, SettledRatings, settle_ratings
from consensum.reviews.source import SourceProfile

log = logging.getLogger(__name__)

MAX_NOTICES = 20


@dataclass(frozen=True)
class Interpretation:
    """How the cells of all sources are read."""

    columns: dict[str, tuple[str, ...]]
    ratings: SettledRatings
    date_order: str | None
    default_names: tuple[str, ...]  # for each source; sources that overlap share one
    row_count: int
    extra_header_count: int
    notices: tuple[str, ...]

    def build_report(self, excluded: Counter[str]) -> InputReport:
        """Return the report, given the rows that building the items left out, and log it."""
        excluded = excluded + Counter(extra_header=self.extra_header_count)
        report = InputReport(
            columns=self.columns,
            rating_scale=self.ratings.scale,
            rating_scale_source=self.ratings.scale_source,
            date_order=self.date_order,
            rows=self.row_count,
            excluded=dict(sorted(excluded.items())),
            notices=self.notices,
        )
        if self.columns != {"text": ("text",)} or excluded:
            for line in report.describe_reading():
                log.info("%s", line)
        for notice in self.notices:
            log.warning("%s", notice)
        return report


def interpret_sources(profiles: Sequence[SourceProfile], options: InputOptions) -> Interpretation:
    """Settle the rating scale, the date order and the names of unnamed items, before any row is filtered."""
    columns: dict[str, tuple[str, ...]] = {}
    for profile in profiles:
        for role, names in profile.columns.list_by_role().items():
            columns[role] = tuple(dict.fromkeys([*columns.get(role, ()), *names]))
    option_scale = Scale(*options.rating_range) if options.rating_range else None
    if option_scale and "rating" not in columns:
        raise ConsensumError("--rating-scale is set, but no rating column was found. Name one with --rating-column.")
    ratings = settle_ratings(sum((profile.ratings for profile in profiles), RatingProfile()), option_scale)
    date_order, date_notices = _settle_date_order(profiles, options)
    if options.has_date_range and "date" not in columns:
        raise ConsensumError("--since and --until need dates, but none were found. Name a column with --date-column.")
    notices = [*ratings.notices, *date_notices, *(notice for profile in profiles for notice in profile.notices)]
    if len(notices) > MAX_NOTICES:
        notices[MAX_NOTICES:] = [f"Further notices like these: {len(notices) - MAX_NOTICES:,}."]
    return Interpretation(
        columns=columns,
        ratings=ratings,
        date_order=date_order,
        default_names=_name_unnamed_items(profiles, options),
        row_count=sum(profile.row_count for profile in profiles),
        extra_header_count=sum(profile.extra_header_count for profile in profiles),
        notices=tuple(notices),
    )


def _settle_date_order(profiles: Sequence[SourceProfile], options: InputOptions) -> tuple[str | None, list[str]]:
    """Return the order in which every numeric date is valid, if there is exactly one, and any notice."""
    possible_orders = {*profile.possible_date_orders for profile in profiles}
    if not possible_orders:
        return None, []
    valid_orders = frozenset.intersection(*possible_orders)
    if options.date_order:
        is_valid = options.date_order in valid_orders
        return options.date_order, [] if is_valid else [
            f"Dates that are invalid as {options.date_order} count as missing."
        ]
    if len(valid_orders) == 1:
        return next(iter(valid_orders)), []
    problem = "may be day or month first" if valid_orders else "are day first in some rows and month first in others"
    message = f"The dates {problem}, so they are not used. Pass --date-order dmy or --date-order mdy."
    if options.has_date_range:
        raise ConsensumError(message)
    return None, [message]


def _name_unnamed_items(profiles: Sequence[SourceProfile], options: InputOptions) -> tuple[str, ...]:
    """Name each source after its file. Files that share a review are exports of one item, named after the first."""
    if options.item_column:  # only "none" leaves rows without an item, and it asks for a single one
        return tuple(profiles[0].default_name for _ in profiles)
    leaders = list(range(len(profiles)))
    first_source_by_hash: dict[bytes, int] = {}
    for index, profile in enumerate(profiles):
        overlapping = {leaders[first_source_by_hash.setdefault(key, index)] for key in profile.review_hashes} | {index}
        if len(overlapping) > 1:
            leaders = [min(overlapping) if leader in overlapping else leader for leader in leaders]
    return tuple(profiles[leader].default_name for leader in leaders)
