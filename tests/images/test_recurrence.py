import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tests.naive import images as naive


@pytest.mark.parametrize(("dimension", "delay"), [(1, 1), (2, 1), (3, 4), (9, 2)])
@pytest.mark.parametrize("size", [None, 1, 6])
def test_pixels_are_distances_between_states(dimension, delay, size, rng):
    x = rng.normal(size=(2, 31))
    plots = tv.recurrence_plot(x, size, dimension=dimension, time_delay=delay)
    assert_allclose(plots, [naive.distances(row, dimension, delay, size) for row in x], atol=1e-12)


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
        {"percentage": np.nan},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        tv.recurrence_plot([1, 2, 3], **options)
