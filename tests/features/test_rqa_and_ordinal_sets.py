from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import tsvista as tv
from tests.shapes import PAIRS, pair
from tsvista.measures.states import ordinal
from tsvista.sets import Ordinal, Rqa

RQA_SETS = [
    Rqa(),
    Rqa(3, 2, "distance", 20, "chebyshev", theiler=4, min_vertical=3),
    Rqa(2, threshold=0.5, standardize=True),
]


@pytest.fixture
def cases(rng):
    shapes = np.array([pair(shape, 70, rng) for shape in PAIRS])
    return np.concatenate([shapes, shapes[:1] * [[1e200], [1e-200]]])


@pytest.mark.parametrize("rqa", RQA_SETS)
def test_each_column_of_rqa_is_that_of_its_function(rqa, cases):
    given, table = asdict(rqa), tv.feature_table(cases, rqa, pairs="all")
    for (a, b), (_, row) in zip(cases, table.iterrows(), strict=True):
        parts = {
            "ch0__": tv.rqa(a, **given),
            "ch1__": tv.rqa(b, **given),
            "ch0__ch1__cross_": tv.cross_rqa(a, b, **given | {"theiler": 0}),
            "ch0__ch1__joint_": tv.joint_rqa([a, b], **given),
        }
        expected = pd.concat([it.add_prefix(prefix) for prefix, it in parts.items()])
        assert row.to_dict() == expected.to_dict()


@pytest.mark.parametrize("chosen", [Ordinal(), Ordinal(6, 2), Ordinal(10)])
def test_each_row_of_ordinal_is_that_of_its_series_alone(chosen, cases, monkeypatch):
    monkeypatch.setattr(ordinal, "_VALUES_IN_CACHE", 700)
    singles = [tv.ordinal_measures(x, **asdict(chosen)) for x in cases[:, 0]]
    table = tv.feature_table(cases[:, 0], chosen)
    assert list(table) == list("ch0__" + singles[0].index)
    assert_array_equal(table, singles)


@pytest.mark.parametrize("kind", [Rqa, Ordinal])
def test_the_fewest_steps_suffice(kind):
    chosen, y = kind(dimension=4, time_delay=3), np.sin(np.arange(20))
    assert np.isfinite(tv.rolling_features(y, chosen.min_length, 1, chosen)).all(axis=None)
    with pytest.raises(ValueError, match=f"at least {chosen.min_length}"):
        tv.rolling_features(y, chosen.min_length - 1, 1, chosen)
    with pytest.raises(ValueError, match="dimension must be a whole number"):
        tv.feature_vector(y, kind(dimension=0.5))
