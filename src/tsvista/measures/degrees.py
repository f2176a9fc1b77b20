"""The mean degree, and the share of nodes with each degree."""

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph, as_graph


def mean_degree(graph: Graph | MultilayerGraph) -> float:
    """The mean number of edges at a node, whatever their weight or direction.

    >>> import tsvista as tv
    >>> tv.measures.mean_degree(tv.hvg([3, 1, 2]))
    2.0
    """
    single = as_graph(graph)
    return 2 * single.n_edges / single.n_nodes


def degree_distribution(degrees: Graph | MultilayerGraph | Ints) -> Floats:
    """The share of nodes with degree 0, 1, 2 and so on, whatever the weights or direction.

    Takes a graph, or degrees such as `m.degrees(a, b, "inter")` or `g.out_degrees`.

    >>> import tsvista as tv
    >>> tv.measures.degree_distribution(tv.hvg([1, 2, 3, 4])).tolist()
    [0.0, 0.5, 0.5]
    """
    given = isinstance(degrees, np.ndarray | list | tuple)
    counts = np.asarray(degrees) if given else as_graph(degrees).degrees  # type: ignore[arg-type]
    if counts.ndim != 1 or counts.dtype.kind not in "iu" or not len(counts) or counts.min() < 0:
        raise ValueError("expected a graph, or one whole degree for each node")
    return np.bincount(counts) / len(counts)
