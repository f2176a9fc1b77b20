"""Whether nodes are joined to nodes of like degree."""

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.compile import kernel, step
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.neighbours import EdgeLists
from tsvista.measures.accepted import plain_graph
from tsvista.measures.orientation import add_degrees, batch_of_one, degrees_of


def assortativity(graph: Graph | MultilayerGraph) -> float:
    """Pearson's correlation of the degrees at the two ends of an edge.

    It is NaN when those degrees are all equal. Weights and direction are refused.

    >>> import tsvista as tv
    >>> round(tv.measures.assortativity(tv.hvg([1, 2, 3, 4])), 3)
    -0.5
    """
    single = plain_graph(graph, "assortativity")
    return _correlate_one(single.edges, single.n_nodes)


def neighbour_degree(graph: Graph | MultilayerGraph) -> Floats:
    """At position k, the mean degree of the neighbours of the nodes of degree k.

    It is NaN at 0 and wherever no node has that degree. Weights and direction are refused.

    >>> import tsvista as tv
    >>> tv.measures.neighbour_degree(tv.hvg([1, 2, 3, 4])).tolist()
    [nan, 2.0, 1.5]
    """
    single = plain_graph(graph, "neighbour_degree")
    lists = batch_of_one(single)
    degrees = degrees_of(lists, single.n_nodes)[0]
    sums = np.zeros((2, int(degrees.max()) + 1))
    _average_by_degree(lists.edges, degrees, sums)
    return frozen(sums[0])


def assortativities(lists: EdgeLists, degrees: Array) -> Floats:
    """The assortativity of each graph of a batch."""
    correlations = np.empty(len(degrees))
    _correlate_each(*lists, degrees, correlations)
    return correlations


@kernel
def _correlate_one(edges: Ints, n_nodes: int) -> float:
    degree = np.zeros(n_nodes, np.uint32)
    add_degrees(edges, degree)
    return _correlation(edges, degree)


@kernel
def _correlate_each(edges: Ints, first_edges: Ints, degrees: Array, correlations: Floats) -> None:
    for graph in range(len(degrees)):
        own = edges[first_edges[graph] : first_edges[graph + 1]]
        correlations[graph] = _correlation(own, degrees[graph])


@step
def _correlation(edges: Ints, degree: Array) -> float:
    """Sum in integers, about a whole number near the mean, so that no digits cancel."""
    n_ends, total, products = 2 * len(edges), 0, 0
    for node in range(len(degree)):
        total += np.int64(degree[node]) ** 2
    centre = total // max(n_ends, 1)
    for edge in range(len(edges)):
        a, b = degree[np.uint32(edges[edge, 0])], degree[np.uint32(edges[edge, 1])]
        products += (np.int64(a) - centre) * (np.int64(b) - centre)
    low = high = 0  # a hub's cube overflows one word
    for node in range(len(degree)):
        k = np.int64(degree[node])
        square = (k - centre) ** 2
        low += k * (square & (2**31 - 1))
        high += k * (square >> 31)
    shift = (total - centre * n_ends) ** 2 / n_ends
    return (2.0 * products - shift) / (high * 2.0**31 + low - shift)


@kernel
def _average_by_degree(edges: Ints, degrees: Array, sums: Floats) -> None:
    """Leave the means in the first row of `sums`; the second counts the ends."""
    for edge in range(len(edges)):
        a, b = degrees[np.uint32(edges[edge, 0])], degrees[np.uint32(edges[edge, 1])]
        sums[0, a] += b
        sums[0, b] += a
    for k in degrees:
        sums[1, k] += k
    for k in range(sums.shape[1]):
        sums[0, k] /= sums[1, k]
