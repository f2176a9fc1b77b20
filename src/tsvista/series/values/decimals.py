"""Keeping numbers as they were typed, so that values equal on paper stay tied."""

from functools import cache

import numpy as np

from tsvista._runtime.arrays import Array, Floats

_LARGEST_EXACT_POWER = 22
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_LARGEST_EXACT_POWER + 1)])


def round_to_digits(values: Floats, digits: int, magnitudes: Floats | None = None) -> Floats:
    """Round to `digits` significant digits of `magnitudes` (by default, of the values).

    Each result is the double nearest to its decimal. Values too large or small for that to be
    possible stay as they are.
    """
    with np.errstate(all="ignore"):
        sizes = np.abs(values if magnitudes is None else magnitudes)
        places = digits - 1 - np.floor(np.log10(sizes))
        possible = np.abs(places) <= _LARGEST_EXACT_POWER
        unit = _POWERS_OF_TEN[np.where(possible, np.abs(places), 0).astype(np.intp)]
        rounded = np.where(
            places >= 0, np.rint(values * unit) / unit, np.rint(values / unit) * unit
        )
    return np.where(possible, rounded, values)


def without_rounding_noise(results: Floats, magnitudes: Floats) -> Floats:
    """Clean the results of arithmetic on numbers of these magnitudes: 0.3 - 0.2 becomes 0.1.

    A result that is not within rounding error of a short decimal stays as it is.
    """
    rounded = round_to_digits(results, 13, magnitudes)
    with np.errstate(invalid="ignore"):
        is_noise = np.abs(rounded - results) <= 2 * np.finfo(float).eps * np.abs(magnitudes)
    exact = (results == np.rint(results)) & (magnitudes == np.rint(magnitudes))
    return np.where(is_noise & ~exact, rounded, results)


def widen(narrow: Array) -> Floats:
    """Convert float32 or float16 through the shortest decimal: float32(0.1) becomes 0.1."""
    if narrow.dtype.itemsize == 2:
        return _half_precision_decimals()[narrow.astype(np.float16).view(np.uint16)]
    from tsvista.series.values.shortest import shortest_decimals

    return shortest_decimals(narrow)


@cache
def _half_precision_decimals() -> Floats:
    return np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(str).astype(np.float64)
