"""A node of the branch-and-bound tree, and the operations that derive its children."""

from dataclasses import dataclass, replace

import numpy as np

from consensum.coverage.compact import CompactProblem, compute_uncovered_weights
from consensum.coverage.compiled import Array
from consensum.coverage.instance import UNLIMITED
from consensum.coverage.solvers.reduction import merge_row_values, restrict_problem


@dataclass(frozen=True, kw_only=True)
class Node:
    """The subproblem that remains after the candidates `fixed_selection` are selected."""

    problem: CompactProblem
    base_weights: Array  # the row weights without the penalties that `require_row` adds to `problem`
    multipliers: Array  # the warm start of the Lagrangian relaxation, with `count_weight`
    count_weight: float = 0.5
    remaining_count: int
    remaining_words: int
    fixed_selection: tuple[int, ...] = ()
    fixed_cost: float = 0.0  # the weight of the uncovered rows that no remaining column covers
    relaxation_bound: float = 0.0  # includes `fixed_cost` as it was when the bound was computed

    @property
    def lower_bound(self) -> float:
        """A lower bound on the cost of every selection in this subtree."""
        return max(self.relaxation_bound, self.fixed_cost)

    @property
    def column_count(self) -> int:
        """The number of columns that can still be selected."""
        return len(self.problem.word_count)

    @property
    def size(self) -> int:
        """The work of one pass over the subproblem."""
        return len(self.problem.low) + 2 * len(self.problem.weight) + 2 * self.column_count

    def keep_columns(self, column_mask: Array) -> Node:
        """Return the node restricted to the columns in `column_mask` that fit the remaining limits."""
        return self._restrict_problem(column_mask, self.problem.weight)

    def select_column(self, column: int, column_mask: Array) -> Node:
        """Return the child in which `column` is selected, restricted as in `keep_columns`."""
        remaining_count = self.remaining_count
        if remaining_count < UNLIMITED:
            remaining_count -= 1
        remaining_words = self.remaining_words
        if remaining_words < UNLIMITED:
            remaining_words -= int(self.problem.word_count[column])
        child = replace(
            self,
            remaining_count=remaining_count,
            remaining_words=remaining_words,
            fixed_selection=(*self.fixed_selection, int(self.problem.candidate[column])),
        )
        return child._restrict_problem(column_mask, compute_uncovered_weights(self.problem, np.array([column])))

    def require_row(self, row: int, penalty: float, column_mask: Array) -> Node:
        """Return the child in which leaving `row` uncovered costs `penalty` more, restricted as in `keep_columns`."""
        row_weights = self.problem.weight.copy()
        row_weights[row] += penalty
        return self._restrict_problem(column_mask, row_weights)

    def _restrict_problem(self, column_mask: Array, row_weights: Array) -> Node:
        fits_limits = (self.problem.word_count <= self.remaining_words) & (self.remaining_count > 0)
        restriction = restrict_problem(self.problem, np.flatnonzero(column_mask & fits_limits), row_weights)
        row_count = len(restriction.problem.weight)
        return replace(
            self,
            problem=restriction.problem,
            base_weights=merge_row_values(self.base_weights, restriction.row_map, row_count),
            multipliers=merge_row_values(self.multipliers, restriction.row_map, row_count),
            fixed_cost=self.fixed_cost + restriction.unreachable_weight,
        )
