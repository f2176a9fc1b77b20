import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tsvista.plot import style


@pytest.fixture
def ax():
    return style.figure().add_subplot()


@pytest.mark.parametrize(
    ("kind", "options", "image", "span"),
    [
        ("gasf", {"sample_range": (0, 1)}, tv.gaf, 30),
        ("gadf", {}, lambda *given: tv.gaf(*given, method="d"), 30),
        ("mtf", {"n_bins": 3}, tv.mtf, 30),
        ("rp", {"dimension": 3, "time_delay": 2, "threshold": "point"}, tv.recurrence_plot, 26),
    ],
)
def test_a_field_lines_up_with_its_series(kind, options, image, span, ax, rng):
    x = rng.normal(size=30)
    assert tv.plot.field(x, kind, 10, ax=ax, **options) is ax
    assert_array_equal(ax.images[0].get_array(), image(x, 10, **options))
    top, left = ax.child_axes
    assert_array_equal(top.lines[0].get_ydata(), x[:span])
    assert_array_equal(left.lines[0].get_xdata(), x[:span])
    assert top.get_xlim() == left.get_ylim()[::-1] == (-0.5, span - 0.5)


def test_a_long_series_is_averaged_and_its_name_stays_text(ax, rng):
    tv.plot.field(pd.Series(rng.normal(size=3000), name=r"$\bad$"), ax=ax)
    assert ax.images[0].get_array().shape == (1000, 1000)
    assert ax.child_axes[0].get_title("left").endswith(r"\$\bad\$")
    ax.figure.savefig(io.BytesIO(), dpi=20)


def test_the_value_is_the_angle_and_time_the_radius(ax):
    assert tv.plot.polar_encoding([0, 10, 5, 7.5], ax=ax) is ax
    assert_allclose(
        ax.lines[-1].get_xydata(), [[-0.25, 0], [0.5, 0], [0, 0.75], [0.5, 0.75**0.5]], atol=1e-12
    )
    polar = tv.plot.polar_encoding([0, 10], ax=style.figure().add_subplot(projection="polar"))
    assert_allclose(polar.lines[0].get_xydata(), [[np.pi, 0.5], [0, 1]])


def test_bad_input_is_refused(ax):
    with pytest.raises(ValueError, match="one channel"):
        tv.plot.field(np.ones((2, 5)), ax=ax)
    with pytest.raises(ValueError, match="kind"):
        tv.plot.field([1, 2], np.ones((2, 2)), ax=ax)


def test_an_option_of_another_kind_is_refused_and_a_misspelt_one_is_named():
    with pytest.raises(ValueError, match="no n_bins; leave it out, or pass kind='mtf'"):
        tv.plot.field([1, 2, 3], "gasf", n_bins=4)
    with pytest.raises(TypeError, match="did you mean n_bins"):
        tv.plot.field([1, 2, 3], "mtf", nbins=4)
