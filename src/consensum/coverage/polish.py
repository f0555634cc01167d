"""Post-processing that prefers candidates of lower index among selections of nearly equal cost."""

from collections.abc import Callable

import numpy as np

from consensum.coverage.compact import (
    build_compact_problem,
    compute_column_sums,
    compute_uncovered_weights,
    estimate_compact_size,
)
from consensum.coverage.instance import Instance, Limits
from consensum.coverage.solvers.auto import MAX_COMPACT_SIZE


def polish_selection(
    instance: Instance, selection: list[int], limits: Limits, max_cost: int, is_acceptable: Callable[[list[int]], bool]
) -> list[int]:
    """Replace each selected candidate, highest index first, by the valid candidate of lowest index.

    A replacement is valid if it reduces the cost of the other selected candidates, and if the new selection is
    within `limits`, costs at most `max_cost` and satisfies `is_acceptable`.
    """
    if not selection or estimate_compact_size(instance) > MAX_COMPACT_SIZE:
        return selection
    problem = build_compact_problem(instance)
    prefix_sums = np.empty(len(problem.weight) + 1)
    gains = np.empty(len(instance))
    for removed in sorted(selection, reverse=True):
        remaining = [candidate for candidate in selection if candidate != removed]
        uncovered_weights = compute_uncovered_weights(problem, np.array(remaining, np.int64))
        compute_column_sums(problem, uncovered_weights, prefix_sums, gains)
        costs = prefix_sums[-1] - gains
        fits_budget = problem.word_count <= limits.words - problem.word_count[remaining].sum()
        for replacement in np.flatnonzero((costs <= max_cost) & (gains > 0) & fits_budget).tolist():
            if replacement < removed and is_acceptable([*remaining, replacement]):
                selection = [*remaining, replacement]
                break
    return selection
