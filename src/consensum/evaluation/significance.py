"""Seeded bootstrap confidence intervals and paired tests over items."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RESAMPLE_COUNT = 2000

type Values = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    """The values of one metric, with a row for each item. `score_function` maps their mean to the reported score."""

    item_values: Values
    score_function: Callable[[Values], Values] = np.asarray

    @property
    def score(self) -> float:
        """The score over all items."""
        return float(self.score_function(self.item_values.mean(axis=0)))

    def resample_scores(self, seed: int, rows: list[int] | slice = slice(None)) -> Values:
        """Return the score of each bootstrap resample of `rows`. Equal seeds and row counts give paired resamples."""
        values = self.item_values[rows]
        rng = np.random.default_rng(seed)
        means = [values[rng.integers(len(values), size=len(values))].mean(axis=0) for _ in range(RESAMPLE_COUNT)]
        return self.score_function(np.array(means))

    def compute_interval(self, seed: int) -> list[float]:
        """Return the lower and upper bounds of the 95% percentile interval."""
        return np.quantile(self.resample_scores(seed), [0.025, 0.975]).tolist()


def compute_paired_p_value(differences: Values) -> float:
    """Return the two-sided p-value, given the score difference of two systems in each paired resample."""
    tail_count = int(min((differences <= 0).sum(), (differences >= 0).sum()))
    return min(1.0, 2 * (tail_count + 1) / (len(differences) + 1))
