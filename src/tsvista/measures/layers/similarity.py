"""How alike the layers of a multiplex or multilayer graph are (Lacasa, Nicosia and Latora 2015).

Only each layer's own edges count, and those have no weights or direction.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, count_bits, signed
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.batches import EdgeLists, with_degrees

if TYPE_CHECKING:
    from pandas import DataFrame

_KNOWN_TERMS = 1024


def edge_overlap(graph: MultilayerGraph) -> float:
    """The share of the layers that an edge is in, averaged over the edges of their union.

    Parameters
    ----------
    graph
        From `multiplex`, `mhvg` or `mnvg`, with two layers or more.

    Returns
    -------
    float
        1 for equal layers. Two horizontal layers of independent noise have 0.704.

    References
    ----------
    Lacasa, Nicosia and Latora (2015).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.edge_overlap(tv.multiplex([[3, 1, 2, 4], [1, 2, 3, 4]]))
    0.8
    """
    lists = _layer_edges(graph, "edge_overlap")
    n_distinct = _count_distinct(*lists, lists.starts[:-1].copy(), np.full(graph.series.length, -1))
    return len(lists.edges) / (len(graph.layers) * n_distinct)


def edge_overlap_matrix(graph: MultilayerGraph) -> DataFrame:
    """The edge overlap of each pair of layers, as a channel-by-channel table.

    Parameters
    ----------
    graph
        From `multiplex`, `mhvg` or `mnvg`, with two layers or more.

    Returns
    -------
    pandas.DataFrame
        Symmetric, with 1 on the diagonal.

    References
    ----------
    Lacasa, Nicosia and Latora (2015).

    Examples
    --------
    >>> import tsvista as tv
    >>> m = tv.multiplex({"x": [3, 1, 2, 4], "y": [1, 2, 3, 4]})
    >>> edge_overlap_matrix(m).loc["x"].tolist()
    [1.0, 0.8]
    """
    lists = _layer_edges(graph, "edge_overlap_matrix")
    return _matrix(partial(overlaps, lists, graph.series.length), graph)


def mutual_information(graph: MultilayerGraph) -> float:
    """The information, in nats, that a step's degree in one layer gives on that in another.

    Probabilities are plain frequencies, so short independent series give somewhat more than 0.

    Parameters
    ----------
    graph
        From `multiplex`, `mhvg` or `mnvg`, with two layers or more.

    Returns
    -------
    float
        With more than two layers, the mean over their pairs.

    References
    ----------
    Lacasa, Nicosia and Latora (2015).

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.mutual_information(tv.multiplex([[1, 2, 3, 4], [8, 6, 4, 2]])), 3)
    0.693
    """
    layers = with_degrees(_layer_edges(graph, "mutual_information"), graph.series.length)
    return float(
        informations(layers.degrees, np.transpose(np.triu_indices(len(graph.layers), 1))).mean()
    )


def mutual_information_matrix(graph: MultilayerGraph) -> DataFrame:
    """The mutual information of each pair of layers. The diagonal holds each one's entropy.

    Parameters
    ----------
    graph
        From `multiplex`, `mhvg` or `mnvg`, with two layers or more.

    Returns
    -------
    pandas.DataFrame
        A symmetric channel-by-channel table, in nats.

    References
    ----------
    Lacasa, Nicosia and Latora (2015).

    Examples
    --------
    >>> import tsvista as tv
    >>> m = tv.multiplex({"x": [1, 2, 3, 4], "y": [8, 6, 4, 2]})
    >>> mutual_information_matrix(m).loc["x"].round(3).tolist()
    [0.693, 0.693]
    """
    layers = with_degrees(_layer_edges(graph, "mutual_information_matrix"), graph.series.length)
    return _matrix(partial(informations, layers.degrees), graph)


def overlaps(lists: EdgeLists, n_nodes: int, pairs: Ints) -> Floats:
    """The edge overlap of each pair of graphs of a batch."""
    return _overlaps(*lists, n_nodes, frozen(pairs, np.int64))


def informations(degrees: Ints, pairs: Ints) -> Floats:
    """The mutual information of each pair of rows of degrees."""
    return _informations(degrees, frozen(pairs, np.int64))


def _layer_edges(graph: MultilayerGraph, measure: str) -> EdgeLists:
    if not isinstance(graph, MultilayerGraph):
        raise ValueError(
            f"{measure} compares layers: pass tsvista.multiplex(series), "
            f"not a {type(graph).__name__}"
        )
    if len(graph.layers) < 2 or graph.series.length < 2:
        raise ValueError(f"{measure} needs two layers and two time steps, but got {graph!r}")
    return graph.visibility.layer_edges(graph.series.values)


def _matrix(of_pairs: Callable[[Ints], Floats], graph: MultilayerGraph) -> DataFrame:
    import pandas as pd

    names, matrix = pd.Index(graph.layers), np.empty((len(graph.layers),) * 2)
    a, b = np.nonzero(np.tri(len(names)))
    matrix[a, b] = matrix[b, a] = of_pairs(np.column_stack([b, a]))
    return pd.DataFrame(matrix, names, names.copy(deep=True), copy=False)


@kernel
def _overlaps(edges: Ints, starts: Ints, n_nodes: int, pairs: Ints) -> Floats:
    """Edges of up to 64 steps are bits of a word at their later end. The few others are merged.

    Graphs list their edges by the later end, and those of one end from the nearest to the farthest.
    """
    near, far = np.zeros((len(starts) - 1, n_nodes), np.int64), np.empty(len(edges), np.int64)
    far_starts, results, n_far = np.zeros(len(starts), np.int64), np.empty(len(pairs)), 0
    for graph in range(len(near)):
        for edge in range(starts[graph], starts[graph + 1]):
            later = signed(edges[edge, 1])
            span = later - edges[edge, 0]
            near[graph, as_index(later)] |= signed(span <= 64) << (span - 1 & 63)
            far[n_far] = later << 32 | span
            n_far += span > 64
        far_starts[graph + 1] = n_far
    for pair in range(len(pairs)):
        a, b, shared = pairs[pair, 0], pairs[pair, 1], 0
        for node in range(n_nodes):
            shared += count_bits(near[a, node] & near[b, node])
        i, j = far_starts[a], far_starts[b]
        while i < far_starts[a + 1] and j < far_starts[b + 1]:
            shared += far[i] == far[j]
            i, j = i + (far[i] <= far[j]), j + (far[j] <= far[i])
        sizes = starts[a + 1] - starts[a] + starts[b + 1] - starts[b]
        results[pair] = sizes / (2 * (sizes - shared))
    return results


@kernel
def _count_distinct(edges: Ints, starts: Ints, cursors: Ints, latest: Ints) -> int:
    """The edges of the layers' union. `latest[i]` is the last step that an edge from i reached."""
    count = 0
    for j in range(len(latest)):
        for layer in range(len(cursors)):
            at = cursors[layer]
            while at < starts[layer + 1] and edges[at, 1] == j:
                i = as_index(edges[at, 0])
                at, count, latest[i] = at + 1, count + (latest[i] < j), j
            cursors[layer] = at
    return count


@kernel
def _informations(degrees: Ints, pairs: Ints) -> Floats:
    """Each degree becomes its rank among those of its row, so that the joint table stays small."""
    (n_rows, n), results = degrees.shape, np.empty(len(pairs))
    classes, ranks = np.empty((n_rows, n), np.uint32), np.zeros(n + 1, np.uint32)
    widths, own, terms = (
        np.zeros(n_rows, np.uint32),
        np.empty(n_rows),
        np.zeros(min(n, _KNOWN_TERMS) + 1),
    )
    for count in range(1, len(terms)):
        terms[count] = count * np.log(count)
    widest = 0
    for row in range(n_rows):
        for t in range(n):
            degree = as_index(degrees[row, t])
            if not ranks[degree]:
                widths[row] += 1
                ranks[degree] = widths[row]
            classes[row, t] = ranks[degree] - 1
        for t in range(n):
            ranks[as_index(degrees[row, t])] = 0
        widest = max(widest, signed(widths[row]))
    table = np.zeros(widest * widest, np.uint32)
    for row in range(n_rows):
        own[row] = _joint_entropy(
            classes[row], classes[row], widths[row], widths[row], table, terms
        )
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        joint = _joint_entropy(classes[a], classes[b], widths[a], widths[b], table, terms)
        results[pair] = max(own[a] + own[b] - joint, 0.0)
    return results


@step
def _joint_entropy(
    a: Array, b: Array, height: int, width: int, table: Array, terms: Floats
) -> float:
    """Count the pairs of classes in `table`, and leave it empty again."""
    for t in range(len(a)):
        table[np.uint64(a[t] * width + b[t])] += 1
    total = 0.0
    for cell in range(np.uint64(height * width)):
        count, table[cell] = table[cell], 0
        total += terms[count] if count < len(terms) else count * np.log(count)
    return np.log(len(a)) - total / len(a)
