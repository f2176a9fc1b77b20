"""CSR adjacency with direction and weights, for one graph."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Array, Ints, frozen
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index

Mode: TypeAlias = Literal["out", "in", "all"]
MODES = ("out", "in", "all")


class Arcs(NamedTuple):
    """The arcs of node v are `starts[v]` to `starts[v + 1]` of `targets` and of `weights`."""

    starts: Array
    targets: Array
    weights: Array


def list_arcs(edges: Ints, weights: Array | None, n_nodes: int, mode: Mode) -> Arcs:
    """List each edge at its source ("out"), at its target ("in") or at both. None weighs 1."""
    first, last = int(mode == "in"), int(mode != "out")
    starts = np.zeros(n_nodes + 1, np.uint32)
    targets, numbers = np.empty((2, len(edges) * (last - first + 1)), np.uint32)
    _place_arcs(frozen(edges, np.int32), first, last, starts, targets, numbers)
    of_arcs = np.ones(len(targets)) if weights is None else weights.take(numbers)
    return Arcs(frozen(starts), frozen(targets), frozen(of_arcs))


@kernel
def _place_arcs(
    edges: Ints, first: int, last: int, cursor: Array, targets: Array, numbers: Array
) -> None:
    """Count each node's arcs, sum the counts to the lists' ends, and fill each list backwards."""
    for end in range(first, last + 1):
        for edge in range(len(edges)):
            cursor[as_index(edges[edge, end])] += 1
    for node in range(1, len(cursor)):
        cursor[node] += cursor[node - 1]
    for edge in range(len(edges)):
        for end in range(first, last + 1):
            node = as_index(edges[edge, end])
            cursor[node] -= 1
            targets[cursor[node]], numbers[cursor[node]] = edges[edge, 1 - end], edge
