"""Deciding which of a table's columns are channels, which are time, and which are neither."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array
from tsvista._runtime.wording import listed
from tsvista.io.contents import Table
from tsvista.io.date_cells import holds_dates
from tsvista.io.date_forms import month_number
from tsvista.io.number_cells import Numbers, numbers_in
from tsvista.io.number_times import prove_to_be_dates
from tsvista.io.options import ReadOptions
from tsvista.series.time_columns import (
    ROW_NUMBER,
    TIME,
    is_time_name,
    is_whole,
    time_roles,
    words_of,
)

DATES = "dates"

_LABEL_NAME = re.compile(r"(class )?label|class|target|category|activity( id)?")
_CHANNEL_NAME = re.compile(
    r"(sensor|channel|variable|signal|metric|parameter|electrode)( id| name)?"
)
_CASE_NAME = re.compile(
    r"id|(subject|participant|patient|user|case|series|station|site|device|ticker|symbol|unique"
    r"|item|recording)( ?id| name| no| number)?"
)
_OTHER_KEY_NAME = re.compile(r".* id|(trial|session|run|block|epoch|group|fold)( no| number)?")
_SHORTEST_COUNT = 10


@dataclass
class Roles:
    """The positions of a table's columns, by what they hold."""

    channels: list[int]
    times: dict[int, str]
    """DATES, TIME, or a part of the calendar."""
    ids: list[int]
    channel: int | None
    label: int | None
    left_out: list[int]
    """Those that the user did not leave out."""
    numbers: dict[int, Numbers]
    notes: list[str]


def assign_roles(table: Table, options: ReadOptions) -> Roles:
    """Follow the options, and decide the rest from the columns' names and values."""
    chosen = table.find(options.columns, "--columns")
    excluded = table.find(options.exclude, "--exclude")
    keeps_order = [name.lower() for name in options.time] == ["none"]
    given_times = [] if keeps_order else table.find(options.time, "--time")
    ids = table.find(options.id, "--id")
    channel = _one(table, options.channel, "--channel")
    label = _one(table, options.label, "--label")
    keys = {*ids, channel, label}
    if twice := [at for at in chosen if at in keys or at in given_times]:
        raise ValueError(f"column {table.title(twice[0])} cannot be a channel and something else")

    taken = {*keys, *excluded} - {*given_times}
    free = [at for at in range(len(table.names)) if at not in taken]
    numbers, notes = numbers_in(table, free, options)
    found = _time_columns(table, free, numbers, options, is_long=bool(ids) or channel is not None)
    found = {at: role for at, role in found.items() if at not in chosen}
    if given_times:
        kinds = {at: found.get(at, TIME if at in numbers else DATES) for at in given_times}
        times = {at: TIME if kind == ROW_NUMBER else kind for at, kind in kinds.items()}
    else:
        times = {at: role for at, role in found.items() if role != ROW_NUMBER and not keeps_order}

    channels = [at for at in chosen if at not in excluded]
    if not chosen:
        candidates = [at for at in numbers if at not in found and at not in times]
        candidates = [at for at in candidates if not _is_empty(numbers[at])]
        channels = [at for at in candidates if not _is_key(table.names[at], numbers[at])]
        channels = channels or (candidates if len(table.names) == 1 else [])
    _check_channels(table, channels, numbers)
    kept = set(channels)
    unused = [at for at in free if at not in times and at not in kept]
    left_out = [
        at for at in unused if table.names[at] or table.columns[at].null_count < table.length
    ]
    if label is None and not options.id:
        named = (at for at in left_out if _LABEL_NAME.fullmatch(words_of(table.names[at])))
        label = next((at for at in named if _distinct(table, at) == 1), None)
    left_out = [at for at in left_out if at != label]
    return Roles(channels, times, ids, channel, label, left_out, numbers, notes)


def is_label_name(name: str) -> bool:
    return _LABEL_NAME.fullmatch(words_of(name)) is not None


def is_case_name(name: str) -> bool:
    return _CASE_NAME.fullmatch(words_of(name)) is not None


def refuse_mixed_series(table: Table, roles: Roles) -> None:
    """Refuse to join the rows of several subjects or sensors into one series unasked."""
    for at in roles.left_out:
        is_channel = _CHANNEL_NAME.fullmatch(words_of(table.names[at])) and roles.channel is None
        is_case = is_case_name(table.names[at]) and not roles.ids
        if (is_channel or is_case) and 1 < (count := _distinct(table, at)) <= table.length // 2:
            name = table.names[at]
            raise ValueError(
                f"column {name!r} has {count} values, so the rows seem to be of several series; "
                f"pass --id {name} for cases, --channel {name} for channels, "
                f"or --exclude {name} for one series"
            )


def _one(table: Table, name: str | None, option: str) -> int | None:
    found = table.find([] if name is None else [name], option)
    if len(found) > 1:
        raise ValueError(f"{option} takes one column, not {name!r}")
    return found[0] if found else None


def _distinct(table: Table, position: int) -> int:
    cells = pc.unique(table.columns[position]).drop_null().to_pylist()
    return len({str(cell).strip().casefold() for cell in cells})


def _time_columns(
    table: Table, free: list[int], numbers: dict[int, Numbers], options: ReadOptions, is_long: bool
) -> dict[int, str]:
    found = {}
    for at in free:
        if at in numbers and numbers[at].bad_row is None:
            continue
        name, cells = table.names[at], table.columns[at]
        if holds_dates(cells, options):
            found[at] = DATES
        elif at not in numbers and is_time_name(name):
            found[at] = DATES  # reading them will fail, and say why
        elif words_of(name) == "month" and (months := _month_numbers(cells)) is not None:
            numbers[at] = Numbers(months)
    numeric = sorted(at for at in numbers if at not in found)
    # Of columns without a name, only the first may be a row number or a time.
    names = [table.names[at] or ("" if at == 0 else "unnamed") for at in numeric]
    roles = time_roles(names, [numbers[at].values for at in numeric], has_dates=bool(found))
    if len(numeric) == 1 and not names[0] and not found:
        return found
    for at, role in zip(numeric, roles, strict=True):
        values = numbers[at].values
        if role is None and is_long and table.names[at] == "t":
            role = TIME
        elif at == 0 and not table.names[0]:
            role = _unnamed_role(table, values, role)
        elif role is None and (at == 0 or not table.names[at]) and len(numeric) > 1:
            role = ROW_NUMBER if _counts_rows(values) else None
        if role:
            found[at] = role
    if len(numeric) > 1 and set(found.values()) <= {ROW_NUMBER}:
        proven = (at for at in numeric[:3] if prove_to_be_dates(numbers[at].values))
        found |= dict.fromkeys(islice(proven, 1), TIME)
    return dict(sorted(found.items()))


def _unnamed_role(table: Table, values: Array, role: str | None) -> str | None:
    """With no names at all, the first column is a channel unless it runs as a clock does."""
    if any(table.names):
        return role
    steps = np.diff(values[np.isfinite(values)].astype(np.float64))
    if len(steps) < 3 or not ((steps > 0).all() or (steps < 0).all()):
        return None
    is_even = np.mean(np.abs(steps / np.median(steps) - 1) < 0.25) > 2 / 3
    return TIME if is_even or values.min() > 1e7 else None


def _counts_rows(values: Array) -> bool:
    if len(values) < _SHORTEST_COUNT or values[0] not in (0, 1):
        return False
    return bool(values[-1] - values[0] == len(values) - 1 and (np.diff(values) == 1).all())


def _month_numbers(cells: object) -> Array | None:
    names = pc.unique(cells)
    months = [month_number(str(name).strip()) for name in names[:100].to_pylist()]
    if len(names) > 100 or not all(months):
        return None
    return np.array(months, float)[pc.index_in(cells, names).to_numpy()]


def _is_empty(numbers: Numbers) -> bool:
    values = numbers.values
    return numbers.bad_row is None and bool(np.isnan(values[0]) and np.isnan(values).all())


def _is_key(name: str, numbers: Numbers) -> bool:
    """Whether a column of whole numbers names classes, cases or trials."""
    words = words_of(name)
    patterns = (_LABEL_NAME, _CHANNEL_NAME, _CASE_NAME, _OTHER_KEY_NAME)
    if not any(pattern.fullmatch(words) for pattern in patterns) or not is_whole(numbers.values):
        return False
    if words.endswith("id") or words in ("label", "class", "class label"):
        return True
    # A "signal" or a "target" may be a measurement, and then it takes many values, and changes.
    values = numbers.values
    changes, distinct = np.count_nonzero(values[1:] != values[:-1]), len(np.unique(values))
    if words in ("signal", "sensor", "series", "activity"):
        return int(changes) < distinct <= len(values) // 5
    return distinct <= max(2, len(values) // 5)


def check_numbers(table: Table, position: int, numbers: Numbers) -> None:
    """Refuse a column that has a bad cell, or whose decimal mark is in doubt."""
    row = numbers.unsure_row if numbers.bad_row is None else numbers.bad_row
    if row is None:
        return
    cell = f"{table.cell(position, row)!r} in column {table.title(position)}, {table.place(row)},"
    if numbers.bad_row is None:
        raise ValueError(
            f"{cell} could have decimals or thousands; pass --decimal . or --decimal ,"
        )
    raise ValueError(
        f"{cell} is not a number like the others; correct it, mark it as a gap with --na, "
        "or leave the column out with --exclude"
    )


def _check_channels(table: Table, channels: list[int], numbers: dict[int, Numbers]) -> None:
    if not channels:
        titles = [name or at + 1 for at, name in enumerate(table.names)]
        raise ValueError(
            f"none of its columns ({listed(titles)}) is a channel of numbers; "
            "choose some with --columns, or name the --separator"
        )
    for at in channels:
        if at not in numbers:
            raise ValueError(f"column {table.title(at)} holds no numbers, so is no channel")
        check_numbers(table, at, numbers[at])
