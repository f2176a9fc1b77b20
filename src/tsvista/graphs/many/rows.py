"""The visibility graphs of equally long rows, built once for all that measure them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.checks import check_choice, check_count
from tsvista.graphs.edges.horizontal import horizontal_edges
from tsvista.graphs.edges.natural import natural_edges
from tsvista.graphs.graph import Graph
from tsvista.graphs.options import SIGHTS, Sight, Weight
from tsvista.graphs.storage.adjacency import CsrAdjacency, link
from tsvista.graphs.storage.batches import EdgeLists, GraphBatch, with_degrees
from tsvista.graphs.visibility import edges_in_sight
from tsvista.graphs.weights import check_weighing, weighed
from tsvista.series.series import Series, default_names


@dataclass(frozen=True, eq=False)
class RowGraphs:
    """An undirected graph for each row of `values`. Iterating gives them one by one."""

    values: Floats
    kind: str
    lists: EdgeLists
    weights: Floats | None
    """In the order of `lists.edges`."""
    times: Floats | None

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Graph]:
        for row in range(len(self)):
            own = slice(*self.lists.starts[row : row + 2])
            series = Series(self.values[row : row + 1], default_names(1), (0,))
            weights = None if self.weights is None else self.weights[own]
            edges = self.lists.edges[own]
            yield Graph(self.n_nodes, edges, series, self.kind, weights, False, self.times)

    @property
    def n_nodes(self) -> int:
        return self.values.shape[1]

    @property
    def degrees(self) -> Ints:
        return self.batch.degrees

    @cached_property
    def batch(self) -> GraphBatch:
        return with_degrees(self.lists, self.n_nodes)

    @cached_property
    def csr(self) -> CsrAdjacency:
        return link(self.lists, self.n_nodes)


def row_graphs(
    rows: Floats,
    kind: Sight = "hvg",
    *,
    penetrable: int = 0,
    weight: Weight = None,
    times: Floats | None = None,
) -> RowGraphs:
    """The graphs that `hvg` or `nvg` gives for each row of a finite (rows, time) array.

    `times`, if given, are checked numbers that all rows share.
    """
    check_choice("kind", kind, SIGHTS)
    limit = check_count("penetrable", penetrable, 0)
    weighing = check_weighing(None, weight, None, None)
    rows, times = frozen(rows), None if times is None else frozen(times)
    name = "penetrable " * (limit > 0) + kind
    if not limit and weight is None:
        lists = horizontal_edges(rows) if kind == "hvg" else natural_edges(rows, times)
        return RowGraphs(rows, name, lists, None, times)
    found = (edges_in_sight(kind, y[np.newaxis], times, limit) for y in rows)
    edges, weights = zip(
        *(weighed(own, y, times, weighing) for own, y in zip(found, rows, strict=True)), strict=True
    )
    lists = EdgeLists(frozen(np.concatenate(edges)), frozen(np.cumsum([0, *map(len, edges)])))
    joined = None if weight is None else frozen(np.concatenate(weights))
    return RowGraphs(rows, name, lists, joined, times)
