"""Random coverage instances, with a reference implementation of the cost."""

import math
import random
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from consensum.coverage.instance import UNLIMITED, Instance, Limits
from consensum.ontology.hierarchy import Hierarchy

ROOT = "0"


class Mention(NamedTuple):
    concept: str
    sentiment: float
    candidate: int


@dataclass(frozen=True, kw_only=True)
class RandomCase:
    """An instance, and the plain data that it was built from."""

    instance: Instance
    limits: Limits
    parents: dict[str, list[str]]
    mentions: list[Mention]
    epsilon: float
    word_counts: list[int]

    def compute_path_length(self, ancestor, concept):
        if ancestor == concept:
            return 0
        lengths = (self.compute_path_length(ancestor, parent) for parent in self.parents[concept])
        return 1 + min(lengths, default=math.inf)

    def compute_reference_cost(self, selection):
        selected_mentions = [mention for mention in self.mentions if mention.candidate in selection]
        cost = 0
        for mention in self.mentions:
            covering_concepts = [
                selected.concept
                for selected in selected_mentions
                if abs(selected.sentiment - mention.sentiment) <= self.epsilon + 1e-9
            ]
            cost += min(self.compute_path_length(concept, mention.concept) for concept in [ROOT, *covering_concepts])
        return cost

    def is_feasible(self, selection):
        word_count = sum(self.word_counts[candidate] for candidate in selection)
        return len(set(selection)) == len(selection) <= self.limits.k and word_count <= self.limits.words

    def enumerate_selections(self):
        candidates = range(len(self.word_counts))
        return [*combinations(candidates, size) for size in range(len(candidates) + 1)]

    def compute_optimum(self):
        return min(map(self.compute_reference_cost, filter(self.is_feasible, self.enumerate_selections())))


def make_random_case(seed, max_candidates=9):
    """Return a case on a DAG with several paths to a concept. A coarse grid of sentiments produces many ties."""
    rng = random.Random(seed)
    parents = {ROOT: []}
    for concept in range(1, rng.randint(2, 12)):
        parents[str(concept)] = sorted({str(rng.randrange(concept)) for _ in range(rng.choice((1, 1, 2)))})
    candidate_count = rng.randint(1, max_candidates)
    mentions = [
        Mention(concept=rng.choice(list(parents)), sentiment=rng.randint(-5, 5) / 5, candidate=candidate)
        for candidate in range(candidate_count)
        for _ in range(rng.randint(1, 4))
    ]
    epsilon = rng.choice((0, 0.2, 0.4, 1))
    word_counts = [rng.randint(1, 9) for _ in range(candidate_count)]
    limits = Limits(
        k=rng.choice((1, 2, 3, 20, UNLIMITED)), words=rng.choice((UNLIMITED, UNLIMITED, rng.randint(1, 20)))
    )
    hierarchy = Hierarchy(parents)
    instance = Instance.build(
        hierarchy,
        concepts=np.array([hierarchy.index[mention.concept] for mention in mentions]),
        sentiments=np.array([mention.sentiment for mention in mentions]),
        candidate_indices=np.array([mention.candidate for mention in mentions]),
        epsilon=epsilon,
        words=np.array(word_counts),
    )
    return RandomCase(
        instance=instance, limits=limits, parents=parents, mentions=mentions, epsilon=epsilon, word_counts=word_counts
    )
