"""CSV, TSV and plain text."""

import csv
import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from consensum.errors import ConsensumError
from consensum.reviews.files import MAX_BYTES
from consensum.reviews.formats.grid import HEADER_SEARCH_ROWS, ColumnPredicate, Header, find_header, parse_grid
from consensum.reviews.table import Table

SEPARATORS = ",;\t|"
HEADER_SEARCH_CHARACTERS = 2**20

_EXCEL_SEPARATOR_HINT = re.compile(r'"?sep=."?\r?\n')
_QUOTED_TSV_FIELD = re.compile(r'(^|\t)"([^"]|"")*"(\t|\r?\n)')
_FIELD_SIZE_LOCK = threading.Lock()


def parse_delimited(text: str, is_known_column: ColumnPredicate, path: Path, *, is_tabular: bool) -> Table:
    """Parse delimited text. Unless `is_tabular`, text without a known header has one review on each line."""
    if hint := _EXCEL_SEPARATOR_HINT.match(text):
        text = text[hint.end() :]
    with _allow_large_csv_fields():
        leading_rows = {
            separator: list(islice(_read_rows(text[:HEADER_SEARCH_CHARACTERS], separator), HEADER_SEARCH_ROWS))
            for separator in SEPARATORS
        }
        headers = {separator: find_header(rows, is_known_column) for separator, rows in leading_rows.items()}
        separator = max(SEPARATORS, key=lambda key: _rank_separator(leading_rows[key], headers[key]))
        header = headers[separator]
        if not is_tabular and not _is_table(leading_rows[separator], header):
            return Table({"text": [line for line in re.split(r"\r\n|\r|\n", text) if line.strip()]})
        rows = _read_all_rows(text, separator, header.column_count, path)
    _check_last_row(rows, header.column_count, text, path)
    return parse_grid(rows, is_known_column, separator)


@contextmanager
def _allow_large_csv_fields() -> Iterator[None]:
    """Raise the process-wide `csv.field_size_limit` temporarily.

    The lock keeps one thread from restoring the limit while another is parsing.
    """
    with _FIELD_SIZE_LOCK:
        previous_limit = csv.field_size_limit(MAX_BYTES)
        try:
            yield
        finally:
            csv.field_size_limit(previous_limit)


def _read_rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _rank_separator(rows: list[list[str]], header: Header) -> tuple[int, bool, int]:
    """Prefer more known columns, then rows that have the header's length, then more columns."""
    return header.known_column_count, _has_regular_rows(rows, header), header.column_count


def _has_regular_rows(rows: list[list[str]], header: Header) -> bool:
    lengths = [len(row) for row in rows[header.row_index + 1 :] if row]
    return 2 * lengths.count(header.column_count) >= len(lengths)


def _is_table(rows: list[list[str]], header: Header) -> bool:
    """Return True if the header is more than a review that happens to contain a column name."""
    is_first_row = not any(rows[: header.row_index])
    if header.column_count == 1:
        return bool(header.known_column_count) and is_first_row
    return (header.known_column_count >= 2 or (header.known_column_count == 1 and is_first_row)) and _has_regular_rows(
        rows, header
    )


def _read_all_rows(text: str, separator: str, column_count: int, path: Path) -> list[list[str]]:
    if separator == "\t":
        # Most programs write TSV without quoting, so a review may start with a quotation mark.
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", quoting=csv.QUOTE_NONE))
        if all(len(row) == column_count for row in rows if row) and not _QUOTED_TSV_FIELD.search(text):
            return rows
    rows = []
    try:
        rows.extend(_read_rows(text, separator, strict=True))
    except csv.Error as error:
        raise ConsensumError(
            f"{path} has invalid quoting in row {len(rows) + 1} ({error}). If the file was cut off, export it again. "
            'Otherwise write each quote inside a field as "".'
        ) from error
    return rows


def _check_last_row(rows: list[list[str]], column_count: int, text: str, path: Path) -> None:
    """Reject a file that ends in the middle of a row, unless other rows omit their last fields too."""
    if len(rows) < 3 or text.endswith(("\n", "\r")) or not "".join(rows[-1]).strip():
        return
    previous_rows = [row for row in rows[-HEADER_SEARCH_ROWS:-1] if len(row) > 1]
    if len(rows[-1]) < column_count and all(len(row) == column_count for row in previous_rows):
        raise ConsensumError(
            f"{path} appears to be cut off: its last row has {len(rows[-1])} of {column_count} fields. "
            "Export it again, or complete or remove that row."
        )
