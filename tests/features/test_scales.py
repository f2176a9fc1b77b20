import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import tsvista as tv
from tests.naive import scales as naive


@pytest.mark.parametrize("length", [1, 2, 3, 7, 12, 48, 70])
def test_the_scales_equal_their_description(length, rng):
    a, b = rng.normal(size=length).cumsum() + 5, rng.integers(0, 4, length)
    found = tv.feature_vector({"a": a, "b": b}, "scales")
    expected = dict.fromkeys(found.index, 0.0)
    parts = {"a": naive.channel(a), "b": naive.channel(b), "a__b": naive.pair(a, b)}
    for prefix, columns in parts.items():
        expected |= {f"{prefix}__{name}": value for name, value in columns.items()}
    assert found.to_dict() == pytest.approx(expected, rel=1e-6, abs=2e-6)


def test_a_ramp_rises_by_the_scale_and_does_not_bend_at_any_scale():
    found = tv.feature_vector(np.arange(4000), "scales")
    assert [found[f"ch0__slope{scale}_median"] for scale in naive.SCALES] == list(naive.SCALES)
    assert {found[f"ch0__bend{scale}_median"] for scale in naive.SCALES} == {0}


@pytest.mark.parametrize(("unit", "origin"), [(1e-300, 0), (1e300, 0), (1, 1e9)])
def test_channels_keep_their_unit_and_origin_and_pairs_have_none(unit, origin, rng):
    x = rng.normal(size=(2, 100))
    plain, moved = tv.feature_vector(x, "scales"), tv.feature_vector(x * unit + origin, "scales")
    of_pair = plain.index.str.startswith("ch0__ch1")
    is_level = plain.index.str.contains(r"__level\d") & (plain != 0)
    restored = np.where(of_pair, moved, (moved - origin * is_level) / unit)
    assert restored == pytest.approx(plain.to_numpy(), abs=1e-5)


def test_whole_numbers_beyond_doubles_keep_their_level_and_their_steps():
    found = tv.feature_vector(np.array([0, 3, 1, 2]) + 2**60, "scales")
    assert (found["ch0__level1_min"], found["ch0__slope1_max"]) == (2**60, 3)


def test_without_amplitude_the_channels_are_standardised(rng):
    y = rng.normal(7, 3, 50)
    expected = tv.feature_vector(naive.standard(y), "scales").to_numpy()
    assert tv.feature_vector(y, "scales", amplitude=False).to_numpy() == pytest.approx(
        expected, abs=1e-6
    )


@given(
    arrays(
        float,
        st.tuples(st.just(2), st.integers(1, 40)),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    )
)
def test_any_finite_series_has_finite_values_in_the_same_columns(x):
    found = tv.feature_vector(x, "scales", time_axis=1)
    assert len(found) == 2 * 2412 + 810
    assert np.isfinite(found).all()


def test_a_window_has_the_row_of_its_own_values(rng):
    x = rng.normal(size=(2, 60))
    rows = tv.rolling_features(x, 40, 10, "scales")
    assert np.array_equal(rows.iloc[1], tv.feature_vector(x[:, 10:50], "scales"))


def test_a_meaning_knows_its_time_scale():
    both = [tv.sets.Scales(), tv.sets.Profile()]
    found = {k: v for it in both for k, v in (it.channel_measures() | it.pair_measures()).items()}
    measures = ["bend11_max_quarter_2", "sweep_slope32_p25", "negdiff4_span_2", "lag7_height_gap"]
    assert [found[it].scale for it in measures] == [11, 32, 4, 7]
    assert found["level_mean"].scale is None


def test_the_sweep_is_positive_when_the_first_channel_leads_a_rhythm():
    phases = np.arange(200) / 5
    found = tv.feature_vector({"a": np.sin(phases + 1), "b": np.sin(phases)}, "scales")
    assert found["a__b__sweep_level2_p12"] > 0
