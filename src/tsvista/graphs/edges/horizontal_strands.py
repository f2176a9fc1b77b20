"""Horizontal visibility of a long series, several times faster and in the same order of edges.

The plain pass loses its time to branches that no processor can predict. Without branches each step
waits for the one before it, so four stretches ("strands") advance in one loop. Each strand starts
behind a wall of infinite height. A point that sees the wall tops all before it in its strand, and
looks on into earlier strands when the strands are joined.
"""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed

_STRANDS = 4
_STRAND = 504  # points; all strands fit in the nearest caches, and at different offsets in them
_STEPS = 2 * _STRAND  # a point is pushed once and popped at most once
_SLOT = _STEPS + 3  # the wall, the points, and level ground for a strand that finishes early
BLOCK = _STRANDS * _STRAND
_STEPS_PER_TURN = 40

_ONE = np.uint64(1)
_TOP = 2**63 - 1


@kernel
def add_edges_in_strands(y: Floats, stack: Array, edges: Ints) -> int:
    """Write the edges of `y`, and return their count."""
    heights = np.empty(_STRANDS * _SLOT, np.int64)
    behind = np.zeros(_STRANDS * _SLOT, np.uint32)
    sights = np.empty((_STRANDS, _STEPS, 2), np.int32)
    for at in range(len(heights)):
        heights[at] = -_TOP
    for strand in range(_STRANDS):
        heights[strand * _SLOT] = _TOP
    depth = count = 0
    for start in range(0, len(y), BLOCK):
        block = y[start : start + BLOCK]
        if len(block) < BLOCK or _is_smooth(block[:_STRAND]):
            depth, count = add_stretch(y, start, start + len(block), stack, depth, edges, count)
            continue
        for strand in range(_STRANDS):
            source, slot = block[strand * _STRAND :], heights[strand * _SLOT + 1 :]
            for at in range(_STRAND):
                slot[at] = _ordinal(source[at])
        _run_strands(heights, behind, sights)
        for strand in range(_STRANDS):
            shift = start + strand * (_STRAND - _SLOT) - 1
            depth, count = _join(y, sights, strand, shift, stack, depth, edges, count)
            depth = _push_survivors(behind, strand * _SLOT, shift, stack, depth)
    return count


@step
def _is_smooth(y: Floats) -> bool:
    """Whether the series turns so seldom that the plain pass is predictable, and so faster."""
    turns_of_rise, turns_of_fall = 0, 0
    for at in range(len(y) - 2):
        turns_of_rise += (y[at] < y[at + 1]) != (y[at + 1] < y[at + 2])
        turns_of_fall += (y[at] > y[at + 1]) != (y[at + 1] > y[at + 2])
    return min(turns_of_rise, turns_of_fall) * _STEPS_PER_TURN < len(y)


@step
def _ordinal(value: float) -> int:
    """An integer in the order of the doubles, which compares sooner than they do."""
    bits: Any = np.float64(value).view(np.int64)
    return bits if bits >= 0 else -(bits & _TOP)


@step
def _run_strands(heights: Ints, behind: Array, sights: Array) -> None:
    """A strand's state is the edge that it has found: a new point, and the one that it looks at."""
    a, b, c, d = np.uint64(0), np.uint64(_SLOT), np.uint64(2 * _SLOT), np.uint64(3 * _SLOT)
    new_a, new_b, new_c, new_d = a + _ONE, b + _ONE, c + _ONE, d + _ONE
    for at in range(_STEPS):
        sights[0, at, 0], sights[0, at, 1] = a, new_a
        a, new_a = _advance(heights, behind, a, new_a)
        sights[1, at, 0], sights[1, at, 1] = b, new_b
        b, new_b = _advance(heights, behind, b, new_b)
        sights[2, at, 0], sights[2, at, 1] = c, new_c
        c, new_c = _advance(heights, behind, c, new_c)
        sights[3, at, 0], sights[3, at, 1] = d, new_d
        d, new_d = _advance(heights, behind, d, new_d)


@step
def _advance(heights: Ints, behind: Array, i: np.uint64, j: np.uint64) -> tuple[Any, Any]:
    """`behind` links each point to the nearest higher one before it, and so is the stack."""
    old, new, further = heights[i], heights[j], np.uint64(behind[i])
    behind[j] = further if old == new else i
    tops = old < new
    return further if tops else j, j + np.uint64(not tops)


@step
def _join(
    y: Floats,
    sights: Array,
    strand: int,
    shift: int,
    stack: Array,
    depth: int,
    edges: Ints,
    count: int,
) -> tuple[int, int]:
    wall = strand * _SLOT
    for at in range(_STEPS):
        i, j = sights[strand, at, 0], sights[strand, at, 1]
        if j > wall + _STRAND:
            break
        if i == wall:
            depth, count = _look_back(y, j + shift, stack, depth, edges, count)
        else:
            edges[np.uint64(count), 0], edges[np.uint64(count), 1] = i + shift, j + shift
            count += 1
    return depth, count


@step
def _push_survivors(behind: Array, wall: int, shift: int, stack: Array, depth: int) -> int:
    bottom, point = depth, wall + _STRAND
    while point != wall:
        stack[depth] = point + shift
        depth, point = depth + 1, behind[point]
    for at in range((depth - bottom) // 2):
        stack[bottom + at], stack[depth - 1 - at] = stack[depth - 1 - at], stack[bottom + at]
    return depth


@step
def _look_back(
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


@step
def add_stretch(
    y: Floats, start: int, stop: int, stack: Array, depth: int, edges: Ints, count: int
) -> tuple[int, int]:
    """The plain pass over some steps. Return the stack's new depth, and the new count.

    The latest point always sees the next, and goes on the stack only if it is the higher.
    """
    depth, count = _look_back(y, start, stack, depth, edges, count)
    for j in range(as_index(start + 1), as_index(stop)):
        latest = as_index(j - 1)
        edges[np.uint64(count), 0], edges[np.uint64(count), 1] = latest, j
        count += 1
        if y[latest] < y[j]:
            depth, count = _look_back(y, signed(j), stack, depth, edges, count)
        else:
            stack[np.uint64(depth)] = latest
            depth += y[latest] > y[j]
    stack[np.uint64(depth)] = stop - 1
    return depth + 1, count
