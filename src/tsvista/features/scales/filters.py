"""Filters of a moving mean, whose taps lie one time scale apart.

At scale s the mean is s // 2 steps wide, or one. A series goes on with its first and last values
beyond its ends, so every filter has a value at every step. The values are single precision, which
sorts twice as fast; callers take out the level and the unit first.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.kernels.compile import kernel

SCALES = tuple(sorted({round(2 ** (half_octaves / 2)) for half_octaves in range(19)}))
OCTAVES = tuple(scale for scale in SCALES if scale.bit_count() == 1)


class Bank(NamedTuple):
    """Filters that are computed together, at the scales that fit `fits` times into a series."""

    taps: dict[str, tuple[float, ...]]
    scales: tuple[int, ...]
    fits: int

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


def filtered(rows: Floats, bank: Bank) -> Iterator[Array]:
    """(rows, filters, time) at each scale that fits, in one array that the next overwrites."""
    length, scales = rows.shape[1], bank.scales_of(rows.shape[1])
    margin = _MOST_TAPS // 2 * scales[-1] + 1
    sums = rows.take(np.arange(-margin - 1, length + margin), axis=1, mode="clip").cumsum(axis=1)
    taps = np.array([[*it, *[0] * (_MOST_TAPS - len(it))] for it in bank.taps.values()], float)
    counts = np.count_nonzero(taps, axis=1)
    values = np.empty((len(rows), len(taps), length), np.float32)
    for scale in scales:
        _filter(sums, margin, taps, counts, scale, values)
        yield values


@kernel
def _filter(
    sums: Floats, margin: int, taps: Floats, counts: Ints, scale: int, values: Array
) -> None:
    """`sums[row, margin + t]` is the running sum of the values before step t."""
    length, width, reach = values.shape[2], max(scale // 2, 1), _MOST_TAPS // 2 * scale - scale // 2
    means = np.empty(length + 2 * reach)
    for row in range(len(sums)):
        starts = sums[row, margin - reach - width // 2 :]
        ends = starts[width:]
        for t in range(len(means)):
            means[t] = (ends[t] - starts[t]) / width
        for which in range(len(taps)):
            w, out, span = taps[which], values[row, which], (counts[which] - 1) * scale
            a = means[reach - span // 2 :]
            # Six taps, spelt out, make one loop of vector instructions. Spare ones weigh nothing.
            b, c, d = a[min(scale, span) :], a[min(2 * scale, span) :], a[min(3 * scale, span) :]
            e, f = a[min(4 * scale, span) :], a[span:]
            w0, w1, w2, w3, w4, w5 = w[0], w[1], w[2], w[3], w[4], w[5]
            for t in range(length):
                out[t] = w0 * a[t] + w1 * b[t] + w2 * c[t] + w3 * d[t] + w4 * e[t] + w5 * f[t]
