"""Three array operations that hold nearly all the work of making images.

Each is a line or two of the array API. For NumPy, which would pass over the pixels once for each
term, a compiled loop does the same arithmetic in one pass, with the same bits on every machine.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.choices import METRICS, Metric
from tsvista._runtime.kernels.compile import kernel
from tsvista.images.devices import Tensor, beside, namespace
from tsvista.images.pixels import PixelSpans
from tsvista.series.states.rules import CHEBYSHEV, EUCLIDEAN

_TERMS_BETWEEN_SIGNALS = 2**26  # compiled code does not see Ctrl-C
_WIDE = 64


def mean_offsets(values: Tensor, spans: PixelSpans) -> Tensor:
    """Each pixel's mean, less the series' first value. For a constant that is exactly 0."""
    xp = namespace(values)
    *leading, length = values.shape
    if xp is np:
        means = np.empty((*leading, len(spans.starts)))
        _mean_offsets(_rows(values), *spans, means.reshape(-1, len(spans.starts)))
        return means
    offsets, widths = np.arange(spans.widths.max()), spans.widths[:, np.newaxis]
    steps = np.minimum(spans.starts[:, np.newaxis] + offsets, length - 1)
    taken = xp.take(values - values[..., :1], beside(values, steps.ravel()), axis=len(leading))
    weights = beside(values, (offsets < widths) / widths, values.dtype)
    return xp.sum(xp.reshape(taken, (*leading, *steps.shape)) * weights, axis=-1)


def cosine_table(a: Tensor, b: Tensor, c: Tensor, d: Tensor, out: Array | None) -> Tensor:
    """a[i]·b[j] − c[i]·d[j], kept within [−1, 1]: (..., size) to (..., size, size)."""
    xp = namespace(a)
    if xp is not np:
        table = a[..., :, None] * b[..., None, :] - c[..., :, None] * d[..., None, :]
        return xp.clip(table, -1.0, 1.0)
    out = np.empty((*a.shape, a.shape[-1])) if out is None else out
    return _filled(out, 1, _cosine_table, *map(_rows, (a, b, c, d)))


def distance_table(
    values: Tensor, others: Tensor, lags: range, size: int, metric: Metric, out: Array | None
) -> Tensor:
    """The distances from `size` points to as many others. Point i lies at values[i + lags]."""
    xp = namespace(values)
    if xp is np:
        out = np.empty((*values.shape[:-1], size, size)) if out is None else out
        rows = _rows(values)
        sides = rows, rows if others is values else _rows(others)
        space = len(lags), lags.step, METRICS.index(metric)
        return _filled(out, len(lags), _distance_table, *sides, *space)
    axes = (slice(lag, lag + size) for lag in lags)
    gaps = (values[..., axis][..., :, None] - others[..., axis][..., None, :] for axis in axes)
    if metric == "euclidean" and len(lags) > 1:
        return root(sum(gap * gap for gap in gaps))
    return reduce(xp.maximum if metric == "chebyshev" else xp.add, map(xp.abs, gaps))


def root(squares: Tensor) -> Tensor:
    """The square root, with a gradient of 0 in place of an infinite one at 0."""
    xp = namespace(squares)
    if xp is np:
        return np.sqrt(squares)
    positive = xp.astype(squares > 0, squares.dtype)
    return xp.sqrt(squares + (1 - positive)) * positive


def _rows(values: Array) -> Floats:
    return frozen(values.reshape(-1, values.shape[-1]), np.float64)


def _filled(out: Array, terms: int, fill: Callable[..., None], *arguments: Any) -> Array:
    lines = out.reshape(-1, out.shape[-1])
    step = max(1, _TERMS_BETWEEN_SIGNALS // (terms * out.shape[-1]))
    for first in range(0, len(lines), step):
        fill(*arguments, first, lines[first : first + step])
    return out


@kernel
def _mean_offsets(rows: Floats, starts: Ints, widths: Ints, means: Floats) -> None:
    for row in range(len(rows)):
        x, first = rows[row], rows[row, 0]
        for pixel in range(len(starts)):
            start, width = np.uint64(starts[pixel]), np.uint64(widths[pixel])
            quarter = width // np.uint64(4) * np.uint64(width >= _WIDE)
            a = b = c = d = 0.0  # in a wide window, one sum would wait for itself at every step
            for at in range(start, start + quarter):
                a, b = a + (x[at] - first), b + (x[at + quarter] - first)
                c += x[at + quarter + quarter] - first
                d += x[at + quarter + quarter + quarter] - first
            for at in range(start + np.uint64(4) * quarter, start + width):
                d += x[at] - first
            means[row, pixel] = (a + b + c + d) / width


@kernel
def _cosine_table(a: Floats, b: Floats, c: Floats, d: Floats, first: int, lines: Array) -> None:
    size = a.shape[1]
    row, i = divmod(first, size)
    for line in range(len(lines)):
        left, right = a[row, i], c[row, i]
        for j in range(size):
            value = left * b[row, j] - right * d[row, j]
            value = value if value < 1.0 else 1.0
            lines[line, j] = value if value > -1.0 else -1.0
        row, i = (row, i + 1) if i + 1 < size else (row + 1, 0)


@kernel
def _distance_table(
    rows: Floats, others: Floats, dimension: int, delay: int, metric: int, first: int, lines: Array
) -> None:
    size = lines.shape[1]
    row, i = divmod(first, size)
    totals = np.zeros(size)
    for line in range(len(lines)):
        if dimension == 1:
            own = rows[row, i]
            for j in range(size):
                lines[line, j] = abs(own - others[row, j])
        else:
            for axis in range(dimension):
                own, y = rows[row, axis * delay + i], others[row, axis * delay :]
                for j in range(size):
                    gap = abs(own - y[j])
                    if metric == CHEBYSHEV:
                        totals[j] = gap if gap > totals[j] else totals[j]
                    else:
                        totals[j] += gap * gap if metric == EUCLIDEAN else gap
            for j in range(size):
                lines[line, j] = np.sqrt(totals[j]) if metric == EUCLIDEAN else totals[j]
                totals[j] = 0.0
        row, i = (row, i + 1) if i + 1 < size else (row + 1, 0)
