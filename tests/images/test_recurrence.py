import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tests.naive import images as naive
from tests.naive import states
from tsvista.series.states.rules import METRICS


@pytest.mark.parametrize(("dimension", "delay"), [(1, 1), (2, 1), (3, 4), (9, 2)])
@pytest.mark.parametrize("size", [None, 1, 6])
def test_pixels_are_distances_between_states(dimension, delay, size, rng):
    x = rng.normal(size=(2, 31))
    plots = tv.recurrence_plot(x, size, dimension=dimension, time_delay=delay)
    assert_allclose(plots, [naive.distances(row, dimension, delay, size) for row in x], atol=1e-12)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("dimension", [1, 3])
def test_every_metric_serves_the_plain_the_cross_and_the_joint_plot(metric, dimension, rng):
    X, options = rng.normal(size=(2, 31)), {"dimension": dimension, "metric": metric}
    own = [states.distances(x, x, **options) for x in X]
    assert_array_equal(tv.RecurrencePlot(**options).transform(X), own)
    assert_allclose(tv.JointRecurrencePlot(**options).transform([X]), [own[0] * own[1]])
    assert_array_equal(tv.cross_recurrence_plot(*X, **options), states.distances(*X, **options))


@pytest.mark.parametrize("unit", [1, 1e200])
def test_a_smaller_cross_plot_compares_mean_states(unit, rng):
    X, Y = rng.normal(size=(2, 3, 2, 21)) + np.reshape([0, 5], (2, 1, 1, 1))
    plots = tv.cross_recurrence_plot(X * unit, Y * unit, 4, dimension=2)
    for at in np.ndindex(3, 2):
        a, b = (states.states(it[at], 2).reshape(4, 5, 2).mean(axis=1) for it in (X, Y))
        assert_allclose(plots[at] / unit, np.linalg.norm(a[:, None] - b, axis=-1))


def test_a_cross_plot_needs_series_of_one_shape():
    with pytest.raises(ValueError, match="from 3 to 4 time steps"):
        tv.cross_recurrence_plot([1, 2, 3], [1, 2, 3, 4])
    with pytest.raises(ValueError, match=r"x has shape \(2, 3\), but y has \(3,\)"):
        tv.cross_recurrence_plot(np.ones((2, 3)), [1, 2, 3])


def test_a_threshold_is_strict():
    assert_array_equal(tv.recurrence_plot([0, 1, 2], threshold=1), np.eye(3))


@pytest.mark.parametrize("threshold", ["point", "distance", 0.5])
@pytest.mark.parametrize("size", [None, 3])
def test_a_constant_recurs_everywhere_and_leaves_a_joint_plot_alone(threshold, size, rng):
    x, constant = rng.normal(size=40), np.full(40, 98.6)
    assert (tv.recurrence_plot(constant, size, threshold=threshold) == 1).all()
    joint = tv.JointRecurrencePlot(threshold=threshold, image_size=size).transform([[x, constant]])
    assert_array_equal(joint[0], tv.recurrence_plot(x, size, threshold=threshold))


def test_equal_states_recur_when_the_percentile_is_zero():
    x = np.array([0, 0, 0, 5, 0, 0, 5, 1])
    assert_array_equal(tv.recurrence_plot(x, threshold="point"), x[:, None] == x)


def test_large_integers_do_not_overflow():
    plot = tv.recurrence_plot(np.array([0, 4 * 10**9, 0]), dimension=2)
    assert_allclose(plot, [[0, 5656854249.49], [5656854249.49, 0]])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_squares_neither_overflow_nor_vanish(unit):
    plot = tv.recurrence_plot(np.array([0, 3, 7]) * unit, dimension=2)
    assert_allclose(plot / unit, [[0, 5], [5, 0]])


def test_float32_pixels_do_not_blur_the_threshold():
    plot = tv.recurrence_plot([0, 1 - 1e-12], threshold=1, dtype="float32")
    assert plot.dtype == np.float32
    assert (plot == 1).all()


@pytest.mark.parametrize(
    "options",
    [
        {"dimension": 0},
        {"dimension": 4},
        {"time_delay": 1.5},
        {"threshold": 0},
        {"threshold": "rate"},
        {"threshold": [1, 2]},
        {"percentage": 101},
        {"metric": "supremum"},
        {"percentage": np.nan},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        tv.recurrence_plot([1, 2, 3], **options)
