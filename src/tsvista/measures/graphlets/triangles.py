"""Clustering: how often two neighbours of a node are joined."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.accepted import nonnegative_graph, plain_graph
from tsvista.measures.graphlets.orientation import Oriented, orient, upward_arcs

BRIEF_EDGES = 500_000


class Triangles(NamedTuple):
    """The triangles of a batch of graphs."""

    at_edges: Array
    """How many each edge is in, in the order of `Oriented.targets`."""
    at_nodes: Ints
    """(graphs, nodes)."""
    means: Floats
    """(graphs, 2): the clustering and the transitivity."""


def clustering(graph: Graph | MultilayerGraph) -> float:
    """The mean of `local_clustering` over all nodes.

    Parameters
    ----------
    graph
        As for `local_clustering`.

    Returns
    -------
    float

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.clustering(tv.hvg([3, 1, 2, 0])), 4)
    0.5833
    """
    single = nonnegative_graph(graph, "clustering").undirected()
    if single.weights is not None:
        return float(local_clustering(single).mean())
    return float(count_triangles(orient(single.batch)).means[0, 0])


def local_clustering(graph: Graph | MultilayerGraph) -> Floats:
    """For each node, the share of its pairs of neighbours that are joined.

    Parameters
    ----------
    graph
        With weights, a pair counts by the node's two edges to it: this is Barrat's coefficient,
        as in igraph. A directed graph is measured as `graph.undirected()`.

    Returns
    -------
    (nodes,) array
        0 for a node without a pair, or whose weights are all 0.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.local_clustering(tv.hvg([3, 1, 2, 0])).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    single = nonnegative_graph(graph, "local_clustering").undirected()
    if single.weights is None:
        pairs = single.degrees * (single.degrees - 1) // 2
        return frozen(count_triangles(orient(single.batch)).at_nodes[0] / np.maximum(pairs, 1))
    arcs, shares = upward_arcs(single, single.weights), np.zeros(single.n_nodes)
    oriented = Oriented(single.batch.degrees, arcs.starts[np.newaxis].copy(), arcs.targets.copy())
    _weigh_triangles(arcs, count_triangles(oriented).at_edges, single.degrees, shares)
    return frozen(shares)


def transitivity(graph: Graph | MultilayerGraph) -> float:
    """The share of all paths of two edges whose ends are joined.

    It gives hubs more say than `clustering` does.

    Parameters
    ----------
    graph
        Weights and direction are refused.

    Returns
    -------
    float
        0 if there is no such path.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.transitivity(tv.hvg([3, 1, 2, 0]))
    0.6
    """
    return float(count_triangles(orient(plain_graph(graph, "transitivity").batch)).means[0, 1])


def count_triangles(oriented: Oriented) -> Triangles:
    """Find each triangle once, from its lowest node."""
    at_edges = np.zeros(len(oriented.targets), np.uint32)
    at_nodes = np.zeros(oriented.degrees.shape, np.int64)
    means = np.empty((len(at_nodes), 2))
    brief = len(at_edges) < BRIEF_EDGES
    run_stoppable(_each_graph, *oriented, at_edges, at_nodes, means, brief=brief)
    return Triangles(at_edges, at_nodes, means)


@kernel
def _weigh_triangles(upward: Arcs, at_edges: Array, degrees: Ints, shares: Floats) -> None:
    """An edge is in a pair with each of a node's other edges, and in a joined pair per triangle."""
    strengths = np.zeros(len(shares))
    for u in range(len(shares)):
        for arc in range(upward.starts[u], upward.starts[u + 1]):
            for end in (as_index(u), upward.targets[arc]):
                strengths[end] += upward.weights[arc]
                shares[end] += upward.weights[arc] * at_edges[arc]
    for u in range(len(shares)):
        shares[u] = shares[u] / (strengths[u] * (degrees[u] - 1)) if shares[u] else 0.0


@kernel
def _each_graph(
    degrees: Array,
    starts: Array,
    targets: Array,
    at_edges: Array,
    at_nodes: Ints,
    means: Floats,
    stop: Array,
) -> None:
    # For the nodes w above u: whether w is joined to u, and the paths of two edges from u to it.
    is_joined, paths = np.zeros(degrees.shape[1], np.uint32), np.zeros(degrees.shape[1], np.uint32)
    for graph in range(len(degrees)):
        start, count = starts[graph], at_nodes[graph]
        for u in range(len(count)):
            first, end = start[u], start[u + 1]
            if end - first < 2:
                continue
            if stop[0]:
                return
            for uv in range(first, end):
                is_joined[targets[uv]], paths[targets[uv]] = 1, 0
            for uv in range(first, end):
                v, shared = targets[uv], 0
                for vw in range(start[v], start[as_index(v + 1)]):
                    w = targets[vw]
                    shared += is_joined[w]
                    at_edges[vw] += is_joined[w]
                    paths[w] += 1
                at_edges[uv] += shared
                count[u] += shared
                count[v] += shared
            for uw in range(first, end):
                w = targets[uw]
                at_edges[uw] += paths[w]
                count[w] += paths[w]
                is_joined[w] = 0
        shares, closed, pairs = 0.0, 0, 0
        for u in range(len(count)):
            own = _pairs(degrees[graph, u])
            shares += count[u] / max(own, 1)
            closed += count[u]
            pairs += own
        means[graph, 0], means[graph, 1] = shares / len(count), closed / max(pairs, 1)


@step
def _pairs(count: int) -> int:
    return count * (count - 1) >> 1
