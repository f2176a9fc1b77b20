import math
import random

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import tsvista as tv
from tests.graph_samples import any_graphs, graph_of, graphs_with_traits
from tests.naive import centrality as naive
from tests.shapes import PAIRS, pair
from tsvista import measures
from tsvista.graphs.many.rows import row_graphs
from tsvista.measures.time_reversal import asymmetries


@given(graphs_with_traits())
def test_clustering_follows_its_definition_with_weights_and_direction(graph):
    expected = naive.clustering(graph)
    assert measures.local_clustering(graph) == pytest.approx(expected)
    assert measures.clustering(graph) == pytest.approx(np.mean(expected))


@given(graphs_with_traits(), st.sampled_from([0, 0.5, 1, 3]))
def test_modularity_follows_its_definition_and_no_merger_raises_it(graph, resolution):
    labels = measures.communities(graph, resolution=resolution)
    found = measures.modularity(graph, labels, resolution=resolution)
    assert found == pytest.approx(naive.modularity(graph, labels, resolution), nan_ok=True)
    for a in range(labels.max() + 1):
        for b in range(a):
            merged = np.where(labels == a, b, labels)
            assert not naive.modularity(graph, merged, resolution) > found + 1e-10


@pytest.mark.parametrize("resolution", [0.3, 1, 4])
@pytest.mark.parametrize("shape", ["noise", "random walks", "ties"])
def test_weighted_measures_equal_igraphs(shape, resolution, rng):
    graph = tv.nvg(pair(shape, 3000, rng)[0], weight="abs_angle")
    peer, weights = igraph.Graph(graph.n_nodes, graph.edges.tolist()), graph.weights.tolist()
    expected = np.nan_to_num(peer.transitivity_local_undirected(mode="zero", weights=weights))
    np.testing.assert_allclose(measures.local_clustering(graph), expected)
    np.testing.assert_allclose(measures.strength(graph), peer.strength(weights=weights))
    labels = measures.communities(graph, resolution=resolution)
    found = measures.modularity(graph, labels, resolution=resolution)
    assert found == pytest.approx(peer.modularity(labels.tolist(), weights, resolution))
    random.seed(0)
    theirs = peer.community_multilevel(weights, resolution=resolution).membership
    assert found > peer.modularity(theirs, weights, resolution) - 0.005


def test_a_quantile_graphs_modularity_equals_igraphs(rng):
    graph = tv.quantile_graph(rng.normal(size=3000).cumsum(), 30)
    labels = measures.communities(graph)
    expected = graph.to_igraph().modularity(labels.tolist(), "weight")
    assert measures.modularity(graph, labels) == pytest.approx(expected)
    assert expected > 0.7


def test_equal_weights_of_any_size_give_the_plain_communities(rng):
    graph = tv.nvg(rng.normal(size=500))
    for weight in (1, 2.0**-600, 2.0**600):
        weighted = tv.Graph.from_edges(graph.edges, 500, np.full(graph.n_edges, weight))
        assert np.array_equal(measures.communities(weighted), measures.communities(graph))


@given(graphs_with_traits())
def test_retarded_and_advanced_measures_follow_their_definitions(graph):
    near = naive.neighbours(graph)
    sides = {}
    for side, counts in {"retarded": lambda v, u: u < v, "advanced": lambda v, u: u > v}.items():
        degrees = [sum(counts(v, u) for u in around) for v, around in enumerate(near)]
        sides[side] = degrees, naive.clustering(graph.plain(), counts)
        assert getattr(measures, f"{side}_degree")(graph).tolist() == degrees
        assert getattr(measures, f"{side}_clustering")(graph).tolist() == sides[side][1]
    gaps = [
        max(abs(np.mean(np.less_equal(a, x)) - np.mean(np.less_equal(b, x))) for x in a + b)
        for a, b in zip(*sides.values(), strict=True)
    ]
    assert measures.retarded_against_advanced(graph) == pytest.approx(gaps)


@pytest.mark.parametrize("shape", ["noise", "ties", "random walks", "plateau", "ramps"])
def test_retarded_and_advanced_measures_equal_pyunicorns(shape, rng):
    timeseries = pytest.importorskip("pyunicorn.timeseries")
    y = np.round(100 * pair(shape, 80, rng)[0])
    for graph, horizontal in ((tv.hvg(y), True), (tv.nvg(y), False)):
        peer = timeseries.VisibilityGraph(y, horizontal=horizontal, silence_level=2)
        assert np.array_equal(measures.retarded_degree(graph), peer.retarded_degree())
        assert np.array_equal(measures.advanced_degree(graph), peer.advanced_degree())
        sides = peer.retarded_local_clustering(), peer.advanced_local_clustering()
        assert measures.retarded_clustering(graph) == pytest.approx(sides[0])
        assert measures.advanced_clustering(graph) == pytest.approx(sides[1])
        expected = stats.ks_2samp(*sides, method="asymp").statistic
        assert measures.retarded_against_advanced(graph).clustering == pytest.approx(expected)


def test_a_batchs_asymmetries_are_those_of_its_graphs_either_way_in_time(rng):
    rows = np.concatenate([pair(shape, 60, rng) for shape in PAIRS])
    expected = [measures.retarded_against_advanced(tv.nvg(y)) for y in rows]
    for ordered in (rows, rows[:, ::-1]):
        assert np.array_equal(asymmetries(row_graphs(ordered, "nvg").batch), expected)


@pytest.mark.parametrize(
    "name", ["retarded_degree", "advanced_clustering", "retarded_against_advanced"]
)
def test_nodes_that_are_not_one_channels_steps_have_no_past(name):
    for graph in (tv.mhvg([[1, 2], [2, 1]]), tv.quantile_graph([1, 2, 3], 3)):
        with pytest.raises(ValueError, match="one channel"):
            getattr(measures, name)(graph)


@given(any_graphs(), st.sampled_from([None, 2]))
def test_degree_entropy_and_exponent_follow_their_definitions(graph, start):
    degrees, counts = np.unique(graph.degrees, return_counts=True)
    assert measures.degree_entropy(graph) == pytest.approx(stats.entropy(counts))
    kept = degrees >= (start or 1)
    slope = (
        np.polyfit(-np.log(degrees[kept]), np.log(counts[kept]), 1)[0]
        if kept.sum() > 1
        else math.nan
    )
    found = measures.power_law_exponent(graph, min_degree=start)
    assert found == pytest.approx(slope, nan_ok=True, abs=1e-12)
    assert math.isnan(measures.power_law_exponent(graph, "likelihood", start)) == math.isnan(slope)


@pytest.mark.parametrize("start", [1, 2, 6, 20])
def test_the_likeliest_exponent_equals_igraphs(start, rng):
    graph = tv.nvg(rng.normal(size=5000).cumsum())
    expected = igraph.power_law_fit(graph.degrees.tolist(), start, "discrete", 0.3).alpha
    assert measures.power_law_exponent(graph, "likelihood", start) == pytest.approx(expected, 1e-5)


def test_nearly_equal_degrees_have_a_steep_law():
    """Two nodes of 300 have the degree 299, and the rest 298: a geometric law, nearly."""
    edges = [(u, v) for v in range(300) for u in range(v) if u % 2 or v != u + 1 or u == 0]
    found = measures.power_law_exponent(graph_of(300, edges), "likelihood")
    assert found == pytest.approx(math.log(151) / math.log(299 / 298), rel=0.01)
