"""Sliding windows over time, counted in rows or in durations."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Number, Real
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_count, check_rate
from tsvista._runtime.choices import MIN_COVERAGE
from tsvista.series.series import Series, Spans
from tsvista.series.times import Duration, as_seconds, rate_of, seconds_of, stretches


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

    def _in_stretch(self, series: Series, steps: range) -> tuple[Ints, Ints]:
        has_durations = not (is_count(self.window) and is_count(self.stride))
        rate = rate_of(series, self.rate) if has_durations else None
        if rate and not (self.rate or series.rate):
            times = seconds_of(series.at(slice(steps.start, steps.stop)))
            assert times is not None
            if not _is_even(times, rate):
                starts, stops = self._by_the_clock(times, rate)
                return starts + steps.start, stops + steps.start
            rate = (len(times) - 1) / times[-1] if len(times) > 1000 else rate
        width, stride = (
            round(in_steps(self.window, "window", rate)),
            in_steps(self.stride, "step", rate),
        )
        starts = np.rint(np.arange((len(steps) - width) // stride + 2) * stride).astype(np.intp)
        starts = steps.start + starts[starts + width <= len(steps)]
        return starts, starts + width

    def _by_the_clock(self, times: Floats, rate: float) -> tuple[Ints, Ints]:
        """At uneven times, a window holds the rows that fall in it. Sparse ones are left out."""
        slack = 0.01 / rate
        if is_count(self.stride):
            begins = times[:: self.stride]
        else:
            begins = np.arange(0, times[-1] + slack, max(as_seconds(self.stride, "step"), 1 / rate))
        starts = np.searchsorted(times, begins - slack)
        if is_count(self.window):
            starts = np.unique(starts[starts + self.window <= len(times)])
            return starts, starts + self.window
        ends = begins + as_seconds(self.window, "window")
        bounds = np.stack([starts, np.searchsorted(times, ends - slack)])[
            :, ends <= times[-1] + 1 / rate + slack
        ]
        starts, stops = np.unique(bounds[:, bounds[1] > bounds[0]], axis=1)
        is_full = (
            stops - starts >= self.min_coverage * np.median(stops - starts)
            if len(starts)
            else slice(None)
        )
        return starts[is_full], stops[is_full]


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


def _is_even(times: Floats, rate: float) -> bool:
    """Whether no time lies half a step off the grid, or a packet, if samples share times."""
    packet = len(times) / (1 + np.count_nonzero(np.diff(times)))
    drift = abs(times - np.linspace(0, times[-1], len(times))).max() * rate
    return bool(drift < (packet if packet > 1.5 else 0.45))


def is_count(span: Any) -> bool:
    """Whether a window or a step is a number of rows, and no duration."""
    return isinstance(span, Number) and not isinstance(span, np.timedelta64)


def is_covered(values: Floats, missing: str, min_coverage: float, least: int) -> bool:
    """Whether enough of a window's rows have values, for this way of dealing with its gaps."""
    known = np.isfinite(values)
    usable = known.all(axis=0).sum() if missing == "drop" else known.sum(axis=1).min()
    return bool(usable >= least and usable / values.shape[1] >= min_coverage)
