"""Recurrence plots: the distances between the states of a series, or which of them are small."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import METRICS, Metric, Missing
from tsvista.images.batch import Batch, as_batch
from tsvista.images.devices import Tensor, beside, into, namespace, to_host
from tsvista.images.pixels import pixel_spans
from tsvista.images.primitives import distance_table, mean_offsets
from tsvista.images.rendering import Canvas, Painter, render
from tsvista.series.options import Columns, TableOptions
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.rules import (
    Threshold,
    channel_thresholds,
    check_threshold,
    has_safe_squares,
    safe_units,
)
from tsvista.series.values.bins import between, percentile_ranks


class _Rule(NamedTuple):
    embedding: Embedding
    metric: Metric
    threshold: Threshold | None
    percentage: float

    def scratch(self, size: int, length: int) -> int:
        return length if self.threshold is None else length + 2 * size * size


def recurrence_plot(
    x: Any,
    image_size: int | float | None = None,
    *,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold | None = None,
    percentage: float = 10,
    metric: Metric = "euclidean",
    flatten: bool = False,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    id: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The recurrence plot of each series: (..., time) to (..., size, size).

    Pixel (i, j) is the distance between the states at steps i and j or, with a threshold, 1 where
    that distance is below it. Equal states always recur.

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
    metric
        "euclidean", "chebyshev" (the maximum norm) or "manhattan".
    columns, exclude, time, id, time_axis
        As for `feature_table`.

    Returns
    -------
    array or tensor
        The images, in the library and on the device of `x`.

    References
    ----------
    Eckmann, Kamphorst and Ruelle (1987).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.recurrence_plot([0, 3, 1], threshold=1.5)
    array([[1., 0., 1.],
           [0., 1., 0.],
           [1., 0., 1.]])
    """
    check_threshold(threshold, percentage, optional=True)
    rule = _Rule(Embedding(dimension, time_delay), metric, threshold, percentage)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        return _plot([block], rule, canvas)

    painter = Painter(paint, rule.scratch, rule.embedding.n_states)
    table = TableOptions(columns, exclude, time, id=id)
    return render(
        as_batch(x, missing, table=table, time_axis=time_axis), painter, image_size, dtype, flatten
    )


def cross_recurrence_plot(
    x: Any,
    y: Any,
    image_size: int | float | None = None,
    *,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold | None = None,
    percentage: float = 10,
    metric: Metric = "euclidean",
    flatten: bool = False,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The cross recurrence plot of each pair of series: two (..., time) to (..., size, size).

    Pixel (i, j) compares state i of x with state j of y, so the two should be in one unit.

    Parameters
    ----------
    x, y
        Series of the same shape.
    image_size, dimension, time_delay, threshold, percentage, metric, flatten, missing, dtype
        As for `tsvista.recurrence_plot`.

    Returns
    -------
    array or tensor
        The images, in the library and on the device of `x`.

    References
    ----------
    Marwan, Romano, Thiel and Kurths (2007). Recurrence plots for the analysis of complex systems.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.cross_recurrence_plot([0, 3], [1, 7])
    array([[1., 7.],
           [2., 4.]])
    """
    check_threshold(threshold, percentage, optional=True)
    rule = _Rule(Embedding(dimension, time_delay), metric, threshold, percentage)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        length = block.shape[-1] // 2
        return _plot([block[..., :length], block[..., length:]], rule, canvas)

    batch = _end_to_end(as_batch(x, missing, absolute=True), as_batch(y, missing, absolute=True))
    painter = Painter(paint, rule.scratch, lambda both: rule.embedding.n_states(both // 2))
    return render(batch, painter, image_size, dtype, flatten)


def joint_recurrence_plot(
    x: Any,
    image_size: int | float | None = None,
    *,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold | Sequence[Threshold | None] | None = None,
    percentage: float | Sequence[float] = 10,
    metric: Metric = "euclidean",
    flatten: bool = False,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The product of the channels' plots: (cases, channels, time) to (cases, size, size)."""
    batch = as_batch(x, missing)
    embedding = Embedding(dimension, time_delay)
    thresholds = channel_thresholds(threshold, percentage, batch.n_channels, optional=True)
    rules = [_Rule(embedding, metric, *it) for it in thresholds]

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        xp = namespace(block)
        spare = canvas._replace(out=None if canvas.out is None else np.empty(canvas.out.shape))
        joint = _plot([block[:, :1, :]], rules[0], canvas)
        for at in range(1, batch.n_channels):
            plot = _plot([block[:, at : at + 1, :]], rules[at], spare)
            joint = into(canvas.out, xp.multiply, joint, plot)
        return joint

    painter = Painter(
        paint, lambda size, length: 2 * size * size, embedding.n_states, joins_channels=True
    )
    return render(batch, painter, image_size, dtype, flatten)


def _end_to_end(first: Batch, second: Batch) -> Batch:
    """Each series of the first batch, followed in time by its partner."""
    lengths = sorted(first.lengths | second.lengths)
    if len(lengths) > 1:
        raise ValueError(
            f"a cross recurrence plot is square, but the series have from {lengths[0]:,} to "
            f"{lengths[-1]:,} time steps; cut them to one length"
        )
    if first.shape != second.shape:
        shapes = [(*it.shape, *lengths) for it in (first, second)]
        raise ValueError(f"x has shape {shapes[0]}, but y has {shapes[1]}")
    one, other = first.runs[0], second.runs[0]
    if type(one) is not type(other) or one.device != other.device:
        raise ValueError("x and y must both be NumPy arrays, or tensors on one device")
    xp = namespace(one)
    both = xp.concat([xp.concat(it.runs) for it in (first, second)], axis=-1)
    return Batch([both], first.shape, max(first.peak, second.peak))


def _plot(sides: list[Tensor], rule: _Rule, canvas: Canvas) -> Tensor:
    """The states of the first side against those of the last."""
    check_choice("metric", rule.metric, METRICS)
    block, out = sides[0], canvas.out
    xp = namespace(block)
    if rule.threshold is None:
        return _distances(sides, rule, canvas.size, out)
    # Distances are compared at full precision, whatever the pixels' type.
    is_precise = out is not None and out.dtype == block.dtype
    distances = _distances(sides, rule, canvas.size, out if is_precise else None)
    if rule.threshold == "point":
        limit = _percentile(distances, rule.percentage)
    elif rule.threshold == "distance":
        limit = rule.percentage / 100 * xp.max(distances, axis=(-2, -1), keepdims=True)
    else:
        limit = beside(block, np.array(rule.threshold), block.dtype)
    # A limit of 0, as a constant series gives, still lets equal states recur.
    limit = xp.where(limit > 0, limit, xp.full_like(limit, xp.finfo(block.dtype).smallest_normal))
    recurs = into(out, xp.less, distances, limit)
    return recurs if out is not None else xp.astype(recurs, block.dtype)


def _distances(sides: list[Tensor], rule: _Rule, size: int, out: Array | None) -> Tensor:
    xp, length = namespace(sides[0]), sides[0].shape[-1]
    lags = rule.embedding.lags(length)
    n_states = length - lags[-1]
    unit = None if len(lags) == 1 and size == n_states else _safe_unit(sides)
    if unit is not None:
        sides = [side / unit for side in sides]
    if size < n_states:
        pixels, origin = pixel_spans(n_states, size, False), sides[0]

        def means(side: Tensor, lag: int) -> Tensor:
            offsets = mean_offsets(side[..., lag : lag + n_states], pixels)
            first = (..., slice(lag, lag + 1))
            return offsets if side is origin else offsets + (side[first] - origin[first])

        sides = [xp.concat([means(side, lag) for lag in lags], axis=-1) for side in sides]
        lags = range(0, len(lags) * size, size)
    if unit is None:
        return distance_table(sides[0], sides[-1], lags, size, rule.metric, out)
    return distance_table(sides[0], sides[-1], lags, size, rule.metric, None) * unit[..., None]


def _safe_unit(sides: list[Tensor]) -> Tensor | None:
    """A power of two for each series, if the squares of any would overflow or vanish."""
    xp = namespace(sides[0])
    both = sides[0] if len(sides) == 1 else xp.concat(sides, axis=-1)
    peaks = to_host(xp.max(xp.abs(both), axis=-1, keepdims=True))
    return None if has_safe_squares(peaks).all() else beside(both, safe_units(peaks), both.dtype)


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
