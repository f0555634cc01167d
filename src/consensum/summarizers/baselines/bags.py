"""An item's reviews as bags of words, with the corpus's inverse document frequencies.

scikit-learn's `CountVectorizer` gives the same counts, but takes twice as long on matrices of this size.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from consensum.reviews.item import Item
from consensum.reviews.tokens import tokenize_reviews
from consensum.text.tokens import tokenize

UNKNOWN_WORD = ""  # a stored key: its IDF applies to every word that is not listed
MIN_DOCUMENT_FREQUENCY = 2


def compute_idf(items: Sequence[Item]) -> dict[str, float]:
    """Return the inverse document frequency of each word, with the reviews of `items` as the documents."""
    counts = Counter(word for item in items for tokens in tokenize_reviews(item) for word in set(tokens))
    smoothed_total = sum(len(item.reviews) for item in items) + 1
    idf = {UNKNOWN_WORD: math.log(smoothed_total)}
    for word, count in sorted(counts.items()):
        if count >= MIN_DOCUMENT_FREQUENCY:
            idf[word] = math.log(smoothed_total / count)
    return idf


@dataclass(frozen=True)
class BagsOfWords:
    """The V distinct words of an item's N reviews, which are in the order of `Item.texts`."""

    words: list[str]
    incidence: sparse.csr_array  # [N, V]: 1 if the review has the word
    lengths: NDArray[np.int64]  # [N]: in words
    idf: NDArray[np.float64]  # [V]

    @classmethod
    def build(cls, item: Item, idf: dict[str, float]) -> BagsOfWords:
        """Return the bags of the reviews of `item`, given the result of `compute_idf`."""
        reviews = [[token for token in tokens if token[-1].isalnum()] or ["."] for tokens in tokenize_reviews(item)]
        words = sorted({*tokens for tokens in reviews})
        column_by_word = {word: column for column, word in enumerate(words)}
        rows = [sorted({column_by_word[word] for word in tokens}) for tokens in reviews]
        row_offsets = np.cumsum([0, *map(len, rows)])
        columns = [*row for row in rows]
        return cls(
            words=words,
            incidence=sparse.csr_array((np.ones(len(columns)), columns, row_offsets), shape=(len(rows), len(words))),
            lengths=np.array([len(tokens) for tokens in reviews]),
            idf=np.array([idf.get(word, idf[UNKNOWN_WORD]) for word in words]),
        )

    @property
    def review_shares(self) -> NDArray[np.float64]:
        """The share of the reviews that have each word, [V]."""
        return self.incidence.sum(0) / len(self.lengths)

    def get_word_indices(self, review_index: int) -> NDArray[np.int64]:
        """Return the indices into `words` of the words of one review."""
        row_offsets = self.incidence.indptr
        return self.incidence.indices[row_offsets[review_index] : row_offsets[review_index + 1]]

    def mask_reference_words(self, item: Item) -> NDArray[np.bool_]:
        """Return a mask [V] of the words that occur in the first reference summary of `item`."""
        reference_words = set(tokenize(item.references[0], item.name))
        return np.array([word in reference_words for word in self.words])
