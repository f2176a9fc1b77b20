import tracemalloc

import numpy as np
import pandas as pd
import pytest

import tsvista as tv


@pytest.fixture
def prices(rng):
    values = np.round(50 + rng.normal(size=(80, 2)).cumsum(axis=0), 2)
    return pd.DataFrame(values, pd.date_range("2024-01-01", periods=80), ["a", "b"])


@pytest.mark.parametrize("transform", [None, "diff", "log_return"])
@pytest.mark.parametrize("missing", ["error", "drop", "interpolate"])
def test_a_row_is_the_feature_vector_of_its_window_alone(prices, missing, transform):
    if missing != "error":
        prices.iloc[[0, 19, 22, 23, 60], 0] = np.nan
    options = {"missing": missing, "transform": transform}
    table = tv.rolling_features(prices, 20, 3, **options)
    assert table.index.equals(prices.index[19::3])
    for end, row in table.iterrows():
        assert row.tolist() == tv.feature_vector(prices[:end][-20:], **options).tolist()


def test_a_window_inside_a_gap_is_empty_and_the_rest_go_on(prices):
    prices.iloc[20:40, 1] = np.nan
    with pytest.warns(UserWarning, match="2 window"):
        table = tv.rolling_features(prices, 10, 10, missing="interpolate")
    assert np.flatnonzero(table.isna().any(axis=1)).tolist() == [2, 3]
    with pytest.raises(ValueError, match=r"'b' at position 20 \(2024-01-21"):
        tv.rolling_features(prices, 10)


@pytest.mark.parametrize(
    ("window", "step", "message"),
    [(81, 1, "longer than the series"), (1, 1, "at least 2"), (2.5, 1, "whole"), (10, 0, "step")],
)
def test_bad_windows_are_refused(prices, window, step, message):
    with pytest.raises(ValueError, match=message):
        tv.rolling_features(prices, window, step)


@pytest.mark.parametrize(
    "written",
    [
        lambda days: days,
        lambda days: days.strftime("%Y-%m-%d"),
        lambda days: days.strftime("%d/%m/%Y"),
        lambda days: days.to_period(),
        lambda days: days.date,
        lambda days: days.day_of_year,
    ],
)
def test_newest_first_is_turned_round(prices, written):
    frame = prices.assign(time=written(prices.index)).reset_index(drop=True)
    assert len(tv.rolling_features(frame, 10)) == 71
    assert tv.rolling_features(frame[::-1], 10).equals(tv.rolling_features(frame, 10))


def test_columns_keep_their_dates_and_row_numbers_may_fall(prices):
    assert tv.rolling_features(dict(prices.items()), 10).equals(tv.rolling_features(prices, 10))
    assert len(tv.rolling_features(prices.reset_index(drop=True)[::-1], 10)) == 71


def test_windows_are_not_all_held_at_once(rng):
    y = rng.normal(size=20_000)
    tv.rolling_features(y[:200], 100)
    tracemalloc.start()
    table = tv.rolling_features(y, 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(table) * 100 * 8 / 3


@pytest.mark.parametrize("missing", ["drop", "interpolate", "separate"])
def test_a_window_with_few_values_is_empty(missing, rng):
    x = rng.normal(size=300)
    x[120:200], x[200:220] = np.nan, np.nan
    with pytest.warns(UserWarning, match="1 window.*min_coverage"):
        table = tv.rolling_features(x, 100, 100, missing=missing)
    assert table.isna().all(axis=1).tolist() == [False, True, False]
    assert (
        tv.rolling_features(x, 100, 100, missing=missing, min_coverage=0.2).notna().all(axis=None)
    )


@pytest.mark.parametrize("transform", [None, "log_return"])
def test_channels_apart_use_their_own_rows_and_pairs_their_shared_ones(transform, rng):
    frame = pd.DataFrame(rng.normal(50, 5, (120, 3)), columns=list("abc"))
    frame.loc[:69, "c"] = frame.loc[[9, 100], "b"] = np.nan
    whole = tv.feature_vector(frame, missing="separate", transform=transform)
    for names in ["a", "b", "c", "ab", "ac", "bc"]:
        alone = tv.feature_vector(frame[list(names)].dropna(), transform=transform)[-13:]
        assert whole[alone.index].equals(alone)
    table = tv.rolling_features(frame, 40, 40, missing="separate", transform=transform)
    assert table["a__b__all_jsd"].notna().all()
    assert table["a__c__all_jsd"].isna().tolist() == [True, True, False]
    pooled = tv.rolling_features(frame, 40, 40, missing="separate", transform=transform, pool=True)
    np.testing.assert_allclose(pooled["pairs__all_jsd"], table.filter(like="all_jsd").mean(axis=1))


@pytest.mark.parametrize("max_gap", ["3d", pd.Timedelta(days=3), 3])
def test_no_window_spans_a_hole(max_gap, rng):
    days = pd.bdate_range("2024-01-01", periods=60).delete(slice(25, 35))
    series = pd.Series(rng.normal(size=50), days)
    table = tv.rolling_features(series, 10, 10, max_gap=max_gap)
    parts = [tv.rolling_features(part, 10, 10) for part in (series[:25], series[25:])]
    pd.testing.assert_frame_equal(table, pd.concat(parts))
