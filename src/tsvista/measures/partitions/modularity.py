"""How cleanly a partition cuts a graph."""

import math
from numbers import Real
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import is_plain, nonnegative_graph


def modularity(graph: Graph | MultilayerGraph, labels: Any, *, resolution: float = 1) -> float:
    """Newman's modularity: the share of the edges within communities, less that due to chance.

    Parameters
    ----------
    graph
        An edge counts by its weight. In a directed graph, chance keeps each node's strengths out
        and in, as in igraph.
    labels : (nodes,)
        Any label for each node.
    resolution
        The factor on the share due to chance.

    Returns
    -------
    float
        NaN without edges, or if all weigh 0.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.modularity(tv.hvg([3, 1, 2, 2, 1, 3.5]), [0, 0, 0, 1, 1, 1])
    0.25
    """
    single, given = nonnegative_graph(graph, "modularity"), np.asarray(labels)
    resolution = check_resolution(resolution)
    if given.shape != (single.n_nodes,):
        raise ValueError(f"expected {single.n_nodes} labels, but their shape is {given.shape}")
    if given.dtype.kind not in "iu" or (given := given.astype(np.int64)).view(
        np.uint64
    ).max() >= len(given):
        given = np.unique(given, return_inverse=True)[1]
    if is_plain(single) and resolution == 1:
        return _plain(*single.csr(), given)
    weights = frozen(np.ones(single.n_edges) if single.weights is None else single.weights, float)
    return _weighted(single.batch.edges, weights, single.directed, resolution, given)


def check_resolution(resolution: Any) -> float:
    """Return a finite number from 0 as a float, and refuse anything else."""
    if not isinstance(resolution, int | float | Real) or not 0 <= float(resolution) < math.inf:
        raise ValueError(f"resolution must be a number of at least 0, not {resolution!r}")
    return float(resolution)


@kernel
def _weighted(
    edges: Ints, weights: Floats, directed: bool, resolution: float, label: Ints
) -> float:
    outwards, inwards = np.zeros(len(label)), np.zeros(len(label))
    inside = total = by_chance = 0.0
    for edge in range(len(edges)):
        a, b = label[as_index(edges[edge, 0])], label[as_index(edges[edge, 1])]
        outwards[as_index(a)] += weights[edge]
        inwards[as_index(b)] += weights[edge]
        inside, total = inside + weights[edge] * (a == b), total + weights[edge]
    for community in range(len(label)):
        leaving, entering = outwards[community] / total, inwards[community] / total
        by_chance += leaving * entering if directed else (leaving + entering) ** 2 / 4
    return inside / total - resolution * by_chance


@kernel
def _plain(starts: Array, targets: Array, label: Ints) -> float:
    return modularity_of(starts[0], targets, label, np.zeros(len(label), np.int64))


@step
def modularity_of(start: Array, targets: Array, label: Ints, totals: Ints) -> float:
    """The modularity of one graph, given a zero in `totals` for each label."""
    inside, squares = 0, 0.0
    for v in range(len(label)):
        totals[as_index(label[v])] += signed(start[v + 1] - start[v])
        for at in range(start[v], start[v + 1]):
            inside += label[targets[at]] == label[v]
    for at in range(len(totals)):
        squares += np.float64(totals[at]) * totals[at]
    ends = np.float64(start[-1] - start[0])
    return inside / ends - squares / (ends * ends)
