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
from tsvista.measures.distances import path_length
from tsvista.measures.distances.elimination import NO_ROOM, TOO_COSTLY
from tsvista.series.forms import as_channel

pytestmark = pytest.mark.filterwarnings("ignore:.*constant")

SEPARATORS = {
    "_MOST_NODES_TO_SEARCH": 0,
    "_LEAST_WORK_PER_NODE": 10**9,
    "_ENTRIES_PER_NODE": (12, 400),
}
SEARCH = {"_MOST_NODES_TO_SEARCH": 10**9}


def measured(graph, settings):
    """The mean path length under these settings, and how each attempt ended."""
    attempts, run = [], path_length.run_stoppable

    def spy(kernel, *arguments, brief):
        run(kernel, *arguments, brief=brief)
        verdict = {NO_ROOM: "no room", TOO_COSTLY: "too costly"}.get(arguments[-1][0])
        attempts.append(verdict or kernel.__name__.split("_")[-1])

    with pytest.MonkeyPatch.context() as patch:
        for name, value in {**settings, "run_stoppable": spy}.items():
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


@pytest.mark.parametrize("node", [-1, 3])
@pytest.mark.parametrize("measure", [tv.measures.mean_path_length, tv.measures.clustering])
def test_an_edge_to_no_node_is_refused(measure, node):
    with pytest.raises(ValueError, match="outside the graph"):
        measure(any_graph(3, [(0, node)]))


def ring(n):
    return any_graph(n, [(v, v + 1) for v in range(n - 1)] + [(0, n - 1)])


def test_a_long_ring_sums_its_many_groups_in_several_tiles():
    assert measured(ring(5001), SEPARATORS) == (5002 / 4, ["separators"])


@pytest.mark.parametrize(
    ("settings", "attempts"),
    [
        ({"_ENTRIES_PER_NODE": (4, 400)}, ["no room", "separators"]),
        ({"_ENTRIES_PER_NODE": (4, 5)}, ["no room", "no room", "search"]),
        ({"_ENTRIES_PER_NODE": (1, 400)}, ["separators"]),
        ({"_ENTRIES_PER_NODE": (1, 2)}, ["search"]),
        ({"_LEAST_WORK_PER_NODE": 1, "_WORK_PER_STEP_OF_SEARCH": 0}, ["too costly", "search"]),
        ({"_LEAST_WORK_PER_NODE": 100, "_WORK_PER_STEP_OF_SEARCH": 0}, ["too costly", "search"]),
    ],
    ids=[
        "more room",
        "no room",
        "edges fit later",
        "edges never fit",
        "elimination",
        "walk",
    ],
)
def test_each_way_out_gives_the_same_answer(settings, attempts, rng):
    graph = tv.mhvg(rng.normal(size=(2, 700))).whole
    assert measured(graph, SEPARATORS | settings) == (by_igraph(graph), attempts)


def test_a_bag_too_wide_for_the_lanes_gives_way_to_the_search(rng, monkeypatch):
    monkeypatch.setattr(path_length.separators, "MAX_BAG", 3)
    graph = tv.mhvg(rng.normal(size=(2, 100))).whole
    assert measured(graph, SEPARATORS) == (by_igraph(graph), ["too costly", "search"])


def test_chains_and_rings_are_never_left_to_the_search():
    """The search is slowest on them: its sources lie hundreds of steps apart."""
    assert measured(ring(30_001), {}) == (30_002 / 4, ["separators"])
    for seed in range(3):
        inter = tv.mhvg(pair_of_slow_sensors(seed)).inter(0, 1)
        assert measured(inter, {})[1] == ["separators"]


def pair_of_slow_sensors(seed):
    return np.round(np.random.default_rng(seed).normal(0, 0.16, (2, 30_000)).cumsum(axis=1))


def test_elimination_notices_when_its_lists_do_not_fit(rng, monkeypatch):
    graph, workspace = tv.mhvg(rng.normal(size=(2, 100))).whole, path_length.elimination.workspace

    def cramped(*sizes):
        bags, left = workspace(*sizes)
        return bags, left._replace(pool=left.pool[: 2 * graph.n_edges + 10])

    monkeypatch.setattr(path_length.elimination, "workspace", cramped)
    assert measured(graph, SEPARATORS) == (by_igraph(graph), ["no room", "no room", "search"])


@pytest.mark.parametrize("cramp", ["stack", "merged"])
@pytest.mark.parametrize("n", [9, 31, 300, 1200])
def test_the_walk_notices_when_its_groups_do_not_fit(n, cramp, monkeypatch):
    workspace = path_length.separators.workspace

    def cramped(spent):
        tree, walk = workspace(spent)
        return tree, walk._replace(**{cramp: getattr(walk, cramp)[: n // 3]})

    monkeypatch.setattr(path_length.separators, "workspace", cramped)
    assert measured(ring(n), SEPARATORS) == (by_igraph(ring(n)), ["no room", "no room", "search"])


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
