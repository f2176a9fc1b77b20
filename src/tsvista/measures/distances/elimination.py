"""Taking a graph apart node by node, fewest neighbours first, into a tree of fronts.

Removed nodes that touch each other form a *region*, and the nodes next to it are its *boundary*:
every path out of the region passes one of them. Removing a node joins it and the regions next to it
into one. Its degree is the size of that new boundary, which stays small in visibility graphs.

A run of removals is a *front*: its *pivots*, and the boundary after the last of them. That boundary
lies within the front above it. Fronts are made large enough to fill vectors.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.kernels.records import Record, record
from tsvista.measures.distances.simd import ROW_LANES

NOWHERE = 0xFFFFFFFF
NO_ROOM, TOO_COSTLY = -1, -2

_HIGHEST_FIRST_LIMIT = 8
_SWEEPS_PER_DOUBLING = 12
_SHALLOW_BITS = 5
_FEWEST_PIVOTS = 12
_STEPS_PER_ENTRY, _CELLS_PER_STEP = 3, 8

_NODE = record(np.uint32, "leader top mark first n_listed least_degree")
"""Regions are a union-find forest by `leader`, whose roots know the region's last removal, `top`.
A node that is left lists its neighbours, or the regions that they have become part of."""
_REMOVAL = record(np.uint32, "node boundary degree parent n_nodes depth n_pivots n_fronts front")
"""`n_pivots` counts those of its front so far, and is 0 once the parent has taken them over."""
_FRONT = record(
    np.int64,
    "parent before n_nodes reach members n_boundary n_members width matrix "
    "first_group n_groups profiles stride",
)


class Tree(NamedTuple):
    """Fronts in postorder, after an empty one that is the parent of each root."""

    fronts: Array
    """A subtree follows the front `before` it, and has `n_nodes` of the `reach` nodes of its
    component. Its `width` is whole vectors.
    The fields from `matrix` on are for `fronts` and `separators` to fill."""
    members: Array
    """From each front's `members` on: its boundary, and then its pivots, last removed first."""


class _Remaining(NamedTuple):
    nodes: Array
    removals: Array
    lists: Array
    regions: Array
    entries: Array
    """Each removal's boundary."""


def tree_of_fronts(
    starts: Array, targets: Array, room: int, budget: int, stop: Array
) -> Tree | int:
    """Take one graph apart. Gives `NO_ROOM` if its boundaries need over `room` entries.

    Gives `TOO_COSTLY` once the fronts are sure to exceed the budget, in steps of a search.
    """
    n = len(starts) - 1
    alive, regions = np.empty((2, n), np.uint32)
    left = _Remaining(
        np.empty(n, _NODE),
        np.empty(n, _REMOVAL),
        targets[starts[0] : starts[n]].copy(),
        regions,
        np.empty(room + n, np.uint32),
    )
    first_limit = min(len(left.lists) // n + 2, _HIGHEST_FIRST_LIMIT)
    n_fronts, n_members = _eliminate(starts, left, alive, first_limit, budget, stop)
    if n_fronts < 0:
        return n_fronts
    tree = Tree(np.zeros(n_fronts + 1, _FRONT), np.empty(n_members, np.uint32))
    _plant(left.removals, left.entries, *tree)
    tree.fronts["width"] = -(-tree.fronts["n_members"] // ROW_LANES) * ROW_LANES
    return tree


@kernel
def _eliminate(
    starts: Array, left: _Remaining, alive: Array, limit: int, budget: int, stop: Array
) -> tuple[int, int]:
    """Sweep over the nodes that are left, with a rising limit on the degree.

    Returns the number of fronts and of their members.
    """
    n = n_alive = len(alive)
    for v in range(n):
        node = left.nodes[v]
        node.leader = alive[v] = v
        node.top, node.mark, node.first = NOWHERE, 0, starts[v] - starts[0]
        node.n_listed = node.least_degree = starts[v + 1] - starts[v]
    used, mark, rank, n_fronts, n_members = 0, 0, 0, 0, n
    while n_alive:
        kept = 0
        for at in range(n_alive):
            v = alive[at]
            node = left.nodes[v]
            if node.least_degree <= limit:
                if used + n >= len(left.entries):
                    return NO_ROOM, 0
                if budget < 0 or mark == NOWHERE or stop[0]:
                    return TOO_COSTLY, 0
                mark += 1
                degree, n_regions, depth = _survey(v, mark, used, left)
                budget -= _STEPS_PER_ENTRY * (degree + signed(node.n_listed))
                if node.least_degree <= limit:
                    own = left.removals[as_index(rank)]
                    own.node, own.boundary, own.degree, own.depth = v, used, degree, depth + 1
                    n_closed, n_bounding = _remove(own, rank, n_regions, left)
                    n_fronts, n_members = n_fronts + n_closed, n_members + n_bounding
                    budget -= degree * degree // _CELLS_PER_STEP
                    used, rank = used + degree, rank + 1
                    continue
            alive[as_index(kept)], kept = v, kept + 1
        n_alive, limit = kept, limit + 1 + limit // _SWEEPS_PER_DOUBLING
    return n_fronts, n_members


@step
def _survey(v: int, mark: int, used: int, left: _Remaining) -> tuple[int, int, int]:
    """List the regions next to v, and from `used` on the boundary that removing it would leave.

    Returns the sizes of the two, and the depth of the tree under v.
    """
    nodes, removals, lists, regions, entries = left
    own, end, n_regions, depth = nodes[v], as_index(used), as_index(0), 0
    own.mark, kept = mark, own.first
    for at in range(own.first, as_index(own.first + own.n_listed)):
        u = nodes[nodes[lists[at]].leader].leader
        while nodes[u].leader != u:
            u = nodes[u].leader
        other = nodes[u]
        is_new, is_left, other.mark = other.mark != mark, other.top == NOWHERE, mark
        lists[kept] = entries[end] = regions[n_regions] = u
        kept, end = as_index(kept + is_new), as_index(end + (is_new & is_left))
        n_regions = as_index(n_regions + (is_new > is_left))
    own.n_listed = kept - own.first
    for region in range(n_regions):
        top = removals[nodes[regions[region]].top]
        depth = max(depth, signed(top.depth))
        for at in range(top.boundary, as_index(top.boundary + top.degree)):
            u = entries[end] = entries[at]
            other = nodes[u]
            end, other.mark = as_index(end + (other.mark != mark)), mark
    # A deep tree may be a long stretch of a ring, whose groups would be carried through every
    # front. Such a node waits, so that stretches grow side by side.
    handicap = 0
    while depth >> _SHALLOW_BITS + handicap:
        handicap += 1
    own.least_degree = end - used + handicap
    return end - used, signed(n_regions), depth


@step
def _remove(own: Record, rank: int, n_regions: int, left: _Remaining) -> tuple[int, int]:
    """Returns the number of fronts that are now complete, and of their boundaries' nodes."""
    nodes, removals, _, regions, entries = left
    leader, degree, largest = own.node, signed(own.degree), 0
    n_nodes, n_pivots, n_fronts, n_closed, n_bounding = 1, 1, 1, signed(degree == 0), 0
    enough = _FEWEST_PIVOTS + degree // 2
    for region in range(as_index(n_regions)):
        root = regions[region]
        child = removals[nodes[root].top]
        leader = root if child.n_nodes > largest else leader
        largest, n_nodes = max(largest, signed(child.n_nodes)), n_nodes + child.n_nodes
        joins = signed((child.n_pivots < enough) & (n_pivots < 3 * enough))
        n_pivots, n_fronts = n_pivots + joins * child.n_pivots, n_fronts + child.n_fronts - joins
        n_closed, n_bounding = n_closed + 1 - joins, n_bounding + (1 - joins) * child.degree
        child.parent, child.n_pivots = rank, (1 - joins) * child.n_pivots
    for region in range(as_index(n_regions)):
        nodes[regions[region]].leader = leader
    nodes[own.node].leader, nodes[leader].top = leader, rank
    own.parent, own.n_nodes, own.n_pivots, own.n_fronts = NOWHERE, n_nodes, n_pivots, n_fronts
    for at in range(own.boundary, as_index(own.boundary + degree)):
        other = nodes[entries[at]]
        other.least_degree = max(signed(other.least_degree), degree) - 1
    return n_closed, n_bounding


@kernel
def _plant(removals: Array, entries: Array, fronts: Array, members: Array) -> None:
    """From the top down, each subtree takes the last free places in its parent's range."""
    used, fronts[0].before = 0, len(fronts) - 1
    for rank in range(len(removals) - 1, -1, -1):
        own = removals[as_index(rank)]
        at = 0 if own.parent == NOWHERE else signed(removals[own.parent].front)
        if own.n_pivots:
            parent, front = fronts[at], fronts[fronts[at].before]
            front.parent, front.reach = at, parent.reach if at else own.n_nodes
            at, parent.before = parent.before, parent.before - own.n_fronts
            front.before = at - 1
            front.n_nodes, front.members = own.n_nodes, used
            front.n_members = front.n_boundary = own.degree
            for lane in range(own.degree):
                members[as_index(used + lane)] = entries[as_index(own.boundary + lane)]
            used += own.degree + own.n_pivots
        own.front, front = at, fronts[as_index(at)]
        members[as_index(front.members + front.n_members)] = own.node
        front.n_members += 1
