"""The shortest decimal of each float32. Apart from `decimals`, so that only they load Numba."""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.kernels.compile import kernel

_MOST_DIGITS, _FEWEST_DIGITS = 9, 6
_REACH = 60
_POWERS = np.array([float(f"1e{power}") for power in range(-_REACH, _REACH + 1)])
_EXPONENTS = np.arange(256) - 127  # a float32's binary exponent, by its bits
_DECADES = np.floor(_EXPONENTS * np.log10(2)).astype(np.int64)


def shortest_decimals(singles: Array) -> Floats:
    """Each result is the double nearest to its decimal; beyond 1e-14 and 1e27, next to that."""
    flat = frozen(singles, np.float32).reshape(-1)
    wide = np.empty(singles.shape)
    _shorten(flat, flat.view(np.uint32), wide.reshape(-1))
    return wide


@kernel
def _shorten(singles: Array, bits: Array, wide: Floats) -> None:
    for at in range(len(singles)):
        value = best = np.float64(singles[at])
        decade = _DECADES[bits[at] >> 23 & 255]
        decade += abs(value) >= _POWERS[np.uint64(_REACH + decade + 1)]
        for digits in range(_MOST_DIGITS, _FEWEST_DIGITS - 1, -1):
            places = digits - 1 - decade
            unit = _POWERS[np.uint64(_REACH + abs(places))]
            rounded = np.rint(value * unit) / unit if places >= 0 else np.rint(value / unit) * unit
            best = rounded if np.float32(rounded) == singles[at] else best
        wide[at] = best
