import pytest

from consensum.coverage.instance import UNLIMITED, Limits
from consensum.coverage.solve import solve
from tests.coverage.random_cases import make_random_case


@pytest.mark.parametrize("seed", range(25))
def test_auto_matches_ilp_and_is_deterministic(seed):
    case = make_random_case(seed, max_candidates=120)
    limits = Limits(k=min(case.limits.k, 8), words=min(2 * case.limits.words, UNLIMITED))
    solution = solve(case.instance, limits, solver="auto")
    optimal_solution = solve(case.instance, limits, solver="ilp", backend="highs")
    assert solution.lower_bound <= optimal_solution.cost == solution.cost
    assert solve(case.instance, limits, solver="auto") == solution
