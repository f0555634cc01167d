"""Selection of epsilon by the elbow method (section 5.3 of the paper)."""

from collections.abc import Callable

import numpy as np

EPSILON_GRID = np.arange(1, 11) / 10
FALLBACK_EPSILON = 0.5


def find_elbow(compute_coverage: Callable[[float], float]) -> float:
    """Return the epsilon at which `compute_coverage` lies farthest above the chord between its end points.

    Return `FALLBACK_EPSILON` if no point lies above the chord.
    """
    curve = np.array([compute_coverage(epsilon) for epsilon in EPSILON_GRID.tolist()])
    heights = curve - np.linspace(curve[0], curve[-1], len(curve))
    if heights.max() > 0:
        return float(EPSILON_GRID[heights.argmax()])
    return FALLBACK_EPSILON
