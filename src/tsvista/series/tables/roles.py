"""Deciding which of a table's columns are channels, which are time, and which are neither."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.wording import listed, spelled
from tsvista.series.cells.numbers import Numbers, check_numbers, numbers_in, truth_values
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.tables.clocks import AGE, COUNTER, DATES, NUMBERS, Clock, ClockFinder
from tsvista.series.tables.keys import Keys, case_keys, keys_of
from tsvista.series.tables.markers import is_all_marker
from tsvista.series.tables.names import hints, is_named
from tsvista.series.tables.time_axis import TimeAxis, sorted_rows, time_axis
from tsvista.series.values import patterns

_MEASURABLE_KEYS = ("signal", "sensor", "series", "activity", "unit")


@dataclass
class Roles:
    """The positions of a table's columns, by what they hold."""

    channels: list[int]
    axis: TimeAxis | None
    ids: list[int]
    cases: Keys | None
    channel: int | None
    channel_keys: Keys | None
    label: int | None
    clocks: dict[int, Clock]
    """Every column that runs with time, whether or not the axis needs it."""
    left_out: dict[int, str]
    """Why each is left out, of the columns that the user did not leave out."""
    numbers: dict[int, Numbers]
    notes: list[str]
    groups: Ints | None
    """For each row, a number for its case and channel."""


def assign_roles(table: Table, options: TableOptions) -> Roles:
    """Follow the options, and decide the rest from the columns' names and values."""
    chosen = table.find(options.columns, "columns")
    excluded = table.find(options.exclude, "exclude")
    subject = table.find_one(options.subject, "subject")
    ids = table.find(options.id, "id")
    ids = ids if subject in (None, *ids) else [subject, *ids]  # type: ignore[list-item]
    channel = table.find_one(options.channel, "channel")
    label = table.find_one(options.label, "label")
    age = table.find_one(options.age, "age")
    given = [] if options.keeps_order else table.find(options.time, "time")
    given += [] if age is None else [age]
    if twice := [at for at in chosen if at in (*ids, channel, label, *given)]:
        raise ValueError(f"column {table.title(twice[0])} cannot be a channel and something else")

    taken = {*ids, channel, label, *excluded} - {*given}
    free = [at for at in range(len(table.names)) if at not in taken]
    numbers, notes = numbers_in(table, free, options)
    cases = case_keys(table, ids) if ids else None
    channel_keys = None if channel is None else keys_of(table, channel)
    groups = _groups(cases, channel_keys)
    known = {*chosen, *table.settled} - {*given}
    finder = ClockFinder(table, numbers, known, options)
    rows = slice(None) if groups is None else np.flatnonzero(groups == np.bincount(groups).argmax())
    clocks = finder.among(free, rows)
    candidates = _axis_candidates(table.names, clocks, given, age, numbers, rows, options)
    axis = time_axis(table, candidates, numbers, groups, options)
    clocks = {at: clock for at, clock in clocks.items() if clock.is_sure}
    if axis is not None:
        clocks |= {at: candidates[at] for at in axis.positions}
        if not all(patterns.is_monotonic(level.values[rows]) for level in axis.levels[:1]):
            # What runs with the time shows only once the rows are in order.
            rows = np.arange(table.length)[rows]
            in_order = rows[sorted_rows([level.values[rows] for level in axis.levels])]
            clocks = {
                at: it for at, it in finder.among(free, in_order).items() if it.is_sure
            } | clocks

    unused = [at for at in free if at not in (axis.positions if axis else ())]
    reasons = {at: _reason_to_leave_out(table, at, numbers, clocks, known) for at in unused}
    channels = [at for at in chosen if at not in excluded]
    if not chosen:
        channels = [at for at in unused if reasons[at] is None]
        channels = channels or [at for at in unused if _is_last_resort(table, at, numbers, clocks)]
    _check_channels(table, channels, numbers)
    kept = set(channels)
    left_out = {at: reasons[at] or "it was not chosen" for at in unused if at not in kept}
    if label is None and not ids:
        named = (at for at in left_out if is_named(table.names[at], "label"))
        label = next((at for at in named if _is_one_label(table, at)), None)
        left_out.pop(label, None)  # type: ignore[arg-type]
    return Roles(
        channels,
        axis,
        ids,
        cases,
        channel,
        channel_keys,
        label,
        clocks,
        left_out,
        numbers,
        notes,
        groups,
    )


def count_distinct(cells: Any) -> int:
    """The number of different values in a column, whatever their spaces and capitals."""
    distinct = pc.unique(cells).drop_null().to_pylist()
    return len({str(cell).strip().casefold() for cell in distinct})


def _groups(cases: Keys | None, channels: Keys | None) -> Ints | None:
    if cases is None or channels is None:
        return next((keys.codes for keys in (cases, channels) if keys is not None), None)
    return cases.codes.astype(np.int64) * len(channels.names) + channels.codes


def _axis_candidates(
    names: list[str],
    clocks: dict[int, Clock],
    given: list[int],
    age: int | None,
    numbers: dict[int, Numbers],
    rows: Ints | slice,
    options: TableOptions,
) -> dict[int, Clock]:
    def kind_of(at: int) -> str:
        if at in clocks and clocks[at].kind not in (COUNTER, AGE):
            return AGE if at == age and at in numbers else clocks[at].kind
        return DATES if at not in numbers else AGE if at == age else NUMBERS

    if given or options.keeps_order:
        return {at: Clock(kind_of(at), "an option says so") for at in given}
    found = {at: clock for at, clock in clocks.items() if clock.kind != COUNTER}
    for at in [] if found else [at for at in clocks if is_named(names[at], "counter")]:
        values = numbers[at].values[rows]
        if (
            hints(names[at]).words != "index"
            and (values[1:] < values[:-1]).any()
            and patterns.is_distinct(values)
        ):
            return {at: Clock(NUMBERS, "it numbers rows that are out of order")}
    return found


def _reason_to_leave_out(
    table: Table, at: int, numbers: dict[int, Numbers], clocks: dict[int, Clock], known: set[int]
) -> str | None:
    if at in known:
        return None
    if at in clocks:
        return f"it is a spare clock or a counter: {clocks[at].why}"
    if table.columns[at].null_count == table.length or (at in numbers and _is_empty(numbers[at])):
        return "it is empty"
    if at in table.index:
        return "it is the index"
    if at not in numbers:
        return "it holds no numbers"
    if is_all_marker(numbers[at].values):
        return "it holds nothing but a mark for gaps"
    is_key = _is_key(table.names[at], numbers[at].values)
    return "it is named as a label or an identifier, and its numbers fit that" if is_key else None


def _is_last_resort(
    table: Table, at: int, numbers: dict[int, Numbers], clocks: dict[int, Clock]
) -> bool:
    """With no other channel, true and false are one, and so is a lone column of any numbers."""
    if at in numbers:
        return len(table.names) - len(table.index) == 1 and at not in (*clocks, *table.index)
    return at not in table.index and truth_values(table.columns[at]) is not None


def _is_empty(numbers: Numbers) -> bool:
    values = numbers.values
    return numbers.bad_row is None and bool(np.isnan(values[0]) and np.isnan(values).all())


def _is_key(name: str, values: Array) -> bool:
    """Whether a column of whole numbers names classes, cases or trials."""
    is_suspect = is_named(name, "label", "channel key", "case key", "key")
    if not is_suspect or not patterns.is_whole(values):
        return False
    words = hints(name).words
    if words.endswith("id") or words in ("label", "class", "class label"):
        return True
    # A "signal" or a "target" may be a measurement, and then it takes many values, and changes.
    changes, distinct = np.count_nonzero(values[1:] != values[:-1]), len(np.unique(values))
    if words in _MEASURABLE_KEYS:
        return int(changes) < distinct <= len(values) // 5
    return distinct <= (2 if words.startswith("anomal") else max(2, len(values) // 5))


def _is_one_label(table: Table, position: int) -> bool:
    words = hints(table.names[position]).words
    is_class = (
        words in ("label", "class", "class label", "target", "category") or "activity" in words
    )
    return is_class and count_distinct(table.columns[position]) == 1


def _check_channels(table: Table, channels: list[int], numbers: dict[int, Numbers]) -> None:
    if not channels:
        titles = list(map(table.key, range(len(table.names))))
        raise ValueError(
            f"none of its columns ({listed(titles)}) is a channel of numbers; "
            "choose some with columns=" + ", or name the separator=" * bool(table.separator)
        )
    for at in channels:
        if at not in numbers and (found := truth_values(table.columns[at])):
            numbers[at] = found
        if at not in numbers:
            raise ValueError(
                f"column {table.title(at)} holds no numbers, so is no channel; "
                f"leave it out with {spelled(exclude=table.key(at))}"
            )
        check_numbers(table, at, numbers[at])
