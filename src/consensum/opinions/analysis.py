"""The result of opinion extraction: an item's sentences and the opinions in them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean
from typing import NamedTuple

from consensum.ontology.concepts import Ontology
from consensum.reviews.item import Item
from consensum.reviews.ratings import classify_rating
from consensum.text.polarity import classify_polarity


class Opinion(NamedTuple):
    """A sentiment from -1 to 1 on a concept. `term` is the text that names the concept, or empty if it is implied."""

    concept: int
    sentiment: float
    term: str


class Sentence(NamedTuple):
    """A verbatim sentence and its opinions."""

    review: int  # an index into `Item.reviews`
    text: str
    opinions: tuple[Opinion, ...]


@dataclass(frozen=True)
class Analysis:
    """The opinions on one item. `sentences` are in file order, and omit reviews in an unsupported language."""

    item: Item
    ontology: Ontology
    sentences: list[Sentence]
    unread: int = 0  # the number of reviews in an unsupported language

    @property
    def root(self) -> int:
        """The concept that stands for the item as a whole."""
        return self.ontology.hierarchy.root

    @cached_property
    def stances(self) -> dict[int, dict[int, float]]:
        """The mean sentiment on each concept and its descendants, by concept and review index.

        For the root, a review's rating takes precedence over its text.
        """
        get_ancestors = cache(self.ontology.hierarchy.get_ancestors)
        sentiments: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for sentence in self.sentences:
            for opinion in sentence.opinions:
                for ancestor in get_ancestors(opinion.concept):
                    sentiments[ancestor][sentence.review].append(opinion.sentiment)
        stances = {
            concept: {review_index: _average_sentiments(values) for review_index, values in by_review.items()}
            for concept, by_review in sentiments.items()
        }
        for review_index, review in enumerate(self.item.reviews):
            if (rating := review.scaled_rating) is not None:
                stances.setdefault(self.root, {})[review_index] = rating if classify_rating(rating) else 0.0
        return stances

    @cached_property
    def support(self) -> dict[tuple[int, int], list[int]]:
        """The indices of the reviews that support each (concept, polarity) pair."""
        review_indices = defaultdict(list)
        for concept, stances in self.stances.items():
            for review_index, sentiment in stances.items():
                review_indices[concept, classify_polarity(sentiment)].append(review_index)
        return dict(review_indices)


def _average_sentiments(sentiments: list[float]) -> float:
    """Return the mean of the non-neutral sentiments, or of all if every one is neutral."""
    return fmean([sentiment for sentiment in sentiments if classify_polarity(sentiment)] or sentiments)
