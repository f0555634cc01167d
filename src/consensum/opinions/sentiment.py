"""Graded sentiment of short texts, from pretrained encoders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from consensum.backends.encoder import FloatArray, load_text_encoder
from consensum.opinions.examples import load_graded_examples
from consensum.opinions.regression import fit_ridge, load_or_compute_array
from consensum.text.lexicon import load_vader
lazy from consensum.backends.questions import score_favorability

ENGLISH_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MULTILINGUAL_MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"
LEXICON_WEIGHT = 0.7
RIDGE_PENALTY = 9.0
STAR_COUNT = 5
ENSEMBLE_PROBE_WEIGHT = 0.5
ENSEMBLE_QUESTION_WEIGHT = 0.4
LOG_ODDS_TEMPERATURE = 3
_PROGRESS_LABEL = "Scoring sentiment"


class SentimentEstimator(Protocol):
    """Assigns a graded sentiment to short texts."""

    @property
    def multilingual(self) -> bool:
        """True if texts in languages other than English can be scored."""

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return a sentiment from -1 to 1 for each text."""


@dataclass(frozen=True)
class LinearProbe:
    """A ridge regression on the English encoder's states and VADER's score.

    The encoder's own classifier is binary, so it has neither a neutral class nor degrees.
    """

    weights: FloatArray  # the coefficients, followed by the intercept
    multilingual = False

    @classmethod
    def load_default(cls) -> Self:
        """Return the probe that is fitted to the synthetic examples alone. Its weights are cached on disk."""
        weights = load_or_compute_array(
            load_text_encoder(ENGLISH_MODEL).model_directory,
            cache_key=(load_graded_examples(), LEXICON_WEIGHT, RIDGE_PENALTY),
            compute=lambda: cls.fit([], np.zeros(0, np.float32)).weights,
        )
        return cls(weights)

    @classmethod
    def fit(cls, texts: Sequence[str], labels: FloatArray) -> Self:
        """Fit to `texts` and to the synthetic examples, which anchor the scale and the neutral point."""
        examples = [(text, float(label)) for label, section in load_graded_examples().items() for text in section]
        example_texts = [text.lower().rstrip(".") for text, _ in examples]
        example_labels = [label for _, label in examples]
        features = _compute_feature_matrix([*example_texts, *texts])
        scales = _compute_feature_scales(features)
        weights = fit_ridge(features * scales, np.append(example_labels, labels), RIDGE_PENALTY)
        weights[:-1] *= scales
        return cls(weights)

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return a sentiment from -1 to 1 for each text."""
        scores = np.zeros(len(texts), np.float32)
        for indices, features in _compute_feature_batches(texts):
            # Unlike a matrix product, a row-wise sum rounds the same way for every batch size.
            scores[indices] = (features * self.weights[:-1]).sum(1) + self.weights[-1]
        return scores.clip(-1, 1)


def _compute_feature_batches(texts: Sequence[str]) -> Iterator[tuple[list[int], FloatArray]]:
    """Yield indices into `texts` with their features: the CLS state, the mean state and VADER's score."""
    for indices, cls_states, mean_states in load_text_encoder(ENGLISH_MODEL).encode_batches(texts, _PROGRESS_LABEL):
        valences = [[load_vader().polarity_scores(texts[index])["compound"]] for index in indices]
        yield indices, np.hstack([cls_states, mean_states, np.array(valences, np.float32)])


def _compute_feature_matrix(texts: Sequence[str]) -> FloatArray:
    index_batches, feature_batches = zip(*_compute_feature_batches(texts), strict=True)
    return np.concatenate(feature_batches)[np.argsort(np.concatenate(index_batches))]


def _compute_feature_scales(features: FloatArray) -> FloatArray:
    """Return column factors that give each of the two states a total variance of 1."""
    hidden_size = features.shape[1] // 2
    scales = np.full(features.shape[1], LEXICON_WEIGHT, np.float32)
    for columns in (slice(hidden_size), slice(hidden_size, -1)):
        scales[columns] = features[:, columns].var(0).sum() ** -0.5
    return scales


class StarRatingEstimator:
    """The expected star rating under the multilingual classifier."""

    multilingual = True

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return a sentiment from -1 to 1 for each text."""
        encoder = load_text_encoder(MULTILINGUAL_MODEL)
        head = encoder.head_weights
        scores = np.zeros(len(texts), np.float32)
        for indices, cls_states, _ in encoder.encode_batches(texts, _PROGRESS_LABEL):
            pooled_states = np.tanh(cls_states @ head["bert.pooler.dense.weight"].T + head["bert.pooler.dense.bias"])
            exp_logits = np.exp(pooled_states @ head["classifier.weight"].T + head["classifier.bias"])
            scores[indices] = exp_logits @ np.linspace(-1, 1, STAR_COUNT) / exp_logits.sum(1)
        return scores


class EnsembleEstimator:
    """A weighted sum of the default probe's score and an instruction-tuned model's."""

    multilingual = False

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return a sentiment from -1 to 1 for each text."""
        probe_scores = LinearProbe.load_default().score(texts)
        question_scores = np.tanh(score_favorability(texts) / LOG_ODDS_TEMPERATURE)
        return (ENSEMBLE_PROBE_WEIGHT * probe_scores + ENSEMBLE_QUESTION_WEIGHT * question_scores).astype(np.float32)
