"""Limited penetrable visibility: a line of sight may be blocked by up to L points.

Both kernels write rows of (earlier point, later point, points that block).

Horizontal: a point stays on a stack until L + 1 later ones have reached its height. A new point
sees all that it passes on the stack, up to the (L + 1)-th that is at least as high as itself.

Natural: a new point j keeps the L + 1 points that rise highest in its view. It next sees the
first point above the ray through the lowest of them, k. Only the other L can lie between that
point and k above the ray, so it is in k's own list. That list is grouped by the number of
blockers, since points with equally many rise in k's view and can be bisected.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista.graphs.edges.density import WHY_DENSE, fewest_edges
from tsvista.graphs.edges.growing import check_edge_count, grown_edges
from tsvista.graphs.edges.natural import EXPECTED_PER_POINT
from tsvista.graphs.edges.sight import ErrorBound, Terrain, clears, error_bound_in

_WHY_PENETRABLE = "each point sees at least `penetrable` + 1 others on either side"
_LOOKED_AT_FIRST = 3


def penetrable_horizontal_edges(y: Floats, limit: int) -> Ints:
    """The edges of one row with at most `limit` blockers, and how many each has."""
    sights = _sights(len(y), limit)
    stack = np.empty((len(y) + 1, 2), np.uint32)
    return grown_edges(
        _add_horizontal,
        (y, sights, stack),
        expected=2 * sights * len(y),
        headroom=len(y),
        reason=_WHY_PENETRABLE,
        columns=3,
    )


def penetrable_natural_edges(terrain: Terrain, limit: int) -> Ints:
    """The edges of one row with at most `limit` blockers, and how many each has."""
    length = len(terrain.times)
    sights = _sights(length, limit)
    groups = np.empty(length * sights + 1, np.uint32)
    scratch = np.empty(sights + 1, np.uint32), np.empty((length, 2), np.uint32)
    return grown_edges(
        _add_natural,
        (*terrain, groups, *scratch),
        expected=min(EXPECTED_PER_POINT * sights, length) * length,
        headroom=length,
        reason=WHY_DENSE,
        fewest=lambda: fewest_edges(terrain),
        columns=3,
    )


def _sights(length: int, limit: int) -> int:
    """The blockers that end a line of sight."""
    sights = min(limit + 1, length)
    check_edge_count(sights * length - sights * (sights + 1) // 2, _WHY_PENETRABLE)
    return sights


@kernel
def _add_horizontal(
    y: Floats, sights: int, stack: Array, edges: Ints, done: Ints, pause: int, stop: Array
) -> None:
    """A row of the stack is a point and its blockers so far. The last row keeps the depth."""
    j, count = done[0], np.uint64(done[1])
    depth, one = np.uint64(stack[-1, 0] if j else 0), np.uint64(1)
    while j < len(y) and np.int64(count) <= pause:
        height, at, as_high = y[j], depth, 0
        while at > 0 and as_high < sights:
            at -= one
            i, blockers = stack[at, 0], stack[at, 1]
            edges[count, 0], edges[count, 1] = i, j
            edges[count, 2] = max(blockers, as_high)
            count += one
            stack[at, 1] = blockers + (y[i] <= height)
            as_high += y[i] >= height
        kept = at
        for passed in range(at, depth):
            i, blockers = stack[passed, 0], stack[passed, 1]
            stack[kept, 0], stack[kept, 1] = i, blockers
            kept += np.uint64(blockers < sights)
        stack[kept, 0], stack[kept, 1] = j, 0
        j, depth = j + 1, kept + one
    done[0], done[1], stack[-1, 0] = j, count, depth


@kernel
def _add_natural(
    heights: Floats,
    t: Floats,
    errors: Floats,
    groups: Array,
    highest: Array,
    seen: Array,
    edges: Ints,
    done: Ints,
    pause: int,
    stop: Array,
) -> None:
    """Point j's edges with b blockers begin at row `groups[j * sights + b]`."""
    y, error, sights = heights[0], error_bound_in(errors, 0), len(highest) - 1
    j, count = done[0], done[1]
    groups[0] = 0
    while j < len(y) and count <= pause and not stop[0]:
        i, n_seen = j - 1, 0
        while i >= 0:
            seen[n_seen, 0] = i
            seen[n_seen, 1] = _rank(y, t, error, highest, min(n_seen, sights), i, j)
            n_seen += 1
            if n_seen < sights:
                i -= 1
            else:
                k = highest[sights - 1]
                i = _next_above(y, t, error, edges, groups[k * sights :], sights, i, k, j)
        _write_grouped(seen[:n_seen], j, groups[j * sights :][: sights + 1], edges)
        j, count = j + 1, count + n_seen
    done[0], done[1] = j, count


@step
def _rank(
    y: Floats, t: Floats, error: ErrorBound, highest: Array, size: int, i: int, j: int
) -> int:
    """Put point i in its place among the highest in j's view, and return how many block it."""
    at = min(size, len(highest) - 2)
    while at > 0 and clears(y, t, error, np.uint32(i), highest[at - 1], np.uint32(j)):
        highest[at] = highest[at - 1]
        at -= 1
    highest[at] = i
    return at


@step
def _next_above(
    y: Floats,
    t: Floats,
    error: ErrorBound,
    edges: Ints,
    groups: Array,
    sights: int,
    last: int,
    k: int,
    j: int,
) -> int:
    """The nearest point before `last` that is above the ray from j through k, or -1."""
    for i in range(last - 1, max(last - 1 - _LOOKED_AT_FIRST, -1), -1):
        if clears(y, t, error, np.uint32(i), k, np.uint32(j)):
            return i
    nearest, one = -1, np.uint32(1)
    for blockers in range(sights):
        low, high = np.uint64(groups[blockers]), np.uint64(groups[blockers + 1])
        probe = high - one
        while low < high:
            i = edges[probe, 0]
            if i < last and clears(y, t, error, np.uint32(i), k, np.uint32(j)):
                nearest, high = max(nearest, i), probe
            else:
                low = probe + one
            probe = (low + high) >> one
    return nearest


@step
def _write_grouped(seen: Array, j: int, groups: Array, edges: Ints) -> None:
    """A counting sort by blockers. Each group's cursor stops where the next group begins."""
    cursors, start = groups[1:], groups[0]
    for blockers in range(len(cursors)):
        cursors[blockers] = 0
    for at in range(len(seen)):
        cursors[seen[at, 1]] += 1
    for blockers in range(len(cursors)):
        cursors[blockers], start = start, start + cursors[blockers]
    for at in range(len(seen)):
        row = cursors[seen[at, 1]]
        edges[row, 0], edges[row, 1], edges[row, 2] = seen[at, 0], j, seen[at, 1]
        cursors[seen[at, 1]] += 1
