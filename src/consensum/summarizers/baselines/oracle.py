"""Training labels for extractive models: the set of reviews that overlaps most with a reference summary."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

MAX_ORACLE_REVIEWS = 5

type NgramCounts = Counter[tuple[str, ...]]


class _Overlap(NamedTuple):
    """The n-grams of one order in a text: those that the reference also has, and the number of all."""

    matches: NgramCounts
    ngram_count: int


def select_oracle_reviews(
    reviews: Sequence[list[str]], reference: list[str], max_reviews: int = MAX_ORACLE_REVIEWS
) -> list[int]:
    """Return indices into the tokenized `reviews`, added greedily while ROUGE-1 F1 plus ROUGE-2 F1 increases."""
    reference_ngrams = _count_ngrams(reference)
    review_overlaps = [_compute_overlaps(tokens, reference_ngrams) for tokens in reviews]
    selected_overlaps = _compute_overlaps([], reference_ngrams)
    selected: list[int] = []
    best_score = 0.0
    while len(selected) < min(max_reviews, len(reviews)):
        scores = {
            index: sum(map(_compute_combined_f1, selected_overlaps, overlaps, reference_ngrams, strict=True))
            for index, overlaps in enumerate(review_overlaps)
            if index not in selected
        }
        best_index = max(scores, key=scores.__getitem__)
        if scores[best_index] <= best_score:
            break
        best_score = scores[best_index]
        selected.append(best_index)
        selected_overlaps = list(map(_add_overlaps, selected_overlaps, review_overlaps[best_index], strict=True))
    return selected


def _count_ngrams(tokens: Sequence[str]) -> tuple[NgramCounts, NgramCounts]:
    """Return the unigram and the bigram counts, without punctuation."""
    words = [token for token in tokens if token[-1].isalnum()]
    return Counter((word,) for word in words), Counter(pairwise(words))


def _compute_overlaps(tokens: Sequence[str], reference_ngrams: Sequence[NgramCounts]) -> list[_Overlap]:
    return [
        _Overlap(reference & ngrams, ngrams.total())
        for ngrams, reference in zip(_count_ngrams(tokens), reference_ngrams, strict=True)
    ]


def _add_overlaps(first: _Overlap, second: _Overlap) -> _Overlap:
    return _Overlap(first.matches + second.matches, first.ngram_count + second.ngram_count)


def _compute_combined_f1(first: _Overlap, second: _Overlap, reference: NgramCounts) -> float:
    """Return the F1 of two texts together against `reference`."""
    match_count = ((first.matches + second.matches) & reference).total()
    return 2 * match_count / max(first.ngram_count + second.ngram_count + reference.total(), 1)
