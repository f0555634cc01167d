import numpy as np
import pytest

from consensum.opinions.regression import fit_ridge, load_or_compute_array


@pytest.mark.parametrize("row_count", [5, 50])
def test_fit_ridge_solves_the_normal_equations(row_count):
    rng = np.random.default_rng(0)
    features = rng.normal(loc=3, size=(row_count, 10)).astype(np.float32)
    targets = rng.normal(size=row_count)
    weights = fit_ridge(features, targets, penalty=2.0)
    residuals = targets - features @ weights[:-1] - weights[-1]
    alpha = 2.0 * features.var(0).sum()
    assert residuals.mean() == pytest.approx(0, abs=1e-5)
    assert features.T @ residuals == pytest.approx(alpha * weights[:-1], abs=1e-3)


def test_load_or_compute_array_computes_once_for_each_key(tmp_path):
    assert load_or_compute_array(tmp_path, cache_key="a", compute=lambda: np.array([1])) == 1
    assert load_or_compute_array(tmp_path, cache_key="a", compute=lambda: np.array([2])) == 1
    assert load_or_compute_array(tmp_path, cache_key="b", compute=lambda: np.array([2])) == 2
