"""Adjacency in compressed sparse rows (CSR), for a batch of graphs."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index
from tsvista._runtime.memory import fits_in_memory
from tsvista.graphs.storage.batches import EdgeLists

MAX_LINKED = 2**31 - 1

_BYTES_PER_EDGE = 18  # in these lists, and in the measures' copies of them
_NO_PAIRS = frozen(np.empty((0, 2), np.int64))
_TOO_MANY = f"the graph exceeds the limit of {MAX_LINKED:,} nodes or edges for a measure"


class CsrAdjacency(NamedTuple):
    """In graph g, node v has the neighbours `targets[starts[g, v]:starts[g, v + 1]]`.

    Both are uint32, which spares kernels the test for a negative index.
    """

    starts: Array
    targets: Array

    def chosen(self, which: slice | Array) -> "CsrAdjacency":
        """Some of the graphs."""
        return CsrAdjacency(frozen(self.starts[which]), self.targets)

    def most_targets(self) -> int:
        """Twice the edges of the largest graph."""
        return int((self.starts[:, -1] - self.starts[:, 0]).max())


def link(lists: EdgeLists, n_steps: int, n_layers: int = 1) -> CsrAdjacency:
    """List each node's neighbours, ignoring direction.

    Edges name step t of layer l as `l * n_steps + t`. The result numbers it `t * n_layers + l`,
    so that nodes close in time are close in memory.
    """
    return _linked(lists, lists, _NO_PAIRS, n_steps, n_layers)


def link_pairs(cross: EdgeLists, layers: EdgeLists, pairs: Ints, n_steps: int) -> CsrAdjacency:
    """`link` for each pair's cross edges alone, and then for those with both layers' own."""
    return _linked(cross, layers, frozen(pairs, np.int64), n_steps, 2)


def _linked(
    lists: EdgeLists, layers: EdgeLists, pairs: Ints, n_steps: int, n_layers: int
) -> CsrAdjacency:
    if n_steps * n_layers > MAX_LINKED:
        raise ValueError(_TOO_MANY)
    n_edges = len(lists.edges)
    if len(pairs):  # each pair's cross edges come again, with those of both its layers
        n_edges += n_edges + int(np.diff(layers.starts)[pairs].sum())
    if not fits_in_memory(n_edges * _BYTES_PER_EDGE):
        raise ValueError(f"measuring {n_edges:,} edges needs more memory than there is")
    cursors = np.zeros((len(lists.starts) - 1 + len(pairs), n_steps * n_layers + 1), np.uint32)
    targets = _link(*lists, *layers, pairs, n_layers, cursors)
    cursors.setflags(write=False)
    targets.setflags(write=False)
    return CsrAdjacency(cursors, targets)


@kernel
def _link(
    edges: Ints,
    starts: Ints,
    layer_edges: Ints,
    layer_starts: Ints,
    pairs: Ints,
    n_layers: int,
    cursors: Array,
) -> Array:
    """Count degrees, sum the counts to the lists' ends, and fill each list backwards."""
    n_lists, n_steps = len(starts) - 1, (cursors.shape[1] - 1) // n_layers
    numbers = targets = np.empty(n_steps * n_layers, np.uint32)
    for layer in range(n_layers):
        for t in range(n_steps):
            numbers[layer * n_steps + t] = t * n_layers + layer
    for counted in range(2):
        end = 0
        for graph in range(len(cursors)):
            cursor, pair = cursors[graph], graph - n_lists
            for part in range(0 if pair >= 0 else 2, 3):
                if part < 2:
                    chosen, shift = pairs[pair, part], part * n_steps
                    own = layer_edges[layer_starts[chosen] : layer_starts[chosen + 1]]
                else:
                    chosen, shift = graph % n_lists, 0
                    own = edges[starts[chosen] : starts[chosen + 1]]
                _place(own, numbers[shift:], cursor, targets, counted)
            for node in range(0 if counted else len(cursor)):
                end += cursor[node]
                cursor[node] = end
        if end > 2 * MAX_LINKED:
            raise ValueError(_TOO_MANY)
        if not counted:
            targets = np.empty(end, np.uint32)
    return targets


@step
def _place(edges: Ints, numbers: Array, cursor: Array, targets: Array, counted: int) -> None:
    for edge in range(len(edges)):
        u, v = numbers[as_index(edges[edge, 0])], numbers[as_index(edges[edge, 1])]
        if counted:
            cursor[u] -= 1
            targets[cursor[u]] = v
            cursor[v] -= 1
            targets[cursor[v]] = u
        else:
            cursor[u] += 1
            cursor[v] += 1
