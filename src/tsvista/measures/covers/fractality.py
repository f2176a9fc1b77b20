"""The box-counting dimension of a graph."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_count
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.covers.boxes import Method, cover_with, coverer_of
from tsvista.measures.covers.greedy import Coverer

SIZES = (1, 3, 5, 7, 11, 15, 23, 31, 47, 63, 95, 127)


@dataclass(frozen=True, eq=False)
class FractalDimension:
    """The line ln `n_boxes` = `intercept` - `dimension` * ln(`sizes` + 1), and its points.

    >>> import tsvista as tv
    >>> fit = tv.measures.fractal_dimension(tv.hvg(range(24)))
    >>> fit.sizes.tolist(), fit.n_boxes.tolist(), round(float(fit), 6)
    ([1, 3, 5, 7, 11], [12, 6, 4, 3, 2], 1.0)
    """

    dimension: float
    standard_error: float
    """Of the slope, from the scatter about the line; NaN with only two sizes."""
    intercept: float = field(repr=False)
    sizes: Ints
    n_boxes: Ints
    lower_bounds: Ints = field(repr=False)

    def __float__(self) -> float:
        return self.dimension


def fractal_dimension(
    graph: Graph | MultilayerGraph,
    sizes: Iterable[int] | None = None,
    method: Method = "greedy",
    *,
    rng: Any = 0,
) -> FractalDimension:
    """Minus the slope of the log of `box_cover`'s count against ln(size + 1), by least squares.

    Parameters
    ----------
    graph, method, rng
        As for `box_cover`.
    sizes
        By default 1, 3, 5, 7, 11, 15, 23, 31, 47, 63, 95 and 127, up to half the diameter.

    Returns
    -------
    FractalDimension
        The `dimension`, which ``float()`` gives too; the line's `intercept` and `standard_error`;
        and its points' `sizes`, `n_boxes` and `lower_bounds`.

    References
    ----------
    Xie and Zhou (2011). Horizontal visibility graphs transformed from fractional Brownian motions:
    topological properties versus Hurst index.

    Examples
    --------
    >>> import tsvista as tv
    >>> chain = tv.hvg(range(10_000))
    >>> round(tv.measures.fractal_dimension(chain).dimension, 2)
    1.0
    """
    coverer = coverer_of(graph, "fractal_dimension", method)
    chosen = _default_sizes(coverer) if sizes is None else _checked_sizes(sizes)
    generator = np.random.default_rng(rng) if method == "annealing" else None
    covers = (cover_with(coverer, size, method, generator) for size in chosen)
    counts, bounds = np.array([(cover.n_boxes, cover.lower_bound) for cover in covers]).T
    x, y = np.log1p(np.array(chosen, float)), np.log(counts)
    dimension = float(_falls(x, y[np.newaxis])[0])
    heights = y + dimension * x
    scatter = heights.var() / x.var() / (len(x) - 2) if len(x) > 2 else math.nan
    points = frozen(chosen), frozen(counts), frozen(bounds)
    return FractalDimension(dimension, math.sqrt(scatter), float(heights.mean()), *points)


def fractal_dimensions(coverer: Coverer) -> Floats:
    """The dimension of each graph of a batch. A graph too small for two sizes gets 1 and 3."""
    n_sizes = np.maximum(_count_sizes(coverer), 2)
    sizes = SIZES[: n_sizes.max()]
    counts = [coverer.cover(size, n_sizes > at).counts for at, size in enumerate(sizes)]
    x, y = np.log1p(np.array(sizes, float)), np.log(np.maximum(np.stack(counts, axis=1), 1))
    dimensions = np.empty(coverer.n_graphs)
    for count in set(n_sizes.tolist()):
        dimensions[n_sizes == count] = _falls(x[:count], y[n_sizes == count, :count])
    return dimensions


def _falls(x: Floats, y: Floats) -> Floats:
    """Minus the slope of each row, summed in order so that other rows cannot move a digit."""
    centred = x - x.mean()
    return np.cumsum((y[:, :1] - y) * centred, axis=1)[:, -1] / (centred * centred).sum() + 0.0


def _count_sizes(coverer: Coverer) -> Ints:
    """How many of the default sizes are at most half of each graph's diameter."""
    counts = np.searchsorted(SIZES, coverer.ordering.depth // 2, side="right")
    for at in range(int(counts.min()), len(SIZES)):
        unsure: Array = counts == at
        if unsure.any():
            counts += coverer.wider_than(2 * SIZES[at] - 1, unsure)
    return counts


def _default_sizes(coverer: Coverer) -> list[int]:
    count = int(_count_sizes(coverer)[0])
    if count < 2:
        raise ValueError(
            f"no two nodes of this graph are {2 * SIZES[1]} edges apart, which leaves too few box "
            "sizes for a slope; use a longer series, or choose them, as in sizes=[1, 2, 3]"
        )
    return list(SIZES[:count])


def _checked_sizes(sizes: Iterable[int]) -> list[int]:
    given = sizes if isinstance(sizes, Iterable) else ()
    chosen = sorted({check_count("each size", size, 0) for size in given})
    if len(chosen) < 2:
        raise ValueError(f"sizes must hold at least two different box sizes, not {sizes!r}")
    return chosen
