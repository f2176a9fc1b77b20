import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import tsvista as tv
from tests.naive import profile as naive
from tsvista.features.profile import amplitude, coupling, shape, views


@pytest.mark.parametrize(("length", "levels"), [(3, 9), (12, 3), (37, 1000), (90, 6)])
def test_the_profile_equals_its_description(length, levels, rng):
    a, b = rng.integers(0, levels, (2, length))
    a[[1, -1]] = 2 * levels  # a long edge
    found = tv.feature_vector({"a": a, "b": b}, "profile", amplitude=False)
    expected = dict.fromkeys(found.index, 0.0)
    for prefix, columns in [
        ("a", naive.shape(a)),
        ("b", naive.shape(b)),
        ("a__b", naive.coupling(a, b)),
    ]:
        expected |= {f"{prefix}__{name}": value for name, value in columns.items()}
    assert found.to_dict() == pytest.approx(expected, abs=1e-7)


def test_level_and_amplitude_are_in_the_series_units():
    y = np.array([1.0, 3, 2, 8, 4, 4, 10, 0, 5])
    found = tv.feature_vector(y, "profile").filter(regex="__(level|amplitude)_")
    spread, steps = np.abs(y - 4).mean(), np.array([34 / 8, 1.5, 5, 3, 7.5])
    expected = [y.mean(), 4, 0, 10, 2, 5, 4, 5, np.log(spread), *np.log(steps + spread / 1000)]
    assert found.tolist() == pytest.approx(expected)
    assert tv.feature_vector(y.astype(int) + 2**60, "profile")["ch0__level_min"] == 2**60


@pytest.mark.parametrize(("unit", "origin"), [(0.1, 0), (0.01, 273.15), (1e-13, 0), (1e300, 0)])
def test_without_amplitude_the_unit_and_origin_do_not_matter(unit, origin, rng):
    x = rng.integers(0, 20, (2, 200))
    plain = tv.feature_vector(x, "profile", amplitude=False)
    moved = tv.feature_vector(x * unit + origin, "profile", amplitude=False)
    assert moved.to_numpy() == pytest.approx(plain.to_numpy(), abs=1e-7)


@given(
    arrays(
        float,
        st.tuples(st.just(2), st.integers(1, 40)),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    )
)
def test_any_finite_series_has_a_finite_profile_with_the_same_columns(x):
    found = tv.feature_vector(x, "profile", time_axis=1)
    assert len(found) == 2 * 714 + 64
    assert np.isfinite(found).all()


def test_the_width_grows_with_the_channels_and_not_their_square(rng):
    widths = [len(tv.feature_vector(rng.normal(size=(n, 40)), "profile")) for n in (4, 8, 32)]
    assert widths == [778 * 4, 778 * 8, 778 * 32]


def test_the_manual_explains_every_part_of_every_name():
    page = (Path(__file__).parents[2] / "docs/profile.md").read_text()
    patterns = [
        re.sub("<.*?>", r"\\w+", name)
        for name in re.findall(r"`([\w<>]+)`", page)
        if name[0] != "<"
    ]
    for name in [*views.VIEWS, *shape.STATISTICS, *amplitude.COLUMNS, *coupling.STATISTICS]:
        assert any(re.fullmatch(pattern, name) for pattern in patterns), name
