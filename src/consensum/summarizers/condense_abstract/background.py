"""The `background` component: a pool of training reviews from which a focus selects its examples."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from consensum.summarizers.condense_abstract.config import BackgroundConfig
from consensum.summarizers.condense_abstract.word_vectors import WordVectors
from consensum.text.tokens import tokenize
from consensum.training.artifact import Arrays, ModelArtifact
from consensum.training.protocol import Splits, TrainingContext, require_items
lazy from consensum.opinions.sentiment import LinearProbe

MAX_REVIEW_CHARACTERS = 1000


@dataclass(frozen=True, kw_only=True)
class Background:
    """Reviews with their sentiments. Review `i` has the word ids `ids[offsets[i] : offsets[i + 1]]`."""

    offsets: NDArray[np.int64]
    ids: NDArray[np.int32]
    sentiments: NDArray[np.float32]

    @classmethod
    def validate_splits(cls, splits: Splits, config: BackgroundConfig) -> None:
        """Raise `InsufficientDataError` if too few items have reference summaries, which ABSTRACT needs."""
        require_items(splits, referenced=True, uses_dev=False)

    @classmethod
    def train(cls, splits: Splits, config: BackgroundConfig, context: TrainingContext) -> Self:
        """Sample up to `config.background.pool` training reviews, and score their sentiments."""
        vocabulary = WordVectors.load(context.weights_directory / "vocabulary", context.device).vocabulary
        reviews = [(text[:MAX_REVIEW_CHARACTERS], item.name) for item in splits.train for text in item.texts]
        sample = random.Random(context.seed).sample(reviews, min(config.background.pool, len(reviews)))
        rows = [vocabulary.encode(tokenize(text, item_name) or ["."]) for text, item_name in sample]
        return cls(
            offsets=np.cumsum([0, *map(len, rows)]),
            ids=np.array([*row for row in rows], np.int32),
            sentiments=LinearProbe.load_default().score([text for text, _ in sample]),
        )

    def save(self, model_directory: Path) -> None:
        """Write the pool."""
        arrays: Arrays = {"start": self.offsets, "ids": self.ids, "sentiment": self.sentiments}
        ModelArtifact("background", {}, arrays).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved pool. It is held in NumPy arrays on every `device`."""
        arrays = ModelArtifact.load(model_directory).arrays
        return cls(offsets=arrays["start"], ids=arrays["ids"], sentiments=arrays["sentiment"])

    def __len__(self) -> int:
        return len(self.sentiments)

    def get_review_ids(self, index: int) -> NDArray[np.int32]:
        """Return the word ids of the review at `index`."""
        return self.ids[self.offsets[index] : self.offsets[index + 1]]
