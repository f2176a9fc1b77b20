import signal
import subprocess
import sys
import time

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsvista as tv
from tests.naive import network
from tests.shapes import PAIRS, pair
from tsvista._runtime.threads import map_in_order
from tsvista.measures.distances import elimination, path_length, separators
from tsvista.measures.distances.elimination import NO_ROOM, TOO_COSTLY
from tsvista.series.forms import as_channel

pytestmark = pytest.mark.filterwarnings("ignore:.*constant")

GENERAL = {"fill_if_outerplanar": lambda *_: None}
SEPARATORS = GENERAL | {"_MOST_NODES_TO_SEARCH": 0, "_LEAST_STEPS_PER_NODE": 0, "_PATIENCE": 1e6}
SEARCH = GENERAL | {"_MOST_NODES_TO_SEARCH": 10**9}


def measured(graph, settings):
    """The mean path length under these settings, and how each attempt ended."""
    attempts = []

    def spy(name):
        def noting(*arguments):
            result = method(*arguments)
            verdict = {NO_ROOM: "no room", TOO_COSTLY: "too costly"}.get(np.ravel(result)[0])
            attempts.append(verdict or name.split("_")[-1])
            return result

        method = getattr(path_length, name)
        return noting

    spies = {name: spy(name) for name in ("_mean_by_separators", "means_by_search")}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (settings | spies).items():
            patch.setattr(path_length, name, value)
        return tv.measures.mean_path_length(graph), attempts


def by_igraph(graph):
    expected = igraph.Graph(graph.n_nodes, graph.edges.tolist()).average_path_length()
    return pytest.approx(expected, rel=1e-13, nan_ok=True)


def any_graph(n, edges):
    return tv.Graph(n, np.array(edges, np.int32).reshape(-1, 2), as_channel(np.zeros(n)), "any")


@pytest.mark.parametrize("shape", PAIRS)
@pytest.mark.parametrize("length", [2, 3, 4, 17, 257, 900])
def test_both_methods_equal_igraph(shape, length, rng):
    m = tv.mhvg(pair(shape, length, rng))
    for graph in (m.intra(0), m.intra(1), m.inter(0, 1), m.all_layer(0, 1)):
        expected = by_igraph(graph)
        value, attempts = measured(graph, SEPARATORS)
        assert (value, attempts[-1]) == (expected, "separators")
        assert measured(graph, SEARCH) == (expected, ["search"])
        assert tv.measures.mean_path_length(graph) == expected


@given(st.sets(st.tuples(st.integers(0, 24), st.integers(0, 24)), max_size=70))
def test_both_methods_equal_the_definition_on_any_graph(pairs):
    edges = sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
    expected = pytest.approx(network.mean_path_length(25, edges), nan_ok=True)
    assert measured(any_graph(25, edges), SEPARATORS)[0] == expected
    assert measured(any_graph(25, edges), SEARCH)[0] == expected


@given(st.lists(st.integers(0, 5), min_size=2, max_size=40), st.integers(0, 2**32))
def test_one_pass_serves_faces_of_any_length(y, seed):
    edges = tv.hvg(y).edges
    is_kept = (np.diff(edges)[:, 0] == 1) | (np.random.default_rng(seed).random(len(edges)) < 0.7)
    expected = network.mean_path_length(len(y), edges[is_kept].tolist())
    assert measured(any_graph(len(y), edges[is_kept]), {}) == (pytest.approx(expected), [])


@given(st.sets(st.tuples(st.integers(0, 8), st.integers(2, 9)), max_size=4), st.integers(0, 20))
def test_one_pass_leaves_crossing_edges_and_gaps_to_the_others(chords, gap):
    edges = {(v, v + 1) for v in range(9) if v != gap} | {
        (i, i + n) for i, n in chords if i + n < 10
    }
    crosses = any(a < c < b < d for a, b in edges for c, d in edges)
    value, attempts = measured(any_graph(10, sorted(edges)), {})
    assert value == pytest.approx(network.mean_path_length(10, sorted(edges)))
    assert attempts == ["search"] * (crosses or gap < 9)


@pytest.mark.parametrize("node", [-1, 3])
@pytest.mark.parametrize("measure", [tv.measures.mean_path_length, tv.measures.clustering])
def test_an_edge_to_no_node_is_refused(measure, node):
    with pytest.raises(ValueError, match="outside the graph"):
        measure(any_graph(3, [(0, node)]))


def ring(n):
    return any_graph(n, [(v, v + 1) for v in range(n - 1)] + [(0, n - 1)])


@pytest.mark.parametrize("n", [5001, 70_001], ids=["16 bits", "32 bits"])
def test_a_long_ring_sums_its_many_groups_in_several_tiles(n):
    assert measured(ring(n), SEPARATORS) == ((n + 1) / 4, ["separators"])


@pytest.mark.parametrize("kind", ["mhvg", "mnvg"])
def test_wide_boundaries_are_crossed_by_access_nodes(kind, monkeypatch):
    t, trees = np.arange(1500), []
    graph = getattr(tv, kind)([np.sin(t / 17), np.cos(t / 29.3)]).whole

    def keeping(*arguments):
        trees.append(elimination.tree_of_fronts(*arguments))
        return trees[-1]

    found = measured(graph, SEPARATORS | {"tree_of_fronts": keeping})
    assert found == (by_igraph(graph), ["separators"])
    fronts = trees[-1].fronts
    assert fronts["n_boundary"][fronts["n_groups"] >= separators._WORTH_PRUNING].max() > 64


@pytest.mark.parametrize(
    ("settings", "attempts"),
    [
        ({"_USUAL_ENTRIES_PER_NODE": 1}, ["separators"]),
        ({"_ROOM_PER_NODE": 1, "_EXTRA_ROOM": 0}, ["no room", "search"]),
        ({"_ROOM_PER_NODE": 8, "_EXTRA_ROOM": 0}, ["no room", "search"]),
        ({"_PATIENCE": 0.01}, ["too costly", "search"]),
        ({"expected_work": lambda fronts: np.inf}, ["too costly", "search"]),
    ],
    ids=["more room", "boundaries", "matrices", "elimination", "foreseen"],
)
def test_each_way_out_gives_the_same_answer(settings, attempts, rng):
    graph = tv.mhvg(rng.normal(size=(2, 700))).whole
    assert measured(graph, SEPARATORS | settings) == (by_igraph(graph), attempts)


def test_the_walk_gives_up_when_its_budget_is_spent():
    def hasty(*arguments):
        return separators.mean_distance(*arguments[:-2], 1000, arguments[-1])

    found = measured(ring(1201), SEPARATORS | {"mean_distance": hasty})
    assert found == (1202 / 4, ["too costly", "search"])


def test_chains_and_rings_are_never_left_to_the_search():
    """The search is slowest on them: its sources lie hundreds of steps apart."""
    assert measured(ring(30_001), GENERAL) == (30_002 / 4, ["separators"])
    for seed in range(3):
        inter = tv.mhvg(pair_of_slow_sensors(seed)).inter(0, 1)
        assert measured(inter, {})[1] == ["separators"]


def pair_of_slow_sensors(seed):
    return np.round(np.random.default_rng(seed).normal(0, 0.16, (2, 30_000)).cumsum(axis=1))


@pytest.mark.parametrize("cramp", ["stack", "table"])
@pytest.mark.parametrize("n", [31, 300, 1200])
def test_the_walk_notices_when_its_groups_do_not_fit(n, cramp):
    def cramped(*arguments):
        walk = separators.walk_for(*arguments)
        return walk._replace(**{cramp: getattr(walk, cramp)[:n]})

    found = measured(ring(n), SEPARATORS | {"walk_for": cramped})
    assert found == (by_igraph(ring(n)), ["no room", "search"])


def test_a_hub_with_many_small_parts_has_its_exact_value():
    n = 3001
    star = any_graph(n, [(0, v) for v in range(1, n)])
    assert measured(star, SEPARATORS) == (2 * (n - 1) / n, ["separators"])


def test_threads_share_a_search_and_give_the_same(rng):
    graph = tv.mhvg(rng.normal(size=(2, 7000))).whole
    [shared] = map_in_order(lambda it: measured(it, SEARCH), [graph], n_jobs=3)
    assert shared == (measured(graph, SEPARATORS)[0], ["search"])


def test_many_layers_and_dense_graphs_are_measured_too(rng):
    for graph in (tv.mhvg(rng.normal(size=(6, 200))).whole, tv.nvg(np.arange(600) ** 2)):
        assert tv.measures.mean_path_length(graph) == by_igraph(graph)


def test_a_long_chain_does_not_overflow():
    assert tv.measures.mean_path_length(tv.hvg(np.arange(299_999))) == pytest.approx(
        100_000, rel=1e-12
    )


@pytest.mark.parametrize("shape", ["noise", "dead sensor", "random walks"])
def test_the_estimate_is_unbiased_and_knows_its_error(shape, rng):
    graph = tv.mhvg(pair(shape, 600, rng)).inter(0, 1)
    exact = tv.measures.mean_path_length(graph)
    values, errors = np.array(
        [tv.measures.estimate_path_length(graph, 60, seed) for seed in range(300)]
    ).T
    assert values.mean() == pytest.approx(exact, abs=4 * values.std() / 300**0.5)
    assert errors.mean() == pytest.approx(values.std(), rel=0.15)
    assert tv.measures.estimate_path_length(graph, 10**6) == pytest.approx((exact, 0))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_search_that_would_take_many_minutes(n_jobs):
    program = f"""if True:
        import signal, numpy as np, tsvista as tv
        signal.signal(signal.SIGINT, signal.default_int_handler)
        t = np.arange(400_000)
        for length in (50, 2000, len(t)):
            print(length, flush=True)
            waves = [np.sin(t[:length] / 700), np.cos(t[:length] / 1130)]
            tv.feature_vector(waves, n_jobs={n_jobs})
    """
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        try:
            assert b"400000\n" in child.stdout
            time.sleep(2)
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()
