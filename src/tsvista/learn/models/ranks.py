"""Each value as its rank among the training cases, in one byte.

Ranks make columns of any unit or skew comparable, and bound what one wild value can do. They are
interpolated between a column's octiles: a rank is the sum of eight ramps, one for each eighth.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.kernels.compile import kernel

HIGHEST = 127
_RAMPS = 8
_NARROWEST = 1e-6  # of a column's inner range, so that rounding errors do not rank equal values


def octiles(table: Floats) -> Floats:
    """The (9, columns) values at each eighth of the sorted rows."""
    places = np.rint(np.linspace(0, len(table) - 1, _RAMPS + 1)).astype(int)
    columns = np.array(table.T, order="C")
    columns.sort()
    return np.ascontiguousarray(columns[:, places].T)


def ranks(table: Floats, octiles: Floats) -> Array:
    """From `-HIGHEST` to `HIGHEST`. A value that many cases share gets their middle rank."""
    halves = octiles / 2  # whose differences cannot overflow
    narrowest = np.maximum(_NARROWEST * (halves[-2] - halves[1]), np.finfo(float).tiny)
    slopes = 0.5 / np.maximum(np.diff(halves, axis=0), narrowest)
    found = np.empty(table.shape, np.int8)
    _add_ramps(frozen(table), frozen(halves[1:] + halves[:-1]), frozen(slopes), found)
    return found


@kernel
def _add_ramps(table: Floats, middles: Floats, slopes: Floats, found: Array) -> None:
    for row in range(len(table)):
        values, out = table[row], found[row]
        for column in range(len(values)):
            total = 0.0
            for ramp in range(_RAMPS):
                height = (values[column] - middles[ramp, column]) * slopes[ramp, column]
                total += min(max(height, -0.5), 0.5)
            out[column] = np.int32(np.rint(total * (2 * HIGHEST / _RAMPS)))
