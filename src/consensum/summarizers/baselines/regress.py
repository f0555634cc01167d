"""Wang and Ling's extractor: a ridge regression of each review's overlap with the reference summary."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self, override

import numpy as np
from numpy.typing import NDArray
lazy from sklearn.linear_model import Ridge

from consensum.reviews.item import Item, filter_referenced
from consensum.summarizers.baselines.bags import BagsOfWords, compute_idf
from consensum.summarizers.baselines.config import RegressConfig
from consensum.summarizers.baselines.quoting import ReviewRanker, write_extracts
from consensum.training.artifact import ModelArtifact
from consensum.training.protocol import Splits, TrainingContext, require_items

CONTENT_WORD_IDF = 3.0  # exceeded by words that occur in less than 5% of all reviews
MIN_SHARED_WORD_REVIEWS = 3
DIVISION_GUARD = 1e-9


@dataclass(frozen=True, kw_only=True)
class Regress(ReviewRanker):
    """Ranks reviews by a linear function of their word statistics."""

    idf: dict[str, float]
    weights: NDArray[np.float64]

    @classmethod
    def validate_splits(cls, splits: Splits, config: RegressConfig) -> None:
        """Raise `InsufficientDataError` if too few items have a reference summary."""
        require_items(splits, referenced=True)

    @classmethod
    def train(cls, splits: Splits, config: RegressConfig, context: TrainingContext) -> Self:
        """Fit the regression, and write the extracts of the referenced train and dev items."""
        items = filter_referenced(splits.train)
        idf = compute_idf(items)
        features = []
        targets = []
        for item in items:
            bags = BagsOfWords.build(item, idf)
            features.append(_compute_features(bags))
            targets.append(_compute_overlaps(bags, item))
        ridge = Ridge(alpha=config.regress.penalty, fit_intercept=False, solver="cholesky")
        weights = ridge.fit(np.concatenate(features), np.concatenate(targets)).coef_
        model = cls(idf=idf, weights=weights, word_budget=config.extracts.words)
        rankings = {item.id: model._rank_features(matrix) for item, matrix in zip(items, features, strict=True)}
        rankings |= {item.id: model.rank_reviews(item) for item in filter_referenced(splits.dev)}
        write_extracts(context.extracts_directory / "regress.json", rankings, config.extracts.count)
        return model

    def save(self, model_directory: Path) -> None:
        """Write the model as a `ModelArtifact`."""
        config = {"idf": self.idf, "budget": self.word_budget}
        ModelArtifact("regress", config, {"weights": self.weights}).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved model. It runs on the CPU for any `device`."""
        artifact = ModelArtifact.load(model_directory)
        config = artifact.config
        return cls(idf=config["idf"], weights=artifact.arrays["weights"], word_budget=config["budget"])

    @override
    def rank_reviews(self, item: Item) -> list[int]:
        """Return every index into `item.texts`, by descending predicted overlap."""
        return self._rank_features(_compute_features(BagsOfWords.build(item, self.idf)))

    def _rank_features(self, features: NDArray[np.float64]) -> list[int]:
        return np.argsort(-features @ self.weights, kind="stable").tolist()


def _compute_overlaps(bags: BagsOfWords, item: Item) -> NDArray[np.float64]:
    """Return the number of content words that each review shares with the reference, relative to the maximum."""
    overlaps = bags.incidence @ (bags.mask_reference_words(item) & (bags.idf > CONTENT_WORD_IDF))
    return overlaps / max(overlaps.max(), 1)


def _compute_features(bags: BagsOfWords) -> NDArray[np.float64]:
    """Return a row for each review: a bias, seven features, and the same seven relative to the item's maximum."""
    incidence = bags.incidence
    tfidf = bags.review_shares * bags.idf
    is_content_word = bags.idf > CONTENT_WORD_IDF
    is_shared_content_word = is_content_word & (incidence.sum(0) >= MIN_SHARED_WORD_REVIEWS)

    log_length = np.log(bags.lengths)
    content_word_count = incidence @ is_content_word.astype(float)
    shared_word_count = incidence @ is_shared_content_word.astype(float)
    total_tfidf = incidence @ tfidf
    mean_tfidf = total_tfidf / incidence.sum(1)
    max_tfidf = (incidence * tfidf).max(1).toarray()
    norm_product = np.sqrt(incidence @ bags.idf**2) * np.linalg.norm(tfidf)
    centroid_cosine = incidence @ (tfidf * bags.idf) / (norm_product + DIVISION_GUARD)

    columns = [log_length, content_word_count, shared_word_count, total_tfidf, mean_tfidf, max_tfidf, centroid_cosine]
    relative_columns = [column / (column.max() + DIVISION_GUARD) for column in columns]
    return np.stack([np.ones(len(bags.lengths)), *columns, *relative_columns], 1)
