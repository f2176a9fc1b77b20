"""Recurrence plots: the distances between the states of a series, or which of them are small."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.choices import Missing
from tsvista.images.batch import as_batch
from tsvista.images.devices import Tensor, beside, into, namespace, to_host
from tsvista.images.pixels import count_or_share, windows
from tsvista.images.primitives import distance_table, mean_offsets
from tsvista.images.rendering import Canvas, Painter, render
from tsvista.series.values.bins import between, percentile_ranks

Threshold: TypeAlias = float | Literal["point", "distance"] | None


class Embedding(NamedTuple):
    """A state is `dimension` values, `time_delay` steps apart. A float is a share of the length."""

    dimension: int | float
    time_delay: int | float

    def lags(self, length: int) -> range:
        dimension = count_or_share("dimension", self.dimension, length)
        delay = count_or_share("time_delay", self.time_delay, length)
        if (dimension - 1) * delay >= length:
            raise ValueError(
                f"dimension={dimension} with time_delay={delay} needs "
                f"{(dimension - 1) * delay + 1:,} time steps, but a series has {length:,}"
            )
        return range(0, dimension * delay, delay)

    def n_states(self, length: int) -> int:
        return length - self.lags(length)[-1]


def recurrence_plot(
    x: Any,
    image_size: int | float | None = None,
    *,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold = None,
    percentage: float = 10,
    flatten: bool = False,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The recurrence plot of each series: (..., time) to (..., size, size).

    Pixel (i, j) is the Euclidean distance between the states at steps i and j or, with a
    threshold, 1 where that distance is below it (Eckmann, Kamphorst and Ruelle 1987). Equal
    states always recur.

    Parameters
    ----------
    x, flatten, missing, dtype
        As for `tsvista.gaf`.
    image_size
        Pixels, or a share of the number of states. For a smaller image, the states are averaged.
    dimension, time_delay
        A state is `dimension` values, `time_delay` steps apart. A float is a share of the length.
    threshold
        A distance; "point" for a percentile of all distances; "distance" for a percentage of the
        largest; or None for the distances themselves.
    percentage
        The percentile or the percentage.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.recurrence_plot([0, 3, 1], threshold=1.5)
    array([[1., 0., 1.],
           [0., 1., 0.],
           [1., 0., 1.]])
    """
    _check_threshold(threshold, percentage)
    embedding = Embedding(dimension, time_delay)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        return _plot(block, embedding, threshold, percentage, canvas)

    def scratch(size: int, length: int) -> int:
        return length if threshold is None else length + 2 * size * size

    painter = Painter(paint, scratch, embedding.n_states)
    return render(as_batch(x, missing), painter, image_size, dtype, flatten)


def joint_recurrence_plot(
    x: Any,
    image_size: int | float | None = None,
    *,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold | Sequence[Threshold] = None,
    percentage: float | Sequence[float] = 10,
    flatten: bool = False,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The product of the channels' plots: (cases, channels, time) to (cases, size, size)."""
    batch = as_batch(x, missing)
    thresholds = _one_for_each("threshold", threshold, batch.n_channels)
    percentages = _one_for_each("percentage", percentage, batch.n_channels)
    for rule in zip(thresholds, percentages, strict=True):
        _check_threshold(*rule)
    embedding = Embedding(dimension, time_delay)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        xp = namespace(block)
        spare = canvas._replace(out=None if canvas.out is None else np.empty(canvas.out.shape))
        joint = _plot(block[:, :1, :], embedding, thresholds[0], percentages[0], canvas)
        for at in range(1, batch.n_channels):
            plot = _plot(
                block[:, at : at + 1, :], embedding, thresholds[at], percentages[at], spare
            )
            joint = into(canvas.out, xp.multiply, joint, plot)
        return joint

    painter = Painter(
        paint, lambda size, length: 2 * size * size, embedding.n_states, joins_channels=True
    )
    return render(batch, painter, image_size, dtype, flatten)


def _plot(
    block: Tensor, embedding: Embedding, threshold: Threshold, percentage: float, canvas: Canvas
) -> Tensor:
    xp, out = namespace(block), canvas.out
    lags = embedding.lags(block.shape[-1])
    if threshold is None:
        return _distances(block, lags, canvas.size, out)
    # Distances are compared at full precision, whatever the pixels' type.
    is_precise = out is not None and out.dtype == block.dtype
    distances = _distances(block, lags, canvas.size, out if is_precise else None)
    if threshold == "point":
        limit = _percentile(distances, percentage)
    elif threshold == "distance":
        limit = percentage / 100 * xp.max(distances, axis=(-2, -1), keepdims=True)
    else:
        limit = beside(block, np.array(threshold), block.dtype)
    # A limit of 0, as a constant series gives, still lets equal states recur.
    limit = xp.where(limit > 0, limit, xp.full_like(limit, xp.finfo(block.dtype).smallest_normal))
    recurs = into(out, xp.less, distances, limit)
    return recurs if out is not None else xp.astype(recurs, block.dtype)


def _distances(block: Tensor, lags: range, size: int, out: Array | None) -> Tensor:
    xp = namespace(block)
    n_states = block.shape[-1] - lags[-1]
    unit = None if len(lags) == 1 and size == n_states else _safe_unit(block)
    values = block if unit is None else block / unit
    if size < n_states:
        pixels = windows(n_states, size, False)
        means = [mean_offsets(values[..., lag : lag + n_states], pixels) for lag in lags]
        values, lags = xp.concat(means, axis=-1), range(0, len(lags) * size, size)
    if unit is None:
        return distance_table(values, lags, size, out)
    return distance_table(values, lags, size, None) * unit[..., None]


def _safe_unit(block: Tensor) -> Tensor | None:
    """A power of two for each series, if the squares of any would overflow or vanish."""
    xp = namespace(block)
    _, exponents = np.frexp(to_host(xp.max(xp.abs(block), axis=-1, keepdims=True)))
    if np.abs(exponents).max() < (300 if block.dtype == xp.float64 else 30):
        return None
    return beside(block, np.ldexp(0.5, exponents), block.dtype)


def _percentile(distances: Tensor, percentage: float) -> Tensor:
    xp = namespace(distances)
    flat = xp.reshape(distances, (*distances.shape[:-2], 1, -1))
    below, above, share = percentile_ranks(flat.shape[-1], percentage)
    if xp is np:
        parted = np.partition(flat, below)
        low, high = parted[..., below], parted[..., above:].min(axis=-1)
    else:
        ordered = xp.sort(flat, stable=False)
        low, high = to_host(ordered[..., int(below)]), to_host(ordered[..., int(above)])
    return beside(distances, between(low, high, share)[..., np.newaxis], distances.dtype)


def _check_threshold(threshold: Any, percentage: Any) -> None:
    if isinstance(threshold, str):
        is_valid = threshold in ("point", "distance")
    else:
        is_valid = threshold is None or (isinstance(threshold, Real) and float(threshold) > 0)
    if not is_valid:
        raise ValueError(
            f"threshold must be None, 'point', 'distance' or a number above 0, not {threshold!r}"
        )
    if not isinstance(percentage, Real) or not 0 <= float(percentage) <= 100:
        raise ValueError(f"percentage must be a number from 0 to 100, not {percentage!r}")


def _one_for_each(name: str, value: Any, n_channels: int) -> list[Any]:
    if not isinstance(value, list | tuple | np.ndarray):
        return [value] * n_channels
    if len(value) != n_channels:
        raise ValueError(f"{name} has {len(value)} entries, but there are {n_channels} channels")
    return list(value)
