"""Degrees, their distribution, and strengths."""

import math

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph, as_graph
from tsvista.graphs.storage.arcs import MODES, Mode


def mean_degree(graph: Graph | MultilayerGraph) -> float:
    """The mean number of edges at a node.

    Parameters
    ----------
    graph
        Degrees count edges, whatever their weight or direction.

    Returns
    -------
    float

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.mean_degree(tv.hvg([3, 1, 2]))
    2.0
    """
    single = as_graph(graph)
    return 2 * single.n_edges / single.n_nodes


def degree_distribution(degrees: Graph | MultilayerGraph | Ints) -> Floats:
    """The share of nodes with each degree.

    Parameters
    ----------
    degrees
        A graph, whatever its weights or direction; or degrees, such as ``g.out_degrees``.

    Returns
    -------
    array
        At position k, the share of degree k.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.degree_distribution(tv.hvg([1, 2, 3, 4])).tolist()
    [0.0, 0.5, 0.5]
    """
    given = isinstance(degrees, np.ndarray | list | tuple)
    counts = np.asarray(degrees) if given else as_graph(degrees).degrees  # type: ignore[arg-type]
    if counts.ndim != 1 or counts.dtype.kind not in "iu" or not len(counts) or counts.min() < 0:
        raise ValueError("expected a graph, or one whole degree for each node")
    return np.bincount(counts) / len(counts)


def degree_entropy(graph: Graph | MultilayerGraph) -> float:
    """The Shannon entropy of the degree distribution, -Σ P(k) ln P(k).

    Parameters
    ----------
    graph
        Degrees count edges, whatever their weight or direction.

    Returns
    -------
    float
        In nats.

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.degree_entropy(tv.hvg([1, 2, 3, 4])), 4)  # ln 2
    0.6931
    """
    return float(degree_entropies(as_graph(graph).batch.degrees)[0])


def strength(graph: Graph | MultilayerGraph, mode: Mode = "all") -> Floats:
    """The sum of each node's edge weights; without weights, its degree.

    Parameters
    ----------
    graph
        Weights may have any sign.
    mode : "all", "out" or "in"
        Which edges of a directed graph count. A loop counts as both.

    Returns
    -------
    (nodes,) array

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.strength(tv.hvg([1, 2, 4], weight="abs_v_distance")).tolist()
    [1.0, 3.0, 2.0]
    """
    check_choice("mode", mode, MODES)
    single = as_graph(graph)
    mode = mode if single.directed else "all"
    if single.weights is None:
        counts = {"all": "degrees", "out": "out_degrees", "in": "in_degrees"}[mode]
        return frozen(getattr(single, counts), float)
    sums = _weights_at_ends(single.batch.edges, frozen(single.weights, float), single.n_nodes)
    return frozen(sums[0] + sums[1] if mode == "all" else sums[int(mode == "in")])


@kernel
def _weights_at_ends(edges: Ints, weights: Floats, n_nodes: int) -> Floats:
    sums = np.zeros((2, n_nodes))
    for edge in range(len(edges)):
        sums[0, as_index(edges[edge, 0])] += weights[edge]
        sums[1, as_index(edges[edge, 1])] += weights[edge]
    return sums


@kernel
def degree_entropies(degrees: Ints) -> Floats:
    """The entropy of each row."""
    entropies = np.zeros(len(degrees))
    for graph in range(len(degrees)):
        for count in nodes_by_degree(degrees[graph]):
            if count:
                entropies[graph] += count / degrees.shape[1] * math.log(degrees.shape[1] / count)
    return entropies


@kernel
def nodes_by_degree(degrees: Ints) -> Ints:
    """`np.bincount`, for kernels; it compiles sooner."""
    highest = 0
    for node in range(len(degrees)):
        highest = max(highest, degrees[node])
    counts = np.zeros(highest + 1, np.int64)
    for node in range(len(degrees)):
        counts[as_index(degrees[node])] += 1
    return counts
