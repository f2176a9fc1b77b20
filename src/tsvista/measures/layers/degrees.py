"""The measures that compare the degrees of two layers."""

import math
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.compile import kernel
from tsvista._runtime.integers import as_index
from tsvista.graphs.multilayer import DegreeKind, Layer, MultilayerGraph


def ratio_degree(graph: MultilayerGraph, a: Layer, b: Layer) -> Floats:
    """For each node of layer a, its edges to layer b over its edges within a.

    >>> import tsvista as tv
    >>> tv.measures.ratio_degree(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1).tolist()
    [1.0, 1.0, 0.5]
    """
    with np.errstate(invalid="ignore"):
        return _layered(graph).degrees(a, b, "inter") / graph.degrees(a)


def mean_ratio_degree(graph: MultilayerGraph, a: Layer, b: Layer) -> float:
    """The mean of `ratio_degree` over the nodes of layer a.

    >>> import tsvista as tv
    >>> round(tv.measures.mean_ratio_degree(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1), 3)
    0.833
    """
    return mean_ratio(_layered(graph).degrees(a, b, "inter"), graph.degrees(a))


def degree_divergence(
    graph: MultilayerGraph, a: Layer, b: Layer, kind: DegreeKind = "intra"
) -> float:
    """The Jensen-Shannon divergence between two layers' intra, inter or all-layer degrees.

    >>> import tsvista as tv
    >>> round(tv.measures.degree_divergence(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1), 3)
    0.459
    """
    return divergence_of_degrees(_layered(graph).degrees(a, b, kind), graph.degrees(b, a, kind))


def jensen_shannon(p: Any, q: Any) -> float:
    """The Jensen-Shannon divergence of two distributions in bits, from 0 to 1 (no square root).

    Counts are turned into shares, and the shorter distribution is padded with zeros.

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
def mean_ratio(inter: Ints, intra: Ints) -> float:
    """The mean of one row of degrees over another."""
    total = 0.0
    for node in range(len(inter)):
        total += inter[node] / intra[node]
    return total / len(inter)


@kernel
def divergence_of_degrees(first: Ints, second: Ints) -> float:
    """The divergence between two equally long rows of degrees."""
    highest = 0
    for node in range(len(first)):
        highest = max(highest, max(first[node], second[node]))
    counts = np.zeros((2, highest + 1))
    for node in range(len(first)):
        counts[0, as_index(first[node])] += 1
        counts[1, as_index(second[node])] += 1
    return _divergence(counts, float(len(first)))


@kernel
def _divergence(counts: Floats, total: float) -> float:
    bits = 0.0
    for at in range(counts.shape[1]):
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
