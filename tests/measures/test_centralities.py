import math
import signal
import subprocess
import sys
import time
from itertools import chain

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsvista as tv
from tests.graph_samples import any_graphs, graph_of, graphs_of_shape, graphs_with_traits
from tests.naive import centrality as naive
from tests.shapes import PAIRS, pair
from tsvista import measures
from tsvista.measures.centralities import brandes, spectrum
from tsvista.measures.distances import neighbourhoods, path_length
from tsvista.measures.distances.polygon import as_polygon

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:igraph", "ignore:.*eigenvector")


def close(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=1e-11, nan_ok=True)


def assert_paths_equal_igraphs(graph):
    peer = igraph.Graph(graph.n_nodes, graph.edges.tolist(), graph.directed)
    w = None if graph.weights is None else graph.weights.tolist()
    np.testing.assert_allclose(measures.betweenness(graph), peer.betweenness(weights=w), 1e-9, 1e-9)
    for mode in ("out", "in", "all")[: 3 if graph.directed else 1]:
        expected = peer.closeness(mode=mode, weights=w)
        np.testing.assert_allclose(measures.closeness(graph, mode), expected, 1e-11)
    assert measures.efficiency(graph) == close(
        np.mean(peer.harmonic_centrality(mode="out", weights=w))
    )
    assert measures.diameter(graph) == close(peer.diameter(weights=w))
    assert measures.mean_path_length(graph) == close(peer.average_path_length(weights=w))
    np.testing.assert_allclose(measures.pagerank(graph), peer.pagerank(weights=w), 1e-8)


@pytest.mark.parametrize("shape", PAIRS)
def test_paths_equal_igraphs(shape, rng):
    y = pair(shape, 300, rng)[0]
    for graph in (
        *graphs_of_shape(shape, 270, rng),
        tv.difference_graph(y),
        tv.hvg(y, penetrable=1, directed="top_to_bottom"),
        tv.hvg(y, weight="distance"),
        tv.nvg(y[:150], weight="h_distance", directed="left_to_right"),
        tv.quantile_graph(y, 12),
    ):
        assert_paths_equal_igraphs(graph)


def test_real_series_equal_igraph(data):
    prices = tv.read(data / "long/stocks.csv.gz").iloc[:1200, 0]
    for graph in (tv.hvg(prices), tv.nvg(prices), tv.nvg(prices[:600], weight="sq_distance")):
        assert_paths_equal_igraphs(graph)


@given(graphs_with_traits())
def test_paths_follow_their_definitions(graph):
    reached = naive.distances(graph)
    everyone = list(chain(*reached))
    assert measures.betweenness(graph) == close(naive.betweenness(graph))
    nearness = [len(d) / sum(d) if sum(d) else math.inf if d else math.nan for d in reached]
    assert measures.closeness(graph) == close(nearness)
    assert measures.mean_path_length(graph) == close(np.mean(everyone or [np.nan]))
    assert measures.diameter(graph) == close(max(everyone, default=0))
    expected = naive.efficiency(naive.lengths(graph), range(graph.n_nodes))
    assert measures.efficiency(graph) == close(expected)
    assert measures.local_efficiency(graph) == close(naive.local_efficiency(graph))


@given(st.lists(st.integers(0, 5), min_size=3, max_size=30), st.integers(0, 2**32))
def test_polygons_with_any_faces_follow_the_definitions(y, seed):
    edges = tv.hvg(y).edges
    is_kept = (np.diff(edges)[:, 0] == 1) | (np.random.default_rng(seed).random(len(edges)) < 0.7)
    graph = graph_of(len(y), edges[is_kept])
    assert as_polygon(graph)
    assert measures.betweenness(graph) == close(naive.betweenness(graph))
    assert measures.efficiency(graph) == close(
        naive.efficiency(naive.lengths(graph), range(len(y)))
    )
    assert measures.diameter(graph) == max(chain(*naive.distances(graph)))


@pytest.mark.parametrize(
    "edges",
    [[(0, 1), (1, 2), (2, 3), (0, 2), (1, 3)], [(0, 1), (2, 3), (0, 3)], [(0, 1), (1, 2), (0, 2)]],
    ids=["crossing", "gap", "isolated"],
)
def test_other_graphs_are_not_taken_for_polygons(edges):
    assert as_polygon(graph_of(4, edges)) is None


def test_lengths_of_zero_count_as_very_short(rng):
    graph = tv.nvg(rng.integers(0, 4, 100), weight="abs_v_distance")
    peer = igraph.Graph(graph.n_nodes, graph.edges.tolist())
    expected = peer.betweenness(weights=np.where(graph.weights, graph.weights, 1e-5).tolist())
    assert measures.betweenness(graph) == close(expected)


def test_counts_of_paths_may_pass_the_largest_float():
    """A valley whose walls rise by turns is a ladder, along which counts grow as Fibonacci's."""
    heights = np.arange(3200)
    is_left = heights // 2 % 2 == 0
    y = np.concatenate([heights[is_left][::-1], heights[~is_left]])
    graph, low, bottom = tv.hvg(y), np.flatnonzero(y < 8), np.flatnonzero(y < 16)
    assert max(naive.shortest_paths(naive.lengths(graph), 0)[1].values()) > 10**330
    found = measures.betweenness(graph)
    assert found[low] == close(naive.betweenness(graph, low.tolist(), bottom.tolist()), 1e-12)
    assert found.sum() == close(math.comb(3200, 2) * (measures.mean_path_length(graph) - 1), 1e-12)
    np.testing.assert_allclose(brandes.traffic_by_sweeps(graph) / 2, found, 1e-11)


def test_lanes_hand_large_counts_to_single_sources(rng, monkeypatch):
    graph = tv.nvg(rng.integers(0, 4, 70), weight="abs_v_distance")
    expected = measures.betweenness(graph)
    monkeypatch.setattr(brandes, "_add_traffic", lambda *arguments: False)
    assert measures.betweenness(graph) == close(expected)


@pytest.mark.parametrize("shape", PAIRS)
def test_separators_give_each_nodes_closeness(shape, rng, monkeypatch):
    monkeypatch.setattr(path_length, "_MOST_NODES_TO_SEARCH", 0)
    monkeypatch.setattr(path_length, "_LEAST_STEPS_PER_NODE", 0)
    monkeypatch.setattr(path_length, "_PATIENCE", 1e6)
    monkeypatch.setattr(path_length, "means_by_search", None)
    for graph in (*graphs_of_shape(shape, 200, rng), tv.difference_graph(pair(shape, 200, rng)[0])):
        expected = igraph.Graph(graph.n_nodes, graph.edges.tolist()).closeness()
        np.testing.assert_allclose(measures.closeness(graph), expected, 1e-14)


def test_closeness_is_exact_where_groups_meet_by_access_nodes():
    t = np.arange(1200)
    graph = tv.mhvg([np.sin(t / 7), np.cos(t / 11.3)]).whole
    expected = igraph.Graph(graph.n_nodes, graph.edges.tolist()).closeness()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(path_length, "_PATIENCE", 1e6)
        patch.setattr(path_length, "means_by_search", None)
        np.testing.assert_allclose(measures.closeness(graph), expected, 1e-14)


def test_a_long_chain_has_its_exact_values():
    n = 100_000
    graph, t = tv.hvg(np.arange(n)), np.arange(n)
    assert np.array_equal(measures.betweenness(graph), t * (n - 1 - t))
    assert np.array_equal(
        measures.closeness(graph), 2 * (n - 1) / (t * (t + 1) + (n - 1 - t) * (n - t))
    )
    assert measures.efficiency(graph) == close(((n - t[1:]) / t[1:]).sum() / math.comb(n, 2), 1e-13)
    assert measures.diameter(graph) == n - 1


def test_local_efficiency_takes_a_large_graph_in_lots(rng):
    for graph in (tv.nvg(rng.normal(size=1700)), tv.hvg(rng.normal(size=2200), weight="distance")):
        assert 2 * graph.n_edges > neighbourhoods._AT_ONCE
        successors = naive.lengths(graph)
        each = [naive.efficiency(successors, set(around)) for around in successors]
        assert measures.local_efficiency(graph) == close(np.mean(each))


@given(graphs_with_traits(), st.sampled_from([0, 0.5, 0.85, 0.99]))
def test_pagerank_and_strength_follow_their_definitions(graph, damping):
    assert measures.pagerank(graph, damping) == close(naive.pagerank(graph, damping), 1e-7)
    matrix = graph.adjacency().toarray()
    assert measures.strength(graph, "out") == close(matrix.sum(axis=1))
    assert measures.strength(graph, "in") == close(matrix.sum(axis=0))
    assert measures.strength(graph) == close(
        matrix.sum(axis=1) + graph.directed * matrix.sum(axis=0)
    )


@pytest.mark.parametrize("products", [600, 0], ids=["products", "factorisations"])
@given(graph=graphs_with_traits())
def test_eigenvector_centrality_is_the_leading_eigenvector(products, graph):
    matrix = graph.adjacency().toarray().astype(float)
    if matrix.any() and not np.linalg.matrix_power(matrix, graph.n_nodes).any():
        with pytest.raises(ValueError, match="needs a cycle"):
            measures.eigenvector_centrality(graph)
        return
    with pytest.MonkeyPatch.context() as patch:
        if not products:
            for name in ("_lanczos", "_power_method"):
                patch.setattr(spectrum, name, lambda *arguments: 0.0)
        x = measures.eigenvector_centrality(graph)
    assert x.min() >= 0
    assert x.max() == 1
    assert x @ matrix == pytest.approx(
        abs(np.linalg.eigvals(matrix)).max() * x, abs=1e-4 if graph.directed else 1e-11
    )


@pytest.mark.parametrize("shape", ["noise", "ties", "random walks", "ramps", "plateau", "same V"])
def test_the_spectrum_equals_igraphs(shape, rng):
    y = pair(shape, 200, rng)[0]
    for graph in (
        tv.hvg(y),
        tv.nvg(y),
        tv.nvg(y, weight="distance"),
        tv.quantile_graph(rng.random(99)),
    ):
        peer = igraph.Graph(graph.n_nodes, graph.edges.tolist(), graph.directed)
        weights = None if graph.weights is None else graph.weights.tolist()
        expected, largest = peer.eigenvector_centrality(weights=weights, return_eigenvalue=True)
        assert measures.eigenvector_centrality(graph) == pytest.approx(expected, abs=1e-8)
        if weights is None:
            c = (largest - 2 * math.cos(math.pi / 201)) / (199 - 2 * math.cos(math.pi / 201))
            assert measures.index_complexity(graph) == close(4 * c * (1 - c))


def test_a_long_chain_has_half_a_sine_for_its_eigenvector():
    chain, sine = tv.hvg(np.arange(4999)), np.sin(np.pi * np.arange(1, 5000) / 5000)
    assert measures.eigenvector_centrality(chain) == pytest.approx(sine, abs=1e-7)
    assert measures.index_complexity(chain) == close(0)
    assert measures.index_complexity(tv.nvg(np.arange(50) ** 2)) == close(0)


def test_a_full_basis_starts_again(rng, monkeypatch):
    graph = tv.hvg(rng.normal(size=3000))
    expected = measures.eigenvector_centrality(graph)
    monkeypatch.setattr(spectrum, "_BASIS_VALUES", 0)
    monkeypatch.setattr(spectrum, "_noda", None)
    assert measures.eigenvector_centrality(graph) == pytest.approx(expected, abs=1e-10)


@given(any_graphs())
def test_index_complexity_follows_its_definition(graph):
    n, largest = graph.n_nodes, np.linalg.eigvalsh(graph.adjacency().toarray())[-1]
    of_path = 2 * math.cos(math.pi / (n + 1))
    c = max(largest - of_path, 0) / (n - 1 - of_path) if n > 2 else 0
    assert measures.index_complexity(graph) == close(4 * c * (1 - c))


OF_WEIGHTS = """betweenness closeness eigenvector_centrality pagerank efficiency local_efficiency
    diameter mean_path_length clustering communities"""


@pytest.mark.parametrize("name", OF_WEIGHTS.split())
def test_bad_weights_and_other_things_are_refused(name):
    for wrong, message in [
        (tv.hvg([3, 1, 2], weight="slope"), 'weight="abs_angle"'),
        (tv.hvg([1e200, 1, 2], weight="sq_distance"), "larger units"),
        ([3, 1, 2], "expected a graph"),
    ]:
        with pytest.raises(ValueError, match=message):
            getattr(measures, name)(wrong)


def test_bad_options_are_refused():
    graph = tv.hvg([3, 1, 2])
    for call, message in [
        (lambda: measures.pagerank(graph, 1), "damping"),
        (lambda: measures.closeness(graph, "both"), "mode"),
        (lambda: measures.strength(graph, None), "mode"),
        (lambda: measures.communities(graph, resolution=-1), "resolution"),
        (lambda: measures.modularity(graph, [0] * 3, resolution=math.nan), "resolution"),
        (lambda: measures.power_law_exponent(graph, "mle"), "likelihood"),
        (lambda: measures.index_complexity(tv.hvg([3, 1], weight="distance")), "plain"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_stops_measures_that_would_take_many_minutes():
    measures.betweenness(tv.nvg([1, 2, 4, 8]))  # so that the child finds them compiled
    measures.efficiency(tv.hvg([1, 2], weight="distance"))
    program = """if True:
        import signal, numpy as np, tsvista as tv
        signal.signal(signal.SIGINT, signal.default_int_handler)
        y = np.random.default_rng(0).normal(size=300_000)
        for measure, graph in [
            (tv.measures.betweenness, tv.nvg(y)),
            (tv.measures.efficiency, tv.hvg(y, weight="distance")),
        ]:
            try:
                print("ready", flush=True)
                measure(graph)
            except KeyboardInterrupt:
                print("stopped", flush=True)
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        try:
            for _ in range(2):
                assert child.stdout.readline() == b"ready\n"
                time.sleep(0.5)
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline() == b"stopped\n"
            assert child.wait(30) == 0  # which needs the kernels' threads to have ended
        finally:
            child.kill()
