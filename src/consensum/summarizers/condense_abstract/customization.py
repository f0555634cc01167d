"""Zero-shot customization: a query vector from background reviews that show a focus."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from consensum.errors import ConsensumError
from consensum.summarizers.condense_abstract.background import Background
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.vocabulary import UNKNOWN, Vocabulary
from consensum.text.focus import parse_focus
from consensum.text.tokens import tokenize

SENTIMENT_WEIGHT = 0.3  # relative to topic similarity, if a focus has both
MAX_KEYWORD_FREQUENCY = 0.1  # occurrences per review; a more frequent word does not identify a topic
POOL_FRACTION_DIVISOR = 10  # a focus selects at most a tenth of the pool
MAX_BASELINE_REVIEWS = 3000
COVARIANCE_SHRINKAGE = 0.05
COVARIANCE_EPSILON = 1e-6
MIN_SELECTED_REVIEWS = 5


@dataclass(frozen=True)
class Customization:
    """`query` replaces the mean encoding of Eq. 8. With a `share` below 1, only that share of reviews is read."""

    query: Tensor
    direction: Tensor
    share: float

    @classmethod
    def fit(
        cls, focus_reviews: list[list[str]], background: Background, condense: Condense, share: float
    ) -> Customization:
        """Return the customization for tokenized `focus_reviews`.

        The query is their mean encoding. The direction is Fisher's discriminant between them and the `background`.
        """
        baseline_indices = range(min(MAX_BASELINE_REVIEWS, len(background)))
        query = condense.encode_texts(focus_reviews).mean(0)
        baseline_encodings = condense.encode_texts(_decode_reviews(background, baseline_indices, condense.vocabulary))
        covariance = baseline_encodings.T.cov(correction=0)
        covariance.diagonal().add_(COVARIANCE_SHRINKAGE * covariance.diagonal().mean() + COVARIANCE_EPSILON)
        direction = torch.linalg.solve(covariance, query - baseline_encodings.mean(0))
        return cls(query, direction, share)

    def select_reviews(self, review_encodings: Tensor) -> list[int]:
        """Return the indices, in ascending order, of the reviews that lie farthest along `direction`."""
        count = max(MIN_SELECTED_REVIEWS, round(self.share * len(review_encodings)))
        ranking = (review_encodings @ self.direction).argsort(descending=True, stable=True)
        return sorted(ranking[:count].tolist())


def select_background_reviews(
    focus: str, background: Background, condense: Condense, max_count: int
) -> list[list[str]]:
    """Return the tokens of up to `max_count` reviews that best match the topic and the polarity of `focus`."""
    topic, sign = parse_focus(focus)
    scores = sign * background.sentiments
    if topic_tokens := tokenize(topic):
        scores = _compute_topic_similarities(topic_tokens, background, condense) + SENTIMENT_WEIGHT * scores
    count = min(max_count, len(background) // POOL_FRACTION_DIVISOR + 1)
    indices = np.argsort(-scores, kind="stable")[:count]
    return _decode_reviews(background, indices.tolist(), condense.vocabulary)


def _compute_topic_similarities(tokens: list[str], background: Background, condense: Condense) -> NDArray[np.float32]:
    """Return, for each review, the highest cosine similarity between one of its words and a keyword in `tokens`."""
    known_ids = [word_id for word_id in condense.vocabulary.encode(tokens) if word_id != UNKNOWN]
    if not known_ids:
        raise ConsensumError(
            f"No word of the focus {' '.join(tokens)!r} is in the model's vocabulary. Use other words or --focus-file."
        )
    max_occurrences = MAX_KEYWORD_FREQUENCY * len(background)
    rare_ids = [word_id for word_id in known_ids if (background.ids == word_id).sum() < max_occurrences]
    keyword_ids = rare_ids or known_ids
    unit_vectors = torch.nn.functional.normalize(condense.embeddings, dim=1)
    word_similarities = (unit_vectors @ unit_vectors[keyword_ids].T).amax(1).cpu().numpy()
    return np.maximum.reduceat(word_similarities[background.ids], background.offsets[:-1])


def _decode_reviews(background: Background, indices: Iterable[int], vocabulary: Vocabulary) -> list[list[str]]:
    return [[vocabulary.words[word_id] for word_id in background.get_review_ids(index)] for index in indices]
