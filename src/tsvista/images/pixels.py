"""How many pixels an image has, and which time steps each of them covers.

Averaging a series over them is the piecewise aggregate approximation (PAA).
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Ints, frozen
from tsvista._runtime.checks import count_or_share
from tsvista.images.devices import Tensor, beside, namespace


class PixelSpans(NamedTuple):
    """The first time step of each pixel, and how many steps it covers."""

    starts: Ints
    widths: Ints


def pixel_count(image_size: Any, length: int) -> int:
    """The side of the image of `length` steps."""
    return length if image_size is None else count_or_share("image_size", image_size, length)


@lru_cache(maxsize=128)
def pixel_spans(length: int, size: int, overlapping: bool) -> PixelSpans:
    """Share `length` steps among fewer pixels, as pyts does."""
    width = -(-length // size)
    if overlapping or length % size == 0:
        overlaps = np.linspace(0, width * size - length, size).astype(np.intp)
        return PixelSpans(frozen(width * np.arange(size) - overlaps), frozen(np.full(size, width)))
    bounds = np.linspace(0, length, size + 1).astype(np.intp)
    return PixelSpans(frozen(bounds[:-1]), frozen(np.diff(bounds)))


def enlarged(images: Tensor, size: int) -> Tensor:
    """Repeat pixels: each new one shows the old one under its centre."""
    xp = namespace(images)
    sources = beside(images, (2 * np.arange(size) + 1) * images.shape[-1] // (2 * size))
    wide = xp.take(images, sources, axis=images.ndim - 1)
    return xp.take(wide, sources, axis=images.ndim - 2)
