"""Windows of a series whose rows arrive in chunks. Only rows that a window still needs are kept."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tsvista._runtime.arrays import frozen
from tsvista.series.series import Series
from tsvista.series.times import even_rate, is_even, rate_of, seconds_of, stretches
from tsvista.series.windows import Cut, Grid, Windows, distinct, in_steps, is_count


class Arriving:
    def __init__(self, windows: Windows) -> None:
        self._windows, self._chunks = windows, list[Series]()
        self.grid: Grid | None = None
        """It is settled by the first window."""
        self.rate, self.n_rows, self._waits = windows.rate, 0, False
        self._begin()

    def push(self, chunk: Series) -> Iterator[tuple[Series, Cut]]:
        """Take a chunk, and give the windows that it completes, with rows that hold them."""
        if not chunk.is_timed:
            chunk = replace(chunk, index=np.arange(self.n_rows, self.n_rows + chunk.length))
        elif self._chunks and chunk.index[0] < self._chunks[-1].index[-1]:
            raise ValueError(
                f"time runs backwards, from {self._chunks[-1].index[-1]} to {chunk.index[0]}; rows "
                "that arrive one by one must be in order"
            )
        parts, is_first = [range(chunk.length)], True
        if self._windows.max_gap is not None:
            before = [it.at(slice(-1, None)) for it in self._chunks[-1:]]
            found = stretches(joined([*before, chunk]), self._windows.max_gap)
            parts = [range(max(it.start - len(before), 0), it.stop - len(before)) for it in found]
        self.n_rows += chunk.length
        for part in parts:
            if not is_first:
                self._begin()
            if part:
                self._chunks.append(chunk.at(slice(part.start, part.stop)).copy())
                self._length += len(part)
                yield from self._complete()
            is_first = False

    def _begin(self) -> None:
        """A stretch, whose first row stays at hand as the origin of its times."""
        self._chunks.clear()
        self._length = self._offset = self._number = self._needed = 0
        self._origin: list[Series] = []
        self._last = (-1, -1)

    def _complete(self) -> Iterator[tuple[Series, Cut]]:
        if self._length < self._needed:
            return
        rows = joined(self._chunks)
        self._chunks, self._origin = [rows], self._origin or [rows.at(slice(1))]
        if (grid := self.grid or self._settle(rows)) is None:
            return
        times = None
        if grid.usual_step:
            index = self._origin[0].index.append(rows.index)
            times = seconds_of(replace(rows, index=index))[1:]  # type: ignore[index]
        starts, stops, is_whole = grid.windows(self._length, times, self._number, self._offset)
        if self._waits:  # at uneven times, only a later row shows that a window is over
            is_whole &= stops < self._length
        done = distinct(starts[is_whole], stops[is_whole], self._last)
        offset, self._number = self._offset, self._number + int(is_whole.sum())
        self._offset = int(starts[~is_whole].min(initial=self._length - 1))
        self._needed = int(stops[~is_whole][:1].sum()) if times is None else 0
        self._chunks = [rows.at(slice(self._offset - offset, None))]
        if len(done[0]):
            self._last = done[0][-1], done[1][-1]
            yield replace(rows, rate=self.rate), Cut(done[0] - offset, done[1] - offset)

    def _settle(self, rows: Series) -> Grid | None:
        windows, times = self._windows, seconds_of(rows)
        if windows.rate or rows.rate or times is None:
            self.rate = windows.rate or rows.rate
            if self.rate or not rows.is_timed or rows.length > 1:
                self.grid = windows.grid(self.rate)
            return self.grid
        rate = rate_of(rows)
        if rate is None:
            return None
        count = round(in_steps(windows.window, "window", rate))
        if not is_count(windows.window):
            count = int(np.searchsorted(times, count / rate - 0.01 / rate))
            count += times[-1] + 1.01 / rate < in_steps(windows.window, "window", rate) / rate
        if rows.length < max(count, 2):
            return None
        times, rate = times[: max(count, 2)], rate_of(rows.at(slice(max(count, 2)))) or rate
        self.rate = even_rate(times) if times[-1] and is_even(times, rate) else rate
        is_exact = np.allclose(np.diff(times) * self.rate, 1, 1e-6)
        spans = np.array(
            [in_steps(it, "window", self.rate) for it in (windows.window, windows.stride)]
        )
        # Whole numbers of exact steps fall alike by rows and by the clock, which also knows holes.
        by_the_clock = np.allclose(spans, np.rint(spans)) if is_exact else not is_even(times, rate)
        self.grid = windows.grid(self.rate, by_the_clock and windows.has_durations)
        is_on_grid = np.allclose(times * rate, np.rint(times * rate), 0, 1e-3)
        self._waits = bool(self.grid.usual_step) and not is_on_grid and not is_count(windows.window)
        return self.grid


def joined(chunks: Sequence[Series]) -> Series:
    """Chunks that follow each other, as one series."""
    first, *others = chunks
    if not others:
        return first
    indexes = [it.index for it in chunks]
    is_plain = isinstance(first.index, np.ndarray)
    return replace(
        first,
        values=frozen(np.concatenate([it.levels for it in chunks], axis=1)),
        origins=(0,) * len(first.channels),
        index=np.concatenate(indexes) if is_plain else first.index.append(indexes[1:]),
    )
