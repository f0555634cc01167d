"""The default sentiment estimator, tuned on a project's labels or ratings."""

import random
from pathlib import Path
from typing import Self

import numpy as np

from consensum.errors import InsufficientDataError
from consensum.opinions.config import TunedProbeConfig
from consensum.opinions.sentiment import LinearProbe
from consensum.reviews.item import list_rated_reviews
from consensum.reviews.labels import read_labels
from consensum.training.artifact import ModelArtifact
from consensum.training.protocol import Splits, TrainingContext

MAX_RATED_REVIEWS = 20_000
MAX_RATED_REVIEW_LENGTH = 300  # characters; the rating of a long review says little about any one clause


class TunedProbe(LinearProbe):
    """A `LinearProbe` that the pipeline trains and stores."""

    @classmethod
    def validate_splits(cls, splits: Splits, config: TunedProbeConfig) -> None:
        """Raise `InsufficientDataError` if there are neither labels nor ratings to tune on."""
        if not _collect_tuning_examples(splits, config, seed=0):
            raise InsufficientDataError(
                "it needs a labels file in the source directory, or ratings and opinions.tune_on_ratings"
            )

    @classmethod
    def train(cls, splits: Splits, config: TunedProbeConfig, context: TrainingContext) -> Self:
        """Fit to the labels file and, with `opinions.tune_on_ratings`, to the ratings of short reviews."""
        examples = _collect_tuning_examples(splits, config, context.seed)
        probe = cls.fit([text for text, _ in examples], np.array([label for _, label in examples]))
        context.log_metrics({"examples": len(examples)})
        return probe

    def save(self, model_directory: Path) -> None:
        """Write the weights as a `ModelArtifact`."""
        ModelArtifact("probe", {}, {"weights": self.weights}).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str = "cpu") -> Self:
        """Read a saved probe. It runs on the CPU for every `device`."""
        return cls(weights=ModelArtifact.load(model_directory).arrays["weights"])


def _collect_tuning_examples(splits: Splits, config: TunedProbeConfig, seed: int) -> list[tuple[str, float]]:
    examples = read_labels(splits.labels_path) if splits.labels_path else []
    if config.opinions.tune_on_ratings:
        short_reviews = [
            (text, rating) for text, rating in list_rated_reviews(splits.train) if len(text) <= MAX_RATED_REVIEW_LENGTH
        ]
        examples += random.Random(seed).sample(short_reviews, min(MAX_RATED_REVIEWS, len(short_reviews)))
    return examples
