"""A table whose rows are time steps, to recordings: in time order, split by case and channel."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.wording import counted, listed
from tsvista.io import limits
from tsvista.io.contents import Contents, Recording, Table
from tsvista.io.date_forms import is_date
from tsvista.io.keys import Keys, case_keys, keys_of
from tsvista.io.options import ReadOptions
from tsvista.io.roles import Roles, assign_roles, refuse_mixed_series
from tsvista.io.time_axis import TimeAxis, is_repeat, sorted_rows, time_axis
from tsvista.series.numbers import to_floats
from tsvista.series.series import Series, default_names


def table_contents(table: Table, options: ReadOptions) -> Contents:
    return _Steps(table, assign_roles(table, options), options).contents()


def _are_times(names: list[str]) -> bool:
    return len(names) > 2 and all(is_date(it) or re.fullmatch(r"(19|20)\d\d", it) for it in names)


def _as_slice(rows: Ints) -> Ints | slice:
    """Rows that follow each other as a slice, which pandas takes far sooner."""
    follow = not np.count_nonzero(rows[1:] - rows[:-1] - 1)
    return slice(rows[0], rows[-1] + 1) if follow and len(rows) else rows


class _Steps:
    def __init__(self, table: Table, roles: Roles, options: ReadOptions) -> None:
        self.table, self.roles, self.options = table, roles, options
        self.notes = table.notes + roles.notes
        self.cases = case_keys(table, roles.ids) if roles.ids else None
        self.channels = None if roles.channel is None else keys_of(table, roles.channel)
        self.labels = None if roles.label is None else self._labels(roles.label)
        self.groups = None if self.cases is None else self.cases.codes
        if self.channels is not None:
            within = 0 if self.groups is None else self.groups * len(self.channels.names)
            self.groups = within + self.channels.codes
        self.axis: TimeAxis | None = time_axis(table, roles, self.groups, options)
        self.rows = self._ordered_rows()
        self.indexes = [] if self.axis is None else self.axis.indexes(table)
        refuse_mixed_series(table, roles)
        self.names = self._names()
        if self.axis is None and options.rows is None and _are_times(self.names):
            raise ValueError(
                f"its columns are named as times ({listed(self.names, 3)}); pass --rows cases or "
                "--rows channels if time runs along each row, or else --rows time"
            )
        converted = [
            to_floats(roles.numbers[at].values, f"column {table.title(at)}")
            for at in roles.channels
        ]
        self.columns = [values for values, _ in converted]
        self.origins = tuple(origin for _, origin in converted)

    def contents(self) -> Contents:
        return Contents(self._summary() + self.notes, self._recordings(), self.cases is not None)

    def _labels(self, position: int) -> Keys:
        if self.options.label is None:  # found by its name, and the same wherever it is filled in
            label = self.table.columns[position].drop_null()[0].as_py()
            return Keys(np.zeros(self.table.length, int), [str(label)])
        return keys_of(self.table, position)

    def _names(self) -> list[str]:
        given = [self.table.names[at] for at in self.roles.channels]
        names = [
            name or default for name, default in zip(given, default_names(len(given)), strict=True)
        ]
        if self.channels is not None:
            keys = list(map(str, self.channels.names))
            names = keys if len(names) == 1 else [f"{key}_{it}" for it in names for key in keys]
        if len(set(names)) < len(names):
            twice = pd.Index(names)[pd.Index(names).duplicated()][0]
            raise ValueError(f"two channels are named {twice!r}; pick one by number with --columns")
        return names

    def _ordered_rows(self) -> Ints | None:
        """The rows by case, time and channel; None if they are in that order already."""
        by_case = [] if self.cases is None else [self.cases.codes]
        if self.axis is None:
            return sorted_rows(by_case) if by_case else None
        times = [level.values for level in self.axis.levels]
        if self.groups is None and len(times) == 1 and (times[0][1:] > times[0][:-1]).all():
            return None
        keys = by_case + times + ([] if self.channels is None else [self.channels.codes])
        rows = sorted_rows(keys)
        is_timeless = np.logical_or.reduce([pd.isna(level) for level in times])
        if is_timeless.any():
            gaps = [np.isnan(self.roles.numbers[at].values) for at in self.roles.channels]
            is_lost = is_timeless & ~np.logical_and.reduce(gaps)
            if (is_lost.any() and self.options.missing != "drop") or is_timeless.all():
                raise ValueError(
                    f"{self.table.place(int(is_lost.argmax()))} has no time in column "
                    f"{self._time_title()}; pass --missing drop to leave such rows out, "
                    "or --time none to keep row order"
                )
            rows = rows[~is_timeless[rows]]
            self.notes.append(f"{counted(int(is_timeless.sum()), 'row')} without a time left out")
        if (repeats := is_repeat(keys, rows)).any():
            at = int(repeats.argmax())
            raise self._repeat_error(keys, int(rows[at]), int(rows[at + 1]))
        if self.groups is None and (rows[1:] < rows[:-1]).any():
            self.notes.append("rows put in time order")
        return rows

    def _repeat_error(self, keys: list[Array], row: int, again: int) -> ValueError:
        assert self.axis is not None
        table, time = self.table, self.axis.text(self.table, row)
        unused = self.roles.left_out + [
            at for at in self.roles.times if at not in self._time_columns()
        ]
        for at in unused + self.roles.channels:
            codes = pc.index_in(table.columns[at], pc.unique(table.columns[at])).to_numpy()
            if codes.max() >= min(table.length // 2, table.length if at in unused else 100):
                continue
            if not is_repeat([*keys, codes], sorted_rows([*keys, codes])).any():
                name = table.names[at] or at + 1
                return ValueError(
                    f"dates or times such as {time} repeat for each {table.title(at)}; pass "
                    f"--channel {name} to make each a channel, or --id {name} to make each a case"
                )
        return ValueError(
            f"the time {time} in column {self._time_title()} is on both {table.place(row)} and "
            f"{table.place(again)}; remove one, name what tells them apart with --id or "
            "--channel, or keep all rows in their order with --time none"
        )

    def _time_columns(self) -> list[int]:
        return [] if self.axis is None else [at for level in self.axis.columns for at in level]

    def _time_title(self) -> str:
        return " + ".join(map(self.table.title, self._time_columns()))

    def _named(self, position: int) -> str:
        return "column " * (not self.table.names[position]) + self.table.title(position)

    def _summary(self) -> list[str]:
        table, roles = self.table, self.roles
        size = [counted(table.length, "row")]
        size += [] if self.cases is None else [counted(len(self.cases.names), "case")]
        size += [f"{counted(len(self.names), 'channel')} ({listed(self.names)})"]
        if self.axis is None:
            parts = [", ".join(size), "time from row order"]
        else:
            how = "".join(f" ({level.note})" for level in self.axis.levels if level.note)
            parts = [
                ", ".join(size),
                f"time from {' + '.join(map(self._named, self._time_columns()))}{how}",
            ]
        if roles.label is not None:
            parts.append(f"label from {table.title(roles.label)}")
        unused = sorted({*roles.left_out, *roles.times} - {*self._time_columns()})
        if unused:
            parts.append(
                f"left out {', '.join(map(self._named, unused[:8]))}{', ...' * (len(unused) > 8)}"
            )
        return parts

    def _recordings(self) -> Iterator[Recording]:
        if self.cases is None:
            yield self._recording(None, self.rows)
            return
        assert self.rows is not None
        codes = self.cases.codes[self.rows]
        for rows in np.split(self.rows, np.flatnonzero(codes[1:] != codes[:-1]) + 1):
            yield self._recording(self.cases.names[self.cases.codes[rows[0]]], rows)

    def _recording(self, key: str | None, rows: Ints | None) -> Recording:
        table, width = self.table, 1 if self.channels is None else len(self.channels.names)
        chosen = slice(None) if rows is None else _as_slice(rows)
        values: Floats = np.array([column[chosen] for column in self.columns])
        grid = None  # for each key of the channel column and each step: the row, or -1
        if self.channels is not None:
            grid = self._grid(np.arange(table.length) if rows is None else rows)
            spread = [np.where(grid < 0, np.nan, column[grid]) for column in self.columns]
            values, chosen = np.concatenate(spread), grid.max(axis=0)
        elif self.axis is None and rows is None and table.filled is not None:
            # With no time to say otherwise, a row of empty cells is a step whose values are lost.
            steps = np.full((len(values), table.filled[-1] + 1), np.nan)
            steps[:, table.filled] = values
            values = steps
        levels = [level[chosen] for level in self.indexes]
        index = pd.MultiIndex.from_arrays(levels) if levels[1:] else next(iter(levels), None)

        def place(channel: int, step: int) -> str:
            column = f"column {table.title(self.roles.channels[channel // width])}"
            if grid is None and rows is None and self.axis is None:
                return f"{column}, {table.place_in_file(step)}"
            if grid is None:
                return f"{column}, {table.place(step if rows is None else int(rows[step]))}"
            if (row := int(grid[channel % width, step])) >= 0:
                return f"{column}, {table.place(row)}"
            when = f"step {step}" if index is None else index[step]
            return f"channel {self.names[channel]!r}, which has no row for {when}"

        origins = tuple(origin for origin in self.origins for _ in range(width))
        series = Series(frozen(values), tuple(self.names), origins, index)
        if self.options.step_labels and self.labels is not None:
            labels = np.array(self.labels.names, dtype=object)[self.labels.codes[chosen]]
            if table.filled is not None and len(labels) < series.length:
                labels = labels[np.searchsorted(table.filled, np.arange(series.length))]
            return Recording(key, labels, series, place)
        return Recording(key, self._label(key, rows), series, place)

    def _grid(self, rows: Ints) -> Ints:
        assert self.channels is not None
        codes = self.channels.codes[rows]
        if self.axis is None:
            steps = pd.Series(codes).groupby(codes).cumcount().to_numpy()
        else:
            is_same = is_repeat([level.values for level in self.axis.levels], rows)
            steps = np.cumsum(np.r_[0, ~is_same])
        shape = (len(self.channels.names), int(steps.max()) + 1)
        if limits.is_too_sparse(len(rows), shape[0] * shape[1]):
            raise ValueError(
                f"its {counted(shape[0], 'channel')} share hardly any times; "
                "pass that column as --id, not --channel, to make each a case"
            )
        grid = np.full(shape, -1)
        grid[codes, steps] = rows
        return grid

    def _label(self, key: str | None, rows: Ints | None) -> Any:
        if self.labels is None:
            return None
        codes = self.labels.codes if rows is None else self.labels.codes[rows]
        if (codes != codes[0]).any():
            found = [self.labels.names[code] for code in np.unique(codes)]
            raise ValueError(
                f"{'the series' if key is None else f'case {key!r}'} has several labels "
                f"({listed(found)}); add the label's column to --id to make a case of each"
            )
        return self.labels.names[codes[0]]
