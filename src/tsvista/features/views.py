"""Features of one series, laid out to be read: as tests, or as a matrix of channels."""

from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.wording import listed
from tsvista.features.surrogates import STATISTICS
from tsvista.features.table import feature_vector


def surrogate_test(
    series: Any, method: str = "shuffle", feature_set: str = "mhvg", **options: Any
) -> pd.DataFrame:
    """Test every feature against copies of the series: a row for each feature.

    `method` is the null hypothesis. "shuffle": order in time does not matter. "phase": the series
    is a linear Gaussian process, seen through any increasing function. "shift": the channels are
    not coupled. The columns are the value, its z-score, a two-sided p-value by rank, and the
    copies' mean and central 95%. The options are those of `feature_vector`.

    >>> import tsvista as tv
    >>> walk = tv.simulate.white_noise(500, 1, rng=0).cumsum()
    >>> float(tv.surrogate_test(walk).loc["ch0__path_length", "p"])
    0.01
    """
    flat = feature_vector(series, feature_set, surrogates=method, **options)
    columns = ["value", *STATISTICS]
    return pd.DataFrame(
        flat.to_numpy().reshape(-1, len(columns)), flat.index[:: len(columns)], columns
    )


def pair_matrix(features: pd.Series | pd.DataFrame, feature: str) -> pd.DataFrame:
    """One pair feature as a channel-by-channel matrix, from a row of features or a table's mean.

    A feature with a direction, such as `ratio_degree`, runs from the row's channel to the
    column's. The diagonal, and pairs that were not computed, are NaN.

    >>> import tsvista as tv
    >>> features = tv.feature_vector({"x": [3, 1, 2, 4], "y": [1, 0, 3, 2]})
    >>> tv.pair_matrix(features, "inter_mean_degree")
         x    y
    x  NaN  2.0
    y  2.0  NaN
    """
    row = features.mean(numeric_only=True) if isinstance(features, pd.DataFrame) else features
    names = [name for name in map(str, row.index) if "__" in name]
    # Every channel has the table's first feature, and no pair has.
    first = "__" + names[0].rsplit("__", 1)[1] if names else ""
    pairs = {
        name.removesuffix(f"__{feature}"): name for name in names if name.endswith(f"__{feature}")
    }
    channels = [name.removesuffix(first) for name in names if name.endswith(first)]
    matrix = np.array(
        [[row.get(pairs.get(f"{a}__{b}"), np.nan) for b in channels] for a in channels], float
    )
    if np.isnan(matrix).all():
        known = dict.fromkeys(name.split("__", 2)[2] for name in names if name.count("__") > 1)
        offered = listed(list(known), 14) or "none"
        raise ValueError(f"there is no pair feature {feature!r}; there are: {offered}")
    return pd.DataFrame(np.where(np.isnan(matrix), matrix.T, matrix), channels, channels)
