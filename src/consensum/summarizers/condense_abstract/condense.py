"""The `condense` component: a pretrained BiLSTM that encodes each review on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from consensum.summarizers.condense_abstract.autoencoder import ReviewEncoder
from consensum.summarizers.condense_abstract.config import CondenseConfig
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from consensum.summarizers.condense_abstract.word_vectors import WordVectors
from consensum.training.artifact import ModelArtifact
from consensum.training.devices import select_device
from consensum.training.protocol import Splits, TrainingContext, require_items
from consensum.training.tensors import export_weights, load_weights, make_length_mask, pad_sequences
lazy from consensum.summarizers.condense_abstract.pretraining import pretrain_encoder

MAX_BATCH_TOKENS = 1024


class EncodedBatch(NamedTuple):
    """The encodings of the texts at `indices`."""

    indices: list[int]
    token_encodings: Tensor  # h, [B, T, D]
    text_encodings: Tensor  # d, [B, D]
    mask: Tensor  # [B, T], False on padding


@dataclass(frozen=True)
class CondensedReviews:
    """The encodings of an item's N reviews and of their V distinct words."""

    review_encodings: Tensor  # d, [N, D]
    words: list[str]
    word_encodings: Tensor  # h' of Eq. 11, [V, D]
    word_frequencies: Tensor  # log(1 + occurrences per 100 reviews), [V]


@dataclass(frozen=True)
class Condense:
    """CONDENSE: a frozen review encoder with its vocabulary."""

    vocabulary: Vocabulary
    network: ReviewEncoder

    @classmethod
    def create(cls, vocabulary: Vocabulary, dimensions: int, hidden: int) -> Self:
        """Return an instance with random weights, embeddings of size `dimensions` and encodings of size `hidden`."""
        return cls(vocabulary, ReviewEncoder(len(vocabulary), dimensions, hidden).eval())

    @classmethod
    def validate_splits(cls, splits: Splits, config: CondenseConfig) -> None:
        """Raise `InsufficientDataError` if there are too few items."""
        require_items(splits, referenced=False)

    @classmethod
    def train(cls, splits: Splits, config: CondenseConfig, context: TrainingContext) -> Self:
        """Pretrain the encoder on the reviews, starting from the word vectors."""
        word_vectors = WordVectors.load(context.weights_directory / "vocabulary", context.device)
        return cls(word_vectors.vocabulary, pretrain_encoder(splits, word_vectors, config.condense, context))

    def save(self, model_directory: Path) -> None:
        """Write the vocabulary and the encoder's weights."""
        stored_config = self.vocabulary.to_stored() | {"hidden": self.hidden}
        ModelArtifact("condense", stored_config, export_weights(self.network)).save(model_directory)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved encoder onto `device`."""
        artifact = ModelArtifact.load(model_directory)
        vocabulary = Vocabulary.from_stored(artifact.config)
        embedding_size = artifact.arrays["embedding.weight"].shape[1]
        network = ReviewEncoder(len(vocabulary), embedding_size, artifact.config["hidden"])
        return cls(vocabulary, load_weights(network, artifact.arrays, select_device(device)))

    @property
    def hidden(self) -> int:
        """The size D of an encoding."""
        return self.network.hidden_size

    @property
    def embeddings(self) -> Tensor:
        """The embedding of each word in the vocabulary."""
        return self.network.embedding.weight.detach()

    @property
    def device(self) -> torch.device:
        """The device that holds the weights."""
        return self.network.embedding.weight.device

    def encode_batches(self, texts: Sequence[list[str]]) -> Iterator[EncodedBatch]:
        """Encode tokenized `texts`, longest first, in batches of about `MAX_BATCH_TOKENS` tokens."""
        order = sorted(range(len(texts)), key=lambda index: -len(texts[index]))
        start = 0
        while start < len(order):
            batch_size = max(1, MAX_BATCH_TOKENS // len(texts[order[start]]))
            indices = order[start : start + batch_size]
            start += batch_size
            ids, lengths = pad_sequences([self.vocabulary.encode(texts[index]) for index in indices], self.device)
            with torch.no_grad():
                token_encodings, text_encodings = self.network(ids, lengths)
            yield EncodedBatch(indices, token_encodings, text_encodings, make_length_mask(lengths, ids.shape[1]))

    def encode_texts(self, texts: Sequence[list[str]]) -> Tensor:
        """Return the encoding d of each tokenized text, [N, D]."""
        encodings = self.embeddings.new_empty(len(texts), self.hidden)
        for batch in self.encode_batches(texts):
            encodings[batch.indices] = batch.text_encodings
        return encodings

    def condense_reviews(self, reviews: Sequence[list[str]]) -> CondensedReviews:
        """Encode tokenized `reviews`, and average the token encodings of each distinct word (Eq. 11)."""
        words = sorted({token for review in reviews for token in review})
        index_by_word = {word: index for index, word in enumerate(words)}
        review_encodings = self.embeddings.new_empty(len(reviews), self.hidden)
        encoding_sums = self.embeddings.new_zeros(len(words), self.hidden)
        word_counts = self.embeddings.new_zeros(len(words))
        for batch in self.encode_batches(reviews):
            review_encodings[batch.indices] = batch.text_encodings
            index_array = np.array([index_by_word[token] for index in batch.indices for token in reviews[index]])
            word_indices = torch.from_numpy(index_array).to(self.device)
            encoding_sums.index_add_(0, word_indices, batch.token_encodings[batch.mask])
            word_counts += torch.bincount(word_indices, minlength=len(words))
        return CondensedReviews(
            review_encodings=review_encodings,
            words=words,
            word_encodings=encoding_sums / word_counts[:, None],
            word_frequencies=(100 * word_counts / len(reviews)).log1p(),
        )
