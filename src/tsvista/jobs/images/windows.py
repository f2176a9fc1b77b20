"""Cutting recordings into windows, and windows into the sides of a split by time."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.checks import check_count
from tsvista.series.series import Series
from tsvista.series.times import Duration, rate_of
from tsvista.series.windows import Cut, Windows, in_steps, is_count

_SIDES = {0: (), 1: ("train", "test"), 2: ("train", "val", "test")}


@dataclass(frozen=True)
class Cutting:
    """Without a window, each recording is taken whole."""

    window: int | Duration | None = None
    step: int | Duration | None = None
    split: tuple[float, ...] = ()
    """The share of each recording for training, and perhaps that for validation."""
    split_at: tuple[str, ...] = ()
    """The times at which the later sides begin."""
    gap: int | Duration = 0
    """How many steps are left unused where each later side begins."""
    min_coverage: float = Windows.min_coverage
    max_gap: float | Duration | None = None

    def __post_init__(self) -> None:
        _ = self.windows
        if self.window is None and (self.step or self.split or self.split_at):
            raise ValueError("a step or a split by time needs a window; pass window=")
        if (self.split and self.split_at) or len(self.split or self.split_at) > 2:
            raise ValueError("pass one or two shares as split=, or one or two times as split_at=")
        if not all(share > 0 for share in self.split) or sum(self.split) >= 1:
            raise ValueError("split= takes shares that add up to less than 1, such as 0.8")
        if (not is_count(self.gap) or check_count("the gap", self.gap, 0)) and not self.sides:
            raise ValueError("a gap lies between the sides of a split; pass split=")

    @property
    def sides(self) -> tuple[str, ...]:
        return _SIDES[len(self.split or self.split_at)]

    @property
    def windows(self) -> Windows | None:
        step = self.window if self.step is None else self.step
        return (
            None
            if self.window is None
            else Windows(self.window, step, self.min_coverage, self.max_gap)
        )

    def bounds(self, series: Series) -> Cut:
        """The windows. A recording that has none, or is too short for one, is its own."""
        cut = self.windows and self.windows.bounds(series)
        return (
            cut if cut and len(cut.starts) else Cut(np.zeros(1, np.intp), np.array([series.length]))
        )

    def cuts(self, series: Series) -> list[int]:
        """The first step of each side after the first."""
        if not self.split_at:
            return [round(share * series.length) for share in accumulate(self.split)]
        index = pd.Index(series.labels_at(slice(None)))
        times = [_as_time(text, index) for text in self.split_at]
        if any(later <= earlier for earlier, later in pairwise(times)):
            raise ValueError("the times of split_at= must rise")
        if not index.is_monotonic_increasing:
            raise ValueError("split_at= needs times that rise")
        return [int(index.searchsorted(time)) for time in times]

    def gap_in(self, series: Series) -> float:
        """The gap as a number of steps."""
        return in_steps(self.gap, "gap", rate_of(series))

    def side(self, cuts: list[int], gap: float, start: int, stop: int) -> str | None:
        """The side that wholly holds the steps from `start` up to `stop`, if there is one."""
        at = bisect_right(cuts, start)
        if (at < len(cuts) and stop > cuts[at]) or (at and start < cuts[at - 1] + gap):
            return None
        return self.sides[at]


def time_texts(series: Series, steps: list[int]) -> list[str]:
    """The times of these steps, written the same way wherever they lie in the recording."""
    index = series.index
    if not isinstance(index, pd.Index):
        return list(map(str, series.labels_at(np.array(steps)).tolist()))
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
