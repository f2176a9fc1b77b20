"""Sliding windows over time, counted in rows or in durations."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from numbers import Number, Real
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_count, check_rate
from tsvista._runtime.choices import MIN_COVERAGE
from tsvista.series.series import Series, Spans
from tsvista.series.times import (
    Duration,
    as_seconds,
    even_rate,
    is_even,
    rate_of,
    seconds_of,
    stretches,
)

NONE_LABELLED = (
    "no window has one label throughout: the labels change more often than window=, or lie outside "
    "the recording"
)


class Cut(NamedTuple):
    """Windows of one series, each from a start up to a stop."""

    starts: Ints
    stops: Ints
    labels: list[Any] | None = None
    """Each window's label, where that changes within the series."""
    n_mixed: int = 0
    """The windows that were skipped, since no one label holds throughout them."""

    @property
    def width(self) -> int:
        """That of the widest."""
        return int((self.stops - self.starts).max(initial=1))

    def pieces(self, size: int) -> Iterator["Cut"]:
        """So many windows at a time."""
        for at in range(0, max(len(self.starts), 1), size):
            some = slice(at, at + size)
            labels = None if self.labels is None else self.labels[some]
            yield Cut(self.starts[some], self.stops[some], labels, self.n_mixed * (at == 0))


@dataclass(frozen=True)
class Windows:
    """`tsvista.rolling_features` describes each of these."""

    window: Any
    step: Any = None
    min_coverage: float = MIN_COVERAGE
    max_gap: float | Duration | None = None
    rate: float | None = None

    def __post_init__(self) -> None:
        for name, value in (
            ("window", self.window),
            ("step", 1 if self.step is None else self.step),
        ):
            check_count(name, value) if is_count(value) else as_seconds(value, name)
        check_rate(self.rate)
        if not (isinstance(self.min_coverage, Real) and 0 <= self.min_coverage <= 1):
            raise ValueError(f"min_coverage= is a share from 0 to 1, not {self.min_coverage!r}")

    @property
    def stride(self) -> Any:
        """The step: by default one row, or a duration's own length."""
        return (1 if is_count(self.window) else self.window) if self.step is None else self.step

    def bounds(self, series: Series) -> Cut:
        """Every whole window. They begin anew after each hole in time."""
        runs = [self._in_stretch(series, it) for it in stretches(series, self.max_gap)]
        starts, stops = map(np.concatenate, zip(*runs, strict=True))
        return Cut(starts, stops)

    def cut(self, series: Series, may_be_short: bool = False) -> Cut:
        """The windows that have one label each. A series too short for any window is refused."""
        starts, stops, *_ = self.bounds(series)
        if not (len(starts) or may_be_short):
            longest = max(map(len, stretches(series, self.max_gap)))
            window = f"{self.window:,} steps" if is_count(self.window) else self.window
            what = "series" if longest == series.length else "longest stretch without a hole,"
            raise ValueError(
                f"the window of {window} is longer than the {what} of {longest:,} steps"
            )
        if not isinstance(series.label, Spans):
            return Cut(starts, stops)
        spans = series.label.holding(starts, stops)
        kept = spans >= 0
        labels = [series.label.labels[span] for span in spans[kept]]
        return Cut(starts[kept], stops[kept], labels, int((~kept).sum()))

    def roughly(self, length: int, rate: float | None) -> tuple[int, int]:
        """About how many windows a series of this length has, and how wide they are."""
        width = round(in_steps(self.window, "window", self.rate or rate))
        return int(
            max(length - width, 0) / in_steps(self.stride, "step", self.rate or rate)
        ) + 1, width

    @property
    def has_durations(self) -> bool:
        return not (is_count(self.window) and is_count(self.stride))

    def grid(self, rate: float | None, by_the_clock: bool = False) -> "Grid":
        """Durations become numbers of rows, unless they go `by_the_clock`."""
        in_rows = Grid(
            round(in_steps(self.window, "window", rate)), in_steps(self.stride, "step", rate)
        )
        if not (by_the_clock and rate):
            return in_rows
        width, stride = (
            it if is_count(it) else timedelta(seconds=max(as_seconds(it, ""), 1 / rate))
            for it in (self.window, self.stride)
        )
        return Grid(width, stride, 1 / rate)

    def _in_stretch(self, series: Series, steps: range) -> tuple[Ints, Ints]:
        rate, times = rate_of(series, self.rate) if self.has_durations else None, None
        if rate and not (self.rate or series.rate):
            times = seconds_of(series.at(slice(steps.start, steps.stop)))
            if times is not None and is_even(times, rate):
                rate, times = even_rate(times) if times[-1] else rate, None
        starts, stops, is_whole = self.grid(rate, times is not None).windows(len(steps), times)
        starts, stops = distinct(starts[is_whole], stops[is_whole])
        return starts + steps.start, stops + steps.start


class Grid(NamedTuple):
    """Where windows lie in a stretch: by rows, or at uneven times by the clock."""

    width: Any
    stride: Any
    usual_step: float = 0
    """In seconds."""

    def windows(
        self, length: int, times: Any = None, first: int = 0, offset: int = 0
    ) -> tuple[Ints, Ints, Array]:
        """Each begun window's start and stop, from number `first` on; and whether it is whole.

        `times` are the seconds since the stretch began, of its rows from `offset` on.
        """
        slack = self.usual_step / 100
        if is_count(self.stride):
            starts = np.rint(np.arange(first, length // self.stride + 1) * self.stride).astype(int)
            starts = starts[starts < length]
            begins = None if times is None else times[starts - offset]
        else:
            stride = self.stride.total_seconds()
            begins = np.arange(first, (times[-1] + slack) // stride + 1) * stride
            starts = offset + np.searchsorted(times, begins - slack)
        if is_count(self.width):
            return starts, starts + self.width, starts + self.width <= length
        ends = begins + self.width.total_seconds() - slack
        return starts, offset + np.searchsorted(times, ends), ends <= times[-1] + self.usual_step


def distinct(starts: Ints, stops: Ints, before: tuple[int, int] = (-1, -1)) -> tuple[Ints, Ints]:
    """Without the windows that are empty, or hold the same rows as the one before."""
    is_new = (np.diff(starts, prepend=before[0]) > 0) | (np.diff(stops, prepend=before[1]) > 0)
    return starts[is_new & (stops > starts)], stops[is_new & (stops > starts)]


def in_steps(span: Any, name: str, rate: float | None) -> float:
    """A window or a step as a number of rows, which for a duration need not be whole."""
    if is_count(span):
        return span
    if rate is None:
        raise ValueError(
            f"{name}={span!r} needs to know how many samples make a second; pass rate=, or "
            "name a time column that has a unit with time="
        )
    if (steps := as_seconds(span, name) * rate) < 0.5:
        raise ValueError(f"{name}={span!r} is shorter than the time between two samples")
    return max(steps, 1)


def windows_of(window: Any, step: Any, min_coverage: float, max_gap: Any) -> Windows | None:
    """The windows of a job, which may have none."""
    if window is None and (step not in (None, 1) or max_gap is not None):
        raise ValueError("step= and max_gap= need a window=")
    return None if window is None else Windows(window, step, min_coverage, max_gap)


def is_count(span: Any) -> bool:
    """Whether a window or a step is a number of rows, and no duration."""
    return isinstance(span, Number) and not isinstance(span, np.timedelta64)


def is_covered(values: Floats, missing: str, min_coverage: float, least: int) -> bool:
    """Whether enough of a window's rows have values, for this way of dealing with its gaps."""
    known = np.isfinite(values)
    usable = known.all(axis=0).sum() if missing == "drop" else known.sum(axis=1).min()
    return bool(usable >= least and usable / values.shape[1] >= min_coverage)
