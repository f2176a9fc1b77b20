"""Data frames to series, by the rules that files follow, and series back to frames."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from tsvista._runtime.arrays import frozen
from tsvista.series.options import GUESS, TableOptions
from tsvista.series.series import Series

if TYPE_CHECKING:
    from tsvista.series.cells.table import Table
    from tsvista.series.tables.recordings import Recordings

_OTHER_DOOR = "tsvista.read takes a data frame too, with any option that this function lacks"


def is_frame(data: Any) -> bool:
    """Whether this is a pandas, polars or Arrow table."""
    return hasattr(data, "columns") and hasattr(data, "shape")


def is_in_order(index: Any) -> bool:
    """Whether a pandas index plainly needs no sorting: it counts, or its times rise."""
    if index.dtype.kind not in "iufmM":
        return False
    return index.is_monotonic_increasing and index.is_unique


def is_time_index(index: Any) -> bool:
    """Whether an index that is in order holds times, and not the numbers of rows."""
    return index.dtype.kind not in "iu" or index.name not in (None, "index")


def frame_series(frame: Any, options: TableOptions = GUESS) -> Iterator[tuple[Any, Series]]:
    """Yield the key and the series of each case of a frame, with the gaps still in it."""
    if not options.names_columns and not options.na and (series := _as_it_was_read(frame)):
        yield None, series
        return
    try:
        for recording in frame_recordings(frame, options):
            yield recording.key, recording.series
    except ValueError as error:
        if "=" not in str(error):
            raise
        door = "many cases need tsvista.feature_table or tsvista.read_collection; "
        note = door * (" id=" in str(error) and not options.id) + _OTHER_DOOR
        raise ValueError(f"{error} ({note})") from None


def frame_recordings(frame: Any, options: TableOptions) -> "Recordings":
    """Give each column of a frame its meaning."""
    from tsvista.series.tables.recordings import Recordings

    frame = to_pandas(frame)
    if 0 in frame.shape:
        raise ValueError(f"the series is empty: it has no {'channels' if len(frame) else 'values'}")
    if options.repeats == "error" and frame.attrs.get("repeats") == "keep":
        options = replace(options, repeats="keep")
    return Recordings(frame_table(frame), options, frame.index)


def panel_levels(frame: Any) -> list[str]:
    """The levels of an index such as (case, time) that name cases, as `id=` would name them."""
    from tsvista.series.tables.names import is_named

    index = getattr(frame, "index", None)
    if getattr(index, "nlevels", 1) == 1 or is_named(str(index.names[0]), "calendar"):  # type: ignore[union-attr]
        return []
    levels: list[Any] = list(frame.index.levels)
    is_time = [
        it.dtype.kind in "mM" or hasattr(it, "freq") or is_named(str(it.name), "time")
        for it in levels
    ]
    is_time[-1] |= not any(is_time)
    first = frame.shape[1] + _first_number(frame)
    return [str(it.name or first + at) for at, it in enumerate(levels) if not is_time[at]]


def frame_table(frame: Any) -> "Table":
    """A pandas frame's columns, and after them its index unless that only counts the rows."""
    from tsvista.series.cells.table import Table

    first_number, index = _first_number(frame), frame.index
    own = list(enumerate(map(_name_of, frame.columns.tolist())))
    names = [name * first_number for _, name in own]
    columns = list(frame.to_numpy().T) if _holds_floats(frame) else [it for _, it in frame.items()]
    known = set(frame.attrs.get("channels", ()))
    units = frame.attrs.get("units", {})
    if not (type(index).__name__ == "RangeIndex" and index.start == 0 and index.name is None):
        names += ["" if name is None else str(name) for name in index.names]
        columns += map(index.get_level_values, range(index.nlevels))
    return Table(
        names,
        [_as_arrow(column, name) for column, name in zip(columns, names, strict=True)],
        lambda row: f"position {row}",
        units={at: units[name] for at, name in own if name in units},
        index=tuple(range(frame.shape[1], len(columns))),
        settled=frozenset(at for at, name in own if name in known),
        first_number=first_number,
    )


def to_frame(series: Series) -> Any:
    """A frame that remembers that all its columns are channels."""
    import pandas as pd

    columns = index_of(series.channels)
    frame = pd.DataFrame(series.values.T, series.index, columns, copy=True)
    for name, values, origin in zip(series.channels, series.values, series.origins, strict=True):
        if origin and (values == np.rint(values)).all():  # integers too large for float64
            frame[name] = [origin + int(value) for value in values]
        elif origin:
            frame[name] += float(origin)
    frame.attrs["channels"] = series.channels
    if series.units is not None:
        frame.attrs["units"] = dict(zip(series.channels, series.units, strict=True))
    return frame


def _as_it_was_read(frame: Any) -> Series | None:
    """The series of a frame from `to_frame`, if nothing but its rows or values has changed."""
    known = getattr(frame, "attrs", {}).get("channels")
    if known is None or not len(frame) or not is_in_order(frame.index):
        return None
    channels = tuple(frame.columns.tolist())
    if not 0 < len(channels) == len(set(channels) & set(known)) or not _holds_floats(frame):
        return None
    units = frame.attrs.get("units")
    return Series(
        frozen(frame.to_numpy().T),
        channels,
        (0,) * len(channels),
        frame.index,
        is_timed=is_time_index(frame.index),
        units=units and tuple(units.get(name, "") for name in channels),
    )


def _holds_floats(frame: Any) -> bool:
    """If so, all columns can be had in one call, which pandas answers far sooner."""
    return set(frame.dtypes.tolist()) == {np.dtype(float)}


def to_pandas(frame: Any) -> Any:
    """By way of Arrow's types, in which integers with gaps stay integers."""
    import pandas as pd
    import pyarrow as pa

    if isinstance(frame, pd.DataFrame | pd.Series):
        return frame.to_frame() if isinstance(frame, pd.Series) else frame
    return pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype)


def _first_number(frame: Any) -> int:
    """0 if the columns are merely numbered from 0, as those of an array are; else 1."""
    return int(frame.columns.tolist() != list(range(frame.shape[1])))


def _name_of(label: Any) -> str:
    return "_".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _as_arrow(column: Any, name: str) -> Any:
    import pandas as pd
    import pyarrow as pa

    from tsvista.series.cells.table import plain_column

    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufM":
        return pa.array(np.asarray(column, column.dtype.newbyteorder("=")))
    if column.dtype.kind == "c":
        raise ValueError(f"column {name!r} is complex. Complex data not supported: pass abs()")
    try:
        return plain_column(pa.array(column, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError):  # cells of several types
        return pa.array([None if pd.isna(it) is True else str(it) for it in column], pa.string())


def index_of(names: tuple[str, ...]) -> Any:
    """A pandas index of names, which the caller may change."""
    return _index(names).copy(deep=True)


@lru_cache(maxsize=8)
def _index(names: tuple[str, ...]) -> Any:
    """An index of names costs pandas more than the rest of a short frame."""
    import pandas as pd

    return pd.Index(names)
