"""Making one time axis of a table's time columns."""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Ints
from tsvista.series.cells.dates import Times, calendar_days, times_in
from tsvista.series.cells.numbers import Numbers, check_numbers
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.tables.clocks import AGE, DATES, NUMBERS, Clock
from tsvista.series.tables.names import CALENDAR, is_named
from tsvista.series.tables.number_times import times_from_numbers
from tsvista.series.values.patterns import is_monotonic, runs

_BACKWARDS = "an age, so negated"
_DAY = np.timedelta64(1, "D")
_CLOCK_UNITS = {"hour": "h", "minute": "m", "second": "s"}


class TimeAxis(NamedTuple):
    """Each row's time. Later levels order the rows that earlier ones leave tied."""

    levels: list[Times]
    columns: list[list[int]]
    """The columns that each level is made of."""

    @property
    def positions(self) -> list[int]:
        return [at for level in self.columns for at in level]

    def indexes(self, table: Table) -> list[pd.Index]:
        """Each level's labels for all rows."""
        indexes = []
        for (values, zone, note), columns in zip(self.levels, self.columns, strict=True):
            is_own = len(columns) == 1 and note != _BACKWARDS
            name = (table.names[columns[0]] if is_own else "") or "time"
            kind = pd.DatetimeIndex if values.dtype.kind == "M" else pd.Index
            index = kind(values, name=name, copy=False)
            indexes.append(index if zone is None else index.tz_localize("UTC").tz_convert(zone))
        return indexes

    def text(self, table: Table, row: int) -> str:
        """A row's time as it is written."""
        return " ".join(table.cell(at, row) for at in self.positions)


def time_axis(
    table: Table,
    clocks: dict[int, Clock],
    numbers: dict[int, Numbers],
    groups: Ints | None,
    options: TableOptions,
) -> TimeAxis | None:
    """Combine as many time columns as it takes to tell apart the rows of each group."""
    candidates = _candidates(table, clocks, numbers, groups, options)
    axis, ties = TimeAxis([], []), table.length
    for columns, read in candidates:
        times = read()
        if len(candidates) == 1:
            return TimeAxis([times], [columns])
        longer = TimeAxis([*axis.levels, times], [*axis.columns, columns])
        if options.time or not axis.levels or _ties(longer, groups) < ties:
            is_constant = axis.levels and not options.time and ties == table.length - 1
            axis = TimeAxis([times], [columns]) if is_constant else longer
            ties = _ties(axis, groups)
        # Numbers that start again and again count time within cases, and must not be interleaved.
        first = axis.levels[0].values
        restarts = groups is None and first.dtype.kind != "M" and _restarts(first)
        if not options.time and (not ties or restarts):
            break
    return axis if axis.levels else None


def sorted_rows(keys: list[Array]) -> Ints:
    """The stable order of the rows by the first key, then by the next, and so on."""
    return np.lexsort([_comparable(key) for key in reversed(keys)])


def is_repeat(keys: list[Array], rows: Ints) -> Array:
    """For each of these rows but the first, whether all its keys equal those of the one before."""
    ordered = (_comparable(key)[rows] for key in keys)
    return np.logical_and.reduce([key[1:] == key[:-1] for key in ordered])


def _comparable(key: Array) -> Array:
    return key.view(np.int64) if key.dtype.kind in "mM" else key


def _ties(axis: TimeAxis, groups: Ints | None) -> int:
    keys = [level.values for level in axis.levels] + ([] if groups is None else [groups])
    return int(is_repeat(keys, sorted_rows(keys)).sum())


def _restarts(values: Array) -> bool:
    return not is_monotonic(values) and runs(values)


def _candidates(
    table: Table,
    clocks: dict[int, Clock],
    numbers: dict[int, Numbers],
    groups: Ints | None,
    options: TableOptions,
) -> list[tuple[list[int], Any]]:
    """The possible levels, best first: their columns, and a function that reads them."""

    @cache
    def times_of(at: int) -> Times:
        if clocks[at].kind == DATES:
            return times_in(table, at, options)
        check_numbers(table, at, numbers[at])
        if clocks[at].kind == AGE:
            return Times(0.0 - numbers[at].values, note=_BACKWARDS)
        return times_from_numbers(numbers[at].values, table.names[at])

    def rank(at: int) -> tuple[bool, ...]:
        is_dates, has_name = clocks[at].kind == DATES, is_named(table.names[at], "time")
        return (
            not clocks[at].is_sure,
            not is_dates,
            not (is_dates and at in table.index),
            not has_name,
        )

    ranked = list(clocks) if options.time else sorted(clocks, key=rank)
    plain = [at for at in ranked if clocks[at].kind in (DATES, NUMBERS, AGE)]
    parts = {kind: at for at in ranked[::-1] if (kind := clocks[at].kind) in CALENDAR}
    for at in parts.values():
        check_numbers(table, at, numbers[at])
    is_pair = len(plain) > 1 and (
        clocks[plain[1]].kind == DATES or is_named(table.names[plain[1]], "time")
    )
    leading = plain[: 1 + is_pair]
    dates = [at for at in leading if times_of(at).values.dtype.kind == "M"]
    of_day = [at for at in leading if times_of(at).values.dtype.kind == "m"]
    fields = {part: numbers[at].values for part, at in parts.items()}

    first: Times | None = None
    if dates:
        first, columns = times_of(dates[0]), [dates[0]]
    elif "year" in parts and (first := _from_calendar(fields)) is not None:
        columns = [at for part, at in parts.items() if part not in (*_CLOCK_UNITS, "weekday")]
    if first is not None and (of_day or "hour" in parts) and _is_midnight(first.values):
        units = [part for part in _CLOCK_UNITS if part in parts]
        if of_day or clocks[parts["hour"]].is_sure or _ties(TimeAxis([first], []), groups):
            columns += of_day[:1] or [parts[part] for part in units]
            clock = times_of(of_day[0]).values if of_day else _clock_of(fields, units)
            first = first._replace(values=first.values + clock)
    elif first is None and of_day:
        first, columns = Times(_past_midnight(times_of(of_day[0]).values, groups)), of_day[:1]

    found: list[tuple[list[int], Any]] = [] if first is None else [(sorted(columns), lambda: first)]
    used = {at for columns, _ in found for at in columns}
    # Without a year, months and hours come round again, so they order rows only when asked to.
    ordered = [parts[part] for part in CALENDAR if part in parts]
    if ordered and not (found or plain or options.time or groups is not None or "year" in parts):
        ordered = [] if _restarts(numbers[ordered[0]].values) else ordered
    years = ordered if "year" in parts and not found else []
    rest = dict.fromkeys(ranked if options.time else years + plain + ordered)
    return found + [([at], partial(times_of, at)) for at in rest if at not in used]


def _from_calendar(numbers: dict[str, Array]) -> Times | None:
    """Dates from a year and the parts that follow it, if those make dates."""
    year = numbers["year"]
    if not numbers.keys() & {"quarter", "month", "day of year"} or not (year >= 1000).all():
        return None
    if not all(np.isfinite(values).all() for values in numbers.values()):
        return None
    whole = {part: values.astype(np.int64) for part, values in numbers.items()}
    one = np.ones(len(year), np.int64)
    if "day of year" in whole and "day" not in whole:
        days, exists = calendar_days(whole["year"], one, one)
        days += whole["day of year"] - 1
    elif "week" in whole and "day" not in whole:
        return None
    else:
        month = whole["month"] if "month" in whole else 3 * whole.get("quarter", one) - 2
        days, exists = calendar_days(whole["year"], month, whole.get("day", one))
    return Times(days.astype("M8[D]").astype("M8[us]")) if exists.all() else None


def _clock_of(numbers: dict[str, Array], parts: list[str]) -> Array:
    return np.sum(
        [numbers[part].astype(f"m8[{_CLOCK_UNITS[part]}]").astype("m8[s]") for part in parts],
        axis=0,
    )


def _is_midnight(dates: Array) -> bool:
    known = dates[~np.isnat(dates)]
    return bool((known == known.astype("M8[D]")).all())


def _past_midnight(clock: Array, groups: Ints | None) -> Array:
    """Count on through midnight, where that makes the times of each group run one way."""
    rows = np.flatnonzero(~np.isnat(clock))
    if len(rows) < 2 or clock[rows].max() > _DAY:
        return clock
    group = np.zeros(len(rows), int) if groups is None else groups[rows]
    order = np.argsort(group, kind="stable")
    rows, group = rows[order], group[order]
    is_inside = group[1:] == group[:-1]
    steps = np.diff(clock[rows]) / _DAY * is_inside
    turns = -np.rint(steps)
    if (
        not turns.any()
        or (steps >= 0).all()
        or not is_monotonic(np.cumsum(np.r_[0, steps + turns]))
    ):
        return clock
    days = np.cumsum(np.r_[0, turns])
    starts = np.flatnonzero(np.r_[True, ~is_inside])
    days -= np.repeat(np.minimum.reduceat(days, starts), np.diff(np.r_[starts, len(days)]))
    counted_on = clock.copy()
    counted_on[rows] += days.astype(np.int64) * _DAY
    return counted_on
