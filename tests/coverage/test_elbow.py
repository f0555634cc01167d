from consensum.coverage.elbow import FALLBACK_EPSILON, find_elbow


def test_find_elbow_returns_start_of_plateau():
    assert find_elbow(lambda epsilon: min(epsilon, 0.3)) == 0.3


def test_find_elbow_falls_back_on_constant_curve():
    assert find_elbow(lambda epsilon: 1.0) == FALLBACK_EPSILON
