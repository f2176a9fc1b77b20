"""Each edge listed once, at its end of lower degree.

No such list is longer than the root of twice the number of edges, so hubs cost nothing extra.
"""

from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Array, Ints, frozen
from tsvista._base.compile import kernel, step
from tsvista._base.integers import as_index, signed
from tsvista.graphs.graph import Graph
from tsvista.graphs.neighbours import EdgeLists


class Oriented(NamedTuple):
    """In graph g, node v's higher neighbours are `targets[starts[g, v]:starts[g, v + 1]]`."""

    degrees: Array
    starts: Array
    targets: Array


def batch_of_one(graph: Graph) -> EdgeLists:
    """A graph's edges in the form that the kernels for many graphs take."""
    return EdgeLists(graph.edges, frozen([0, graph.n_edges], np.int64))


def degrees_of(lists: EdgeLists, n_nodes: int) -> Array:
    """The (graphs, nodes) degrees, as uint32."""
    degrees = np.zeros((len(lists.starts) - 1, n_nodes), np.uint32)
    _each_degree(*lists, degrees)
    return degrees


def orient(lists: EdgeLists, n_nodes: int) -> Oriented:
    """List every edge at its lower end."""
    degrees = degrees_of(lists, n_nodes)
    starts = np.zeros((len(degrees), n_nodes + 1), np.uint32)
    targets = np.empty(len(lists.edges), np.uint32)
    _list_upwards(*lists, degrees, starts, targets)
    return Oriented(degrees, starts, targets)


@step
def standing(degrees: Array, node: int) -> int:
    """Nodes are compared by degree, and then by number."""
    return signed(degrees[node]) << 32 | signed(node)


@step
def add_degrees(edges: Ints, degree: Array) -> None:
    """Count four stretches at once, since a run of edges at one node would wait on each other."""
    quarter = len(edges) // 4
    for edge in range(quarter):
        for stretch in range(4):
            at = as_index(stretch * quarter + edge)
            degree[as_index(edges[at, 0])] += 1
            degree[as_index(edges[at, 1])] += 1
    for edge in range(4 * quarter, len(edges)):
        degree[edges[edge, 0]] += 1
        degree[edges[edge, 1]] += 1


@kernel
def _each_degree(edges: Ints, first_edges: Ints, degrees: Array) -> None:
    for graph in range(len(degrees)):
        add_degrees(edges[first_edges[graph] : first_edges[graph + 1]], degrees[graph])


@kernel
def _list_upwards(
    edges: Ints, first_edges: Ints, degrees: Array, starts: Array, targets: Array
) -> None:
    for graph in range(len(degrees)):
        degree, cursor = degrees[graph], starts[graph]
        own = edges[first_edges[graph] : first_edges[graph + 1]]
        for edge in range(len(own)):
            lower = min(_standings(degree, own, edge))
            cursor[as_index(lower)] += 1
        end = first_edges[graph]
        for node in range(len(cursor)):
            end += cursor[node]
            cursor[node] = end
        for edge in range(len(own)):
            a, b = _standings(degree, own, edge)
            low = as_index(min(a, b))
            cursor[low] -= 1
            targets[cursor[low]] = as_index(max(a, b))


@step
def _standings(degree: Array, edges: Ints, edge: int) -> tuple[int, int]:
    return standing(degree, as_index(edges[edge, 0])), standing(degree, as_index(edges[edge, 1]))
