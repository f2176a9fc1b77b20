"""Filters of a moving mean, whose taps lie one time scale apart.

At scale s the mean is s // 2 steps wide, or one. A series goes on with its first and last values
beyond its ends, so every filter has a value at every step. The values are single precision, which
sorts twice as fast; callers take out the level and the unit first.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.compile import kernel

SCALES = tuple(sorted({round(2 ** (half_octaves / 2)) for half_octaves in range(19)}))
OCTAVES = tuple(scale for scale in SCALES if scale.bit_count() == 1)


class Bank(NamedTuple):
    """Filters that are computed together, at the scales that fit `fits` times into a series."""

    taps: dict[str, tuple[float, ...]]
    scales: tuple[int, ...]
    fits: int

    @property
    def size(self) -> int:
        return len(self.taps) * len(self.scales)

    def scales_of(self, length: int) -> list[int]:
        """The scales at which a series of this length is measured. One step is always a scale."""
        return [scale for scale in self.scales if scale <= max(length // self.fits, 1)]


def _patterns() -> dict[str, tuple[float, ...]]:
    """Every order of three ups and three downs. One that starts down is another's negative."""
    words = [
        "".join("u" if at == 0 or at in ups else "d" for at in range(6))
        for ups in combinations(range(1, 6), 2)
    ]
    return {word: tuple(1 / 3 if letter == "u" else -1 / 3 for letter in word) for word in words}


DIFFERENCES = Bank(
    {
        "level": (1,),
        "slope": (-1, 1),
        "bend": (1 / 2, -1, 1 / 2),
        "twist": (-1 / 4, 3 / 4, -3 / 4, 1 / 4),
    },
    SCALES,
    fits=3,
)
PATTERNS = Bank(_patterns(), OCTAVES, fits=6)
_MOST_TAPS = 6


def filtered(rows: Floats, bank: Bank, scale: int) -> Array:
    """A new (rows, filters, time) array."""
    taps = np.zeros((len(bank.taps), _MOST_TAPS))
    for row, weights in zip(taps, bank.taps.values(), strict=True):
        row[: len(weights)] = weights
    values = np.empty((len(rows), len(taps), rows.shape[1]), np.float32)
    _filter(frozen(rows), taps, scale, values)
    return values


@kernel
def _filter(rows: Floats, taps: Floats, scale: int, values: Array) -> None:
    length, width, margin = rows.shape[1], max(scale // 2, 1), (_MOST_TAPS - 1) * scale
    sums, means = np.empty(length + 2 * margin + width), np.empty(length + 2 * margin)
    for row in range(len(rows)):
        total = 0.0
        for t in range(len(sums)):
            sums[t] = total
            total += rows[row, np.uint64(min(max(t - margin - width // 2, 0), length - 1))]
        ends = sums[width:]
        for t in range(len(means)):
            means[t] = (ends[t] - sums[t]) / width
        for which in range(len(taps)):
            w, out, n_taps = taps[which], values[row, which], 0
            for tap in w:
                n_taps += tap != 0
            a = means[margin - (n_taps - 1) * scale // 2 :]
            b, c, d = a[scale:], a[2 * scale :], a[3 * scale :]
            e, f = a[4 * scale :], a[5 * scale :]
            w0, w1, w2, w3, w4, w5 = w[0], w[1], w[2], w[3], w[4], w[5]
            for t in range(length):
                out[t] = w0 * a[t] + w1 * b[t] + w2 * c[t] + w3 * d[t] + w4 * e[t] + w5 * f[t]
