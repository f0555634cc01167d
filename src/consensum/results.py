"""What every summarizer returns. The field names and their order are public: they are the keys of the JSON output."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

EXCLUSION_REASONS = {
    "blank": "blank",
    "no_answer": "with no answer, such as N/A",
    "rating_only": "with a rating and no text (counted in the verdict)",
    "duplicate": "repeating an earlier id and text",
    "extra_header": "of extra headers",
    "outside_date_range": "outside the date range",
    "undated": "with no date",
}
SCALE_SOURCES = {"stated": "from the file", "option": "from --rating-scale", "values": "inferred from the values"}


@dataclass(frozen=True, slots=True)
class Evidence:
    """A verbatim quote, and the reviews that make the same point."""

    review: str  # the id of the quoted review
    text: str
    supporters: int  # the number of reviews that make the point
    concept: str | None = None
    sentiment: float | None = None  # from -1 to 1
    supporting_reviews: tuple[str, ...] = ()  # review ids
    claim: str | None = None  # the generated sentence that the quote supports


@dataclass(frozen=True, slots=True)
class Aspect:
    """The numbers of reviews that mention a concept or any of its descendants."""

    concept: str
    parent: str | None
    reviews: int
    positive: int
    negative: int
    sentiment: float  # from -1 to 1


@dataclass(frozen=True, slots=True)
class Verdict:
    """The numbers of reviews by overall polarity."""

    positive: int
    mixed: int
    negative: int
    basis: str  # what at least half of the polarities are derived from: "ratings", or else "text"
    rated: int = 0  # how many of the polarities are derived from a rating
    rating_only: int = 0  # how many of those are ratings without text, which `Summary.reviews` does not count


@dataclass(frozen=True, slots=True)
class InputReport:
    """How the whole input was read."""

    columns: dict[str, tuple[str, ...]]  # by role: text, pros, cons, item, id, rating and date
    rating_scale: str | None  # None if no rating was used
    rating_scale_source: str | None  # "stated", "option" or "values"
    date_order: str | None  # "dmy" or "mdy", if the dates depend on it
    rows: int
    excluded: dict[str, int]  # the rows that are not reviews, by a key of `EXCLUSION_REASONS`
    notices: tuple[str, ...]

    def describe_rows(self) -> str:
        """Return a sentence on how many rows were left out, and why."""
        reasons = ", ".join(f"{count:,} {EXCLUSION_REASONS[reason]}" for reason, count in self.excluded.items())
        return f"Rows: {self.rows:,}. Left out: {reasons or 'none'}."

    def describe_reading(self) -> list[str]:
        """Return a line on the columns and the scale, and a line on the rows."""
        line = f"Columns: {', '.join(f'{role} = {" + ".join(names)}' for role, names in self.columns.items())}."
        if self.rating_scale and self.rating_scale_source:
            line += f" Rating scale: {self.rating_scale} ({SCALE_SOURCES[self.rating_scale_source]})."
        if self.date_order:
            line += f" Date order: {self.date_order}."
        return [line, self.describe_rows()]

    def describe(self) -> list[str]:
        """Return the whole report as lines of text."""
        return [*self.describe_reading(), *self.notices]


@dataclass(frozen=True, slots=True)
class Summary:
    """The summary of one item."""

    item: str  # the item's id
    reviews: int
    summary: str
    evidence: tuple[Evidence, ...] = ()
    aspects: tuple[Aspect, ...] = ()  # the most discussed first
    cost: int | None = None  # the coverage objective of the selection
    lower_bound: int | None = None  # on the optimal cost
    name: str = field(kw_only=True)
    verdict: Verdict | None = None
    unread: int = 0  # the number of reviews in a language that the sentiment model does not support
    epsilon: float | None = None  # the sentiment threshold that was used
    backend: str | None = None  # the integer programming solver, if one ran
    notes: tuple[str, ...] = ()
    input: InputReport | None = field(default=None, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the summary as nested dictionaries that `json.dumps` accepts."""
        return asdict(self)


def attach_report(summaries: Iterable[Summary], report: InputReport) -> list[Summary]:
    """Return `summaries` with `report` as their `input`."""
    return [replace(summary, input=report) for summary in summaries]
