import numpy as np

from consensum.evaluation.significance import Measure, compute_paired_p_value


def test_bootstrap_intervals_cover_true_mean():
    rng = np.random.default_rng(0)
    intervals = [Measure(item_values=rng.normal(size=60)).compute_interval(seed=0) for _ in range(20)]
    assert sum(lower_bound < 0 < upper_bound for lower_bound, upper_bound in intervals) >= 17


def test_equal_systems_have_p_value_one():
    assert compute_paired_p_value(differences=np.zeros(100)) == 1
