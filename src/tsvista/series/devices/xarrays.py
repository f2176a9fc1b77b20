"""xarray's arrays and data sets, without importing xarray."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from tsvista._runtime.arrays import frozen
from tsvista._runtime.wording import listed
from tsvista.series.series import Series
from tsvista.series.tables.names import is_named, seconds_in_unit
from tsvista.series.values.numbers import to_floats


def xarray_series(data: Any, is_one: bool, time: tuple[str, ...] = ()) -> Iterator[Any]:
    """Yield the key and the series of each case.

    Variables are channels, and so is a dimension named as channels are. The other dimensions tell
    cases apart, unless the data `is_one` series.
    """
    variables, along = _variables(data, time)
    first = variables[0]
    others = [it for it in first.dims if it != along]
    across = [it for it in others if is_one or is_named(str(it).rstrip("s"), "channel key")]
    if not across and len(others) == 2 and not hasattr(data, "data_vars") and not _is_grid(others):
        across = others[1:]  # (cases, channels, time), as a plain array is
    cases = [it for it in others if it not in across]
    keys, ends = ([list(map(str, first[it].values)) for it in dims] for dims in (cases, across))
    has_names = len(variables) > 1 or not across
    names = tuple(
        "_".join([*end, *[str(it.name or "ch0")] * has_names])
        for it in variables
        for end in product(*ends)
    )
    units = [str(it.attrs.get("units", "")) for it in variables for _ in product(*ends)]
    index, rate = first.indexes.get(along), data.attrs.get("sfreq", data.attrs.get("rate"))
    if index is not None and index.dtype.kind in "iuf":
        unit = str(first[along].attrs.get("units", ""))
        index = index.rename(f"{along} ({unit})" if seconds_in_unit(unit) else along)
    if index is not None and not index.is_monotonic_increasing:
        variables, index = [it.sortby(along) for it in variables], index.sort_values()
    if index is not None and not index.is_unique:
        raise ValueError(f"the times in {along!r} repeat; drop_duplicates({along!r}) mends that")
    arrays = [it.transpose(*cases, *across, along).values for it in variables]
    for place, key in zip(np.ndindex(*map(len, keys)), product(*keys), strict=True):
        rows = [to_floats(it[place].reshape(-1, it.shape[-1]), "it")[0] for it in arrays]
        yield (
            "/".join(key) or None,
            Series(
                frozen(np.concatenate(rows)),
                names,
                (0,) * len(names),
                index,
                is_timed=index is not None and index.dtype.kind != "O",
                units=tuple(units) if any(units) else None,
                rate=float(rate) if isinstance(rate, int | float | np.number) else None,
            ),
        )


def _variables(data: Any, time: tuple[str, ...]) -> tuple[list[Any], Any]:
    """Those of numbers that have the most dimensions, among them time; and which that is."""
    listing = data.data_vars.values() if hasattr(data, "data_vars") else [data]
    dims = list(data.sizes)
    timed = [it for it in dims if it in time] or [
        it for it in dims if data[it].dtype.kind in "mM" or is_named(str(it), "time", "clock")
    ]
    if not timed and hasattr(data, "data_vars") and len(dims) > 1:
        raise ValueError(f"no dimension is named as time; time= can be {listed(dims)}")
    along = (timed or dims[::-1] or [None])[0]
    bounds = {data[it].attrs.get("bounds") for it in data.coords} - {None}
    bounds |= {f"{it}_{ending}" for it in dims for ending in ("bnds", "bounds")}  # attrs get lost
    variables = [
        it
        for it in listing
        if along in it.dims and it.dtype.kind in "iuf" and it.name not in bounds
    ]
    if not variables:
        raise ValueError("it holds no numbers along time")
    widest = set(max(variables, key=lambda it: it.size).dims)
    return [it for it in variables if set(it.dims) == widest], along


def _is_grid(dims: list[Any]) -> bool:
    return str(dims[0]).lower().startswith(("lat", "lon")) or set(dims) == {"x", "y"}
