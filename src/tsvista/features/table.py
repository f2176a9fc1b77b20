"""The features of one series, and of a collection."""

import json
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats
from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform
from tsvista._runtime.progress import progress_bar
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista.features.blocks import Running, array_blocks, computed, series_blocks
from tsvista.features.options import Bands, FeatureOptions, Pairs, Ties
from tsvista.features.plan import Plan, min_length, plan_for, resolved
from tsvista.graphs.options import Sight, Weight
from tsvista.graphs.scaling import warn_of_constant
from tsvista.series.cleaning import cleaned, warn_of_dropped
from tsvista.series.collection import Collection, as_collection
from tsvista.series.forms import with_gaps
from tsvista.series.options import Columns, Repeats, TableOptions
from tsvista.series.times import rate_of


@naming_the_nearest
def feature_vector(
    series: Any,
    feature_set: Any = FeatureOptions.feature_set,
    *,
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
) -> pd.Series:
    """The features of one series.

    Parameters
    ----------
    series
        (time,), (channels, time), a dict of channels, or a data frame.
    feature_set
        The name of a set, an object from `tsvista.sets`, your own function of a channel or of a
        pair, or a list of these. In a list, equal columns are given once; where one name would
        mean two things, the later set's columns carry its name.
    columns, exclude, time, age, channel, repeats
        What a frame's columns are, as for `tsvista.read`.
    time_axis
        0 if time runs down the rows of an array.
    missing
        What to do with gaps: "drop" their rows, "interpolate" them, or "separate" the channels, so
        that each uses the rows that it has, and a pair those that both have.
    transform
        "diff" or "log_return" takes changes in place of values, after gaps are dealt with.
    pairs
        "all", "ring" (each channel with the next), "none", or a list of (a, b). Each set has its
        own default.
    pool
        Give each pair feature's mean over the pairs, in place of columns for each pair.
    ties
        "keep" lets an equal value block the sight, as in the papers. "break" puts equal values in
        a random order, so that a coarse recorder does not show in the features.
    use_times
        Place the points of natural graphs at their times, and not evenly.
    bands
        Measure band-passed copies: "eeg", or names with edges in Hz, as in ``{"alpha": (8, 13)}``.
    rate
        The samples in a second, where the data does not say.
    surrogates, n_surrogates
        "shuffle", "phase" or "shift" adds a test of each feature against so many copies. See
        `surrogate_test`.
    rng
        The seed of everything random.
    scale, amplitude, path_sources, graph, weight, penetrable
        Handed on to each set that has such an option. See `tsvista.sets`.
    n_jobs
        Threads, or -1 for all cores. The result does not depend on it.
    client
        A `dask.distributed.Client`, to work on its cluster and not on threads.
    progress
        Draw a progress bar on a terminal or in a notebook.

    Returns
    -------
    pandas.Series
        The features by name. `tsvista.describe` says what each means.

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.feature_vector({"x": [3, 1, 2, 4], "y": [1, 0, 3, 2]})
    >>> len(features), float(features["x__mean_degree"])
    (21, 2.5)
    """
    options, table = resolved(among(locals(), FeatureOptions)), among(locals(), TableOptions)
    checked = given = with_gaps(series, table=table, time_axis=time_axis)
    if missing != "separate":
        checked = cleaned(
            given, missing=missing, transform=transform, min_length=min_length(options)
        )
        warn_of_dropped(checked.length + (transform is not None), given.length)
    plan, collection = (
        plan_for(options, checked.channels),
        Collection([None], checked.channels, [checked]),
    )
    rows = rows_of(collection, plan, Running(n_jobs, client), progress)
    features = pd.Series(rows[0], index=plan.new_columns(), copy=False)
    features.attrs = plan.attrs(rate_of(checked, rate))
    return features


@naming_the_nearest
def feature_table(
    collection: Any,
    feature_set: Any = FeatureOptions.feature_set,
    n_jobs: int | None = 1,
    *,
    id: Columns = None,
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
    client: Any = None,
    progress: bool = False,
) -> pd.DataFrame:
    """The features of many series, a row for each.

    Parameters
    ----------
    collection
        (cases, time), (cases, channels, time), a list of series of any lengths, a mapping from
        names to series, a long frame with `id`, or a frame indexed by (case, time).
    id
        The columns of a long frame that name each row's case.
    time_axis
        1 for (cases, time, channels), or for a list of tall arrays.
    feature_set, columns, exclude, time, age, channel, repeats
        As for `feature_vector`.
    missing, transform, pairs, pool, ties, use_times, bands, rate, surrogates, n_surrogates, rng
        As for `feature_vector`.
    scale, amplitude, path_sources, graph, weight, penetrable, n_jobs, client, progress
        As for `feature_vector`.

    Returns
    -------
    pandas.DataFrame
        A row for each case, which equals `feature_vector` of that case.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.feature_table({"rising": [1, 2, 3, 4], "dip": [3, 1, 2]}).iloc[:, :2].round(2)
            ch0__mean_degree  ch0__path_length
    rising               1.5              1.67
    dip                  2.0              1.00
    """
    options, table = resolved(among(locals(), FeatureOptions)), among(locals(), TableOptions)
    cases = as_collection(
        collection,
        table=table,
        time_axis=time_axis,
        missing=missing,
        transform=transform,
        min_length=min_length(options),
    )
    rows = table_of(cases, plan_for(options, cases.channels), Running(n_jobs, client), progress)
    if isinstance(collection, dict) and hasattr(collection, "groups"):  # for `compare`
        rows.attrs["tsvista_subjects"] = json.dumps(
            dict(zip(collection, collection.groups, strict=False))
        )
    return rows


def table_of(
    cases: Collection, plan: Plan, running: Running, progress: bool = False
) -> pd.DataFrame:
    """`rows_of` with their names and records."""
    rows = rows_of(cases, plan, running, progress)
    table = pd.DataFrame(rows, pd.Index(cases.names), plan.new_columns(), copy=False)
    table.attrs = plan.attrs(plan.options.rate or cases.rate)
    return table


def rows_of(collection: Collection, plan: Plan, running: Running, progress: bool = False) -> Floats:
    """The plan's columns for each case of a checked collection."""
    cases = collection.cases
    if isinstance(cases, np.ndarray):
        length, blocks = cases.shape[2], array_blocks(cases, plan, plan.options.rate)
    else:
        length = sum(case.length for case in cases) // len(cases)
        blocks = series_blocks(enumerate(cases), plan)
    plan.announce(len(cases), length)
    with progress_bar("Features", len(cases), progress) as advance:
        table, constant = computed(len(cases), blocks, plan, running._replace(advance=advance))
    warn_of_constant([_channel_of(collection.names[place], name) for place, name in constant])
    return table


def _channel_of(case: Any, channel: str) -> str:
    return f"channel {channel!r}" + ("" if case is None else f" of case {case!r}")
