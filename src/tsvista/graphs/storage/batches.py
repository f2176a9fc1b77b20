"""Many equally large graphs in flat arrays: the form that kernels build and measure.

One graph is a batch of one, so a measure gives the same value through either door.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Ints
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index


class EdgeLists(NamedTuple):
    """Graph g has the int32 rows `edges[starts[g]:starts[g + 1]]`. Both are read-only."""

    edges: Ints
    starts: Ints


class GraphBatch(NamedTuple):
    """Edge lists with their (graphs, nodes) degrees, which most measures start from."""

    edges: Ints
    starts: Ints
    degrees: Ints


def with_degrees(lists: EdgeLists, n_nodes: int) -> GraphBatch:
    """Count the edges at each node, ignoring direction."""
    degrees = np.zeros((len(lists.starts) - 1, n_nodes), np.int64)
    _count_degrees(*lists, degrees)
    degrees.setflags(write=False)
    return GraphBatch(*lists, degrees)


@kernel
def _count_degrees(edges: Ints, starts: Ints, degrees: Ints) -> None:
    for graph in range(len(degrees)):
        own, degree = edges[starts[graph] : starts[graph + 1]], degrees[graph]
        for edge in range(len(own)):
            degree[as_index(own[edge, 0])] += 1
            degree[as_index(own[edge, 1])] += 1
