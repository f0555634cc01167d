import csv
import io

from consensum.text.spreadsheet import format_csv, unescape_cell


def test_format_csv_escapes_formulas_reversibly():
    cells = ["=1+1", "'=1+1", "'tis", "-good", "plain"]
    _, row = csv.reader(io.StringIO(format_csv(header=["text"], rows=[[*cells, -1]])))
    assert row == ["'=1+1", "''=1+1", "'tis", "'-good", "plain", "-1"]
    assert [unescape_cell(cell) for cell in row[:-1]] == cells
