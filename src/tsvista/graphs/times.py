"""A channel at irregular times, which are numbers, dates or durations."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.choices import Missing
from tsvista.series.cleaning import cleaned, interpolated
from tsvista.series.forms import channel_with_gaps
from tsvista.series.frames import is_frame
from tsvista.series.options import GUESS, TableOptions
from tsvista.series.series import Series
from tsvista.series.values.numbers import as_array, to_floats

_AS_GIVEN = TableOptions(time="none")  # the times belong to the rows as they stand
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def timed_channel(data: Any, times: Any, missing: Missing) -> tuple[Series, Floats]:
    """Check a channel and its times. Return it labelled by them, and the times as numbers."""
    given = channel_with_gaps(data, _AS_GIVEN if is_frame(data) or hasattr(data, "iloc") else GUESS)
    labels, numbers = _as_times(times, given.length)
    series = cleaned(Series(given.values, given.channels, given.origins, labels), missing=missing)
    if missing == "error" or (known := np.isfinite(given.values[0])).all():
        return series, numbers
    if missing == "drop":
        return series, frozen(numbers[known])
    return replace(series, values=frozen([interpolated(given.values[0], numbers)])), numbers


def _as_times(times: Any, length: int) -> tuple[Any, Floats]:
    # A pandas index stays as it is, since NumPy would make an object of each date with a zone.
    dated = getattr(getattr(times, "dtype", None), "kind", None) == "M"
    labels = times if dated else as_array(times)
    if labels.shape != (length,):
        got = f"shape {labels.shape}" if labels.shape else f"{times!r:.40}"
        raise ValueError(f"times must hold one time for each of {length:,} values, but got {got}")
    if labels.dtype.kind in "mMOU":
        labels = _as_index(labels)
    if labels.dtype.kind in "mM":
        numbers = _seconds(labels)
    else:
        labels = np.array(labels)
        numbers = to_floats(labels, "times")[0]
    _check_rising(numbers, labels)
    return labels, frozen(numbers)


def _as_index(times: Any) -> Any:
    import pandas as pd

    index = pd.Index(times, copy=True)
    if index.dtype.kind in "mM":  # also from Arrow's types
        return (pd.DatetimeIndex if index.dtype.kind == "M" else pd.TimedeltaIndex)(index)
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if index.inferred_type in ("date", "datetime"):  # of several zones, or without a clock time
        return pd.to_datetime(index, utc=getattr(index[0], "tzinfo", None) is not None)
    if index.inferred_type == "string":
        raise ValueError(f"times holds text, such as {index[0]!r}; pass pandas.to_datetime(times)")
    return index


def _seconds(index: Any) -> Floats:
    """Seconds since the earliest, subtracted in integers so that no tick is lost."""
    if index.hasnans:
        return np.where(index.isna(), np.nan, 0.0)
    ticks: Array = (index.asi8 - index.asi8.min()).view(np.uint64)
    per_second = _TICKS_PER_SECOND[index.unit]
    common = math.gcd(int(np.gcd.reduce(ticks)), per_second)
    return (ticks // common) / (per_second // common)


def _check_rising(numbers: Floats, labels: Any) -> None:
    rises = numbers[1:] > numbers[:-1]
    if np.count_nonzero(rises) == len(rises) and -math.inf < numbers[0] <= numbers[-1] < math.inf:
        return
    if not (finite := np.isfinite(numbers)).all():
        at = int(finite.argmin())
        raise ValueError(f"times has {labels[at]} at position {at}; every value needs a time")
    at = int(rises.argmin()) + 1
    raise ValueError(
        f"times must rise, but {labels[at]} at position {at} follows {labels[at - 1]}; "
        "sort the series by time, and merge values that share a time"
    )
