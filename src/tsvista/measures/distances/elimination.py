"""Taking a graph apart node by node, fewest neighbours first.

Removing a node joins its neighbours, its *bag*, by shortcuts that keep their distances. Each
bag separates the nodes removed before it (its subtree) from all the others, and in visibility
graphs bags stay small: 2 nodes in a layer, about 5 in a pair.

Shortcuts are lazy. A removed node only links itself to its neighbours, which merge its bag into
their own lists when they may be next. So a hub costs no more than its degree.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.compile import step
from tsvista._runtime.integers import as_index, signed

# An entry is `length << 32 | node`, so that the lesser of two entries is the shorter way.
NODE = 0xFFFFFFFF
NOWHERE = NODE
_FAR = 1 << 62

NO_ROOM, TOO_COSTLY = -1, -2

_SHORT_BITS = 5
_QUEUED, _STACKED, _TOUCHED = 1, 2, 4


class Bags(NamedTuple):
    """Node v went as number `rank[v]`; the bag of rank r is `entries[starts[r]:starts[r + 1]]`.

    A bag ends with the node itself.
    """

    rank: Array
    starts: Array
    entries: Array


class Remaining(NamedTuple):
    """The graph that is left. A list of neighbours is current once its links are merged."""

    pool: Array
    first: Array
    size: Array
    room: Array
    least_degree: Array
    """A lower bound, which merging makes exact but for a handicap."""
    last_link: Array
    links: Array
    """For each bag entry, `rank << 32 | the entry that named the same node before`."""
    slot: Array
    flags: Array
    alive: Array
    queue: Array
    stack: Array


def workspace(n_nodes: int, n_entries: int) -> tuple[Bags, Remaining]:
    """Arrays for graphs of this many nodes, whose bags may hold this many entries."""
    rank, starts, first, size, room, least, last, slot, flags, alive, queue, stack = (
        np.empty(n_nodes + 1, np.uint32) for _ in range(12)
    )
    # As one block, the allocator keeps their pages for the next call.
    entries, links, pool = np.split(np.empty(5 * n_entries, np.int64), [n_entries, 2 * n_entries])
    left = Remaining(pool, first, size, room, least, last, links, slot, flags, alive, queue, stack)
    return Bags(rank, starts, entries), left


@step
def eliminate(
    starts: Array, targets: Array, bags: Bags, left: Remaining, budget: int, stop: Array
) -> int:
    """Fill `bags`. Returns the largest bag's size, or `NO_ROOM` or `TOO_COSTLY`."""
    n = len(starts) - 1
    used = _load(starts, targets, bags, left)
    removed, n_alive, limit, widest = signed(0), n, 0, 1  # a literal would compile steps twice
    while removed < n:
        limit += 1 + limit // 16
        n_alive, queued = _queue_candidates(bags, left, n_alive, limit)
        head, stacked = 0, 0
        while queued + stacked > 0:
            # Nodes that may have fallen below the limit go first, which peels a strip from its
            # ends. Those at the limit take turns, which halves a ring evenly.
            in_turn = stacked == 0
            if in_turn:
                v = left.queue[head]
                head = head + 1 if head < n else 0
                queued -= 1
                left.flags[v] &= ~_QUEUED
            else:
                stacked -= 1
                v = left.stack[stacked]
                left.flags[v] &= ~_STACKED
            if bags.rank[v] != NOWHERE or left.least_degree[v] > limit:
                continue
            if left.last_link[v] != NOWHERE:
                if used + 2 * (n - removed) + 2 > len(left.pool):
                    return NO_ROOM
                used = _merge_links(v, bags, left, used)
            if left.least_degree[v] > limit:
                continue
            if left.least_degree[v] == limit and left.flags[v] & _TOUCHED:
                if not left.flags[v] & _QUEUED:
                    left.flags[v] = _QUEUED
                    left.queue[_wrapped(head + queued, n)] = v
                    queued += 1
                continue
            degree = signed(left.size[v])
            budget -= degree * degree
            if budget < 0 or stop[0]:
                return TOO_COSTLY
            if bags.starts[removed] + degree >= len(bags.entries):
                return NO_ROOM
            _remove(v, removed, bags, left)
            widest = max(widest, degree + 1)
            for entry in range(bags.starts[removed], bags.starts[removed] + degree):
                u = as_index(bags.entries[as_index(entry)])
                at_most = (left.least_degree[u] <= limit) & (left.flags[u] & _STACKED == 0)
                left.stack[stacked] = u
                stacked += at_most
                left.flags[u] |= _TOUCHED | _STACKED * at_most
            removed += 1
    return widest


@step
def _wrapped(position: int, last: int) -> int:
    return position if position <= last else position - last - 1


@step
def _load(starts: Array, targets: Array, bags: Bags, left: Remaining) -> int:
    n, origin = len(starts) - 1, signed(starts[0])
    for v in range(n):
        degree = starts[v + 1] - starts[v]
        left.first[v] = starts[v] - origin
        left.size[v] = left.room[v] = left.least_degree[v] = degree
        left.last_link[v] = bags.rank[v] = NOWHERE
        left.slot[v], left.alive[v] = 0, v
    bags.starts[0] = 0
    for entry in range(starts[n] - origin):
        left.pool[entry] = 1 << 32 | signed(targets[as_index(origin + entry)])
    return starts[n] - origin


@step
def _queue_candidates(bags: Bags, left: Remaining, n_alive: int, limit: int) -> tuple[int, int]:
    kept, queued = 0, 0
    for at in range(n_alive):
        v = left.alive[at]
        stays = bags.rank[v] == NOWHERE
        ready = stays & (left.least_degree[v] <= limit)
        left.alive[kept], left.queue[queued], left.flags[v] = v, v, _QUEUED * ready
        kept += stays
        queued += ready
    return kept, queued


@step
def _merge_links(v: int, bags: Bags, left: Remaining, used: int) -> int:
    """Bring v's list up to date, at the end of the pool. Returns the pool's new use."""
    pool, slot, rank = left.pool, left.slot, bags.rank
    merged = pool[used:]  # place 0 takes what is thrown away: v itself, and removed nodes
    end = as_index(1)
    for at in range(left.first[v], as_index(left.first[v] + left.size[v])):
        u = as_index(pool[at])
        stays = rank[u] == NOWHERE
        merged[end], slot[u] = pool[at], end * stays
        end = as_index(end + stays)
    link = left.last_link[v]
    while link != NOWHERE:
        via = as_index(left.links[link] >> 32)
        to_via = bags.entries[link] & ~NODE
        for at in range(bags.starts[via], as_index(bags.starts[via + 1] - 1)):
            u = as_index(bags.entries[at])
            is_new = (slot[u] == 0) & (rank[u] == NOWHERE) & (u != v)
            merged[end] = _FAR
            place = end if is_new else slot[u]
            merged[place], slot[u] = min(merged[place], bags.entries[at] + to_via), place
            end = as_index(end + is_new)
        link = as_index(left.links[link])
    degree = signed(end) - 1
    if degree > left.room[v]:
        left.first[v], left.room[v] = used, degree + degree // 2
        used += left.room[v]
    kept, longest, handicap = pool[left.first[v] :], 0, 0
    for at in range(degree):
        kept[at] = merged[at + 1]
        slot[as_index(kept[at])] = 0
        longest |= kept[at]
    # A long shortcut means a long stretch of a ring, whose groups would be carried on at every
    # removal. Such a node waits, so that stretches grow side by side and double.
    while longest >> 32 + _SHORT_BITS + handicap:
        handicap += 1
    left.size[v], left.least_degree[v] = degree, degree + handicap
    left.last_link[v] = NOWHERE
    return used


@step
def _remove(v: int, rank: int, bags: Bags, left: Remaining) -> None:
    degree, entry = signed(left.size[v]), bags.starts[rank]
    for at in range(left.first[v], as_index(left.first[v] + degree)):
        u = as_index(left.pool[at])
        bags.entries[entry] = left.pool[at]
        left.links[entry] = rank << 32 | signed(left.last_link[u])
        left.last_link[u] = entry
        left.least_degree[u] = max(signed(left.least_degree[u]), degree) - 1
        entry = as_index(entry + 1)
    bags.entries[entry] = v
    bags.rank[v], bags.starts[rank + 1] = rank, entry + 1
