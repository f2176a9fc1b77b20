"""What holds for all three kinds of image."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tsvista.images import rendering


@pytest.fixture(
    params=[tv.gaf, tv.mtf, tv.recurrence_plot, partial(tv.recurrence_plot, threshold="point")],
    ids=["gaf", "mtf", "distances", "recurrences"],
)
def image(request):
    return request.param


@pytest.mark.parametrize("leading", [(), (1,), (30,), (2, 3), (2, 1, 3)])
@pytest.mark.parametrize("size", [None, 5, 29])
def test_each_series_is_drawn_as_if_alone(image, leading, size, rng, monkeypatch):
    monkeypatch.setattr(rendering, "_VALUES_IN_CACHE", 1000)
    x = rng.normal(size=(*leading, 12))
    images = image(x, size)
    assert images.shape == (*leading, size or 12, size or 12)
    for at in np.ndindex(leading):
        assert_array_equal(images[at], image(x[at], size))


def test_a_larger_image_repeats_pixels(image, rng):
    x = rng.normal(size=10)
    assert_array_equal(image(x, 30), np.kron(image(x), np.ones((3, 3))))


@pytest.mark.parametrize(
    ("share", "length", "size"),
    [(0.07, 100, 7), (0.071, 100, 8), (np.float32(0.1), 50, 5), (5 / 7, 7, 5), (1e-9, 9, 1)],
)
def test_a_share_of_the_length_is_rounded_up_as_on_paper(image, share, length, size):
    assert image(np.arange(length), share).shape == (size, size)


@pytest.mark.parametrize("size", [0, -1, 1.5, 64.0, True, "8", np.nan, (4, 4)])
def test_a_bad_size_is_refused(image, size):
    with pytest.raises(ValueError, match="image_size"):
        image([1, 2, 3], size)


def test_series_of_any_lengths_share_one_size(image, rng):
    for leading in [(), (2,)]:
        cases = [rng.normal(size=(*leading, length)) for length in (5, 8, 31)]
        for form in (cases, dict(zip("abc", cases, strict=True)), pd.Series(cases)):
            assert_array_equal(image(form, 8), [image(case, 8) for case in cases])
    with pytest.raises(ValueError, match=r"from 5 to 31 time steps.*image_size"):
        image(cases)
    with pytest.raises(ValueError, match="case 1 has 3 channel"):
        image([np.ones((2, 5)), np.ones((3, 5))])


def test_frames_run_down_the_rows_and_are_matched_by_name(image, rng):
    x = rng.normal(size=(2, 9))
    frame = pd.DataFrame({"date": pd.date_range("2024", periods=9), "a": x[0], "b": x[1]})
    assert_array_equal(image(frame), image(x))
    assert_array_equal(image(pl.DataFrame({"a": x[0], "b": x[1]})), image(x))
    assert_array_equal(image(pl.Series(x[0])), image(frame["a"]))
    assert_array_equal(image([frame, frame[["b", "a"]]]), image([x, x]))
    with pytest.raises(ValueError, match="lacks 'b'"):
        image([frame, frame.rename(columns={"b": "c"})])


@pytest.mark.parametrize(
    "x",
    [
        np.array([3, 1, 2, 250], np.uint8),
        np.array([3, 1, 2, 250], np.float16),
        np.array([3, 1, 2, 250], ">f8"),
        np.array([3, 1, 2, 250], object),
        np.array([3, 1, 2, 250]) + 2**60,
        np.array([250.0, 2, 1, 3])[::-1],
        pd.Series([3, 1, 2, 250], dtype="Int64"),
        (3, 1, 2, 250),
    ],
)
def test_the_type_of_the_values_does_not_matter(image, x):
    assert_array_equal(image(x), image([3.0, 1.0, 2.0, 250.0]), strict=True)


def test_a_list_of_lists_keeps_large_integers_beside_floats(image):
    rows = [[2**60 + 1, 2**60, 2**60 + 2], [0.5, 0.1, 0.2]]
    assert_array_equal(image(rows), image([[1, 0, 2], rows[1]]))


@pytest.mark.parametrize("dtype", ["float32", np.float32, np.dtype("float32")])
@pytest.mark.parametrize("size", [None, 7, 50])
def test_pixels_can_be_float32(image, dtype, size, rng):
    x = rng.normal(size=(3, 20)) + 1e6
    assert_allclose(
        image(x, size, dtype=dtype), image(x, size).astype("f4"), atol=1e-6, strict=True
    )


def test_a_gap_is_named_dropped_or_filled(image):
    x = np.tile([4.0, 1, 2, 3, 9], (3, 2, 1))
    whole = x.copy()
    x[2, 1, 2] = np.nan
    for form in (x, list(x), np.ma.masked_invalid(x)):
        with pytest.raises(ValueError, match=r"case 2: .*'ch1' at position 2"):
            image(form)
    assert_array_equal(image(x, missing="interpolate"), image(whole))
    assert_array_equal(image(x, 4, missing="drop")[2], image([[4, 1, 3, 9]] * 2))
    with pytest.raises(ValueError, match="infinite"):
        image([1, -np.inf])


@pytest.mark.parametrize(
    "x", [[], 5, "abc", None, {}, [[], []], ["1", "2"], [1j, 2], np.ones((0, 4)), [[1, 2], 3]]
)
def test_what_is_no_series_is_refused(image, x):
    with pytest.raises(ValueError, match=r"series|text|complex"):
        image(x)


@pytest.mark.parametrize("length", [1_000_000, 999_936])
def test_a_million_points_take_memory_in_proportion(image, length, rng):
    x = rng.normal(size=length)
    image(x[:500], 224)
    tracemalloc.start()
    try:
        assert image(x, 224).shape == (224, 224)
        assert tracemalloc.get_traced_memory()[1] < 5 * x.nbytes
    finally:
        tracemalloc.stop()


def test_an_output_too_large_is_refused_with_its_size(image):
    with pytest.raises(ValueError, match=r"2,000,000 x 2,000,000 pixels need 32\.0 TB.*image_size"):
        image(np.zeros(2_000_000))
    with pytest.raises(ValueError, match="image_size"):
        image([1, 2, 3], 10**12)
