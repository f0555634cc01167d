"""Files of system outputs: a row for each item, and a field with each system's summary."""

from collections.abc import Sequence
from pathlib import Path

from consensum.errors import ConsensumError, suggest_name
from consensum.reviews.formats.reader import read_table
from consensum.reviews.table import Table, format_cell, normalize_column_name


def read_system_outputs(path: Path, fields: Sequence[str] = ()) -> dict[str, dict[str, str]]:
    """Return the summaries by field and item id. `fields` defaults to "summary", or else to every text field."""
    table = read_table(path, lambda name: normalize_column_name(name) in ("item", "id", "summary"))
    id_column = table.find_column("id") or table.find_column("item")
    if id_column is None:
        raise ConsensumError(f"{path} needs a field item or id; it has: {', '.join(table.columns) or 'none'}.")
    item_ids = table.get_strings(id_column)
    if len(set(item_ids)) < len(item_ids):
        raise ConsensumError(f"{path} has two rows for one item in the field {id_column!r}. Keep one row of each.")
    systems = {}
    for field in fields or _detect_summary_fields(table):
        column = table.find_column(field)
        if column is None:
            raise ConsensumError(f"{path} has no field {field!r}. {suggest_name(field, table.columns)}")
        cells = zip(item_ids, table.columns[column], strict=True)
        systems[field] = {item_id: format_cell(cell) for item_id, cell in cells if cell is not None}
    return systems


def _detect_summary_fields(table: Table) -> list[str]:
    if table.find_column("summary"):
        return ["summary"]
    text_fields = [
        name
        for name, cells in table.columns.items()
        if normalize_column_name(name) not in ("id", "item", "name") and any(isinstance(cell, str) for cell in cells)
    ]
    return text_fields or ["summary"]
