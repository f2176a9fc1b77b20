"""Multiplex and quantile graphs."""

import numpy as np
import pytest

import tsvista as tv
from tests.naive.horizontal import edge_set


@pytest.mark.parametrize("kind", ["hvg", "nvg"])
def test_a_multiplex_joins_each_step_to_itself_in_other_layers(kind, rng):
    x = rng.normal(size=(3, 12))
    blocks = tv.multiplex(x, kind).supra_adjacency().toarray().reshape(3, 12, 3, 12)
    for a in range(3):
        for b in range(3):
            own = getattr(tv, kind)(x[a]).adjacency().toarray()
            assert np.array_equal(blocks[a, :, b], own if a == b else np.eye(12))


def test_a_multiplex_refuses_other_kinds():
    with pytest.raises(ValueError, match="'hvg', 'nvg'"):
        tv.multiplex([[1, 2], [2, 1]], "mhvg")


@pytest.mark.parametrize("n_bins", [2, 5, 8])
def test_a_quantile_graph_is_the_transition_field_of_its_bins(n_bins, rng):
    y = rng.integers(0, 30, 80)
    graph = tv.quantile_graph(y, n_bins)
    field = graph.adjacency().toarray()[np.ix_(graph.bins, graph.bins)]
    assert field == pytest.approx(tv.mtf(y, n_bins=n_bins))
    assert np.array_equal(tv.quantile_graph(y * 1e-9, n_bins).bins, graph.bins)


def test_a_quantile_graph_counts_the_steps_out_of_each_bin():
    graph = tv.quantile_graph([1, 2, 1, 5, 9, 6, 2, 9], n_bins=2)
    assert graph.adjacency().toarray() == pytest.approx(np.array([[1, 1], [2 / 3, 4 / 3]]) / 2)
    assert graph.node_table()[["low", "high"]].to_numpy().tolist() == [[1, 2], [5, 9]]
    assert edge_set(graph.plain()) == {(0, 1)}


def test_ties_leave_bins_empty():
    graph = tv.quantile_graph([4, 4, 4], n_bins=3)
    assert graph.edges.tolist() == [[0, 0]]
    assert graph.node_table()["count"].tolist() == [3, 0, 0]
