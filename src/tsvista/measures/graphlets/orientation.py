"""Each edge listed once, at its end of lower degree.

No such list is longer than the root of twice the number of edges, so hubs cost nothing extra.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.graph import Graph
from tsvista.graphs.storage.arcs import Arcs, list_arcs
from tsvista.graphs.storage.batches import GraphBatch


class Oriented(NamedTuple):
    """In graph g, node v's higher neighbours are `targets[starts[g, v]:starts[g, v + 1]]`."""

    degrees: Array
    starts: Array
    targets: Array


def orient(batch: GraphBatch) -> Oriented:
    """List every edge at its lower end."""
    starts = np.zeros((len(batch.degrees), batch.degrees.shape[1] + 1), np.uint32)
    return Oriented(batch.degrees, starts, _list_upwards(*batch, starts))


def upward_arcs(graph: Graph, values: Array) -> Arcs:
    """`orient` for one graph, with a value of each edge for its weight."""
    return list_arcs(
        _lower_end_first(graph.batch.edges, graph.degrees), values, graph.n_nodes, "out"
    )


@kernel
def _lower_end_first(edges: Ints, degrees: Ints) -> Ints:
    turned = np.empty(edges.shape, np.int32)
    for edge in range(len(edges)):
        a, b = _standings(degrees, edges, edge)
        turned[edge, 0], turned[edge, 1] = as_index(min(a, b)), as_index(max(a, b))
    return turned


@step
def standing(degrees: Array, node: int) -> int:
    """Nodes are compared by degree, and then by number."""
    return degrees[node] << 32 | signed(node)


@kernel
def _list_upwards(edges: Ints, first_edges: Ints, degrees: Ints, starts: Array) -> Array:
    """Fill `starts`, which come as zeros, and return the targets."""
    targets = np.empty(len(edges), np.uint32)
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
    return targets


@step
def _standings(degree: Array, edges: Ints, edge: int) -> tuple[int, int]:
    return standing(degree, as_index(edges[edge, 0])), standing(degree, as_index(edges[edge, 1]))
