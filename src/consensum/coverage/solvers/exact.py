"""The exact solver: branch and bound, then an integer program on the reduced compact problem."""

import math
import time

import numpy as np
lazy from scipy import sparse

from consensum.coverage.compact import (
    CompactProblem,
    build_compact_problem,
    count_covering_columns,
    estimate_compact_size,
)
from consensum.coverage.instance import Instance, Limits, Solution
from consensum.coverage.solvers.auto import BASE_WORK
from consensum.coverage.solvers.bounds import round_up_bound
from consensum.coverage.solvers.branch_and_bound import BranchAndBound
from consensum.coverage.solvers.program import Program, solve_program
from consensum.coverage.solvers.screening import solve_by_screening
from consensum.errors import ConsensumError

MAX_PROBLEM_SIZE = 100_000_000  # limits the compact problem's rows and intervals, and the program's nonzeros
MAX_WORK = 5 * BASE_WORK


def solve_exact(instance: Instance, limits: Limits, backend: str, deadline: float) -> Solution:
    """Return a proved optimum, or the best selection and its lower bound at `deadline`.

    With backend="auto", the program is solved only if branch and bound leaves a gap. A named backend always solves it.
    """
    if estimate_compact_size(instance) > MAX_PROBLEM_SIZE:
        return _require_proof_or_deadline(solve_by_screening(instance, limits), deadline)
    search = BranchAndBound(build_compact_problem(instance), limits, deadline)
    search.tighten_root(MAX_WORK // 2, keep_incumbent=True)
    if backend == "auto":
        search.branch(MAX_WORK)
        if search.is_optimal:
            return search.solution
    problem = search.root.problem
    column_count = len(problem.word_count)
    if not column_count or time.perf_counter() > deadline:
        return search.solution
    if (problem.high - problem.low).sum() > MAX_PROBLEM_SIZE:
        return _require_proof_or_deadline(search.solution, deadline)

    selection = search.best_selection
    result = solve_program(build_compact_program(problem, limits, selection), backend, deadline)
    if result.values is not None:
        program_selection = tuple(problem.candidate[result.values[:column_count] > 0.5].tolist())
        selection = min(program_selection, selection, key=instance.compute_cost)
    cost = instance.compute_cost(selection)
    lower_bound = max(search.lower_bound, round_up_bound(search.root.fixed_cost + result.lower_bound))
    return Solution(selection, cost, min(cost, lower_bound), result.backend)


def build_compact_program(problem: CompactProblem, limits: Limits, initial_selection: tuple[int, ...]) -> Program:
    """Return the integer program of `problem`, with `initial_selection` as the warm start.

    The variables are x for each column, then u for each row, which is 1 if the row is uncovered. The constraints
    are -sum(x) - u <= -1 for each row, over the columns that cover it, then the two limits.
    """
    column_count = len(problem.word_count)
    row_count = len(problem.weight)
    interval_lengths = (problem.high - problem.low).astype(np.int64)
    interval_offsets = np.append(0, interval_lengths.cumsum())
    covered_rows = np.arange(interval_offsets[-1]) + np.repeat(problem.low - interval_offsets[:-1], interval_lengths)
    cover_block = sparse.csc_array(
        (-np.ones(len(covered_rows)), covered_rows, interval_offsets[problem.start]), shape=(row_count, column_count)
    )
    limit_block = sparse.coo_array(np.stack([np.ones(column_count), problem.word_count]))
    is_selected = np.isin(problem.candidate, initial_selection)
    is_uncovered = count_covering_columns(problem, np.flatnonzero(is_selected)) == 0
    return Program(
        costs=np.append(np.zeros(column_count), problem.weight),
        matrix=sparse.block_array([[cover_block, -sparse.eye_array(row_count)], [limit_block, None]], format="csr"),
        row_lower=np.full(row_count + 2, -np.inf),
        row_upper=np.append(-np.ones(row_count), [limits.k, limits.words]),
        binary_count=column_count,
        warm_start=np.append(is_selected, is_uncovered).astype(float),
    )


def _require_proof_or_deadline(solution: Solution, deadline: float) -> Solution:
    """Return `solution` if it is optimal or if a time limit permits an unproved result. Raise an error otherwise."""
    if deadline == math.inf and solution.lower_bound != solution.cost:
        raise ConsensumError(
            f"The instance has more than {MAX_PROBLEM_SIZE:,} matrix entries, too many for solver='exact' to prove "
            "the optimum. Pass --solver auto, or set --time-limit."
        )
    return solution
