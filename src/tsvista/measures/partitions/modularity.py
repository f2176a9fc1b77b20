"""How cleanly a partition cuts a graph."""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.compile import kernel
from tsvista._runtime.integers import as_index, signed
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import plain_graph

_NOT_NUMBERED = -2.0  # below every modularity


def modularity(graph: Graph | MultilayerGraph, labels: Any) -> float:
    """Newman's modularity of a partition, given as any label for each node; NaN without edges.

    Weighted and directed graphs are refused.

    >>> import tsvista as tv
    >>> tv.measures.modularity(tv.hvg([3, 1, 2, 2, 1, 3.5]), [0, 0, 0, 1, 1, 1])
    0.25
    """
    single, given = plain_graph(graph, "modularity"), np.asarray(labels)
    if given.shape != (single.n_nodes,):
        raise ValueError(f"expected {single.n_nodes} labels, but their shape is {given.shape}")
    starts, targets = single.csr()
    value = _NOT_NUMBERED
    if given.dtype.kind in "iu":
        value = modularity_of(starts, targets, 0, given.astype(np.int64))
    if value == _NOT_NUMBERED:
        value = modularity_of(starts, targets, 0, np.unique(given, return_inverse=True)[1])
    return value


@kernel
def modularity_of(starts: Array, targets: Array, graph: int, label: Ints) -> float:
    """The modularity of one graph of a batch. Labels must be from 0 and below the nodes' count."""
    start, totals = starts[graph], np.zeros(len(label), np.int64)
    inside, squares = 0, 0.0
    for v in range(len(label)):
        if not 0 <= label[v] < len(label):
            return _NOT_NUMBERED
        totals[as_index(label[v])] += signed(start[v + 1] - start[v])
        for at in range(start[v], start[v + 1]):
            inside += label[targets[at]] == label[v]
    for total in totals:
        squares += np.float64(total) * total
    ends = np.float64(start[-1] - start[0])
    return inside / ends - squares / (ends * ends)
