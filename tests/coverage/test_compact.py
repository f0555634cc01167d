import numpy as np
import pytest

from consensum.coverage.compact import build_compact_problem, compute_uncovered_weights, estimate_compact_size
from tests.coverage.random_cases import make_random_case


@pytest.mark.parametrize("seed", range(10))
def test_uncovered_weight_equals_cost(seed):
    case = make_random_case(seed, max_candidates=6)
    problem = build_compact_problem(case.instance)
    assert len(problem.weight) + len(problem.low) <= estimate_compact_size(case.instance)
    for selection in case.enumerate_selections():
        uncovered_weights = compute_uncovered_weights(problem, columns=np.array(selection, np.int64))
        assert uncovered_weights.sum() == case.compute_reference_cost(selection)
