"""Time irreversibility: whether a series' graph looks the same forwards and backwards."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.graph import Graph
from tsvista.graphs.storage.batches import EdgeLists, GraphBatch
from tsvista.measures.accepted import plain_graph, timed_graph
from tsvista.measures.graphlets.earlier_and_later import one_sided


def irreversibility(graph: Graph) -> float:
    """The Kullback-Leibler divergence of the forward degrees from the backward ones.

    A step's forward degree counts the later steps that it sees. A degree that occurs forwards but
    never backwards would make the divergence infinite, even for noise, so it counts as half an
    occurrence backwards. Otherwise this is the plain formula.

    Parameters
    ----------
    graph
        Of one channel, undirected or from left to right. Other directions and weights are refused.

    Returns
    -------
    float
        In nats. It lies above 0 by chance in a short series, so compare it with surrogates'.

    References
    ----------
    Lacasa and others (2012).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.irreversibility(tv.hvg([1, 2, 3, 2, 1] * 20))
    0.0
    >>> round(tv.measures.irreversibility(tv.hvg([1, 2, 3, 4, 5] * 20)), 2)
    1.69
    """
    timed_graph(graph, "irreversibility")
    if graph.weights is not None or (graph.directed and np.greater_equal(*graph.edges.T).any()):
        plain_graph(graph, "irreversibility")
    lists = EdgeLists(graph.batch.edges, graph.batch.starts)
    return float(irreversibilities(lists, graph.n_nodes)[0])


def irreversibilities(lists: EdgeLists, n_nodes: int) -> Floats:
    """`irreversibility` of each graph of a batch."""
    return _divergences(*lists, n_nodes)


@kernel
def _divergences(edges: Ints, starts: Ints, n_nodes: int) -> Floats:
    """Row 0 of `degrees` and `counts` is forwards, and row 1 backwards."""
    results, degrees = np.empty(len(starts) - 1), np.zeros((2, n_nodes), np.uint32)
    counts = np.zeros((2, n_nodes + 1), np.uint32)
    for graph in range(len(results)):
        for edge in range(starts[graph], starts[graph + 1]):
            for side in range(2):
                degrees[side, as_index(edges[edge, side])] += 1
        highest = 0
        for node in range(n_nodes):
            for side in range(2):
                counts[side, degrees[side, node]] += 1
                highest = max(highest, signed(degrees[side, node]))
                degrees[side, node] = 0
        total, n_unmatched = 0.0, 0
        for degree in range(highest + 1):
            forward = counts[0, degree]
            if forward:
                total += forward * np.log(forward / max(counts[1, degree], 0.5))
                n_unmatched += counts[1, degree] == 0
            counts[0, degree] = counts[1, degree] = 0
        results[graph] = max(0.0, total / n_nodes + np.log(1 + 0.5 * n_unmatched / n_nodes))
    return results


class Asymmetry(NamedTuple):
    """Kolmogorov-Smirnov distances, from 0 to 1."""

    degree: float
    clustering: float


def retarded_against_advanced(graph: Graph) -> Asymmetry:
    """How far the distributions of retarded degree and clustering lie from the advanced ones.

    Nodes are not independent, so the usual p-value of the distance does not hold. Compare it with
    those of surrogates.

    Parameters
    ----------
    graph
        Of one channel. Weights and direction play no part.

    Returns
    -------
    degree, clustering : float
        The largest gap between the two cumulative distributions.

    References
    ----------
    Donges, Donner and Kurths (2013).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.retarded_against_advanced(tv.hvg([1, 2, 3, 2, 1] * 20))
    Asymmetry(degree=0.0, clustering=0.0)
    >>> tv.measures.retarded_against_advanced(tv.hvg([1, 2, 3, 4, 5] * 20)).degree
    0.57
    """
    batch = timed_graph(graph, "retarded_against_advanced").undirected().batch
    return Asymmetry(*asymmetries(batch)[0].tolist())


def asymmetries(batch: GraphBatch) -> Floats:
    """A row for each graph of a batch, with the fields of `Asymmetry`."""
    return np.column_stack([_largest_gaps(np.sort(sides)) for sides in one_sided(batch)])


@kernel
def _largest_gaps(ordered: Floats) -> Floats:
    """The distance between the two sorted rows of each graph."""
    gaps, n = np.empty(len(ordered)), ordered.shape[2]
    for graph in range(len(gaps)):
        one, two = ordered[graph, 0], ordered[graph, 1]
        i = j = largest = 0
        while i < n and j < n:
            value = min(one[i], two[j])
            while i < n and one[i] == value:
                i += 1
            while j < n and two[j] == value:
                j += 1
            largest = max(largest, abs(i - j))
        gaps[graph] = largest / n
    return gaps
