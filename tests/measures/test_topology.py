import math

import numpy as np
import pytest
from hypothesis import given

import tsvista as tv
from tests.graph_samples import any_graphs, graph_of, graphs_of_shape
from tests.naive import topology as naive
from tests.shapes import PAIRS
from tsvista import measures

MEASURES = [
    measures.clustering,
    measures.local_clustering,
    measures.transitivity,
    measures.assortativity,
    measures.neighbour_degree,
    measures.tail_rate,
    measures.motifs,
    measures.fractal_dimension,
    lambda graph: measures.box_cover(graph, 3),
]


@given(any_graphs())
def test_clustering_follows_its_definition(graph):
    closed = naive.closed_pairs(graph)
    local = [np.mean(pairs or [0]) for pairs in closed]
    assert measures.local_clustering(graph) == pytest.approx(local)
    assert measures.clustering(graph) == pytest.approx(np.mean(local))
    every_pair = [pair for pairs in closed for pair in pairs]
    assert measures.transitivity(graph) == pytest.approx(np.mean(every_pair or [0]))


@given(any_graphs())
def test_mixing_follows_its_definition(graph):
    own, other = naive.end_degrees(graph)
    expected = np.corrcoef(own, other)[0, 1] if len(set(own)) > 1 else np.nan
    assert measures.assortativity(graph) == pytest.approx(expected, nan_ok=True)
    means = [other[own == k].mean() if k in own else np.nan for k in range(own.max(initial=0) + 1)]
    assert measures.neighbour_degree(graph) == pytest.approx(means, nan_ok=True)


@given(any_graphs())
def test_motifs_equal_those_found_by_listing(graph):
    assert measures.motifs(graph) == naive.motifs(graph)


@pytest.mark.parametrize("shape", PAIRS)
def test_measures_equal_igraphs(shape, rng):
    igraph = pytest.importorskip("igraph")
    for graph in graphs_of_shape(shape, 120, rng):
        peer = igraph.Graph(graph.n_nodes, graph.edges.tolist())
        local = peer.transitivity_local_undirected(mode="zero")
        assert measures.local_clustering(graph) == pytest.approx(local)
        assert measures.transitivity(graph) == pytest.approx(peer.transitivity_undirected("zero"))
        expected = peer.assortativity_degree()
        assert measures.assortativity(graph) == pytest.approx(expected, nan_ok=True, abs=1e-9)
        assert measures.neighbour_degree(graph)[1:] == pytest.approx(peer.knn()[1], nan_ok=True)
        found = peer.motifs_randesu(4)
        assert list(measures.motifs(graph).values()) == [found[at] for at in (6, 4, 7, 9, 8, 10)]


@pytest.mark.parametrize("start", [2, 5, 8])
def test_the_tail_rate_maximises_the_likelihood(start, rng):
    graph = tv.hvg(rng.integers(0, 30, 2000))
    assert measures.tail_rate(graph, start) == pytest.approx(naive.tail_rate(graph.degrees, start))


def test_a_tail_too_short_has_no_finite_rate():
    chain = tv.hvg(range(9))
    assert math.isnan(measures.tail_rate(chain))
    assert math.isnan(measures.tail_rate(chain, 10**30))
    assert measures.tail_rate(chain, 2) == math.inf


def test_noise_has_its_exact_tail_rate_and_clustering(rng):
    graph = tv.hvg(rng.random(400_000))
    assert measures.tail_rate(graph) == pytest.approx(math.log(1.5), abs=0.003)
    assert measures.clustering(graph) == pytest.approx(1.5 * math.log(3) - 1, abs=0.001)


def test_a_horizontal_graph_has_no_clique_and_a_cycle_needs_a_tie(rng):
    distinct = measures.motifs(tv.hvg(rng.random(5000)))
    tied = measures.motifs(tv.hvg(rng.integers(0, 4, 5000)))
    assert distinct["cycle"] == distinct["clique"] == tied["clique"] == 0 < tied["cycle"]


def test_a_convex_series_has_cliques_alone():
    counts = measures.motifs(tv.nvg(np.arange(200) ** 2))
    assert counts.pop("clique") == math.comb(200, 4)
    assert not any(counts.values())


def test_a_hub_overflows_nothing():
    leaves = 4_000_000
    star = graph_of(leaves + 1, np.column_stack([np.zeros(leaves), np.arange(leaves) + 1]))
    assert measures.motifs(star)["star"] == math.comb(leaves, 3) > 2**63
    assert measures.assortativity(star) == pytest.approx(-1)


def test_a_long_chain_keeps_the_digits_of_its_assortativity():
    length = 1_000_000
    expected = pytest.approx(-1 / (length - 2), rel=1e-8)
    assert measures.assortativity(tv.hvg(np.arange(length))) == expected


@pytest.mark.parametrize("measure", MEASURES)
def test_a_multilayer_graph_is_measured_whole(measure, rng):
    layered = tv.mhvg(rng.random((2, 200)))
    assert repr(measure(layered)) == repr(measure(layered.whole))


@pytest.mark.parametrize("measure", MEASURES[2:])
def test_weights_direction_and_other_things_are_refused(measure):
    y = [3, 1, 2, 4]
    for wrong in (tv.hvg(y, directed="left_to_right"), tv.hvg(y, weight="distance"), y):
        with pytest.raises(ValueError, match="graph"):
            measure(wrong)
