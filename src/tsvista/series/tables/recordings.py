"""A table whose rows are time steps, to recordings: in time order, split by case and channel."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.wording import counted, spelled
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.series import Series, Spans, default_names, is_too_sparse
from tsvista.series.tables.keys import Keys, keys_of
from tsvista.series.tables.markers import without_markers
from tsvista.series.tables.mixing import refuse_named_keys, refuse_restarts, repeat_error
from tsvista.series.tables.roles import assign_roles
from tsvista.series.tables.time_axis import is_repeat, sorted_rows
from tsvista.series.values.decimals import without_rounding_noise
from tsvista.series.values.numbers import to_floats


class Recording(NamedTuple):
    """One series, with its gaps still in it."""

    key: Any
    """What tells it from the other recordings of its file or frame, or None."""
    series: Series
    place: Callable[[int, int], str]
    """Where the value of a channel at a step came from."""
    side: str | None = None
    """Which of "train", "val" or "test" it belongs to, if the file says."""


class Recordings:
    """A table with a meaning for each column. Iterating gives its series."""

    def __init__(self, table: Table, options: TableOptions, labels: Any = None) -> None:
        """`labels` are those of a frame's rows, which are kept unless a column holds the time."""
        self.table, self.options = table, options
        self.roles = roles = assign_roles(table, options)
        self.notes = table.notes + roles.notes
        self.names, self.subject = self._names(), table.find_one(options.subject, "subject")
        converted = [self._floats(at) for at in roles.channels]
        self.columns = [values for values, _ in converted]
        self.origins = tuple(origin for _, origin in converted)
        refuse_restarts(table, roles, options)
        self.is_reordered = False
        self.rows = self._ordered_rows()
        refuse_named_keys(table, roles, options)
        self.labels = None if roles.label is None else self._labels(roles.label)
        is_own = roles.axis is None or tuple(roles.axis.positions) == table.index
        if (
            labels is not None
            and is_own
            and roles.groups is None
            and not _is_text(labels, roles.axis)
        ):
            self.indexes = [labels]
        else:
            self.indexes = [] if roles.axis is None else roles.axis.indexes(table)

    def __iter__(self) -> Iterator[Recording]:
        cases = self.roles.cases
        if cases is None:
            yield self._recording(None, self.rows)
            return
        assert self.rows is not None
        codes = cases.codes[self.rows]
        for rows in np.split(self.rows, np.flatnonzero(codes[1:] != codes[:-1]) + 1):
            key = cases.names[cases.codes[rows[0]]]
            try:
                recording = self._recording(key, rows)
            except ValueError as error:
                raise ValueError(f"case {key!r}: {error}") from None
            yield recording

    def settled(self) -> dict[str, Any]:
        """The options with which more rows of this table get the same roles, however few."""
        times = self.roles.axis.positions if self.roles.axis else []
        columns, time = (list(map(self.table.key, it)) for it in (self.roles.channels, times))
        return {"columns": columns, "time": time or "none"}

    def _floats(self, at: int) -> tuple[Floats, int]:
        cells, values = self.table.columns[at], self.roles.numbers[at].values
        if pa.types.is_integer(cells.type) and cells.null_count and (abs(values) >= 2**53).any():
            values = np.array(cells.to_pylist(), object)  # the gaps have made floats of them
        return to_floats(values, f"column {self.table.title(at)}")

    def _labels(self, position: int) -> Keys:
        if self.options.label is None:  # found by its name, and the same wherever it is filled in
            label = self.table.columns[position].drop_null()[0].as_py()
            return Keys(np.zeros(self.table.length, int), [str(label)])
        return keys_of(self.table, position)

    def _names(self) -> list[str]:
        table, channels, keys = self.table, self.roles.channels, self.roles.channel_keys
        defaults = default_names(len(channels))
        names = [table.names[at] or it for at, it in zip(channels, defaults, strict=True)]
        if len(set(names)) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            same = [at for at, name in zip(channels, names, strict=True) if name == twice]
            idle = [at for at in same if not np.ptp(self.roles.numbers[at].values)]
            spare = [*self.options.exclude, *map(table.key, idle or same[1:])]
            raise ValueError(
                f"two channels are named {twice!r}; rename one, or pass {spelled(exclude=spare)}"
            )
        if keys is None:
            return names
        return [f"{key}_{it}" if names[1:] else str(key) for it in names for key in keys.names]

    def _ordered_rows(self) -> Ints | None:
        """The rows by case, time and channel; None if they are in that order already."""
        roles = self.roles
        by_case = [] if roles.cases is None else [roles.cases.codes]
        if roles.axis is None:
            return sorted_rows(by_case) if by_case else None
        times = [level.values for level in roles.axis.levels]
        if roles.groups is None and len(times) == 1 and (times[0][1:] > times[0][:-1]).all():
            return None
        keys = by_case + times + ([] if roles.channel_keys is None else [roles.channel_keys.codes])
        if self.options.repeats == "keep" and (times[0][1:] <= times[0][:-1]).all():
            rows = self.table.length - 1 - sorted_rows([key[::-1] for key in keys])  # newest first
        else:
            rows = sorted_rows(keys)
        rows = self._without_timeless(rows, times)
        if roles.groups is None and (rows[1:] < rows[:-1]).any():
            self.is_reordered = True
            self.notes.append("rows put in time order")
        if not (repeats := is_repeat(keys, rows)).any():
            return rows
        how = self.options.repeats
        if how == "error" or (how == "keep" and roles.channel is not None):
            raise repeat_error(self.table, roles, keys, rows)
        self.notes.append(f"{counted(int(repeats.sum()), 'repeated time')}: {how}")
        if how == "mean":
            self._average(rows, np.flatnonzero(np.r_[True, ~repeats]))
        if how == "keep":
            return rows
        return rows[np.r_[~repeats, True] if how == "last" else np.r_[True, ~repeats]]

    def _without_timeless(self, rows: Ints, times: list[Array]) -> Ints:
        assert self.roles.axis is not None
        is_timeless = np.logical_or.reduce([pd.isna(level) for level in times])
        if not is_timeless.any():
            return rows
        is_lost = is_timeless & ~np.logical_and.reduce([np.isnan(it) for it in self.columns])
        if (is_lost.any() and self.options.missing != "drop") or is_timeless.all():
            raise ValueError(
                f"{self.table.place(int(is_lost.argmax()))} has no time in column "
                f"{' + '.join(map(self.table.title, self.roles.axis.positions))}; pass "
                "missing='drop' to leave such rows out, or time='none' to keep row order"
            )
        self.notes.append(f"{counted(int(is_timeless.sum()), 'row')} without a time left out")
        return rows[~is_timeless[rows]]

    def _average(self, rows: Ints, firsts: Ints) -> None:
        """Put the mean of each run of rows in its first."""
        values = self._unmarked(np.array(self.columns), self._place_of_row).copy()
        ordered = values[:, rows]
        is_known = ~np.isnan(ordered)
        sums = np.add.reduceat(np.where(is_known, ordered, 0), firsts, axis=1)
        with np.errstate(invalid="ignore"):
            means = sums / np.add.reduceat(is_known, firsts, axis=1)
        sizes = np.fmax.reduceat(abs(ordered), firsts, axis=1)
        values[:, rows[firsts]] = without_rounding_noise(means, 4 * sizes)
        self.columns = list(values)

    def _place_of_row(self, column: int, row: int) -> str:
        return f"column {self.table.title(self.roles.channels[column])}, {self.table.place(row)}"

    def _unmarked(self, values: Floats, place: Callable[[int, int], str]) -> Floats:
        width, channels = len(values) // len(self.columns), self.roles.channels
        open_ = [at for at in range(len(values)) if channels[at // width] not in self.table.settled]
        return without_markers(values, open_, self.options, place)

    def _recording(self, key: Any, rows: Ints | None) -> Recording:
        table, roles = self.table, self.roles
        width = len(self.names) // len(self.columns)
        chosen = slice(None) if rows is None else _as_slice(rows)
        values: Floats = np.array([column[chosen] for column in self.columns])
        grid = None  # for each key of the channel column and each step: the row, or -1
        is_padded = table.filled is not None and roles.axis is None and roles.groups is None
        if roles.channel_keys is not None:
            grid = self._grid(np.arange(table.length) if rows is None else rows)
            spread = [np.where(grid < 0, np.nan, column[grid]) for column in self.columns]
            values, chosen = np.concatenate(spread), grid.max(axis=0)
        elif is_padded and table.filled is not None:
            # With no time to say otherwise, a row of empty cells is a step whose values are lost.
            steps = np.full((len(values), table.filled[-1] + 1), np.nan)
            steps[:, table.filled] = values
            values, chosen = steps, np.searchsorted(table.filled, np.arange(steps.shape[1]))
        levels = [level[chosen] for level in self.indexes]
        index = pd.MultiIndex.from_arrays(levels) if levels[1:] else next(iter(levels), None)

        def place(channel: int, step: int) -> str:
            if is_padded:
                return f"column {table.title(roles.channels[channel])}, {table.place_in_file(step)}"
            if grid is None:
                return self._place_of_row(channel, step if rows is None else int(rows[step]))
            if (row := int(grid[channel % width, step])) >= 0:
                return self._place_of_row(channel // width, row)
            when = f"step {step}" if index is None else index[step]
            return f"channel {self.names[channel]!r}, which has no row for {when}"

        units = [table.units.get(at, "") for at in roles.channels for _ in range(width)]
        series = Series(
            frozen(self._unmarked(values, place)),
            tuple(self.names),
            tuple(origin for origin in self.origins for _ in range(width)),
            index,
            is_timed=roles.axis is not None,
            units=tuple(units) if any(units) else None,
            label=self._label(chosen),
            subject=None
            if rows is None or self.subject is None
            else table.cell(self.subject, rows[0]),
        )
        return Recording(key, series, place)

    def _grid(self, rows: Ints) -> Ints:
        roles = self.roles
        assert roles.channel_keys is not None
        assert roles.channel is not None
        codes = roles.channel_keys.codes[rows]
        if roles.axis is None:
            steps = pd.Series(codes).groupby(codes).cumcount().to_numpy()
        else:
            is_same = is_repeat([level.values for level in roles.axis.levels], rows)
            steps = np.cumsum(np.r_[0, ~is_same])
        shape = (len(roles.channel_keys.names), int(steps.max()) + 1)
        if is_too_sparse(len(rows), shape[0] * shape[1]):
            raise ValueError(
                f"its {counted(shape[0], 'channel')} share hardly any times; make each a case, "
                f"with {spelled(id=self.table.key(roles.channel))} in place of channel="
            )
        grid = np.full(shape, -1)
        grid[codes, steps] = rows
        return grid

    def _label(self, rows: Ints | slice) -> Any:
        if self.labels is None:
            return None
        codes = self.labels.codes[rows]
        if (codes == codes[0]).all():
            return self.labels.names[codes[0]]
        starts = np.flatnonzero(np.r_[True, codes[1:] != codes[:-1]])
        labels = [self.labels.names[code] for code in codes[starts]]
        return Spans(starts, np.r_[starts[1:], len(codes)], labels)


def _is_text(labels: Any, axis: Any) -> bool:
    """Whether an index holds its time in some form that had to be read first."""
    return (
        axis is not None
        and (labels.nlevels > 1 or labels.dtype.kind == "O")
        and not hasattr(labels, "freq")
    )


def _as_slice(rows: Ints) -> Ints | slice:
    """Rows that follow each other as a slice, which pandas takes far sooner."""
    follow = not np.count_nonzero(rows[1:] - rows[:-1] - 1)
    return slice(rows[0], rows[-1] + 1) if follow and len(rows) else rows
