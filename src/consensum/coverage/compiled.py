"""Numba settings and array helpers for the solvers' inner loops."""

from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

type Array = NDArray[Any]

# A compiled function that Python calls. It is cached on disk and releases the GIL.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy")
# A function that only kernels call. It needs no Python wrapper and no cache entry, so it compiles faster.
subroutine = register_jitable(error_model="numpy", no_cfunc_wrapper=True)


@subroutine
def double_capacity(values: Array) -> Array:
    """Return an array of twice the length whose first half is a copy of `values`."""
    resized = np.empty(2 * len(values), values.dtype)
    for index in range(len(values)):  # a slice assignment takes far longer to compile
        resized[index] = values[index]
    return resized
