"""The distances among the members of each front, as in a multifrontal solver with min and plus.

Going up the tree, each pivot leaves shortcuts between the members before it, and a front hands
those among its boundary to its parent. Coming down, a front is given the true distances among its
boundary, and each pivot's way to an earlier member begins with a shortcut to one of them.

A member's place in its front is its *lane*. A front's matrix has a row of `width` cells for each.
"""

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.kernels.records import Record
from tsvista.measures.distances.elimination import NOWHERE
from tsvista.measures.distances.simd import ROW_LANES, lesser, load, plus, store


@kernel
def fill_matrices(
    starts: Array,
    targets: Array,
    fronts: Array,
    members: Array,
    lanes: Array,
    matrices: Array,
    far: int,
    stop: Array,
) -> int:
    """Returns the longest distance, or `far` if that is less. Twice `far` must fit a cell.

    Each boundary's nodes, in `members`, become their lanes in the parent.
    """
    used, longest = 0, 0
    for at in range(1, len(fronts)):
        front = fronts[at]
        front.matrix, used = used, used + front.n_members * front.width
        for cell in range(front.matrix, used, ROW_LANES):
            store(matrices, cell, far)
        for lane in range(front.n_members):
            lanes[members[as_index(front.members + lane)]] = lane
        child = at - 1
        while child != front.before:
            _take_shortcuts(fronts[child], front, members, lanes, matrices)
            child = fronts[child].before
        for pivot in range(front.n_members - 1, front.n_boundary - 1, -1):
            v, row = members[as_index(front.members + pivot)], front.matrix + pivot * front.width
            for edge in range(starts[v], starts[as_index(v + 1)]):  # the diagonal takes the rest
                matrices[np.uint64(row + min(signed(lanes[targets[edge]]), pivot))] = 1
            lanes[v] = NOWHERE
            _leave_shortcuts(pivot, front.matrix, front.width, matrices)
            if stop[0]:
                return far
    for at in range(len(fronts) - 1, 0, -1):
        front = fronts[at]
        _take_distances(fronts[front.parent], front, members, matrices)
        for pivot in range(front.n_boundary, front.n_members):
            longest = max(longest, _find_distances(pivot, front.matrix, front.width, matrices))
            if stop[0]:
                return far
    return longest


@step
def _take_shortcuts(
    child: Record, front: Record, members: Array, lanes: Array, cells: Array
) -> None:
    """On the way up, only the cells under the diagonal count."""
    matrix, width, first = front.matrix, front.width, child.members
    for one in range(child.n_boundary):
        a = members[as_index(first + one)] = signed(lanes[members[as_index(first + one)]])
        row = child.matrix + one * child.width
        for two in range(one):
            b = signed(members[np.uint64(first + two)])
            cell = np.uint64(matrix + max(a, b) * width + min(a, b))
            cells[cell] = min(signed(cells[cell]), signed(cells[np.uint64(row + two)]))


@step
def _leave_shortcuts(pivot: int, matrix: int, width: int, cells: Array) -> None:
    own = matrix + pivot * width
    for first in range(0, pivot, ROW_LANES):
        onwards, cell = load(cells, own + first), matrix + first * width + first
        for lane in range(first, pivot):
            through = plus(onwards, cells[np.uint64(own + lane)])
            store(cells, cell, lesser(load(cells, cell), through))
            cell += width


@step
def _take_distances(parent: Record, front: Record, members: Array, cells: Array) -> None:
    first, n_boundary = front.members, front.n_boundary
    for one in range(n_boundary):
        given = parent.matrix + members[as_index(first + one)] * parent.width
        row = front.matrix + one * front.width
        for two in range(n_boundary):
            cells[np.uint64(row + two)] = cells[np.uint64(given + members[np.uint64(first + two)])]


@step
def _find_distances(pivot: int, matrix: int, width: int, cells: Array) -> int:
    """Fill the pivot's row and column up to the diagonal. Returns the longest of them."""
    own, longest = matrix + pivot * width, 0
    for first in range(0, pivot, ROW_LANES):
        shortest, cell = load(cells, own + first), matrix + first
        for lane in range(pivot):
            shortest = lesser(shortest, plus(load(cells, cell), cells[np.uint64(own + lane)]))
            cell += width
        store(cells, own + first, shortest)
    for lane in range(pivot):
        distance = cells[np.uint64(matrix + lane * width + pivot)] = cells[np.uint64(own + lane)]
        longest = max(longest, signed(distance))
    cells[np.uint64(own + pivot)] = 0
    return longest
