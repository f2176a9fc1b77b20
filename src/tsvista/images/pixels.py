"""How many pixels an image has, and which time steps each of them covers."""

from fractions import Fraction
from functools import lru_cache
from math import ceil
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Ints, frozen
from tsvista.images.devices import Tensor, beside, namespace


class Windows(NamedTuple):
    """The first time step of each pixel, and how many steps it covers."""

    starts: Ints
    widths: Ints


def count_or_share(name: str, value: Any, length: int) -> int:
    """A whole number as it is, and a float as that share of the length, rounded up."""
    if type(value) is float and value == 1:
        return length
    if isinstance(value, (int, Integral)):  # the first answers far sooner
        if not isinstance(value, bool) and int(value) >= 1:
            return int(value)
    elif isinstance(value, Real) and 0 < float(value) <= 1:
        # 0.07 of 100 is 7 and 5/7 of 7 is 5, wherever the float happens to have been rounded.
        return max(1, ceil(Fraction(str(value)) * length * (1 - Fraction(1, 2**51))))
    raise ValueError(
        f"{name} must be a whole number of at least 1, or a share of the length above 0 and "
        f"up to 1.0, not {value!r}"
    )


def pixel_count(image_size: Any, length: int) -> int:
    """The side of the image of `length` steps."""
    return length if image_size is None else count_or_share("image_size", image_size, length)


@lru_cache(maxsize=128)
def windows(length: int, size: int, overlapping: bool) -> Windows:
    """Share `length` steps among fewer pixels, as pyts does."""
    width = -(-length // size)
    if overlapping or length % size == 0:
        overlaps = np.linspace(0, width * size - length, size).astype(np.intp)
        return Windows(frozen(width * np.arange(size) - overlaps), frozen(np.full(size, width)))
    bounds = np.linspace(0, length, size + 1).astype(np.intp)
    return Windows(frozen(bounds[:-1]), frozen(np.diff(bounds)))


def enlarged(images: Tensor, size: int) -> Tensor:
    """Repeat pixels: each new one shows the old one under its centre."""
    xp = namespace(images)
    sources = beside(images, (2 * np.arange(size) + 1) * images.shape[-1] // (2 * size))
    wide = xp.take(images, sources, axis=images.ndim - 1)
    return xp.take(wide, sources, axis=images.ndim - 2)
