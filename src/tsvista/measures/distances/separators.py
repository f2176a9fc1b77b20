"""The sum of all distances, from the tree of fronts.

Every path out of a subtree passes its boundary. So a node of the subtree matters to the outside
only through its *profile*: its distances to the boundary, less the shortest. Few profiles occur,
and nodes that share one travel up the tree as one *group*. Where subtrees meet, each pair of groups
settles all its pairs of nodes at once. What a profile leaves off is owed to every node outside.

Groups are columns, so that a vector holds the distances of a *tile* of groups to one member of a
front. Where a boundary is long, a column needs few of its nodes, its *access nodes*: its way to any
other passes one of those.

For each node's own sum, what a group settles is *credited* to one member, its leader. When groups
merge, the leader that steps down keeps the difference, and gets the rest back at the end. Without
a `Ledger`, none of that is compiled.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.kernels.records import Record, record
from tsvista.measures.distances.elimination import NO_ROOM, TOO_COSTLY
from tsvista.measures.distances.simd import (
    ROW_LANES,
    Vector,
    aligned,
    lesser,
    load,
    minus,
    plus,
    store,
    times,
    widened,
)

_MIXER = 0x2C9277B5
_BUCKETS_PER_GROUP = 4
_MARGIN = ROW_LANES
"""Vectors reach this far beyond either end of a row."""
_MOST_WAYS = 1 << 15
_WORTH_PRUNING = 256
"""So many groups repay the search for the access nodes of the columns that they meet."""
_WORK_PER_CELL = 3
"""The walk counts its work in sums of two vectors, each worth half a step of the search."""
_GROUPS_PER_BOUNDARY_NODE = 16
_STEPS_PER_PROFILE_CELL, _MATRIX_CELLS_PER_STEP = 7, 24

_GROUP = record(np.uint32, "n_nodes leader column bucket")
"""While a front's groups merge, those that stay know their `column` and their `bucket`."""
_WAY = record(np.uint32, "row length")


class Walk(NamedTuple):
    """Both `groups` and `stack` hold those of the fronts whose parent is still to come."""

    groups: Array
    stack: Array
    """A front's profiles are a row of `stride` cells for each node of its boundary."""
    table: Array
    """The same for all members of one front. Its columns are the children's groups, and then the
    members, of which those of the boundary count as no node."""
    tile: Array
    rows: Array
    """Where the nodes of a child's boundary have their rows in the table."""
    ways: Array
    """Some columns' access nodes, as rows of the tile, with the distances to them."""
    ends: Array
    """Where each of those columns' ways end."""
    sums: Array
    buckets: Array


class Ledger(NamedTuple):
    """Each node's sum of distances, and the size of its component."""

    credit: Array
    reach: Array
    follows: Array
    """Rows of a node that stepped down and its new leader, in order. The last row counts them."""


def expected_work(fronts: Array) -> float:
    """The steps of a search that take as long as these fronts, unless there are long rings."""
    boundary, size = fronts["n_boundary"], fronts["n_members"].astype(float)
    n_groups = np.minimum(fronts["n_nodes"], _GROUPS_PER_BOUNDARY_NODE * boundary)
    in_matrices = (size - boundary) @ (size * size) / _MATRIX_CELLS_PER_STEP
    return in_matrices + _STEPS_PER_PROFILE_CELL * (n_groups @ boundary)


def walk_for(fronts: Array, n_nodes: int, room: int, kind: type) -> Walk:
    """Arrays with enough cells of this kind if no groups merge, but with `room` at most."""
    widest, slack = int(fronts["n_members"].max()), 4 * _MARGIN
    n_cells = (n_nodes + slack) * widest + (widest + slack) * int(fronts["n_boundary"].sum())
    return Walk(
        np.empty(n_nodes + widest, _GROUP),
        np.empty(min(n_cells, room), kind),
        aligned(min((n_nodes + slack + 1) * widest + _MARGIN, room), kind),
        aligned(widest * ROW_LANES, kind),
        np.empty(widest, np.uint32),
        np.empty(_MOST_WAYS + widest, _WAY),
        np.empty(_MOST_WAYS + 1, np.uint32),
        np.zeros(ROW_LANES, f"u{2 * np.dtype(kind).itemsize}"),
        np.zeros(_BUCKETS_PER_GROUP * n_nodes, np.uint32),
    )


def ledger_for(n_nodes: int) -> Ledger:
    """An empty ledger."""
    credit, reach = np.zeros((2, n_nodes), np.int64)
    return Ledger(credit, reach, np.zeros((n_nodes + 1, 2), np.uint32))


@kernel
def mean_distance(
    fronts: Array,
    members: Array,
    matrices: Array,
    walk: Walk,
    ledger: Ledger | None,
    budget: int,
    stop: Array,
) -> float:
    """The mean distance of connected pairs, or `NO_ROOM` or `TOO_COSTLY`.

    Three times the longest distance in `matrices` must fit a cell, and that times the number of
    nodes must fit one of `walk.sums`.
    """
    total, pairs, owed_to_all, fronts[0].profiles = 0.0, 0.0, 0, _MARGIN
    for at in range(1, len(fronts)):
        front, child, before = fronts[at], fronts[at - 1], fronts[fronts[at].before]
        front.first_group = before.first_group + before.n_groups
        front.profiles = before.profiles + before.stride * before.n_boundary
        # Until they merge, the front's groups are all the columns of its table.
        front.n_groups = child.first_group + child.n_groups - front.first_group + front.n_members
        # An odd number of vectors spreads a column over the processor's cache.
        front.stride = (front.n_groups + 2 * _MARGIN) & -ROW_LANES | ROW_LANES
        if _MARGIN + front.stride * front.n_members > len(
            walk.table
        ) or front.profiles + front.stride * front.n_boundary > len(walk.stack):
            return NO_ROOM
        total += _add_members(front, members, matrices, walk, ledger)
        below = at - 1
        while below != front.before:
            child = fronts[below]
            distances, budget = _meet(child, front, members, matrices, walk, ledger, budget, stop)
            if budget < 0 or stop[0]:
                return TOO_COSTLY
            total, below = total + distances, child.before
        owed = _regroup(front, walk, ledger)
        total += np.float64(owed) * (front.reach - front.n_nodes)
        if ledger is not None:  # the offsets are owed to all but these groups
            owed_to_all += owed
            for group in range(front.first_group, front.first_group + front.n_groups):
                ledger.credit[walk.groups[group].leader] += -owed if front.parent else owed_to_all
            owed_to_all *= front.parent > 0
        if not front.parent:
            pairs, front.n_groups = pairs + front.reach * (front.reach - 1) / 2, 0
    if ledger is not None:
        for at in range(signed(ledger.follows[-1, 0]) - 1, -1, -1):
            ledger.credit[ledger.follows[at, 0]] += ledger.credit[ledger.follows[at, 1]]
    return total / pairs


@step
def _add_members(
    front: Record, members: Array, matrices: Array, walk: Walk, ledger: Ledger | None
) -> int:
    """Write the table's last columns. Returns the sum of the distances among the pivots."""
    first, end, total = front.n_boundary, front.n_members, 0
    for lane in range(end):
        row, written = front.matrix + lane * front.width, _MARGIN + lane * front.stride
        for at in range(0, end, ROW_LANES):
            store(walk.table, written + front.n_groups - end + at, load(matrices, row + at))
        group, distances = walk.groups[front.first_group + front.n_groups - end + lane], 0
        for other in range(first if lane >= first else end, end):
            distances += matrices[np.uint64(row + other)]
        group.n_nodes, total = lane >= first, total + distances
        if ledger is not None and lane >= first:
            node = group.leader = members[front.members + lane]
            ledger.credit[node] += distances
            ledger.reach[node] = front.reach
    return total >> 1


@step
def _meet(
    child: Record,
    front: Record,
    members: Array,
    matrices: Array,
    walk: Walk,
    ledger: Ledger | None,
    budget: int,
    stop: Array,
) -> tuple[float, int]:
    """Write the child's groups into the table, before the columns that are there so far.

    Returns the sum of the distances from its nodes to theirs, and what is left of the budget.
    """
    groups, stack, table, tile, rows, ways, ends, sums, _ = walk
    size, base, stride, total = child.n_boundary, front.first_group, front.stride, 0.0
    own, first_member = child.first_group - base, front.n_groups - front.n_members
    for at in range(size):
        rows[at] = _MARGIN + members[as_index(child.members + at)] * stride
    prunes, start = child.n_groups >= _WORTH_PRUNING, own + child.n_groups
    while start < front.n_groups and budget >= 0 and not stop[0]:
        end, n_ways = front.n_groups, size * (front.n_groups - start)
        if prunes:
            end = n_ways = 0
            while start + end < front.n_groups and n_ways < _MOST_WAYS:
                n_ways = _add_access_nodes(start + end, n_ways, child, matrices, walk)
                ends[as_index(end)], end = n_ways, end + 1
            end += start
        n_tiles = child.n_groups // ROW_LANES + 1
        budget -= n_tiles * (n_ways + _WORK_PER_CELL * (end - start))
        budget -= prunes * _WORK_PER_CELL * (end - start) * size + n_ways * size // ROW_LANES
        # From the last tile to the first, which may spill over columns that are yet to be written.
        for first in range(child.n_groups - ROW_LANES, -ROW_LANES, -ROW_LANES):
            for at in range(size):
                store(tile, at * ROW_LANES, load(stack, child.profiles + at * child.stride + first))
            distances, way = times(load(sums, 0), 0), as_index(0)
            for column in range(start, end):
                if prunes:
                    shortest = _through_some(tile, ways, way, ends[as_index(column - start)])
                    way = ends[as_index(column - start)]
                else:
                    shortest = _through_all(tile, table, column, rows, size)
                if column >= first_member:
                    store(table, _MARGIN + (column - first_member) * stride + own + first, shortest)
                other = groups[as_index(base + column)]
                distances = plus(distances, times(widened(shortest), other.n_nodes))
                if ledger is not None and other.n_nodes:
                    store(sums, 0, widened(shortest))
                    ledger.credit[other.leader] += int(_weighed(child, first, walk, None))
            store(sums, 0, distances)
            total += _weighed(child, first, walk, ledger)
        start = end
    return total, budget - _WORK_PER_CELL * child.n_groups * size


@step
def _through_all(tile: Array, table: Array, column: int, rows: Array, size: int) -> Vector:
    """The distances from a tile's groups to a column, by the best node of their boundary."""
    shortest = plus(load(tile, 0), table[np.uint64(column + rows[0])])
    for at in range(1, size):
        onwards = table[np.uint64(column + rows[at])]
        shortest = lesser(shortest, plus(load(tile, at * ROW_LANES), onwards))
    return shortest


@step
def _through_some(tile: Array, ways: Array, first: int, end: int) -> Vector:
    """The same by the best of the column's access nodes."""
    shortest = plus(load(tile, ways[first].row), ways[first].length)
    for at in range(as_index(first + 1), end):
        shortest = lesser(shortest, plus(load(tile, ways[at].row), ways[at].length))
    return shortest


@step
def _add_access_nodes(column: int, used: int, child: Record, matrices: Array, walk: Walk) -> int:
    """List those of a column in the child's boundary. Returns the number of ways so far."""
    table, rows, ways, size = walk.table, walk.rows, walk.ways, child.n_boundary
    by_another = walk.tile  # the column's distance to each node, by way of one listed so far
    for at in range(0, size, ROW_LANES):
        store(by_another, at, -1)
    end = used
    for lane in range(size):
        length, known = table[np.uint64(column + rows[lane])], by_another[lane]
        if length < known:
            row = child.matrix + lane * child.width
            for at in range(0, size, ROW_LANES):
                through = plus(load(matrices, row + at), length)
                store(by_another, at, lesser(load(by_another, at), through))
            way, by_another[lane] = ways[as_index(end)], known
            way.row, way.length, end = lane, length, end + 1
    for at in range(used, end):  # a later node may have made an earlier one needless
        way, new = ways[as_index(at)], ways[as_index(used)]
        used += way.length < by_another[way.row]
        new.row, new.length = way.row * ROW_LANES, way.length
    return used


@step
def _weighed(child: Record, first: int, walk: Walk, ledger: Ledger | None) -> float:
    """Add up `sums`, each for all the nodes of its group in a tile, and credit it to them."""
    total = 0.0
    for at in range(max(-first, 0), ROW_LANES):
        group, distances = walk.groups[as_index(child.first_group + first + at)], walk.sums[at]
        total += np.float64(distances) * group.n_nodes
        if ledger is not None:
            ledger.credit[group.leader] += signed(distances)
    return total


@step
def _regroup(front: Record, walk: Walk, ledger: Ledger | None) -> int:
    """Turn the table's columns into profiles, and put one of each kind on the stack.

    Returns the sum of what was taken off the nodes' distances. Two profiles may share a bucket and
    so hide each other, which only leaves a merge for later.
    """
    groups, stack, table, offsets, _, _, _, hashes, buckets = walk
    base, stride, n_columns, n_groups, owed = front.first_group, front.stride, front.n_groups, 0, 0
    end, n_buckets = _MARGIN + front.n_boundary * stride, _BUCKETS_PER_GROUP * n_columns
    for column in range(n_columns):
        lane, group = as_index(column & ROW_LANES - 1), groups[as_index(base + column)]
        if not lane:
            _take_off_offsets(_MARGIN + column, end, stride, table, offsets, hashes)
        if not group.n_nodes:
            continue
        offset = signed(offsets[lane]) * (end > _MARGIN)
        owed += offset * group.n_nodes
        bucket = as_index(signed(as_index(hashes[lane])) * n_buckets >> 32)
        alike = groups[as_index(base + min(signed(buckets[bucket]), n_groups))]
        differs, row = (buckets[bucket] >= n_groups) | (alike.bucket != bucket), _MARGIN
        while row < end and not differs:
            differs = table[np.uint64(row + column)] != table[np.uint64(row + alike.column)]
            row += stride
        if ledger is not None:
            ledger.credit[group.leader] += offset * (front.reach - front.n_nodes)
        if differs:
            new = groups[as_index(base + n_groups)]
            new.n_nodes, new.leader = group.n_nodes, group.leader
            new.column, new.bucket, buckets[bucket] = column, bucket, n_groups
            n_groups += 1
        else:
            alike.n_nodes += group.n_nodes
            if ledger is not None:
                _step_down(group.leader, alike.leader, ledger)
    front.n_groups, shift = n_groups, front.profiles - _MARGIN
    for row in range(_MARGIN, end, stride):
        for at in range(n_groups):
            column = groups[np.uint64(base + at)].column
            stack[np.uint64(shift + row + at)] = table[np.uint64(row + column)]
    return owed


@step
def _take_off_offsets(
    first: int, end: int, stride: int, table: Array, taken: Array, hashes: Array
) -> None:
    """Turn one vector of columns into profiles, and write what was `taken` off, and `hashes`."""
    offsets = load(table, first)
    digests = times(widened(offsets), 0)
    for at in range(first, end, stride):
        offsets = lesser(offsets, load(table, at))
    for at in range(first, end, stride):
        profiles = minus(load(table, at), offsets)
        store(table, at, profiles)
        digests = times(plus(digests, widened(profiles)), _MIXER)
    store(taken, 0, offsets)
    store(hashes, 0, digests)


@step
def _step_down(leader: int, successor: int, ledger: Ledger) -> None:
    at = ledger.follows[-1, 0]
    ledger.credit[leader] -= ledger.credit[successor]
    ledger.follows[at, 0], ledger.follows[at, 1], ledger.follows[-1, 0] = leader, successor, at + 1
