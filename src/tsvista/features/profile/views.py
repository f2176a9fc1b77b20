"""The views of a channel: simple transforms, each of which gets a visibility graph.

Views are made from values less their median, over their mean distance from it, so they know
nothing of level or amplitude. They are rounded to a fine grid, so that sums and differences that
are equal on paper are tied.
"""

import math
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step

_VALUES, _DISTANCES, _RUNNING_SUM = range(3)
_GRID = 2.0**-30


class View(NamedTuple):
    """Take the source's means over blocks of steps, then differences at a lag, `order` times."""

    source: int = _VALUES
    block: int = 1
    order: int = 0
    lag: int = 1


VIEWS = {
    "value": View(),
    **{f"value{block}": View(block=block) for block in (2, 4, 8)},
    "diff": View(order=1),
    **{f"diff{block}": View(block=block, order=1) for block in (2, 4, 8, 16)},
    **{f"lag{lag}": View(order=1, lag=lag) for lag in (3, 7)},
    "bend": View(order=2),
    "swing": View(_DISTANCES),
    "sum": View(_RUNNING_SUM),
}
RECIPES = frozen(list(VIEWS.values()), np.int64)


class Standard(NamedTuple):
    """Row r was `(values[r] * spread + median) * 2 ** exponent`, with those three in `units[r]`."""

    values: Floats
    units: Floats
    grid: Floats


def standardised(rows: Floats) -> Standard:
    """Centre and scale each row. Taking out a power of two first keeps every sum finite."""
    standard = Standard(np.sort(rows, axis=1), np.empty((len(rows), 3)), np.empty(len(rows)))
    _standardise(frozen(rows), *standard)
    return standard


@kernel
def _standardise(rows: Floats, values: Floats, units: Floats, grids: Floats) -> None:
    """`values` come sorted."""
    n = rows.shape[1]
    for row in range(len(rows)):
        z = values[row]
        exponent = math.frexp(max(z[-1], -z[0]))[1]
        # Two factors, since one could overflow.
        half, rest = math.ldexp(1.0, -exponent // 2), math.ldexp(1.0, -exponent - -exponent // 2)
        median = (z[(n - 1) // 2] * half * rest + z[n // 2] * half * rest) / 2
        spread = 0.0
        for t in range(n):
            z[t] = abs(z[t] * half * rest - median)
            spread += z[t]
        spread /= n
        unit = spread if spread > 0 else 1.0
        # The grid follows the usual distance, so that one wild value cannot flatten the rest.
        usual = _median_of_valley(z) / unit
        grids[row] = _GRID * (usual if usual > 1e-200 else 1.0)
        units[row, 0], units[row, 1], units[row, 2] = spread, median, exponent
        for t in range(n):
            z[t] = (rows[row, t] * half * rest - median) / unit


@step
def _median_of_valley(values: Floats) -> float:
    """The median of values that fall and then rise, so that the largest are always at an end."""
    left, right, last, before = 0, len(values) - 1, 0.0, 0.0
    for _ in range(len(values) // 2 + 1):
        is_left = values[left] > values[right]
        before, last = last, max(values[left], values[right])
        left, right = left + is_left, right - (not is_left)
    return last if len(values) % 2 else (before + last) / 2


@step
def make_view(z: Floats, recipe: Ints, grid: float, view: Floats) -> int:
    """Write one view of a standardised channel, and return its length."""
    source, block, order, lag = recipe[0], recipe[1], recipe[2], recipe[3]
    length = len(z) // block
    for t in range(length):
        total = 0.0
        for at in range(t * block, (t + 1) * block):
            total += z[np.uint64(at)]
        view[t] = abs(total) if source == _DISTANCES else total / block
    if source == _RUNNING_SUM:
        mean, total = 0.0, 0.0
        for t in range(length):
            mean += view[t] / length
        for t in range(length):
            total += view[t] - mean
            view[t] = total / np.sqrt(length)
    for _ in range(order):
        length = max(length - lag, 0)
        for t in range(length):
            view[t] = (view[np.uint64(t + lag)] - view[t]) / lag
    for t in range(length):
        view[t] = np.rint(view[t] / grid) * grid
    return length
