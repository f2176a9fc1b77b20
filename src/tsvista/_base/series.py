"""One checked series, from whatever form the user holds it in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsvista._base import cleaning
from tsvista._base.arrays import Array, Floats, frozen
from tsvista._base.checks import check_choice
from tsvista._base.cleaning import Missing, Transform
from tsvista._base.frames import is_frame, split_frame
from tsvista._base.numbers import as_array, to_floats

MAX_LENGTH = 100_000_000


@dataclass(frozen=True, eq=False)
class Series:
    """Channels of equal length, as a read-only (channels, time) float64 array."""

    values: Floats
    channels: tuple[str, ...]
    origins: tuple[int, ...]
    """What was subtracted from each channel: 0, except for integers beyond 2**53."""
    index: Any = None
    """A label for each time step (an array or a pandas index); None counts them from 0."""

    @property
    def length(self) -> int:
        return self.values.shape[1]

    @property
    def labels(self) -> Any:
        return np.arange(self.length) if self.index is None else self.index

    def position(self, channel: str | int) -> int:
        """Find a channel by name or position."""
        if channel in self.channels:
            return self.channels.index(channel)
        if isinstance(channel, int | np.integer) and -len(self.channels) <= channel < len(
            self.channels
        ):
            return int(channel) % len(self.channels)
        raise ValueError(f"there is no channel {channel!r}; there are {listed(self.channels)}")

    def pick(self, positions: Sequence[int]) -> "Series":
        """The series of these channels alone."""
        return Series(
            frozen(self.values[list(positions)]),
            tuple(self.channels[at] for at in positions),
            tuple(self.origins[at] for at in positions),
            self.index,
        )

    def copy(self) -> "Series":
        """The series with values of its own, which later changes to the input cannot reach."""
        return Series(frozen(self.values.copy()), self.channels, self.origins, self.index)

    def at(self, steps: slice | Array) -> "Series":
        """The series at these time steps alone."""
        return replace(self, values=frozen(self.values[:, steps]), index=self.labels[steps])


def as_series(
    data: Any,
    *,
    time_axis: int | None = None,
    missing: Missing = "error",
    transform: Transform = None,
    min_length: int = 1,
    case: Any = None,
) -> Series:
    """Check one series, and deal with its gaps. `case` names it in errors."""
    series = with_gaps(data, time_axis=time_axis, case=case)
    return cleaned(series, missing=missing, transform=transform, min_length=min_length, case=case)


def as_channel(data: Any, *, missing: Missing = "error", min_length: int = 1) -> Series:
    """Check a series that must have exactly one channel. The result shares no memory with it."""
    series = channel_with_gaps(data)
    if missing == "error" and series.length >= min_length and _all_finite(series.values):
        return series
    return cleaned(series, missing=missing, min_length=min_length)


def channel_with_gaps(data: Any) -> Series:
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
    series = with_gaps(data, time_axis=-1)
    if len(series.channels) > 1:
        raise ValueError(
            f"expected one channel, but got {len(series.channels)} ({listed(series.channels)}); "
            "pick one, or use tsvista.mhvg for several"
        )
    return series.copy()


def with_gaps(data: Any, *, time_axis: int | None = None, case: Any = None) -> Series:
    """Check the form of one series, and leave its missing and infinite values in place."""
    if isinstance(data, Series):
        return data
    where = _in_case(case)
    names, channels, index = _split(data, time_axis, where)
    if not names or not len(channels[0]):
        raise ValueError(
            f"{where}the series is empty: it has no {'values' if names else 'channels'}"
        )
    check_length(len(channels[0]), where)
    if len(set(names)) < len(names):
        raise ValueError(f"{where}two channels are named {Counter(names).most_common(1)[0][0]!r}")
    if isinstance(channels, np.ndarray) and channels.dtype == np.float64:
        return Series(frozen(channels), tuple(names), (0,) * len(names), index)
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
    return Series(frozen(np.stack(rows)), tuple(names), tuple(origins), index)


def cleaned(
    series: Series,
    *,
    missing: Missing = "error",
    transform: Transform = None,
    min_length: int = 1,
    case: Any = None,
) -> Series:
    """Deal with the gaps, take differences or log returns, and check the length that is left."""
    check_choice("missing", missing, cleaning.MISSING)
    check_choice("transform", transform, cleaning.TRANSFORMS)
    where, length = _in_case(case), series.length
    if not _all_finite(series.values):
        series = _without_gaps(series, missing, where)
    if transform is not None:
        series = _transformed(series, transform, where)
    if series.length < min_length:
        left = f", of its {length}, left" if series.length < length else ""
        raise ValueError(
            f"{where}the series has {series.length} time step(s){left}, "
            f"but needs at least {min_length}"
        )
    return series


def check_length(length: int, where: str = "") -> None:
    """Refuse a series that is too long."""
    if length > MAX_LENGTH:
        raise ValueError(f"{where}{length:,} time steps exceed the limit of {MAX_LENGTH:,}")


def default_names(count: int) -> list[str]:
    """The names of unnamed channels."""
    return [f"ch{position}" for position in range(count)]


def listed(names: Sequence[Any], most: int = 8) -> str:
    """Names for a message, cut short if there are many."""
    return ", ".join(map(repr, names[:most])) + (", ..." if len(names) > most else "")


def _all_finite(values: Floats) -> bool:
    return np.count_nonzero(np.isfinite(values)) == values.size


def _in_case(case: Any) -> str:
    return "" if case is None else f"case {case!r}: "


def _split(data: Any, time_axis: int | None, where: str) -> tuple[list[str], Any, Any]:
    check_choice("time_axis", time_axis, (None, 0, 1, -1))
    if is_frame(data):
        return split_frame(data)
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
        raise ValueError(
            f"{where}an array of shape {array.shape} would be {array.shape[0]} channels of "
            f"{array.shape[1]} time step(s). If time runs down the rows, pass time_axis=0 or the "
            "data frame itself; if the shape is as you mean it, pass time_axis=1"
        )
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


def _place(series: Series, wrong: Array) -> tuple[str, float]:
    """Name the earliest of the marked values."""
    step = int(wrong.any(axis=0).argmax())
    channel = int(wrong[:, step].argmax())
    label = series.labels[step]
    also = "" if str(label) == str(step) else f" ({label})"
    place = f"channel {series.channels[channel]!r} at position {step}{also}"
    return place, series.values[channel, step]


def _without_gaps(series: Series, missing: Missing, where: str) -> Series:
    gaps = ~np.isfinite(series.values)
    if missing == "error":
        place, value = _place(series, gaps)
        kind = "a missing value (NaN)" if np.isnan(value) else f"an infinite value ({value})"
        raise ValueError(f"{where}{kind} in {place}; pass missing='drop' or missing='interpolate'")
    if gaps.all(axis=1).any():
        name = series.channels[int(gaps.all(axis=1).argmax())]
        raise ValueError(f"{where}every value of channel {name!r} is missing")
    if missing == "drop":
        return series.at(np.flatnonzero(~gaps.any(axis=0)))
    return replace(series, values=frozen([cleaning.interpolated(row) for row in series.values]))


def _transformed(series: Series, transform: Transform, where: str) -> Series:
    if transform == "diff":
        changes = cleaning.differences(series.values)
    else:
        levels = series.values + np.array(series.origins, dtype=float)[:, np.newaxis]
        if (levels <= 0).any():
            place, value = _place(series, levels <= 0)
            raise ValueError(f"{where}log returns need positive values, but {place} is {value:g}")
        changes = cleaning.log_returns(levels)
    result = Series(frozen(changes), series.channels, (0,) * len(changes), series.labels[1:])
    if not np.isfinite(changes).all():
        raise ValueError(
            f"{where}the change in {_place(result, ~np.isfinite(changes))[0]} overflows"
        )
    return result
