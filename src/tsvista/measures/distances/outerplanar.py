"""The sum of all distances in one pass, where each node is joined to the next and no edges cross.

Every horizontal visibility graph is of this form. A node under an edge leaves by one of its ends,
and its distances to the two differ by at most 1. So to all outside it might as well stand at one
end or in the middle of that edge, with a fixed distance added to each of its paths.

Under an edge lies a face: a cycle, on whose nodes and edges all those below now stand. Counted in
half steps, the cycle has an even length, and each pair of opposite half steps cuts it in two. Two
nodes are as many half steps apart as there are such cuts between them.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index
from tsvista._runtime.kernels.records import record

_EDGE = record(np.int64, "start at_start midway at_end")
"""Its earlier node, and how many of the nodes under it stand at each place."""


def fill_if_outerplanar(starts: Array, targets: Array, means: Floats) -> None:
    """Write the mean distance of each graph of a batch that has this form, and leave the others."""
    n = starts.shape[1] - 1
    space = np.empty(n, _EDGE), np.empty(n, np.uint32), np.empty(2 * n, np.int64)
    _each_graph(starts, targets, *space, means)


@kernel
def _each_graph(
    starts: Array, targets: Array, stack: Array, seen_from: Array, standing: Array, means: Floats
) -> None:
    """The stack holds the edges that nothing covers yet. In the end they are a path."""
    n = len(stack)
    for graph in range(len(means)):
        depth, top, half_steps = 0, 0, 0.0
        for j in range(1, n):
            n_back, seen_from[j - 1] = -1, 0
            for at in range(starts[graph, j], starts[graph, j + 1]):
                seen_from[targets[at]] = j
                n_back += targets[at] < j
            edge, top, depth = stack[as_index(depth)], depth if seen_from[j - 1] else -1, depth + 1
            edge.start, edge.at_start, edge.midway, edge.at_end = j - 1, 0, 0, 0
            while n_back and top >= 0:
                top -= 1
                if top >= 0 and seen_from[as_index(stack[as_index(top)].start)] == j:
                    half_steps += _close_face(top, depth - top, stack, standing)
                    depth, n_back = top + 1, n_back - 1
            if top < 0:
                break
        if top >= 0:
            _line_up(0, depth, stack, standing)
            passed = 1
            for place in range(2 * depth):
                passed += standing[place]
                half_steps += np.float64(passed * (n - passed))
            means[graph] = half_steps / (n * (n - 1))


@step
def _line_up(first: int, n_edges: int, stack: Array, standing: Array) -> int:
    """Count the nodes at each half step of some edges, but for the two ends. Returns their sum."""
    carried, n_nodes = 0, n_edges - 1
    for at in range(n_edges):
        edge = stack[as_index(first + at)]
        standing[2 * at], standing[2 * at + 1] = carried + edge.at_start, edge.midway
        carried, n_nodes = edge.at_end + 1, n_nodes + edge.at_start + edge.midway + edge.at_end
    standing[as_index(2 * n_edges)] = carried - 1
    return n_nodes


@step
def _close_face(first: int, n_edges: int, stack: Array, standing: Array) -> float:
    """Put one edge in place of those that it covers. Returns the half steps that this settles."""
    inside = _line_up(first, n_edges, stack, standing)
    midway = standing[as_index(n_edges)]
    at_start, added = 0, midway * (n_edges - 1)
    for place in range(n_edges):
        at_start += standing[place]
        added += place * (standing[place] + standing[as_index(2 * n_edges - place)])
    at_end, side = inside - at_start - midway, at_start
    # The next face will count the pairs in here again, as they now stand.
    settled = np.float64(added) * (len(stack) - inside) - (at_start + at_end) * midway
    settled -= 2 * at_start * at_end
    for place in range(n_edges + 1):
        side += standing[as_index(place + n_edges)]
        settled += side * (inside - side)
        side -= standing[place]
    edge = stack[as_index(first)]
    edge.at_start, edge.midway, edge.at_end = at_start, midway, at_end
    return settled
