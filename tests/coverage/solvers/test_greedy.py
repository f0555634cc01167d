import pytest

from consensum.coverage.instance import Limits
from consensum.coverage.solve import solve
from tests.coverage.random_cases import make_random_case


@pytest.mark.parametrize("seed", range(20))
def test_greedy_selects_largest_gain_at_each_step(seed):
    case = make_random_case(seed)
    selection = solve(case.instance, Limits(k=3), solver="greedy").chosen
    for step in range(len(selection)):
        costs = [case.compute_reference_cost([*selection[:step], added]) for added in range(len(case.word_counts))]
        assert case.compute_reference_cost(selection[: step + 1]) == min(costs)
