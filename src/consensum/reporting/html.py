"""Self-contained HTML pages without scripts."""

from collections import Counter
from collections.abc import Sequence

import jinja2

from consensum.reporting import phrases
from consensum.results import Summary
from consensum.reviews.item import Item

MAX_ASPECTS = 30
MAX_COMPARED_ASPECTS = 10
MAX_REVIEW_CHARACTERS = 2000
PAGE_REVIEW_BUDGET = 4000  # shared among all quotes, so that a large page still opens quickly
MIN_REVIEWS_PER_QUOTE = 3
MAX_REVIEWS_PER_QUOTE = 200

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("consensum.reporting"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def render_html(summaries: Sequence[Summary], items: Sequence[Item]) -> str:
    """Return a page in which each quote expands to its supporting reviews. `items` is parallel to `summaries`."""
    quote_count = sum(len(summary.evidence) for summary in summaries)
    budget_per_quote = PAGE_REVIEW_BUDGET // max(quote_count, 1)
    return _TEMPLATES.get_template("page.html").render(
        summaries=summaries,
        review_texts_by_item=[{review.id: review.text for review in item.reviews} for item in items],
        aspects_by_item=[{aspect.concept: aspect for aspect in summary.aspects} for summary in summaries],
        compared_concepts=_select_compared_concepts(summaries),
        reviews_per_quote=max(MIN_REVIEWS_PER_QUOTE, min(MAX_REVIEWS_PER_QUOTE, budget_per_quote)),
        max_review_characters=MAX_REVIEW_CHARACTERS,
        max_aspects=MAX_ASPECTS,
        phrases=phrases,
    )


def render_html_table(header: Sequence[str], rows: Sequence[Sequence[object]], footer: Sequence[str] = ()) -> str:
    """Return a page with one table, and a paragraph for each line of `footer`."""
    return _TEMPLATES.get_template("table.html").render(header=header, rows=rows, footer=footer)


def _select_compared_concepts(summaries: Sequence[Summary]) -> list[str]:
    """Return the top-level concepts with the most reviews over all items."""
    review_counts: Counter[str] = Counter()
    for summary in summaries:
        concepts = {aspect.concept for aspect in summary.aspects}
        top_level_aspects = [aspect for aspect in summary.aspects if aspect.parent not in concepts]
        review_counts.update({aspect.concept: aspect.reviews for aspect in top_level_aspects})
    return [concept for concept, _ in review_counts.most_common(MAX_COMPARED_ASPECTS)]
