"""The bipartite graph of candidates and the pairs that they cover (section 4.1 of the paper)."""

from typing import NamedTuple

import numpy as np

from consensum.coverage.compiled import Array, double_capacity, kernel
from consensum.coverage.instance import Candidates, Instance, Pairs, find_covered_interval
from consensum.coverage.links import Links
from consensum.errors import ConsensumError


class Edges(NamedTuple):
    """Each candidate's edges in compressed sparse rows. The root's edge to every pair is implicit."""

    start: Array
    pair: Array
    distance: Array


def build_edges(instance: Instance, solver_name: str, max_edges: int) -> Edges:
    """Return the graph of `instance`, or raise a `ConsensumError` that names `solver_name` beyond `max_edges`."""
    edges = Edges(*_collect_edges(instance.pairs, instance.descendants, instance.candidates, max_edges))
    if len(edges.pair) > max_edges:
        raise ConsensumError(
            f"The instance has more than {max_edges:,} edges, the memory limit of solver={solver_name!r}. "
            "Pass --solver exact, which builds no edge list."
        )
    return edges


@kernel
def _collect_edges(
    pairs: Pairs, descendants: Links, candidates: Candidates, max_edges: int
) -> tuple[Array, Array, Array]:
    """Return the fields of `Edges`. They are incomplete if there are more than `max_edges` edges."""
    pair_count = len(pairs.weight)
    start = np.zeros(len(candidates.start), np.int64)
    latest_edge = np.full(pair_count, -1)  # the most recently added edge to each pair
    edge_pair = np.empty(pair_count + 1, np.int32)
    edge_distance = np.empty(pair_count + 1, np.int32)
    edge_count = 0
    for candidate in range(len(start) - 1):
        if edge_count > max_edges:
            break
        if edge_count + pair_count > len(edge_pair):
            edge_pair = double_capacity(edge_pair)
            edge_distance = double_capacity(edge_distance)
        for pair in candidates.pair[candidates.start[candidate] : candidates.start[candidate + 1]]:
            concept = pairs.concept[pair]
            for link in range(descendants.start[concept], descendants.start[concept + 1]):
                low, high = find_covered_interval(pairs, descendants.concept[link], pairs.sentiment[pair])
                distance = descendants.distance[link]
                for covered_pair in range(low, high):
                    edge = latest_edge[covered_pair]
                    if edge >= start[candidate]:
                        edge_distance[edge] = min(edge_distance[edge], distance)
                    else:
                        latest_edge[covered_pair] = edge_count
                        edge_pair[edge_count] = covered_pair
                        edge_distance[edge_count] = distance
                        edge_count += 1
        start[candidate + 1] = edge_count
    return start, edge_pair[:edge_count], edge_distance[:edge_count]
