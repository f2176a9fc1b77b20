"""Graphs for the measures that must work on any graph."""

import warnings
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

import tsvista as tv
from tests.shapes import pair
from tsvista._runtime.arrays import frozen


def graph_of(n_nodes, edges):
    return replace(tv.hvg(np.arange(n_nodes)), edges=frozen(np.reshape(edges, (-1, 2)), np.int32))


@st.composite
def any_graphs(draw, most_nodes=11):
    """Of any density, connected or not."""
    n_nodes = draw(st.integers(1, most_nodes))
    chances = np.random.default_rng(draw(st.integers(0, 2**32))).random((n_nodes, n_nodes))
    density = draw(st.sampled_from([0.1, 0.2, 0.3, 0.5, 0.8]))
    return graph_of(n_nodes, np.argwhere(np.triu(chances < density, 1)))


def graphs_of_shape(shape, length, rng):
    """Horizontal, natural, cross and multilayer graphs: with ties, hubs, cliques and two parts."""
    series = pair(shape, length, rng)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of constant channels
        layered = tv.mhvg(series)
    return [tv.hvg(series[0]), tv.nvg(series[0]), layered.inter(0, 1), layered.whole]
