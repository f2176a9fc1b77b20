"""Retarded and advanced degree and clustering: among a node's earlier, or later, neighbours."""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.storage.batches import GraphBatch
from tsvista.measures.accepted import timed_graph
from tsvista.measures.graphlets.orientation import orient
from tsvista.measures.graphlets.triangles import BRIEF_EDGES

RETARDED, ADVANCED = range(2)


def retarded_degree(graph: Graph) -> Ints:
    """For each time step, how many earlier steps it is joined to.

    Parameters
    ----------
    graph
        Of one channel. Weights and direction play no part.

    Returns
    -------
    (nodes,) array

    References
    ----------
    Donges, Donner and Kurths (2013).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.retarded_degree(tv.hvg([3, 1, 2, 4])).tolist()
    [0, 1, 2, 2]
    """
    return timed_graph(graph, "retarded_degree").undirected().in_degrees


def advanced_degree(graph: Graph) -> Ints:
    """For each time step, how many later steps it is joined to.

    Parameters
    ----------
    graph
        As in `retarded_degree`.

    Returns
    -------
    (nodes,) array

    References
    ----------
    Donges, Donner and Kurths (2013).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.advanced_degree(tv.hvg([3, 1, 2, 4])).tolist()
    [3, 1, 1, 0]
    """
    return timed_graph(graph, "advanced_degree").undirected().out_degrees


def retarded_clustering(graph: Graph) -> Floats:
    """For each time step, the share of its pairs of earlier neighbours that are joined.

    Parameters
    ----------
    graph
        Of one channel. Weights and direction play no part.

    Returns
    -------
    (nodes,) array
        0 where there is no such pair.

    References
    ----------
    Donges, Donner and Kurths (2013).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.retarded_clustering(tv.hvg([3, 1, 2, 4])).tolist()
    [0.0, 0.0, 1.0, 1.0]
    """
    batch = timed_graph(graph, "retarded_clustering").undirected().batch
    return frozen(one_sided(batch)[1][0, RETARDED])


def advanced_clustering(graph: Graph) -> Floats:
    """For each time step, the share of its pairs of later neighbours that are joined.

    Parameters
    ----------
    graph
        As in `retarded_clustering`.

    Returns
    -------
    (nodes,) array

    References
    ----------
    Donges, Donner and Kurths (2013).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.advanced_clustering(tv.hvg([3, 1, 2, 4])).round(2).tolist()
    [0.67, 0.0, 0.0, 0.0]
    """
    batch = timed_graph(graph, "advanced_clustering").undirected().batch
    return frozen(one_sided(batch)[1][0, ADVANCED])


def one_sided(batch: GraphBatch) -> tuple[Floats, Floats]:
    """The degrees and the clustering, each as (graphs, retarded or advanced, nodes)."""
    degrees, shares = np.zeros((2, len(batch.degrees), 2, batch.degrees.shape[1]))
    _, starts, targets = orient(batch)
    run_stoppable(_each_graph, starts, targets, degrees, shares, brief=len(targets) < BRIEF_EDGES)
    return degrees, shares


@kernel
def _each_graph(
    starts: Array, targets: Array, degrees: Floats, shares: Floats, stop: Array
) -> None:
    """A triangle counts for its latest node as retarded, and for its earliest as advanced."""
    is_joined, closed = np.zeros(shares.shape[2], np.uint8), np.zeros(shares.shape[1:], np.int64)
    for graph in range(len(shares)):
        start, degree = starts[graph], degrees[graph]
        for u in range(len(is_joined)):
            if stop[0]:
                return
            for uv in range(start[u], start[u + 1]):
                is_joined[targets[uv]] = 1
            for uv in range(start[u], start[u + 1]):
                v = targets[uv]
                early, late = min(as_index(u), v), max(as_index(u), v)
                degree[RETARDED, late] += 1
                degree[ADVANCED, early] += 1
                at_late = at_early = 0
                for vw in range(start[v], start[as_index(v + 1)]):
                    w = targets[vw]
                    joined = signed(is_joined[w])
                    is_last, is_first = joined & (w > late), joined & (w < early)
                    closed[RETARDED, w] += is_last
                    closed[ADVANCED, w] += is_first
                    at_late, at_early = at_late + joined - is_last, at_early + joined - is_first
                closed[RETARDED, late] += at_late
                closed[ADVANCED, early] += at_early
            for uv in range(start[u], start[u + 1]):
                is_joined[targets[uv]] = 0
        for side in range(2):
            for u in range(len(is_joined)):
                n_pairs = degree[side, u] * (degree[side, u] - 1) / 2
                shares[graph, side, u], closed[side, u] = closed[side, u] / max(n_pairs, 1.0), 0
