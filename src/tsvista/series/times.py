"""What a series' index says about time: where its steps lie, its rate, and its holes."""

import re
from collections.abc import Iterable
from datetime import timedelta
from itertools import pairwise
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.wording import counted
from tsvista.series.series import Series
from tsvista.series.values.patterns import is_whole

Duration: TypeAlias = str | timedelta | np.timedelta64

_STEPS_IN_A_HOLE = 10
_SAMPLE = 1001


def positions_of(series: Series) -> Floats | None:
    """The times as numbers from the first, with months equally long; None if rows just count."""
    ticks = _ticks(series)
    if ticks is None:
        return None
    if ticks.dtype.kind == "M" and _is_monthly(series.index):
        ticks = np.asarray(series.index.year * 12 + series.index.month)
    return (ticks - ticks[0]).astype(np.float64)


def times_of(series: Series) -> Floats:
    """The times at which a graph's points are to stand, with dates as seconds from the first."""
    ticks = _ticks(series)
    if ticks is None or not (ticks[1:] > ticks[:-1]).all():
        raise ValueError(
            "use_times= needs a time column whose times never repeat; name it with time="
        )
    return (
        (ticks - ticks[0]) / np.timedelta64(1, "s")
        if ticks.dtype.kind in "mM"
        else ticks.astype(float)
    )


def seconds_of(series: Series) -> Floats | None:
    """The seconds from the first step to each, if the index has a unit of time."""
    ticks = _ticks(series)
    if ticks is None:
        return None
    if ticks.dtype.kind in "mM":
        return (ticks - ticks[0]) / np.timedelta64(1, "s")
    unit = _seconds_per_unit(series)
    return None if unit is None else (ticks - ticks[0]) * unit


def rate_of(series: Series, given: float | None = None) -> float | None:
    """The samples in a second: as given, as the source says, or by the index's usual step."""
    if given or series.rate:
        return given or series.rate
    series = series.with_gaps or series
    seconds = seconds_of(series.at(slice(_SAMPLE))) if series.is_timed else None
    if seconds is None or not seconds[-1] > 0:
        return None
    steps = np.diff(seconds)
    # Stamps may be rounded, or shared by a packet of samples, so take the mean between the holes.
    return float(f"{1 / steps[steps < 1.75 * _usual(steps)].mean():.9g}")


def common_rate(rates: Iterable[float | None]) -> float | None:
    """The first of some rates, if all are known and much the same."""
    first, *others = [*rates] or [None]
    return first if first and all(it and is_same_rate(it, first) for it in others) else None


def is_same_rate(one: float, other: float) -> bool:
    """Whether two rates differ by no more than clocks and rounded stamps do."""
    return abs(one - other) <= 0.01 * other


def is_even(times: Floats, rate: float) -> bool:
    """Whether no time lies half a step off the grid, or a packet, if samples share times."""
    packet = len(times) / (1 + np.count_nonzero(np.diff(times)))
    drift = abs(times - np.linspace(0, times[-1], len(times))).max() * rate
    return bool(drift < (packet if packet > 1.5 else 0.45))


def even_rate(times: Floats) -> float:
    """The rate of evenly spaced seconds from 0, without the noise of their last digits."""
    return float(f"{(len(times) - 1) / times[-1]:.9g}")


def stretches(series: Series, max_gap: float | Duration | None) -> list[range]:
    """The runs of steps that no hole longer than `max_gap` parts.

    A plain number is in the units of the time column or, where that holds dates, in usual steps.
    """
    if max_gap is None or (series.rate and not series.is_timed):
        return [range(series.length)]
    ticks = _ticks(series)
    if ticks is None:
        raise ValueError("max_gap= needs the time of each row; name its column with time=")
    steps, has_unit = np.diff(ticks), ticks.dtype.kind in "mM"
    limit: Any = max_gap
    if not isinstance(max_gap, Real):
        limit = as_seconds(max_gap, "max_gap")
        steps = np.diff(_in_seconds(series))
    elif not max_gap > 0:
        raise ValueError(f"max_gap= must be positive, not {max_gap!r}")
    elif has_unit and len(steps):
        steps = np.rint(steps / _usual(steps))
    is_hole = steps > limit * (1 + 1e-9)
    return [range(*ends) for ends in pairwise([0, *(np.flatnonzero(is_hole) + 1), series.length])]


def holes_in(series: Series) -> str | None:
    """Words for the places where far more time passes between rows than usual, if there are any."""
    ticks = _ticks(series)
    if ticks is None or len(ticks) < 4:
        return None
    steps = np.diff(ticks.view(np.int64) if ticks.dtype.kind in "mM" else ticks)
    largest, limit = int(steps.argmax()), _STEPS_IN_A_HOLE * _usual(steps)
    if not steps[largest] > limit > 0:
        return None
    count, (start, end) = int((steps > limit).sum()), series.index[largest : largest + 2]
    return f"{counted(count, 'hole')} in time, {'the largest ' * (count > 1)}from {start} to {end}"


def as_seconds(duration: Any, option: str) -> float:
    """The length of a duration such as "30s" or "90d"."""
    import pandas as pd

    try:
        is_text = isinstance(duration, str)
        seconds = pd.Timedelta(_spelled_for_pandas(duration) if is_text else duration).value / 1e9
    except (ValueError, OverflowError):
        seconds = 0
    if not seconds > 0:
        raise ValueError(
            f"{option}= takes a number, or a duration such as '500ms', '30s', '5min', '2h', '90d' "
            f"or '4w'; not {duration!r}"
        )
    return seconds


def _seconds_per_unit(series: Series) -> float | None:
    """The unit of a time column of plain numbers. Fractions under a bare `time` are seconds."""
    from tsvista.series.tables.names import hints, seconds_in_unit

    name = str(series.index.name)
    is_bare = name.lower() == hints(name).words and name.lower() in (
        "time",
        "t",
        "timestamp",
        "times",
    )
    return seconds_in_unit(name) or (
        1.0 if is_bare and not is_whole(np.asarray(series.index)) else None
    )


def _in_seconds(series: Series) -> Floats:
    if (seconds := seconds_of(series)) is None:
        raise ValueError("the time column states no unit, so give max_gap= as a number")
    return seconds


def _spelled_for_pandas(text: str) -> str:
    if not re.search("[a-zµ:]", text, re.IGNORECASE) or re.search(r"\d\s*[mM]$", text):
        raise ValueError  # pandas would take nanoseconds, and minutes where months may be meant
    return re.sub(r"(?<=[\d ])[dw]\b", lambda unit: unit[0].upper(), text)


def _ticks(series: Series) -> Array | None:
    index = series.index
    if not series.is_timed or index.nlevels > 1:
        return None
    if hasattr(index, "to_timestamp"):
        index = index.to_timestamp()
    if getattr(index, "tz", None) is not None:
        index = index.tz_convert(None)
    ticks = np.asarray(index)
    return ticks if ticks.dtype.kind in "iufmM" else None


def _usual(steps: Array) -> Any:
    sample = np.sort(steps[:: len(steps) // _SAMPLE + 1])
    sample = sample[sample.astype(bool)] if sample.astype(bool).any() else sample
    return sample[(len(sample) - 1) // 2]


def _is_monthly(index: Any) -> bool:
    return bool((index.day == index.day[0]).all() or (index.day == index.days_in_month).all()) and (
        len(set(zip(index.year, index.month, strict=True))) == len(index)
    )
