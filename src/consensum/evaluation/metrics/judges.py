"""Support and verdict agreement, judged by a model that takes no part in generating or selecting summaries."""

from functools import lru_cache
from typing import Any

import numpy as np

from consensum.evaluation.metrics.base import ReferenceMetric
from consensum.text.sentence_index import SentenceIndex
from consensum.text.sentences import split_sentences
lazy from consensum.backends.questions import compute_log_odds


@lru_cache(maxsize=128)  # every system is judged on the same items
def _build_sentence_index(item_name: str, reviews: tuple[str, ...]) -> SentenceIndex:
    return SentenceIndex(item_name, reviews)


class Support(ReferenceMetric):
    """The percentage of a summary's sentences that the reviews entail.

    Each list of `references` holds the item's name, followed by its reviews.
    """

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, Any]:
        item_indices = []
        prompts = []
        for item_index, (summary, (item_name, *reviews)) in enumerate(zip(predictions, references, strict=True)):
            sentence_index = _build_sentence_index(item_name, tuple(reviews))
            for claim in split_sentences(summary):
                premise = sentence_index.format_premise(sentence_index.retrieve_evidence(claim))
                item_indices.append(item_index)
                prompts.append(f"Premise: {premise}\nHypothesis: {claim}\nDoes the premise entail the hypothesis?")
        is_entailed = compute_log_odds(prompts, "yes", "no") > 0
        entailed_counts = np.bincount(item_indices, weights=is_entailed, minlength=len(predictions))
        claim_counts = np.bincount(item_indices, minlength=len(predictions))
        item_scores = 100 * entailed_counts / claim_counts.clip(min=1)
        return {"support": float(item_scores.mean()), "items": item_scores}


class VerdictAgreement(ReferenceMetric):
    """The percentage of summaries that are judged to have the same polarity as their first reference."""

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, Any]:
        first_references = [item_references[0] for item_references in references]
        prompts = [f"Review: {text}\nIs this review positive or negative?" for text in predictions + first_references]
        is_positive = compute_log_odds(prompts, "positive", "negative") > 0
        prediction_is_positive, reference_is_positive = is_positive.reshape(2, -1)
        agrees = prediction_is_positive == reference_is_positive
        return {"verdict": float(100 * np.mean(agrees)), "items": np.where(agrees, 100.0, 0.0)}
