"""Splitting a data frame into its channels and its time axis."""

import re
from typing import Any

from tsvista._base.arrays import Array

_TIME_NAME = re.compile(
    r"(t|time|times|date|dates|date[ _]?time|time[ _]?stamp|time[ _]?step|unnamed: 0)"
    r"([ _](s|ms|us|ns|sec|seconds|utc)| ?[(\[].*[)\]])?"
)


def is_frame(data: Any) -> bool:
    """Whether this is a pandas, polars or Arrow table."""
    return hasattr(data, "columns") and hasattr(data, "shape")


def is_time_name(name: Any) -> bool:
    """Whether a column's name says that it holds time, as `Date` or `time (s)` does."""
    return _TIME_NAME.fullmatch(str(name).strip().lower()) is not None


def split_frame(frame: Any) -> tuple[list[str], list[Array], Any]:
    """Return the channels' names, their values, and the label of each row."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        frame = frame.to_pandas()
    unnamed = list(frame.columns) == list(range(frame.shape[1]))
    names, channels, times = [], [], []
    for label, column in frame.items():
        if _is_time(label, column):
            times.append(column)
        else:
            parts = label if isinstance(label, tuple) else (label,)
            names.append(f"ch{label}" if unnamed else "_".join(map(str, parts)))
            channels.append(column.to_numpy())
    if not times or isinstance(frame.index, pd.DatetimeIndex):
        return names, channels, frame.index
    return (
        names,
        channels,
        pd.Index(times[0]) if len(times) == 1 else pd.MultiIndex.from_arrays(times),
    )


def _is_time(label: Any, column: Any) -> bool:
    from pandas.api.types import infer_dtype

    if column.dtype.kind in "biuf":
        # A "T" that goes up and down, or stands still, is a temperature.
        if not is_time_name(label):
            return False
        if str(label) == "T":
            return len(column) > 2 and column.diff().nunique() == 1 and column.is_unique
        return column.is_monotonic_increasing or column.is_monotonic_decreasing
    kinds = ("datetime64", "datetime", "date", "time", "timedelta64", "timedelta", "period")
    return is_time_name(label) or infer_dtype(column) in kinds
