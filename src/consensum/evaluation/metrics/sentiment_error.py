"""sent-err and its penalized form (Le, Young and Hristidis, Eq. 1)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from consensum.ontology.hierarchy import Hierarchy

type Pair = tuple[int, float]  # a concept's index and a sentiment


class SentimentErrors(NamedTuple):
    """Root mean square errors. They differ in the error of a concept that the summary omits."""

    plain: float  # the distance to neutral
    penalized: float  # the distance to the opposite extreme


def compute_sentiment_errors(
    review_pairs: Iterable[Pair], summary_pairs: Iterable[Pair], hierarchy: Hierarchy
) -> SentimentErrors | None:
    """Return both errors of `summary_pairs`, or None if no review pair is below the root.

    Each review pair is compared with the closest sentiment of its lowest ancestor in the summary. Pairs of the
    root are ignored, because a single "Great!" in the summary would otherwise cancel every penalty.
    """
    summary_sentiments = defaultdict(list)
    for concept, sentiment in summary_pairs:
        if concept != hierarchy.root:
            summary_sentiments[concept].append(sentiment)
    pair_counts = Counter((concept, sentiment) for concept, sentiment in review_pairs if concept != hierarchy.root)
    if not pair_counts:
        return None
    plain_sum = 0.0
    penalized_sum = 0.0
    for (concept, sentiment), count in pair_counts.items():
        candidates = [
            (distance, abs(summary_sentiment - sentiment))
            for ancestor, distance in hierarchy.get_ancestors(concept).items()
            for summary_sentiment in summary_sentiments.get(ancestor, ())
        ]
        if candidates:
            _, plain_error = min(candidates)
            penalized_error = plain_error
        else:
            plain_error = sentiment
            penalized_error = 1 + abs(sentiment)
        plain_sum += count * plain_error**2
        penalized_sum += count * penalized_error**2
    pair_count = pair_counts.total()
    return SentimentErrors(math.sqrt(plain_sum / pair_count), math.sqrt(penalized_sum / pair_count))
