"""The paper's estimator: paragraph vectors (Le and Mikolov's PV-DBOW) and a regression on star ratings."""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numba
import numpy as np
from numpy.typing import NDArray

from consensum.backends.encoder import FloatArray
from consensum.errors import InsufficientDataError
from consensum.opinions.config import Doc2VecConfig
from consensum.opinions.regression import fit_ridge
from consensum.reviews.item import list_rated_reviews
from consensum.text.lexicon import split_words
from consensum.training.artifact import Arrays, ModelArtifact
from consensum.training.protocol import Splits, TrainingContext

MIN_RATED_REVIEWS = 50
MAX_RATED_REVIEWS = 100_000
MIN_WORD_COUNT = 2
NOISE_EXPONENT = 0.75
NEGATIVE_SAMPLE_COUNT = 5
EPOCH_COUNT = 20
LEARNING_RATE = 0.05
MAX_LOGIT = 20.0
RIDGE_PENALTY = 1.0
# The 48-bit linear congruential generator of word2vec.
_LCG_MULTIPLIER = 25214903917
_LCG_INCREMENT = 11
_LCG_MASK = 0xFFFFFFFFFFFF


@dataclass(frozen=True)
class Doc2Vec:
    """A ridge regression from the paragraph vector of a text to its rating."""

    vocabulary: list[str]
    output_vectors: FloatArray  # the vector that predicts each word
    noise_table: NDArray[np.int64]  # word ids, repeated in proportion to their probability as negative samples
    weights: FloatArray  # the coefficients, followed by the intercept
    multilingual = False

    @classmethod
    def fit(cls, texts: Sequence[str], ratings: FloatArray, dimensions: int, seed: int) -> Self:
        """Train the word vectors on `texts`, and then the regression on `ratings` from -1 to 1."""
        word_counts = Counter(word for text in texts for word in split_words(text))
        vocabulary = sorted(word for word, count in word_counts.items() if count >= MIN_WORD_COUNT) or ["."]
        noise_counts = [round(max(word_counts[word], 1) ** NOISE_EXPONENT) for word in vocabulary]
        model = cls(
            vocabulary=vocabulary,
            output_vectors=np.zeros((len(vocabulary), dimensions), np.float32),
            noise_table=np.repeat(np.arange(len(vocabulary)), noise_counts),
            weights=np.zeros(0, np.float32),
        )
        text_vectors = (np.random.default_rng(seed).random((len(texts), dimensions), np.float32) - 0.5) / dimensions
        model._optimize_vectors(text_vectors, texts, update_outputs=True)
        return replace(model, weights=fit_ridge(model.infer_vectors(texts), ratings, RIDGE_PENALTY))

    def infer_vectors(self, texts: Sequence[str]) -> FloatArray:
        """Return the unit-length paragraph vector of each text, or zeros if it has no known word."""
        text_vectors = np.zeros((len(texts), self.output_vectors.shape[1]), np.float32)
        self._optimize_vectors(text_vectors, texts, update_outputs=False)
        return text_vectors / (np.linalg.norm(text_vectors, axis=1, keepdims=True) + 1e-9)

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return a sentiment from -1 to 1 for each text."""
        return np.clip(self.infer_vectors(texts) @ self.weights[:-1] + self.weights[-1], -1, 1)

    @classmethod
    def validate_splits(cls, splits: Splits, config: Doc2VecConfig) -> None:
        """Raise `InsufficientDataError` unless train has `MIN_RATED_REVIEWS` rated reviews."""
        rated_count = len(list_rated_reviews(splits.train))
        if rated_count < MIN_RATED_REVIEWS:
            raise InsufficientDataError(
                f"it needs {MIN_RATED_REVIEWS} rated reviews in train, and there are {rated_count}"
            )

    @classmethod
    def train(cls, splits: Splits, config: Doc2VecConfig, context: TrainingContext) -> Self:
        """Fit to a sample of the rated reviews in train, and log the error on those in dev."""
        train_reviews = list_rated_reviews(splits.train)
        sampled_reviews = random.Random(context.seed).sample(train_reviews, min(MAX_RATED_REVIEWS, len(train_reviews)))
        texts, ratings = zip(*sampled_reviews, strict=True)
        model = cls.fit(texts, np.array(ratings), config.doc2vec.dimensions, context.seed)
        if dev_reviews := list_rated_reviews(splits.dev):
            errors = model.score([text for text, _ in dev_reviews]) - [rating for _, rating in dev_reviews]
            context.log_metrics({"dev_mean_absolute_error": float(abs(errors).mean())})
        return model

    def save(self, model_directory: Path) -> None:
        """Write the vocabulary and the weights as a `ModelArtifact`."""
        arrays: Arrays = {"outputs": self.output_vectors, "noise": self.noise_table, "weights": self.weights}
        ModelArtifact("doc2vec", {"vocabulary": self.vocabulary}, arrays).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str = "cpu") -> Self:
        """Read a saved model. It runs on the CPU for every `device`."""
        artifact = ModelArtifact.load(model_directory)
        return cls(
            vocabulary=artifact.config["vocabulary"],
            output_vectors=artifact.arrays["outputs"],
            noise_table=artifact.arrays["noise"],
            weights=artifact.arrays["weights"],
        )

    def _optimize_vectors(self, text_vectors: FloatArray, texts: Sequence[str], *, update_outputs: bool) -> None:
        """Update `text_vectors` in place, and with `update_outputs` also `output_vectors`."""
        id_by_word = {word: word_id for word_id, word in enumerate(self.vocabulary)}
        rows = [[id_by_word[word] for word in split_words(text) if word in id_by_word] for text in texts]
        offsets = np.cumsum([0, *map(len, rows)])
        word_ids = np.array([*row for row in rows], np.int64)
        # Each text seeds its own generator, so that its inferred vector does not depend on the other texts.
        rng_states = np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.int64)
        _run_sgd(text_vectors, self.output_vectors, self.noise_table, offsets, word_ids, rng_states, update_outputs)


@numba.njit(cache=True, fastmath=True)
def _run_sgd(
    text_vectors: Any,
    output_vectors: Any,
    noise_table: Any,
    offsets: Any,
    word_ids: Any,
    rng_states: Any,
    update_outputs: bool,
) -> None:
    """Run SGD with negative sampling. Text `i` has the words `word_ids[offsets[i] : offsets[i + 1]]`."""
    for epoch in range(EPOCH_COUNT):
        learning_rate = np.float32(LEARNING_RATE * (1 - epoch / EPOCH_COUNT))
        for text_index in range(len(text_vectors)):
            text_vector = text_vectors[text_index]
            for word_id in word_ids[offsets[text_index] : offsets[text_index + 1]]:
                for sample_index in range(NEGATIVE_SAMPLE_COUNT + 1):
                    rng_states[text_index] = (rng_states[text_index] * _LCG_MULTIPLIER + _LCG_INCREMENT) & _LCG_MASK
                    is_positive = sample_index == 0
                    noise_index = (rng_states[text_index] >> 16) % len(noise_table)
                    output_vector = output_vectors[word_id if is_positive else noise_table[noise_index]]
                    logit = np.float32(0)
                    for i in range(len(text_vector)):
                        logit += text_vector[i] * output_vector[i]
                    probability = 1 / (1 + np.exp(-min(max(float(logit), -MAX_LOGIT), MAX_LOGIT)))
                    step = learning_rate * np.float32(is_positive - probability)
                    for i in range(len(text_vector)):
                        previous_value = text_vector[i]
                        text_vector[i] += step * output_vector[i]
                        if update_outputs:
                            output_vector[i] += step * previous_value
