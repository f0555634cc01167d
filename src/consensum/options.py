"""The options of `summarize`, declared once for Python, the command line and HTTP."""

import calendar
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from consensum.errors import ConsensumError, suggest_name
from consensum.registry import METHODS

type Location = str | PathLike[str]

DEFAULT_K = 10
DEFAULT_EPSILON = 0.5
UNITS = ("sentences", "pairs", "reviews")
SOLVERS = ("auto", "exact", "ilp", "rounding", "greedy")
# These select and place the summarizer; all other options are passed to it.
DISPATCH_OPTIONS = frozenset({"method", "model", "scheduler"})


@dataclass(frozen=True)
class OptionSpec:
    """How an option appears on the command line and over HTTP."""

    help: str
    metavar: str | None = None
    parse: Callable[[str], Any] = str
    choices: Sequence[str] = ()
    repeatable: bool = False
    http: bool = False  # a request cannot name a file, a model or an address
    http_choices: Sequence[str] = ()  # replaces `choices` where some have no bound on time or memory


def _declare_option(default: Any, help: str, metavar: str | None = None, **spec: Any) -> Any:
    return field(default=default, metadata={"spec": OptionSpec(help, metavar, **spec)})


def _parse_epsilon(text: str) -> float | str:
    return text if text == "auto" else float(text)


def list_option_specs(options_class: Any) -> dict[str, OptionSpec]:
    """Return the spec of each field of `Options` or `InputOptions`, by name."""
    return {option.name: option.metadata["spec"] for option in fields(options_class)}


def split_options(values: Mapping[str, Any]) -> tuple[InputOptions, dict[str, Any]]:
    """Return the input options among `values`, and the other values."""
    input_names = list_option_specs(InputOptions).keys()
    input_options = InputOptions(**{name: value for name, value in values.items() if name in input_names})
    return input_options, {name: value for name, value in values.items() if name not in input_names}


def format_flag(name: str) -> str:
    """Return the command-line flag of the option `name`."""
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def _declare_column(help: str) -> Any:
    return _declare_option(None, f"{help}; none to use no column", "NAME", http=True)


def _parse_date_bound(name: str, value: str | date, *, is_end: bool) -> date:
    """Return the first or the last day of a date, a month or a year in ISO form."""
    match = re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", str(value)[:10] if isinstance(value, date) else str(value))
    with suppress(ValueError):
        if match:
            year = int(match[1])
            month = int(match[2] or (12 if is_end else 1))
            return date(year, month, int(match[3] or (calendar.monthrange(year, month)[1] if is_end else 1)))
    raise ConsensumError(f"{name} must be a date as YYYY-MM-DD, YYYY-MM or YYYY, got {str(value)[:40]!r}.")


def _validate_choices(options: Any) -> None:
    for name, spec in list_option_specs(options).items():
        if spec.choices and (value := getattr(options, name)) not in (*spec.choices, getattr(type(options), name)):
            raise ConsensumError(f"Unknown {name} {value!r}. {suggest_name(str(value), spec.choices)}")


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """How reviews are read. A column that is not named is detected."""

    text_column: Sequence[str] | str = _declare_option(
        (), "the review text; repeat it for title and body", "NAME", repeatable=True, http=True
    )
    pros_column: str | None = _declare_column("what reviewers liked")
    cons_column: str | None = _declare_column("what reviewers disliked")
    item_column: str | None = _declare_column("the item that each review is about")
    id_column: str | None = _declare_column("the review id")
    rating_column: str | None = _declare_column("the rating")
    date_column: str | None = _declare_column("the review's date")
    rating_scale: str | None = _declare_option(
        None, "the worst and the best rating, such as 1-10", "LOW-HIGH", http=True
    )
    date_order: str | None = _declare_option(None, "for dates such as 02/01/2026", choices=("dmy", "mdy"), http=True)
    since: str | date | None = _declare_option(None, "keep reviews from this day, month or year on", "DATE", http=True)
    until: str | date | None = _declare_option(
        None, "keep reviews up to the end of this day, month or year", "DATE", http=True
    )
    item: str | None = _declare_option(None, "keep this item only", "NAME", http=True)

    def __post_init__(self) -> None:
        _validate_choices(self)
        first_date, last_date = self.date_range
        if first_date > last_date:
            raise ConsensumError(f"since={first_date} is later than until={last_date}.")
        if (rating_range := self.rating_range) and rating_range[0] == rating_range[1]:
            raise ConsensumError(f"rating_scale must have two different ends, got {self.rating_scale!r}.")

    @property
    def text_columns(self) -> tuple[str, ...]:
        """`text_column` as a tuple."""
        return (self.text_column,) if isinstance(self.text_column, str) else tuple(self.text_column)

    @property
    def single_columns(self) -> dict[str, str | None]:
        """The column that is named for each role other than the text."""
        return {role: getattr(self, f"{role}_column") for role in ("pros", "cons", "item", "id", "rating", "date")}

    @property
    def rating_range(self) -> tuple[float, float] | None:
        """The worst and the best rating of `rating_scale`."""
        if self.rating_scale is None:
            return None
        if not (match := re.fullmatch(r"(-?\d{1,6}(?:\.\d+)?) ?[-–] ?(-?\d{1,6}(?:\.\d+)?)", str(self.rating_scale))):
            raise ConsensumError(f"rating_scale must be LOW-HIGH, such as 1-10, got {str(self.rating_scale)[:40]!r}.")
        return float(match[1]), float(match[2])

    @property
    def has_date_range(self) -> bool:
        """True if `since` or `until` is set."""
        return bool(self.since or self.until)

    @property
    def date_range(self) -> tuple[date, date]:
        """The first and the last day to keep."""
        return (
            _parse_date_bound("since", self.since, is_end=False) if self.since else date.min,
            _parse_date_bound("until", self.until, is_end=True) if self.until else date.max,
        )


@dataclass(frozen=True, kw_only=True)
class Options:
    """How items are summarized."""

    method: str = _declare_option("coverage", "an untrained summarizer", choices=METHODS, http=True)
    model: Location | None = _declare_option(None, "a stored summarizer: an MLflow URI or a directory", "URI")
    focus: str | None = _declare_option(None, "an aspect in any words, positive or negative", "TEXT", http=True)
    focus_file: Location | None = _declare_option(None, "background reviews that show the focus", "FILE", parse=Path)
    k: int | None = _declare_option(None, f"at most N units (default: {DEFAULT_K})", "N", parse=int, http=True)
    words: int | None = _declare_option(None, "at most N words", "N", parse=int, http=True)
    unit: str = _declare_option("sentences", "what is selected", choices=UNITS, http=True)
    epsilon: float | Literal["auto"] = _declare_option(
        DEFAULT_EPSILON, "the sentiment threshold, or auto", "NUMBER", parse=_parse_epsilon, http=True
    )
    ontology: Location | None = _declare_option(None, "CSV, YAML, OBO, OWL or an RF2 directory", "FILE", parse=Path)
    solver: str = _declare_option(
        "auto", "the coverage solver", choices=SOLVERS, http=True, http_choices=("auto", "exact", "greedy")
    )
    backend: str = _declare_option("auto", "the integer programming solver", choices=("auto", "gurobi", "highs"))
    time_limit: float | None = _declare_option(None, "for the solvers exact and ilp", "SECONDS", parse=float)
    extractor: str = _declare_option("default", "how aspects are found", choices=("default", "double-propagation"))
    sentiment: Location = _declare_option(
        "default", "default, accurate, multilingual, doc2vec, tuned or a model directory", "NAME"
    )
    scheduler: str | None = _declare_option(None, "run on this Dask scheduler; FILE may be a directory", "ADDRESS")

    def __post_init__(self) -> None:
        _validate_choices(self)
        for name, value in (("k", self.k), ("words", self.words)):
            if value is not None and not (isinstance(value, int) and value > 0):
                raise ConsensumError(f"{name} must be an integer of at least 1, got {value!r}.")
        if self.epsilon != "auto" and not (isinstance(self.epsilon, int | float) and self.epsilon >= 0):
            raise ConsensumError(f"epsilon must be 'auto' or a number of at least 0, got {self.epsilon!r}.")
        if self.time_limit is not None and not self.time_limit > 0:
            raise ConsensumError(f"time_limit must be greater than 0, got {self.time_limit!r}.")
        if self.time_limit is not None and self.solver not in ("exact", "ilp"):
            raise ConsensumError(f"time_limit requires solver='exact' or 'ilp', got solver={self.solver!r}.")
        for first, second in (("focus", "focus_file"), ("method", "model"), ("ontology", "extractor")):
            if {first, second} <= self.changed_values.keys():
                raise ConsensumError(f"{format_flag(first)} and {format_flag(second)} are exclusive. Remove one.")

    @property
    def changed_values(self) -> dict[str, Any]:
        """The options that differ from their defaults. An empty string counts as unset."""
        return {
            option.name: value
            for option in fields(self)
            if (value := getattr(self, option.name)) not in (option.default, "")
        }

    @property
    def max_units(self) -> int | None:
        """The limit on selected units: `k`, or else `DEFAULT_K` unless `words` is the limit."""
        return self.k or (None if self.words else DEFAULT_K)

    def reject_unsupported(self, supported_options: Collection[str], system_name: str) -> None:
        """Raise `ConsensumError` if an option is set that the system would ignore."""
        if unsupported := sorted(self.changed_values.keys() - supported_options - DISPATCH_OPTIONS):
            supported_flags = ", ".join(map(format_flag, sorted(supported_options))) or "none"
            raise ConsensumError(
                f"{system_name} does not support {', '.join(map(format_flag, unsupported))}. "
                f"Supported options: {supported_flags}."
            )
