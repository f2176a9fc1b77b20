from dataclasses import asdict

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

import tsvista as tv
from tests.shapes import PAIRS, pair
from tsvista.features.sets import ordinal, rqa
from tsvista.features.sets.ordinal import OrdinalOptions
from tsvista.measures.states import ordinal as ordinal_measures
from tsvista.measures.states.rqa import RqaOptions

RQA_OPTIONS = [
    RqaOptions(),
    RqaOptions(3, 2, "distance", 20, "chebyshev", theiler=4, min_vertical=3),
    RqaOptions(2, threshold=0.5, standardize=True),
]


@pytest.fixture
def rows(rng):
    shapes = np.concatenate([pair(shape, 70, rng) for shape in PAIRS])
    return np.asfortranarray(np.concatenate([shapes, shapes[:2] * [[1e200], [1e-200]]]))


def assert_rows(table, singles, meanings, prefix=""):
    assert [prefix + name for name in singles[0].index] == list(meanings)
    assert_array_equal(table, singles)
    assert np.isfinite(table).all()


@pytest.mark.parametrize("options", RQA_OPTIONS)
def test_each_row_of_rqa_is_that_of_its_series_alone(options, rows, rng):
    given, pairs = asdict(options), rng.integers(len(rows), size=(40, 2))
    assert_rows(rqa.of_channels(rows, options), [tv.rqa(x, **given) for x in rows], rqa.MEANINGS)
    joint = [tv.joint_rqa(rows[two], **given) for two in pairs]
    assert_rows(rqa.joint_of_pairs(rows, pairs, options), joint, rqa.JOINT_MEANINGS, "joint_")
    cross = [tv.cross_rqa(*rows[two], **given | {"theiler": 0}) for two in pairs]
    assert_rows(rqa.cross_of_pairs(rows, pairs, options), cross, rqa.CROSS_MEANINGS, "cross_")


def test_only_the_directed_columns_depend_on_the_order_of_a_pair(rng):
    rows, pairs = rng.normal(size=(2, 200)).cumsum(axis=1), np.array([[0, 1], [1, 0]])
    forward, backward = rqa.cross_of_pairs(rows, pairs, RqaOptions())
    assert tuple(np.array(list(rqa.CROSS_MEANINGS))[forward != backward]) == rqa.DIRECTED


@pytest.mark.parametrize("options", [OrdinalOptions(), OrdinalOptions(6, 2), OrdinalOptions(10)])
def test_each_row_of_ordinal_is_that_of_its_series_alone(options, rows, monkeypatch):
    monkeypatch.setattr(ordinal_measures, "_VALUES_IN_CACHE", 700)
    singles = [tv.ordinal_measures(x, **asdict(options)) for x in rows]
    assert_rows(ordinal.of_channels(rows, options), singles, ordinal.MEANINGS)


@pytest.mark.parametrize(("module", "kind"), [(rqa, RqaOptions), (ordinal, OrdinalOptions)])
def test_the_fewest_steps_suffice(module, kind):
    options = kind(dimension=4, time_delay=3)
    least = module.min_length(options)
    windows = sliding_window_view(np.sin(np.arange(20)), least)
    assert np.isfinite(module.of_channels(windows, options)).all()
    assert module.of_channels(windows[:0], options).shape == (0, len(module.MEANINGS))
    with pytest.raises(ValueError, match=f"needs {least} time steps"):
        module.of_channels(windows[:, 1:], options)
    with pytest.raises(ValueError, match="dimension must be a whole number"):
        module.min_length(kind(dimension=0.5))
