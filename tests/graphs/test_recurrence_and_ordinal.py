import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pyunicorn.timeseries import RecurrenceNetwork

import tsvista as tv
from tests.naive import states as naive
from tests.shapes import PAIRS, pair
from tsvista.graphs.edges import growing
from tsvista.graphs.states import recurrence
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.matrices import matrices_of
from tsvista.series.states.radii import least_rate
from tsvista.series.states.rules import METRICS


@pytest.mark.parametrize("metric", METRICS)
def test_a_recurrence_network_and_its_measures_equal_pyunicorns(metric, rng):
    x = rng.normal(size=300).astype("float32").astype(float)  # as it rounds
    g = tv.recurrence_network(x, 3, 2, 0.9, metric=metric)
    norm = metric.replace("chebyshev", "supremum")
    theirs = RecurrenceNetwork(x, norm, dim=3, tau=2, threshold=0.9, silence_level=2)
    assert_array_equal(g.adjacency().toarray(), theirs.adjacency)
    assert tv.measures.transitivity(g) == pytest.approx(theirs.transitivity())
    assert tv.measures.clustering(g) == pytest.approx(theirs.global_clustering())
    assert tv.measures.assortativity(g) == pytest.approx(theirs.assortativity())
    assert tv.measures.mean_path_length(g) == pytest.approx(theirs.average_path_length())


def test_a_state_is_a_node_with_the_time_and_value_of_its_first_step(rng):
    y = pd.Series(rng.normal(size=30), pd.date_range("2024-01-01", periods=30), name="flow")
    g = tv.recurrence_network(y, 3, 4, percentage=20)
    assert (g.kind, g.n_nodes, g.directed, g.weights) == ("recurrence", 22, False, None)
    assert g.threshold == tv.rqa(y, 3, 4, percentage=20)["threshold"]
    assert g.node_table().set_index("time")["value"].to_dict() == y[:22].to_dict()


@pytest.mark.parametrize("network", [tv.recurrence_network, tv.ordinal_network])
@pytest.mark.parametrize("length", [3, 60])
def test_both_networks_are_exported(network, length, rng, tmp_path):
    g = network(rng.normal(size=length), 3)
    g.write(tmp_path / "g.graphml")
    for copy in g.to_networkx(), nx.read_graphml(tmp_path / "g.graphml"):
        assert_array_equal(nx.to_numpy_array(copy), g.adjacency().toarray())
    assert g.to_igraph().vcount() == len(g.node_table()) == g.n_nodes


@pytest.mark.parametrize("shape", PAIRS)
def test_the_sampled_rate_is_a_close_lower_bound(shape, rng):
    x = pair(shape, 400, rng)[0]
    table = naive.distances(x, x, 2)
    matrix = matrices_of(x[np.newaxis], None, Embedding(2, 1), "euclidean", False)
    for rule in [("point", 10), ("distance", 20), (1.5, 0)]:
        rate = naive.recurrences(table, *rule)[np.triu_indices(len(table), 1)].mean()
        assert rate / 2 <= least_rate(matrix, *rule) <= rate


def test_the_limit_on_edges_is_exact_and_comes_before_the_memory(monkeypatch, rng):
    x = rng.normal(size=200)
    n_edges = tv.recurrence_network(x).n_edges
    for module in (recurrence, growing):
        monkeypatch.setattr(module, "MAX_EDGES", n_edges)
    assert tv.recurrence_network(x).n_edges == n_edges
    with pytest.raises(ValueError, match=f"limit of {n_edges:,} edges.*lower percentage"):
        tv.recurrence_network(x, percentage=5.01)


@pytest.mark.parametrize(
    "measure",
    [
        *("sequential_motifs", "irreversibility", "retarded_against_advanced"),
        *("retarded_degree", "advanced_degree", "retarded_clustering", "advanced_clustering"),
    ],
)
def test_measures_of_time_refuse_an_ordinal_network(measure, rng):
    for length in (4, 9, 500):  # in a short series, nearly every step has a pattern of its own
        g = tv.ordinal_network(rng.normal(size=length), 3)
        for graph in (g, g.undirected(), g.plain()):
            with pytest.raises(ValueError, match="follows one channel through time"):
                getattr(tv.measures, measure)(graph)
