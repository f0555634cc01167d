"""Sipos, Shivaswamy and Joachims: a submodular word-coverage score with weights from large-margin training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self, override

import numpy as np
from numpy.typing import NDArray

from consensum.reviews.item import Item, filter_referenced
from consensum.summarizers.baselines.bags import BagsOfWords, compute_idf
from consensum.summarizers.baselines.config import SubmodularConfig
from consensum.summarizers.baselines.quoting import ReviewRanker
from consensum.training.artifact import ModelArtifact
from consensum.training.protocol import Splits, TrainingContext, require_items

# A word's class is the pair of its bins by share of the item's reviews and by IDF.
SHARE_BIN_EDGES = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32)
IDF_BIN_EDGES = (2, 3, 4, 5, 6.5, 8)
CLASS_COUNT = (len(SHARE_BIN_EDGES) + 1) * (len(IDF_BIN_EDGES) + 1)
LENGTH_EXPONENT = 0.3  # the greedy step divides a review's gain by this power of its length
INITIAL_LEARNING_RATE = 0.002


class _GreedySolution(NamedTuple):
    review_indices: list[int]  # in the order of selection
    coverage: NDArray[np.float64]  # 1 for each word that a selected review has, and otherwise 0


class _Example(NamedTuple):
    """A training item. Each array has one entry for each of `bags.words`."""

    bags: BagsOfWords
    word_classes: NDArray[np.int64]
    recall_gains: NDArray[np.float64]  # uniform over the words of the reference, and otherwise 0
    oracle_coverage: NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Submodular(ReviewRanker):
    """Selects reviews to maximize the total weight of their distinct words. A word has the weight of its class."""

    idf: dict[str, float]
    weights: NDArray[np.float64]

    @classmethod
    def validate_splits(cls, splits: Splits, config: SubmodularConfig) -> None:
        """Raise `InsufficientDataError` if too few items have a reference summary."""
        require_items(splits, referenced=True, uses_dev=False)

    @classmethod
    def train(cls, splits: Splits, config: SubmodularConfig, context: TrainingContext) -> Self:
        """Fit the class weights on the referenced train items."""
        items = filter_referenced(splits.train)
        idf = compute_idf(items)
        examples = [_build_example(item, idf, config.extracts.words) for item in items]
        return cls(idf=idf, weights=_fit_weights(examples, config, context.seed), word_budget=config.extracts.words)

    def save(self, model_directory: Path) -> None:
        """Write the model as a `ModelArtifact`."""
        config = {"idf": self.idf, "budget": self.word_budget}
        ModelArtifact("submodular", config, {"weights": self.weights}).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved model. It runs on the CPU for any `device`."""
        artifact = ModelArtifact.load(model_directory)
        config = artifact.config
        return cls(idf=config["idf"], weights=artifact.arrays["weights"], word_budget=config["budget"])

    @override
    def rank_reviews(self, item: Item) -> list[int]:
        """Return the indices into `item.texts` of the greedy selection for `word_budget`, in order."""
        bags = BagsOfWords.build(item, self.idf)
        return _select_greedily(bags, self.weights[_classify_words(bags)], self.word_budget).review_indices


def _build_example(item: Item, idf: dict[str, float], word_budget: int) -> _Example:
    bags = BagsOfWords.build(item, idf)
    recall_gains = bags.mask_reference_words(item).astype(float)
    recall_gains /= max(recall_gains.sum(), 1)
    oracle = _select_greedily(bags, recall_gains, word_budget)
    return _Example(bags, _classify_words(bags), recall_gains, oracle.coverage)


def _fit_weights(examples: Sequence[_Example], config: SubmodularConfig, seed: int) -> NDArray[np.float64]:
    """Minimize the structured hinge loss by averaged subgradient descent. The margin is the loss in word recall."""
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(config.submodular.epochs)])
    weights = np.zeros(CLASS_COUNT)
    weight_sum = np.zeros(CLASS_COUNT)
    for step, index in enumerate(order, 1):
        example = examples[index]
        loss_augmented_weights = weights[example.word_classes] - example.recall_gains
        prediction = _select_greedily(example.bags, loss_augmented_weights, config.extracts.words)
        coverage_difference = prediction.coverage - example.oracle_coverage
        feature_difference = np.bincount(example.word_classes, coverage_difference, CLASS_COUNT)
        gradient = config.submodular.penalty * weights
        if weights @ feature_difference > example.recall_gains @ coverage_difference:  # the margin is violated
            gradient += feature_difference
        weights -= INITIAL_LEARNING_RATE / np.sqrt(step) * gradient
        weight_sum += weights
    return weight_sum / len(order)


def _classify_words(bags: BagsOfWords) -> NDArray[np.int64]:
    share_bins = np.digitize(bags.review_shares, SHARE_BIN_EDGES)
    idf_bins = np.digitize(bags.idf, IDF_BIN_EDGES)
    return share_bins * (len(IDF_BIN_EDGES) + 1) + idf_bins


def _select_greedily(bags: BagsOfWords, word_weights: NDArray[np.float64], word_budget: int) -> _GreedySolution:
    """Add reviews by marginal gain while it is positive and they fit. At least one review is selected."""
    selected: list[int] = []
    coverage = np.zeros(len(word_weights))
    remaining_words = word_budget
    while len(selected) < len(bags.lengths):
        gains = bags.incidence @ (word_weights * (1 - coverage)) / bags.lengths**LENGTH_EXPONENT
        max_length = remaining_words if selected else max(remaining_words, int(bags.lengths.min()))
        is_feasible = bags.lengths <= max_length
        is_feasible[selected] = False
        best_index = int(np.argmax(np.where(is_feasible, gains, -np.inf)))
        if selected and not (is_feasible[best_index] and gains[best_index] > 0):
            break
        selected.append(best_index)
        remaining_words -= bags.lengths[best_index]
        coverage[bags.get_word_indices(best_index)] = 1
    return _GreedySolution(selected, coverage)
