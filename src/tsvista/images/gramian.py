"""Gramian angular fields.

With c = cos φ and s = sin φ, cos(φi + φj) = ci·cj − si·sj and sin(φi − φj) = si·cj − ci·sj.
Either field is therefore the product of a (size, 2) and a (2, size) matrix, and needs no angle.
"""

from math import log2
from typing import Any, Literal, TypeAlias

import numpy as np

from tsvista._base.arrays import Floats
from tsvista._base.checks import check_choice
from tsvista._base.cleaning import Missing
from tsvista._base.numbers import as_array
from tsvista.images.batch import as_batch, for_each_channel
from tsvista.images.devices import Tensor, beside, floating, into, namespace, to_host
from tsvista.images.pixels import window_means
from tsvista.images.rendering import Canvas, Painter, render

Method: TypeAlias = Literal["summation", "difference", "s", "d"]
SampleRange: TypeAlias = tuple[float, float] | None

_HEADROOM = 2.0**-3  # for differences of values near the largest float
_PIXELS_CHECKED_AT_ONCE = 2**18


def gaf(
    x: Any,
    image_size: int | float | None = None,
    *,
    sample_range: SampleRange = (-1, 1),
    method: Method = "summation",
    overlapping: bool = False,
    flatten: bool = False,
    data_range: tuple[Any, Any] | None = None,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The Gramian angular field of each series: (..., time) to (..., size, size).

    The series is averaged down to the image's size and scaled, and each value is read as the
    cosine of an angle φ (Wang and Oates 2015).

    Parameters
    ----------
    x
        An array or tensor with time on its last axis, a data frame, or a list of series of any
        lengths. A tensor gives a tensor on its own device, with gradients.
    image_size
        Pixels, or a share of the length. None is one pixel for each time step.
    sample_range
        What the lowest and highest value are scaled to. None takes the values as they are.
    method
        "summation" for cos(φi + φj), or "difference" for sin(φi − φj).
    overlapping
        Where the size does not divide the length, average equally wide windows that overlap.
    flatten
        Keep the first axis, and merge all the others.
    data_range
        The (lowest, highest) value of the scale, each a number or one for each channel, so that
        images keep level and amplitude. Values beyond it are clipped. None uses each series' own.
    missing
        "error", "drop" or "interpolate".
    dtype
        float32 or float64. None is float64, but a float32 tensor stays float32.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.gaf([0, 5, 10]).round(2)
    array([[ 1.,  0., -1.],
           [ 0., -1.,  0.],
           [-1.,  0.,  1.]])
    """
    check_choice("method", method, ("summation", "difference", "s", "d"))
    batch = as_batch(x, missing, absolute=data_range is not None)
    limits = _checked_limits(data_range, sample_range, batch.n_channels)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        cos = cosines(block, canvas.size, overlapping, sample_range, limits, batch.peak)
        return _field(cos, method in ("summation", "s"), canvas)

    return render(batch, Painter(paint), image_size, dtype, flatten)


def inverse_gaf(image: Any, *, data_range: tuple[Any, Any] | None = None) -> Tensor:
    """The series back from a summation field made with `sample_range=(0, 1)`.

    From (..., size, size) to (..., size). The answer runs from 0 to 1, or over `data_range`.
    Any other image is refused: with the range (-1, 1), x and -x have the same field.

    Examples
    --------
    >>> import tsvista as tv
    >>> image = tv.gaf([10, 30, 20, 50], sample_range=(0, 1))
    >>> tv.inverse_gaf(image, data_range=(10, 50)).round(6)
    array([10., 30., 20., 50.])
    """
    xp = namespace(image)
    image = as_array(image) if xp is np else floating(image)
    if image.ndim < 2 or image.shape[-1] != image.shape[-2] or 0 in image.shape:
        raise ValueError(f"expected images of shape (..., size, size), not {tuple(image.shape)}")
    if xp is np and image.dtype.kind not in "biuf":
        raise ValueError(f"expected images of real numbers, not of {image.dtype}")
    *leading, size, _ = image.shape
    images = xp.reshape(image, (-1, size, size))
    diagonal = xp.linalg.diagonal(images)
    if xp is np:
        diagonal = diagonal.astype(np.float32 if image.dtype == np.float32 else np.float64)
    series = xp.sqrt(xp.clip((diagonal + 1) / 2, 0.0, 1.0))
    _check_rebuilt(images, series)
    if data_range is not None:
        n_channels = leading[-1] if len(leading) > 1 else 1
        limits = _checked_limits(data_range, (0, 1), n_channels)
        low, high = (beside(series, limit, series.dtype) for limit in limits or ())
        series = xp.reshape(series, (-1, n_channels, size))
        series = low * (1 - series) + high * series
    return xp.reshape(series, (*leading, size))


def cosines(
    block: Tensor,
    size: int,
    overlapping: bool,
    sample_range: SampleRange,
    limits: tuple[Floats, Floats] | None,
    peak: float,
) -> Tensor:
    """The series averaged down and scaled. `peak` is at least the largest magnitude."""
    xp = namespace(block)
    precision, length = xp.finfo(block.dtype), block.shape[-1]
    is_averaged = size < length
    if sample_range is None:
        means = window_means(block, size, overlapping) if is_averaged else block
        if peak > 1 and bool(xp.any(xp.abs(means) > 1 + 8 * float(precision.eps))):
            raise ValueError("with sample_range=None, all values must lie between -1 and 1")
        return xp.clip(means, -1.0, 1.0)
    bottom, top = _checked_sample_range(sample_range)
    if limits is not None:
        low, high = (beside(block, limit * _HEADROOM, block.dtype) for limit in limits)
        means = block * _HEADROOM - low
        means = window_means(means, size, overlapping) if is_averaged else means
        span = high - low
        means = xp.minimum(xp.maximum(means, xp.zeros_like(span)), span)
        varies = span > 0
    else:
        if peak > float(precision.max) * _HEADROOM:
            block = block * _HEADROOM
        # Counted from its first value, a constant series averages to exactly 0.
        means = window_means(block - block[..., :1], size, overlapping) if is_averaged else block
        means = means - xp.min(means, axis=-1, keepdims=True)
        span = xp.max(means, axis=-1, keepdims=True)
        varies = span > 0
        # Means that differ only by rounding must not be stretched over the whole range.
        noise = (2 + log2(length / size)) * float(precision.eps)
        if is_averaged and bool(xp.any(span <= noise * peak)):
            varies = span > noise * xp.max(xp.abs(block), axis=-1, keepdims=True)
    shares = means / xp.where(varies, span, xp.full_like(span, xp.inf))
    return bottom + (top - bottom) * shares


def _field(cos: Tensor, is_summation: bool, canvas: Canvas) -> Tensor:
    xp = namespace(cos)
    square = (1 - cos) * (1 + cos)
    inside = xp.astype(square > 0, cos.dtype)
    sin = xp.sqrt(square + (1 - inside)) * inside  # the root of 0 has no finite gradient
    # A few units in the last place keep every pixel within [-1, 1], at no cost for each pixel.
    shrink = 1 - 2 * float(xp.finfo(canvas.dtype).eps) * xp.abs(xp.sign(cos)) * inside
    cos, sin = (xp.astype(side * shrink, canvas.dtype, copy=False) for side in (cos, sin))
    left = xp.stack((cos, sin) if is_summation else (sin, cos), axis=-1)
    return into(canvas.out, xp.matmul, left, xp.stack((cos, -sin), axis=-2))


def _check_rebuilt(images: Tensor, series: Tensor) -> None:
    xp = namespace(images)
    count, size = series.shape
    step = max(1, _PIXELS_CHECKED_AT_ONCE // size**2)
    for start in range(0, count, step):
        part = slice(start, min(start + step, count))
        rebuilt = _field(series[part, ...], True, Canvas(size, series.dtype, None))
        errors = xp.abs(rebuilt - images[part, ...])
        # A root magnifies the rounding of an image that was once held in float32 to about this.
        if not float(to_host(xp.max(errors))) <= 2e-3:
            raise ValueError(
                "the series cannot be recovered from this image; make it with "
                "sample_range=(0, 1) and method='summation'"
            )


def _checked_sample_range(sample_range: Any) -> tuple[float, float]:
    try:
        bottom, top = sample_range
        if -1 <= bottom < top <= 1:
            return float(bottom), float(top)
    except (TypeError, ValueError):
        pass
    raise ValueError(
        f"sample_range must be None or (low, high) with -1 <= low < high <= 1, not {sample_range!r}"
    )


def _checked_limits(
    data_range: Any, sample_range: SampleRange, n_channels: int
) -> tuple[Floats, Floats] | None:
    """The lowest and highest value of each channel's scale, as columns."""
    if data_range is None:
        return None
    if sample_range is None:
        raise ValueError("with sample_range=None nothing is scaled, so there can be no data range")
    if not hasattr(data_range, "__len__") or len(data_range) != 2:
        raise ValueError(f"data_range must be (lowest, highest), not {data_range!r:.60}")
    low, high = (for_each_channel("data_range", end, n_channels, 0) for end in data_range)
    if (low > high).any():
        raise ValueError(f"data_range must be (lowest, highest), not {data_range!r:.60}")
    return low[:, np.newaxis], high[:, np.newaxis]
