"""CSV."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from consensum.reporting.phrases import describe_input
from consensum.results import Summary
from consensum.text.spreadsheet import format_csv


class _Row(NamedTuple):
    """One row of output. The field names are the header, which is a released format."""

    item: str | None
    kind: str
    text: str | None = None
    review: str | None = None
    concept: str | None = None
    parent: str | None = None
    reviews: int | None = None
    positive: int | None = None
    negative: int | None = None
    sentiment: float | None = None
    claim: str | None = None


def render_csv(summaries: Sequence[Summary]) -> str:
    """Return a table with a row for each summary, each of its quotes and each of its aspects, and then the input."""
    input_rows = [_Row(item=None, kind="input", text=line) for line in describe_input(summaries)]
    return format_csv(_Row._fields, [*_iterate_rows(summary) for summary in summaries] + input_rows)


def _iterate_rows(summary: Summary) -> Iterator[_Row]:
    yield _Row(
        item=summary.item,
        kind="summary",
        text=summary.summary,
        reviews=summary.reviews,
        positive=summary.verdict.positive if summary.verdict else None,
        negative=summary.verdict.negative if summary.verdict else None,
    )
    for evidence in summary.evidence:
        yield _Row(
            item=summary.item,
            kind="quote",
            text=evidence.text,
            review=evidence.review,
            concept=evidence.concept,
            reviews=evidence.supporters,
            sentiment=evidence.sentiment,
            claim=evidence.claim,
        )
    for aspect in summary.aspects:
        yield _Row(
            item=summary.item,
            kind="aspect",
            concept=aspect.concept,
            parent=aspect.parent,
            reviews=aspect.reviews,
            positive=aspect.positive,
            negative=aspect.negative,
            sentiment=aspect.sentiment,
        )
