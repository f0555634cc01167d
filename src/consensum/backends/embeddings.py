"""Sentence embeddings."""

from collections.abc import Sequence

import numpy as np

from consensum.backends.encoder import FloatArray, load_text_encoder

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDING_SIZE = 384


def embed_texts(texts: Sequence[str]) -> FloatArray:
    """Return a unit-length embedding for each text."""
    vectors = np.zeros((len(texts), EMBEDDING_SIZE), np.float32)
    for indices, _, mean_states in load_text_encoder(EMBEDDING_MODEL).encode_batches(texts, "Embedding"):
        vectors[indices] = mean_states / np.linalg.norm(mean_states, axis=1, keepdims=True)
    return vectors
