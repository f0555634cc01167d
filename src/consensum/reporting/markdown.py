"""Markdown."""

import re
from collections.abc import Iterator, Sequence

from consensum.reporting.phrases import (
    MAX_TABLE_ASPECTS,
    describe_input,
    escape_control_characters,
    format_agreement,
    format_headline,
    is_extractive,
    iterate_aspect_tree,
    iterate_quotes,
)
from consensum.results import Evidence, Summary

_MARKUP_CHARACTER = re.compile(
    r"""
      [\\`*_\[\]<>|#&~!$]  # inline markup
    | ^[-+=]               # a list marker or a heading underline
    | (?<=:)/              # an automatic link
    | (?<=^\d)\.           # a numbered list marker
    """,
    re.VERBOSE,
)


def render_markdown(summaries: Sequence[Summary]) -> str:
    """Return a section for each summary."""
    blocks = [block for summary in summaries for block in _iterate_summary_blocks(summary) if block]
    return "\n\n".join(blocks) + "\n" + render_markdown_footer(describe_input(summaries))


def render_markdown_footer(lines: Sequence[str]) -> str:
    """Return a paragraph for each of `lines`."""
    return "".join(f"\n{escape_markdown(line)}\n" for line in lines)


def render_markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Return a table in which every cell of `rows` is escaped."""
    return format_markdown_table(header, [[escape_markdown(str(cell)) for cell in row] for row in rows]) + "\n"


def format_markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Return a table of cells that are already Markdown, without a final newline."""
    delimiter_row = ["---"] * len(header)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, delimiter_row, *rows])


def escape_markdown(text: str) -> str:
    """Return one line of Markdown that displays `text` literally."""
    single_line = " ".join(escape_control_characters(text).split())
    return _MARKUP_CHARACTER.sub(r"\\\g<0>", single_line)


def _iterate_summary_blocks(summary: Summary) -> Iterator[str]:
    yield f"## {escape_markdown(summary.name)}"
    yield format_headline(summary)
    if not is_extractive(summary):
        yield escape_markdown(summary.summary)
    yield "\n".join(_format_quote(claim, evidence) for claim, evidence in iterate_quotes(summary))
    aspect_rows = [
        ("&emsp;" * depth + escape_markdown(aspect.concept), aspect.reviews, aspect.positive, aspect.negative)
        for depth, aspect in iterate_aspect_tree(summary, MAX_TABLE_ASPECTS)
    ]
    if aspect_rows:
        yield format_markdown_table(("Aspect", "Reviews", "For", "Against"), aspect_rows)
    for note in summary.notes:
        yield f"Note: {escape_markdown(note)}"


def _format_quote(claim: str | None, evidence: Evidence) -> str:
    caption = f"{escape_markdown(format_agreement(evidence))}; review {escape_markdown(evidence.review)}"
    list_item = f"- “{escape_markdown(evidence.text)}” ({caption})"
    return f"\nFor: {escape_markdown(claim)}\n\n{list_item}" if claim else list_item
