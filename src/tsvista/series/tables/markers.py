"""Numbers such as -999 that stand for gaps."""

import contextlib
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.choices import MIN_COVERAGE
from tsvista.series.options import TableOptions

_NINES = (999, 9999, 99999, 999999, 99.99, 999.9, 999.99, 9999.9, 9999.99, 99999.9)
_FILL_VALUES = (1e20, 1e30, 1e34, 1e36, 1e37, 9.9e37, 9.96921e36, 9.969209968386869e36)
_ENDS_OF_INTEGERS = (2**15 - 1, 2**15, 2**16 - 1, 2**23, 2**31 - 1, 2**31, 2**32 - 1)
USUAL_MARKERS = frozenset(
    {sign * float(size) for size in _NINES + _FILL_VALUES + _ENDS_OF_INTEGERS for sign in (1, -1)}
    | {-99.0, -99.9, -200.0, -999.25, -6999.0, -7999.0, -8888.0}
)


def without_markers(
    values: Floats, channels: Iterable[int], options: TableOptions, place: Callable[[int, int], str]
) -> Floats:
    """Turn `options.na` into gaps, and refuse what looks like another mark in these channels."""
    if marked := _numbers(options.na):
        values = frozen(np.where(np.isin(values, list(marked)), np.nan, values))
    lowest, highest = np.fmin.reduce(values, 1).tolist(), np.fmax.reduce(values, 1).tolist()
    if np.inf in highest or -np.inf in lowest:
        values = frozen(np.where(np.isinf(values), np.nan, values))
        return without_markers(values, channels, options, place)
    suspects = USUAL_MARKERS - _numbers(options.not_na) if options.not_na else USUAL_MARKERS
    for channel in channels:
        for end in (lowest[channel], highest[channel]):
            if end in suspects and _lies_far_outside(end, values[channel]):
                number = repr(end).removesuffix(".0")
                is_rare = (values != end).all(axis=0).mean() >= MIN_COVERAGE
                filling = ", missing='interpolate'" * bool(is_rare and options.missing == "error")
                raise ValueError(
                    f"{number} in {place(channel, int((values[channel] == end).argmax()))}, is a "
                    f"usual mark for a gap and lies far from the other values; pass na={number}"
                    f"{filling} if it is a gap, or not_na={number} if it is data"
                )
    return values


def is_all_marker(values: Array) -> bool:
    """Whether a column holds one negative mark throughout, as that of a dead sensor does."""
    first = float(values[0])
    return (
        first < 0 and first in USUAL_MARKERS and len(values) > 1 and bool((values == first).all())
    )


@lru_cache(maxsize=16)
def _numbers(texts: tuple[str, ...]) -> frozenset[float]:
    numbers = set()
    for text in texts:
        with contextlib.suppress(ValueError):
            numbers.add(float(text.replace(",", ".")))
    return frozenset(numbers)


def _lies_far_outside(marker: float, channel: Floats) -> bool:
    """Whether the lowest or highest value of a channel is too far from the rest to be data."""
    others = channel[~np.isin(channel, list(USUAL_MARKERS)) & ~np.isnan(channel)]
    if not len(others):
        return marker < 0 and not (np.abs(channel + marker) <= 1).any()
    lowest, highest = float(others.min()), float(others.max())
    if marker > 0:
        return marker - highest > 2 * (highest - lowest) and (lowest < highest or len(others) > 4)
    if marker == -200 and np.nanmax(channel) == 200:  # the two limits of a clipped sensor
        return False
    return lowest - marker > 2 * (highest - lowest) or lowest > marker / 10
