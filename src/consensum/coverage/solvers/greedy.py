"""The greedy algorithm (Algorithm 2 of the paper), with lazy evaluation of gains."""

import numpy as np

from consensum.coverage.compiled import Array, kernel, subroutine
from consensum.coverage.edges import Edges, build_edges
from consensum.coverage.instance import Instance, Limits, Solution

MAX_EDGES = 150_000_000
UNKNOWN_GAIN = 2**62  # exceeds every gain


def solve_greedy(instance: Instance, limits: Limits, backend: str, deadline: float) -> Solution:
    """Repeatedly select the candidate that reduces the cost most and fits the limits. There is no lower bound."""
    edges = build_edges(instance, "greedy", MAX_EDGES)
    distances = instance.compute_distances([])
    word_counts = instance.candidates.word_count
    selected = _select_greedily(edges, instance.pairs.weight, distances, word_counts, limits.k, limits.words)
    selection = tuple(selected.tolist())
    return Solution(selection, instance.compute_cost(selection))


@kernel
def _select_greedily(
    edges: Edges, weight: Array, distances: Array, word_counts: Array, k: int, remaining_words: int
) -> Array:
    """Gains only decrease, so updating one only when it reaches the top of the heap gives the paper's selection."""
    candidate_count = len(word_counts)
    gains = np.full(candidate_count, UNKNOWN_GAIN)
    updated_at = np.full(candidate_count, -1)  # `selected_count` when each gain was computed
    selection = np.empty(min(k, candidate_count), np.int64)
    selected_count = 0
    heap = np.arange(candidate_count)
    heap_size = candidate_count
    while selected_count < len(selection) and heap_size:
        candidate = heap[0]
        candidate_edges = range(edges.start[candidate], edges.start[candidate + 1])
        fits_budget = word_counts[candidate] <= remaining_words
        if fits_budget and updated_at[candidate] != selected_count:
            gain = 0
            for edge in candidate_edges:
                pair = edges.pair[edge]
                gain += weight[pair] * max(distances[pair] - edges.distance[edge], 0)
            gains[candidate] = gain
            updated_at[candidate] = selected_count
        else:
            if fits_budget:
                for edge in candidate_edges:
                    pair = edges.pair[edge]
                    distances[pair] = min(distances[pair], edges.distance[edge])
                selection[selected_count] = candidate
                selected_count += 1
                remaining_words -= word_counts[candidate]
            heap_size -= 1
            heap[0] = heap[heap_size]
        _sift_down(heap[:heap_size], gains)
    return selection[:selected_count]


@subroutine
def _sift_down(heap: Array, gains: Array) -> None:
    """Restore the max-heap after a change at its root. Among equal gains, the lowest candidate index is first."""
    parent = 0
    while True:
        largest = parent
        for child in range(2 * parent + 1, min(2 * parent + 3, len(heap))):
            if (gains[heap[child]], -heap[child]) > (gains[heap[largest]], -heap[largest]):
                largest = child
        if largest == parent:
            return
        heap[largest], heap[parent] = heap[parent], heap[largest]
        parent = largest
