"""The features of one series, and of a collection."""

from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Floats
from tsvista._runtime.progress import progress_bar
from tsvista._runtime.signatures import among
from tsvista.features.blocks import Running, array_blocks, fill, series_blocks
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Plan, min_length, plan_for, resolved
from tsvista.graphs.scaling import warn_of_constant
from tsvista.series.cleaning import cleaned, warn_of_dropped
from tsvista.series.collection import Collection, as_collection
from tsvista.series.forms import with_gaps
from tsvista.series.options import Columns, Repeats, TableOptions


def feature_vector(
    series: Any,
    feature_set: str = "mhvg",
    *,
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
) -> pd.Series:
    """The features of one series: (time,), (channels, time), or a data frame.

    Parameters
    ----------
    feature_set : "mhvg", "mnvg", "topology" or "profile"
    time_axis : 0 if time runs down the rows of an array
    n_jobs : threads, or -1 for all cores. The result does not depend on it
    client : a `dask.distributed.Client`, to work on its cluster instead of on threads
    progress : draw a progress bar on a terminal or in a notebook
    scale : "minmax" (default), "rank" or None; how channels are compared for cross edges
    missing : "error" (default), "drop" or "interpolate"
    transform : None (default), "diff" or "log_return"; applied after gaps are dealt with
    pairs : "all", "ring" (each channel with the next), "none", or a list of (a, b)
    pool : give each pair feature's mean over the pairs, instead of columns for each pair
    amplitude : False leaves level and amplitude out of the profile
    path_sources : estimate path lengths from so many nodes, and add their standard errors
    surrogates : "shuffle", "phase" or "shift" adds a test of each feature; see `surrogate_test`
    n_surrogates : the number of copies, 199 by default
    rng : the seed of Louvain and the surrogates, 0 by default

    >>> import tsvista as tv
    >>> features = tv.feature_vector({"x": [3, 1, 2, 4], "y": [1, 0, 3, 2]})
    >>> len(features), float(features["x__mean_degree"])
    (21, 2.5)
    """
    chosen = resolved(FeatureOptions(feature_set, **options))
    given = with_gaps(
        series, table=among(locals(), TableOptions, missing=chosen.missing), time_axis=time_axis
    )
    checked = given
    if chosen.missing != "separate":
        checked = cleaned(
            given, missing=chosen.missing, transform=chosen.transform, min_length=min_length(chosen)
        )
        warn_of_dropped(checked.length + (chosen.transform is not None), given.length)
    plan = plan_for(chosen, checked.channels)
    cases = [checked] if any(checked.origins) else checked.values[np.newaxis]
    rows = _rows(Collection([None], checked.channels, cases), plan, n_jobs, progress, client)
    return pd.Series(rows[0], index=plan.new_columns(), copy=False)


def feature_table(
    collection: Any,
    feature_set: str = "mhvg",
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
    client: Any = None,
    progress: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """The features of many series, a row for each.

    The collection is (cases, time), (cases, channels, time), a list of series of any lengths, or
    a mapping from names to series. The options are those of `feature_vector`.

    >>> import tsvista as tv
    >>> tv.feature_table({"rising": [1, 2, 3, 4], "dip": [3, 1, 2]}).iloc[:, :2].round(2)
            ch0__mean_degree  ch0__path_length
    rising               1.5              1.67
    dip                  2.0              1.00
    """
    chosen = resolved(FeatureOptions(feature_set, **options))
    checked = as_collection(
        collection,
        table=among(locals(), TableOptions),
        time_axis=time_axis,
        missing=chosen.missing,
        transform=chosen.transform,
        min_length=min_length(chosen),
    )
    plan = plan_for(chosen, checked.channels)
    rows = _rows(checked, plan, n_jobs, progress, client)
    return pd.DataFrame(rows, index=pd.Index(checked.names), columns=plan.new_columns(), copy=False)


def _rows(
    collection: Collection, plan: Plan, n_jobs: int | None, progress: bool, client: Any
) -> Floats:
    """The plan's columns for each case of a checked collection."""
    cases = collection.cases
    if isinstance(cases, np.ndarray):
        n_steps, blocks = len(cases) * cases.shape[2], array_blocks(cases, plan)
    else:
        n_steps, blocks = sum(case.length for case in cases), series_blocks(enumerate(cases), plan)
    plan.announce(len(cases), n_steps)
    table = np.empty((len(cases), len(plan.columns)))
    with progress_bar("Features", len(cases), progress) as advance:
        constant = fill(table, blocks, plan, Running(n_jobs, client, advance))
    warn_of_constant([_channel_of(collection.names[place], name) for place, name in constant])
    return table


def _channel_of(case: Any, channel: str) -> str:
    return f"channel {channel!r}" + ("" if case is None else f" of case {case!r}")
