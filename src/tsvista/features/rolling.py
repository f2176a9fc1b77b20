"""Features of sliding windows. A window's row is made from that window's own values alone."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from tsvista._runtime.arrays import Floats
from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform
from tsvista._runtime.progress import progress_bar
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista.features.blocks import Running, array_blocks, computed, series_blocks
from tsvista.features.options import Bands, FeatureOptions, Pairs, Ties
from tsvista.features.plan import Plan, least_window, plan_for, resolved
from tsvista.graphs.options import Sight, Weight
from tsvista.graphs.scaling import warn_of_constant
from tsvista.series.cleaning import all_finite, cleaned
from tsvista.series.forms import with_gaps
from tsvista.series.options import Columns, Repeats, TableOptions
from tsvista.series.series import Series
from tsvista.series.times import Duration, rate_of
from tsvista.series.windows import Cut, Windows, is_covered


@naming_the_nearest
def rolling_features(
    series: Any,
    window: int | Duration,
    step: int | Duration | None = None,
    feature_set: Any = FeatureOptions.feature_set,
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
    missing: Missing = FeatureOptions.missing,
    transform: Transform = None,
    pairs: Pairs = None,
    pool: bool = False,
    ties: Ties = FeatureOptions.ties,
    use_times: bool = False,
    bands: Bands = None,
    rate: float | None = None,
    surrogates: SurrogateName | None = None,
    n_surrogates: int = FeatureOptions.n_surrogates,
    rng: Rng = FeatureOptions.rng,
    scale: Scale = FeatureOptions.scale,
    amplitude: bool = FeatureOptions.amplitude,
    path_sources: int | None = None,
    graph: Sight = FeatureOptions.graph,
    weight: Weight = None,
    penetrable: int = FeatureOptions.penetrable,
    n_jobs: int | None = 1,
    client: Any = None,
    progress: bool = False,
) -> pd.DataFrame:
    """The features of sliding windows, each stamped at its last row.

    A row equals `feature_vector` of its window: scaling, gap filling, differences and filters see
    nothing outside it, so nothing looks ahead.

    Parameters
    ----------
    series
        As for `feature_vector`.
    window
        A number of rows, or a duration such as "30s" or "90d". At uneven times, as of daily prices,
        a duration holds the rows that fall in it.
    step
        From one window to the next. By default one row, or a duration's own length.
    min_coverage
        The share of a window's rows that must have values. With fewer, its cells are empty.
    max_gap
        Windows begin anew after each hole in time that is longer than this: a duration, or a
        number in the time column's units (for dates, in usual steps).
    feature_set, columns, exclude, time, age, channel, repeats, time_axis
        As for `feature_vector`.
    missing, transform, pairs, pool, ties, use_times, bands, rate, surrogates, n_surrogates, rng
        As for `feature_vector`.
    scale, amplitude, path_sources, graph, weight, penetrable, n_jobs, client, progress
        As for `feature_vector`.

    Returns
    -------
    pandas.DataFrame
        A row for each window.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.rolling_features([1, 2, 3, 1, 4, 5], window=3)["ch0__mean_degree"].round(2).to_dict()
    {2: 1.33, 3: 1.33, 4: 2.0, 5: 1.33}
    """
    windows, options = among(locals(), Windows), resolved(among(locals(), FeatureOptions))
    checked = with_gaps(series, table=among(locals(), TableOptions), time_axis=time_axis)
    checked = replace(checked, label=None)
    cut, plan = checked_cut(checked, windows, options), plan_for(options, checked.channels)
    if missing == "error":
        cleaned(checked, transform=transform)
    plan.announce(len(cut.starts), cut.width)
    with progress_bar("Windows", len(cut.starts), progress) as advance:
        rows, constant = window_rows(checked, cut, plan, Running(n_jobs, client, advance))
    warn_of_constant([f"channel {name!r} in some windows" for name in constant])
    warn_of_empty(count_empty(rows))
    table = pd.DataFrame(rows, window_ends(checked, cut), plan.new_columns(), copy=False)
    table.attrs = plan.attrs(rate_of(checked, rate))
    return table


def checked_cut(
    series: Series, windows: Windows, options: FeatureOptions, may_be_short: bool = False
) -> Cut:
    """The windows, once they are known to be long enough."""
    cut = windows.cut(series, may_be_short)
    if len(cut.starts):
        check_width(cut.width, options)
    return cut


def check_width(width: int, options: FeatureOptions) -> None:
    """Refuse windows that are too short for the sets."""
    if width < least_window(options):
        raise ValueError(
            f"the window must hold at least {least_window(options)} steps, not {width}"
        )


def window_ends(series: Series, cut: Cut) -> pd.Index:
    """The label of each window's last row."""
    return pd.Index(series.labels_at(cut.stops - 1))


def window_rows(series: Series, cut: Cut, plan: Plan, running: Running) -> tuple[Floats, list[str]]:
    """A row for each window, and the channels that are constant in some."""
    options, first = plan.options, int(cut.starts[0]) if len(cut.starts) else 0
    stretch = series.at(slice(first, int(cut.stops.max(initial=1))))
    stretch = replace(stretch, rate=rate_of(series, options.rate) if options.bands else None)
    starts, stops = cut.starts - first, cut.stops - first
    is_plain = not (any(series.origins) or options.use_times or options.missing == "separate")
    if (
        is_plain
        and len(starts)
        and (stops - starts == cut.width).all()
        and all_finite(stretch.values)
    ):
        values = cleaned(stretch, transform=options.transform).values
        windows = sliding_window_view(
            values, cut.width - (stretch.length - values.shape[1]), axis=1
        )
        blocks = array_blocks(windows.transpose(1, 0, 2), plan, stretch.rate, starts)
    else:
        blocks = series_blocks(_cleaned_windows(stretch, Cut(starts, stops), options), plan)
    rows, constant = computed(len(starts), blocks, plan, running)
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


def _cleaned_windows(
    series: Series, cut: Cut, options: FeatureOptions
) -> Iterator[tuple[int, Series]]:
    least = least_window(options)
    for place, steps in enumerate(map(slice, cut.starts, cut.stops)):
        rows = series.at(steps)
        if options.missing == "separate":
            yield place, rows
        elif (options.missing == "error" and rows.length >= least) or is_covered(
            rows.values, options.missing, options.min_coverage, least
        ):
            yield place, cleaned(rows, missing=options.missing, transform=options.transform)
