"""Randomized rounding of the linear relaxation (Algorithm 1 of the paper)."""

import math
from dataclasses import replace

import numpy as np

from consensum.coverage.instance import Instance, Limits, Solution
from consensum.coverage.solvers.bounds import round_up_bound
from consensum.coverage.solvers.ilp import build_k_medians_program
from consensum.coverage.solvers.program import solve_program

MIN_SAMPLING_WEIGHT = 1e-12


def solve_rounding(instance: Instance, limits: Limits, backend: str, deadline: float) -> Solution:
    """Sample candidates without replacement, with a fixed seed, in proportion to their values in the relaxation."""
    relaxation = replace(build_k_medians_program(instance, limits, "rounding"), binary_count=0)
    result = solve_program(relaxation, backend, deadline=math.inf)
    assert result.values is not None
    sampling_weights = result.values[: len(instance)].clip(MIN_SAMPLING_WEIGHT)
    # Sorting by exponential variate / weight is weighted sampling without replacement (Efraimidis and Spirakis).
    sort_keys = np.random.default_rng(0).exponential(size=len(instance)) / sampling_weights
    word_counts = instance.candidates.word_count
    selection: list[int] = []
    remaining_words = limits.words
    for candidate in sort_keys.argsort().tolist():
        if len(selection) < limits.k and word_counts[candidate] <= remaining_words:
            selection.append(candidate)
            remaining_words -= word_counts[candidate]
    cost = instance.compute_cost(selection)
    return Solution(tuple(selection), cost, round_up_bound(result.lower_bound), result.backend)
