"""The measures that compare the degrees of two layers."""

import math
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista.graphs.multilayer import DegreeKind, Layer, MultilayerGraph


def ratio_degree(graph: MultilayerGraph, a: Layer, b: Layer) -> Floats:
    """For each node of layer a, its edges to layer b over its edges within a.

    Parameters
    ----------
    graph
        From `mhvg` or `mnvg`.
    a, b
        Two layers, by name or by number.

    Returns
    -------
    (time,) array
        NaN for a series of one point.

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.ratio_degree(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1).tolist()
    [1.0, 1.0, 0.5]
    """
    with np.errstate(invalid="ignore"):
        return _layered(graph).degrees(a, b, "inter") / graph.degrees(a)


def mean_ratio_degree(graph: MultilayerGraph, a: Layer, b: Layer) -> float:
    """The mean of `ratio_degree` over the nodes of layer a.

    Parameters
    ----------
    graph
        From `mhvg` or `mnvg`.
    a, b
        Two layers, by name or by number.

    Returns
    -------
    float
        The feature `a__b__ratio_degree`.

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.mean_ratio_degree(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1), 3)
    0.833
    """
    ratios = ratio_degree(graph, a, b)
    return float(ratios.cumsum()[-1] / len(ratios))  # added in order, as the feature is


def degree_divergence(
    graph: MultilayerGraph, a: Layer, b: Layer, kind: DegreeKind = "intra"
) -> float:
    """The Jensen-Shannon divergence between two layers' intra, inter or all-layer degrees.

    Parameters
    ----------
    graph
        From `mhvg` or `mnvg`.
    a, b
        Two layers, by name or by number.
    kind
        The edges that count: "intra" (within a layer), "inter" (between the two) or "all".

    Returns
    -------
    float
        In bits, from 0 for equal distributions of degrees to 1.

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.degree_divergence(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1), 3)
    0.459
    """
    degrees = _layered(graph).degrees(a, b, kind), graph.degrees(b, a, kind)
    n_counted = max(it.max() for it in degrees) + 1
    counts = np.array([np.bincount(it, minlength=n_counted) for it in degrees], float)
    return _divergence(counts, float(len(degrees[0])))


def jensen_shannon(p: Any, q: Any) -> float:
    """The Jensen-Shannon divergence of two distributions in bits, from 0 to 1 (no square root).

    Parameters
    ----------
    p, q
        Shares or counts, which are turned into shares. The shorter is padded with zeros.

    Returns
    -------
    float
        0 for equal distributions, and 1 for those that share no outcome.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.jensen_shannon([1], [0, 1])
    1.0
    """
    shares = np.zeros((2, max(len(p), len(q))))
    for row, given in zip(shares, (p, q), strict=True):
        row[: len(given)] = given
        if not (np.isfinite(row).all() and row.min(initial=0) >= 0 and row.sum() > 0):
            raise ValueError("a distribution needs finite shares, none negative and not all 0")
        row /= row.sum()
    return _divergence(shares, 1.0)


@kernel
def _divergence(counts: Floats, total: float) -> float:
    return divergence(counts, counts.shape[1], total)


@step
def divergence(counts: Floats, n_counted: int, total: float) -> float:
    """That of the first columns of two rows, each of which adds up to `total`."""
    bits = 0.0
    for at in range(n_counted):
        both, terms = counts[0, at] + counts[1, at], 0.0
        for side in range(2):
            if counts[side, at] > 0:
                terms += counts[side, at] * math.log2(2 * counts[side, at] / both)
        bits += terms
    return max(bits / (2 * total), 0.0)


def _layered(graph: MultilayerGraph) -> MultilayerGraph:
    if not isinstance(graph, MultilayerGraph):
        raise ValueError(f"expected a graph from mhvg or mnvg, not {type(graph).__name__}")
    return graph
