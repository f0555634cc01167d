"""Dates as exports write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any, NamedTuple

lazy from dateutil import parser

from consensum.reviews.layouts import load_layouts

MAX_DATE_LENGTH = 100
YEAR_RANGE = range(1971, 2101)  # an earlier date is a null timestamp
EXCEL_EPOCH = date(1899, 12, 30)
EXCEL_SERIAL_RANGE = (25_934, 73_415)
MIN_EPOCH_SECONDS = 10**8
MAX_EPOCH_SECONDS = 10**10
EPOCH_DIGIT_COUNTS = (10, 13, 16, 19)  # since 2001, from seconds to nanoseconds

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE]\+?\d\d?)?")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_TIME = re.compile(
    r"T?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp]\.?[Mm]\b\.?)?(?: ?(?:[A-Z]{1,4})?(?:[+-]\d\d:?\d\d)?\b)?"
)


class NumericDate(NamedTuple):
    """A date such as 02/01/2026, whose meaning depends on the order of the whole column."""

    day_first: date | None
    month_first: date | None


type ParsedDate = date | NumericDate | None


def parse_dates(cells: list[str]) -> list[ParsedDate]:
    """Return the calendar date of each cell, as written, or in UTC for an epoch time. An unreadable cell gives None."""
    if cells and _ISO_DATE.match(cells[0]):
        with suppress(ValueError):
            days = [cell[:10] for cell in cells]
            date_by_day = {day: _keep_plausible(date.fromisoformat(day)) if day else None for day in set(days)}
            return list(map(date_by_day.__getitem__, days))
    if set(map(len, cells)) <= {0, *EPOCH_DIGIT_COUNTS} and "".join(cells).isdecimal():
        return [_convert_epoch_day(int(cell[:10] or 0) // 86_400) for cell in cells]
    date_by_cell = {cell: parse_date(cell) for cell in set(cells)}
    return list(map(date_by_cell.__getitem__, cells))


def parse_date(cell: str) -> ParsedDate:
    """Return the date in `cell`, or None."""
    if not cell or len(cell) > MAX_DATE_LENGTH:
        return None
    if _NUMBER.fullmatch(cell):
        return _convert_number(float(cell))
    if match := _YEAR_FIRST.search(cell):
        return _build_date(*match.groups())
    if match := _YEAR_LAST.search(cell):
        return _parse_numeric(*match.groups())
    return _parse_words(_TIME.sub(" ", cell))


def collect_possible_orders(dates: Iterable[ParsedDate]) -> set[frozenset[str]]:
    """Return the distinct sets of orders, "dmy" and "mdy", in which the dates whose order matters are valid."""
    return {
        frozenset(order for order, value in zip(("dmy", "mdy"), parsed, strict=True) if value)
        for parsed in set(dates)
        if isinstance(parsed, NumericDate)
    }


def apply_order(dates: list[ParsedDate], order: str | None) -> list[date | None]:
    """Read each `NumericDate` in `order`. With no order, it is unknown."""
    resolved: dict[ParsedDate, date | None] = {}
    for parsed in set(dates):
        if isinstance(parsed, NumericDate):
            resolved[parsed] = {"dmy": parsed.day_first, "mdy": parsed.month_first, None: None}[order]
        else:
            resolved[parsed] = parsed
    return list(map(resolved.__getitem__, dates))


def _keep_plausible(value: date) -> date | None:
    return value if value.year in YEAR_RANGE else None


@lru_cache(maxsize=2**16)
def _build_date(year: str, month: str, day: str) -> date | None:
    try:
        return _keep_plausible(date(int(year), int(month), int(day)))
    except ValueError:
        return None


@lru_cache(maxsize=2**16)
def _parse_numeric(first: str, separator: str, second: str, year: str) -> ParsedDate:
    if len(year) == 2:
        year = str(datetime.strptime(year, "%y").year)
    day_first = _build_date(year, second, first)
    month_first = _build_date(year, first, second)
    if day_first == month_first or (separator == "." and day_first):  # no locale writes month.day.year
        return day_first
    return NumericDate(day_first, month_first)


def _convert_number(number: float) -> date | None:
    """Read an Excel serial number, YYYYMMDD, or an epoch time in any unit from seconds to nanoseconds."""
    if number < MIN_EPOCH_SECONDS:
        if EXCEL_SERIAL_RANGE[0] <= number <= EXCEL_SERIAL_RANGE[1]:
            return EXCEL_EPOCH + timedelta(days=int(number))
        digits = f"{number:08.0f}"
        return _build_date(digits[:4], digits[4:6], digits[6:])
    if number >= MAX_EPOCH_SECONDS * 1e9:
        return None
    while number >= MAX_EPOCH_SECONDS:
        number /= 1000
    return _convert_epoch_day(int(number // 86_400))


@cache
def _convert_epoch_day(day_number: int) -> date | None:
    return _keep_plausible(datetime.fromtimestamp(day_number * 86_400, UTC).date())


@lru_cache(maxsize=2**16)
def _parse_words(text: str) -> date | None:
    """Read a date with a month name. It needs a year, so "2 weeks ago" is unreadable; a missing day is the first."""
    try:
        # A field that the text lacks takes the default, so the two results then differ.
        results = [
            _create_parser().parse(text, default=default, fuzzy=True, ignoretz=True)
            for default in (datetime(1900, 1, 1), datetime(1904, 3, 1))
        ]
    except ValueError, OverflowError:
        return None
    return _keep_plausible(results[0].date()) if results[0] == results[1] else None


@cache
def _create_parser() -> Any:
    translations = load_layouts()["dates"]["months"]

    class MultilingualInfo(parser.parserinfo):
        MONTHS = [(*english, *others) for english, others in zip(parser.parserinfo.MONTHS, translations, strict=True)]  # noqa: RUF012

    return parser.parser(MultilingualInfo())
