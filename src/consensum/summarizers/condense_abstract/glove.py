"""The GloVe algorithm for word vectors (Pennington, Socher and Manning)."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from consensum.summarizers.condense_abstract.config import VocabularyParameters

X_MAX = 100.0
ALPHA = 0.75
LEARNING_RATE = 0.05
# About the standard deviation of the published vectors. A small corpus gives less, which slows an LSTM's training.
TARGET_STD = 0.4


def count_cooccurrences(texts: Sequence[list[int]], vocabulary_size: int, window: int) -> sparse.coo_array:
    """Return symmetric co-occurrence counts within each text. Two words at distance `d` count `1/d`."""
    ids = np.fromiter(chain.from_iterable(texts), np.int32)
    text_indices = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in texts])
    counts = sparse.csr_array((vocabulary_size, vocabulary_size), dtype=np.float32)
    for distance in range(1, window + 1):
        in_same_text = text_indices[distance:] == text_indices[:-distance]
        weights = np.full(in_same_text.sum(), 1 / distance, np.float32)
        pairs = (ids[:-distance][in_same_text], ids[distance:][in_same_text])
        counts += sparse.csr_array((weights, pairs), shape=counts.shape)
    return (counts + counts.T).tocoo()


def train_glove(
    texts: Sequence[list[int]],
    vocabulary_size: int,
    parameters: VocabularyParameters,
    seed: int,
    log_step: Callable[[int, dict[str, float]], None],
) -> NDArray[np.float32]:
    """Return the sum of the word and context vectors of each id, scaled to `TARGET_STD`."""
    counts = count_cooccurrences(texts, vocabulary_size, parameters.window)
    rng = np.random.default_rng(seed)
    order = rng.permutation(counts.nnz)
    word_rows = counts.row[order]
    context_rows = counts.col[order] + vocabulary_size
    pair_counts = counts.data[order]
    log_counts = np.log(pair_counts)
    weights = np.minimum(pair_counts / X_MAX, 1) ** ALPHA
    # Word rows, then context rows. The last column is the bias.
    shape = (2 * vocabulary_size, parameters.dimensions + 1)
    vectors = (rng.random(shape, np.float32) - 0.5) / parameters.dimensions
    accumulators = np.ones_like(vectors)
    for epoch in range(1, parameters.epochs + 1):
        loss = _run_adagrad_epoch(word_rows, context_rows, log_counts, weights, vectors, accumulators)
        log_step(epoch, {"train_loss": loss})
    summed_vectors = vectors[:vocabulary_size, :-1] + vectors[vocabulary_size:, :-1]
    return summed_vectors * (TARGET_STD / summed_vectors.std())


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _run_adagrad_epoch(
    word_rows: Any, context_rows: Any, log_counts: Any, weights: Any, vectors: Any, accumulators: Any
) -> float:
    """Update `vectors` and their sums of squared gradients, `accumulators`, in place. Return the mean loss."""
    dimensions = vectors.shape[1] - 1
    bias = dimensions  # the index of the bias column
    learning_rate = np.float32(LEARNING_RATE)
    total_loss = 0.0
    for pair in range(len(word_rows)):
        word = vectors[word_rows[pair]]
        context = vectors[context_rows[pair]]
        word_accumulator = accumulators[word_rows[pair]]
        context_accumulator = accumulators[context_rows[pair]]
        error = word[bias] + context[bias] - log_counts[pair]
        for i in range(dimensions):
            error += word[i] * context[i]
        gradient = weights[pair] * error
        total_loss += gradient * error
        for i in range(dimensions):
            word_step = gradient * context[i] * learning_rate
            context_step = gradient * word[i] * learning_rate
            word[i] -= word_step / np.sqrt(word_accumulator[i])
            context[i] -= context_step / np.sqrt(context_accumulator[i])
            word_accumulator[i] += word_step * word_step
            context_accumulator[i] += context_step * context_step
        word[bias] -= learning_rate * gradient / np.sqrt(word_accumulator[bias])
        context[bias] -= learning_rate * gradient / np.sqrt(context_accumulator[bias])
        word_accumulator[bias] += gradient * gradient
        context_accumulator[bias] += gradient * gradient
    return total_loss / max(len(word_rows), 1)
