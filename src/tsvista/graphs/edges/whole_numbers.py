"""Decimals as whole numbers, whose differences a double holds exactly."""

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.kernels.compile import step

LARGEST_WHOLE = 2.0**53
_LARGEST_DECIMAL = 1e15  # every decimal of 15 digits has a double of its own
_LARGEST_UNIT = 1e22  # the largest power of ten that a double holds exactly


@step
def make_whole(values: Floats, whole: Floats) -> float:
    """Return the power of ten that makes all values whole, or 0 if they are no short decimals."""
    unit, start = 1.0, 0
    while start < len(values):
        limit = LARGEST_WHOLE if unit == 1 else _LARGEST_DECIMAL
        end = min(len(values), 2 * start + 4)  # a wrong unit mostly fails on the first few
        given, shifted, fits = values[start:end], whole[start:end], True
        for at in range(len(given)):
            shifted[at] = np.rint(given[at] * unit)
            fits &= (shifted[at] / unit == given[at]) & (abs(shifted[at]) <= limit)
        if fits:
            start = end
        elif unit == _LARGEST_UNIT:
            return 0.0
        else:
            unit, start = unit * 10, 0
    return unit
