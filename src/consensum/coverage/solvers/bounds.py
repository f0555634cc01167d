"""Rounding of lower bounds. Costs are integers, and bounds are computed in floating point."""

import math

BOUND_TOLERANCE = 1e-4  # for rounding errors in a lower bound


def round_up_bound(lower_bound: float) -> int:
    """Return the non-negative integer bound that `lower_bound` implies."""
    return math.ceil(max(lower_bound, 0) - BOUND_TOLERANCE)
