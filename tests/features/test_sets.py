"""Sets as objects: in lists, as users' own functions, and against the functions of one graph."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tsvista as tv
from tests.shapes import PAIRS, pair
from tsvista import measures
from tsvista.features.sets import base


def spread(y):
    """The range of the values."""
    return np.ptp(y)


def ends(y):
    return {"first": y[0], "last": y[-1]}


def gap(a, b):
    return (a - b).mean()


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("graph", ["hvg", "nvg"])
def test_columns_equal_the_measures_of_single_graphs(shape, graph, rng):
    x, build = pair(shape, 300, rng), getattr(tv, graph)
    found = tv.feature_vector(x, "multiplex,motifs,irreversibility", graph=graph)
    layers, one = tv.multiplex(x, graph), build(x[0])
    assert found["ch0__ch1__edge_overlap"] == pytest.approx(measures.edge_overlap(layers))
    assert found["ch0__ch1__mutual_information"] == pytest.approx(
        measures.mutual_information(layers)
    )
    own = "ch0__" + "natural_" * (graph == "nvg")
    assert found[f"{own}irreversibility"] == measures.irreversibility(one)
    assert found[f"{own}degree_asymmetry"] == measures.retarded_against_advanced(one).degree
    motifs = found.filter(like="ch0__motif4_").to_numpy()
    assert sorted(motifs[motifs > 0]) == sorted(
        filter(None, measures.sequential_motifs(one).values())
    )


def test_a_coarser_scale_measures_the_means_of_blocks(rng):
    y = rng.integers(0, 9, 403)
    found = tv.feature_vector(y / 10, tv.sets.Irreversibility(scales=(4, 300)))
    sums = y[:400].reshape(-1, 4).sum(axis=1)
    assert found["ch0__irreversibility_4"] == measures.irreversibility(tv.hvg(sums))
    assert found["ch0__natural_irreversibility_4"] == measures.irreversibility(tv.nvg(sums))
    assert np.isnan(found["ch0__irreversibility_300"])


def test_hurst_reads_changes_as_increments_and_is_empty_where_it_would_refuse():
    motion = tv.simulate.fbm(2000, 0.7, rng=0)
    assert tv.feature_vector(motion, "hurst").item() == tv.hurst(motion).value
    changes = tv.feature_vector(motion, "hurst", transform="diff").item()
    assert changes == tv.hurst(np.diff(motion), kind="increments").value
    assert tv.feature_table([motion[:9], np.ones(500)], "hurst").isna().all(axis=None)


def test_topology_takes_another_graph(rng):
    y = rng.normal(size=200)
    found = tv.feature_vector(y, "topology", graph="nvg", penetrable=1)
    graph = tv.nvg(y, penetrable=1)
    assert found["ch0__path_length"] == pytest.approx(measures.mean_path_length(graph))
    assert found["ch0__clustering"] == pytest.approx(measures.clustering(graph))


def test_a_list_gives_equal_columns_once_and_names_others_apart(rng, monkeypatch):
    x, built, build = rng.normal(size=(2, 80)), [], base.row_graphs
    alone = {name: tv.feature_vector(x, name) for name in ("mhvg", "topology", "mnvg")}
    monkeypatch.setattr(base, "row_graphs", lambda *a, **k: built.append(a[1]) or build(*a, **k))
    both = tv.feature_vector(x, ["mhvg", "topology"])
    assert both.to_dict() == dict(alone["mhvg"]) | dict(alone["topology"])
    assert built == ["hvg"]
    clashing = tv.feature_vector(x, "mhvg,mnvg")
    assert clashing[:21].equals(alone["mhvg"])
    assert clashing["ch0__ch1__mnvg_all_jsd"] == alone["mnvg"]["ch0__ch1__all_jsd"]
    twice = tv.feature_vector(x, [tv.sets.Ordinal(), "ordinal:dimension=4"])
    assert_array_equal(twice[len(twice) // 2 :], tv.feature_vector(x, tv.sets.Ordinal(4)))


def test_own_functions_reach_every_interface(rng, tmp_path):
    frame, sets = pd.DataFrame(rng.normal(size=(60, 2)), columns=["a", "b"]), [spread, ends, gap]
    a, b = frame.to_numpy().T
    found = tv.feature_vector(frame, sets)
    assert found[["a__spread", "b__last", "a__b__gap"]].tolist() == [np.ptp(a), b[-1], gap(a, b)]
    assert tv.describe(found).loc["a__spread", "meaning"] == "The range of the values"
    assert_array_equal(tv.rolling_features(frame, 60, 1, sets).iloc[0], found)
    assert_array_equal(tv.VisibilityFeatures(sets).fit_transform([frame])[0], found)
    assert tv.surrogate_test(frame, "shuffle", sets, n_surrogates=9).loc["a__spread", "p"] == 1
    frame.to_csv(tmp_path / "x.csv", index=False)
    tv.write_features(tmp_path / "x.csv", tmp_path / "f.parquet", sets)
    assert_array_equal(pd.read_parquet(tmp_path / "f.parquet").iloc[0, 1:], found)


@pytest.mark.parametrize(
    ("feature_set", "options", "message"),
    [
        ("mhvg", {"n_job": 2}, "n_jobs"),
        ("rqa:dimenson=3", {}, "dimension"),
        ("mhvg", {"weight": "distance"}, "weight= is an option of the feature sets network"),
        (lambda y: y, {}, "real numbers"),
        (lambda y: {len(y): 1}, {}, "same keys"),
        ("multiplex", {"pairs": "none"}, "needs a pair"),
        ([], {}, "names no set"),
    ],
)
def test_a_mistake_is_named(feature_set, options, message, rng):
    with pytest.raises((ValueError, TypeError), match=message):
        tv.feature_vector(rng.normal(size=(2, 30)), feature_set, **options)


def test_broken_ties_do_not_show_the_recorder(rng):
    y = rng.normal(size=5000)
    degree = "ch0__mean_degree"
    assert tv.feature_vector(y.round())[degree] < 3.2
    broken = tv.feature_vector(y.round(), ties="break")
    assert broken[degree] == pytest.approx(4, abs=0.02)
    assert broken.equals(tv.feature_vector(y.round(), ties="break"))
    assert not broken.equals(tv.feature_vector(y.round(), ties="break", rng=1))
    assert tv.feature_vector(y, ties="break").equals(tv.feature_vector(y))


def test_uneven_times_shape_natural_graphs_when_asked(rng):
    times, y = rng.exponential(size=90).cumsum(), rng.normal(size=90)
    frame = pd.DataFrame({"time": times, "y": y})
    for use_times, graph in [(False, tv.nvg(y)), (True, tv.nvg(y, times=times))]:
        found = tv.feature_vector(frame, "mnvg", use_times=use_times)
        assert found["y__mean_degree"] == measures.mean_degree(graph)
    last = tv.rolling_features(frame, 50, 40, "mnvg", use_times=True).iloc[-1]
    assert last["y__mean_degree"] == measures.mean_degree(tv.nvg(y[40:], times=times[40:]))


@pytest.mark.parametrize("feature_set", ["profile", "scales", "multiplex", "rqa", gap])
def test_pooling_and_matrices_ignore_the_order_of_the_channels(feature_set, rng):
    frame = pd.DataFrame(rng.normal(size=(150, 4)).cumsum(axis=0), columns=list("abcd"))
    frames = frame, frame[list("cadb")]
    one, two = (tv.feature_vector(it, feature_set, pool=True, pairs="all") for it in frames)
    assert_allclose(two[one.index], one, atol=1e-12)
    one, two = (tv.feature_vector(it, feature_set, pairs="all") for it in frames)
    for measure in tv.describe(one).dropna(subset="partner")["measure"].unique()[::7]:
        difference = tv.pair_matrix(one, measure) - tv.pair_matrix(two, measure)
        assert np.nan_to_num(difference.abs()).max() < 1e-12, measure
