"""Natural and cross-natural visibility, in time that grows with the edges found.

Each point's earlier neighbours are listed nearest first, so they rise in its view. A new point j
sees j - 1. If it sees k, the next point that it sees is the first to rise above the ray from j
through k. All between lie under that ray, so this point sees k, and is found in k's own list.
On even steps the walk starts beyond the nearest points, which `near_sight` settles.

Cross edges are blocked by the maximum of two channels. The same walk, from either channel's
height at j, passes every step at which the other channel could be seen.
"""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.edges.density import WHY_DENSE, fewest_edges
from tsvista.graphs.edges.growing import (
    BYTES_TO_HOLD,
    BYTES_TO_MEASURE,
    allocate_edges,
    grown_edges,
)
from tsvista.graphs.edges.near_sight import SPARE_EDGES, add_near_edges, look_back
from tsvista.graphs.edges.sight import (
    ErrorBound,
    Step,
    Terrain,
    clears_at,
    error_bound_in,
    pair_terrain,
    terrain_of,
)
from tsvista.graphs.scaling import Scaled
from tsvista.graphs.storage.batches import EdgeLists

EXPECTED_PER_POINT = 24
_BLOCK = 256
_ONE = np.uint32(1)


def natural_edges(rows: Floats, times: Floats | None = None) -> EdgeLists:
    """The natural visibility graph of each row."""
    edges, firsts = earlier_neighbours(terrain_of(rows, times), BYTES_TO_MEASURE)
    return EdgeLists(edges, frozen(firsts[:: rows.shape[1]], np.int64))


def cross_natural_edges(rows: Scaled, pairs: Ints, times: Floats | None = None) -> EdgeLists:
    """The cross edges of each pair of rows, from step i of the first to node T + j."""
    both, upper = pair_terrain(rows, pairs, times)
    lists, firsts = earlier_neighbours(upper, 2 * BYTES_TO_MEASURE)
    edges = allocate_edges(2 * len(lists) + 1, WHY_DENSE)
    starts = np.zeros(len(pairs) + 1, np.int64)
    arguments = (both, *upper, lists, firsts, edges, starts)
    run_stoppable(_each_pair, *arguments, brief=len(lists) < 5_000_000)
    return EdgeLists(frozen(edges[: starts[-1]]), frozen(starts))


def earlier_neighbours(terrain: Terrain, bytes_per_edge: int = BYTES_TO_HOLD) -> tuple[Ints, Array]:
    """All rows' edges, and where those that end at each point begin."""
    n_points = terrain.heights.size
    firsts = np.empty(n_points + 1, np.uint32)
    edges = grown_edges(
        _each_row,
        (*terrain, firsts),
        expected=EXPECTED_PER_POINT * n_points,
        headroom=len(terrain.times) + SPARE_EDGES,
        reason=WHY_DENSE,
        bytes_per_edge=bytes_per_edge,
        fewest=lambda: fewest_edges(terrain),
    )
    return edges, firsts


@kernel
def _each_row(
    heights: Floats,
    times: Floats,
    errors: Floats,
    firsts: Array,
    edges: Ints,
    done: Ints,
    pause: int,
    stop: Array,
) -> None:
    length, count = len(times), done[1]
    sights = np.zeros(min(length, _BLOCK), np.int64)
    scratch = np.empty((2, len(sights)))
    firsts[0] = 0
    for row in range(done[0] // length, len(heights)):
        y, error, first = heights[row], error_bound_in(errors, row), firsts[row * length :]
        start = done[0] - row * length
        is_even = error.time == 0 and times[-1] - times[0] == length - 1
        for j in range(np.uint32(start), np.uint32(length)):
            at = (j - start) & (_BLOCK - 1)
            if at == 0 and is_even:
                look_back(y, signed(j), error.bound, sights, scratch)
            k = np.uint32(j - _ONE)
            if is_even and sights[at]:
                count = add_near_edges(sights[at], signed(j), edges, count) - 1
                k = np.uint32(edges[np.uint64(count), 0])
            while k < j:
                edges[np.uint64(count), 0], edges[np.uint64(count), 1] = k, j
                count += 1
                k = _next_seen(y, times, error, edges, first, k, j, y[j])
            first[j + _ONE] = count
            if count > pause:
                done[0], done[1] = row * length + j + 1, count
                return
        done[0], done[1] = (row + 1) * length, count


@step
def _next_seen(
    y: Floats, t: Floats, error: ErrorBound, lists: Ints, first: Array, k: Step, j: Step, eye: float
) -> Any:
    """The nearest point that rises behind k for an eye at step j, or j if there is none."""
    low, end = np.uint64(first[k]), np.uint64(first[k + _ONE])
    if low == end:
        return j
    # The farthest rises highest, so it says whether there is any. Most often it is the nearest.
    probe, high, middle, after = low, end - _ONE, y[k], t[j] - t[k]
    seen = np.uint32(lists[high, 0])
    if not clears_at(y[seen], middle, eye, t[k] - t[seen], after, error):
        return j
    while low < high:
        i = np.uint32(lists[probe, 0])
        if clears_at(y[i], middle, eye, t[k] - t[i], after, error):
            seen, high = i, probe
        else:
            low = probe + _ONE
        probe = (low + high) >> _ONE
    return seen


@kernel
def _each_pair(
    both: Floats,
    upper: Floats,
    times: Floats,
    errors: Floats,
    lists: Ints,
    firsts: Array,
    edges: Ints,
    starts: Ints,
    stop: Array,
) -> None:
    length, count = len(times), 0
    for pair in range(len(both)):
        y, error, first = upper[pair], error_bound_in(errors, pair), firsts[pair * length :]
        for side in range(2):
            earlier, later = both[pair, side], both[pair, 1 - side]
            for j in range(_ONE, np.uint32(length)):
                if stop[0]:
                    return
                i, seen = np.uint32(j - _ONE), True
                while True:
                    edges[count, side], edges[count, 1 - side] = i, j
                    edges[count, 1] += length
                    count += seen
                    k = i
                    i = _next_seen(y, times, error, lists, first, k, j, later[j])
                    if i == j:
                        break
                    before, after = times[k] - times[i], times[j] - times[k]
                    seen = clears_at(earlier[i], y[k], later[j], before, after, error)
        starts[pair + 1] = count
