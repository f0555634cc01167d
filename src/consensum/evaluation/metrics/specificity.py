"""How specific a summary is to its item. No reference summary is needed."""

from collections import Counter
from statistics import fmean
from typing import Any

import numpy as np

from consensum.evaluation.metrics.base import ReferenceMetric
from consensum.text.stems import stem_text

CONTRAST_ITEM_COUNT = 10  # the number of other items that each summary is also scored against
SATURATION_REVIEW_COUNT = 3  # a word has full weight if this many reviews contain it


class Specificity(ReferenceMetric):
    """The percentage of a summary's words that occur in its item's reviews, minus the mean for other items.

    `references` are the reviews. A sentence that is the same for every item scores 0.
    """

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, Any]:
        review_frequencies = [Counter(stem for text in texts for stem in set(stem_text(text))) for texts in references]
        item_count = len(review_frequencies)
        offsets = range(1, min(CONTRAST_ITEM_COUNT + 1, item_count))
        item_scores = []
        for index, prediction in enumerate(predictions):
            stems = stem_text(prediction)
            overlap = _compute_overlap(stems, review_frequencies[index])
            contrast_overlaps = [
                _compute_overlap(stems, review_frequencies[(index + offset) % item_count]) for offset in offsets
            ]
            item_scores.append(100 * (overlap - fmean(contrast_overlaps or [0])))
        return {"specificity": fmean(item_scores), "items": np.array(item_scores)}


def _compute_overlap(stems: tuple[str, ...], review_frequencies: Counter[str]) -> float:
    """Return the mean weight of `stems`, from 0 to 1, given the number of reviews that contain each."""
    return fmean([min(review_frequencies[stem] / SATURATION_REVIEW_COUNT, 1) for stem in stems] or [0])
