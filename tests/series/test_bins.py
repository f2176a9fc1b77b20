import numpy as np
import pytest

import tsvista as tv
from tsvista.series.values import bins


@pytest.mark.parametrize("n_bins", [2, 3, 7, 8, 10, 12, 60])
def test_quantile_edges_are_numpys_percentiles_to_the_last_bit(n_bins, rng):
    for length in range(1, 130):
        rows = rng.normal(size=(3, length))
        percents = np.linspace(0, 100, n_bins + 1)[1:-1]
        assert (bins.bin_edges(rows, n_bins) == np.percentile(rows, percents, axis=1).T).all()


@pytest.mark.parametrize("shape", [(1, 5), (4, 700)])
@pytest.mark.parametrize("n_bins", [2, 8, 300])
@pytest.mark.parametrize("strategy", bins.STRATEGIES)
def test_a_bin_is_the_number_of_edges_strictly_below(shape, n_bins, strategy, rng):
    rows = rng.integers(-4, 5, shape).astype(float)
    edges = bins.bin_edges(rows, n_bins, strategy)
    assert (bins.binned(rows, edges) == (rows[:, :, None] > edges[:, None]).sum(axis=2)).all()


@pytest.mark.parametrize("unit", [1e-300, 1e-9, 1, 5e307])
@pytest.mark.parametrize("strategy", ["quantile", "uniform"])
def test_bins_do_not_depend_on_the_unit(unit, strategy):
    rows = (np.arange(8.0)[None] - 3.5) * unit
    found = bins.binned(rows, bins.bin_edges(rows, 4, strategy))
    assert found.tolist() == [[0, 0, 1, 1, 2, 2, 3, 3]]


def test_transitions_are_shares_of_the_steps_out_of_a_bin():
    counts = bins.transition_counts(np.array([[0, 0, 1, 0, 1, 2], [2, 2, 2, 2, 2, 2]]), 3)
    assert counts.tolist() == [[[1, 2, 0], [1, 0, 1], [0, 0, 0]], [[0, 0, 0], [0, 0, 0], [0, 0, 5]]]
    assert bins.transition_matrix(counts)[0].tolist() == [[1 / 3, 2 / 3, 0], [0.5, 0, 0.5], [0] * 3]


@pytest.mark.parametrize("n_bins", [1, 2.0, True, bins.MAX_BINS + 1])
def test_a_bad_number_of_bins_is_refused(n_bins):
    with pytest.raises(ValueError, match="n_bins"):
        bins.check_bins(n_bins)


@pytest.mark.parametrize("n_bins", [2, 8])
def test_a_series_that_is_mostly_at_its_maximum_has_two_bins(n_bins):
    oxygen = np.where(np.arange(200) % 20, 100.0, 97 + np.arange(200) % 3)
    oxygen[5] = 100
    expected = tv.mtf(1.0 * (oxygen < 100), n_bins=2, strategy="uniform")
    np.testing.assert_array_equal(tv.mtf(oxygen, n_bins=n_bins), expected)
    learned = tv.MarkovTransitionField(n_bins=n_bins, learn=True).fit_transform([oxygen])
    np.testing.assert_array_equal(learned[0], expected)
    assert tv.quantile_graph(oxygen, n_bins).n_edges == 3
