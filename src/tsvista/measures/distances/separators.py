"""The sum of all distances, from the tree of bags that elimination leaves.

Every path out of a subtree passes its bag. So a node of the subtree matters to the outside only
through its *profile*: its distances to the bag, less that to the first. Few profiles occur, and
nodes that share one travel up the tree as one group. Where subtrees meet, each pair of groups
settles all its pairs of nodes at once.

One walk does both jobs. Going down, it finds each node's true distances to its bag; a node holds
a *lane* of one small matrix while it is in use. Coming up, it merges groups.
"""

from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Array
from tsvista._base.compile import step
from tsvista._base.integers import as_index, narrow, signed
from tsvista.measures.distances.elimination import NO_ROOM, NOWHERE, TOO_COSTLY, Bags, Remaining

_MAX_BAG = 1024
_FAR = 1 << 30
_MANY_GROUPS = 24
_TILE = 512


class Tree(NamedTuple):
    """The bags' tree, by rank."""

    parent: Array
    child: Array
    sibling: Array
    size: Array
    n_groups: Array
    first_group: Array


class Walk(NamedTuple):
    """A group is a row of `groups`: its profile, then its count of nodes."""

    lanes: Array
    """The lane of each bag entry."""
    covered: Array
    """For each bag entry, the distance that the child being walked has overwritten."""
    between: Array
    groups: Array
    table: Array
    place_of_lane: Array
    places: Array
    absent: Array
    tile: Array


def workspace(spent: Remaining) -> tuple[Tree, Walk]:
    """Arrays for the walk. The large ones are elimination's, which is done with them by then."""
    n_nodes = len(spent.first) - 1
    widest = min(n_nodes, _MAX_BAG) + 1
    lanes, covered = spent.links.view(np.uint32).reshape(2, -1)
    tree = Tree(
        spent.first, spent.size, spent.room, spent.least_degree, spent.last_link, spent.slot
    )
    place_of_lane, places, absent = np.empty((3, widest), np.uint32)
    return tree, Walk(
        lanes,
        covered.view(np.int32),
        np.empty(widest * widest, np.int32),
        spent.pool.view(np.int32),
        np.empty(4 * n_nodes + 8, np.uint32),
        place_of_lane,
        places,
        absent,
        np.empty((widest + 2, _TILE), np.int32),
    )


@step
def sum_distances(
    bags: Bags, width: int, tree: Tree, walk: Walk, budget: int, stop: Array
) -> tuple[float, float]:
    """The distances of connected pairs summed, and their number or why there is none."""
    n = len(bags.rank) - 1
    _plant(bags, tree)
    total, pairs = 0.0, 0.0
    for root in range(n):
        if tree.parent[root] != NOWHERE:
            continue
        reach = signed(tree.size[root])
        pairs += reach * (reach - 1) / 2
        v, top, descending = as_index(root), signed(0), True
        while v != NOWHERE:
            if descending:
                _enter(v, bags, width, tree, walk)
                tree.first_group[v] = top
                if tree.child[v] != NOWHERE:
                    v = tree.child[v]
                    continue
            met, n_rows, budget = _meet(v, top, bags, width, tree, walk, budget, stop)
            if budget < 0:
                return 0.0, np.float64(budget)
            offsets, top = _regroup(v, top, n_rows, bags, tree, walk)
            total += met + offsets * (reach - tree.size[v])
            _leave(v, bags, width, tree, walk)
            descending = tree.sibling[v] != NOWHERE
            v = tree.sibling[v] if descending else tree.parent[v]
    return total, pairs


@step
def _plant(bags: Bags, tree: Tree) -> None:
    """A node's parent is the first of its bag to be removed after it."""
    n = len(bags.rank) - 1
    for v in range(n):
        tree.child[v], tree.sibling[v], tree.size[v] = NOWHERE, NOWHERE, 1
    for v in range(n):
        parent = as_index(NOWHERE)
        for at in range(bags.starts[v], as_index(bags.starts[v + 1] - 1)):
            rank = bags.rank[as_index(bags.entries[at])]
            bags.entries[at] = bags.entries[at] >> 32 << 32 | signed(rank)
            parent = min(parent, rank)
        tree.parent[v] = parent
        if parent != NOWHERE:
            tree.sibling[v], tree.child[parent] = tree.child[parent], v
            tree.size[parent] += tree.size[v]


@step
def _enter(v: int, bags: Bags, width: int, tree: Tree, walk: Walk) -> None:
    """Give v a lane that its bag does not use, and write its true distances there."""
    first, own = bags.starts[v], as_index(bags.starts[v + 1] - 1)
    lanes, between, taken = walk.lanes, walk.between, walk.place_of_lane
    for lane in range(own - first + 1):
        taken[lane] = 0
    for at in range(first, own):
        lanes[at] = lanes[as_index(bags.starts[as_index(bags.entries[at]) + 1] - 1)]
        taken[lanes[at]] = 1
    lane = 0
    while taken[lane]:
        lane += 1
    lanes[own] = lane
    row, parent = between[lane * width :], tree.parent[v]
    if parent != NOWHERE:
        for at in range(bags.starts[parent], bags.starts[parent + 1]):
            walk.covered[at] = row[lanes[at]]
    for at in range(first, own):
        column, shortest = between[lanes[at] * width :], _FAR
        for via in range(first, own):
            shortest = min(shortest, (bags.entries[via] >> 32) + column[lanes[via]])
        row[lanes[at]] = column[lane] = shortest
    row[lane] = 0


@step
def _leave(v: int, bags: Bags, width: int, tree: Tree, walk: Walk) -> None:
    lane, parent = walk.lanes[as_index(bags.starts[v + 1] - 1)], tree.parent[v]
    if parent != NOWHERE:
        for at in range(bags.starts[parent], bags.starts[parent + 1]):
            other = walk.lanes[at]
            walk.between[as_index(lane * width + other)] = walk.covered[at]
            walk.between[as_index(other * width + lane)] = walk.covered[at]


@step
def _meet(
    v: int, top: int, bags: Bags, width: int, tree: Tree, walk: Walk, budget: int, stop: Array
) -> tuple[float, int, int]:
    """Extend the children's groups to v's bag, as rows from `top`, and add one for v itself.

    Returns the distances that meet here, the number of rows, and the budget that is left.
    """
    lanes = walk.lanes[bags.starts[v] : bags.starts[v + 1]]
    size, rows = len(lanes), walk.groups[top:]
    stride = size + 1
    total, n_rows, child = 0.0, signed(0), tree.child[v]
    while child != NOWHERE:
        known = walk.lanes[bags.starts[child] : bags.starts[child + 1] - 1]
        n_groups = signed(tree.n_groups[child])
        budget -= n_groups * ((size - len(known) + 6) * size + n_rows * len(known) // 8)
        if budget < 0 or (n_rows + n_groups + 1) * stride > len(rows):
            return 0.0, 0, TOO_COSTLY if budget < 0 else NO_ROOM
        fresh = rows[n_rows * stride :]
        _extend(walk.groups[tree.first_group[child] :], n_groups, known, fresh, lanes, width, walk)
        for group in range(n_groups):  # each node of the child's subtree, with v
            total += signed(fresh[group * stride + size]) * fresh[group * stride + size - 1]
        if min(n_rows, n_groups) < _MANY_GROUPS:
            total += _sum_few_pairs(rows, n_rows, fresh, n_groups, size)
        else:
            total += _sum_many_pairs(rows, n_rows, fresh, n_groups, size, len(known), walk, stop)
        if stop[0]:
            return 0.0, 0, TOO_COSTLY
        n_rows += n_groups
        child = tree.sibling[child]
    if (n_rows + 1) * stride > len(rows):
        return 0.0, 0, NO_ROOM
    row, distances = rows[n_rows * stride :], walk.between[lanes[size - 1] * width :]
    for place in range(size):
        row[place] = distances[lanes[place]]
    row[size] = 1
    return total, n_rows + 1, budget


@step
def _sum_few_pairs(earlier: Array, n_earlier: int, fresh: Array, n_fresh: int, size: int) -> float:
    """The distances between the nodes of two lists of rows, each through its best place."""
    total = 0.0
    for one in range(n_earlier):
        row, summed = earlier[one * (size + 1) :], 0
        for two in range(n_fresh):
            other, shortest = fresh[two * (size + 1) :], narrow(_FAR)
            for place in range(size):
                shortest = min(shortest, narrow(row[place] + other[place]))
            summed += signed(other[size]) * signed(shortest)
        total += np.float64(row[size]) * summed
    return total


@step
def _sum_many_pairs(
    earlier: Array,
    n_earlier: int,
    fresh: Array,
    n_fresh: int,
    size: int,
    n_known: int,
    walk: Walk,
    stop: Array,
) -> float:
    """The same sum with the earlier rows turned into columns, which go eight at a time."""
    total, stride = 0.0, size + 1
    shortest, counts = walk.tile[n_known], walk.tile[n_known + 1]
    for first in range(0, n_earlier, _TILE):
        height = min(_TILE, n_earlier - first)
        for one in range(height):
            row = earlier[(first + one) * stride :]
            shortest[one], counts[one] = _FAR, row[size]
            for at in range(n_known):
                walk.tile[at, one] = row[walk.places[at]]
        for two in range(n_fresh * (not stop[0])):
            other, summed = fresh[two * stride :], 0
            for at in range(n_known):
                column, rest = walk.tile[at], other[walk.places[at]]
                for one in range(height):
                    shortest[one] = min(shortest[one], narrow(column[one] + rest))
            for one in range(height):
                summed += signed(counts[one]) * shortest[one]
                shortest[one] = _FAR
            total += np.float64(other[size]) * summed
    return total


@step
def _extend(
    groups: Array, n_groups: int, known: Array, rows: Array, lanes: Array, width: int, walk: Walk
) -> None:
    """Rewrite profiles over the `known` lanes as profiles over all `lanes`."""
    size, n_known, n_absent = len(lanes), len(known), 0
    for place in range(size):
        walk.place_of_lane[lanes[place]], walk.absent[place] = place, 1
    for at in range(n_known):
        walk.places[at] = walk.place_of_lane[known[at]]
        walk.absent[walk.places[at]] = 0
    for place in range(size):
        is_absent = walk.absent[place]
        walk.absent[n_absent] = place
        n_absent += is_absent
    for group in range(n_groups):
        profile, row = groups[group * (n_known + 1) :], rows[group * (size + 1) :]
        for at in range(n_known):
            row[walk.places[at]] = profile[at]
        row[size] = profile[n_known]
        for gap in range(n_absent):
            distances, shortest = walk.between[lanes[walk.absent[gap]] * width :], _FAR
            for at in range(n_known):
                shortest = min(shortest, profile[at] + distances[known[at]])
            row[walk.absent[gap]] = shortest


@step
def _regroup(
    v: int, top: int, n_rows: int, bags: Bags, tree: Tree, walk: Walk
) -> tuple[float, int]:
    """Drop v from the rows at `top`, and merge those that are now alike into v's groups.

    Returns the sum of what was taken off the nodes' profiles, and where the groups end.
    """
    size = signed(bags.starts[v + 1] - bags.starts[v]) - 1
    rows, groups = walk.groups[top:], walk.groups[tree.first_group[v] :]
    mask = signed(1)
    while mask < 2 * n_rows - 1:
        mask = 2 * mask + 1
    for bucket in range(mask + 1):
        walk.table[bucket] = NOWHERE
    offsets, n_groups = 0.0, 0
    for at in range(n_rows):
        row, new = rows[at * (size + 2) :], groups[n_groups * (size + 1) :]
        offset, count, digest = row[0], row[size + 1], 0
        offsets += np.float64(offset) * count
        for place in range(size):
            new[place] = row[place] - offset
            digest = (digest + new[place]) * 0x2545F4914F6CDD1D
        new[size] = 0
        bucket = digest >> 32 & mask
        while True:
            if walk.table[bucket] == NOWHERE:
                walk.table[bucket] = n_groups
                new[size] = count
                n_groups += 1
                break
            old, differs = groups[walk.table[bucket] * (size + 1) :], 0
            for place in range(size):
                differs |= old[place] ^ new[place]
            if differs == 0:
                old[size] += count
                break
            bucket = (bucket + 1) & mask
    tree.n_groups[v] = n_groups
    return offsets, tree.first_group[v] + n_groups * (size + 1)
