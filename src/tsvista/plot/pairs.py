"""A pair feature as a picture of channels by channels."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tsvista.features import views
from tsvista.features.describing import records_of
from tsvista.plot import style

_MOST_NAMES = 40


def pair_matrix(
    features: pd.Series | pd.DataFrame, feature: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a pair feature as channels by channels. Pairs that were not computed are left white.

    Parameters
    ----------
    features
        A row of features; a table, whose mean is drawn; or any square frame.
    feature
        The measure, such as "inter_mean_degree". None for a square frame.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.feature_vector(tv.simulate.white_noise(200, 5, rng=0))
    >>> ax = tv.plot.pair_matrix(features, "inter_mean_degree")
    """
    matrix = features if feature is None else views.pair_matrix(features, feature)
    if not isinstance(matrix, pd.DataFrame) or not matrix.index.equals(matrix.columns):
        raise ValueError("name the pair feature to draw, such as 'inter_mean_degree'")
    ax = style.axes(ax, style.SQUARE)
    image = ax.imshow(matrix.to_numpy(float), style.SEQUENTIAL, interpolation="nearest")
    style.color_bar(image, style.plain(feature or ""))
    records = records_of(features)
    for column in [it for it in records.features.values() if it.stem == feature and it.partner][:1]:
        style.title(ax, style.wrapped(column.words(records.rate), 48, 3))
    ticks = np.arange(len(matrix))[:: -(-len(matrix) // _MOST_NAMES)]
    names = [style.plain(name, 16) for name in matrix.index[ticks]]
    ax.set_xticks(ticks, names, rotation=90)
    ax.set_yticks(ticks, names)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax
