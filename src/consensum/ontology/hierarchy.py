"""The structure of an ontology: a directed acyclic graph of concepts under one root."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from consensum.errors import ConsensumError

ROOT = "overall"


class Hierarchy:
    """A concept graph in which each concept is identified by its index in `names`.

    `parents` maps each concept name to the names of its parents. Unless exactly one concept has no parent,
    `ROOT` becomes the parent of all those that have none.
    """

    def __init__(self, parents: Mapping[str, Iterable[str]]) -> None:
        unique_parents = {name: dict.fromkeys(parent_names) for name, parent_names in parents.items()}
        self.names = list(dict.fromkeys(chain(unique_parents, *unique_parents.values())))
        top_level_names = [name for name in self.names if not unique_parents.get(name)]
        if len(top_level_names) == 1:
            root_name = top_level_names[0]
        else:
            root_name = _choose_root_name(self.names, top_level_names)
            unique_parents |= {name: {root_name: None} for name in top_level_names if name != root_name}
            if root_name not in top_level_names:
                self.names.append(root_name)
        self.index = {name: concept for concept, name in enumerate(self.names)}
        self.root = self.index[root_name]
        self.parents = [[self.index[parent] for parent in unique_parents.get(name, ())] for name in self.names]
        self.depths = self._compute_depths()

    @cached_property
    def parent_arrays(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """`parents` in compressed sparse row form: the row offsets and the parent indices."""
        offsets = np.cumsum([0, *map(len, self.parents)])
        return offsets, np.fromiter(chain.from_iterable(self.parents), np.int32)

    def get_ancestors(self, concept: int) -> dict[int, int]:
        """Return the distance from `concept` to itself and to each of its ancestors, nearest first."""
        distances = {concept: 0}
        queue = [concept]
        for current in queue:
            for parent in self.parents[current]:
                if parent not in distances:
                    distances[parent] = distances[current] + 1
                    queue.append(parent)
        return distances

    def _compute_depths(self) -> NDArray[np.int32]:
        """Return the length of the shortest path from the root to each concept, by Kahn's algorithm."""
        children: list[list[int]] = [[] for _ in self.names]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        unvisited_parent_counts = [len(parents) for parents in self.parents]
        depths = [0] * len(self.names)
        topological_order = [self.root]
        for concept in topological_order:
            for child in children[concept]:
                unvisited_parent_counts[child] -= 1
                if not unvisited_parent_counts[child]:
                    depths[child] = 1 + min(depths[parent] for parent in self.parents[child])
                    topological_order.append(child)
        if len(topological_order) < len(self.names):
            self._reject_cycle()
        return np.array(depths, np.int32)

    def _reject_cycle(self) -> None:
        try:
            TopologicalSorter(dict(enumerate(self.parents))).prepare()
        except CycleError as error:
            cycle = " -> ".join(self.names[concept] for concept in error.args[1])
            raise ConsensumError(f"The ontology has a cycle: {cycle}. Remove one of these links.") from None


def _choose_root_name(names: list[str], top_level_names: list[str]) -> str:
    """Return `ROOT`, with asterisks appended while it names a concept that has a parent."""
    root_name = ROOT
    while root_name in names and root_name not in top_level_names:
        root_name += "*"
    return root_name
