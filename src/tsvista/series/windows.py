"""Sliding windows over time."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_count
from tsvista._runtime.choices import MIN_COVERAGE
from tsvista.series.series import Series, Spans
from tsvista.series.times import Duration, stretches


class Cut(NamedTuple):
    """Windows of one series."""

    width: int
    starts: Ints
    labels: list[Any] | None = None
    """Each window's label, where that changes within the series."""
    n_mixed: int = 0
    """The windows that were skipped, since no one label holds throughout them."""

    def pieces(self, size: int) -> Iterator["Cut"]:
        """So many windows at a time."""
        for at in range(0, max(len(self.starts), 1), size):
            labels = None if self.labels is None else self.labels[at : at + size]
            yield Cut(self.width, self.starts[at : at + size], labels, self.n_mixed * (at == 0))


@dataclass(frozen=True)
class Windows:
    """`tsvista.rolling_features` describes each of these."""

    window: int
    step: int = 1
    min_coverage: float = MIN_COVERAGE
    max_gap: float | Duration | None = None

    def __post_init__(self) -> None:
        check_count("window", self.window)
        check_count("step", self.step)
        if not (isinstance(self.min_coverage, Real) and 0 <= self.min_coverage <= 1):
            raise ValueError(f"min_coverage= is a share from 0 to 1, not {self.min_coverage!r}")

    def starts(self, series: Series) -> Ints:
        """The first step of each whole window. They begin anew after each hole in time."""
        runs = stretches(series, self.max_gap)
        return np.concatenate(
            [np.arange(it.start, it.stop - self.window + 1, self.step) for it in runs]
        )

    def cut(self, series: Series) -> Cut:
        """The windows that have one label each. A series too short for any window is refused."""
        starts = self.starts(series)
        if not len(starts):
            longest = max(map(len, stretches(series, self.max_gap)))
            what = "series" if longest == series.length else "longest stretch without a hole,"
            raise ValueError(
                f"the window of {self.window:,} steps is longer than the {what} of {longest:,}"
            )
        if not isinstance(series.label, Spans):
            return Cut(self.window, starts)
        spans = series.label.holding(starts, self.window)
        labels = [series.label.labels[span] for span in spans[spans >= 0]]
        return Cut(self.window, starts[spans >= 0], labels, int((spans < 0).sum()))


def is_covered(values: Floats, missing: str, min_coverage: float, least: int) -> bool:
    """Whether enough of a window's rows have values, for this way of dealing with its gaps."""
    known = np.isfinite(values)
    usable = known.all(axis=0).sum() if missing == "drop" else known.sum(axis=1).min()
    return bool(usable >= least and usable / values.shape[1] >= min_coverage)
