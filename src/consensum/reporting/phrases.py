"""Wording and ordering that the output formats share."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from consensum.results import Aspect, Evidence, Summary
from consensum.text.polarity import classify_polarity

MAX_TABLE_ASPECTS = 12  # in the text and Markdown formats

# Each label applies from this net share of positive reviews upward.
_VERDICT_LABELS = ((0.8, "Very positive"), (0.35, "Mostly positive"), (-0.35, "Mixed"), (-0.8, "Mostly negative"))
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class QuoteEntry(NamedTuple):
    """A quote, and the claim to print above it, if any."""

    claim: str | None
    evidence: Evidence


class AspectNode(NamedTuple):
    """An aspect and its depth in the displayed tree."""

    depth: int
    aspect: Aspect


def escape_control_characters(text: str) -> str:
    """Replace control and bidirectional characters with their escapes, so that a review cannot control a terminal."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def format_headline(summary: Summary) -> str:
    """Return the line that states the verdict and the number of reviews."""
    review_count = _format_review_count(summary.reviews)
    unread_note = f" {summary.unread:,} not in English, and not analyzed." if summary.unread else ""
    verdict = summary.verdict
    total = verdict.positive + verdict.mixed + verdict.negative if verdict else 0
    if verdict is None or not total:
        return f"{review_count}.{unread_note}"
    net_share = (verdict.positive - verdict.negative) / total
    label = next((label for min_share, label in _VERDICT_LABELS if net_share >= min_share), "Very negative")
    counts = {"positive": verdict.positive, "mixed": verdict.mixed, "negative": verdict.negative}
    shares = ", ".join(f"{count / total:.0%} {polarity}" for polarity, count in counts.items())
    if verdict.rating_only:
        review_count += f" and {verdict.rating_only:,} rating{'' if verdict.rating_only == 1 else 's'} without text"
    basis = f"their {verdict.basis}"
    if 0 < verdict.rated < total:
        basis = f"ratings for {verdict.rated:,} and text for {total - verdict.rated:,}"
    return f"{label}. {review_count}: {shares}, by {basis}.{unread_note}"


def describe_input(summaries: Sequence[Summary]) -> list[str]:
    """Return the lines of the input report, which all `summaries` share."""
    return summaries[0].input.describe() if summaries and summaries[0].input else []


def format_agreement(evidence: Evidence) -> str:
    """Return a caption such as "battery: 12 reviews agree"."""
    caption = _format_review_count(evidence.supporters)
    if evidence.supporters > 1:
        caption += " agree"
    return f"{evidence.concept}: {caption}" if evidence.concept else caption


def classify_evidence(evidence: Evidence) -> int:
    """Return the polarity of a quote: 1, -1, or 0 if it is neutral or has no sentiment."""
    return classify_polarity(evidence.sentiment or 0)


def is_extractive(summary: Summary) -> bool:
    """Return True if the summary text contains every quote, so that a renderer need not print both."""
    return bool(summary.evidence) and all(evidence.text in summary.summary for evidence in summary.evidence)


def iterate_quotes(summary: Summary) -> Iterator[QuoteEntry]:
    """Yield each quote. The first quote of each claim carries that claim, unless it is the whole summary."""
    show_claims = not is_extractive(summary)
    previous_claim = summary.summary
    for evidence in summary.evidence:
        is_new_claim = evidence.claim != previous_claim
        yield QuoteEntry(evidence.claim if show_claims and is_new_claim else None, evidence)
        previous_claim = evidence.claim or previous_claim


def iterate_aspect_tree(summary: Summary, max_aspects: int) -> Iterator[AspectNode]:
    """Yield the `max_aspects` most discussed aspects in depth-first order. One whose parent is omitted is a root."""
    aspects = summary.aspects[:max_aspects]
    concepts = {aspect.concept for aspect in aspects}
    children = defaultdict(list)
    for aspect in aspects:
        children[aspect.parent if aspect.parent in concepts else None].append(aspect)
    stack = [AspectNode(0, root) for root in reversed(children[None])]
    while stack:
        node = stack.pop()
        yield node
        stack += [AspectNode(node.depth + 1, child) for child in reversed(children[node.aspect.concept])]


def _format_review_count(count: int) -> str:
    return "1 review" if count == 1 else f"{count:,} reviews"
