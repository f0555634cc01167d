"""Stemmed ROUGE-1, ROUGE-2 and ROUGE-L F1 (Lin), equal to Google's `rouge-score` on Latin script."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from consensum.evaluation.metrics.base import ReferenceMetric
from consensum.text.stems import stem_text

ROUGE_TYPES = ("rouge1", "rouge2", "rougeL")

type Stems = tuple[str, ...]


class Rouge(ReferenceMetric):
    """ROUGE F1 times 100, averaged over an item's references. "items" has a column for each of `ROUGE_TYPES`."""

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, Any]:
        mean_f1_scores = []
        for prediction, item_references in zip(predictions, references, strict=True):
            prediction_stems = stem_text(prediction)
            f1_scores = [_compute_f1_scores(prediction_stems, stem_text(reference)) for reference in item_references]
            mean_f1_scores.append(np.mean(f1_scores, axis=0))
        item_scores = 100 * np.array(mean_f1_scores)
        return dict(zip(ROUGE_TYPES, item_scores.mean(axis=0).tolist(), strict=True)) | {"items": item_scores}


def _compute_f1_scores(prediction: Stems, reference: Stems) -> list[float]:
    """Return the F1 score for each of `ROUGE_TYPES`: twice the overlap, divided by the sum of both sizes."""
    unigram_count = max(len(prediction) + len(reference), 1)
    bigram_count = max(unigram_count - 2, 1)
    unigram_overlap = (Counter(prediction) & Counter(reference)).total()
    bigram_overlap = (Counter(pairwise(prediction)) & Counter(pairwise(reference))).total()
    return [
        2 * unigram_overlap / unigram_count,
        2 * bigram_overlap / bigram_count,
        2 * _compute_lcs_length(prediction, reference) / unigram_count,
    ]


def _compute_lcs_length(first: Stems, second: Stems) -> int:
    """Return the length of the longest common subsequence, by Hyyrö's bit-parallel algorithm.

    Bit `i` of `row` is 0 where the dynamic programming row increases at position `i` of `first`.
    """
    position_masks: dict[str, int] = {}
    for position, word in enumerate(first):
        position_masks[word] = position_masks.get(word, 0) | (1 << position)
    full_mask = (1 << len(first)) - 1
    row = full_mask
    for word in second:
        matches = row & position_masks.get(word, 0)
        row = ((row + matches) | (row - matches)) & full_mask
    return len(first) - row.bit_count()
