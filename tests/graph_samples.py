"""Graphs for the measures that must work on any graph."""

import warnings

import numpy as np
from hypothesis import strategies as st

import tsvista as tv
from tests.shapes import pair


def graph_of(n_nodes, edges):
    return tv.Graph.from_edges(np.reshape(edges, (-1, 2)), n_nodes)


@st.composite
def any_graphs(draw, most_nodes=11):
    """Of any density, connected or not."""
    n_nodes = draw(st.integers(1, most_nodes))
    chances = np.random.default_rng(draw(st.integers(0, 2**32))).random((n_nodes, n_nodes))
    density = draw(st.sampled_from([0.1, 0.2, 0.3, 0.5, 0.8]))
    return graph_of(n_nodes, np.argwhere(np.triu(chances < density, 1)))


@st.composite
def graphs_with_traits(draw, most_nodes=9):
    """Directed or not, with loops if so, and with no weights or a few that tie and may be 0."""
    n_nodes, directed = draw(st.integers(1, most_nodes)), draw(st.booleans())
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    joined = rng.random((n_nodes, n_nodes)) < draw(st.sampled_from([0.15, 0.3, 0.6]))
    edges = np.argwhere(joined if directed else np.triu(joined, 1))
    choices = draw(st.sampled_from([None, [0.1, 0.2, 0.3], [0, 0, 1, 2]]))
    weights = choices and rng.choice(choices, len(edges))
    return tv.Graph.from_edges(edges, n_nodes, weights, directed)


def graphs_of_shape(shape, length, rng):
    """Horizontal, natural, cross and multilayer graphs: with ties, hubs, cliques and two parts."""
    series = pair(shape, length, rng)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of constant channels
        layered = tv.mhvg(series)
    return [tv.hvg(series[0]), tv.nvg(series[0]), layered.inter(0, 1), layered.whole]
