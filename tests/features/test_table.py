import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

import tsvista as tv
from tsvista.features import blocks
from tsvista.features.options import FEATURE_SETS
from tsvista.sets import Mhvg


@pytest.mark.parametrize("feature_set", FEATURE_SETS)
def test_a_row_depends_on_its_case_alone(feature_set, rng, monkeypatch):
    cases = [rng.normal(size=(3, length)) for length in [40, 300, 40, 41, 300, 40]]
    alone = np.array([tv.feature_vector(case, feature_set) for case in cases])
    assert_array_equal(tv.feature_table(cases, feature_set), alone)
    assert_array_equal(tv.feature_table(np.stack([cases[1], cases[4]]), feature_set), alone[[1, 4]])
    monkeypatch.setattr(blocks, "_NANOSECONDS_PER_PIECE", 50_000)
    assert_array_equal(tv.feature_table(cases, feature_set, n_jobs=3), alone)


def test_every_form_of_a_series_gives_the_same_features(rng):
    x = rng.integers(0, 50, (2, 60))
    columns, dates = {"a": x[0], "b": x[1]}, pd.date_range("2024-01-01", periods=60)
    expected = tv.feature_vector(columns)
    for form in [
        pd.DataFrame(columns),
        pd.DataFrame(columns, index=dates).iloc[::-1],
        pd.DataFrame({"when": dates.tz_localize("UTC"), **columns}),
        pd.DataFrame({"Time": np.arange(60), **columns}).astype("Int64"),
        pl.DataFrame({"day": dates.date.tolist(), **columns}),
        [pd.Series(x[0], name="a"), pl.Series("b", x[1])],
    ]:
        pd.testing.assert_series_equal(tv.feature_vector(form), expected, check_exact=True)
    for form in [
        x,
        x.tolist(),
        np.asfortranarray(x),
        x.astype(np.uint8),
        x + 2**62,
        np.float32(x / 10),
    ]:
        assert tv.feature_vector(form).tolist() == expected.tolist()
    assert tv.feature_vector(x.T, time_axis=0).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("T", np.r_[20:100:0.5, 100:80:-0.5]),
        ("T", np.r_[20:120:0.5]),
        ("h", np.r_[0:160, 160:120:-1]),
        ("cpu_time", np.random.default_rng(0).exponential(size=200).cumsum()),
    ],
)
def test_a_measurement_with_a_timelike_name_stays_a_channel_beside_dates(name, values):
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=200), "a": 1, name: values})
    assert tv.multiplex(frame).layers == ("a", name)


def test_gaps_and_nullable_types_lose_no_digits():
    huge = [2**53 + 1, 2**53, None, 2**53 + 1]
    for column in (
        huge,
        pd.Series(huge, dtype="Int64"),
        pl.Series(huge),
        pd.DataFrame({"a": pd.array(huge)}),
    ):
        assert tv.hvg(column, missing="drop").n_edges == 3
    assert tv.hvg([2**63 + 1, 2**63, 2**63 + 1, 2**63 - 1]).n_edges == 4
    tenths = pd.DataFrame([[0.1, 0.2, 0.3, 0.4]], dtype="Float32")
    assert tv.VisibilityFeatures("mnvg").fit_transform(tenths)[0, 0] == 1.5


def test_cases_keep_their_names_and_are_matched_by_channel(rng):
    frame = pd.DataFrame(rng.normal(size=(30, 2)), columns=["a", "b"])
    table = tv.feature_table({"first": frame, "turned": frame[["b", "a"]]})
    assert table.loc["first"].tolist() == table.loc["turned"].tolist()
    assert tv.feature_table(dict(frame.items())).columns[0] == "ch0__mean_degree"
    with pytest.raises(ValueError, match=r"case 1.*lacks 'b' and adds 'c'"):
        tv.feature_table([frame, frame.rename(columns={"b": "c"})])


def test_a_channel_is_measured_once_however_many_pairs_it_is_in(rng, monkeypatch):
    counts, measure = [], Mhvg._of_graphs
    monkeypatch.setattr(
        Mhvg, "_of_graphs", lambda it, g, s: counts.append(len(g.starts)) or measure(it, g, s)
    )
    assert len(tv.feature_vector(rng.normal(size=(5, 30)))) == 5 * 4 + 10 * 13
    assert sum(counts) == 5 + 2 * 10


def test_gaps_are_dropped_or_filled_and_changes_keep_their_ties():
    gappy = {"a": [0.1, None, 0.3, 0.2, 0.4, 0.2], "b": [5, 1, 4, 2, 3, np.inf]}
    dropped = {"a": [0.1, 0.3, 0.2, 0.4], "b": [5, 4, 2, 3]}
    filled = {"a": [0.1, 0.2, 0.3, 0.2, 0.4, 0.2], "b": [5, 1, 4, 2, 3, 3]}
    assert tv.feature_vector(gappy, missing="drop").equals(tv.feature_vector(dropped))
    assert tv.feature_vector(gappy, missing="interpolate").equals(tv.feature_vector(filled))
    prices = [10.1, 10.4, 10.5, 10.6, 10.7, 11.0, 11.1]
    assert tv.feature_vector(prices, transform="diff").equals(tv.feature_vector([3, 1, 1, 1, 3, 1]))
    growth = [1, 2, 2.2, 2.42, 2.662, 5.324]
    assert tv.feature_vector(growth, transform="log_return").equals(
        tv.feature_vector([2, 1, 1, 1, 2])
    )


def test_pairs_can_be_chosen_or_pooled(rng):
    x = dict(zip("abcd", rng.normal(size=(4, 50)), strict=True))
    full = tv.feature_vector(x)
    chosen = tv.feature_vector(x, pairs=[("a", "c"), (1, 3), ("c", "a")])
    assert len(chosen) == 16 + 26
    assert chosen.equals(full[chosen.index])
    assert tv.feature_vector(x, pairs="none").equals(full[:16])
    assert "d__a__all_jsd" in tv.feature_vector(x, pairs="ring")
    pooled = tv.feature_vector(x, pool=True)
    assert len(pooled) == 16 + 12
    for name in ("inter_path_length", "ratio_degree"):
        assert pooled[f"pairs__{name}"] == pytest.approx(full.filter(like=name).mean())


def test_a_pair_feature_becomes_a_matrix(rng):
    features = tv.feature_vector(
        dict(zip(["a", "b__x", "c"], rng.normal(size=(3, 50)), strict=True))
    )
    ratios = tv.pair_matrix(features, "ratio_degree")
    assert ratios.loc["c", "b__x"] == features["c__b__x__ratio_degree"] != ratios.loc["b__x", "c"]
    assert (
        tv.pair_matrix(features.to_frame().T, "all_jsd").loc["c", "a"] == features["a__c__all_jsd"]
    )
    with pytest.raises(ValueError, match="no pair feature 'jsd'"):
        tv.pair_matrix(features, "jsd")


def test_constant_channels_and_large_jobs_are_announced(rng, monkeypatch):
    with pytest.warns(UserWarning, match="channel 'ch1' of case 'dead'"):
        tv.feature_table({"live": [[1, 2, 3], [3, 1, 2]], "dead": [[1, 2, 3], [4, 4, 4]]})
    monkeypatch.setattr("tsvista.features.plan._MANY_SECONDS", 0)
    with pytest.warns(UserWarning, match="1,624 columns, each from 120 pairs"):
        tv.feature_vector(rng.normal(size=(16, 20)))


@pytest.mark.parametrize(
    ("series", "options", "message"),
    [
        ({"a": [1, 2, 3], "b": [1, np.nan, 3]}, {}, "NaN.*channel 'b' at position 1"),
        ([1, 2, -np.inf], {}, "infinite.*channel 'ch0' at position 2"),
        (np.ma.masked_equal([1, -9, 3], -9), {}, "NaN.*position 1"),
        (pl.Series("v", [1, None, 3]), {}, "NaN.*'v' at position 1"),
        ([1, "two", 3], {}, "text 'two' at position 1"),
        (pd.DataFrame({"reaction_time": ["0.5", "0.7", "err"]}), {}, "'err' in .*position 2"),
        (
            [pd.Series([1, 2], pd.date_range(day, periods=2)) for day in ("2024", "2025")],
            {},
            "different dates",
        ),
        ([10**400, 0], {}, "position 0"),
        ([], {}, "empty"),
        (pd.DataFrame({"a": []}), {}, "empty"),
        ([5], {}, "1 time step.*at least 2"),
        ([[1, 2, 3], [1, 2]], {}, "'ch0' has 3 values and 'ch1' has 2"),
        (np.zeros((100, 2)), {}, r"\(100, 2\).*time_axis=0"),
        ([1j, 2j], {}, "complex"),
        ("data.csv", {}, "tsvista.read"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), {}, "two channels are named 'a'"),
        (dict.fromkeys(["a", "b__c", "a__b", "c"], (1, 2)), {}, "two columns would be named"),
        ([1, 0, 2], {"transform": "log_return"}, "positive.*position 1"),
        ([1, 2], {"scale": "zscore"}, "scale must be one of"),
        ([1, 2], {"feature_set": "all"}, "feature_set must be one of"),
        ([1, 2], {"rng": -1}, "a seed is"),
        ([1, 2], {"n_jobs": 0}, "n_jobs must be"),
        ([[1, 2], [2, 1]], {"pairs": [(0, 0)]}, "two different channels"),
        ([[1, 2], [2, 1]], {"pairs": [(0, "z")]}, "no channel 'z'"),
    ],
)
def test_a_bad_series_is_refused_with_its_cause_and_place(series, options, message):
    with pytest.raises(ValueError, match=message):
        tv.feature_vector(series, **options)


@pytest.mark.parametrize(
    ("collection", "message"),
    [
        (pd.DataFrame({"a": [1, 2]}), "feature_vector"),
        ([1.0, 2.0], "feature_vector"),
        (np.arange(5), "feature_vector"),
        ([], "empty"),
        (np.array([[[1, 2]], [[3, np.nan]]]), "case 1.*'ch0' at position 1"),
        ({"x": [1, 2], "y": [3]}, "case 'y'.*at least 2"),
        ([np.zeros((5000, 2))], "5,000 channels of 2 time step.*time_axis=1"),
    ],
)
def test_a_bad_collection_is_refused_with_its_cause_and_place(collection, message):
    with pytest.raises(ValueError, match=message):
        tv.feature_table(collection)
