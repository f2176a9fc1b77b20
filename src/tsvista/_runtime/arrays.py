"""Array types, and the read-only view that results and kernels are given."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]


def frozen(values: Any, dtype: DTypeLike | None = None) -> Array:
    """Return a read-only, C-ordered view, copying only if the layout or type must change.

    Numba compiles a kernel again for each layout and writability, so kernels get only these.
    """
    array = np.ascontiguousarray(values, dtype)
    if array.flags.writeable:
        array = array.view()
        array.setflags(write=False)
    return array
