"""PageRank, by successive over-relaxation.

The ranks are proportional to the x with x = 1 + damping * P'x, where P holds the shares of each
node's weight. A node without a way out only loses what would be spread evenly anyway. In an
undirected graph the system is symmetric after scaling, and over-relaxation is sure to converge.
"""

import math
from numbers import Real

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.accepted import nonnegative_graph
from tsvista.measures.centralities.spectrum import sum_over_arcs

_TOLERANCE = 1e-11
_MOST_DAMPING = 0.9999


def pagerank(graph: Graph | MultilayerGraph, damping: float = 0.85) -> Floats:
    """The share of its time that a random walk spends at each node.

    Parameters
    ----------
    graph
        The walk follows the direction, and picks an edge in proportion to its weight.
    damping
        The chance that it takes an edge, from 0 to 0.9999. Otherwise, and wherever it has no
        way out, it jumps to any node.

    Returns
    -------
    (nodes,) array
        Its sum is 1.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.pagerank(tv.hvg([1, 2, 3])).round(3).tolist()
    [0.257, 0.486, 0.257]
    """
    if not isinstance(damping, Real) or not 0 <= damping <= _MOST_DAMPING:
        raise ValueError(f"damping must be a number from 0 to {_MOST_DAMPING}, not {damping!r}")
    single, damping = nonnegative_graph(graph, "pagerank"), float(damping)
    arcs, ranks = single.arcs("in"), np.ones(single.n_nodes)
    excess = 1.0 if single.directed else 2 / (1 + math.sqrt(1 - damping**2))
    brief = len(arcs.targets) + len(ranks) < 2**22 * (1 - damping)
    # Rows of equal length in turn let the processor foresee where each ends.
    by_degree = np.minimum(single.degrees * (not single.directed), 255).astype(np.uint8)
    order = frozen(by_degree.argsort(kind="stable"), np.uint32)
    run_stoppable(_over_relax, arcs, order, damping, excess, ranks, brief=brief)
    return frozen(ranks / ranks.sum())


@kernel
def _over_relax(
    arcs: Arcs, order: Array, damping: float, excess: float, ranks: Floats, stop: Array
) -> None:
    per_weight = np.zeros(len(ranks))
    for arc in range(len(arcs.targets)):
        per_weight[arcs.targets[arc]] += arcs.weights[arc]
    sent = np.empty(len(ranks))
    for v in range(len(ranks)):
        sent[v] = per_weight[v] = damping / per_weight[v] if per_weight[v] > 1e-300 else 0.0
    change, total = 1.0, 0.0
    while change > _TOLERANCE * total and not stop[0]:
        change = total = 0.0
        for v in order:
            error = 1 + sum_over_arcs(arcs, v, sent) - ranks[v]
            ranks[v] += excess * error
            sent[v] = ranks[v] * per_weight[v]
            change, total = change + abs(error), total + ranks[v]
