"""Degree distributions, and the measures that compare the degrees of two layers."""

from typing import Any

import numpy as np

from tsvista._base.arrays import Floats, Ints
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import DegreeKind, Layer, MultilayerGraph, as_graph


def mean_degree(graph: Graph | MultilayerGraph) -> float:
    """The mean number of edges at a node, whatever their weight or direction.

    >>> import tsvista as tv
    >>> tv.measures.mean_degree(tv.hvg([3, 1, 2]))
    2.0
    """
    single = as_graph(graph)
    return 2 * single.n_edges / single.n_nodes


def degree_distribution(degrees: Graph | MultilayerGraph | Ints) -> Floats:
    """The share of nodes with degree 0, 1, 2 and so on, whatever the weights or direction.

    Takes a graph, or degrees such as `m.degrees(a, b, "inter")` or `g.out_degrees`.

    >>> import tsvista as tv
    >>> tv.measures.degree_distribution(tv.hvg([1, 2, 3, 4])).tolist()
    [0.0, 0.5, 0.5]
    """
    given = isinstance(degrees, np.ndarray | list | tuple)
    counts = np.asarray(degrees) if given else as_graph(degrees).degrees  # type: ignore[arg-type]
    if counts.ndim != 1 or counts.dtype.kind not in "iu" or not len(counts) or counts.min() < 0:
        raise ValueError("expected a graph, or one whole degree for each node")
    return np.bincount(counts) / len(counts)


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
    return float(ratio_degree(graph, a, b).mean())


def degree_divergence(
    graph: MultilayerGraph, a: Layer, b: Layer, kind: DegreeKind = "intra"
) -> float:
    """The Jensen-Shannon divergence between two layers' intra, inter or all-layer degrees.

    >>> import tsvista as tv
    >>> round(tv.measures.degree_divergence(tv.mhvg([[3, 1, 2], [1, 2, 3]]), 0, 1), 3)
    0.459
    """
    first, second = _layered(graph).degrees(a, b, kind), graph.degrees(b, a, kind)
    return float(degree_divergences(np.array([[first, second]]))[0])


def jensen_shannon(p: Any, q: Any) -> float:
    """The Jensen-Shannon divergence of two distributions in bits, from 0 to 1 (no square root).

    Counts are turned into shares, and the shorter distribution is padded with zeros.

    >>> import tsvista as tv
    >>> tv.measures.jensen_shannon([1], [0, 1])
    1.0
    """
    shares = np.zeros((1, 2, max(len(p), len(q))))
    for row, given in zip(shares[0], (p, q), strict=True):
        row[: len(given)] = given
        if not (np.isfinite(row).all() and row.min(initial=0) >= 0 and row.sum() > 0):
            raise ValueError("a distribution needs finite shares, none negative and not all 0")
        row /= row.sum()
    return float(_divergences(shares)[0])


def degree_divergences(degrees: Ints) -> Floats:
    """The divergence between the two rows of each (2, nodes) block of degrees."""
    n_pairs, _, n_nodes = degrees.shape
    width = int(degrees.max()) + 1
    bins = degrees + width * np.arange(2 * n_pairs).reshape(-1, 2, 1)
    counts = np.bincount(bins.ravel(), minlength=2 * n_pairs * width)
    return _divergences(counts.reshape(n_pairs, 2, width) / n_nodes)


def _divergences(shares: Floats) -> Floats:
    middle = (shares[:, :1] + shares[:, 1:]) / 2
    ratios = np.divide(shares, middle, out=np.ones(shares.shape), where=shares > 0)
    terms = (shares * np.log2(ratios)).sum(axis=1)
    # A running sum, unlike a pairwise one, is the same however many zeros pad the batch.
    return np.maximum(terms.cumsum(axis=1)[:, -1] / 2, 0)


def _layered(graph: MultilayerGraph) -> MultilayerGraph:
    if not isinstance(graph, MultilayerGraph):
        raise ValueError(f"expected a graph from mhvg or mnvg, not {type(graph).__name__}")
    return graph
