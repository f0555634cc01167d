import pytest

from consensum.coverage.instance import Limits
from consensum.coverage.solve import solve
from consensum.coverage.solvers import ilp
from consensum.errors import ConsensumError
from tests.coverage.random_cases import make_random_case


def test_ilp_suggests_exact_above_max_edges(monkeypatch):
    monkeypatch.setattr(ilp, "MAX_EDGES", 3)
    with pytest.raises(ConsensumError, match="--solver exact"):
        solve(make_random_case(seed=0, max_candidates=100).instance, Limits(k=3), solver="ilp")
