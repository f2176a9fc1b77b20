"""Nodes that are pairwise too far apart to share a box, which bound every cover from below.

Each node in turn that no earlier seed has reached becomes a seed, and claims all free nodes
within the size. Where the order eliminates that power of the graph perfectly, each seed's claim
is itself a box, so the cover meets the bound.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.storage.adjacency import CsrAdjacency

_BRIEF_ENDS = 2_000_000


def pack(neighbours: CsrAdjacency, nodes: Array, size: int, chosen: Array) -> tuple[Ints, Ints]:
    """The number of seeds in each `chosen` graph, and the seed that claimed each node."""
    counts, labels = np.zeros(len(nodes), np.int64), np.empty(nodes.shape, np.int32)
    room = np.empty((2, nodes.shape[1]), np.uint32)
    brief = len(neighbours.targets) < _BRIEF_ENDS
    run_stoppable(_each_graph, *neighbours, nodes, size, chosen, room, labels, counts, brief=brief)
    return counts, labels


@kernel
def _each_graph(
    starts: Array,
    targets: Array,
    nodes: Array,
    size: int,
    chosen: Array,
    room: Array,
    labels: Ints,
    counts: Ints,
    stop: Array,
) -> None:
    reach, queue = room[0], room[1]
    for graph in range(len(starts)):
        if not chosen[graph]:
            continue
        for node in range(len(reach)):
            reach[node] = 0
        for seed in nodes[graph]:
            if reach[seed] == 0 and not stop[0]:
                _claim(
                    starts[graph], targets, seed, size, reach, queue, labels[graph], counts[graph]
                )
                counts[graph] += 1


@step
def _claim(
    start: Array,
    targets: Array,
    seed: int,
    size: int,
    reach: Array,
    queue: Array,
    labels: Ints,
    label: int,
) -> None:
    """`reach` is one more than the most steps that any search had left at a node.

    A search that arrives with no more than that can find nothing new, so it turns back.
    """
    reach[seed], labels[seed], queue[0] = size + 1, label, seed
    head, tail = 0, 1
    while head < tail:
        u = queue[head]
        head += 1
        left = reach[u] - 1
        if left == 0:
            break
        for edge in range(start[u], start[u + 1]):
            v = targets[edge]
            if reach[v] < left:
                if reach[v] == 0:
                    labels[v] = label
                reach[v], queue[tail] = left, v
                tail += 1
