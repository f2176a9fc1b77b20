import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tests.naive import images as naive
from tests.shapes import PAIRS, pair
from tsvista.images import primitives


@pytest.mark.parametrize("method", ["summation", "difference"])
@pytest.mark.parametrize("overlapping", [False, True])
@pytest.mark.parametrize("size", [2, 7, 15, 22, 30])
def test_the_field_is_the_cosine_or_sine_of_two_angles(method, overlapping, size, rng):
    x = rng.normal(size=30)
    options = {"method": method, "overlapping": overlapping, "sample_range": (-0.4, 1)}
    assert_allclose(tv.gaf(x, size, **options), naive.gaf(x, size, **options), atol=1e-7)


@pytest.mark.parametrize("length", [445, 448, 470])
def test_wide_windows_are_averaged_whole(length, rng):
    x = rng.normal(size=length)
    assert_allclose(tv.gaf(x, 7), naive.gaf(x, 7), atol=1e-7)


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_fields_are_exactly_symmetric_and_within_one(shape, dtype, rng):
    x = pair(shape, 90, rng)
    summed, differed = (tv.gaf(x, 41, method=method, dtype=dtype) for method in "sd")
    assert_array_equal(summed, summed.mT)
    assert_array_equal(differed, -differed.mT)
    assert max(abs(summed).max(), abs(differed).max()) <= 1


@pytest.mark.parametrize(
    ("x", "size"),
    [
        ([98.6] * 10, 3),
        ([0.1] * 100_003, 7),
        ([0.1, 0.2, 0.3, 0.3, 0.2, 0.1, 0.2, 0.2, 0.2], 3),
        ([0, 0.1, 0.2, -0.3, 0.3, -0.1, -0.2, 0], 2),
        ([1000.1, 1000.3, 1000.2, 1000.2], 2),
    ],
)
def test_equal_means_go_to_the_low_end_of_the_range(x, size):
    assert_array_equal(tv.gaf(x, size), np.ones((size, size)))
    assert_array_equal(tv.gaf(x, size, sample_range=(0, 1)), -np.ones((size, size)))


@pytest.mark.parametrize("size", [None, 5])
@pytest.mark.parametrize(("unit", "origin"), [(1e-300, 0), (1e-17, 0), (1, 2**40), (1.7e307, 0)])
def test_unit_and_origin_do_not_matter(unit, origin, size, rng):
    x = rng.integers(-10, 11, 40)
    assert_allclose(tv.gaf(x * unit + origin, size), tv.gaf(x, size), atol=1e-7)


def test_a_given_range_keeps_amplitude_and_clips():
    field = tv.gaf([-5, 2.5, 5, 99], data_range=(0, 10))
    assert_allclose(field, tv.gaf([-1, -0.5, 0, 1], sample_range=None), atol=1e-12)
    field = tv.gaf([[[1, 3, 5, 7], [10, 30, 50, 70]]], 2, data_range=(0, [8, 80]))
    assert_allclose(field[0], [tv.gaf([-0.5, 0.5], sample_range=None)] * 2, atol=1e-12)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-7), ("float32", 1e-3)])
def test_the_series_comes_back(dtype, tolerance, rng):
    x = rng.uniform(2, 3, size=(3, 2, 50))
    images = tv.gaf(x, sample_range=(0, 1), data_range=(2, [3, 4]), dtype=dtype)
    assert_allclose(tv.inverse_gaf(images, data_range=(2, [3, 4])), x, atol=tolerance)


@pytest.mark.parametrize(
    "options", [{}, {"sample_range": (-0.05, 1)}, {"method": "d", "sample_range": (0, 1)}]
)
def test_an_image_that_does_not_determine_its_series_is_refused(options, rng):
    with pytest.raises(ValueError, match=r"sample_range=\(0, 1\)"):
        tv.inverse_gaf(tv.gaf(rng.normal(size=20), **options))


@pytest.mark.parametrize("image", [[1.0], np.ones((2, 3)), [[np.nan]], [["a"]], np.ones((0, 0))])
def test_what_is_no_field_is_refused(image):
    with pytest.raises(ValueError, match="image"):
        tv.inverse_gaf(image)


def test_an_image_drawn_in_strips_is_the_same(monkeypatch, rng):
    x = rng.normal(size=(3, 20))
    whole = tv.gaf(x), tv.recurrence_plot(x, dimension=2)
    monkeypatch.setattr(primitives, "_TERMS_BETWEEN_SIGNALS", 140)
    assert_array_equal(tv.gaf(x), whole[0])
    assert_array_equal(tv.recurrence_plot(x, dimension=2), whole[1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "sum"}, "method"),
        ({"sample_range": (0, 2)}, "sample_range"),
        ({"sample_range": 1}, "sample_range"),
        ({"sample_range": None}, "between -1 and 1"),
        ({"data_range": (3, 1)}, "data_range"),
        ({"data_range": (0, np.inf)}, "data_range"),
        ({"data_range": (0, [1, 2])}, "data_range"),
        ({"data_range": (0, 1), "sample_range": None}, "sample_range=None"),
        ({"dtype": "int8"}, "dtype"),
        ({"missing": "skip"}, "missing"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        tv.gaf([1, 2, 3], **options)
