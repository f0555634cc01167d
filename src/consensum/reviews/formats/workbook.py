"""Excel and OpenDocument workbooks."""

import io

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported

from consensum.errors import ConsensumError
from consensum.reviews.formats.grid import ColumnPredicate, find_header, parse_grid
from consensum.reviews.table import MergedText, Table, format_cell


def parse_workbook(data: bytes, is_known_column: ColumnPredicate) -> Table | None:
    """Parse the only sheet that has a known column, or else the only sheet that is not empty.

    Return None if `data` is not a readable workbook.
    """
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: rows for name in workbook.sheet_names if (rows := _read_rows(workbook, name))}
    except CalamineError:
        return None
    known_counts = {name: find_header(rows, is_known_column).known_column_count for name, rows in sheets.items()}
    # A cover sheet may have one cell, such as "Summary", that happens to be a column name.
    min_count = min(max(known_counts.values(), default=0), 2)
    candidates = [name for name in sheets if known_counts[name] >= min_count]
    if len(candidates) > 1:
        raise ConsensumError(f"The workbook has several sheets of data: {', '.join(candidates)}. Save only one.")
    return parse_grid(sheets[candidates[0]] if candidates else [], is_known_column)


def _read_rows(workbook: CalamineWorkbook, sheet_name: str) -> list[list[str]]:
    """Return the cells as strings, with each merged cell repeated down its first column."""
    try:
        sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=False)
        merged_ranges = []
    rows = [list(map(format_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (first_row, column), (last_row, _) in merged_ranges:
        if first_row < len(rows) and column < len(rows[first_row]):
            for row in rows[first_row + 1 : last_row + 1]:
                row[column] = MergedText(rows[first_row][column])
    return rows
