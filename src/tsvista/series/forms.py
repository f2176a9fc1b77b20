"""One checked series, from whatever form the user holds it in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from tsvista._runtime.arrays import Array, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing, Transform
from tsvista._runtime.wording import in_case, listed, spelled
from tsvista.series.cleaning import all_finite, cleaned
from tsvista.series.foreign import foreign_series, is_foreign
from tsvista.series.frames import frame_series, is_frame, is_in_order, is_time_index, to_frame
from tsvista.series.options import GUESS, TableOptions
from tsvista.series.series import MAX_LENGTH, Series, check_length, default_names
from tsvista.series.values.numbers import as_array, to_floats


def as_series(
    data: Any,
    *,
    table: TableOptions = GUESS,
    time_axis: int | None = None,
    missing: Missing = "error",
    transform: Transform = None,
    min_length: int = 1,
    case: Any = None,
) -> Series:
    """Check one series, and deal with its gaps. `case` names it in errors."""
    if missing != table.missing:
        table = replace(table, missing=missing)
    series = with_gaps(data, table=table, time_axis=time_axis, case=case)
    return cleaned(series, missing=missing, transform=transform, min_length=min_length, case=case)


def as_channel(data: Any, *, missing: Missing = "error", min_length: int = 1) -> Series:
    """Check a series that must have exactly one channel. The result shares no memory with it."""
    series = channel_with_gaps(data)
    if missing == "error" and series.length >= min_length and all_finite(series.values):
        return series
    return cleaned(series, missing=missing, min_length=min_length)


def channel_with_gaps(data: Any, table: TableOptions = GUESS) -> Series:
    """Check the form of one channel, and copy it with its missing values in place."""
    if type(data) is list and data and type(data[0]) in (float, int):
        data = as_array(data)
    if type(data) is np.ndarray and data.ndim == 1 and 0 < len(data) <= MAX_LENGTH:
        # The general way below takes longer than building a small graph.
        row, origin = (data, 0) if data.dtype == float else to_floats(data, "channel 'ch0'")
        values = (row.copy() if row is data else row)[np.newaxis]
        values.setflags(write=False)
        return Series(values, ("ch0",), (origin,))
    if isinstance(data, np.ndarray) and data.shape[1:] == (1,):
        data = data[:, 0]
    series = with_gaps(data, table=table, time_axis=-1)
    if len(series.channels) > 1:
        raise ValueError(
            f"expected one channel, but got {len(series.channels)} ({listed(series.channels)}); "
            "pick one, or use tsvista.mhvg for several"
        )
    return series.copy()


def with_gaps(
    data: Any, *, table: TableOptions = GUESS, time_axis: int | None = None, case: Any = None
) -> Series:
    """Check one series and put it in time order. Missing and infinite values stay in place."""
    if isinstance(data, Series):
        return data
    if type(data) is np.ndarray and data.ndim == 2 and data.dtype == float:
        count, length = data.shape  # the general way below takes longer than a small graph
        if (
            time_axis in (None, -1)
            and 0 < count <= length <= MAX_LENGTH
            and not table.names_columns
        ):
            return Series(frozen(data), default_names(count), (0,) * count)
    if is_foreign(data):
        return next(iter(foreign_series(data, table, is_one=True).values()))
    if isinstance(data, Mapping) and table.names_columns:
        import pandas as pd

        data = pd.DataFrame(data)
        data.attrs["channels"] = list(map(str, data))
    if not is_frame(data):
        series = _from_channels(data, time_axis, in_case(case))
        if not table.names_columns and (series.index is None or is_in_order(series.index)):
            return series
        data = to_frame(series)
    try:
        (_, series), *others = frame_series(data, table)
    except ValueError as error:
        raise ValueError(f"{in_case(case)}{error}").with_traceback(error.__traceback__) from None
    if others:
        raise ValueError(f"{in_case(case)}it holds several series; use tsvista.feature_table")
    check_length(series.length, in_case(case))
    return series


def refuse_tall(
    shape: tuple[int, ...], time_axis: int, where: str = "", noun: str = "channels"
) -> NoReturn:
    """Refuse an array that would have more channels than steps. `time_axis` is the likely one."""
    raise ValueError(
        f"{where}an array of shape {shape} would be {shape[-2]:,} {noun} of {shape[-1]} time "
        f"step(s); pass {spelled(time_axis=time_axis)} if time runs down the rows, or time_axis=-1 "
        "if the shape is as you mean it"
    )


def _from_channels(data: Any, time_axis: int | None, where: str) -> Series:
    names, channels, index = _split(data, time_axis, where)
    is_timed = index is not None and is_time_index(index)
    if not names or not len(channels[0]):
        raise ValueError(
            f"{where}the series is empty: it has no {'values' if names else 'channels'}"
        )
    check_length(len(channels[0]), where)
    if len(set(names)) < len(names):
        raise ValueError(f"{where}two channels are named {Counter(names).most_common(1)[0][0]!r}")
    if isinstance(channels, np.ndarray) and channels.dtype == np.float64:
        return Series(frozen(channels), tuple(names), (0,) * len(names), index, is_timed)
    rows, origins = [], []
    for name, channel in zip(names, channels, strict=True):
        if channel.shape != channels[0].shape:
            raise ValueError(
                f"{where}channels must be equally long, but {names[0]!r} has "
                f"{len(channels[0])} values and {name!r} has {channel.size}"
            )
        row, origin = to_floats(channel, f"{where}channel {name!r}")
        rows.append(row)
        origins.append(origin)
    return Series(frozen(np.stack(rows)), tuple(names), tuple(origins), index, is_timed)


def _split(data: Any, time_axis: int | None, where: str) -> tuple[Sequence[str], Any, Any]:
    check_choice("time_axis", time_axis, (None, 0, 1, -1))
    if isinstance(data, Mapping):
        return (
            [str(name) for name in data],
            [_row(row, where) for row in data.values()],
            _shared_index(data.values(), where),
        )
    if isinstance(data, list | tuple) and data and np.ndim(data[0]) == 1:
        rows = [_row(row, where) for row in data]
        if len({len(row) for row in rows}) > 1 or (len(rows[0]) >= len(rows) and time_axis != 0):
            given = [getattr(row, "name", None) for row in data]
            named = all(isinstance(name, str) and name for name in given) and len(
                set(given)
            ) == len(rows)
            return (
                list(map(str, given)) if named else default_names(len(rows)),
                rows,
                _shared_index(data, where),
            )
    array = as_array(data)
    if array.ndim == 1:
        name = getattr(data, "name", None)
        index = data.index if hasattr(data, "iloc") else None
        return [name if isinstance(name, str) and name else "ch0"], array[np.newaxis], index
    if array.ndim != 2:
        got = f"shape {array.shape}" if array.ndim else repr(data)[:60]
        raise ValueError(
            f"{where}a series is (time,) or (channels, time), but got {got}; "
            "tsvista.read opens a file, and tsvista.feature_table takes many series"
        )
    if time_axis is None and array.shape[0] > array.shape[1] > 0:
        refuse_tall(array.shape, 0, where)
    array = array.T if time_axis == 0 else array
    return default_names(len(array)), array, None


def _shared_index(columns: Iterable[Any], where: str) -> Any:
    """The index of pandas columns, if they have the same. Different dates are never paired."""
    indexes = [column.index for column in columns if hasattr(column, "iloc")]
    if all(index.equals(indexes[0]) for index in indexes):
        return indexes[0] if indexes else None
    if all(index.inferred_type in ("datetime64", "date", "period") for index in indexes):
        raise ValueError(
            f"{where}the channels have different dates; line them up with "
            "pandas.concat(channels, axis=1), or pair them by position with .to_numpy()"
        )
    return None


def _row(data: Any, where: str) -> Array:
    row = as_array(data)
    if row.ndim != 1:
        raise ValueError(
            f"{where}each channel must be a row of values, but one has shape {row.shape}"
        )
    return row
