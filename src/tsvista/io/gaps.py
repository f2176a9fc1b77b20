"""Finding the gaps in a recording, including those that a number such as -999 stands for."""

import contextlib
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tsvista._runtime.arrays import Floats, frozen
from tsvista.io.contents import Recording
from tsvista.io.options import ReadOptions
from tsvista.series.cleaning import all_finite, cleaned
from tsvista.series.series import Series

_NINES = (999, 9999, 99999, 999999, 99.99, 999.9, 999.99, 9999.9, 9999.99, 99999.9)
_FILL_VALUES = (1e20, 1e30, 1e34, 1e36, 1e37, 9.9e37, 9.96921e36, 9.969209968386869e36)
USUAL_MARKERS = frozenset(
    {sign * float(size) for size in _NINES + _FILL_VALUES for sign in (1, -1)}
    | {-99.0, -99.9, -200.0, -999.25, -6999.0, -7999.0, -8888.0}
)


def checked_series(recording: Recording, options: ReadOptions, clean: bool) -> Series:
    """Turn marked values into gaps, refuse what needs the user's word, and clean if asked to."""
    try:
        return _checked(recording, options, clean)
    except ValueError as error:
        if recording.key is None:
            raise
        raise ValueError(f"case {recording.key!r}: {error}") from None


def _checked(recording: Recording, options: ReadOptions, clean: bool) -> Series:
    series = recording.series
    if marked := _numbers(options.na):
        values = np.where(np.isin(series.values, list(marked)), np.nan, series.values)
        series = replace(series, values=frozen(values))
    lowest, highest = series.values.min(axis=1), series.values.max(axis=1)
    has_gaps = not (all_finite(lowest) and all_finite(highest))
    if has_gaps:
        if (is_infinite := np.isinf(series.values)).any():
            series = replace(series, values=frozen(np.where(is_infinite, np.nan, series.values)))
        lowest, highest = np.fmin.reduce(series.values, 1), np.fmax.reduce(series.values, 1)
    suspects = USUAL_MARKERS - _numbers(options.not_na) if options.not_na else USUAL_MARKERS
    for channel, ends in enumerate(zip(lowest.tolist(), highest.tolist(), strict=True)):
        for end in ends:
            if end in suspects and _lies_far_outside(end, series.values[channel]):
                place = recording.place(channel, int((series.values[channel] == end).argmax()))
                number = repr(end).removesuffix(".0")
                raise ValueError(
                    f"{number} in {place}, is a usual mark for a gap and lies far from the other "
                    f"values; pass --na {number} with --missing drop or interpolate if it is a "
                    f"gap, or --not-na {number} if it is data"
                )
    if has_gaps and options.missing == "error":
        gaps = np.isnan(series.values)
        step = int(gaps.any(axis=0).argmax())
        place = recording.place(int(gaps[:, step].argmax()), step)
        raise ValueError(
            f"a value is missing or infinite in {place} ({int(gaps.sum()):,} in all); "
            "pass --missing drop or --missing interpolate"
        )
    if not clean or options.missing == "keep" or not (has_gaps or options.transform):
        return series
    if options.transform == "log_return" and not any(series.origins) and (lowest <= 0).any():
        channel = int((lowest <= 0).argmax())
        step = int((series.values[channel] <= 0).argmax())
        raise ValueError(
            f"log returns need positive values, but {recording.place(channel, step)} is "
            f"{series.values[channel, step]:g}; pass --transform diff, or --exclude the column"
        )
    return cleaned(series, missing=options.missing, transform=options.transform)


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
        return marker < 0 and -marker not in channel
    lowest, highest = float(others.min()), float(others.max())
    if marker > 0:
        return marker - highest > 2 * (highest - lowest) and (lowest < highest or len(others) > 4)
    if marker == -200 and np.nanmax(channel) == 200:  # the two limits of a clipped sensor
        return False
    return lowest - marker > 2 * (highest - lowest) or lowest > marker / 10
