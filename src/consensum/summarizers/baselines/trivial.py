"""Baselines that do not compare reviews. They show what a metric gives to an uninformed summary."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.baselines.quoting import quote_reviews, summarize_ranking
from consensum.summarizers.protocol import UntrainedSummarizer

if TYPE_CHECKING:  # keeps opinion extraction out of the code fingerprint of these systems
    from consensum.opinions.analyzer import Analyzer

# This sentence has no information about any film, yet it outscores every system in the paper.
FIXED_SENTENCE = "is a film with a strong cast, but the story and its characters suffer from a lack of the original."


class FixedSentence(UntrainedSummarizer):
    """Outputs the item's name followed by `FIXED_SENTENCE`."""

    supported_options: ClassVar[frozenset[str]] = frozenset()

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order."""
        return [Summary(item.id, len(item.reviews), f"{item.name} {FIXED_SENTENCE}", name=item.name) for item in items]


class RandomSnippet(UntrainedSummarizer):
    """Quotes one random review. The draw depends only on `seed`, the item's id and its texts."""

    supported_options: ClassVar[frozenset[str]] = frozenset()

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order."""
        return [self._summarize_item(item, options) for item in items]

    def _summarize_item(self, item: Item, options: Options) -> Summary:
        rng = random.Random(f"{self.seed} {item.id}")
        texts = [rng.choice(item.texts)] if item.reviews else []
        return summarize_ranking(item, quote_reviews(texts), options, self.word_budget)
