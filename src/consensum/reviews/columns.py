"""The role of each column of a table of reviews, from the options, the names and the values."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from consensum.errors import ConsensumError, suggest_name
from consensum.options import InputOptions, format_flag
from consensum.reviews.dates import parse_date
from consensum.reviews.layouts import can_hold_text, canonicalize_name, find_tier, is_known_name, load_layouts
from consensum.reviews.ratings import parse_rating
from consensum.reviews.table import Table, format_cell, normalize_column_name

NO_COLUMN = "none"  # as an option's value, it turns detection off
SAMPLE_SIZE = 2000
MIN_PROSE_WORDS = 4
MIN_REPETITION = 3  # rows for each distinct value, in a column that groups reviews
MIN_ROWS_TO_JUDGE_GROUPS = 10

_NOT_WORDS = re.compile(r"[-+\d.,:/ ]*|true|false|https?://\S+", re.IGNORECASE)
_ADDRESS = re.compile(
    r"\d+\w? [\w .'-]{2,40}\b(?:street|st|road|rd|avenue|ave|boulevard|blvd|lane|drive|way)\b[^!?]*", re.I
)


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The columns of one table, by role."""

    text: tuple[str, ...]  # in reading order: the title first
    pros: str | None = None
    cons: str | None = None
    item: str | None = None
    id: str | None = None
    rating: str | None = None
    date: str | None = None

    def list_by_role(self) -> dict[str, tuple[str, ...]]:
        """Return the names of the roles that have a column."""
        names = {role: (name,) for role, name in vars(self).items() if isinstance(name, str)}
        return ({"text": self.text} if self.text else {}) | names


def build_header_predicate(options: InputOptions) -> Callable[[str], bool]:
    """Return a function that recognizes the column names of known layouts and of `options`."""
    names = [*options.text_columns, *options.single_columns.values()]
    given_names = {normalize_column_name(name) for name in names if name and name != NO_COLUMN}
    return lambda name: is_known_name(name) or normalize_column_name(name) in given_names


def fold_name(name: str) -> str:
    """Return the key under which item names that differ only in case, spacing and Unicode form are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass
class ColumnDetector:
    """Assigns roles to the columns of `table`. Raises `ConsensumError` where two readings remain."""

    table: Table
    options: InputOptions
    has_items: bool = False  # the rows came nested in items, so no column is needed for them
    notices: list[str] = field(default_factory=list)
    assigned: set[str] = field(default_factory=set)

    @cached_property
    def samples(self) -> dict[str, list[str]]:
        """Non-empty cells from evenly spaced rows, by column."""
        step = len(self.table) // SAMPLE_SIZE | 1
        return {name: list(filter(None, map(format_cell, cells[::step]))) for name, cells in self.table.columns.items()}

    def detect_columns(self) -> Columns:
        """Return the column of each role."""
        text = tuple(self._require_column(name) for name in self.options.text_columns)
        given = {
            role: self._require_column(name) if name != NO_COLUMN or self.table.find_column(name) else None
            for role, name in self.options.single_columns.items()
            if name
        }
        self.assigned.update(text, filter(None, given.values()))

        def choose(role: str, detect: Callable[[], str | None]) -> str | None:
            column = given[role] if role in given else detect()
            self.assigned.update([column] if column else [])
            return column

        if len(self.table.columns) == 1 and not self.assigned:
            return Columns(text=tuple(self.table.columns))
        item = choose("item", self._detect_item)
        pros = choose("pros", lambda: self._detect_polar("pros", "cons", text))
        cons = choose("cons", lambda: self._detect_polar("cons", "pros", text))
        rating = choose("rating", self._detect_rating)
        date = choose("date", self._detect_date)
        text = text or self._detect_text(item, is_required=not (pros or cons))
        text = tuple(name for name in text if name not in (pros, cons))
        review_id = choose("id", lambda: self._detect_id([*text, *filter(None, (pros, cons))]))
        if not (item or self.has_items or "item" in given):
            self._reject_possible_items(review_id)
        return Columns(text=text, pros=pros, cons=cons, item=item, id=review_id, rating=rating, date=date)

    def _require_column(self, name: str) -> str:
        labeled = (column for column, label in self.table.labels.items() if fold_name(label) == fold_name(name))
        if column := self.table.find_column(name) or next(labeled, None):
            return column
        raise ConsensumError(f"There is no column {name!r}. {suggest_name(name, self.table.columns)}")

    def _find_tier(self, role: str, column: str) -> int | None:
        tier = find_tier(role, column)
        return find_tier(role, self.table.labels[column]) if tier is None and column in self.table.labels else tier

    def _list_candidates(self, role: str, is_usable: Callable[[str], bool]) -> list[str]:
        """Return the unassigned, usable columns of the best tier of `role` that has any."""
        tiers = {name: self._find_tier(role, name) for name in self.table.columns if name not in self.assigned}
        usable = {name: tier for name, tier in tiers.items() if tier is not None and is_usable(name)}
        return [name for name, tier in usable.items() if tier == min(usable.values())]

    def _detect_item(self) -> str | None:
        names = [] if self.has_items else self._list_candidates("item", lambda name: bool(self.samples[name]))
        if not names:
            # `name` is the reviewer's in some exports and the product's in others.
            column = None if self.has_items else self.table.find_column("name")
            return column if column and column not in self.assigned and self._is_grouping(column) else None
        if len(names) > 1:
            keys = [list(map(fold_name, self.table.get_strings(name))) for name in names]
            group_count = len(set(zip(*keys, strict=True)))
            if any(len(set(column)) != group_count for column in keys):
                raise _build_ambiguity_error("item", names)
        # An id and a name that group the rows alike: the name is easier to read.
        column = min(names, key=lambda name: canonicalize_name(name).endswith(("id", "asin", "sku", "handle", "slug")))
        cells = self.samples[column]
        is_weak = (self._find_tier("item", column) or 0) >= load_layouts()["roles"]["first_weak_item_tier"]
        if is_weak and len(cells) >= MIN_ROWS_TO_JUDGE_GROUPS and 2 * len(set(cells)) > len(cells):
            raise _build_item_error(column, "describe the reviewer")
        return column

    def _is_grouping(self, column: str) -> bool:
        cells = self.samples[column]
        return len(set(cells)) > 1 and len(set(cells)) * MIN_REPETITION <= len(cells)

    def _reject_possible_items(self, review_id: str | None) -> None:
        """Raise if a repeating `title` or `id` may be what separates the items."""
        for name, alternative in (("title", "head the review"), ("id", "identify something else")):
            column = self.table.find_column(name)
            is_chosen = self.options.text_columns and name == "title"
            if column and column != review_id and not is_chosen and self._is_grouping(column):
                raise _build_item_error(column, alternative)

    def _detect_polar(self, role: str, opposite_role: str, given_text: Sequence[str]) -> str | None:
        """Return the column of pros or cons. A name such as "positive" counts only beside its opposite."""
        scope = given_text or [name for name in self.table.columns if name not in self.assigned]
        names = [name for name in scope if self._find_tier(role, name) is not None and self._has_words(name)]
        has_opposite = any(self._find_tier(opposite_role, name) is not None for name in self.table.columns)
        names = [name for name in names if has_opposite or canonicalize_name(name) == role]
        if len(names) > 1:
            raise _build_ambiguity_error(role, names)
        return names[0] if names else None

    def _detect_rating(self) -> str | None:
        def has_ratings(name: str) -> bool:
            cells = self.samples[name]
            ratings = {cell: parse_rating(cell) for cell in set(cells)}
            parsed_count = sum(ratings[cell] is not None for cell in cells)
            return parsed_count > 0 and (len(ratings) <= 20 or 2 * parsed_count >= len(cells))

        names = self._list_candidates("rating", has_ratings)
        if len({tuple(self.samples[name]) for name in names}) > 1:
            raise _build_ambiguity_error("rating", names)
        if not names:
            unused_names = [
                name
                for name in self.table.columns
                if name not in self.assigned
                and self.samples[name]
                and (self._find_tier("rating", name) is not None or re.search("rating|stars", canonicalize_name(name)))
            ]
            if unused_names:
                self.notices.append(
                    f"No overall rating was read. To use one of {', '.join(unused_names)}, pass --rating-column."
                )
        return names[0] if names else None

    def _detect_date(self) -> str | None:
        def has_dates(name: str) -> bool:
            cells = self.samples[name][:20]
            return bool(cells) and 2 * sum(parse_date(cell) is not None for cell in cells) >= len(cells)

        if names := self._list_candidates("date", has_dates):
            return names[0]
        names = [name for name in self.table.columns if name not in self.assigned and can_hold_text(name)]
        names = [name for name in names if re.search("date|time", canonicalize_name(name)) and self.samples[name]]
        dated_names = [name for name in names if has_dates(name) and not self.samples[name][0].isdigit()]
        if len(dated_names) == 1:
            return dated_names[0]
        if unused_names := dated_names or [name for name in names if self._find_tier("date", name) is not None]:
            self.notices.append(f"No date was read from {', '.join(unused_names)}. See --date-column.")
        return None

    def _detect_text(self, item: str | None, *, is_required: bool) -> tuple[str, ...]:
        titles = [
            name for name in self._list_candidates("title", self._has_words) if not self._is_item_title(name, item)
        ]
        free_texts = [name for name in self.table.columns if name not in titles and self._is_free_text(name)]
        bodies = self._list_candidates("text", self._has_words)
        if len(bodies) > 1:
            bodies = [name for name in bodies if self.samples[name] and not self._is_multiple_choice(name)] or bodies
        elif bodies and free_texts and self._find_tier("text", bodies[0]) and self._is_multiple_choice(bodies[0]):
            bodies = free_texts
        if not bodies and is_required:
            bodies = free_texts or titles[:1] or self._list_candidates("text", lambda name: True)
        if len(bodies) > 1 or (is_required and not bodies):
            raise _build_ambiguity_error("text", bodies or list(self.table.columns))
        return tuple(dict.fromkeys([*titles[:1], *bodies]))

    def _is_item_title(self, column: str, item: str | None) -> bool:
        """Return True if the column has one value for each item, as in "Acme Air customer review"."""
        if item is None:
            return False
        pairs = set(zip(self.table.get_strings(item), self.table.get_strings(column), strict=True))
        return len(pairs) == len({owner for owner, _ in pairs}) <= len(self.table) / MIN_REPETITION

    def _has_words(self, column: str) -> bool:
        """Return False if the column holds only numbers, booleans or links. An empty column passes."""
        cells = self.samples[column]
        return not cells or not all(map(_NOT_WORDS.fullmatch, cells))

    def _is_multiple_choice(self, column: str) -> bool:
        """Return True if the column repeats a few short answers, or lists of them."""
        cells = self.samples[column]
        choices = {choice.strip() for cell in set(cells) for choice in re.split(r"[;,]", cell)}
        has_sentences = any(choice.endswith((".", "!")) for choice in choices)
        return min(len(choices), len(set(cells))) * (4 if has_sentences else 1.5) <= len(cells) and len(choices) <= 25

    def _is_free_text(self, column: str) -> bool:
        cells = self.samples[column]
        if column in self.assigned or not cells or not can_hold_text(column) or not self._has_words(column):
            return False
        min_words = MIN_PROSE_WORDS if self._find_tier("weak_text", column) is None else 1.5
        return (
            fmean(len(cell.split()) for cell in cells) >= min_words
            and not self._is_multiple_choice(column)
            and 2 * sum(bool(_ADDRESS.fullmatch(cell)) for cell in cells) < len(cells)
        )

    def _detect_id(self, text_columns: Sequence[str]) -> str | None:
        names = self._list_candidates("id", lambda name: bool(self.samples[name]))
        if not names or self._find_tier("id", names[0]) == 0:
            return names[0] if names else None
        # A bare `id` that is shared by different texts identifies something else, such as the reviewer.
        ids = self.table.get_strings(names[0])
        if len(set(ids)) == len(ids):
            return names[0]
        rows = set(zip(ids, *map(self.table.get_strings, text_columns), strict=True))
        return names[0] if len(rows) == len(set(ids)) else None


def _build_ambiguity_error(role: str, names: Sequence[str]) -> ConsensumError:
    flag = format_flag(f"{role}_column")
    return ConsensumError(f"The {role} column is ambiguous. Name one with {flag}: {', '.join(names)}.")


def _build_item_error(column: str, alternative: str) -> ConsensumError:
    return ConsensumError(
        f"The column {column!r} may name the item or {alternative}. "
        f"Pass --item-column {column!r}, or --item-column {NO_COLUMN} for a single item."
    )
