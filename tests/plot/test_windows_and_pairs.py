import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tsvista.plot import style


@pytest.fixture
def ax():
    return style.figure().add_subplot()


def test_features_stand_at_their_windows_ends_inside_their_band(rng, ax):
    y = pd.Series(rng.normal(size=100), pd.date_range("2024-01-01", periods=100), name=r"$\x$")
    y.iloc[5] = np.nan
    table = tv.rolling_features(y, 50, 25, missing="drop", surrogates="shuffle", n_surrogates=39)
    assert tv.plot.rolling(y, table, ax=ax) is ax
    ax.figure.draw_without_rendering()
    series, _, panel, *_ = ax.child_axes
    assert np.isfinite(series.lines[0].get_ydata()).sum() == 99
    name = r"$\x$__path_length"
    assert panel.lines[0].get_xydata().tolist() == [
        [at, value] for at, value in zip([49, 74, 99], table[name], strict=True)
    ]
    assert (
        panel.collections[0].get_paths()[0].vertices[:, 1].max()
        == table[f"{name}__null_high"].max()
    )
    with pytest.raises(ValueError, match="no column 'path'"):
        tv.plot.rolling(y, table, "path", ax=ax)
    with pytest.raises(ValueError, match="no such row"):
        tv.plot.rolling(y[:80], table, ax=ax)


def test_the_picture_of_pairs_holds_the_matrix(rng, ax):
    features = tv.feature_vector(rng.normal(size=(4, 50)))
    drawn = tv.plot.pair_matrix(features, "ratio_degree", ax=ax).images[0].get_array()
    assert np.array_equal(
        drawn.filled(np.nan), tv.pair_matrix(features, "ratio_degree"), equal_nan=True
    )
    with pytest.raises(ValueError, match="name the pair feature"):
        tv.plot.pair_matrix(features, ax=ax)
