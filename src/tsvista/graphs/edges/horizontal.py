"""Horizontal and cross-horizontal visibility, in one pass over time.

A stack holds the points that a later one may still see; their heights fall towards its top. A
new point sees those that it pops and the one that stops it. Every cross edge of two channels
lies over an edge of their maximum, so the same pass finds those, given the height between.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista.graphs.edges.horizontal_strands import BLOCK, add_edges_in_strands, add_stretch
from tsvista.graphs.scaling import Scaled
from tsvista.graphs.storage.batches import EdgeLists

_LONG = 2 * BLOCK


def horizontal_edges(rows: Floats) -> EdgeLists:
    """The horizontal visibility graph of each row."""
    edges, starts = np.empty((2 * rows.size, 2), np.int32), np.zeros(len(rows) + 1, np.int64)
    _each_row(frozen(rows), np.empty(rows.shape[1], np.uint32), edges, starts)
    return EdgeLists(frozen(edges[: starts[-1]]), frozen(starts))


def edges_of_one(rows: Floats) -> Ints:
    """`horizontal_edges` of a single row, faster if it is long."""
    if rows.size < _LONG:
        return horizontal_edges(rows).edges
    edges, stack = np.empty((2 * rows.size, 2), np.int32), np.empty(rows.size, np.uint32)
    return frozen(edges[: add_edges_in_strands(frozen(rows[0]), stack, edges)])


def cross_horizontal_edges(rows: Scaled, pairs: Ints) -> EdgeLists:
    """The cross edges of each pair of rows, from step i of the first to node T + j."""
    length = rows.values.shape[1]
    edges = np.empty((4 * length * len(pairs), 2), np.int32)
    starts = np.zeros(len(pairs) + 1, np.int64)
    _each_pair(*rows, frozen(pairs, np.int64), np.empty(length, np.uint32), edges, starts)
    return EdgeLists(frozen(edges[: starts[-1]]), frozen(starts))


@kernel
def _each_row(rows: Floats, stack: Array, edges: Ints, starts: Ints) -> None:
    for row in range(len(rows)):
        starts[row + 1] = add_horizontal_edges(rows[row], stack, edges, starts[row])


@step
def add_horizontal_edges(y: Floats, stack: Array, edges: Ints, count: int) -> int:
    """Write the edges of `y` from row `count` on, and return the new count."""
    return add_stretch(y, 0, len(y), stack, 0, edges, count)[1]


@kernel
def _each_pair(
    rows: Floats, errors: Floats, pairs: Ints, stack: Array, edges: Ints, starts: Ints
) -> None:
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        margin = (1 + errors[a, 0] + errors[b, 0], errors[a, 1] + errors[b, 1])
        starts[pair + 1] = add_cross_edges(rows[a], rows[b], margin, stack, edges, starts[pair])


@step
def add_cross_edges(
    a: Floats, b: Floats, margin: tuple[float, float], stack: Array, edges: Ints, count: int
) -> int:
    """Write the cross edges from row `count` on. Ends must top `h * margin[0] + margin[1]`."""
    length, depth = len(a), 0
    for j in range(length):
        height, between = max(a[j], b[j]), -np.inf
        while depth > 0:
            i = stack[depth - 1]
            # Writing first and counting after avoids two branches that no processor can predict.
            edges[count, 0], edges[count, 1] = i, length + j
            count += min(a[i], b[j]) > between
            edges[count, 0], edges[count, 1] = j, length + i
            count += min(b[i], a[j]) > between
            earlier = max(a[i], b[i])
            depth -= earlier <= height
            if earlier >= height:
                break
            between = earlier * margin[0] + margin[1]
        stack[depth] = j
        depth += 1
    return count
