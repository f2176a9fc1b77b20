"""Features of sliding windows. A window's row is made from that window's own values alone."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tsvista._runtime.arrays import Floats
from tsvista._runtime.progress import progress_bar
from tsvista.features.blocks import Running, array_blocks, fill, series_blocks
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Plan, min_length, plan_for, resolved
from tsvista.graphs.scaling import warn_of_constant
from tsvista.series.cleaning import cleaned
from tsvista.series.forms import with_gaps
from tsvista.series.series import Series
from tsvista.series.time_columns import may_be_time_name
from tsvista.series.windows import window_starts


def rolling_features(
    series: Any,
    window: int,
    step: int = 1,
    feature_set: str = "mhvg",
    *,
    time_axis: int | None = None,
    n_jobs: int | None = 1,
    client: Any = None,
    progress: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """The features of every `step`-th window of `window` rows, stamped at the window's last row.

    Each row equals `feature_vector` of that window, with the same options: scaling, gap filling
    and differences see nothing outside it. A window that its gaps leave too short is all NaN.

    >>> import tsvista as tv
    >>> tv.rolling_features([1, 2, 3, 1, 4, 5], window=3)["ch0__mean_degree"].round(2).to_dict()
    {2: 1.33, 3: 1.33, 4: 2.0, 5: 1.33}
    """
    chosen = resolved(FeatureOptions(feature_set, **options))
    checked = with_gaps(series, time_axis=time_axis)
    starts, plan = checked_starts(checked, window, step, chosen), plan_for(chosen, checked.channels)
    plan.announce(len(starts), len(starts) * window)
    with progress_bar("Windows", len(starts), progress) as advance:
        rows, constant = window_rows(
            checked, window, starts, plan, Running(n_jobs, client, advance)
        )
    warn_of_constant([f"channel {name!r} in some windows" for name in constant])
    warn_of_empty(int(np.isnan(rows[:, 0]).sum()))
    return pd.DataFrame(
        rows,
        index=window_ends(checked, window, starts),
        columns=plan.new_columns(),
        copy=False,
    )


def checked_starts(series: Series, window: int, step: int, options: FeatureOptions) -> range:
    """The first step of each window, once the series and the window are known to be usable."""
    starts = window_starts(series.length, window, step)
    if window < _least_window(options):
        raise ValueError(
            f"the window must hold at least {_least_window(options)} steps, not {window}"
        )
    if _is_out_of_order(pd.Index(series.labels)):
        raise ValueError("the times are not in order, so windows would look ahead; sort by time")
    if options.missing == "error":
        cleaned(series, transform=options.transform)
    return starts


def window_ends(series: Series, window: int, starts: range) -> pd.Index:
    """The label of each window's last row."""
    return pd.Index(series.labels[starts.start + window - 1 : starts[-1] + window : starts.step])


def window_rows(
    series: Series, window: int, starts: range, plan: Plan, running: Running
) -> tuple[Floats, list[str]]:
    """A row for each start, and the channels that are constant in some window."""
    steps = slice(starts.start, starts[-1] + window)
    stretch = series.at(steps)
    if np.isfinite(stretch.values).all() and not any(series.origins):
        values = cleaned(stretch, transform=plan.options.transform).values
        width = window - (stretch.length - values.shape[1])
        windows = sliding_window_view(values, width, axis=1)[:, :: starts.step]
        blocks = array_blocks(windows.transpose(1, 0, 2), plan)
    else:
        blocks = series_blocks(_cleaned_windows(series, window, starts, plan.options), plan)
    rows = np.full((len(starts), len(plan.columns)), np.nan)
    constant = fill(rows, blocks, plan, running)
    return rows, sorted({channel for _, channel in constant})


def warn_of_empty(count: int) -> None:
    """Say how many windows had too few values."""
    if count:
        warnings.warn(
            f"{count:,} window(s) have too many gaps, so their rows are empty", stacklevel=3
        )


def _is_out_of_order(labels: pd.Index) -> bool:
    """Whether the labels are times, and do not rise. Row numbers may be in any order."""
    if labels.inferred_type == "string":
        with warnings.catch_warnings(action="ignore"):  # pandas says which format it guesses
            readings = [
                pd.to_datetime(labels, errors="coerce", dayfirst=it, utc=True)
                for it in (False, True)
            ]
        dates = [reading for reading in readings if not reading.hasnans]
        return bool(dates) and not any(reading.is_monotonic_increasing for reading in dates)
    is_time = labels.inferred_type in ("datetime64", "datetime", "date", "period", "timedelta64")
    return (is_time or may_be_time_name(labels.names[0])) and not labels.is_monotonic_increasing


def _least_window(options: FeatureOptions) -> int:
    return min_length(options) + (options.transform is not None)


def _cleaned_windows(
    series: Series, window: int, starts: range, options: FeatureOptions
) -> Iterator[tuple[int, Series]]:
    least, series = _least_window(options), replace(series, index=series.labels)
    for place, start in enumerate(starts):
        rows = series.at(slice(start, start + window))
        known = np.isfinite(rows.values)
        usable = known.all(axis=0).sum() if options.missing == "drop" else known.sum(axis=1).min()
        if usable >= least:
            yield place, cleaned(rows, missing=options.missing, transform=options.transform)
