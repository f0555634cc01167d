"""From rows of strings, as CSV and workbooks give them, to a table: finding the header and the data below it."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from consensum.errors import ConsensumError
from consensum.reviews.table import Table, normalize_column_name

HEADER_SEARCH_ROWS = 30
MAX_HEADER_CELL_WORDS = 40
QUALTRICS_MARKER = re.compile(r"\{\s*['\"]ImportId")
SURVEYMONKEY_MARKER = "Open-Ended Response"

_NUMBER = re.compile(r"-?\d+([.,]\d+)?")

type ColumnPredicate = Callable[[str], bool]


class Header(NamedTuple):
    """The likeliest header row of a table."""

    row_index: int
    known_column_count: int
    column_count: int


def find_header(rows: Iterable[Sequence[str]], is_known_column: ColumnPredicate) -> Header:
    """Return the leading row with the most known column names, and then the most non-blank cells."""
    leading_rows = list(islice(rows, HEADER_SEARCH_ROWS))
    if not leading_rows:
        return Header(row_index=0, known_column_count=0, column_count=0)
    filled_counts = [sum(bool(cell.strip()) for cell in row) for row in leading_rows]
    known_counts = [sum(map(is_known_column, row)) for row in leading_rows]
    first_full_index = filled_counts.index(max(filled_counts))
    # One cell such as "Product" makes neither a title above the header nor a data row below it the header.
    for index, known_count in enumerate(known_counts):
        is_title = index < first_full_index and 2 * filled_counts[index] <= max(filled_counts)
        is_data = index > first_full_index and 2 * known_count < filled_counts[index]
        if known_count == 1 and (is_title or is_data) and max(filled_counts) > 2:
            known_counts[index] = 0
    row_index = max(range(len(leading_rows)), key=lambda index: (known_counts[index], filled_counts[index]))
    for index, row in enumerate(leading_rows[2:], start=2):
        if any(map(QUALTRICS_MARKER.match, row)):  # below the column names and the questions
            row_index = index - 2
    return Header(row_index, known_counts[row_index], len(leading_rows[row_index]))


def parse_grid(rows: list[list[str]], is_known_column: ColumnPredicate, separator: str = ",") -> Table:
    """Return the rows below the header, without blank rows and repeated headers."""
    if not rows:
        return Table({})
    header = find_header(rows, is_known_column)
    header_row = rows[header.row_index]
    if not header.known_column_count and _is_data_row(header_row):
        start_index = 0
        names = [f"column_{number}" for number in range(1, header.column_count + 1)]
        extra_headers = []
    else:
        names = [cell.strip() for cell in header_row]
        extra_headers = _find_extra_headers(names, rows[header.row_index + 1 : header.row_index + 3])
        start_index = header.row_index + 1 + len(extra_headers)
    if duplicate_names := [name for name in names if name and names.count(name) > 1]:
        raise ConsensumError(f"Two columns are named {duplicate_names[0]!r}. Rename one.")
    data_rows = [row for row in rows[start_index:] if (row and row[0].strip()) or "".join(row).strip()]
    if len(names) == 1:  # a single column needs no quotes around its commas
        data_rows = [row if len(row) == 1 else [f"{separator} ".join(row)] for row in data_rows]
    elif any(len(row) != len(names) for row in data_rows):
        _check_row_lengths(rows, start_index, len(names), separator)
        data_rows = [row + [""] * (len(names) - len(row)) for row in data_rows]
    if start_index and len(names) > 1 and header_row in data_rows:
        data_rows = [row for row in data_rows if row != header_row]
    columns = {name: list(map(itemgetter(index), data_rows)) for index, name in enumerate(names) if name}
    labels = dict(zip(names, extra_headers[0], strict=False)) if extra_headers else {}
    return Table(columns, labels, extra_header_count=len(extra_headers))


def _is_data_row(row: Sequence[str]) -> bool:
    """Return True if the row cannot be a header: it is a sentence, or has both a number and several words."""
    word_counts = [len(cell.split()) for cell in row]
    if any(count > MAX_HEADER_CELL_WORDS for count in word_counts):
        return True
    if len(row) == 1:
        return word_counts[0] > 1 and row[0].rstrip().endswith((".", "!"))
    return any(_NUMBER.fullmatch(cell.strip()) for cell in row) and max(word_counts) > 2 and "?" not in "".join(row)


def _find_extra_headers(names: Sequence[str], next_rows: list[list[str]]) -> list[list[str]]:
    """Return the rows of questions and field ids that survey tools write below the column names."""
    if next_rows and any(map(QUALTRICS_MARKER.match, next_rows[-1])):
        return next_rows
    if not next_rows or next_rows[0] == names:
        return []
    cells = zip(names, next_rows[0], strict=False)
    repeated_count = sum(
        bool(name) and normalize_column_name(name) == normalize_column_name(cell) for name, cell in cells
    )
    return next_rows[:1] if repeated_count >= 2 or SURVEYMONKEY_MARKER in next_rows[0] else []


def _check_row_lengths(rows: list[list[str]], start_index: int, column_count: int, separator: str) -> None:
    for row_number, row in enumerate(rows[start_index:], start=start_index + 1):
        if len(row) > column_count and "".join(row[column_count:]).strip():
            raise ConsensumError(
                f"Row {row_number} has {len(row)} fields but the header has {column_count}. "
                f"Put quotes around text that contains {separator!r}."
            )
