"""Summaries of filters over time, along the last axis of a single-precision array."""

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel
from tsvista.features.meanings import QUARTERS

# Each summary's words, with a place for what it summarises.
OCTILES = {
    "min": "the least {}",
    "p12": "the 12.5th percentile of the {}",
    "p25": "the lower quartile of the {}",
    "p38": "the 37.5th percentile of the {}",
    "median": "the median {}",
    "p62": "the 62.5th percentile of the {}",
    "p75": "the upper quartile of the {}",
    "p88": "the 87.5th percentile of the {}",
    "max": "the greatest {}",
}
BY_QUARTER = {
    f"{name}_quarter_{number}": f"the {word} {{}}, in the {quarter} quarter of the series"
    for number, quarter in QUARTERS.items()
    for name, word in {"min": "least", "mean": "mean", "max": "greatest"}.items()
}


def octiles(values: Array) -> Floats:
    """The quantiles at each eighth, interpolated as `numpy.quantile` does. Sorts `values`."""
    values.sort()
    pooled = np.empty((*values.shape[:-1], len(OCTILES)))
    _of_sorted(values.reshape(-1, values.shape[-1]), pooled.reshape(-1, len(OCTILES)))
    return pooled


def by_quarter(values: Array) -> Floats:
    """The least, mean and greatest value of each quarter. With under four values, they share."""
    pooled = np.empty((*values.shape[:-1], len(BY_QUARTER)))
    _of_quarters(values.reshape(-1, values.shape[-1]), pooled.reshape(-1, 4, 3))
    return pooled


@kernel
def _of_sorted(rows: Array, pooled: Floats) -> None:
    last = rows.shape[1] - 1
    for row in range(len(rows)):
        for octile in range(9):
            at, eighths = last * octile // 8, last * octile % 8
            low, high = np.float64(rows[row, at]), np.float64(rows[row, min(at + 1, last)])
            pooled[row, octile] = low + (high - low) * eighths / 8


@kernel
def _of_quarters(rows: Array, pooled: Floats) -> None:
    length = rows.shape[1]
    for row in range(len(rows)):
        for quarter in range(4):
            first = length * quarter // 4
            part = rows[row, first : max(length * (quarter + 1) // 4, first + 1)]
            low, high, total = part[0], part[0], 0.0
            for t in range(len(part)):
                low, high = min(low, part[t]), max(high, part[t])
                total += np.float64(part[t])
            out = pooled[row, quarter]
            out[0], out[1], out[2] = low, total / len(part), high
