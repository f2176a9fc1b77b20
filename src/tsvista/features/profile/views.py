"""The views of a channel: simple transforms, each of which gets a visibility graph.

Views are made from values less their median, over their mean distance from it, so they know
nothing of level or amplitude. They are rounded to a fine grid, so that sums and differences that
are equal on paper are tied.
"""

from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Floats, Ints, frozen
from tsvista._base.compile import step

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
    """Row r was `(values[r] * spread[r] + median[r]) * 2 ** exponent[r]`."""

    values: Floats
    median: Floats
    spread: Floats
    exponent: Ints
    grid: Floats


def standardised(rows: Floats) -> Standard:
    """Centre and scale each row. Taking out a power of two first keeps every sum finite."""
    exponent = np.frexp(np.abs(rows).max(axis=1, keepdims=True))[1]
    small = np.ldexp(rows, -exponent)
    median = _medians(small)
    distances = np.abs(small - median)
    spread = distances.mean(axis=1, keepdims=True)
    unit = np.where(spread > 0, spread, 1)
    # The grid follows the usual distance, so that one wild value cannot flatten the rest.
    usual = _medians(distances) / unit
    grid = _GRID * np.where(usual > 1e-200, usual, 1)
    return Standard(frozen((small - median) / unit), median, spread, exponent, frozen(grid.ravel()))


def _medians(rows: Floats) -> Floats:
    ordered, length = np.sort(rows, axis=1), rows.shape[1]
    return (ordered[:, (length - 1) // 2, np.newaxis] + ordered[:, length // 2, np.newaxis]) / 2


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
