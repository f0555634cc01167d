"""Ancestor and descendant links among the concepts that occur in an instance."""

from typing import NamedTuple

import numpy as np

from consensum.coverage.compiled import Array, double_capacity, kernel
from consensum.ontology.hierarchy import Hierarchy


class Links(NamedTuple):
    """Linked concepts in compressed sparse rows: the links of concept c are `start[c]:start[c + 1]`."""

    start: Array
    concept: Array
    distance: Array  # the length of the shortest path


def build_ancestor_links(hierarchy: Hierarchy, concepts: Array) -> Links:
    """Link each of `concepts` to those among them that are its ancestors and nearer than the root, nearest first.

    A concept is its own ancestor at distance 0. The result refers to concepts by their index in `concepts`.
    """
    return Links(*_search_ancestors(concepts.astype(np.int32), hierarchy.depths[concepts], *hierarchy.parent_arrays))


def invert_links(links: Links) -> Links:
    """Return the links in the opposite direction."""
    return Links(*_transpose_links(links))


@kernel
def _search_ancestors(concepts: Array, depth: Array, parent_start: Array, parents: Array) -> tuple[Array, Array, Array]:
    """Run one breadth-first search from each concept, and return the fields of `Links`."""
    node_count = len(parent_start) - 1
    # Both hold an index into `concepts` plus 1, so that 0 means none.
    concept_number = np.zeros(node_count, np.int32)
    last_visitor = np.zeros(node_count, np.int32)
    for index in range(len(concepts)):
        concept_number[concepts[index]] = index + 1
    queue = np.empty(node_count, np.int32)
    queue_distance = np.empty(node_count, np.int32)
    start = np.zeros(len(concepts) + 1, np.int64)
    ancestor = np.empty(node_count + 1, np.int32)
    distance = np.empty(node_count + 1, np.int32)
    link_count = 0
    for index in range(len(concepts)):
        if link_count + node_count > len(ancestor):
            ancestor = double_capacity(ancestor)
            distance = double_capacity(distance)
        queue[0] = concepts[index]
        queue_distance[0] = 0
        head = 0
        tail = 1
        while head < tail and queue_distance[head] < depth[index]:
            node = queue[head]
            if concept_number[node]:
                ancestor[link_count] = concept_number[node] - 1
                distance[link_count] = queue_distance[head]
                link_count += 1
            for edge in range(parent_start[node], parent_start[node + 1]):
                parent = parents[edge]
                if last_visitor[parent] != index + 1:
                    last_visitor[parent] = index + 1
                    queue[tail] = parent
                    queue_distance[tail] = queue_distance[head] + 1
                    tail += 1
            head += 1
        start[index + 1] = link_count
    return start, ancestor[:link_count], distance[:link_count]


@kernel
def _transpose_links(links: Links) -> tuple[Array, Array, Array]:
    """Sort the links by target with a counting sort, and return the fields of `Links`."""
    # The counts are shifted by 2: `start[target + 1]` is the write cursor, and ends as the start of the next row.
    start = np.zeros(len(links.start) + 1, np.int64)
    for target in links.concept:
        start[target + 2] += 1
    for index in range(1, len(start)):
        start[index] += start[index - 1]
    concept = np.empty_like(links.concept)
    distance = np.empty_like(links.distance)
    for source in range(len(links.start) - 1):
        for link in range(links.start[source], links.start[source + 1]):
            target = links.concept[link]
            cursor = start[target + 1]
            concept[cursor] = source
            distance[cursor] = links.distance[link]
            start[target + 1] += 1
    return start[:-1], concept, distance
