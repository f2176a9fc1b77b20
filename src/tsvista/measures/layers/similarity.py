"""How alike the layers of a multiplex or multilayer graph are (Lacasa, Nicosia and Latora 2015).

Only each layer's own edges count, and those have no weights or direction.
"""

from __future__ import annotations

from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.compile import kernel
from tsvista._runtime.integers import count_bits
from tsvista.graphs.batches import EdgeLists, with_degrees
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
    return _labelled(_overlaps(numbers, lists.starts, n_distinct), graph)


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

    names = pd.Index(graph.layers)
    return pd.DataFrame(matrix, names, names.copy(deep=True), copy=False)


@kernel
def _overlaps(numbers: Ints, starts: Ints, n_distinct: int) -> Floats:
    n_layers = len(starts) - 1
    members = np.zeros((n_layers, n_distinct // 64 + 1), np.int64)
    overlaps = np.empty((n_layers, n_layers))
    for a in range(n_layers):
        for number in numbers[starts[a] : starts[a + 1]]:
            members[a, number >> 6] |= 1 << (number & 63)
        for b in range(a + 1):
            union, sizes = 0, starts[a + 1] - starts[a] + starts[b + 1] - starts[b]
            for word in range(members.shape[1]):
                union += count_bits(members[a, word] | members[b, word])
            overlaps[a, b] = overlaps[b, a] = sizes / (2 * union)
    return overlaps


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
    layers = with_degrees(_layer_edges(graph, measure), graph.series.length)
    classes = [_degree_classes(degrees) for degrees in layers.degrees]
    table = np.zeros(max(size for _, size in classes) ** 2, np.uint32)
    joint = np.empty((len(classes), len(classes)))
    for a, b in combinations_with_replacement(range(len(classes)), 2):
        joint[a, b] = joint[b, a] = _joint_entropy(classes[a][0], *classes[b], table)
    own = joint.diagonal()
    return np.maximum(own + own[:, np.newaxis] - joint, 0)


def _degree_classes(degrees: Ints) -> tuple[Array, int]:
    """Each step's degree as its rank among the degrees that occur, and their number."""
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
