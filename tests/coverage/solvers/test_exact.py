import pytest

from consensum.coverage.instance import Limits
from consensum.coverage.solve import solve
from consensum.coverage.solvers import exact
from consensum.errors import ConsensumError
from tests.coverage.random_cases import make_random_case


def test_exact_requires_time_limit_above_max_problem_size(monkeypatch):
    monkeypatch.setattr(exact, "MAX_PROBLEM_SIZE", 3)
    instance = make_random_case(seed=0, max_candidates=100).instance
    with pytest.raises(ConsensumError, match="--time-limit"):
        solve(instance, Limits(k=3), solver="exact")
    solution = solve(instance, Limits(k=3), solver="exact", time_limit=60)
    assert solution.lower_bound < solution.cost
