"""Times, weights, bounds, gaps and the forms that a channel comes in."""

from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest

import tsvista as tv
from tests.naive.horizontal import edge_set
from tests.naive.natural import nvg_edges
from tsvista.series.values.decimals import widen

BOTH = pytest.mark.parametrize("build", [tv.hvg, tv.nvg])
TRIANGLE = {(0, 1), (1, 2), (0, 2)}
DAY = 86_400


def days(counts, unit="ns"):
    return pd.to_datetime(counts, unit="D", origin="2001-02-03").as_unit(unit)


TIMES = {
    "epoch seconds": (lambda t: 1_700_000_000 + DAY * t, DAY),
    "epoch nanoseconds": (lambda t: 1_700_000_000 * 10**9 + 7 * t, 7),
    "typed tenths": (lambda t: np.round(1.7e9 + t / 10, 1), 0.1),
    "computed": (lambda t: t / 3 + 1000, 1 / 3),
    "tiny": (lambda t: t * 1e-200, 1e-200),
    "float32": (lambda t: (t / 100).astype(np.float32), 0.01),
    "index": (days, DAY),
    "index in seconds": (lambda t: days(t, "s"), DAY),
    "index with a zone": (lambda t: days(t).tz_localize("UTC").tz_convert("Europe/Oslo"), DAY),
    "column of dates": (lambda t: pd.Series(days(t), index=t), DAY),
    "Arrow dates": (lambda t: pd.Series(days(t), dtype="timestamp[ns][pyarrow]"), DAY),
    "polars dates": (lambda t: pl.Series(days(t).to_numpy()).dt.date(), DAY),
    "periods": (lambda t: days(t).to_period("D"), DAY),
    "NumPy days": (lambda t: np.datetime64("1500-01-01") + t, DAY),
    "dates": (lambda t: [date(2020, 1, 1) + timedelta(n) for n in t.tolist()], DAY),
    "durations": (lambda t: t.astype("timedelta64[ms]"), 0.001),
    "mixed zones": (
        lambda t: [datetime.fromtimestamp(n, timezone(timedelta(hours=n % 3))) for n in t.tolist()],
        1,
    ),
}


@pytest.mark.parametrize("form", TIMES)
def test_times_in_any_unit_give_the_same_graph_and_dates_count_seconds(form, rng):
    y, t = rng.integers(0, 6, 60), rng.integers(1, 4, 60).cumsum()
    convert, unit = TIMES[form]
    graph = tv.nvg(y, convert(t), weight="h_distance")
    assert edge_set(graph) == nvg_edges(y, t)
    assert graph.weights / unit == pytest.approx(np.diff(t[graph.edges])[:, 0], rel=1e-11)


def test_long_gaps_in_time_lose_no_edge():
    assert edge_set(tv.nvg([3, 1, 2], [0, 1e9, 2e9])) == TRIANGLE


def test_an_index_labels_nodes_and_changes_no_edge():
    y = pd.Series([0, 2, 3], index=[0, 100, 101])
    assert tv.nvg(y).n_edges == 2
    assert tv.nvg(y).node_table()["time"].tolist() == [0, 100, 101]
    assert tv.nvg(y, y.index).n_edges == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"times": [0, 1]}, "one time for each of 3"),
        ({"times": "index"}, "one time for each of 3"),
        ({"times": [0, 2, 2]}, "2 at position 2 follows 2"),
        ({"times": days([3, 2, 1])}, "must rise.*2001-02-05"),
        ({"times": [0, np.nan, 2]}, "nan at position 1"),
        ({"times": pd.to_datetime(["2020", None, "2022"])}, "NaT at position 1"),
        ({"times": ["2020", "2021", "2022"]}, "to_datetime"),
        ({"times": np.array(["2020", "2021", "2022"])}, "to_datetime"),
        ({"directed": True}, "left_to_right"),
        ({"weight": "length"}, "abs_slope"),
        ({"min_weight": 0}, "needs a weight"),
        ({"weight": "slope", "max_weight": np.nan}, "must be a number"),
        ({"weight": "slope", "min_weight": 2, "max_weight": 1}, "must be below"),
        ({"penetrable": -1}, "at least 0"),
        ({"penetrable": 1.5}, "whole number"),
        ({"missing": "skip"}, "missing must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        tv.nvg([3, 1, 2], **options)


@BOTH
@pytest.mark.parametrize("gap", [np.nan, np.inf, None])
@pytest.mark.parametrize("times", [None, [0, 1, 2, 3, 4]])
def test_a_gap_is_an_error_that_names_its_position(build, gap, times):
    with pytest.raises(ValueError, match="position 1"):
        build([1, gap, 2, 1, 3], times)


def test_gaps_are_dropped_with_their_times_or_filled_along_them():
    y, times = [0.1, np.nan, 0.5, 0.0], [0, 1, 4, 5]
    dropped = tv.nvg(y, times, weight="h_distance", missing="drop")
    assert dropped.weights.tolist() == [4, 1]
    assert dropped.node_table()["time"].tolist() == [0, 4, 5]
    filled = tv.nvg(y, times, missing="interpolate")
    assert filled.series.values.tolist() == [[0.1, 0.2, 0.5, 0.0]]
    assert filled.n_edges == 3


@BOTH
@pytest.mark.parametrize(
    "form",
    [
        pd.Series,
        pl.Series,
        tuple,
        lambda y: pd.Series(y, dtype="Int64"),
        lambda y: pd.DataFrame({"y": y}),
        lambda y: np.frombuffer(np.array(y, float).tobytes()),
        lambda y: np.repeat(np.array(y, ">f4"), 2)[::2],
        lambda y: np.array(y, ">f8"),
    ],
)
def test_columns_and_read_only_arrays_work(build, form):
    assert (
        edge_set(build(form([3, 1, 2]), form([0, 1, 2]) if form is pl.Series else None)) == TRIANGLE
    )


@BOTH
def test_degrees_can_be_subtracted(build):
    graph = build([3, 1, 2])
    assert (graph.in_degrees - graph.out_degrees).tolist() == [-2, 0, 2]


@BOTH
def test_one_point_has_a_matrix(build):
    assert build([5]).adjacency().toarray().tolist() == [[0]]
    assert build([5], [0], "top_to_bottom", "slope", 2).adjacency().toarray().tolist() == [[0]]


def test_decimal_steps_fall_on_one_side_of_a_bound():
    y = np.round(np.arange(1, 40) / 10, 1)
    assert set(tv.hvg(y, weight="v_distance").weights) == {0.1}
    assert set(tv.hvg(y, y * 10 // 1 / 5, weight="slope").weights) == {0.5}
    assert set(tv.hvg(y.astype(np.float32), weight="sq_distance").weights) == {1.01}
    assert tv.hvg(y, weight="v_distance", min_weight=0.1).n_edges == 0
    assert tv.hvg(y, weight="v_distance", max_weight=0.1).n_edges == 0


def test_weights_of_extreme_values():
    assert tv.nvg([0, 3e200], [0, 4e200], weight="distance").weights == pytest.approx([5e200])
    assert tv.nvg([2**60, 2**60 + 3], [0, 4], weight="distance").weights.tolist() == [5]


@BOTH
def test_plain_undoes_weights_and_direction(build, rng):
    y = rng.integers(0, 5, 50)
    plain = build(y, directed="top_to_bottom", weight="angle").plain()
    assert np.array_equal(plain.edges, build(y).edges)
    assert (plain.weights, plain.directed) == (None, False)


def test_graphs_do_not_follow_changes_to_their_input():
    x, times = np.array([[3.0, 1, 2], [1, 2, 3]]), np.arange(3.0)
    graphs = [tv.nvg(x[0], times), tv.hvg(x[:1]), tv.mhvg(x, None), tv.multiplex(x)]
    x[:], times[:] = 0, 0
    for graph in graphs:
        assert graph.node_table()["value"].tolist()[:3] == [3, 1, 2]
        assert edge_set(graph.whole) >= TRIANGLE
    assert graphs[0].times.tolist() == graphs[0].node_table()["time"].tolist() == [0, 1, 2]


def test_narrow_floats_widen_to_their_shortest_decimal(rng):
    singles = rng.integers(0, 2**32, 30_000, np.uint32).view(np.float32)
    singles = np.r_[singles, np.float32([0, 0.1, 1e-45, 1e10, 16777216, np.inf, np.nan])]
    wide, printed = widen(singles), singles.astype(str).astype(float)
    assert np.array_equal(wide.astype(np.float32), singles, equal_nan=True)
    usual = (abs(singles) > 1e-14) & (abs(singles) < 1e7)
    assert np.array_equal(wide[usual], printed[usual])
    assert widen(np.float16([[0.1], [98.6]])).tolist() == [[0.1], [98.6]]
