"""CSV with cells escaped, so that a spreadsheet does not evaluate a user's text as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Leading apostrophes also match, so that `unescape_cell` restores every text exactly.
_FORMULA_PREFIX = re.compile(r"'*[=+\-@\t\r]")


def format_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return CSV text with an apostrophe before each string in `rows` that starts like a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_escape_cell, row) for row in rows)
    return buffer.getvalue()


def _escape_cell(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_PREFIX.match(cell) else cell


def unescape_cell(cell: str) -> str:
    """Remove the apostrophe that `format_csv` added to `cell`, if it added one."""
    return cell[1:] if cell.startswith("'") and _FORMULA_PREFIX.match(cell) else cell
