"""Pretraining of the CONDENSE encoder as part of an autoencoder."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from consensum.reviews.item import Item
from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.autoencoder import Autoencoder, ReviewEncoder
from consensum.summarizers.condense_abstract.config import CondenseParameters
from consensum.summarizers.condense_abstract.vocabulary import END, Vocabulary
from consensum.summarizers.condense_abstract.word_vectors import WordVectors
from consensum.training.devices import select_device
from consensum.training.protocol import Splits, TrainingContext
from consensum.training.trainer import fit_model

MAX_DEV_CHUNKS = 5000


def pretrain_encoder(
    splits: Splits, word_vectors: WordVectors, parameters: CondenseParameters, context: TrainingContext
) -> ReviewEncoder:
    """Return an encoder that is trained to reconstruct reviews, in chunks of at most `parameters.max_tokens`."""
    device = select_device(context.device)
    vocabulary = word_vectors.vocabulary
    train_chunks = _split_reviews(splits.train, vocabulary, parameters.max_tokens)
    dev_chunks = _split_reviews(splits.dev, vocabulary, parameters.max_tokens)
    dev_sample = dev_chunks[:: math.ceil(len(dev_chunks) / MAX_DEV_CHUNKS)]
    word_counts = np.bincount(np.fromiter(chain.from_iterable(train_chunks), np.int32), minlength=len(vocabulary))
    word_counts[END] = len(train_chunks)

    torch.manual_seed(context.seed)
    encoder = ReviewEncoder(len(vocabulary), word_vectors.vectors.shape[1], parameters.hidden)
    encoder.embedding.load_state_dict({"weight": torch.from_numpy(word_vectors.vectors)})
    autoencoder = Autoencoder(encoder, parameters, torch.from_numpy(word_counts)).to(device)

    def compute_loss(batch: Sequence[list[int]]) -> tuple[dict[str, Tensor], int]:
        loss, token_count = autoencoder(batch)
        return {"loss": loss}, token_count

    fit_model(autoencoder, compute_loss, train_chunks, dev_sample, len, parameters, context.seed, context.checkpoints)
    return encoder


def _split_reviews(items: Sequence[Item], vocabulary: Vocabulary, max_tokens: int) -> list[list[int]]:
    reviews = (vocabulary.encode(tokens) for item in items for tokens in tokenize_reviews(item))
    return [ids[start : start + max_tokens] for ids in reviews for start in range(0, len(ids), max_tokens)]
