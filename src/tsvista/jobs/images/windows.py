"""Cutting recordings into windows, and windows into the sides of a split by time."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Ints
from tsvista._runtime.checks import check_count
from tsvista.series.series import Series
from tsvista.series.times import Duration
from tsvista.series.windows import Windows

_SIDES = {0: (), 1: ("train", "test"), 2: ("train", "val", "test")}


@dataclass(frozen=True)
class Cutting:
    """Without a window, each recording is taken whole."""

    window: int | None = None
    step: int | None = None
    split: tuple[float, ...] = ()
    """The share of each recording for training, and perhaps that for validation."""
    split_at: tuple[str, ...] = ()
    """The times at which the later sides begin."""
    gap: int = 0
    """How many steps are left unused where each later side begins."""
    min_coverage: float = Windows.min_coverage
    max_gap: float | Duration | None = None

    def __post_init__(self) -> None:
        for name, value in (("the window", self.window), ("the step", self.step)):
            check_count(name, 1 if value is None else value)
        if self.window is None and (self.step or self.split or self.split_at):
            raise ValueError("a step or a split by time needs a window; pass window=")
        if (self.split and self.split_at) or len(self.split or self.split_at) > 2:
            raise ValueError("pass one or two shares as split=, or one or two times as split_at=")
        if not all(share > 0 for share in self.split) or sum(self.split) >= 1:
            raise ValueError("split= takes shares that add up to less than 1, such as 0.8")
        if check_count("the gap", self.gap, 0) and not self.sides:
            raise ValueError("a gap lies between the sides of a split; pass split=")

    @property
    def sides(self) -> tuple[str, ...]:
        return _SIDES[len(self.split or self.split_at)]

    def starts(self, series: Series) -> Ints:
        """The first step of each window. A recording that is too short gets one, to be listed."""
        if self.window is None or self.window > series.length:
            return np.zeros(1, np.intp)
        windows = Windows(self.window, self.step or self.window, self.min_coverage, self.max_gap)
        return windows.cut(replace(series, label=None)).starts

    def cuts(self, series: Series) -> list[int]:
        """The first step of each side after the first."""
        if not self.split_at:
            return [round(share * series.length) for share in accumulate(self.split)]
        index = pd.Index(series.labels)
        times = [_as_time(text, index) for text in self.split_at]
        if any(later <= earlier for earlier, later in pairwise(times)):
            raise ValueError("the times of split_at= must rise")
        if not index.is_monotonic_increasing:
            raise ValueError("split_at= needs times that rise")
        return [int(index.searchsorted(time)) for time in times]

    def side(self, cuts: list[int], start: int, stop: int) -> str | None:
        """The side that wholly holds the steps from `start` up to `stop`, if there is one."""
        at = bisect_right(cuts, start)
        if (at < len(cuts) and stop > cuts[at]) or (at and start < cuts[at - 1] + self.gap):
            return None
        return self.sides[at]


def time_texts(series: Series, steps: list[int]) -> list[str]:
    """The times of these steps, written the same way wherever they lie in the recording."""
    index = series.index
    if index is None:
        return list(map(str, steps))
    if isinstance(index, pd.DatetimeIndex) and index.tz is None and index.is_normalized:
        return [str(time.date()) for time in index[steps]]
    return [
        " ".join(map(str, time)) if isinstance(time, tuple) else str(time) for time in index[steps]
    ]


def _as_time(text: str, index: pd.Index) -> Any:
    try:
        if isinstance(index, pd.PeriodIndex):
            return pd.Period(text).asfreq(index.freq, how="start")
        if index.dtype.kind == "M":
            # 01/02/2024 could be either of two days.
            time = pd.to_datetime(text, format="ISO8601")
            # Offsets in a file become UTC, so a bare date there could be either of two moments.
            if time.tz or str(index.tz) != "UTC":
                return time if time.tz else time.tz_localize(index.tz)
        if index.dtype.kind == "m":
            return pd.Timedelta(text)
        if index.dtype.kind in "iuf" and np.isfinite(float(text)):
            return int(text) if text.isdecimal() else float(text)
    except ValueError:
        pass
    offset = ", with an offset such as +09:00 or Z" * (getattr(index, "tz", None) is not None)
    raise ValueError(f"split_at={text!r} is not a time like this recording's {index[0]}{offset}")
