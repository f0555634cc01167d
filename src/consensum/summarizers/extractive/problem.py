"""Translation of an item's opinions and units into a coverage instance."""

from collections.abc import Sequence

import numpy as np

from consensum.coverage.elbow import find_elbow
from consensum.coverage.instance import Instance, Limits
from consensum.coverage.solve import solve
from consensum.opinions.analysis import Analysis, Opinion
from consensum.summarizers.extractive.focus import Focus
from consensum.summarizers.extractive.units import Unit

NO_CANDIDATE = -1


def build_instance(
    analysis: Analysis, focus: Focus, units: Sequence[Unit], epsilon: float, required_opinions: Sequence[Opinion] = ()
) -> Instance:
    """Return the problem of covering every opinion that matches `focus`, with `units` as the candidates.

    Each of `required_opinions` has a weight that is at least the total cost of all other opinions.
    """
    hierarchy = analysis.ontology.hierarchy
    targets = [
        opinion for sentence in analysis.sentences for opinion in sentence.opinions if focus.matches_opinion(opinion)
    ]
    required_weight = len(targets) * int(hierarchy.depths.max())
    opinions = [*targets, *required_opinions]
    weights = [1] * len(targets) + [required_weight] * len(required_opinions)
    candidate_indices = [NO_CANDIDATE] * len(opinions)
    for index, unit in enumerate(units):
        for opinion in unit.opinions:
            opinions.append(opinion)
            weights.append(0)
            candidate_indices.append(index)
    return Instance.build(
        hierarchy,
        np.array([opinion.concept for opinion in opinions], np.int64),
        np.array([opinion.sentiment for opinion in opinions], np.float64),
        np.array(candidate_indices, np.int64),
        epsilon,
        weights=np.array(weights, np.int64),
        words=np.array([unit.word_count for unit in units], np.int64),
    )


def estimate_epsilon(analysis: Analysis, focus: Focus, candidates: list[Unit], limits: Limits) -> float:
    """Return the epsilon at the elbow of the number of sentences that the greedy solution covers, as in the paper.

    A sentence is covered if the solution is closer than the root to one of its opinions.
    """
    sentence_units = [
        Unit(sentence.review, sentence.text, "", sentence.opinions, frozenset(), readability=0, quality_score=0)
        for sentence in analysis.sentences
    ]

    def count_covered_sentences(epsilon: float) -> float:
        solution = solve(build_instance(analysis, focus, candidates, epsilon), limits, "greedy")
        selected = [candidates[index] for index in solution.chosen]
        # The sentences are appended as candidates so that the instance lists the pairs of each.
        instance = build_instance(analysis, focus, [*selected, *sentence_units], epsilon)
        is_pair_covered = instance.compute_distances(list(range(len(selected)))) < instance.compute_distances([])
        candidate_by_entry = np.repeat(np.arange(len(instance)), np.diff(instance.candidates.start))
        covered_candidates = np.unique(candidate_by_entry[is_pair_covered[instance.candidates.pair]])
        return float(np.sum(covered_candidates >= len(selected)))

    return find_elbow(count_covered_sentences)
