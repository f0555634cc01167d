"""One file or in-memory table of reviews: its columns, its parsed cells, and the profile that the whole input needs."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.reviews.agreement import classify_clear_text
from consensum.reviews.columns import SAMPLE_SIZE, ColumnDetector, Columns, build_header_predicate
from consensum.reviews.dates import ParsedDate, collect_possible_orders, parse_dates
from consensum.reviews.envelopes import find_review_records
from consensum.reviews.files import MAX_BYTES, get_file_stem, get_format_suffix
from consensum.reviews.formats.reader import read_table
from consensum.reviews.layouts import canonicalize_name, load_layouts, matches_name
from consensum.reviews.markup import clean_texts
from consensum.reviews.nesting import ItemHeader, flatten_reviews
from consensum.reviews.ratings import NPS_SCALE, THUMB_SCALE, Rating, Scale, parse_header_scale, parse_rating
from consensum.reviews.scales import MIN_CONCLUSIVE_COUNT, RatingProfile
from consensum.reviews.table import MergedText, Table, build_table

DEFAULT_ITEM_NAME = "reviews"
MIN_CAPPED_GROUP_SIZE = 4
MAX_OVERLAP_HASHES = 200_000
MIN_OVERLAP_TEXT_LENGTH = 15  # shorter texts can share a sequential id by chance


@dataclass(frozen=True)
class SourceProfile:
    """What deciding the scale, the date order and overlaps needs to know of one source."""

    default_name: str
    columns: Columns
    row_count: int
    extra_header_count: int
    ratings: RatingProfile
    possible_date_orders: set[frozenset[str]]
    review_hashes: frozenset[bytes]  # of ids with texts, in one of several files that have no item column
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Source:
    """A flat table with the role of each column."""

    table: Table
    headers: list[ItemHeader]
    columns: Columns
    options: InputOptions
    default_name: str  # of the item, if nothing in the table names it
    file_name: str | None = None  # if this is one of several files

    @classmethod
    def read_file(
        cls, path: Path, options: InputOptions, *, is_one_of_several: bool, max_bytes: int = MAX_BYTES
    ) -> Source:
        """Read a file. The directories of a partitioned Parquet data set, such as `item=A`, are columns."""
        find_records = partial(find_review_records, options=options)
        table = read_table(path, build_header_predicate(options), find_records=find_records, max_bytes=max_bytes)
        for part in path.parent.parts if get_format_suffix(path) == ".parquet" else ():
            name, separator, value = part.partition("=")
            if separator and not table.find_column(name):
                table.columns[name] = [unquote(value)] * len(table)
        try:
            return cls.from_table(table, options, get_file_stem(path), path.name if is_one_of_several else None)
        except ConsensumError as error:
            raise ConsensumError(f"{path.name}: {error}") if is_one_of_several else error from None

    @classmethod
    def from_memory(cls, data: Any, options: InputOptions) -> Source:
        """Read a pandas or Polars data frame, a list of strings or records, or a parsed API response."""
        if hasattr(data, "iter_rows"):
            table = Table(data.to_dict(as_series=False))
        elif hasattr(data, "columns"):
            frame = data.astype(object).where(data.notna(), None)
            table = Table({str(name): frame[name].tolist() for name in frame.columns})
        else:
            values = [data] if isinstance(data, dict) else list(data)
            for value_type in set(map(type, values)):
                if not issubclass(value_type, str | bytes | dict | list | float | None):  # None and NaN are blank
                    raise ConsensumError(f"Each review must be a string or a dict, got {value_type.__name__}.")
            table = build_table(find_review_records(values, options))
        return cls.from_table(table, options, DEFAULT_ITEM_NAME)

    @classmethod
    def from_table(cls, table: Table, options: InputOptions, default_name: str, file_name: str | None = None) -> Source:
        """Flatten `table` and detect its columns."""
        flat = flatten_reviews(table, options, default_name)
        if not len(flat.table):
            return cls(flat.table, flat.headers, Columns(text=()), options, default_name, file_name)
        detector_options = replace(options, item_column=None) if flat.headers else options
        detector = ColumnDetector(flat.table, detector_options, has_items=bool(flat.headers))
        columns = detector.detect_columns()
        table = replace(flat.table, notices=(*flat.table.notices, *detector.notices))
        return cls(table, flat.headers, columns, options, default_name, file_name)

    @cached_property
    def texts_by_column(self) -> dict[str, list[str]]:
        """The cells of each text, pros and cons column, without markup."""
        texts = {}
        for name in filter(None, (*self.columns.text, self.columns.pros, self.columns.cons)):
            cells = self.table.columns[name]
            strings = self.table.get_strings(name)
            if MergedText in set(map(type, cells)):  # a review that spans rows is still one review
                strings = [
                    "" if isinstance(cell, MergedText) else text for cell, text in zip(cells, strings, strict=True)
                ]
            texts[name] = clean_texts(strings)
        return texts

    @cached_property
    def dates(self) -> list[ParsedDate]:
        """The date of each row; empty without a date column."""
        return parse_dates(self.table.get_strings(self.columns.date)) if self.columns.date else []

    @cached_property
    def rating_cells(self) -> list[str]:
        """The rating of each row as written, with its denominator if another column has that."""
        if not self.columns.rating:
            return []
        cells = self.table.get_strings(self.columns.rating)
        for name in self.table.columns:
            if matches_name(load_layouts()["scales"]["maximum"], name):
                pairs = zip(cells, self.table.get_strings(name), strict=True)
                return [f"{cell}/{maximum}" if cell and maximum.isdigit() else cell for cell, maximum in pairs]
        return cells

    @cached_property
    def rating_by_cell(self) -> dict[str, Rating | None]:
        """Each distinct cell of the rating column as a rating."""
        ratings = {cell: parse_rating(cell) for cell in set(self.rating_cells)}
        column_scale = self._find_column_scale(
            {rating.value for rating in ratings.values() if rating and not rating.scale}
        )
        return {cell: rating and Rating(rating.value, rating.scale or column_scale) for cell, rating in ratings.items()}

    def build_profile(self) -> SourceProfile:
        """Return the profile of this source."""
        notices = [*self.table.notices]
        if unreadable := [cell for cell in self.rating_cells if cell and self.rating_by_cell[cell] is None]:
            notices.append(
                f"Ratings that are not numbers, such as {unreadable[0][:40]!r}, count as unrated: {len(unreadable):,}."
            )
        if self.columns.date and None in self.dates:
            cells = zip(self.table.get_strings(self.columns.date), self.dates, strict=True)
            if unreadable := [cell for cell, parsed in cells if cell and parsed is None]:
                notices.append(
                    f"Unreadable dates, such as {unreadable[0][:40]!r}, count as missing: {len(unreadable):,}."
                )
        prefix = f"{self.file_name}: " if self.file_name else ""
        return SourceProfile(
            default_name=self.default_name,
            columns=self.columns,
            row_count=len(self.table) + self.table.extra_header_count,
            extra_header_count=self.table.extra_header_count,
            ratings=self._profile_ratings(),
            possible_date_orders=collect_possible_orders(self.dates),
            review_hashes=self._hash_reviews(),
            notices=tuple(prefix + notice for notice in notices),
        )

    def _find_column_scale(self, values: set[float]) -> Scale | None:
        """Return the scale that the column's name states or, unless the option overrides it, its layout implies."""
        if not self.columns.rating or not values:
            return None
        layouts = load_layouts()
        names = [self.columns.rating, self.table.labels.get(self.columns.rating, "")]
        stated_scale = parse_header_scale(" ".join(names))
        is_nps = any(matches_name(layouts["scales"]["nps"], name) for name in names)
        if scale := stated_scale or (Scale(*self.options.rating_range) if self.options.rating_range else None):
            return NPS_SCALE if is_nps and scale.high == 10 else stated_scale
        if is_nps:
            return self._choose_recommendation_scale(values)
        if values <= {0, 1} and matches_name(layouts["scales"]["thumbs"], names[0]):
            return THUMB_SCALE
        column_names = set(map(canonicalize_name, self.table.columns))
        return next(
            (Scale(*layout["scale"]) for layout in layouts["layouts"] if column_names >= {*layout["columns"]}), None
        )

    def _choose_recommendation_scale(self, values: set[float]) -> Scale | None:
        """Return the NPS scale, unless the question about recommending may have five points."""
        assert self.columns.rating is not None
        is_named_nps = canonicalize_name(self.columns.rating).startswith(("nps", "netpromoter"))
        if is_named_nps or max(values) > 5 or min(values) == 0 or max(values) <= 2:
            return NPS_SCALE
        if len(self.table) >= MIN_CONCLUSIVE_COUNT:
            return None
        raise ConsensumError(
            f"The column {self.columns.rating!r} may be on the scale 1-5 or 0-10. Pass one with --rating-scale."
        )

    def _profile_ratings(self) -> RatingProfile:
        profile = RatingProfile()
        for cell, count in Counter(self.rating_cells).items():
            if rating := self.rating_by_cell[cell]:
                profile.counts[rating] += count
        if not (profile.counts and self.columns.text):
            return profile
        capped_rows = self._find_capped_rows()
        for row in range(0, len(self.table), len(self.table) // SAMPLE_SIZE | 1):
            text = " ".join(self.texts_by_column[name][row] for name in self.columns.text)
            if (rating := self.rating_by_cell[self.rating_cells[row]]) and (sign := classify_clear_text(text)):
                profile.signs[rating, sign] += 1
                if rating.scale is None and 4 <= rating.value <= 5 and (capped_rows is None or capped_rows[row]):
                    profile.capped_signs[sign] += 1
        return profile

    def _find_capped_rows(self) -> list[bool] | None:
        """Return, for each row, whether its item has several ratings and none above 5; None if no rating is."""
        high_cells = {cell for cell, rating in self.rating_by_cell.items() if rating and rating.value > 5}
        if not high_cells:
            return None
        if not self.columns.item:
            return [False] * len(self.table)
        owners = self.table.get_strings(self.columns.item)
        uncapped = {owner for owner, cell in zip(owners, self.rating_cells, strict=True) if cell in high_cells}
        capped = {owner for owner, count in Counter(owners).items() if count >= MIN_CAPPED_GROUP_SIZE} - uncapped
        return [owner in capped for owner in owners]

    def _hash_reviews(self) -> frozenset[bytes]:
        if not (self.file_name and self.columns.id and self.columns.text) or self.columns.item or self.headers:
            return frozenset()
        rows = zip(self.table.get_strings(self.columns.id), self.texts_by_column[self.columns.text[-1]], strict=True)
        keys = [
            f"{review_id}\0{text}" for review_id, text in rows if review_id and len(text) >= MIN_OVERLAP_TEXT_LENGTH
        ]
        if len(keys) > MAX_OVERLAP_HASHES:  # consecutive exports overlap at their ends
            keys = keys[: MAX_OVERLAP_HASHES // 2] + keys[-MAX_OVERLAP_HASHES // 2 :]
        return frozenset(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys)
