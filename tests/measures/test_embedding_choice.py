import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import odeint

import tsvista as tv
from tests.naive import states as naive


@pytest.fixture(scope="module")
def lorenz():
    def slope(state, _):
        x, y, z = state
        return [10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z]

    return odeint(slope, [1, 1, 1], np.arange(11_000) * 0.01)[1000:, 0]


def test_the_curves_follow_their_definitions(lorenz):
    x = lorenz[:2400:4]
    dimension, delay, false_neighbours, information = tv.suggest_embedding(x)
    assert_allclose(information, [naive.delayed_information(x, it) for it in information.index])
    assert delay == information.idxmin()
    expected = [naive.false_neighbours(x, it, delay) for it in false_neighbours.index]
    assert_allclose(false_neighbours, expected)
    assert expected[dimension - 1] <= 0.01 < min(expected[: dimension - 1])


@pytest.mark.parametrize("decimals", [9, 0])
def test_the_lorenz_system_has_three_dimensions(lorenz, decimals):
    found = tv.suggest_embedding(lorenz.round(decimals))
    assert found.dimension == 3
    assert 15 <= found.time_delay <= 19


def test_the_henon_map_has_two_dimensions_and_a_delay_of_one():
    x = [0.1, 0.1]
    for _ in range(2000):
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    assert tv.suggest_embedding(x[100:])[:2] == (2, 1)


@pytest.mark.parametrize("period", [20, 25, 40.2, 100, 123.45])
def test_a_wave_has_two_dimensions_and_a_delay_of_a_quarter_period(period, rng):
    x = np.sin(2 * np.pi * np.arange(4000) / period)
    assert tv.suggest_embedding(x)[:2] == (2, pytest.approx(period / 4, rel=0.15))
    noisy = tv.suggest_embedding(x + rng.normal(0, 0.3, len(x)))
    assert noisy.time_delay == pytest.approx(period / 4, rel=0.25)


def test_a_given_delay_is_kept(lorenz):
    found = tv.suggest_embedding(lorenz, time_delay=10)
    assert (found.dimension, found.time_delay, len(found.mutual_information)) == (3, 10, 0)


def test_noise_and_trends_get_a_warning(rng):
    for x in rng.normal(size=500), rng.integers(0, 2, 500):
        with pytest.warns(UserWarning, match="mostly noise"):
            assert tv.suggest_embedding(x).time_delay == 1
    with pytest.warns(UserWarning, match="no clear minimum up to a delay of 20"):
        tv.suggest_embedding(np.arange(3000), max_delay=20)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([98.6] * 99, {}, "constant"),
        (range(49), {}, "at least 50"),
        (range(99), {"time_delay": 25}, "time_delay=25"),
        (range(99), {"max_delay": 0}, "max_delay"),
        (range(99), {"max_dimension": 0}, "max_dimension"),
    ],
)
def test_bad_input_is_refused(x, options, message):
    with pytest.raises(ValueError, match=message):
        tv.suggest_embedding(list(x), **options)
