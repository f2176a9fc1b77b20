"""Gramian angular fields.

With c = cos φ and s = sin φ, cos(φi + φj) = ci·cj − si·sj and sin(φi − φj) = si·cj − ci·sj.
Either field is therefore the difference of two outer products, and needs no angle.
"""

from math import sqrt
from typing import Any, Literal, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista.images.batch import as_batch, for_each_channel
from tsvista.images.devices import Tensor, beside, floating, namespace, to_host
from tsvista.images.pixels import pixel_spans
from tsvista.images.primitives import cosine_table, mean_offsets, root
from tsvista.images.rendering import Canvas, Painter, render
from tsvista.series.options import Columns, TableOptions
from tsvista.series.values.numbers import as_array

Method: TypeAlias = Literal["summation", "difference", "s", "d"]
SampleRange: TypeAlias = tuple[float, float] | None

_HEADROOM = 2.0**-40  # for sums and differences of values near the largest float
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
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    id: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The Gramian angular field of each series: (..., time) to (..., size, size).

    The series is averaged down to the image's size and scaled, and each value is read as the cosine
    of an angle φ.

    Parameters
    ----------
    x
        An array or tensor with time on its last axis, a data frame, or a list of series of any
        lengths.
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
    columns, exclude, time, id, time_axis
        As for `feature_table`.
    missing
        As for `nvg`.
    dtype
        float32 or float64. None is float64, but a float32 tensor stays float32.

    Returns
    -------
    array or tensor
        The images, in the library and on the device of `x`. A tensor keeps its gradients.

    References
    ----------
    Wang and Oates (2015). Encoding time series as images for visual inspection and classification
    using tiled convolutional neural networks.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.gaf([0, 5, 10]).round(2) + 0
    array([[ 1.,  0., -1.],
           [ 0., -1.,  0.],
           [-1.,  0.,  1.]])
    """
    check_choice("method", method, ("summation", "difference", "s", "d"))
    table = TableOptions(columns, exclude, time, id=id)
    batch = as_batch(x, missing, table=table, time_axis=time_axis, absolute=data_range is not None)
    limits = _checked_limits(data_range, sample_range, batch.n_channels)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        cos = cosines(block, canvas.size, overlapping, sample_range, limits, batch.peak)
        return _field(cos, method in ("summation", "s"), canvas.out)

    return render(
        batch,
        Painter(paint, lambda size, length: 4 * size + length // 16),
        image_size,
        dtype,
        flatten,
    )


def inverse_gaf(image: Any, *, data_range: tuple[Any, Any] | None = None) -> Tensor:
    """The series back from a summation field that was made with ``sample_range=(0, 1)``.

    Any other image is refused: with the range (-1, 1), x and -x have the same field.

    Parameters
    ----------
    image
        (..., size, size), as an array or a tensor.
    data_range
        The (lowest, highest) value, as for `gaf`. None is (0, 1).

    Returns
    -------
    (..., size) array or tensor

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
    eps, unit = float(precision.eps), 1.0
    if limits is not None:
        peak = max(peak, float(np.abs(limits).max()))
    if sample_range is not None and peak > float(precision.max) * _HEADROOM:
        block, peak, unit = block * _HEADROOM, peak * _HEADROOM, _HEADROOM
    origin, offsets = 0.0, block
    if size < length:
        origin, offsets = (
            block[..., :1],
            mean_offsets(block, pixel_spans(length, size, overlapping)),
        )
    if sample_range is None:
        means = origin + offsets
        if peak > 1 and not bool(xp.all(xp.abs(means) <= 1 + 8 * eps)):
            raise ValueError("with sample_range=None, all values must lie between -1 and 1")
        return xp.clip(means, -1.0, 1.0)
    if limits is not None:
        low, high = (beside(block, limit * unit, block.dtype) for limit in limits)
        span = high - low
        heights = xp.minimum(xp.maximum(origin - low + offsets, 0 * span), span)
        varies = span > 0
    else:
        heights = offsets - xp.min(offsets, axis=-1, keepdims=True)
        span = xp.max(heights, axis=-1, keepdims=True)
        varies = span > 0
        # Means that differ only by rounding must not be stretched over the whole range.
        growth = sqrt(length / size)
        if size < length and bool(xp.any(span <= 2 * (2 + growth) * eps * peak)):
            reach = xp.max(xp.abs(block - origin), axis=-1, keepdims=True)
            varies = span > eps * (2 * xp.abs(origin) + (1 + growth) * reach)
    bottom, top = _checked_sample_range(sample_range)
    return bottom + (top - bottom) * (heights / xp.where(varies, span, xp.full_like(span, xp.inf)))


def _field(cos: Tensor, is_summation: bool, out: Array | None) -> Tensor:
    sin = root(namespace(cos).abs(1 - cos * cos))
    if is_summation:
        return cosine_table(cos, cos, sin, sin, out)
    return cosine_table(sin, cos, cos, sin, out)


def _check_rebuilt(images: Tensor, series: Tensor) -> None:
    xp = namespace(images)
    count, size = series.shape
    step = max(1, _PIXELS_CHECKED_AT_ONCE // size**2)
    for start in range(0, count, step):
        part = slice(start, min(start + step, count))
        rebuilt = _field(series[part, ...], True, None)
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
