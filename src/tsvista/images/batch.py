"""Checked series for images, from whatever form the user holds them in."""

from collections.abc import Mapping
from contextlib import suppress
from math import isfinite, prod
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import MISSING, Missing
from tsvista._runtime.wording import in_case
from tsvista.images.devices import Tensor, beside, floating, namespace, to_host
from tsvista.series.cleaning import cleaned
from tsvista.series.collection import as_collection, is_long_frame, matched, time_last
from tsvista.series.forms import as_series
from tsvista.series.frames import is_frame
from tsvista.series.options import GUESS, TableOptions
from tsvista.series.series import Series, default_names
from tsvista.series.values.numbers import as_array, is_plain, to_floats


class Batch(NamedTuple):
    """Finite series, as consecutive runs of cases that are equally long."""

    runs: list[Tensor]
    """Each is (cases, channels, time)."""
    shape: tuple[int, ...]
    """The user's leading axes."""
    peak: float
    """The largest magnitude."""
    channels: tuple[str, ...] | None = None
    """The channels' names, if they came with any."""

    @property
    def n_channels(self) -> int:
        return self.runs[0].shape[1]

    @property
    def lengths(self) -> set[int]:
        return {run.shape[-1] for run in self.runs}


def as_batch(
    data: Any,
    missing: Missing = "error",
    *,
    table: TableOptions = GUESS,
    time_axis: int | None = None,
    absolute: bool = False,
    channels: tuple[str, ...] | None = None,
) -> Batch:
    """Check series on any leading axes, a data frame, or a list or mapping of series.

    Unless levels are `absolute`, integers too large for float64 are counted from their minimum.
    Named channels are put in the order of `channels`, or else in that of the first case.
    """
    if isinstance(data, Batch):
        return data
    check_choice("missing", missing, MISSING)
    is_mapping = isinstance(data, Mapping) and not hasattr(data, "toarray")
    is_list = not is_mapping and _is_list_of_series(data)
    given = dict(data if is_mapping else enumerate(data)) if is_mapping or is_list else {}
    has_names = table.names_columns or any(map(_is_named, given.values()))
    if is_long_frame(data, table) or (given and has_names) or (has_names and np.ndim(data) == 3):
        cases = as_collection(data, table=table, time_axis=time_axis, missing=missing)
        has_axis = not given or any(np.ndim(case) != 1 for case in given.values())
        named: dict[Any, Any] = dict(zip(cases.names, cases.cases, strict=True))
        return _from_named(named, absolute, channels, has_axis)
    if (_is_named(data) and not is_list) or has_names:
        series = as_series(data, table=table, time_axis=time_axis, missing=missing)
        batch = _from_named({None: series}, absolute, channels, np.ndim(data) != 1)
        return batch._replace(shape=batch.shape[1:])
    if is_mapping or is_list:
        # A list of rows is one 2-D array, whose first axis may be time.
        if time_axis == 0 and all(np.ndim(row) == 1 for row in given.values()):
            return _from_one(as_array(list(given.values())).T, missing, absolute, None)
        turned = time_last(list(given.values()), time_axis)
        return _from_cases(dict(zip(given, turned, strict=True)), missing, absolute)
    array = as_array(data) if namespace(data) is np else data
    return _from_one(
        time_last(array, time_axis) if array.ndim > 1 else array, missing, absolute, None
    )


def for_each_channel(name: str, value: Any, n_channels: int, ndim: int) -> Floats:
    """A finite option of `ndim` axes, given once or for each channel, as (channels, ...)."""
    try:
        array = to_host(value).astype(np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold numbers, not {value!r:.60}") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    if array.ndim == ndim:
        return np.broadcast_to(array, (n_channels, *array.shape))
    if array.ndim != ndim + 1 or len(array) != n_channels:
        raise ValueError(f"{name} of shape {array.shape} does not fit {n_channels} channel(s)")
    return array


def _is_list_of_series(data: Any) -> bool:
    if isinstance(data, np.ndarray) or hasattr(data, "iloc"):
        is_list = getattr(data, "dtype", None) == np.dtype(object) and data.ndim == 1
    else:
        is_list = isinstance(data, list | tuple)
    first = next(iter(data), None) if is_list else None
    return isinstance(first, list | tuple | Series) or len(getattr(first, "shape", ())) > 0


def _is_named(data: Any) -> bool:
    """Whether the data has names and times of its own, which may call for a guess or a sort."""
    return is_frame(data) or hasattr(data, "iloc") or isinstance(data, Series)


def _from_cases(cases: dict[Any, Any], missing: Missing, absolute: bool) -> Batch:
    if not cases:
        raise ValueError("there are no series")
    if all(type(case) in (list, np.ndarray) for case in cases.values()):
        with suppress(ValueError):  # below, the case is named or its gaps are dealt with
            batch = _from_one(np.stack(list(cases.values())), "error", absolute, None)
            if batch.peak < 2**53:  # or stacking may have rounded integers
                return batch
    parts: list[Batch] = []
    for case, data in cases.items():
        part = _from_one(data, missing, absolute, case)
        if len(part.shape) > 1:
            raise ValueError(f"case {case!r} must be (time,) or (channels, time)")
        parts.append(part)
        if part.shape != parts[0].shape:
            first, this = (prod(one.shape) for one in (parts[0], part))
            raise ValueError(
                f"case {case!r} has {this} channel(s) on {len(part.shape) + 1} axes, "
                f"but the first has {first} on {len(parts[0].shape) + 1}"
            )
    runs = [run for part in parts for run in part.runs]
    if len({(type(run), run.device, run.dtype) for run in runs}) > 1:
        raise ValueError("the series must all be NumPy arrays, or tensors of one type and device")
    return Batch(runs, (len(parts), *parts[0].shape), max(part.peak for part in parts))


def _from_one(data: Any, missing: Missing, absolute: bool, case: Any) -> Batch:
    xp = namespace(data)
    array = as_array(data) if xp is np else data
    if array.ndim == 0 or 0 in array.shape:
        got = f"shape {tuple(array.shape)}" if array.ndim else repr(data)[:60]
        raise ValueError(f"{in_case(case)}expected series of shape (..., time), but got {got}")
    *shape, length = array.shape
    is_one_series = case is not None or not shape
    n_channels = shape[-1] if shape and (is_one_series or len(shape) > 1) else 1
    run = xp.reshape(array, (-1, n_channels, length))
    names = [case] if is_one_series else range(run.shape[0])
    run = _to_floats(run, absolute, names) if xp is np else floating(run)
    peak = _peak(run)
    if isfinite(peak):
        return Batch([run], tuple(shape), peak)
    runs = [_without_gaps(run[at : at + 1, ...], missing, name) for at, name in enumerate(names)]
    return Batch(runs, tuple(shape), max(map(_peak, runs)))


def _from_named(
    cases: dict[Any, Series], absolute: bool, channels: tuple[str, ...] | None, has_axis: bool
) -> Batch:
    """Without `has_axis` each case is a lone column, which gets no axis for its channel."""
    if channels is not None and has_axis:
        cases = {name: matched(series, channels, name) for name, series in cases.items()}
    runs = [(it.levels if absolute else it.values)[np.newaxis] for it in cases.values()]
    names = next(iter(cases.values())).channels
    shape = (len(runs), len(names))[: 1 + has_axis]
    return Batch(runs, shape, max(map(_peak, runs)), names if has_axis else None)


def _to_floats(run: Array, absolute: bool, names: Any) -> Floats:
    if is_plain(run):
        return np.ascontiguousarray(run, np.float64)
    floats = np.empty(run.shape)
    for at, channel in np.ndindex(run.shape[:2]):
        values, origin = to_floats(run[at, channel], f"{in_case(names[at])}channel 'ch{channel}'")
        floats[at, channel] = values + float(origin) if absolute else values
    return floats


def _peak(run: Tensor) -> float:
    """NaN or infinite exactly when a value is."""
    xp = namespace(run)
    if xp is np:
        return float(max(run.max(), -run.min()))
    return float(to_host(xp.maximum(xp.max(run), -xp.min(run))))


def _without_gaps(run: Tensor, missing: Missing, case: Any) -> Tensor:
    if isfinite(_peak(run)):
        return run
    values = to_host(run)[0].astype(np.float64)
    series = Series(values, default_names(len(values)), (0,) * len(values))
    return beside(run, cleaned(series, missing=missing, case=case).values[np.newaxis], run.dtype)
