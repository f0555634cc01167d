"""The default solver. Its budget counts work, not time, so the same input always gives the same result."""

from consensum.coverage.compact import build_compact_problem, estimate_compact_size
from consensum.coverage.instance import Instance, Limits, Solution
from consensum.coverage.solvers.branch_and_bound import NODE_RELAXATION_STEPS, BranchAndBound
from consensum.coverage.solvers.screening import solve_by_screening

MAX_COMPACT_SIZE = 12_000_000  # rows and intervals
BASE_WORK = 700_000_000
WORK_PER_PAIR = 1500
MAX_WORK = 850_000_000  # on large instances, cache misses make the same work take six times as long


def solve_auto(instance: Instance, limits: Limits, backend: str, deadline: float) -> Solution:
    """Run branch and bound within a work budget, or screening if the compact problem would be too large."""
    if estimate_compact_size(instance) > MAX_COMPACT_SIZE:
        return solve_by_screening(instance, limits)
    search = BranchAndBound(build_compact_problem(instance), limits)
    max_work = min(BASE_WORK + WORK_PER_PAIR * len(instance.candidates.pair), MAX_WORK)
    search.tighten_root(max_work * 2 // 3)
    work_per_node = NODE_RELAXATION_STEPS * search.root.size
    if search.work + work_per_node < max_work:
        search.branch(max_work)
    return search.solution
