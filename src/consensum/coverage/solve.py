"""The entry point to all solvers."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from itertools import islice

import numpy as np

from consensum.coverage.compact import build_compact_problem, estimate_compact_size, find_covering_columns
from consensum.coverage.instance import Instance, Limits, Solution
from consensum.coverage.solvers.auto import solve_auto
from consensum.coverage.solvers.branch_and_bound import BranchAndBound
from consensum.coverage.solvers.exact import solve_exact
from consensum.coverage.solvers.greedy import solve_greedy
from consensum.coverage.solvers.ilp import solve_ilp
from consensum.coverage.solvers.rounding import solve_rounding
from consensum.coverage.solvers.screening import solve_by_screening
from consensum.ontology.hierarchy import Hierarchy

# The arguments are the instance, the limits, the backend's name and a deadline on `time.perf_counter`.
type SolverFunction = Callable[[Instance, Limits, str, float], Solution]

SOLVER_FUNCTIONS: dict[str, SolverFunction] = {
    "auto": solve_auto,
    "exact": solve_exact,
    "ilp": solve_ilp,
    "rounding": solve_rounding,
    "greedy": solve_greedy,
}


def solve(
    instance: Instance, limits: Limits, solver: str = "auto", backend: str = "auto", time_limit: float | None = None
) -> Solution:
    """Select candidates of low cost within `limits`. `time_limit`, in seconds, applies to `exact` and `ilp`."""
    if not len(instance) or limits.k == 0:
        cost = instance.compute_cost([])
        return Solution(chosen=(), cost=cost, lower_bound=cost)
    deadline = math.inf if time_limit is None else time.perf_counter() + time_limit
    return SOLVER_FUNCTIONS[solver](instance, limits, backend, deadline)


def fill_solution(solution: Solution, instance: Instance, k: int) -> Solution:
    """Pad `solution` to exactly `k` candidates, as the paper requires, or to all candidates if there are fewer."""
    selected = set(solution.chosen)
    unselected = (candidate for candidate in range(len(instance)) if candidate not in selected)
    chosen = tuple(sorted([*selected, *islice(unselected, k - len(selected))]))
    cost = instance.compute_cost(chosen) if len(chosen) > len(selected) else solution.cost
    return replace(solution, chosen=chosen, cost=cost)


def load_kernels(solver: str) -> None:
    """Load or compile the kernels and import the libraries of `solver`, so that no timing or time limit counts them."""
    hierarchy = Hierarchy({"a": ["root"], "b": ["root"]})
    instance = Instance.build(
        hierarchy, concepts=np.array([0, 1]), sentiments=np.zeros(2), candidate_indices=np.arange(2), epsilon=0.5
    )
    limits = Limits(k=1)
    if solver in ("auto", "exact"):
        search = BranchAndBound(build_compact_problem(instance), limits)
        search.tighten_root(max_work=10**6)
        find_covering_columns(search.root.problem, 0)
        estimate_compact_size(instance)
        solve_by_screening(instance, limits)
    else:
        solve_greedy(instance, limits, backend="auto", deadline=math.inf)
    if solver in ("exact", "ilp", "rounding"):
        for module_name in ("scipy.sparse", "gurobipy", "highspy"):
            import_module(module_name)
