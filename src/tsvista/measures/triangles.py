"""Clustering: how often two neighbours of a node are joined."""

from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.compile import kernel, step
from tsvista._base.integers import signed
from tsvista._base.work import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import plain_graph
from tsvista.measures.orientation import Oriented, batch_of_one, orient

_BRIEF_EDGES = 500_000


class Triangles(NamedTuple):
    """The triangles of a batch of graphs."""

    at_edges: Array
    """How many each edge is in, in the order of `Oriented.targets`."""
    at_nodes: Ints
    """(graphs, nodes)."""
    clustering: Floats
    transitivity: Floats


def clustering(graph: Graph | MultilayerGraph) -> float:
    """The mean of `local_clustering` over all nodes. Weights and direction are refused.

    >>> import tsvista as tv
    >>> round(tv.measures.clustering(tv.hvg([3, 1, 2, 0])), 4)
    0.5833
    """
    return float(count_triangles(_oriented(graph, "clustering")).clustering[0])


def local_clustering(graph: Graph | MultilayerGraph) -> Floats:
    """For each node, the share of its pairs of neighbours that are joined; 0 if it has no pair.

    Weights and direction are refused.

    >>> import tsvista as tv
    >>> tv.measures.local_clustering(tv.hvg([3, 1, 2, 0])).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    oriented = _oriented(graph, "local_clustering")
    shares = np.empty(oriented.degrees.shape[1])
    _each_share(oriented.degrees[0], count_triangles(oriented).at_nodes[0], shares)
    return frozen(shares)


def transitivity(graph: Graph | MultilayerGraph) -> float:
    """The share of all paths of two edges whose ends are joined; 0 if there is no such path.

    It gives hubs more say than `clustering` does. Weights and direction are refused.

    >>> import tsvista as tv
    >>> tv.measures.transitivity(tv.hvg([3, 1, 2, 0]))
    0.6
    """
    return float(count_triangles(_oriented(graph, "transitivity")).transitivity[0])


def count_triangles(oriented: Oriented) -> Triangles:
    """Find each triangle once, from its lowest node."""
    at_edges = np.zeros(len(oriented.targets), np.uint32)
    at_nodes = np.zeros(oriented.degrees.shape, np.int64)
    means = np.empty((2, len(at_nodes)))
    slots = np.zeros(oriented.degrees.shape[1], np.uint32)
    brief = len(at_edges) < _BRIEF_EDGES
    run_stoppable(_each_graph, *oriented, slots, at_edges, at_nodes, means, brief=brief)
    return Triangles(at_edges, at_nodes, means[0], means[1])


def _oriented(graph: Graph | MultilayerGraph, measure: str) -> Oriented:
    single = plain_graph(graph, measure)
    return orient(batch_of_one(single), single.n_nodes)


@kernel
def _each_graph(
    degrees: Array,
    starts: Array,
    targets: Array,
    slots: Array,
    at_edges: Array,
    at_nodes: Ints,
    means: Floats,
    stop: Array,
) -> None:
    for graph in range(len(degrees)):
        start, count = starts[graph], at_nodes[graph]
        for u in range(len(count)):
            first, end = start[u], start[u + 1]
            if end - first < 2:
                continue
            if stop[0]:
                return
            # Edge numbers only grow, so a slot left by an earlier node is at most `first`.
            for uv in range(first, end):
                slots[targets[uv]] = uv + 1
            for uv in range(first, end):
                v = targets[uv]
                for vw in range(start[v], start[v + 1]):
                    w = targets[vw]
                    if slots[w] > first:
                        at_edges[uv] += 1
                        at_edges[vw] += 1
                        at_edges[slots[w] - 1] += 1
                        count[u] += 1
                        count[v] += 1
                        count[w] += 1
        shares, closed, pairs = 0.0, 0, 0
        for u in range(len(count)):
            own = _pairs(degrees[graph, u])
            shares += count[u] / max(own, 1)
            closed += count[u]
            pairs += own
        means[0, graph], means[1, graph] = shares / len(count), closed / max(pairs, 1)


@kernel
def _each_share(degrees: Array, counts: Ints, shares: Floats) -> None:
    for node in range(len(shares)):
        shares[node] = counts[node] / max(_pairs(degrees[node]), 1)


@step
def _pairs(count: int) -> int:
    return signed(count) * (signed(count) - 1) // 2
