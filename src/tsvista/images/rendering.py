"""Drawing a batch block by block, so that only the result is ever large."""

from collections.abc import Callable, Iterator
from math import prod
from typing import Any, NamedTuple

import numpy as np

from tsvista._base.arrays import Array
from tsvista.images import memory
from tsvista.images.batch import Batch
from tsvista.images.devices import Tensor, namespace, pixel_type
from tsvista.images.pixels import enlarged, pixel_count

_VALUES_IN_CACHE = 2**16
_VALUES_ON_DEVICE = 2**25


class Canvas(NamedTuple):
    """What one block of cases is drawn on."""

    size: int
    dtype: Any
    out: Array | None
    """The place in the result, which a painter may fill instead of returning a new array."""


class Painter(NamedTuple):
    """One kind of image."""

    paint: Callable[[Tensor, Canvas], Tensor]
    """From (cases, channels, time) to (cases, channels, size, size)."""
    full_size: Callable[[int], int] = int
    """The size of the image of a series of this length, before it is resized."""
    scratch: Callable[[int], int] = int
    """How many values are held on the way to one image of this size."""
    joins_channels: bool = False


def render(batch: Batch, painter: Painter, image_size: Any, dtype: Any, flatten: bool) -> Tensor:
    """The images of a batch, under its leading axes."""
    first = batch.runs[0]
    xp, dtype = namespace(first), pixel_type(first, dtype)
    size = _common_size(batch, painter, image_size)
    n_cases = sum(run.shape[0] for run in batch.runs)
    shape = (n_cases, 1 if painter.joins_channels else batch.n_channels, size, size)
    n_bytes = prod(shape) * (4 if dtype == xp.float32 else 8)
    if n_bytes + 8 * painter.scratch(size) * shape[1] > memory.memory_limit():
        raise memory.too_large(shape[0] * shape[1], size, n_bytes)
    if xp is np:
        try:
            images = np.empty(shape, dtype)
        except MemoryError:
            raise memory.too_large(shape[0] * shape[1], size, n_bytes) from None
        done = 0
        for block in _blocks(batch, painter, size, _VALUES_IN_CACHE):
            out = images[done : done + len(block)]
            painted = _painted(block, painter, Canvas(size, dtype, out))
            if painted is not out:
                out[...] = painted
            done += len(block)
    else:
        parts = [
            xp.astype(_painted(block, painter, Canvas(size, dtype, None)), dtype, copy=False)
            for block in _blocks(batch, painter, size, _VALUES_ON_DEVICE)
        ]
        images = parts[0] if len(parts) == 1 else xp.concat(parts)
    leading = batch.shape[:-1] if painter.joins_channels and len(batch.shape) > 1 else batch.shape
    if flatten:
        return xp.reshape(images, (*leading[:1], -1))
    return xp.reshape(images, (*leading, size, size))


def _common_size(batch: Batch, painter: Painter, image_size: Any) -> int:
    lengths = {run.shape[-1] for run in batch.runs}
    sizes = {pixel_count(image_size, painter.full_size(length)) for length in lengths}
    if len(sizes) > 1:
        raise ValueError(
            f"the series have from {min(lengths):,} to {max(lengths):,} time steps, so their "
            "images would differ in size; pass image_size as a whole number of pixels"
        )
    return sizes.pop()


def _blocks(batch: Batch, painter: Painter, size: int, most_values: int) -> Iterator[Tensor]:
    for run in batch.runs:
        n_cases, n_channels, length = run.shape
        # Counting a little of each image keeps a block brief enough for Ctrl-C.
        values = max(length, painter.scratch(size), size * size // 64)
        if size > painter.full_size(length):
            values = max(values, size * size)
        step = max(1, most_values // (n_channels * values))
        for start in range(0, n_cases, step):
            yield run[start : min(start + step, n_cases), ...]


def _painted(block: Tensor, painter: Painter, canvas: Canvas) -> Tensor:
    full_size = painter.full_size(block.shape[-1])
    if canvas.size <= full_size:
        return painter.paint(block, canvas)
    return enlarged(painter.paint(block, Canvas(full_size, canvas.dtype, None)), canvas.size)
