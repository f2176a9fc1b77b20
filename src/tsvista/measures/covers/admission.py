"""The ordered greedy cover of any graph, with no table of distances.

The first free node opens a box. The free nodes within the size of it are candidates, and each in
turn is admitted if it is still within the size of all members. One search from each new member
would settle that. Most are spared: after a search from a node c in the middle of the box, every
candidate u with d(u, c) + (the distance from c to the farthest candidate) <= size is safe.

Searches stay among the nodes that were gathered round the first. That can only overstate a
distance, so every box is valid. Where centres do not help, searches would take quadratic time, so
they draw on an allowance. Once it is used up, a box takes a few members in turn, and then the
candidates within half the size of its centre.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.graphlets.orientation import Oriented

_BRIEF_ENDS = 20_000
_FAR = 2**32 - 1
_CANDIDATES_WORTH_A_CENTRE = 4
_FIRST_ALLOWANCE = 10_000_000  # in nodes searched
_ALLOWANCE_PER_NODE = 200
_CENTRES_IN_ANY_CASE = 4


class _Room(NamedTuple):
    """Working arrays. Those from `members` on describe one box, whose nodes are renumbered."""

    turn: Array
    spent: Array
    number: Array
    members: Array
    level: Array
    start: Array
    waiting: Array
    distance: Array
    parent: Array
    frontier: Array


def admit(
    neighbours: CsrAdjacency,
    oriented: Oriented,
    nodes: Array,
    size: int,
    chosen: Array,
    *,
    unhurried: bool = False,
) -> tuple[Ints, Ints]:
    """The number of boxes in each graph, and each node's box; only for the `chosen` graphs."""
    counts, labels = np.zeros(len(nodes), np.int64), np.full(nodes.shape, -1, np.int32)
    run_stoppable(
        _each_graph,
        *neighbours,
        oriented.starts,
        oriented.targets,
        nodes,
        size,
        chosen,
        2**62 if unhurried else _FIRST_ALLOWANCE,
        np.full((len(_Room._fields), nodes.shape[1] + 1), _FAR, np.uint32),
        labels,
        counts,
        brief=len(neighbours.targets) < _BRIEF_ENDS,
    )
    return counts, labels


@kernel
def _each_graph(
    starts: Array,
    targets: Array,
    upward_starts: Array,
    upward: Array,
    nodes: Array,
    size: int,
    chosen: Array,
    first_allowance: int,
    rows: Array,
    labels: Ints,
    counts: Ints,
    stop: Array,
) -> None:
    room = _Room(
        rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6], rows[7], rows[8], rows[9]
    )
    n_links = 0
    for start in starts:
        n_links = max(n_links, signed(start[-1] - start[0]))
    links = np.empty(n_links, np.uint32)
    for graph in range(len(starts)):
        if not chosen[graph]:
            continue
        label, allowance = labels[graph], first_allowance
        for at, node in enumerate(nodes[graph]):
            room.turn[node], room.spent[node] = at, 0
        for seed in nodes[graph]:
            allowance += _ALLOWANCE_PER_NODE
            if label[seed] >= 0 or stop[0]:
                continue
            count = _gather(starts[graph], targets, seed, size, room)
            _link_members(upward_starts[graph], upward, count, room, links)
            allowance = _fill_box(count, size, label, counts[graph], allowance, room, links, stop)
            _tidy(count, size, label, room)
            counts[graph] += 1


@step
def _gather(start: Array, targets: Array, seed: int, size: int, room: _Room) -> int:
    """Number the nodes within the size, going no further where no free node is left to find."""
    members, level, number = room.members, room.level, room.number
    members[0], level[0], number[seed] = seed, 0, 0
    head, count = 0, 1
    while head < count and level[head] < size:
        u = members[head]
        if room.spent[u] <= size - level[head]:
            for edge in range(start[u], start[u + 1]):
                v = targets[edge]
                if number[v] == _FAR:
                    members[count], level[count], number[v] = v, level[head] + 1, count
                    count += 1
        head += 1
    return count


@step
def _link_members(start: Array, upward: Array, count: int, room: _Room, links: Array) -> None:
    """List the edges among the numbered nodes. Taking each from its lower end spares the hubs."""
    cursor = room.start
    for a in range(count + 1):
        cursor[a] = 0
    for counted in (False, True):
        for a in range(count):
            u = room.members[a]
            for edge in range(start[u], start[u + 1]):
                b = room.number[upward[edge]]
                if b != _FAR and counted:
                    cursor[a] -= 1
                    cursor[b] -= 1
                    links[cursor[a]], links[cursor[b]] = b, a
                elif b != _FAR:
                    cursor[a] += 1
                    cursor[b] += 1
        if not counted:
            for a in range(count):
                cursor[a + 1] += cursor[a]


@step
def _fill_box(
    count: int,
    size: int,
    label: Ints,
    box: int,
    allowance: int,
    room: _Room,
    links: Array,
    stop: Array,
) -> int:
    """Return what is left of the allowance."""
    members, waiting, distance = room.members, room.waiting, room.distance
    n_waiting = 0
    for a in range(1, count):  # the seed is within the size of them all
        if label[members[a]] < 0:
            waiting[n_waiting] = a
            n_waiting += 1
    label[members[0]] = box
    pause = patience = 0
    while n_waiting and not stop[0]:
        first = 0
        for at in range(n_waiting):
            if room.turn[members[waiting[at]]] < room.turn[members[waiting[first]]]:
                first = at
        newest = farthest = waiting[first]
        label[members[newest]] = box
        n_waiting -= 1
        waiting[first] = waiting[n_waiting]
        if n_waiting == 0:
            break
        _search(newest, count, size, room, links)
        allowance -= count
        kept = 0
        for at in range(n_waiting):
            a = waiting[at]
            if distance[a] <= size:
                waiting[kept] = a
                kept += 1
                farthest = a if distance[a] > distance[farthest] else farthest
        n_waiting = kept
        pause -= 1
        if n_waiting >= _CANDIDATES_WORTH_A_CENTRE and pause < 0:
            centre = farthest
            for _ in range((distance[farthest] + patience % 2) // 2):
                centre = room.parent[centre]
            _search(centre, count, size, room, links)
            patience += 1
            last = allowance < 0 and patience >= _CENTRES_IN_ANY_CASE
            n_waiting = _admit_safe(n_waiting, size, label, box, last, room)
            pause = patience // 4  # where centres stop helping, try them ever less often
    return allowance


@step
def _admit_safe(n_waiting: int, size: int, label: Ints, box: int, last: bool, room: _Room) -> int:
    """Admit those near enough to the centre. The `last` call turns the others away."""
    radius = kept = 0
    for at in range(n_waiting):
        radius = max(radius, signed(room.distance[room.waiting[at]]))
    for at in range(n_waiting):
        a = room.waiting[at]
        if signed(room.distance[a]) <= (size // 2 if last else size - radius):
            label[room.members[a]] = box
        elif not last:
            room.waiting[kept] = a
            kept += 1
    return kept


@step
def _search(source: int, count: int, size: int, room: _Room, links: Array) -> None:
    """Distances within the box's own numbering, up to the size."""
    distance, queue = room.distance, room.frontier
    for a in range(count):
        distance[a] = _FAR
    queue[0], distance[source] = source, 0
    head, tail = 0, 1
    while head < tail < count and distance[queue[head]] < size:
        a = queue[head]
        head += 1
        for link in range(room.start[a], room.start[a + 1]):
            b = links[link]
            if distance[b] == _FAR:
                distance[b], room.parent[b], queue[tail] = distance[a] + 1, a, b
                tail += 1


@step
def _tidy(count: int, size: int, label: Ints, room: _Room) -> None:
    """Clear the numbers, and note in `spent` how far each node at least is from any free one."""
    nearest_free = size + 1
    for a in range(count):
        if label[room.members[a]] < 0:
            nearest_free = min(nearest_free, signed(room.level[a]))
    for a in range(count):
        u = room.members[a]
        room.spent[u] = max(signed(room.spent[u]), nearest_free - signed(room.level[a]))
        room.number[u] = _FAR
