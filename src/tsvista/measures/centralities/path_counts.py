"""Counts of paths beyond the range of a float, as `count * 2**scale`."""

import math

from tsvista._runtime.kernels.compile import step

_BITS = 256
_LARGE = 2.0**_BITS


@step
def add_counts(a: float, a_scale: int, b: float, b_scale: int) -> tuple[float, int]:
    """The sum and its scale."""
    scale = max(a_scale, b_scale)
    total = rescaled(a, a_scale - scale) + rescaled(b, b_scale - scale)
    return (total, scale) if total < _LARGE else (total / _LARGE, scale + _BITS)


@step
def rescaled(count: float, scale: int) -> float:
    """`count * 2**scale` as a float."""
    return math.ldexp(count, scale) if scale else count
