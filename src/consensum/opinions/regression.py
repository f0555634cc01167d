"""Ridge regression, and a disk cache for arrays that are fitted to the synthetic examples."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
lazy from sklearn.linear_model import Ridge

from consensum.backends.encoder import FloatArray

MIN_ALPHA = 1e-9  # keeps the system solvable if all features are constant


def fit_ridge(features: FloatArray, targets: FloatArray, penalty: float) -> FloatArray:
    """Return the coefficients, followed by the intercept.

    `penalty` is relative to the mean squared norm of the centered rows of `features`.
    """
    feature_means = features.mean(0)
    centered_features = (features - feature_means).astype(np.float64)
    alpha = penalty * (centered_features**2).sum(1).mean() + MIN_ALPHA
    model = Ridge(alpha=alpha, fit_intercept=False, solver="cholesky")
    coefficients = model.fit(centered_features, targets - targets.mean()).coef_
    intercept = targets.mean() - feature_means @ coefficients
    return np.append(coefficients, intercept).astype(np.float32)


def load_or_compute_array(cache_directory: Path, cache_key: object, compute: Callable[[], FloatArray]) -> FloatArray:
    """Return the result of `compute`, cached in `cache_directory` under a hash of `repr(cache_key)`."""
    digest = hashlib.sha256(repr(cache_key).encode()).hexdigest()[:16]
    path = cache_directory / f"{digest}.npy"
    if not path.exists():
        temporary_path = path.with_suffix(f".{os.getpid()}.npy")
        np.save(temporary_path, compute())
        temporary_path.replace(path)
    return np.load(path)
