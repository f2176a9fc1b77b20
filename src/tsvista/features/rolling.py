"""Features of sliding windows. A window's row is made from that window's own values alone."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.progress import progress_bar
from tsvista._runtime.signatures import among
from tsvista.features.blocks import Running, array_blocks, fill, series_blocks
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Plan, min_length, plan_for, resolved
from tsvista.graphs.scaling import warn_of_constant
from tsvista.series.cleaning import all_finite, cleaned
from tsvista.series.forms import with_gaps
from tsvista.series.options import Columns, Repeats, TableOptions
from tsvista.series.series import Series
from tsvista.series.times import Duration
from tsvista.series.windows import Cut, Windows, is_covered


def rolling_features(
    series: Any,
    window: int,
    step: int = 1,
    feature_set: str = "mhvg",
    *,
    min_coverage: float = Windows.min_coverage,
    max_gap: float | Duration | None = None,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    age: str | int | None = None,
    channel: str | int | None = None,
    repeats: Repeats = TableOptions.repeats,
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
    windows = among(locals(), Windows)
    chosen = resolved(FeatureOptions(feature_set, min_coverage=min_coverage, **options))
    table = among(locals(), TableOptions, missing=chosen.missing)
    checked = replace(with_gaps(series, table=table, time_axis=time_axis), label=None)
    cut, plan = checked_cut(checked, windows, chosen), plan_for(chosen, checked.channels)
    plan.announce(len(cut.starts), len(cut.starts) * cut.width)
    with progress_bar("Windows", len(cut.starts), progress) as advance:
        rows, constant = window_rows(checked, cut, plan, Running(n_jobs, client, advance))
    warn_of_constant([f"channel {name!r} in some windows" for name in constant])
    warn_of_empty(count_empty(rows))
    return pd.DataFrame(rows, window_ends(checked, cut), plan.new_columns(), copy=False)


def checked_cut(series: Series, windows: Windows, options: FeatureOptions) -> Cut:
    """The windows, once they and the series are known to be usable."""
    cut = windows.cut(series)
    if cut.width < _least_window(options):
        raise ValueError(
            f"the window must hold at least {_least_window(options)} steps, not {cut.width}"
        )
    if options.missing == "error":
        cleaned(series, transform=options.transform)
    return cut


def window_ends(series: Series, cut: Cut) -> pd.Index:
    """The label of each window's last row."""
    lasts = cut.starts + cut.width - 1
    return pd.Index(lasts if series.index is None else series.index[lasts])


def window_rows(series: Series, cut: Cut, plan: Plan, running: Running) -> tuple[Floats, list[str]]:
    """A row for each window, and the channels that are constant in some."""
    rows = np.full((len(cut.starts), len(plan.columns)), np.nan)
    if not len(rows):
        return rows, []
    stretch, starts = (
        series.at(slice(cut.starts[0], cut.starts[-1] + cut.width)),
        cut.starts - cut.starts[0],
    )
    if (
        all_finite(stretch.values)
        and not any(series.origins)
        and plan.options.missing != "separate"
    ):
        values = cleaned(stretch, transform=plan.options.transform).values
        width = cut.width - (stretch.length - values.shape[1])
        windows = sliding_window_view(values, width, axis=1).transpose(1, 0, 2)
        blocks = array_blocks(windows, plan, starts)
    else:
        blocks = series_blocks(_cleaned_windows(stretch, cut.width, starts, plan.options), plan)
    constant = fill(rows, blocks, plan, running)
    return rows, sorted({channel for _, channel in constant})


def count_empty(rows: Floats) -> int:
    """The rows that have no value at all."""
    return int(np.isnan(rows[np.isnan(rows[:, 0])]).all(axis=1).sum())


def warn_of_empty(count: int) -> None:
    """Say how many windows had too few values."""
    if count:
        warnings.warn(
            f"{count:,} window(s) have too many gaps, so their rows are empty; min_coverage= is "
            "the share of a window's rows that must have values",
            stacklevel=3,
        )


def _least_window(options: FeatureOptions) -> int:
    return min_length(options) + (options.transform is not None)


def _cleaned_windows(
    series: Series, width: int, starts: Ints, options: FeatureOptions
) -> Iterator[tuple[int, Series]]:
    for place, start in enumerate(starts):
        rows = series.at(slice(start, start + width))
        if options.missing == "separate":
            yield place, rows
        elif is_covered(rows.values, options.missing, options.min_coverage, _least_window(options)):
            yield place, cleaned(rows, missing=options.missing, transform=options.transform)
