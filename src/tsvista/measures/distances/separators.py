"""The sum of all distances, from the tree of bags that elimination leaves.

Every path out of a subtree passes its bag. So a node of the subtree matters to the outside only
through its *profile*: its distances to the bag, less the shortest. Few profiles occur, and nodes
that share one travel up the tree as one group. Where subtrees meet, each pair of groups settles
all its pairs of nodes at once.

Each node has a *lane* that no other node of its bag has. A *row* holds a distance in the lane of
each node of a bag and `_FAR` in the others, and is mostly one vector wide. One walk does both
jobs: going down it finds each node's true distances to its bag, and coming up it merges groups.

For each node's own sum, what a group settles is *credited* to one member, its leader. When groups
merge, the leader that steps down keeps the difference, and gets the rest back at the end. Without
a `Ledger`, none of that is compiled.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.compile import step
from tsvista._runtime.integers import as_index, lowest_bit, signed
from tsvista.measures.distances.elimination import NO_ROOM, NOWHERE, TOO_COSTLY, Bags, Remaining
from tsvista.measures.distances.simd import (
    LANES,
    any_bits,
    both,
    differences,
    greater,
    least,
    lesser,
    load,
    negative_lanes,
    plus,
    store,
    summed,
    times,
    with_lane,
)

MAX_BAG = 1024
_FAR = 1 << 29
MAX_NODES = _FAR // 2
_BUCKET_BITS = 14
_WORK_PER_GROUP = 8
_MANY_GROUPS = 24
_TILE = 512
_MIXERS = np.full(MAX_BAG + LANES, 0x2C9277B5, np.int32).cumprod(dtype=np.int32)


class Tree(NamedTuple):
    """The bags' tree, by rank."""

    parent: Array
    child: Array
    sibling: Array
    size: Array
    width: Array
    """That of the node's rows, which is a multiple of `LANES`."""
    frame: Array
    """Where the node's part of the stack begins."""


class Walk(NamedTuple):
    """A group is a row, followed by its count of nodes."""

    stack: Array
    """For each open node: the row of `between` that it covers, itself as a group, and then the
    groups of its finished children."""
    merged: Array
    between: Array
    """The true distances among the open node and its bag, by lane."""
    buckets: Array
    mixers: Array
    taken_by: Array
    columns: Array


class Ledger(NamedTuple):
    """Each node's sum of distances, by rank."""

    credit: Array
    reach: Array
    leader: Array
    """That of the group at each place of the stack."""
    merged_leader: Array
    follows: Array
    """Rows of a node that stepped down and its new leader, in order. The last row counts them."""


def ledger_for(walk: Walk, n_nodes: int) -> Ledger:
    """Arrays for one walk. Of the long ones it touches only the start."""
    return Ledger(
        np.zeros(n_nodes, np.int64),
        np.ones(n_nodes, np.int64),
        np.empty(len(walk.stack), np.uint32),
        np.empty(n_nodes, np.uint32),
        np.zeros((n_nodes + 1, 2), np.uint32),
    )


def workspace(spent: Remaining) -> tuple[Tree, Walk]:
    """Arrays for the walk. The large ones are elimination's, which is done with them by then."""
    widest = min(len(spent.first), MAX_BAG) + LANES
    tree = Tree(
        spent.first, spent.size, spent.room, spent.least_degree, spent.last_link, spent.slot
    )
    return tree, Walk(
        spent.pool.view(np.int32),
        spent.links.view(np.int32),
        np.empty(widest * widest, np.int32),
        np.zeros(1 << _BUCKET_BITS, np.uint32),
        _MIXERS,
        np.empty(widest, np.uint32),
        np.empty((widest, _TILE), np.int32),
    )


@step
def mean_distance(
    bags: Bags, widest: int, tree: Tree, walk: Walk, ledger: Ledger | None, budget: int, stop: Array
) -> float:
    """The mean distance of connected pairs, or `NO_ROOM` or `TOO_COSTLY`."""
    _plant(bags, tree, walk.taken_by)
    side = (widest + LANES - 1) & -LANES
    for at in range(0, side * side, LANES):
        store(walk.between, at, 0)
    total, pairs = 0.0, 0.0
    for root in range(len(bags.rank) - 1):
        if tree.parent[root] != NOWHERE or tree.size[root] == 1:
            continue
        reach = signed(tree.size[root])
        pairs += reach * (reach - 1) / 2
        v, top, descending, owed_to_all = as_index(root), signed(0), True, 0
        while True:
            width, lane = signed(tree.width[v]), bags.entries[as_index(bags.starts[v + 1] - 1)]
            if descending:
                if top + 2 * width >= len(walk.stack):
                    return NO_ROOM
                tree.frame[v] = top
                _enter(v, lane, top, width, side, bags, walk)
                if ledger is not None:
                    ledger.leader[top + width] = v
                top += 2 * width + 1
                if tree.child[v] != NOWHERE:
                    _write_lane(walk.between, side, lane, walk.stack, top - width - 1, width)
                    v = tree.child[v]
                    continue
            parent, frame = tree.parent[v], signed(tree.frame[v])
            if parent == NOWHERE:
                if ledger is not None:
                    _pay_out(ledger, frame + width, top, width, owed_to_all, reach)
                break
            if not descending:
                _write_lane(walk.between, side, lane, walk.stack, frame, width)
            if top - frame > len(walk.merged):
                return NO_ROOM
            outside = reach - tree.size[v]
            offsets, n_groups = _regroup(frame + width, top, width, lane, walk, ledger, outside)
            wider = signed(tree.width[parent])
            first, top = tree.frame[parent] + wider, frame + n_groups * (wider + 1)
            if top > len(walk.stack):
                return NO_ROOM
            n_absent = _extend(n_groups, width, first, frame, wider, side, walk)
            is_few = ledger is not None or min(top - frame, frame - first) < _MANY_GROUPS * wider
            n_known = signed(bags.starts[v + 1] - bags.starts[v])
            meeting = (frame - first) // (wider + 1) * (wider if is_few else n_known)
            budget -= n_groups * (meeting + (n_absent + _WORK_PER_GROUP) * wider) // LANES
            if budget < 0 or stop[0]:
                return TOO_COSTLY
            if ledger is not None:  # the offsets are owed to all but these groups
                owed_to_all += int(offsets)
                for group in range(n_groups):
                    ledger.leader[frame + group * (wider + 1)] = ledger.merged_leader[group]
                    ledger.credit[ledger.merged_leader[group]] -= int(offsets)
            if is_few:
                total += _meet_few(walk.stack, first, frame, top, wider, ledger, stop)
            else:
                total += _meet_many(walk, first, frame, top, wider, width, stop)
            total += offsets * outside
            descending = tree.sibling[v] != NOWHERE
            v = tree.sibling[v] if descending else parent
    return total / pairs


@step
def _plant(bags: Bags, tree: Tree, taken_by: Array) -> None:
    """Put lanes in place of the bags' nodes. A parent is the first of the bag to be removed."""
    n, lanes = len(bags.rank) - 1, tree.frame
    for lane in range(len(taken_by)):
        taken_by[lane] = NOWHERE
    for back in range(n):
        v = as_index(n - 1 - back)
        parent, highest, own = as_index(NOWHERE), 0, as_index(bags.starts[v + 1] - 1)
        for at in range(bags.starts[v], own):
            rank = bags.rank[as_index(bags.entries[at])]
            bags.entries[at] = bags.entries[at] >> 32 << 32 | signed(lanes[rank])
            parent, highest = min(parent, rank), max(highest, signed(lanes[rank]))
            taken_by[lanes[rank]] = v
        lane = 0
        while taken_by[as_index(lane)] == v:
            lane += 1
        bags.entries[own] = lanes[v] = lane
        tree.width[v] = (max(highest, lane) + LANES) & -LANES
        tree.parent[v], tree.child[v], tree.size[v] = parent, NOWHERE, 1
    for v in range(n):
        above = tree.parent[v]
        if above != NOWHERE:
            tree.sibling[v], tree.child[above] = tree.child[above], v
            tree.size[above] += tree.size[v]


@step
def _enter(v: int, lane: int, frame: int, width: int, side: int, bags: Bags, walk: Walk) -> None:
    """Begin v's frame. Its way to each node of its bag starts with a shortcut to one of them."""
    for at in range(0, width, LANES):
        covered = load(walk.between, lane * side + at)
        shortest = outside = greater(covered, _FAR)
        for via in range(bags.starts[v], as_index(bags.starts[v + 1] - 1)):
            length, other = bags.entries[via] >> 32, signed(as_index(bags.entries[via]))
            shortest = lesser(shortest, plus(load(walk.between, other * side + at), length))
            outside = with_lane(outside, other - at, 0)
        store(walk.stack, frame + at, covered)
        store(walk.stack, frame + width + at, with_lane(greater(shortest, outside), lane - at, 0))
    walk.stack[np.uint64(frame + 2 * width)] = 1


@step
def _write_lane(between: Array, side: int, lane: int, rows: Array, row: int, width: int) -> None:
    for at in range(0, width, LANES):
        store(between, lane * side + at, load(rows, row + at))
        for other in range(LANES):
            between[as_index((at + other) * side + lane)] = rows[np.uint64(row + at + other)]


@step
def _regroup(
    first: int, top: int, width: int, lane: int, walk: Walk, ledger: Ledger | None, outside: int
) -> tuple[float, int]:
    """Drop a lane from the groups on the stack, and merge those that are now alike.

    Returns the sum of what was taken off the nodes' rows, and the number of groups in `merged`.
    Two profiles may share a bucket and so hide each other, which only leaves a merge for later.
    """
    stack, merged = walk.stack, walk.merged
    offsets, n_groups, row = 0.0, 0, first
    while row < top:
        new, count = n_groups * (width + 1), stack[np.uint64(row + width)]
        offset, digest, differs = _FAR, 0, 0
        for at in range(0, width, LANES):
            offset = min(offset, least(with_lane(load(stack, row + at), lane - at, _FAR)))
        for at in range(0, width, LANES):
            distances = with_lane(load(stack, row + at), lane - at, _FAR)
            profile = greater(plus(distances, -offset), both(distances, _FAR))
            store(merged, new + at, profile)
            digest += summed(times(profile, load(walk.mixers, at)))
        bucket = as_index(digest) >> as_index(32 - _BUCKET_BITS)
        group = min(signed(walk.buckets[bucket]), n_groups)
        for at in range(0, width, LANES):
            old = load(merged, group * (width + 1) + at)
            differs |= any_bits(differences(old, load(merged, new + at)))
        group = walk.buckets[bucket] = n_groups if differs else group
        merged[np.uint64(new + width)] = 0
        merged[np.uint64(group * (width + 1) + width)] += count
        if ledger is not None:
            _carry_credit(ledger, ledger.leader[row], offset * outside, group, group == n_groups)
        n_groups += group == n_groups
        offsets += np.float64(offset) * count
        row += width + 1
    return offsets, n_groups


@step
def _carry_credit(ledger: Ledger, leader: int, credit: int, group: int, is_new: bool) -> None:
    ledger.credit[leader] += credit
    if is_new:
        ledger.merged_leader[group] = leader
    else:
        at, successor = ledger.follows[-1, 0], ledger.merged_leader[group]
        ledger.credit[leader] -= ledger.credit[successor]
        ledger.follows[at, 0], ledger.follows[at, 1] = leader, successor
        ledger.follows[-1, 0] += 1


@step
def _pay_out(ledger: Ledger, first: int, top: int, width: int, owed: int, reach: int) -> None:
    """Finish the sums of a component, whose last groups are on the stack."""
    for row in range(first, top, width + 1):
        ledger.credit[ledger.leader[row]] += owed
        ledger.reach[ledger.leader[row]] = reach
    for at in range(signed(ledger.follows[-1, 0]) - 1, -1, -1):
        node, leader = ledger.follows[at, 0], ledger.follows[at, 1]
        ledger.credit[node] += ledger.credit[leader]
        ledger.reach[node] = reach
    ledger.follows[-1, 0] = 0


@step
def _extend(
    n_groups: int, width: int, parent: int, fresh: int, wider: int, side: int, walk: Walk
) -> int:
    """Stack the merged groups from `fresh` on, with all the lanes of the row at `parent`.

    Returns the number of lanes that they lacked.
    """
    stack, merged, known, n_absent = walk.stack, walk.merged, min(width, wider), 0
    for group in range(n_groups):
        profile, row = group * (width + 1), fresh + group * (wider + 1)
        for at in range(0, wider, LANES):
            if at < known:
                store(stack, row + at, load(merged, profile + at))
            else:
                store(stack, row + at, _FAR)
        stack[np.uint64(row + wider)] = merged[np.uint64(profile + width)]
    for lanes in range(0, wider, LANES):
        absent = negative_lanes(plus(load(stack, parent + lanes), -_FAR))
        absent &= ~negative_lanes(plus(load(stack, fresh + lanes), -_FAR))
        while absent:
            lane, absent, n_absent = lanes + lowest_bit(absent), absent & absent - 1, n_absent + 1
            for group in range(n_groups):
                shortest = _shortest(merged, group * (width + 1), walk.between, lane * side, known)
                stack[np.uint64(fresh + group * (wider + 1) + lane)] = shortest
    return n_absent


@step
def _meet_few(
    stack: Array, first: int, fresh: int, top: int, width: int, ledger: Ledger | None, stop: Array
) -> float:
    """The distances from the nodes of the groups before `fresh` to those of the groups after."""
    total, one = 0.0, first
    while one < fresh:
        distances, two = 0, fresh
        while two < top:
            shortest = _shortest(stack, one, stack, two, width)
            distances += stack[np.uint64(two + width)] * shortest
            if ledger is not None:
                ledger.credit[ledger.leader[np.uint64(two)]] += stack[one + width] * shortest
            two += width + 1
        if ledger is not None:
            ledger.credit[ledger.leader[one]] += distances
            if stop[0]:
                break
        total += np.float64(stack[np.uint64(one + width)]) * distances
        one += width + 1
    return total


@step
def _meet_many(
    walk: Walk, first: int, fresh: int, top: int, width: int, known: int, stop: Array
) -> float:
    """The same sum with the earlier rows turned into columns, so that a vector holds eight pairs.

    Only the lanes that the fresh groups came with can be on a shortest way.
    """
    stack, lanes, n_lanes, total = walk.stack, walk.taken_by, 0, 0.0
    for lane in range(min(known, width)):
        lanes[n_lanes] = lane
        n_lanes += walk.merged[lane] < _FAR
    shortest, counts = walk.columns[n_lanes], walk.columns[n_lanes + 1]
    for tile in range(first, fresh, _TILE * (width + 1)):
        height = min((fresh - tile) // (width + 1), _TILE)
        for one in range(height):
            row = stack[tile + one * (width + 1) :]
            shortest[one], counts[one] = _FAR, row[width]
            for at in range(n_lanes):
                walk.columns[at, one] = row[lanes[at]]
        for two in range(fresh, top * (not stop[0]), width + 1):
            distances = 0
            for at in range(n_lanes):
                column, rest = walk.columns[at], stack[two + lanes[at]]
                for one in range(0, height, LANES):
                    store(shortest, one, lesser(load(shortest, one), plus(load(column, one), rest)))
            for one in range(height):
                distances += signed(counts[one]) * shortest[one]
                shortest[one] = _FAR
            total += np.float64(stack[two + width]) * distances
    return total


@step
def _shortest(rows: Array, row: int, others: Array, other: int, width: int) -> int:
    """The distance between two nodes, through the best lane of their rows."""
    through, at = plus(load(rows, row), load(others, other)), LANES
    while at < width:
        through = lesser(through, plus(load(rows, row + at), load(others, other + at)))
        at += LANES
    return least(through)
