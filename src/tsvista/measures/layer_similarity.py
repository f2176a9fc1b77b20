"""How alike the layers of a multiplex or multilayer graph are (Lacasa, Nicosia and Latora 2015).

Only each layer's own edges count, and those have no weights or direction.
"""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.compile import kernel
from tsvista.graphs.batches import EdgeLists
from tsvista.graphs.multilayer import MultilayerGraph

if TYPE_CHECKING:
    from pandas import DataFrame


def edge_overlap(graph: MultilayerGraph) -> float:
    """The share of the layers that an edge is in, averaged over the edges of their union.

    It is 1 for equal layers. Two horizontal layers of independent noise have 0.704.

    >>> import tsvista as tv
    >>> tv.measures.edge_overlap(tv.multiplex([[3, 1, 2, 4], [1, 2, 3, 4]]))
    0.8
    """
    lists = _layer_edges(graph, "edge_overlap")
    _, n_distinct = _edge_numbers(lists, graph.series.length)
    return len(lists.edges) / (len(graph.layers) * n_distinct)


def edge_overlap_matrix(graph: MultilayerGraph) -> DataFrame:
    """The edge overlap of each pair of layers, as a channel-by-channel table.

    >>> import tsvista as tv
    >>> m = tv.multiplex({"x": [3, 1, 2, 4], "y": [1, 2, 3, 4]})
    >>> edge_overlap_matrix(m).loc["x"].tolist()
    [1.0, 0.8]
    """
    lists = _layer_edges(graph, "edge_overlap_matrix")
    numbers, n_distinct = _edge_numbers(lists, graph.series.length)
    members = np.array([_bitset(own, n_distinct) for own in np.split(numbers, lists.starts[1:-1])])
    unions = np.zeros((len(members), len(members)))
    for a, own in enumerate(members):
        unions[a, a:] = unions[a:, a] = np.bitwise_count(own | members[a:]).sum(axis=1)
    sizes = np.diff(lists.starts)
    return _labelled((sizes + sizes[:, np.newaxis]) / (2 * unions), graph)


def mutual_information(graph: MultilayerGraph) -> float:
    """The information, in nats, that a step's degree in one layer gives on that in another.

    With more than two layers it is the mean over their pairs. Probabilities are plain
    frequencies, so short independent series give somewhat more than 0.

    >>> import tsvista as tv
    >>> round(tv.measures.mutual_information(tv.multiplex([[1, 2, 3, 4], [8, 6, 4, 2]])), 3)
    0.693
    """
    pairs = _informations(graph, "mutual_information")
    return float(pairs[np.triu_indices(len(pairs), 1)].mean())


def mutual_information_matrix(graph: MultilayerGraph) -> DataFrame:
    """The mutual information of each pair of layers. The diagonal holds each one's entropy.

    >>> import tsvista as tv
    >>> m = tv.multiplex({"x": [1, 2, 3, 4], "y": [8, 6, 4, 2]})
    >>> mutual_information_matrix(m).loc["x"].round(3).tolist()
    [0.693, 0.693]
    """
    return _labelled(_informations(graph, "mutual_information_matrix"), graph)


def _layer_edges(graph: MultilayerGraph, measure: str) -> EdgeLists:
    if not isinstance(graph, MultilayerGraph):
        raise ValueError(
            f"{measure} compares layers: pass tsvista.multiplex(series), "
            f"not a {type(graph).__name__}"
        )
    if len(graph.layers) < 2 or graph.series.length < 2:
        raise ValueError(f"{measure} needs two layers and two time steps, but got {graph!r}")
    return graph.visibility.layer_edges(graph.series.values)


def _labelled(matrix: Floats, graph: MultilayerGraph) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(matrix, list(graph.layers), list(graph.layers))


def _bitset(members: Ints, size: int) -> Array:
    present = np.zeros(-(-size // 64) * 64, np.bool_)
    present[members] = True
    return np.packbits(present).view(np.uint64)


def _edge_numbers(lists: EdgeLists, length: int) -> tuple[Ints, int]:
    """A number for each edge, the same in every layer that has it, and how many there are."""
    numbers = np.empty(len(lists.edges), np.int64)
    cursors, latest = lists.starts[:-1].copy(), np.full(length, -1, np.int64)
    return numbers, _number_edges(*lists, cursors, latest, numbers)


@kernel
def _number_edges(edges: Ints, starts: Ints, cursors: Ints, latest: Ints, numbers: Ints) -> int:
    """Layers list their edges by the later end. `latest[i]` numbers the last edge from step i."""
    count = 0
    for j in range(len(latest)):
        first_of_step = count
        for layer in range(len(cursors)):
            at = cursors[layer]
            while at < starts[layer + 1] and edges[at, 1] == j:
                i = np.uint32(edges[at, 0])
                new = latest[i] < first_of_step
                numbers[at] = latest[i] = count if new else latest[i]
                at, count = at + 1, count + new
            cursors[layer] = at
    return count


def _informations(graph: MultilayerGraph, measure: str) -> Floats:
    edges, starts = _layer_edges(graph, measure)
    classes = [_degree_classes(own, graph.series.length) for own in np.split(edges, starts[1:-1])]
    table = np.zeros(max(size for _, size in classes) ** 2, np.uint32)
    joint = np.empty((len(classes), len(classes)))
    for a, b in combinations_with_replacement(range(len(classes)), 2):
        joint[a, b] = joint[b, a] = _joint_entropy(classes[a][0], *classes[b], table)
    own = joint.diagonal()
    return np.maximum(own + own[:, np.newaxis] - joint, 0)


def _degree_classes(edges: Ints, length: int) -> tuple[Array, int]:
    """Each step's degree as its rank among the degrees that occur, and their number."""
    degrees = np.bincount(edges.ravel(), minlength=length)
    ranks = np.cumsum(np.bincount(degrees) > 0) - 1
    return frozen(ranks[degrees], np.uint32), int(ranks[-1]) + 1


@kernel
def _joint_entropy(a: Array, b: Array, width: int, table: Array) -> float:
    """Count the pairs of classes in `table`, and leave it empty again."""
    for t in range(len(a)):
        table[np.uint64(a[t] * width + b[t])] += 1
    entropy = 0.0
    for t in range(len(a)):
        cell = np.uint64(a[t] * width + b[t])
        if table[cell]:
            entropy -= table[cell] / len(a) * np.log(table[cell] / len(a))
            table[cell] = 0
    return entropy
