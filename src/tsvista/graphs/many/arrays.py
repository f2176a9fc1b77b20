"""A collection's graphs as the arrays that graph neural networks take."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.choices import Missing
from tsvista._runtime.kernels.compile import kernel
from tsvista.graphs.edges.growing import check_edge_count
from tsvista.graphs.many.rows import RowGraphs, row_graphs
from tsvista.graphs.options import Sight, Weight
from tsvista.series.collection import Collection, as_collection
from tsvista.series.options import Columns, TableOptions

_POINTS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class GraphArrays:
    """Many graphs as one, in PyTorch Geometric's layout. The arrays are the caller's to change.

    Attributes
    ----------
    edge_index : (2, 2 * edges) int64
        Sources over targets, case by case. Each edge is followed by its reverse.
    weights : (2 * edges,) or None
        The weight of each of those.
    x : (nodes, 1)
        Each node's value.
    batch : (nodes,) int64
        Each node's case.
    ptr : (cases + 1,) int64
        Case c has the nodes from ``ptr[c]`` to ``ptr[c + 1]``.
    channel : (nodes,) int64
        Each node's channel.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.graph_batch([[3, 1, 2], [1, 2]])
    <GraphArrays: 2 graphs, 5 nodes, 4 edges>
    """

    edge_index: Ints
    weights: Array | None
    x: Array
    batch: Ints
    ptr: Ints
    channel: Ints

    def __repr__(self) -> str:
        sizes = f"{len(self.x):,} nodes, {self.edge_index.shape[1] // 2:,} edges"
        return f"<GraphArrays: {len(self.ptr) - 1:,} graphs, {sizes}>"


def graph_batch(
    X: Any,
    kind: Sight = "hvg",
    *,
    weight: Weight = None,
    penetrable: int = 0,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    id: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
    dtype: DTypeLike = np.float32,
) -> GraphArrays:
    """The visibility graphs of a collection, as the arrays that PyTorch Geometric takes.

    Parameters
    ----------
    X
        A collection, as `feature_table` takes it. Cases may differ in length. A case of several
        channels is one graph with an unjoined layer for each: step t of channel l is its node l * T
        + t.
    kind
        "hvg" or "nvg".
    weight, penetrable, missing
        As for `nvg`.
    columns, exclude, time, id, time_axis
        As for `feature_table`.
    dtype
        Of `x` and `weights`; PyTorch's layers take float32. It has no say in the edges.

    Returns
    -------
    GraphArrays
        With `edge_index`, `weights`, `x`, `batch`, `ptr` and `channel`.

    Examples
    --------
    >>> import tsvista as tv
    >>> graphs = tv.graph_batch([[3, 1], [1, 2, 3]])
    >>> graphs.edge_index.tolist()
    [[0, 1, 2, 3, 3, 4], [1, 0, 3, 2, 4, 3]]
    >>> graphs.batch.tolist(), graphs.ptr.tolist()
    ([0, 0, 1, 1, 1], [0, 2, 5])
    """
    if np.dtype(dtype).kind != "f":
        raise ValueError(f"dtype must be a type of float, such as float32, not {np.dtype(dtype)}")
    table = TableOptions(columns, exclude, time, id=id)
    collection = as_collection(X, table=table, time_axis=time_axis, missing=missing)
    parts, n_edges = [], 0
    for rows in _runs_of_rows(collection):
        parts.append(row_graphs(rows, kind, penetrable=penetrable, weight=weight))
        n_edges += len(parts[-1].lists.edges)
        check_edge_count(n_edges, "all cases are in one graph. Pass fewer at a time")
    cases, n_channels = collection.cases, len(collection.channels)
    levels = cases if isinstance(cases, np.ndarray) else [series.levels for series in cases]
    lengths = np.array([case.shape[1] for case in levels], np.int64)
    weights = [part.weights for part in parts if part.weights is not None]
    return GraphArrays(
        _edge_index(parts, n_edges),
        np.concatenate(weights, dtype=dtype).repeat(2) if weights else None,
        np.concatenate(levels, axis=None, dtype=dtype)[:, np.newaxis],
        np.arange(len(lengths)).repeat(lengths * n_channels),
        np.concatenate([[0], lengths.cumsum() * n_channels]),
        np.tile(np.arange(n_channels), len(lengths)).repeat(lengths.repeat(n_channels)),
    )


def _runs_of_rows(collection: Collection) -> Iterator[Floats]:
    """All channels in order, a few equally long ones at a time."""
    cases = collection.cases
    runs = (
        [cases.reshape(-1, cases.shape[2])]
        if isinstance(cases, np.ndarray)
        else (
            np.concatenate([series.values for series in run])
            for _, run in groupby(cases, lambda series: series.length)
        )
    )
    for rows in runs:
        at_once = 1 + _POINTS_AT_ONCE // rows.shape[1]
        yield from (rows[first : first + at_once] for first in range(0, len(rows), at_once))


def _edge_index(parts: list[RowGraphs], n_edges: int) -> Ints:
    index, node, column = np.empty((2, 2 * n_edges), np.int64), 0, 0
    for part in parts:
        _write_both_ways(*part.lists, part.n_nodes, node, index[0, column:], index[1, column:])
        node, column = node + part.values.size, column + 2 * len(part.lists.edges)
    return index


@kernel
def _write_both_ways(
    edges: Ints, starts: Ints, n_nodes: int, first_node: int, sources: Ints, targets: Ints
) -> None:
    for graph in range(len(starts) - 1):
        shift = first_node + graph * n_nodes
        for edge in range(np.uint32(starts[graph]), np.uint32(starts[graph + 1])):
            sources[2 * edge] = targets[2 * edge + 1] = edges[edge, 0] + shift
            targets[2 * edge] = sources[2 * edge + 1] = edges[edge, 1] + shift
