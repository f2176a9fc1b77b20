"""Drawing a batch block by block, so that only the result is ever large."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime import memory
from tsvista._runtime.arrays import Array
from tsvista._runtime.wording import in_units
from tsvista.images.batch import Batch
from tsvista.images.devices import Tensor, namespace, pixel_type
from tsvista.images.pixels import enlarged, pixel_count

_VALUES_IN_CACHE = 2**17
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
    scratch: Callable[[int, int], int]
    """About how many values are held on the way to one image, given its size and the length."""
    full_size: Callable[[int], int] = int
    """The size of the image of a series of this length, before it is resized."""
    joins_channels: bool = False


def render(batch: Batch, painter: Painter, image_size: Any, dtype: Any, flatten: bool) -> Tensor:
    """The images of a batch, under its leading axes."""
    xp, dtype = namespace(batch.runs[0]), pixel_type(batch.runs[0], dtype)
    full_sizes = {length: painter.full_size(length) for length in batch.lengths}
    size = _common_size(full_sizes, image_size)
    n_cases = sum(run.shape[0] for run in batch.runs)
    n_planes = 1 if painter.joins_channels else batch.n_channels
    n_bytes = n_cases * n_planes * size * size * (4 if dtype == xp.float32 else 8)
    longest = max(full_sizes)
    scratch = 8 * n_planes * painter.scratch(min(size, full_sizes[longest]), longest)
    if n_bytes + scratch > memory.memory_limit():
        raise _too_large(n_cases * n_planes, size, n_bytes)
    blocks = _blocks(batch, painter, full_sizes, size, n_planes)
    if xp is np:
        try:
            images = np.empty((n_cases, n_planes, size, size), dtype)
        except MemoryError:
            raise _too_large(n_cases * n_planes, size, n_bytes) from None
        _fill(images, blocks, painter)
    else:
        parts = [_painted(*block, painter, Canvas(size, dtype, None)) for block in blocks]
        images = xp.astype(xp.concat(parts) if parts[1:] else parts[0], dtype, copy=False)
    leading = batch.shape[:-1] if painter.joins_channels and len(batch.shape) > 1 else batch.shape
    return xp.reshape(images, (*leading[:1], -1) if flatten else (*leading, size, size))


def _common_size(full_sizes: dict[int, int], image_size: Any) -> int:
    sizes = {pixel_count(image_size, full_size) for full_size in full_sizes.values()}
    if len(sizes) > 1:
        raise ValueError(
            f"the series have from {min(full_sizes):,} to {max(full_sizes):,} time steps, so "
            "their images would differ in size; pass image_size as a whole number of pixels"
        )
    return sizes.pop()


def _blocks(
    batch: Batch, painter: Painter, full_sizes: dict[int, int], size: int, n_planes: int
) -> Iterator[tuple[Tensor, int]]:
    """Yield a few cases at a time, and the full size of their images."""
    for run in batch.runs:
        n_cases, _, length = run.shape
        full_size = full_sizes[length]
        values = painter.scratch(min(size, full_size), length)
        if not isinstance(run, np.ndarray):
            step = _VALUES_ON_DEVICE // max(values, length, size * size)
        elif size > full_size:
            step = _VALUES_IN_CACHE // max(values, size * size)
        else:  # pixels go straight into the result, and only need to leave time for Ctrl-C
            step = _VALUES_IN_CACHE // max(values, size * size // 64)
        step = max(1, step // n_planes)
        for start in range(0, n_cases, step):
            yield run[start : min(start + step, n_cases), ...], full_size


def _fill(images: Array, blocks: Iterator[tuple[Array, int]], painter: Painter) -> None:
    done = 0
    for block, full_size in blocks:
        out = images[done : done + len(block)]
        painted = _painted(block, full_size, painter, Canvas(out.shape[-1], out.dtype, out))
        if painted is not out:
            out[...] = painted
        done += len(block)


def _painted(block: Tensor, full_size: int, painter: Painter, canvas: Canvas) -> Tensor:
    if canvas.size <= full_size:
        return painter.paint(block, canvas)
    return enlarged(painter.paint(block, Canvas(full_size, canvas.dtype, None)), canvas.size)


def _too_large(count: int, size: int, n_bytes: int) -> ValueError:
    return ValueError(
        f"{count:,} image(s) of {size:,} x {size:,} pixels need {in_units(n_bytes)}, which is more "
        "memory than there is; pass a smaller image_size"
        + (", or fewer series at a time" if count > 1 else "")
    )
