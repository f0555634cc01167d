"""Greedy additions and swaps on the pairs themselves, for instances whose compact problem would be too large.

Binning the sentiments gives a cheap upper bound on each candidate's gain. Only the candidates with the highest
bounds are evaluated exactly.
"""

import numpy as np

from consensum.coverage.compiled import Array, kernel
from consensum.coverage.instance import UNLIMITED, Instance, Limits, Pairs, Solution
from consensum.coverage.links import Links
from consensum.coverage.solvers.bounds import round_up_bound

BIN_COUNT = 64
MAX_WORK = 2_500_000_000
MIN_SHORTLIST_SIZE = 3
MAX_SHORTLIST_SIZE = 24
TIE_BREAK_WEIGHT = 1e-6


def solve_by_screening(instance: Instance, limits: Limits) -> Solution:
    """Add candidates greedily, then try to replace each of them once while the work budget lasts."""
    screener = _Screener(instance, limits)
    selection: list[int] = []
    distances = instance.compute_distances([])
    while len(selection) < limits.k and (added := screener.find_best_addition(selection, distances)) is not None:
        selection.append(added)
        instance.apply_candidate(added, distances)
    cost = instance.compute_cost(selection)
    for removed in list(selection):
        if screener.work > MAX_WORK:
            break
        remaining = [candidate for candidate in selection if candidate != removed]
        added = screener.find_best_addition(remaining, instance.compute_distances(remaining))
        screener.work += 2 * len(selection) * screener.work_per_evaluation
        if added is not None and (swap_cost := instance.compute_cost([*remaining, added])) < cost:
            selection = [*remaining, added]
            cost = swap_cost
    return Solution(tuple(selection), cost, screener.lower_bound)


class _Screener:
    """Finds a good candidate to add, and tracks the work done and the best lower bound seen."""

    def __init__(self, instance: Instance, limits: Limits) -> None:
        pairs = instance.pairs
        candidates = instance.candidates
        self.instance = instance
        self.limits = limits
        self.lower_bound = 0
        self.work = 0
        self.entry_candidates = np.repeat(np.arange(len(instance)), np.diff(candidates.start))  # of `candidates.pair`
        self.word_counts = np.maximum(candidates.word_count, 1)
        # If only words are limited, candidates are compared by gain per word.
        self.gain_divisors = self.word_counts if limits.k == UNLIMITED else np.ones(len(instance))

        # The margins keep the highest sentiment inside the last bin, and the bounds valid despite rounding errors.
        sentiment_range = max(float(np.ptp(pairs.sentiment)), 1e-9) * (1 + 1e-9)
        self.bin_positions = (pairs.sentiment - pairs.sentiment.min()) / sentiment_range * BIN_COUNT
        self.epsilon_in_bins = pairs.epsilon / sentiment_range * BIN_COUNT + 1e-6

        link_count = len(instance.ancestors.concept)
        concept_count = len(pairs.concept_depth)
        self.work_per_screening = 10 * len(candidates.pair) + link_count * BIN_COUNT // 4 + concept_count * BIN_COUNT
        self.work_per_evaluation = 2 * len(pairs.weight)
        expected_count = min(limits.k, limits.words // int(np.median(self.word_counts)) + 1, len(instance))
        # Each selected candidate takes two shortlists when it is added, and two when its replacement is tried.
        affordable_size = MAX_WORK // (4 * expected_count * self.work_per_evaluation)
        self.shortlist_size = int(np.clip(affordable_size, MIN_SHORTLIST_SIZE, MAX_SHORTLIST_SIZE))

    def find_best_addition(self, selection: list[int], distances: Array) -> int | None:
        """Return the best shortlisted candidate to add to `selection`, or None if none reduces the cost."""
        instance = self.instance
        pair_bounds = _bound_pair_gains(
            instance.pairs, instance.ancestors, distances, self.bin_positions, self.epsilon_in_bins
        )
        entry_bounds = pair_bounds[instance.candidates.pair]
        gain_bounds = np.bincount(self.entry_candidates, entry_bounds, len(instance))
        self._update_lower_bound(distances, gain_bounds)
        word_counts = instance.candidates.word_count
        gain_bounds[word_counts > self.limits.words - word_counts[selection].sum()] = 0
        gain_bounds[selection] = 0
        shortlist = self._build_shortlist(gain_bounds, entry_bounds)
        gains = np.array([instance.apply_candidate(candidate, distances.copy()) for candidate in shortlist])
        self.work += self.work_per_screening + len(shortlist) * self.work_per_evaluation
        if not gains.any():
            return None
        return int(shortlist[np.argmax(gains / self.gain_divisors[shortlist])])

    def _update_lower_bound(self, distances: Array, gain_bounds: Array) -> None:
        """Gains are submodular, so no feasible selection gains more than the sum of its candidates' bounds."""
        max_gain_by_count = np.sort(gain_bounds)[-self.limits.k :].sum()
        max_gain_by_words = (gain_bounds / self.word_counts).max() * self.limits.words
        cost = distances @ self.instance.pairs.weight
        self.lower_bound = max(self.lower_bound, round_up_bound(cost - min(max_gain_by_count, max_gain_by_words)))

    def _build_shortlist(self, gain_bounds: Array, entry_bounds: Array) -> Array:
        """Return the candidates with the highest bounds and those with the best single pairs.

        The second group is needed because the bound overestimates a candidate whose pairs overlap.
        """
        best_pair_bounds = np.zeros(len(gain_bounds))
        np.maximum.at(best_pair_bounds, self.entry_candidates, entry_bounds)
        pair_scores = np.where(gain_bounds > 0, best_pair_bounds + TIE_BREAK_WEIGHT * gain_bounds, 0.0)
        return np.union1d(
            _find_top_positive(gain_bounds / self.gain_divisors, self.shortlist_size),
            _find_top_positive(pair_scores / self.gain_divisors, self.shortlist_size),
        )


def _find_top_positive(scores: Array, count: int) -> Array:
    """Return the indices of up to `count` highest positive scores, unordered."""
    indices = np.argpartition(-scores, min(count, len(scores) - 1))[:count]
    return indices[scores[indices] > 0]


@kernel
def _bound_pair_gains(
    pairs: Pairs, ancestors: Links, distances: Array, bin_positions: Array, epsilon_in_bins: float
) -> Array:
    """Return an upper bound on the gain from selecting each pair."""
    concept_count = len(pairs.concept_depth)
    level_count = pairs.concept_depth.max() + 1
    # [c, b]: the gain from covering bin b of all descendants of concept c.
    concept_gains = np.zeros((concept_count, BIN_COUNT))
    # [d, b], for one concept: the weight in bin b at distance d or more, and the gain from covering it at distance d.
    tail_weights = np.zeros((level_count, BIN_COUNT))
    level_gains = np.zeros((level_count, BIN_COUNT))
    for concept in range(concept_count):
        depth = pairs.concept_depth[concept]
        for level in range(depth + 1):
            for bin_index in range(BIN_COUNT):
                tail_weights[level, bin_index] = 0.0
                level_gains[level, bin_index] = 0.0
        for pair in range(pairs.concept_start[concept], pairs.concept_start[concept + 1]):
            tail_weights[distances[pair], int(bin_positions[pair])] += pairs.weight[pair]
        for level in range(depth - 1, -1, -1):
            for bin_index in range(BIN_COUNT):
                level_gains[level, bin_index] = level_gains[level + 1, bin_index] + tail_weights[level + 1, bin_index]
                tail_weights[level, bin_index] += tail_weights[level + 1, bin_index]
        for link in range(ancestors.start[concept], ancestors.start[concept + 1]):
            ancestor_gains = concept_gains[ancestors.concept[link]]
            link_gains = level_gains[ancestors.distance[link]]
            for bin_index in range(BIN_COUNT):
                ancestor_gains[bin_index] += link_gains[bin_index]

    bounds = np.empty(len(distances))
    prefix_sums = np.zeros(BIN_COUNT + 1)
    for concept in range(concept_count):
        for bin_index in range(BIN_COUNT):
            prefix_sums[bin_index + 1] = prefix_sums[bin_index] + concept_gains[concept, bin_index]
        for pair in range(pairs.concept_start[concept], pairs.concept_start[concept + 1]):
            low = int(max(bin_positions[pair] - epsilon_in_bins, 0))
            high = int(min(bin_positions[pair] + epsilon_in_bins + 1, BIN_COUNT))
            bounds[pair] = prefix_sums[high] - prefix_sums[low]
    return bounds
