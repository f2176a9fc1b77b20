"""Features of one series, laid out to be read: as tests, or as a matrix of channels."""

from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import SURROGATES, Missing, Scale, SurrogateName, Transform
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import naming_the_nearest
from tsvista._runtime.wording import listed
from tsvista.features.columns import STATISTICS
from tsvista.features.describing import records_of
from tsvista.features.options import Bands, FeatureOptions, Pairs, Ties
from tsvista.features.table import feature_vector
from tsvista.graphs.options import Sight, Weight
from tsvista.series.options import Columns, Repeats, TableOptions


@naming_the_nearest
def surrogate_test(
    series: Any,
    method: SurrogateName = "shuffle",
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
    """Test every feature against copies of the series in which a null hypothesis holds.

    Parameters
    ----------
    series
        As for `feature_vector`.
    method
        The null hypothesis, as for `tsvista.surrogates`.
    feature_set, columns, exclude, time, age, channel, repeats, time_axis
        As for `feature_vector`.
    missing, transform, pairs, pool, ties, use_times, bands, rate, n_surrogates, rng
        As for `feature_vector`.
    scale, amplitude, path_sources, graph, weight, penetrable, n_jobs, client, progress
        As for `feature_vector`.

    Returns
    -------
    pandas.DataFrame
        A row for each feature: its `value`, its `z` score, a two-sided `p` by rank, and the copies'
        mean and central 95% as `null_mean`, `null_low` and `null_high`.

    Examples
    --------
    >>> import tsvista as tv
    >>> walk = tv.simulate.white_noise(500, 1, rng=0).cumsum()
    >>> float(tv.surrogate_test(walk).loc["ch0__path_length", "p"])
    0.01
    """
    arguments = dict(locals())
    check_choice("method", method, SURROGATES)
    flat = feature_vector(surrogates=arguments.pop("method"), **arguments)
    fields = ["value", *STATISTICS]
    return pd.DataFrame(
        flat.to_numpy().reshape(-1, len(fields)), flat.index[:: len(fields)], fields
    )


def pair_matrix(features: pd.Series | pd.DataFrame, feature: str) -> pd.DataFrame:
    """One pair feature as a channel-by-channel matrix.

    Parameters
    ----------
    features
        A row of features, or a table, whose mean is taken.
    feature
        A column's name without its channels, such as "edge_overlap".

    Returns
    -------
    pandas.DataFrame
        The feature of the pair (row's channel, column's channel). A cell is NaN on the diagonal,
        and where the table does not tell the value for that order.

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.feature_vector({"x": [3, 1, 2, 4], "y": [1, 0, 3, 2]})
    >>> tv.pair_matrix(features, "inter_mean_degree")
         x    y
    x  NaN  2.0
    y  2.0  NaN
    """
    columns = records_of(features).features
    paired = {name: it for name, it in columns.items() if it.partner is not None}
    if feature not in (stems := dict.fromkeys(it.stem for it in paired.values())):
        raise ValueError(
            f"there is no pair feature {feature!r}; there are: {listed(list(stems), 14) or 'none'}"
        )
    ends = (end for it in columns.values() if not it.is_pooled for end in (it.channel, it.partner))
    places = {name: at for at, name in enumerate(dict.fromkeys(filter(None, ends)))}
    matrix = np.full((len(places), len(places)), np.nan)
    for name, it in paired.items():
        a, b, meaning = places[it.channel], places[str(it.partner)], it.meaning
        mirror = it._replace(measure=meaning.mirror or it.measure).stem
        if it.stem == feature:
            matrix[a, b] = pd.Series(features[name]).mean()
        if mirror == feature and meaning.swap in ("equal", "negated"):
            matrix[b, a] = pd.Series(features[name]).mean() * (
                -1 if meaning.swap == "negated" else 1
            )
    return pd.DataFrame(matrix, list(places), list(places))
