import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tests.naive import images as naive
from tests.shapes import PAIRS, pair


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize(("size", "overlapping"), [(30, False), (22, False), (7, True), (1, True)])
def test_the_field_is_the_averaged_table_of_transitions(shape, size, overlapping, rng):
    x = pair(shape, 30, rng)
    edges = np.quantile(x, [0.25, 0.5, 0.75], axis=1).T
    expected = [naive.mtf(x[at], size, edges[at], overlapping=overlapping) for at in (0, 1)]
    assert_allclose(tv.mtf(x, size, n_bins=4, overlapping=overlapping), expected, atol=1e-12)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("size", "overlapping"), [(49, False), (22, False), (22, True)])
def test_many_bins_give_the_averaged_table_too(size, overlapping, dtype, rng):
    x = rng.normal(size=(2, 2, 50))
    edges = np.linspace(-2, 2, 63)
    expected = [[naive.mtf(y, size, edges, overlapping=overlapping) for y in case] for case in x]
    found = tv.mtf(x, size, bin_edges=edges, overlapping=overlapping, dtype=dtype)
    assert_allclose(found, expected, atol=10 * np.finfo(dtype).eps)


@pytest.mark.parametrize("unit", [1e-9, 1e-300, 1e300])
def test_bins_survive_any_unit(unit):
    assert_array_equal(tv.mtf(np.arange(1, 9) * unit, n_bins=4), tv.mtf(np.arange(1, 9), n_bins=4))


def test_given_edges_and_matrix_replace_the_series_own():
    field = tv.mtf([0, 5, 9], bin_edges=[5], transition_matrix=[[0.1, 0.9], [0.7, 0.3]])
    assert field.tolist() == [[0.1, 0.1, 0.9], [0.1, 0.1, 0.9], [0.7, 0.7, 0.3]]


def test_one_value_has_no_transition():
    assert tv.mtf([4.0]).tolist() == [[0.0]]


@pytest.mark.parametrize(
    "options",
    [
        {"n_bins": 1},
        {"n_bins": 10**6},
        {"strategy": "kmeans"},
        {"bin_edges": [2, 1]},
        {"bin_edges": []},
        {"transition_matrix": np.eye(3)},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        tv.mtf([1, 2, 3], **options)
