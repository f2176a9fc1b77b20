"""Telling that a natural visibility graph is too large, without building it."""

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.memory import fits_in_memory
from tsvista.graphs.edges.growing import BYTES_TO_MEASURE, MAX_EDGES
from tsvista.graphs.edges.sight import Terrain, clears, error_bound_in

WHY_DENSE = (
    "in a natural visibility graph all points of a convex stretch see each other. "
    "Use horizontal visibility, shorter windows, or the series' differences"
)
_SAMPLES = 256
_FEWEST_WITNESSES = 32
_CAUTION = 4
_FURTHEST_LOOK = 1 << 22


def fewest_edges(terrain: Terrain) -> int:
    """A lower bound on the edges of all rows.

    Strictly convex stretches are counted exactly. For a V or a noisy bowl, points are sampled:
    if a share of them see d earlier points, a quarter of that share of all points is taken to.
    With 32 or more such witnesses, the chance that this is too many is below one in a billion.
    """
    n_points = terrain.heights.size
    most = n_points * len(terrain.times) // 2
    if most <= MAX_EDGES and fits_in_memory(most * BYTES_TO_MEASURE):
        return 0  # even complete graphs would fit
    seen = np.empty(_SAMPLES, np.int64)
    _count_seen(*terrain, np.random.default_rng(0).integers(n_points, size=_SAMPLES), seen)
    shares = np.arange(1, _SAMPLES + 1) / (_SAMPLES * _CAUTION)
    sampled = (np.sort(seen)[::-1] * shares)[_FEWEST_WITNESSES - 1 :].max() * n_points
    return max(int(sampled), _convex_pairs(*terrain))


@kernel
def _count_seen(heights: Floats, times: Floats, errors: Floats, points: Ints, seen: Ints) -> None:
    for sample in range(len(points)):
        row, j = points[sample] // len(times), points[sample] % len(times)
        y, error, highest, count = heights[row], error_bound_in(errors, row), j - 1, 0
        for i in range(j - 2, max(j - _FURTHEST_LOOK, -1), -1):
            if clears(y, times, error, i, highest, j):
                highest, count = i, count + 1
        seen[sample] = count


@kernel
def _convex_pairs(heights: Floats, times: Floats, errors: Floats) -> int:
    total = 0
    for row in range(len(heights)):
        y, error, in_view = heights[row], error_bound_in(errors, row), 1
        for j in range(2, len(times)):
            in_view = in_view + 1 if clears(y, times, error, j - 2, j - 1, j) else 1
            total += in_view
    return total
