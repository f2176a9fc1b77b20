"""Whether nodes are joined to nodes of like degree."""

import math

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.compile import kernel, step
from tsvista._base.integers import as_index, signed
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
    return _correlation(*_sum_one(single.edges, single.n_nodes))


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
    sums = np.empty((len(degrees), 5), np.int64)
    _sum_each(*lists, degrees, sums)
    return np.array([_correlation(*row) for row in sums.tolist()])


def _correlation(n_ends: int, products: int, squares: int, cubes: int, high_cubes: int) -> float:
    """In Python's integers, no digits cancel and nothing overflows."""
    spread = n_ends * (cubes + (high_cubes << 31)) - squares * squares
    return (2 * n_ends * products - squares * squares) / spread if spread else math.nan


@kernel
def _sum_one(edges: Ints, n_nodes: int) -> tuple[int, int, int, int, int]:
    degree = np.zeros(n_nodes, np.uint32)
    add_degrees(edges, degree)
    return _degree_sums(edges, degree)


@kernel
def _sum_each(edges: Ints, first_edges: Ints, degrees: Array, sums: Ints) -> None:
    for graph in range(len(degrees)):
        own = edges[first_edges[graph] : first_edges[graph + 1]]
        for at, total in enumerate(_degree_sums(own, degrees[graph])):
            sums[graph, at] = total


@step
def _degree_sums(edges: Ints, degree: Array) -> tuple[int, int, int, int, int]:
    """What `_correlation` takes. A hub's cube needs two words."""
    products = squares = cubes = high_cubes = 0
    for edge in range(len(edges)):
        a, b = degree[as_index(edges[edge, 0])], degree[as_index(edges[edge, 1])]
        products += signed(a) * signed(b)
    for node in range(len(degree)):
        k = signed(degree[node])
        squares += k * k
        cubes += k * (k * k & (2**31 - 1))
        high_cubes += k * (k * k >> 31)
    return 2 * len(edges), products, squares, cubes, high_cubes


@kernel
def _average_by_degree(edges: Ints, degrees: Array, sums: Floats) -> None:
    """Leave the means in the first row of `sums`; the second counts the ends."""
    for edge in range(len(edges)):
        a, b = degrees[as_index(edges[edge, 0])], degrees[as_index(edges[edge, 1])]
        sums[0, a] += b
        sums[0, b] += a
    for k in degrees:
        sums[1, k] += k
    for k in range(sums.shape[1]):
        sums[0, k] /= sums[1, k]
