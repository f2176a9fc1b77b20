import random

import igraph
import numpy as np
import pytest

import tsvista as tv
from tests.naive import network
from tests.shapes import PAIRS, pair

pytestmark = pytest.mark.filterwarnings("ignore:.*constant")


@pytest.mark.parametrize("shape", PAIRS)
def test_modularity_equals_the_definition_and_no_merger_raises_it(shape, rng):
    graph = tv.mhvg(pair(shape, 25, rng)).all_layer(0, 1)
    labels, edges = tv.measures.communities(graph), graph.edges.tolist()
    found = tv.measures.modularity(graph, labels)
    assert found == pytest.approx(network.modularity(50, edges, labels))
    for a in range(labels.max() + 1):
        for b in range(a):
            assert network.modularity(50, edges, np.where(labels == a, b, labels)) <= found + 1e-12


@pytest.mark.parametrize("shape", ["noise", "random walks", "ties", "waves", "ramps"])
def test_partitions_are_as_good_as_igraphs(shape, rng):
    graph = tv.mhvg(pair(shape, 6000, rng)).all_layer(0, 1)
    random.seed(0)
    theirs = igraph.Graph(graph.n_nodes, graph.edges.tolist()).community_multilevel()
    labels = tv.measures.communities(graph)
    assert tv.measures.modularity(graph, labels) > theirs.modularity - 0.002
    assert labels.max() + 1 == pytest.approx(len(theirs), rel=0.25)


def test_the_seed_decides_the_partition(rng):
    graph = tv.hvg(rng.normal(size=2000))
    assert (tv.measures.communities(graph) == tv.measures.communities(graph, rng=0)).all()
    assert (tv.measures.communities(graph) != tv.measures.communities(graph, rng=1)).any()


def test_labels_may_be_words_but_must_cover_the_nodes():
    graph = tv.hvg([1, 2, 3, 4])
    assert tv.measures.modularity(graph, ["a", "a", "b", "b"]) == pytest.approx(1 / 6)
    for labels in ([-1, -1, 0, 0], [1, 1, 4, 4], np.array([0, 0, 2**63, 2**63], np.uint64)):
        assert tv.measures.modularity(graph, labels) == pytest.approx(1 / 6)
    with pytest.raises(ValueError, match="expected 4 labels"):
        tv.measures.modularity(graph, [0, 1])


def test_a_single_point_is_one_community():
    assert tv.measures.communities(tv.hvg([1])).tolist() == [0]
