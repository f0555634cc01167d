"""Summaries that quote whole reviews from a ranking, without opinion analysis."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from consensum.options import Options
from consensum.results import Evidence, Summary
from consensum.reviews.item import Item
from consensum.text.budget import take_within_budget

if TYPE_CHECKING:  # keeps opinion extraction out of the code fingerprint of the trained baselines
    from consensum.opinions.analyzer import Analyzer


class Quote(NamedTuple):
    """The text that the summary prints, and the full text of the review that it comes from."""

    display_text: str
    review_text: str


def quote_reviews(review_texts: Iterable[str]) -> Iterable[Quote]:
    """Return a verbatim quote of each of `review_texts`."""
    return (Quote(text, text) for text in review_texts)


def summarize_ranking(item: Item, ranking: Iterable[Quote], options: Options, word_budget: int) -> Summary:
    """Return the summary of `item` that consists of the top quotes of `ranking`.

    `options.words` and `options.k` are hard limits. If neither is set, the limit is `word_budget`, which
    the first quote may exceed.
    """
    has_hard_limit = bool(options.words or options.k)
    quotes = take_within_budget(
        ranking,
        lambda quote: quote.display_text,
        max_words=options.words if has_hard_limit else word_budget,
        max_count=options.k,
        contiguous=True,
        always_take_first=not has_hard_limit,
    )
    first_id_by_text = {review.text: review.id for review in reversed(item.reviews)}
    return Summary(
        item=item.id,
        reviews=len(item.reviews),
        summary=" ".join(quote.display_text for quote in quotes),
        evidence=tuple(Evidence(first_id_by_text[quote.review_text], quote.review_text, 1) for quote in quotes),
        name=item.name,
    )


@dataclass(frozen=True, kw_only=True)
class ReviewRanker(ABC):
    """A `Summarizer` that quotes its top-ranked distinct reviews, up to `word_budget` words by default."""

    supported_options: ClassVar[frozenset[str]] = frozenset({"words"})
    word_budget: int

    @abstractmethod
    def rank_reviews(self, item: Item) -> list[int]:
        """Return indices into `item.texts`, best first. `item` has at least one review."""

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order."""
        return [self._summarize_item(item, options) for item in items]

    def _summarize_item(self, item: Item, options: Options) -> Summary:
        texts = item.texts
        ranking = self.rank_reviews(item) if texts else []
        distinct_texts = dict.fromkeys(texts[index] for index in ranking)
        return summarize_ranking(item, quote_reviews(distinct_texts), options, self.word_budget)


def write_extracts(path: Path, ranking_by_item: Mapping[str, list[int]], extract_count: int) -> None:
    """Write the top `extract_count` review indices of each item as JSON, for training a decoder."""
    extracts = {item_id: ranking[:extract_count] for item_id, ranking in ranking_by_item.items()}
    path.write_text(json.dumps(extracts, indent=1) + "\n", "utf-8")
