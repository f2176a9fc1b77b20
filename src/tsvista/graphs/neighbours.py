"""Many equally large graphs in flat arrays: the form that kernels build and measure.

One graph is a batch of one, so a measure gives the same value through either door.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Array, Ints, frozen
from tsvista._base.compile import kernel

MAX_LINKED_EDGES = 2**31 - 1


class EdgeLists(NamedTuple):
    """Graph g has the int32 rows `edges[starts[g]:starts[g + 1]]`."""

    edges: Ints
    starts: Ints


class Part(NamedTuple):
    """Edges to link: graph g takes list `chosen[g]`, with `shift` added to its nodes."""

    lists: EdgeLists
    chosen: Ints
    shift: int = 0


class Neighbours(NamedTuple):
    """In graph g, node v has the neighbours `targets[starts[g, v]:starts[g, v + 1]]`.

    Both are uint32, which spares kernels the test for a negative index.
    """

    starts: Array
    targets: Array

    @property
    def most_targets(self) -> int:
        return int((self.starts[:, -1] - self.starts[:, 0]).max())

    @property
    def degrees(self) -> Ints:
        return np.subtract(self.starts[:, 1:], self.starts[:, :-1], dtype=np.int64)


def link(parts: Sequence[Part], n_steps: int, n_layers: int = 1) -> Neighbours:
    """List each node's neighbours, ignoring direction.

    Edges name step t of layer l as `l * n_steps + t`. The result numbers it `t * n_layers + l`,
    so that nodes close in time are close in memory.
    """
    n_nodes = n_steps * n_layers
    if n_nodes > MAX_LINKED_EDGES:
        raise ValueError(f"{n_nodes:,} nodes exceed the limit of {MAX_LINKED_EDGES:,}")
    numbers = np.arange(n_nodes, dtype=np.uint32).reshape(n_steps, n_layers).T.ravel()
    jobs = [
        (
            frozen(edges, np.int32),
            frozen(starts, np.int64),
            frozen(chosen, np.int64),
            numbers[shift:],
        )
        for (edges, starts), chosen, shift in parts
    ]
    cursors = np.zeros((len(parts[0].chosen), n_nodes + 1), np.uint32)
    n_edges = sum(_place_edges(*job, cursors, numbers, False) for job in jobs)
    if n_edges > MAX_LINKED_EDGES:
        raise ValueError(f"{n_edges:,} edges exceed the limit of {MAX_LINKED_EDGES:,}")
    targets, flat = np.empty(2 * n_edges, np.uint32), cursors.ravel()
    np.add.accumulate(flat, dtype=np.uint32, out=flat)
    for job in jobs:
        _place_edges(*job, cursors, targets, True)
    return Neighbours(frozen(cursors), frozen(targets))


@kernel
def _place_edges(
    edges: Ints,
    starts: Ints,
    chosen: Ints,
    numbers: Array,
    cursors: Array,
    targets: Array,
    counted: bool,
) -> int:
    """Count degrees or, once the counts are summed to the lists' ends, fill each list backwards."""
    n_edges = 0
    for graph in range(len(chosen)):
        n_edges += starts[chosen[graph] + 1] - starts[chosen[graph]]
        cursor = cursors[graph]
        for edge in range(starts[chosen[graph]], starts[chosen[graph] + 1]):
            u, v = numbers[np.uint32(edges[edge, 0])], numbers[np.uint32(edges[edge, 1])]
            if counted:
                cursor[u] -= 1
                targets[cursor[u]] = v
                cursor[v] -= 1
                targets[cursor[v]] = u
            else:
                cursor[u] += 1
                cursor[v] += 1
    return n_edges
