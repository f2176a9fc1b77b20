"""The sum of all distances by breadth-first search from 64 sources at once, one to a bit.

It is quadratic, but needs only a few numbers for each node, whatever the graph. Sources that are
near each other reach a node at about the same time, so each batch is a ball around one node.
"""

from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints
from tsvista._base.compile import kernel, step


class Search(NamedTuple):
    seen: Array
    arrived: Array
    arriving: Array
    frontier: Array
    coming: Array
    searched: Array


def workspace(n_nodes: int) -> Search:
    """Arrays for graphs of this many nodes."""
    bits = (np.zeros(n_nodes, np.uint64) for _ in range(3))
    return Search(*bits, *(np.empty(n_nodes + 1, np.uint32) for _ in range(3)))


@kernel
def sum_by_search(
    starts: Array, targets: Array, graphs: Ints, search: Search, sums: Floats, stop: Array
) -> None:
    """Write each chosen graph's sum of distances and number of connected pairs."""
    n = starts.shape[1] - 1
    for graph in graphs:
        sums[graph, 0] = sums[graph, 1] = 0
        for v in range(n):
            search.searched[v] = 0
        for centre in range(n):
            if not search.searched[centre]:
                n_sources = _choose_sources(centre, starts[graph], targets, search)
                total, pairs = _spread(n_sources, starts[graph], targets, search, stop)
                sums[graph, 0] += total / 2
                sums[graph, 1] += pairs / 2
            if stop[0]:
                return


@step
def _choose_sources(centre: int, starts: Array, targets: Array, search: Search) -> int:
    """Put the nearest nodes that have not been sources yet in the frontier."""
    seen, queue = search.seen, search.coming
    queue[0], seen[centre] = centre, 1
    head, tail, n_sources = 0, 1, 0
    while head < tail and n_sources < 64:
        v = queue[head]
        head += 1
        search.frontier[n_sources] = v
        n_sources += not search.searched[v]
        search.searched[v] = 1
        for at in range(starts[v], starts[v + 1]):
            queue[tail] = targets[at]
            tail += not seen[targets[at]]
            seen[targets[at]] = 1
    for at in range(tail):
        seen[queue[at]] = 0
    return n_sources


@step
def _spread(
    size: int, starts: Array, targets: Array, search: Search, stop: Array
) -> tuple[int, int]:
    seen, arrived, arriving, frontier, coming, _ = search
    for source in range(size):
        seen[frontier[source]] = arrived[source] = np.uint64(1) << np.uint64(source)
    total, pairs, distance = 0, 0, 0
    while size > 0 and not stop[0]:
        n_coming = np.uint64(0)
        for at in range(size):
            v, sources = frontier[at], arrived[at]
            for edge in range(starts[v], starts[v + 1]):
                u = targets[edge]
                before = arriving[u]
                arriving[u] = after = before | sources & ~seen[u]
                coming[n_coming] = u
                n_coming += np.uint64((before == 0) & (after != 0))
        size, found = np.int64(n_coming), 0
        for at in range(size):
            u = frontier[at] = coming[at]
            arrived[at], arriving[u] = arriving[u], 0
            seen[u] |= arrived[at]
            found += _count_bits(arrived[at])
        distance += 1
        total += distance * found
        pairs += found
    for v in range(len(seen)):
        seen[v] = 0
    return total, pairs


@step
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:  # the compiler knows this loop, and emits one instruction
        bits &= bits - np.uint64(1)
        count += 1
    return count
