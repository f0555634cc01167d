"""Dispatch to the renderer of an output format: "text", "md", "csv", "json" or "html"."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from consensum.reporting.csv import render_csv
from consensum.reporting.markdown import render_markdown, render_markdown_footer, render_markdown_table
from consensum.reporting.text import render_text, render_text_footer, render_text_table
from consensum.results import InputReport, Summary
from consensum.reviews.item import Item
from consensum.text.spreadsheet import format_csv
lazy from consensum.reporting.html import render_html, render_html_table


def format_json_lines(records: Iterable[dict[str, Any]]) -> str:
    """Return one line of JSON for each record."""
    return "".join(json.dumps(record) + "\n" for record in records)


def render_summaries(summaries: Sequence[Summary], items: Sequence[Item], output_format: str) -> str:
    """Return `summaries` in `output_format`. Only HTML reads `items`, to show the supporting reviews."""
    if output_format == "json":
        return format_json_lines(summary.to_dict() for summary in summaries)
    if output_format == "html":
        return render_html(summaries, items)
    renderers = {"text": render_text, "md": render_markdown, "csv": render_csv}
    return renderers[output_format](summaries)


def render_table(
    header: Sequence[str], rows: Sequence[Sequence[Any]], output_format: str, report: InputReport | None = None
) -> str:
    """Return a table in `output_format`. Outside JSON, None is an empty cell and a list is a JSON array.

    `report` follows the table or, in JSON and CSV, is the field `input` of the first row.
    """
    if output_format == "json":
        records = [dict(zip(header, row, strict=True)) for row in rows]
        if report and records:
            records[0]["input"] = asdict(report)
        return format_json_lines(records)
    scalar_rows = [[_convert_to_scalar(cell) for cell in row] for row in rows]
    footer = report.describe() if report else []
    if output_format == "csv":
        if report:
            header = [*header, "input"]
            scalar_rows = [[*row, "" if index else " ".join(footer)] for index, row in enumerate(scalar_rows)]
        return format_csv(header, scalar_rows)
    if output_format == "html":
        return render_html_table(header, scalar_rows, footer)
    if output_format == "md":
        return render_markdown_table(header, scalar_rows) + render_markdown_footer(footer)
    return render_text_table(header, scalar_rows) + render_text_footer(footer)


def _convert_to_scalar(cell: object) -> object:
    if isinstance(cell, list):
        return json.dumps(cell)
    return "" if cell is None else cell
