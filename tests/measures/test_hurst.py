import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.signal import lfilter
from scipy.special import ndtri, owens_t

import tsvista as tv
from tests.naive.fluctuation import dfa, with_spikes
from tsvista.measures.turning import turning
from tsvista.simulate import fbm, fgn

EXPONENTS = np.arange(1, 10) / 10
pytestmark = pytest.mark.filterwarnings("error")


def rmse(estimates, truth):
    return np.sqrt(np.mean((np.array(list(map(float, estimates))) - truth) ** 2))


def quietly(series, kind="motion"):
    """Among hundreds of series, one or two look odd by chance."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        estimates = [tv.hurst(y, kind) for y in series]
    assert len(caught) <= 0.02 * len(series)
    return estimates


@pytest.fixture(scope="module")
def sample():
    rng = np.random.default_rng(0)
    motions = np.concatenate([fbm(3000, hurst, rng, n_channels=100) for hurst in EXPONENTS])
    return motions, np.repeat(EXPONENTS, 100)


@pytest.mark.parametrize("kind", ["motion", "increments"])
def test_the_error_is_small_and_the_interval_honest(kind, sample):
    motions, truth = sample
    estimates = quietly(motions if kind == "motion" else np.diff(motions), kind)
    low, high = np.array([estimate.interval for estimate in estimates]).T
    assert rmse(estimates, truth) <= 0.021
    assert 0.92 <= np.mean((low <= truth) & (truth <= high)) <= 0.98


def test_it_beats_fluctuation_analysis_and_by_far_with_spikes(sample, rng):
    motions, truth = (part[::3] for part in sample)
    spiked = [with_spikes(motion, rng) for motion in motions]
    assert rmse(quietly(motions), truth) < rmse(map(dfa, motions), truth)
    assert rmse(quietly(spiked), truth) < rmse(map(dfa, spiked), truth) / 4


@pytest.mark.parametrize("lag", [1, 3, 20])
@pytest.mark.parametrize(("hurst", "drift"), [(0.2, 0), (0.5, 0.2), (0.9, 0)])
def test_each_lag_solves_the_law_of_turning_points(hurst, drift, lag, rng):
    y = fbm(2000, hurst, rng) + drift * np.arange(2000)
    rises = y[lag:] > y[:-lag]
    first, second = rises[:-lag], rises[lag:]
    level = ndtri((first.mean() + second.mean()) / 2)

    def excess_of_turns(h):
        own = (2000 / lag) ** (2 * h - 2)
        r = (2 ** (2 * h - 1) - 1 - own) / (1 - own)
        return 4 * owens_t(level, np.sqrt((1 - r) / (1 + r))) - np.mean(first != second)

    expected = brentq(excess_of_turns, 0.01, 1.3)
    assert turning(y, np.array([lag])).exponents[0] == pytest.approx(expected, abs=1e-4)


def test_only_the_order_of_the_values_counts(rng):
    logs = fbm(2000, 0.6, rng) / 100
    assert tv.hurst(logs) == tv.hurst(pd.Series(50 * np.exp(logs)))
    assert tv.hurst(-logs).value == tv.hurst(logs).value
    steps = np.diff(logs)
    assert tv.hurst(steps, "increments") == tv.hurst(np.exp(steps), "increments")


def test_a_drift_is_not_taken_for_persistence(rng):
    drifting = fbm(3000, 0.5, rng, n_channels=30) + 0.7 * np.arange(3000)
    assert rmse(quietly(drifting), 0.5) < 0.03


@pytest.mark.parametrize("hurst", [0.3, 0.5, 0.8])
def test_rounded_motion_is_read_at_lags_without_many_ties(hurst, rng):
    with pytest.warns(UserWarning, match="many ties"):
        estimate = tv.hurst(fbm(200_000, hurst, rng).round())
    assert estimate.lags[0] > 1
    assert estimate.value == pytest.approx(hurst, abs=0.05)


def test_held_readings_and_a_stuck_sensor_leave_no_bias(rng):
    y = fbm(100_000, 0.7, rng)
    held = y[np.maximum.accumulate(np.arange(len(y)) * (rng.random(len(y)) > 0.08))]
    with pytest.warns(UserWarning, match="many ties"):
        assert tv.hurst(held).value == pytest.approx(0.7, abs=0.015)
    y[20_000:50_000] = 0
    assert tv.hurst(y).value == pytest.approx(0.7, abs=0.015)


@pytest.mark.parametrize("hurst", EXPONENTS)
def test_the_wrong_kind_is_never_silent(hurst, rng):
    with pytest.warns(UserWarning, match="kind='increments'"):
        tv.hurst(fgn(3000, hurst, rng))
    with pytest.raises((UserWarning, ValueError), match="kind='motion'"):
        tv.hurst(fbm(3000, hurst, rng), "increments")


def test_a_series_with_no_single_exponent_is_not_silent(rng):
    with pytest.warns(UserWarning, match="no single Hurst exponent"):
        tv.hurst(lfilter([1], [1, -0.9], rng.normal(size=5000)))


@pytest.mark.parametrize(
    ("y", "kind", "message"),
    [
        (np.zeros(500), "motion", "too many ties"),
        (np.arange(500) % 2, "motion", "too many ties"),
        (np.arange(500) % 3, "increments", "ties of one value"),
        (np.arange(500), "motion", "turns too seldom"),
        (np.arange(63), "motion", "at least 64"),
        (np.arange(500), "noise", "kind must be"),
        ([1, np.nan] * 50, "motion", "position 1"),
        (np.zeros((2, 500)), "motion", "one channel"),
    ],
)
def test_what_has_no_exponent_is_refused(y, kind, message):
    with pytest.raises(ValueError, match=message):
        tv.hurst(y, kind)
