"""Whether nodes are joined to nodes of like degree."""

import math

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.batches import GraphBatch
from tsvista.measures.accepted import plain_graph


def assortativity(graph: Graph | MultilayerGraph) -> float:
    """Pearson's correlation of the degrees at the two ends of an edge.

    Parameters
    ----------
    graph
        Weights and direction are refused.

    Returns
    -------
    float
        NaN when those degrees are all equal.

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.assortativity(tv.hvg([1, 2, 3, 4])), 3)
    -0.5
    """
    return _correlation(*_degree_sums(*plain_graph(graph, "assortativity").batch, 0))


def neighbour_degree(graph: Graph | MultilayerGraph) -> Floats:
    """The mean degree of the neighbours of the nodes of each degree.

    Parameters
    ----------
    graph
        Weights and direction are refused.

    Returns
    -------
    array
        At position k, that of degree k. NaN at 0, and wherever no node has that degree.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.neighbour_degree(tv.hvg([1, 2, 3, 4])).tolist()
    [nan, 2.0, 1.5]
    """
    edges, _, degrees = plain_graph(graph, "neighbour_degree").batch
    return frozen(_average_by_degree(edges, degrees))


def assortativities(batch: GraphBatch) -> Floats:
    """The assortativity of each graph of a batch."""
    return np.array([_correlation(*_degree_sums(*batch, at)) for at in range(len(batch.degrees))])


def _correlation(n_ends: int, products: int, squares: int, cubes: int, high_cubes: int) -> float:
    """In Python's integers, no digits cancel and nothing overflows."""
    spread = n_ends * (cubes + (high_cubes << 31)) - squares * squares
    return (2 * n_ends * products - squares * squares) / spread if spread else math.nan


@kernel
def _degree_sums(
    edges: Ints, starts: Ints, degrees: Ints, graph: int
) -> tuple[int, int, int, int, int]:
    """What `_correlation` takes. A hub's cube needs two words."""
    own, degree = edges[starts[graph] : starts[graph + 1]], degrees[graph]
    products = squares = cubes = high_cubes = 0
    for edge in range(len(own)):
        a, b = degree[as_index(own[edge, 0])], degree[as_index(own[edge, 1])]
        products += signed(as_index(a)) * signed(as_index(b))  # 32 bits multiply sooner
    for node in range(len(degree)):
        k = signed(as_index(degree[node]))
        squares += k * k
        cubes += k * (k * k & (2**31 - 1))
        high_cubes += k * signed(as_index(k * k >> 31))
    return 2 * len(own), products, squares, cubes, high_cubes


@kernel
def _average_by_degree(edges: Ints, degrees: Ints) -> Floats:
    degree, highest = degrees[0], 0
    for node in range(len(degree)):
        highest = max(highest, degree[node])
    around, sums = np.zeros(len(degree), np.int64), np.zeros((2, highest + 1), np.int64)
    for edge in range(len(edges)):
        a, b = as_index(edges[edge, 0]), as_index(edges[edge, 1])
        around[a] += degree[b]
        around[b] += degree[a]
    for node in range(len(degree)):
        sums[0, as_index(degree[node])] += around[node]
        sums[1, as_index(degree[node])] += degree[node]
    means = np.empty(highest + 1)
    for k in range(len(means)):
        means[k] = sums[0, k] / sums[1, k]
    return means
