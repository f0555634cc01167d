"""The `vocabulary` component: the words of the training split and their GloVe vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.config import WordVectorsConfig
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from consensum.text.tokens import tokenize
from consensum.training.artifact import ModelArtifact
from consensum.training.protocol import Splits, TrainingContext, require_items
lazy from consensum.summarizers.condense_abstract.glove import train_glove


@dataclass(frozen=True)
class WordVectors:
    """A vocabulary with one row of `vectors` for each word."""

    vocabulary: Vocabulary
    vectors: NDArray[np.float32]

    @classmethod
    def validate_splits(cls, splits: Splits, config: WordVectorsConfig) -> None:
        """Raise `InsufficientDataError` if there are too few items."""
        require_items(splits, referenced=False, uses_dev=False)

    @classmethod
    def train(cls, splits: Splits, config: WordVectorsConfig, context: TrainingContext) -> Self:
        """Build the vocabulary and train its vectors on the reviews and references of the training split."""
        parameters = config.vocabulary
        reviews = [*tokenize_reviews(item) for item in splits.train]
        summaries = [tokenize(reference, item.name) for item in splits.train for reference in item.references]
        vocabulary = Vocabulary.build(reviews, summaries, parameters.size, parameters.summary_min_count)
        texts = [vocabulary.encode(tokens) for tokens in reviews + summaries]
        return cls(vocabulary, train_glove(texts, len(vocabulary), parameters, context.seed, context.log_step))

    def save(self, model_directory: Path) -> None:
        """Write the vocabulary and the vectors."""
        ModelArtifact("glove", self.vocabulary.to_stored(), {"vectors": self.vectors}).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read saved vectors. They are a NumPy array on every `device`."""
        artifact = ModelArtifact.load(model_directory)
        return cls(Vocabulary.from_stored(artifact.config), artifact.arrays["vectors"])
