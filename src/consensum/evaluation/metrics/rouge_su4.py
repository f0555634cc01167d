"""ROUGE-SU4 recall (Lin)."""

from collections import Counter
from statistics import fmean
from typing import Any

import numpy as np

from consensum.evaluation.metrics.base import ReferenceMetric
from consensum.text.stems import stem_text

MAX_SKIPPED_WORDS = 4


class RougeSU4(ReferenceMetric):
    """Stemmed ROUGE-SU4 recall times 100, averaged over an item's references."""

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, Any]:
        item_scores = []
        for prediction, item_references in zip(predictions, references, strict=True):
            prediction_counts = _count_ngrams(prediction)
            recalls = [
                (prediction_counts & reference_counts).total() / max(reference_counts.total(), 1)
                for reference_counts in map(_count_ngrams, item_references)
            ]
            item_scores.append(100 * fmean(recalls))
        return {"rougeSU4": fmean(item_scores), "items": np.array(item_scores)}


def _count_ngrams(text: str) -> Counter[tuple[str, ...]]:
    """Count skip-bigrams and unigrams. The last unigram is omitted, as in the original Perl script."""
    stems = stem_text(text)
    skip_bigrams = [
        (first, second)
        for index, first in enumerate(stems)
        for second in stems[index + 1 : index + MAX_SKIPPED_WORDS + 2]
    ]
    unigrams = [(stem,) for stem in stems[:-1]]
    return Counter([*skip_bigrams, *unigrams])
