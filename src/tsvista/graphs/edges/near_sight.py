"""Which of the last few points each evenly spaced point sees, found without a branch.

Walking from one seen point to the next loses its time to branches that no processor can predict,
and most edges are short. So the slopes to all near points are compared, for several points at
once. Such slopes between whole numbers are equal or differ by over 1 / NEAR**2, which is far
more than their rounding. With other values, a point whose slopes come close is left to the walk.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.kernels.compile import step
from tsvista._runtime.kernels.integers import count_bits, lowest_bit

NEAR = 32
SPARE_EDGES = 4
_AT_ONCE = 8  # distances; LLVM spells out a loop this short, and then takes several points at once


@step
def look_back(y: Floats, start: int, bound: float, sights: Ints, scratch: Floats) -> None:
    """Set bit d - 1 of `sights[at]` if point `start + at` sees the one d before it; or no bit.

    `bound` is that of the row's `ErrorBound`, and `scratch` has two rows as long as `sights`.
    """
    first, tie = max(start, NEAR), 0.0 if bound else 0.5 / NEAR**2
    found, eyes, slopes, calls = sights[first - start :], y[first:], scratch[0], scratch[1]
    for at in range(len(sights)):
        sights[at], slopes[at], calls[at] = 0, -np.inf, np.inf
    n_points = min(len(found), len(eyes))
    for past in range(0, NEAR, _AT_ONCE):
        behind = y[first - past - _AT_ONCE :]
        for at in range(n_points):
            bits, highest, closest_call = 0, slopes[at], calls[at]
            for back in range(_AT_ONCE):
                slope = (behind[at + (_AT_ONCE - 1 - back)] - eyes[at]) * (1 / (past + back + 1))
                bits |= (slope - highest > tie) << back
                call = abs(slope - highest)
                closest_call = call if call < closest_call else closest_call
                highest = slope if slope > highest else highest
            found[at] |= bits << past
            slopes[at], calls[at] = highest, closest_call
    for at in range(n_points):
        found[at] = 0 if calls[at] < 4 * bound else found[at]


@step
def add_near_edges(bits: int, j: int, edges: Array, count: int) -> int:
    """Write the edges that `look_back` found, and up to `SPARE_EDGES` useless rows more."""
    end = count + count_bits(bits)
    while count < end:
        for _ in range(SPARE_EDGES):
            edges[np.uint64(count), 0], edges[np.uint64(count), 1] = j - 1 - lowest_bit(bits), j
            bits, count = bits & (bits - 1), count + 1
    return end
