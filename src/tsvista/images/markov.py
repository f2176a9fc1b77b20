"""Markov transition fields.

Let W be the transition matrix, and let row k of P hold the share of pixel k's window in each
bin. The averaged field is P·W·Pᵀ, so the field at full size is never made on the way. The array
API can neither count nor take quantiles: the host does that, and the product runs on the device.
"""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista._runtime.kernels.compile import kernel
from tsvista.images.batch import Batch, as_batch, for_each_channel
from tsvista.images.devices import Tensor, beside, into, namespace, to_host
from tsvista.images.pixels import PixelSpans, pixel_spans
from tsvista.images.rendering import Canvas, Painter, render
from tsvista.series.options import Columns, TableOptions
from tsvista.series.values import bins as binning
from tsvista.series.values.bins import Strategy

_BINS_PER_STEP = 16  # in a pixel; with more, P is mostly zeros, which a product would not skip


def mtf(
    x: Any,
    image_size: int | float | None = None,
    *,
    n_bins: int = 8,
    strategy: Strategy = "quantile",
    overlapping: bool = False,
    flatten: bool = False,
    bin_edges: Any = None,
    transition_matrix: Any = None,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    id: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
    dtype: Any = None,
) -> Tensor:
    """The Markov transition field of each series: (..., time) to (..., size, size).

    Pixel (k, l) is the probability of a single step from the bin of value k to the bin of value l.
    A smaller image holds averages of the full one.

    Parameters
    ----------
    x, image_size, overlapping, flatten, missing, dtype
        As for `tsvista.gaf`. Bins have no gradient, so neither has the field.
    n_bins
        The number of bins. A value on an edge goes to the lower one.
    strategy
        Bins of equal counts ("quantile"), of equal widths ("uniform"), or between the quantiles
        of the standard normal distribution ("normal").
    bin_edges
        Rising inner edges, once or for each channel, in place of `n_bins` and `strategy`. With
        these, images keep level and amplitude.
    transition_matrix
        A (bins, bins) matrix, or one for each channel, in place of each series' own.
    columns, exclude, time, id, time_axis
        As for `feature_table`.

    Returns
    -------
    array or tensor
        The images, in the library and on the device of `x`.

    References
    ----------
    Wang and Oates (2015). Encoding time series as images for visual inspection and classification
    using tiled convolutional neural networks.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.mtf([1, 2, 8, 9], n_bins=2)
    array([[0.5, 0.5, 0.5, 0.5],
           [0.5, 0.5, 0.5, 0.5],
           [0. , 0. , 1. , 1. ],
           [0. , 0. , 1. , 1. ]])
    """
    check_choice("strategy", strategy, binning.STRATEGIES)
    table = TableOptions(columns, exclude, time, id=id)
    batch = as_batch(
        x,
        missing,
        table=table,
        time_axis=time_axis,
        absolute=strategy == "normal" or bin_edges is not None,
    )
    fixed_edges = None if bin_edges is None else _checked_edges(bin_edges, batch.n_channels)
    n_bins = binning.check_bins(n_bins if fixed_edges is None else fixed_edges.shape[1] + 1)
    fixed_matrix = _checked_matrix(transition_matrix, batch.n_channels, n_bins)

    def paint(block: Tensor, canvas: Canvas) -> Tensor:
        n_cases, n_channels, length = block.shape
        rows = to_host(block).astype(np.float64, copy=False).reshape(-1, length)
        if fixed_edges is None:
            edges = binning.bin_edges(rows, n_bins, strategy)
        else:
            edges = np.tile(fixed_edges, (n_cases, 1))
        bins = binning.binned(rows, edges)
        if fixed_matrix is None:
            matrix = binning.transition_matrix(binning.transition_counts(bins, n_bins))
        else:
            matrix = np.tile(fixed_matrix, (n_cases, 1, 1))
        if canvas.size == length:
            return _full_field(block, bins, matrix, canvas)
        pixels = pixel_spans(length, canvas.size, overlapping)
        if canvas.out is not None and _BINS_PER_STEP * length < n_bins * canvas.size:
            halfway = _window_means(
                matrix.mT, bins, pixels, np.empty((len(bins), canvas.size, n_bins))
            )
            _window_means(
                halfway.mT, bins, pixels, canvas.out.reshape(-1, canvas.size, canvas.size)
            )
            return canvas.out
        shares = np.zeros((len(bins), canvas.size, n_bins))
        _window_shares(frozen(bins), *pixels, shares)
        left, right = (
            beside(block, side.reshape(n_cases, n_channels, *side.shape[1:]), canvas.dtype)
            for side in (shares, matrix @ shares.mT)
        )
        return into(canvas.out, namespace(block).matmul, left, right)

    painter = Painter(paint, scratch=lambda size, length: length + n_bins * max(size, n_bins) // 2)
    return render(batch, painter, image_size, dtype, flatten)


def pooled_chain(batch: Batch, n_bins: int, strategy: Strategy) -> tuple[Floats, Floats]:
    """Each channel's bin edges and transition matrix, over all cases. No step joins two cases."""
    n_bins = binning.check_bins(n_bins)
    runs = [to_host(run).astype(np.float64, copy=False) for run in batch.runs]
    last_steps = np.cumsum(np.concatenate([np.full(len(run), run.shape[-1]) for run in runs])) - 1
    edges, counts = [], []
    for channel in range(batch.n_channels):
        pooled = np.concatenate([run[:, channel].ravel() for run in runs])[np.newaxis]
        edges.append(binning.bin_edges(pooled, n_bins, strategy))
        bins = binning.binned(pooled, edges[-1])
        counts.append(binning.transition_counts(bins, n_bins))
        np.subtract.at(counts[-1][0], (bins[0, last_steps[:-1]], bins[0, last_steps[:-1] + 1]), 1)
    return np.concatenate(edges), binning.transition_matrix(np.concatenate(counts))


def _full_field(block: Tensor, bins: Ints, matrix: Floats, canvas: Canvas) -> Tensor:
    """Steps in one bin have the same row of pixels, so make each such row once and copy it."""
    n_rows, n_bins, _ = matrix.shape
    states = (bins + n_bins * np.arange(n_rows)[:, np.newaxis]).ravel()
    columns = matrix.mT.reshape(-1, n_bins).take(states, axis=0).reshape(n_rows, -1, n_bins)
    rows = beside(block, columns.mT.reshape(-1, canvas.size), canvas.dtype)
    if canvas.out is not None:  # mode="clip" spares a buffer
        rows.take(states, axis=0, out=canvas.out.reshape(-1, canvas.size), mode="clip")
        return canvas.out
    xp = namespace(block)
    return xp.reshape(xp.take(rows, beside(block, states), axis=0), (*block.shape, canvas.size))


def _window_means(tables: Floats, bins: Ints, pixels: PixelSpans, out: Array) -> Array:
    """Fill `out` with P times each table, by averaging the table's rows of each window's bins."""
    _average_rows(frozen(tables), frozen(bins), *pixels, out)
    return out


@kernel
def _average_rows(tables: Floats, bins: Ints, starts: Ints, widths: Ints, out: Array) -> None:
    totals = np.zeros(tables.shape[2])
    for row in range(len(bins)):
        for pixel in range(len(starts)):
            for state in bins[row, starts[pixel] : starts[pixel] + widths[pixel]]:
                line = tables[row, state]
                for at in range(len(totals)):
                    totals[at] += line[at]
            for at in range(len(totals)):
                out[row, pixel, at], totals[at] = totals[at] / widths[pixel], 0.0


@kernel
def _window_shares(bins: Ints, starts: Ints, widths: Ints, shares: Floats) -> None:
    """Add up the share of each window in each bin, as (rows, pixels, bins)."""
    for row in range(len(bins)):
        for pixel in range(len(starts)):
            start = np.uint64(starts[pixel])
            for offset in range(np.uint64(widths[pixel])):
                shares[row, pixel, np.uint64(bins[row, start + offset])] += 1
            for state in range(shares.shape[2]):
                shares[row, pixel, state] /= widths[pixel]


def _checked_edges(bin_edges: Any, n_channels: int) -> Floats:
    edges = for_each_channel("bin_edges", bin_edges, n_channels, 1)
    if not edges.size or (edges[:, 1:] < edges[:, :-1]).any():
        raise ValueError("bin_edges must hold at least one edge, and must not fall")
    return edges


def _checked_matrix(transition_matrix: Any, n_channels: int, n_bins: int) -> Floats | None:
    if transition_matrix is None:
        return None
    matrix = for_each_channel("transition_matrix", transition_matrix, n_channels, 2)
    if matrix.shape[1:] != (n_bins, n_bins):
        raise ValueError(f"transition_matrix must be {n_bins} x {n_bins}, one row for each bin")
    return matrix
