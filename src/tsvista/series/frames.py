"""Splitting a data frame into its channels and its time axis."""

from typing import Any

from tsvista._runtime.arrays import Array
from tsvista.series.numbers import as_array, reads_as_number
from tsvista.series.time_columns import ROW_NUMBER, TIME, is_time_name, may_be_time_name, time_roles

_TIME_TYPES = ("datetime64", "datetime", "date", "time", "timedelta64", "timedelta", "period")


def is_frame(data: Any) -> bool:
    """Whether this is a pandas, polars or Arrow table."""
    return hasattr(data, "columns") and hasattr(data, "shape")


def split_frame(frame: Any) -> tuple[list[str], list[Array], Any]:
    """Return the channels' names, their values, and the label of each row."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        frame = frame.to_pandas()
    labels = list(frame.columns)
    if labels == list(range(len(labels))):
        names = [f"ch{label}" for label in labels]
    else:
        names = ["_".join(map(str, it)) if isinstance(it, tuple) else str(it) for it in labels]
    columns = [column for _, column in frame.items()]
    values = [as_array(it) if it.dtype.kind in "iu" else it.to_numpy() for it in columns]

    numeric = [at for at, column in enumerate(values) if column.dtype.kind in "biuf"]
    others = sorted({*range(len(names))} - {*numeric})
    roles = {at: TIME if _is_time(names[at], columns[at]) else None for at in others}
    has_dates = any(roles.values()) or isinstance(frame.index, pd.DatetimeIndex)
    found = time_roles([names[at] for at in numeric], [values[at] for at in numeric], has_dates)
    roles.update(zip(numeric, found, strict=True))
    channels, times = [], []
    for at, column in enumerate(columns):
        if roles[at] is None:
            channels.append(at)
        elif roles[at] != ROW_NUMBER:
            times.append(column)

    index = frame.index
    if times and not isinstance(index, pd.DatetimeIndex):
        index = pd.Index(times[0]) if len(times) == 1 else pd.MultiIndex.from_arrays(times)
    return [names[at] for at in channels], [values[at] for at in channels], index


def _is_time(name: str, column: Any) -> bool:
    """Whether a column that is not of numbers holds time, typed or still as text."""
    from pandas.api.types import infer_dtype

    kind = infer_dtype(column)
    if kind in _TIME_TYPES or is_time_name(name):
        return True
    # A `reaction_time` that one bad cell has turned into text is still a channel.
    return (
        kind == "string"
        and may_be_time_name(name)
        and not any(map(reads_as_number, column.dropna()[:3]))
    )
