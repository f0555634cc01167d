"""The salience model: a small network that predicts which stems of an item's reviews appear in its summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from sklearn.neural_network import MLPClassifier

from consensum.summarizers.writer.features import (
    LOG_REVIEW_COUNT_COLUMN,
    LOG_SENTENCE_COUNT_COLUMN,
    ZERO_COUNTS,
    StemCounts,
    count_stem,
    extract_features,
)
from consensum.text.lexicon import get_pos_tag
from consensum.text.sentence_index import SentenceIndex, is_content_word
from consensum.text.stems import stem_text

NOUN_TAGS = ("NN", "NNS", "VBG")
PRIOR_WEIGHT = 0.5

HIDDEN_SIZE = 48
BATCH_SIZE = 512
LEARNING_RATE = 0.003
MIN_EPOCHS = 4
ROW_BUDGET = 500_000  # a small training set gets as many epochs as it takes to process this many rows
MAX_NEGATIVE_ROWS = 1_000_000  # in expectation, after subsampling
STD_EPSILON = 1e-3
MAX_SIZE_DEVIATIONS = 3  # standard deviations of the log review count
MAX_LOGIT = 30


class SummaryExample(NamedTuple):
    """An item's sentences and one summary of the item."""

    sentence_index: SentenceIndex
    summary: str


@dataclass(frozen=True)
class Salience:
    """The salience model's predictions for one item."""

    probabilities: dict[str, float]  # that the summary contains each stem of the reviews
    priors: dict[str, float]  # the same probability over all training summaries
    surface_forms: dict[str, str]  # the most frequent spelling of each content stem

    def score_stem(self, stem: str) -> float:
        """Return the probability of a content stem, discounted by its prior; 0 for any other stem."""
        if stem not in self.surface_forms:
            return 0.0
        return max(self.probabilities.get(stem, 0) - PRIOR_WEIGHT * self.priors.get(stem, 0), 0)

    def is_noun(self, stem: str) -> bool:
        """Return True if the surface form of the content stem `stem` is a common noun or a gerund."""
        return get_pos_tag(self.surface_forms[stem].lower()) in NOUN_TAGS


@dataclass(frozen=True)
class SalienceNetwork:
    """Feature standardization, one hidden layer with ReLU, and a sigmoid output."""

    feature_mean: NDArray[np.float32]
    feature_std: NDArray[np.float32]  # includes `STD_EPSILON`
    hidden_weight: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output_weight: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    def predict_probabilities(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return a probability for each row of `features`."""
        standardized = (self._clip_item_size(features) - self.feature_mean) / self.feature_std
        hidden = (standardized @ self.hidden_weight + self.hidden_bias).clip(0)
        logits = (hidden @ self.output_weight + self.output_bias)[:, 0].clip(-MAX_LOGIT, MAX_LOGIT)
        return 1 / (1 + np.exp(-logits))

    def _clip_item_size(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        """Rescale the counts of an item whose review count is outside the training range to the nearest bound."""
        deviation = features[:, LOG_REVIEW_COUNT_COLUMN] - self.feature_mean[LOG_REVIEW_COUNT_COLUMN]
        max_deviation = MAX_SIZE_DEVIATIONS * (self.feature_std[LOG_REVIEW_COUNT_COLUMN] - STD_EPSILON)
        excess = deviation - deviation.clip(-max_deviation, max_deviation)
        clipped = features.copy()
        clipped[:, [LOG_SENTENCE_COUNT_COLUMN, LOG_REVIEW_COUNT_COLUMN]] -= excess[:, None]
        return clipped


@dataclass(frozen=True)
class SalienceModel:
    """The network, and the counts of each stem over `example_count` training examples."""

    stem_counts: dict[str, StemCounts]
    example_count: int
    network: SalienceNetwork

    def predict_salience(self, index: SentenceIndex, training_summary: str | None = None) -> Salience:
        """Return the salience of an item's stems. For a training example, pass its summary to leave it out."""
        summary_stems = None if training_summary is None else set(stem_text(training_summary))
        stems, features, surface_forms = extract_features(index, self.stem_counts, summary_stems)
        probabilities = self.network.predict_probabilities(features)
        return Salience(
            probabilities=dict(zip(stems, probabilities.tolist(), strict=True)),
            priors={
                stem: self.stem_counts[stem].in_summary / self.example_count
                for stem in stems
                if stem in self.stem_counts
            },
            surface_forms={stem: surface_forms[stem] for stem in stems if is_content_word(surface_forms[stem].lower())},
        )


def train_salience_model(examples: Sequence[SummaryExample], seed: int) -> SalienceModel:
    """Fit the model to `examples`. It keeps the counts of the stems that occur in the reviews of at least two."""
    stem_counts = _count_corpus_stems(examples)
    network = _fit_network(*_sample_training_rows(examples, stem_counts, seed), seed)
    frequent_counts = {stem: counts for stem, counts in stem_counts.items() if counts.in_reviews > 1}
    return SalienceModel(frequent_counts, len(examples), network)


def _count_corpus_stems(examples: Sequence[SummaryExample]) -> dict[str, StemCounts]:
    totals: dict[str, StemCounts] = {}
    for index, summary in examples:
        summary_stems = set(stem_text(summary))
        for stem in index.postings.keys() | summary_stems:
            total = totals.get(stem, ZERO_COUNTS)
            counts = count_stem(index, stem, stem in summary_stems)
            totals[stem] = StemCounts(
                total.in_reviews + counts.in_reviews,
                total.frequency_sum + counts.frequency_sum,
                total.in_summary + counts.in_summary,
                total.in_both + counts.in_both,
            )
    return {stem: totals[stem] for stem in sorted(totals)}


def _sample_training_rows(
    examples: Sequence[SummaryExample], stem_counts: dict[str, StemCounts], seed: int
) -> tuple[NDArray[np.float32], NDArray[np.bool], NDArray[np.float64]]:
    """Return features, labels and sample weights. Negative rows, the vast majority, are subsampled and reweighted."""
    rng = np.random.default_rng(seed)
    row_count = sum(len(example.sentence_index.postings) for example in examples)
    sampling_rate = min(1.0, MAX_NEGATIVE_ROWS / row_count)
    feature_blocks = []
    label_blocks = []
    for index, summary in examples:
        summary_stems = set(stem_text(summary))
        features = extract_features(index, stem_counts, summary_stems)
        is_positive = np.array([stem in summary_stems for stem in features.stems], bool)
        is_sampled = is_positive | (rng.random(len(features.stems)) < sampling_rate)
        feature_blocks.append(features.matrix[is_sampled])
        label_blocks.append(is_positive[is_sampled])
    labels = np.concatenate(label_blocks)
    return np.concatenate(feature_blocks), labels, np.where(labels, 1, 1 / sampling_rate)


def _fit_network(
    features: NDArray[np.float32], labels: NDArray[np.bool], sample_weights: NDArray[np.float64], seed: int
) -> SalienceNetwork:
    feature_mean = features.mean(0)
    feature_std = features.std(0) + STD_EPSILON
    standardized = (features - feature_mean) / feature_std
    classifier = MLPClassifier(
        (HIDDEN_SIZE,), batch_size=BATCH_SIZE, learning_rate_init=LEARNING_RATE, random_state=seed
    )
    for _ in range(max(MIN_EPOCHS, ROW_BUDGET // len(features))):
        classifier.partial_fit(standardized, labels, sample_weight=sample_weights, classes=[False, True])
    hidden_weight, output_weight = classifier.coefs_
    hidden_bias, output_bias = classifier.intercepts_
    return SalienceNetwork(feature_mean, feature_std, hidden_weight, hidden_bias, output_weight, output_bias)
