"""A table in memory, whatever its file format."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import NoneType
from typing import Any

from consensum.errors import ConsensumError
from consensum.reviews.files import decode_text

MAX_CELLS = 300_000_000


class MergedText(str):
    """The value of a merged spreadsheet cell, in a row other than its first."""

    __slots__ = ()


@dataclass(frozen=True)
class Table:
    """Columns by their name in the file. Cells keep their type if the format has types."""

    columns: dict[str, list[Any]]
    labels: dict[str, str] = field(default_factory=dict)  # the question behind a survey column such as "Q2"
    extra_header_count: int = 0
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), []))

    def find_column(self, name: str) -> str | None:
        """Return the column called `name`, ignoring case and punctuation, or None."""
        if name in self.columns:
            return name
        normalized_name = normalize_column_name(name)
        return next((column for column in self.columns if normalize_column_name(column) == normalized_name), None)

    def get_strings(self, column: str) -> list[str]:
        """Return the cells of `column` as strings. See `format_cell`."""
        cells = self.columns[column]
        with suppress(TypeError):
            return list(map(str.strip, cells))
        cell_types = set(map(type, cells))
        if cell_types == {int}:
            return list(map(str, cells))
        if cell_types <= {int, float, datetime.date, NoneType}:  # ratings and dates have few distinct values
            return list(map({cell: format_cell(cell) for cell in set(cells)}.__getitem__, cells))
        return list(map(format_cell, cells))


class RowView(Mapping[str, Any]):
    """The non-empty cells of one row. Unlike a dictionary for each row, it copies nothing."""

    __slots__ = ("_columns", "_index")

    def __init__(self, columns: Mapping[str, Sequence[Any]], index: int) -> None:
        self._columns = columns
        self._index = index

    def __getitem__(self, name: str) -> str:
        if value := format_cell(self._columns[name][self._index]):
            return value
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name, cells in self._columns.items() if format_cell(cells[self._index]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __hash__(self) -> int:
        return hash(frozendict(self))

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return frozendict, (dict(self),)  # without the other rows


def normalize_column_name(column: str) -> str:
    """Return the lower-case letters and digits of `column`: "ReviewBody" and "review_body" both give "reviewbody"."""
    return re.sub(r"[\W_]+", "", column.lower())


def is_list(cell: Any) -> bool:
    """Return True for a list, a tuple or a NumPy array."""
    return isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) > 0


def format_cell(cell: Any) -> str:
    """Return `cell` as a stripped string. None and NaN are empty, and an integral float has no decimal point."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):
        return "" if b"\0" in cell else decode_text(cell).text.strip()
    if is_list(cell):
        return "\n".join(filter(None, map(format_cell, cell)))
    if isinstance(cell, Mapping):
        raise ConsensumError(f"Expected text or a number, got an object with the keys {', '.join(map(str, cell))}.")
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def build_table(records: Sequence[Any]) -> Table:
    """Return a table with a row for each dictionary. Any other record is a cell of the column `text`."""
    rows = [record if isinstance(record, dict) else {"text": record} for record in records]
    names = dict.fromkeys([*row for row in rows])
    if len(names) * len(rows) > MAX_CELLS:
        raise ConsensumError(
            f"{len(rows):,} records with {len(names):,} distinct fields exceed the limit of {MAX_CELLS:,} cells."
        )
    return Table({str(name): [row.get(name) for row in rows] for name in names})
