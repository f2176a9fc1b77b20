"""Horizontal visibility of a long series, several times faster and in the same order of edges.

The plain pass loses its time to branches that no processor can predict. Without branches each
step waits for the one before it, so four stretches ("lanes") advance in one loop. Each lane starts
behind a wall of infinite height. A point that sees the wall tops all before it in its lane, and
looks on into earlier lanes when the lanes are joined.
"""

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints
from tsvista._base.compile import kernel, step

_LANES = 4
_LANE = 504  # points; all lanes fit in the nearest caches, and at different offsets in them
_STEPS = 2 * _LANE  # a point is pushed once and popped at most once
_SLOT = _STEPS + 3  # the wall, the points, and level ground for a lane that finishes early
BLOCK = _LANES * _LANE

_ONE = np.uint64(1)
_HALF = np.uint64(32)


@kernel
def add_whole_blocks(y: Floats, stack: Array, edges: Ints, count: int) -> tuple[int, int, int]:
    """Add the edges within the first whole blocks. Return the points done, depth and count."""
    heights = np.empty(_LANES * _SLOT)
    behind = np.empty(_LANES * _SLOT, np.uint32)
    sights = np.empty((_STEPS, _LANES), np.uint64)
    for at in range(len(heights)):
        heights[at], behind[at] = np.inf if at % _SLOT == 0 else -np.inf, 0
    done, depth = np.int64(0), np.int64(0)
    while done + BLOCK <= len(y):
        for lane in range(_LANES):
            source, slot = y[done + lane * _LANE :], heights[lane * _SLOT + 1 :]
            for at in range(_LANE):
                slot[at] = source[at]
        _run_lanes(heights, behind, sights)
        for lane in range(_LANES):
            shift = done - 1 - lane * _SLOT
            depth, count = _join(y, sights, lane, shift, stack, depth, edges, count)
            depth = _push_survivors(behind, lane * _SLOT, shift, stack, depth)
            done += _LANE
    return done, depth, count


@step
def _run_lanes(heights: Floats, behind: Array, sights: Array) -> None:
    """A lane's state is the edge that it has found: a new point, and the one that it looks at."""
    a, b, c, d = np.uint64(0), np.uint64(_SLOT), np.uint64(2 * _SLOT), np.uint64(3 * _SLOT)
    new_a, new_b, new_c, new_d = a + _ONE, b + _ONE, c + _ONE, d + _ONE
    for at in range(_STEPS):
        sights[at, 0], a, new_a = _advance(heights, behind, a, new_a)
        sights[at, 1], b, new_b = _advance(heights, behind, b, new_b)
        sights[at, 2], c, new_c = _advance(heights, behind, c, new_c)
        sights[at, 3], d, new_d = _advance(heights, behind, d, new_d)


@step
def _advance(heights: Floats, behind: Array, i: int, j: int) -> tuple[int, int, int]:
    """`behind` links each point to the nearest higher one before it, and so is the stack."""
    old, new, further = heights[i], heights[j], np.uint64(behind[i])
    behind[j] = further if old == new else i
    tops = old < new
    return i | j << _HALF, further if tops else j, j + np.uint64(not tops)


@step
def _join(
    y: Floats,
    sights: Array,
    lane: int,
    shift: int,
    stack: Array,
    depth: int,
    edges: Ints,
    count: int,
) -> tuple[int, int]:
    wall = lane * _SLOT
    for at in range(_STEPS):
        i, j = np.uint32(sights[at, lane]), np.uint32(sights[at, lane] >> _HALF)
        if j > wall + _LANE:
            break
        if i == wall:
            depth, count = look_back(y, j + shift, stack, depth, edges, count)
        else:
            edges[np.uint64(count), 0], edges[np.uint64(count), 1] = i + shift, j + shift
            count += 1
    return depth, count


@step
def _push_survivors(behind: Array, wall: int, shift: int, stack: Array, depth: int) -> int:
    bottom, point = depth, wall + _LANE
    while point != wall:
        stack[depth] = point + shift
        depth, point = depth + 1, behind[point]
    for at in range((depth - bottom) // 2):
        stack[bottom + at], stack[depth - 1 - at] = stack[depth - 1 - at], stack[bottom + at]
    return depth


@step
def look_back(
    y: Floats, j: int, stack: Array, depth: int, edges: Ints, count: int
) -> tuple[int, int]:
    """Join point j to the stacked points that it sees, and pop those that it hides."""
    height = y[np.uint64(j)]
    while depth > 0:
        i = stack[np.uint64(depth - 1)]
        edges[np.uint64(count), 0], edges[np.uint64(count), 1] = i, j
        count += 1
        if y[i] >= height:
            return depth - (y[i] == height), count
        depth -= 1
    return depth, count
