import pytest

from consensum.coverage.solvers.screening import solve_by_screening
from tests.coverage.random_cases import make_random_case


@pytest.mark.parametrize("seed", range(60))
def test_screening_returns_feasible_selection_and_valid_bound(seed):
    case = make_random_case(seed)
    solution = solve_by_screening(case.instance, case.limits)
    assert case.is_feasible(solution.chosen)
    assert solution.cost == case.compute_reference_cost(solution.chosen)
    assert solution.cost >= case.compute_optimum() >= solution.lower_bound
