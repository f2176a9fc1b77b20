"""How many pixels an image has, and which time steps each of them covers."""

from fractions import Fraction
from functools import lru_cache
from math import ceil
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from tsvista._base.arrays import Floats, Ints
from tsvista.images.devices import Tensor, beside, namespace

_LONGEST_CACHED = 10_000


class Windows(NamedTuple):
    """For each pixel, its time steps and their weights. A narrow window ends in a weight of 0."""

    steps: Ints
    weights: Floats


def count_or_share(name: str, value: Any, length: int) -> int:
    """A whole number as it is, and a float as that share of the length, rounded up."""
    if isinstance(value, Integral):
        if not isinstance(value, bool) and int(value) >= 1:
            return int(value)
    elif isinstance(value, Real) and 0 < float(value) <= 1:
        if value == 1:
            return length
        # 0.07 of 100 is 7 and 5/7 of 7 is 5, wherever the float happens to have been rounded.
        return max(1, ceil(Fraction(str(value)) * length * (1 - Fraction(1, 2**51))))
    raise ValueError(
        f"{name} must be a whole number of at least 1, or a share of the length above 0 and "
        f"up to 1.0, not {value!r}"
    )


def pixel_count(image_size: Any, length: int) -> int:
    """The side of the image of `length` steps."""
    return length if image_size is None else count_or_share("image_size", image_size, length)


def windows(length: int, size: int, overlapping: bool) -> Windows:
    """Share `length` steps among fewer pixels, as pyts does."""
    find = _cached_windows if length <= _LONGEST_CACHED else _windows
    return find(length, size, bool(overlapping))


def window_means(values: Tensor, size: int, overlapping: bool) -> Tensor:
    """Average the last axis down to `size` values."""
    xp = namespace(values)
    *leading, length = values.shape
    steps, weights = windows(length, size, overlapping)
    if length % size:
        values = xp.take(values, beside(values, steps.ravel()), axis=values.ndim - 1)
    grouped = xp.reshape(values, (*leading, *steps.shape))
    weights = beside(values, weights, values.dtype)
    # Other libraries' dot products may run in reduced precision.
    return np.vecdot(grouped, weights) if xp is np else xp.sum(grouped * weights, axis=-1)


def enlarged(images: Tensor, size: int) -> Tensor:
    """Repeat pixels: each new one shows the old one under its centre."""
    xp = namespace(images)
    sources = beside(images, (2 * np.arange(size) + 1) * images.shape[-1] // (2 * size))
    wide = xp.take(images, sources, axis=images.ndim - 1)
    return xp.take(wide, sources, axis=images.ndim - 2)


def _windows(length: int, size: int, overlapping: bool) -> Windows:
    width = -(-length // size)
    if overlapping or length % size == 0:
        starts = width * np.arange(size) - np.linspace(0, width * size - length, size).astype(int)
        widths = np.full(size, width)
    else:
        bounds = np.linspace(0, length, size + 1).astype(int)
        starts, widths = bounds[:-1], np.diff(bounds)
    offsets, widths = np.arange(widths.max()), widths[:, np.newaxis]
    steps = starts[:, np.newaxis] + np.minimum(offsets, widths - 1)
    return Windows(steps, (offsets < widths) / widths)


_cached_windows = lru_cache(maxsize=128)(_windows)
