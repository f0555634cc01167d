"""An instance of the coverage problem, the limits on a selection, and a solution."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from consensum.coverage.compiled import Array, kernel, subroutine
from consensum.coverage.links import Links, build_ancestor_links, invert_links
from consensum.ontology.hierarchy import Hierarchy

EPSILON_TOLERANCE = 1e-9  # keeps the threshold inclusive despite rounding errors
UNLIMITED = 2**30

type CandidateIndices = Array | list[int] | tuple[int, ...]


class Pairs(NamedTuple):
    """Distinct pairs, sorted by concept and sentiment, so that a pair covers one interval of each concept's pairs."""

    concept: Array  # an index among the concepts that have pairs
    sentiment: Array
    weight: Array
    concept_start: Array  # the pairs of concept c are `concept_start[c]:concept_start[c + 1]`
    concept_depth: Array
    epsilon: float  # includes `EPSILON_TOLERANCE`


class Candidates(NamedTuple):
    """Candidates in compressed sparse rows: candidate j contains the pairs `pair[start[j]:start[j + 1]]`."""

    start: Array
    pair: Array
    word_count: Array


@dataclass(frozen=True)
class Limits:
    """A selection has at most `k` candidates and at most `words` words in total."""

    k: int = UNLIMITED
    words: int = UNLIMITED


@dataclass(frozen=True)
class Solution:
    """The indices of the selected candidates, their cost, and a lower bound on the optimum if the solver has one."""

    chosen: tuple[int, ...]
    cost: int
    lower_bound: int | None = None
    backend: str | None = None  # "gurobi" or "highs", if a linear or integer program was solved


@dataclass(frozen=True)
class Instance:
    """Weighted pairs, the links among their concepts, and the candidates that contain them."""

    pairs: Pairs
    ancestors: Links  # only those nearer than the root, nearest first
    descendants: Links
    candidates: Candidates

    @classmethod
    def build(
        cls,
        hierarchy: Hierarchy,
        concepts: Array,
        sentiments: Array,
        candidate_indices: Array,
        epsilon: float,
        weights: Array | None = None,
        words: Array | None = None,
    ) -> Instance:
        """Build an instance from mentions, merging those that have the same concept and sentiment.

        `concepts`, `sentiments`, `candidate_indices` and `weights` have one entry for each mention. A candidate
        index of -1 marks a mention that belongs to no candidate. `words` is the word count of each candidate.
        """
        order = np.lexsort((sentiments, concepts))
        concepts = concepts[order]
        sentiments = sentiments[order].astype(np.float64)
        is_new_pair = np.ones(len(order), bool)
        is_new_pair[1:] = (concepts[1:] != concepts[:-1]) | (sentiments[1:] != sentiments[:-1])
        pair_indices = is_new_pair.cumsum() - 1
        distinct_concepts, first_pairs, pair_concepts = np.unique(
            concepts[is_new_pair], return_index=True, return_inverse=True
        )
        pair_count = len(pair_concepts)
        pairs = Pairs(
            concept=pair_concepts,
            sentiment=sentiments[is_new_pair],
            weight=np.bincount(pair_indices, None if weights is None else weights[order]).astype(np.int64),
            concept_start=np.append(first_pairs, pair_count),
            concept_depth=hierarchy.depths[distinct_concepts],
            epsilon=epsilon + EPSILON_TOLERANCE,
        )
        ancestors = build_ancestor_links(hierarchy, distinct_concepts)
        if words is None:
            words = np.zeros(int(candidate_indices.max(initial=-1)) + 1, np.int64)
        candidates = _build_candidates(candidate_indices[order].astype(np.int64), pair_indices, pair_count, words)
        return cls(pairs, ancestors, invert_links(ancestors), candidates)

    def __len__(self) -> int:
        """Return the number of candidates."""
        return len(self.candidates.word_count)

    def compute_distances(self, selection: CandidateIndices) -> Array:
        """Return each pair's distance to the nearest selected pair that covers it, or to the root (Definition 2)."""
        distances = self.pairs.concept_depth[self.pairs.concept]
        for candidate in selection:
            self.apply_candidate(candidate, distances)
        return distances

    def compute_cost(self, selection: CandidateIndices) -> int:
        """Return the weighted sum of the pairs' distances to `selection`."""
        return int(self.compute_distances(selection) @ self.pairs.weight)

    def apply_candidate(self, candidate: int, distances: Array) -> int:
        """Update `distances` in place for the addition of `candidate`, and return the reduction in cost."""
        return _apply_candidate(self.pairs, self.descendants, self.candidates, int(candidate), distances)


def _build_candidates(candidate_indices: Array, pair_indices: Array, pair_count: int, word_counts: Array) -> Candidates:
    """Group the distinct pairs of the mentions by candidate."""
    # One integer key for each (candidate, pair) sorts faster than two columns.
    keys = np.sort((candidate_indices * pair_count + pair_indices)[candidate_indices >= 0])
    distinct_keys = keys[np.diff(keys, prepend=-1) > 0]
    candidate, pair = np.divmod(distinct_keys, max(pair_count, 1))
    start = np.searchsorted(candidate, np.arange(len(word_counts) + 1))
    return Candidates(start, pair, word_counts.astype(np.int64))


@subroutine
def find_covered_interval(pairs: Pairs, concept: int, sentiment: float) -> tuple[int, int]:
    """Return the half-open interval of the pairs of `concept` that are within epsilon of `sentiment`."""
    # The first bisection finds the interval's start, `low`; the second finds its end, `high`.
    low = pairs.concept_start[concept]
    end = pairs.concept_start[concept + 1]
    high = end
    while low < high:
        middle = (low + high) >> 1
        if sentiment - pairs.sentiment[middle] > pairs.epsilon:
            low = middle + 1
        else:
            high = middle
    while high < end:
        middle = (high + end) >> 1
        if pairs.sentiment[middle] - sentiment <= pairs.epsilon:
            high = middle + 1
        else:
            end = middle
    return low, high


@kernel
def _apply_candidate(pairs: Pairs, descendants: Links, candidates: Candidates, candidate: int, distances: Array) -> int:
    gain = 0
    for pair in candidates.pair[candidates.start[candidate] : candidates.start[candidate + 1]]:
        concept = pairs.concept[pair]
        for link in range(descendants.start[concept], descendants.start[concept + 1]):
            low, high = find_covered_interval(pairs, descendants.concept[link], pairs.sentiment[pair])
            distance = descendants.distance[link]
            for covered_pair in range(low, high):
                gain += pairs.weight[covered_pair] * max(distances[covered_pair] - distance, 0)
                distances[covered_pair] = min(distances[covered_pair], distance)
    return gain
