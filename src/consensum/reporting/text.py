"""Plain text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from consensum.reporting.phrases import (
    MAX_TABLE_ASPECTS,
    classify_evidence,
    describe_input,
    escape_control_characters,
    format_agreement,
    format_headline,
    is_extractive,
    iterate_aspect_tree,
    iterate_quotes,
)
from consensum.results import Summary

LINE_WIDTH = 100
MAX_COLUMN_WIDTH = 40  # longer cells overflow instead of widening their column

_MARKER_BY_POLARITY = {1: "+", 0: " ", -1: "-"}


def render_text(summaries: Sequence[Summary]) -> str:
    """Return a block of text for each summary."""
    blocks = ["\n".join(_iterate_summary_lines(summary)) for summary in summaries]
    return escape_control_characters("\n\n".join(blocks)) + "\n" + render_text_footer(describe_input(summaries))


def render_text_footer(lines: Sequence[str]) -> str:
    """Return `lines` after an empty line, or nothing if there are none."""
    paragraphs = [_wrap_paragraph(escape_control_characters(line), initial_indent="") + "\n" for line in lines]
    return "\n" + "".join(paragraphs) if paragraphs else ""


def render_text_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Return a table with left-aligned columns and one line for each row."""
    text_rows = [[" ".join(escape_control_characters(str(cell)).split()) for cell in row] for row in [header, *rows]]
    widths = [min(max(map(len, column)), MAX_COLUMN_WIDTH) for column in zip(*text_rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() + "\n" for row in text_rows)


def _iterate_summary_lines(summary: Summary) -> Iterator[str]:
    yield summary.name
    yield format_headline(summary)
    yield ""
    if summary.summary and not is_extractive(summary):
        yield _wrap_paragraph(summary.summary)
        if summary.evidence:
            yield ""
    for claim, evidence in iterate_quotes(summary):
        if claim:
            yield _wrap_paragraph(f"For: {claim}")
        marker = _MARKER_BY_POLARITY[classify_evidence(evidence)]
        yield _wrap_paragraph(f'"{evidence.text}"', initial_indent=f"  {marker} ", subsequent_indent="     ")
        yield f"       {format_agreement(evidence)} (quoted: review {evidence.review})"
    yield from _iterate_aspect_lines(summary)
    for note in summary.notes:
        yield f"  Note: {note}"


def _iterate_aspect_lines(summary: Summary) -> Iterator[str]:
    rows = [
        ("  " * depth + aspect.concept, aspect) for depth, aspect in iterate_aspect_tree(summary, MAX_TABLE_ASPECTS)
    ]
    if not rows:
        return
    width = max(len("Aspect"), *(len(label) for label, _ in rows))
    yield ""
    yield f"  {'Aspect':{width}}  Reviews      For  Against"
    for label, aspect in rows:
        yield f"  {label:{width}}  {aspect.reviews:7,}  {aspect.positive:7,}  {aspect.negative:7,}"


def _wrap_paragraph(text: str, initial_indent: str = "  ", subsequent_indent: str = "  ") -> str:
    return textwrap.fill(
        text, LINE_WIDTH, initial_indent=initial_indent, subsequent_indent=subsequent_indent, break_on_hyphens=False
    )
