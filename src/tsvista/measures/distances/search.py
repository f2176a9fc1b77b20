"""The sum of all distances by breadth-first search from 512 sources at once, one to a bit.

It is quadratic, but works on any graph in memory proportional to its nodes. At each step, a node
takes over the sources that have reached its neighbours. Sources that are near each other arrive
at about the same time, so each batch is a ball around one node, and only nodes between their
first arrival and their last are looked at.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints
from tsvista._base.compile import kernel, step
from tsvista._base.integers import as_index, count_bits

_WORDS = 8
_ASLEEP, _WATCHED, _REACHED, _FULL = range(4)

Bits: TypeAlias = tuple[int, int, int, int, int, int, int, int]


class Search(NamedTuple):
    reached_by: Array
    """(parity of the step, node, word): the sources that are within that many steps."""
    state: Array
    watched: Array
    queue: Array
    was_source: Array


def workspace(n_nodes: int) -> Search:
    """Arrays for graphs of this many nodes."""
    rows = np.zeros((2, n_nodes, _WORDS), np.int64)
    return Search(rows, *np.zeros((4, n_nodes + 1), np.uint32))


@kernel
def sum_by_search(
    starts: Array, targets: Array, graphs: Ints, search: Search, sums: Floats, stop: Array
) -> None:
    """Write each chosen graph's sum of distances and number of connected pairs."""
    n = starts.shape[1] - 1
    for graph in graphs:
        sums[graph, 0] = sums[graph, 1] = 0
        for v in range(n):
            search.was_source[v] = 0
        for centre in range(n):
            if not search.was_source[centre] and not stop[0]:
                n_sources = _choose_sources(centre, starts[graph], targets, search)
                total, n_reached = _spread(n_sources, starts[graph], targets, search, stop)
                sums[graph, 0] += total / 2
                sums[graph, 1] += n_sources * (n_reached - 1) / 2


@step
def _choose_sources(centre: int, starts: Array, targets: Array, search: Search) -> int:
    """Give a bit each to the nearest nodes that have not been sources, and watch them."""
    reached_by, state, watched, queue, was_source = search
    queue[0], state[centre] = centre, _WATCHED
    head, tail, n_sources = 0, 1, 0
    while head < tail and n_sources < 64 * _WORDS:
        v = queue[head]
        head += 1
        if not was_source[v]:
            reached_by[0, v, n_sources >> 6] = reached_by[1, v, n_sources >> 6] = 1 << (
                n_sources & 63
            )
            watched[n_sources], was_source[v] = v, 1
            n_sources += 1
        tail = _watch_neighbours(v, starts, targets, state, queue, tail)
    for at in range(tail):
        state[queue[at]] = _ASLEEP
    for at in range(n_sources):
        state[watched[at]] = _WATCHED
    return n_sources


@step
def _watch_neighbours(
    v: int, starts: Array, targets: Array, state: Array, listed: Array, count: int
) -> int:
    for edge in range(starts[v], starts[v + 1]):
        u = listed[as_index(count)] = targets[edge]
        count += state[u] == _ASLEEP
        state[u] = max(state[u], _WATCHED)
    return count


@step
def _spread(
    n_sources: int, starts: Array, targets: Array, search: Search, stop: Array
) -> tuple[int, int]:
    """Returns the sum of the distances from the sources, and how many nodes they reach."""
    reached_by, state, watched, finished, _ = search
    size, n_finished, distance, total = n_sources, 0, 0, 0
    while size > 0 and not stop[0]:
        now, before = reached_by[distance & 1], reached_by[1 - (distance & 1)]
        end, kept = size, 0
        for at in range(size):
            v = watched[at]
            bits = _joined((0, 0, 0, 0, 0, 0, 0, 0), before[v])
            for edge in range(starts[v], starts[v + 1] if distance else starts[v]):
                bits = _joined(bits, before[targets[edge]])
            arrived = _store_and_count(bits, now[v])
            if state[v] == _FULL:  # it stayed one more step, so that both parities are full
                finished[n_finished] = v
                n_finished += 1
                continue
            if state[v] == _WATCHED:
                # It has just been reached, so each source took at least this many steps.
                total += distance * n_sources
                end = _watch_neighbours(v, starts, targets, state, watched, end)
            total += n_sources - arrived  # and these take at least one more
            state[v], watched[as_index(kept)] = _REACHED + (arrived == n_sources), v
            kept += 1
        for at in range(size, end):
            watched[kept + at - size] = watched[at]
        size, distance = kept + end - size, distance + 1
    for at in range(n_finished):
        state[finished[at]] = _ASLEEP
        for word in range(_WORDS):
            reached_by[0, finished[at], word] = reached_by[1, finished[at], word] = 0
    return total, n_finished


@step
def _joined(a: Bits, b: Array) -> Bits:
    # Spelled out, so that the words stay in registers.
    return (a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3],
            a[4] | b[4], a[5] | b[5], a[6] | b[6], a[7] | b[7])  # fmt: skip


@step
def _store_and_count(bits: Bits, row: Array) -> int:
    count = 0
    for word in range(_WORDS):
        row[word] = bits[word]
        count += count_bits(bits[word])
    return count
