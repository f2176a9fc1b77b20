"""Time irreversibility: whether a series' graph looks the same forwards and backwards."""

import numpy as np

from tsvista.graphs.graph import Graph
from tsvista.measures.accepted import plain_graph
from tsvista.measures.graphlets.sequential import check_one_layer


def irreversibility(graph: Graph) -> float:
    """The Kullback-Leibler divergence, in nats, of the forward degrees from the backward ones.

    A step's forward degree counts the later steps that it sees (Lacasa and others 2012). A degree
    that occurs forwards but never backwards would make the divergence infinite, even for noise,
    so it counts as half an occurrence backwards. Otherwise this is the plain formula.

    The graph is undirected or points from left to right; other directions and weights are refused.

    >>> import tsvista as tv
    >>> tv.measures.irreversibility(tv.hvg([1, 2, 3, 2, 1] * 20))
    0.0
    >>> round(tv.measures.irreversibility(tv.hvg([1, 2, 3, 4, 5] * 20)), 2)
    1.69
    """
    check_one_layer(graph, "irreversibility")
    if graph.weights is not None or (graph.directed and np.greater(*graph.edges.T).any()):
        plain_graph(graph, "irreversibility")
    forward = np.bincount(graph.out_degrees)
    backward = np.bincount(graph.in_degrees, minlength=len(forward))
    occurring = np.flatnonzero(forward)
    matching = backward[occurring]
    shares = np.maximum(matching, 0.5) / (graph.n_nodes + 0.5 * np.count_nonzero(matching == 0))
    own_shares = forward[occurring] / graph.n_nodes
    return max(0.0, float(np.sum(own_shares * np.log(own_shares / shares))))
