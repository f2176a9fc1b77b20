"""Refusing to join the rows of separate series into one, and saying what would keep them apart."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.wording import spelled
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.tables.names import CALENDAR, is_named
from tsvista.series.tables.roles import Roles, count_distinct
from tsvista.series.tables.time_axis import is_repeat, sorted_rows
from tsvista.series.values import patterns

_SWITCHES_PER_RUN = 4  # a shuffle, or a few rows out of place, gives at most three
_MOST_NUMERIC_KEYS = 10_000


def refuse_named_keys(table: Table, roles: Roles, options: TableOptions) -> None:
    """Refuse a column such as `subject` or `sensor` that has several values."""
    for at in [] if options.time and options.columns else roles.left_out:
        name = table.names[at]
        is_channel = is_named(name, "channel key") and roles.channel is None
        is_key = is_channel or (is_named(name, "case key") and not roles.ids)
        if is_key and 1 < (count := count_distinct(table.columns[at])) <= table.length // 2:
            raise ValueError(
                f"column {table.title(at)} has {count} values, so the rows seem to be of several "
                f"series; {_ways_apart(table, roles, at)}, or {spelled(exclude=table.key(at))} "
                "for one series"
            )


def refuse_restarts(table: Table, roles: Roles, options: TableOptions) -> None:
    """Refuse a count that starts again just where another column changes, as cycles do by unit."""
    if roles.groups is not None or options.time:
        return
    on_axis = roles.axis.positions if roles.axis else []
    has_dates = roles.axis is not None and roles.axis.levels[0].values.dtype.kind == "M"
    for at, clock in roles.clocks.items():
        if has_dates or at not in roles.numbers or clock.kind in CALENDAR:
            continue
        values = roles.numbers[at].values
        if patterns.is_monotonic(values) or not patterns.runs(values):
            continue
        resets = patterns.resets(values)
        for other in _columns_that_change_at(table, roles, resets):
            if other not in on_axis or is_named(table.names[other], "key", "case key"):
                key, time = table.key(other), table.key(at)
                raise ValueError(
                    f"column {table.title(at)} starts again for each {table.title(other)}, first "
                    f"on {table.place(int(resets[0]))}; pass {spelled(id=key, time=time)} to make "
                    f"each a case, or {spelled(time=[key, time])} for one series"
                )
        if on_axis == [at] and _interleaves(values, resets):
            raise ValueError(
                f"the time in column {table.title(at)} starts again on "
                f"{table.place(int(resets[0]))}, so the rows seem to be of several series; "
                "separate them, or pass time='none' to join them in their order"
            )


def repeat_error(table: Table, roles: Roles, keys: list[Array], rows: Ints) -> ValueError:
    """The error for rows, sorted by these keys, of which some share a time."""
    assert roles.axis is not None
    repeats = is_repeat(keys, rows)
    first = int(repeats.argmax())
    time = roles.axis.text(table, int(rows[first]))
    longest = int(np.diff(np.flatnonzero(np.r_[True, ~repeats, True])).max())
    is_long = 4 * int(repeats.sum()) > len(rows)
    for at in _possible_keys(table, roles, is_long):
        codes = _codes(table, at)
        is_plausible = at in roles.left_out or codes.max() + 1 == longest <= _MOST_NUMERIC_KEYS
        is_few = 2 * (codes.max() + 1) <= table.length
        if (
            is_plausible
            and is_few
            and not is_repeat([*keys, codes], sorted_rows([*keys, codes])).any()
        ):
            return ValueError(
                f"dates or times such as {time} repeat for each {table.title(at)}; "
                + _ways_apart(table, roles, at)
            )
    return ValueError(
        f"the time {time} in column {' + '.join(map(table.title, roles.axis.positions))} is on "
        f"both {table.place(int(rows[first]))} and {table.place(int(rows[first + 1]))}; pass "
        + "repeats='keep' to keep such rows in their order, or " * (roles.channel is None)
        + "repeats='mean', 'first' or 'last' to make them one"
        + "; or, if they are of several series, name what tells them apart with id=" * is_long
    )


def _ways_apart(table: Table, roles: Roles, at: int) -> str:
    ids = [*map(table.key, roles.ids), table.key(at)]
    ways = [f"{spelled(id=ids if roles.ids else ids[0])} to make each a case"]
    if roles.channel is None:
        place = is_named(table.names[at], "case key", "key") or at in roles.numbers
        ways.insert(place, f"{spelled(channel=table.key(at))} to make each a channel")
    return f"pass {', or '.join(ways)}"


def _possible_keys(table: Table, roles: Roles, is_long: bool) -> list[int]:
    """Counters and labels can tell rows apart too, but what they would gather is no series."""
    named = [at for at in roles.left_out if is_named(table.names[at], "case key", "channel key")]
    if not is_long:
        return named
    whole = [at for at in roles.channels if patterns.is_whole(roles.numbers[at].values)]
    others = [
        at
        for at in roles.left_out
        if at not in roles.clocks or at in table.index or is_named(table.names[at], "key")
    ]
    return named + sorted(others, key=lambda at: is_named(table.names[at], "label")) + whole


def _codes(table: Table, position: int) -> Ints:
    return pc.index_in(table.columns[position], pc.unique(table.columns[position])).to_numpy()


def _columns_that_change_at(table: Table, roles: Roles, rows: Ints) -> Iterator[int]:
    """Those that take a new value at these rows, and at no other."""
    for at in sorted({*roles.left_out, *roles.clocks, *roles.channels[:3]}):
        if table.columns[at].null_count == 0 and not is_named(table.names[at], "label"):
            codes = _codes(table, at)
            if codes.max() == len(rows) and np.array_equal(
                np.flatnonzero(np.diff(codes)) + 1, rows
            ):
                yield at


def _interleaves(values: Array, resets: Ints) -> bool:
    """Whether sorting would weave the runs of these times into each other."""
    run = np.searchsorted(resets, np.argsort(values, kind="stable"), side="right")
    return len(np.flatnonzero(np.diff(run))) > _SWITCHES_PER_RUN * (len(resets) + 1)
