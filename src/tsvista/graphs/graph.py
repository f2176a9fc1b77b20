"""The graph object."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista.graphs.adjacency import CsrAdjacency, link
from tsvista.graphs.batches import EdgeLists, GraphBatch, with_degrees
from tsvista.graphs.export.formats import Exports
from tsvista.series.series import Series

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False, repr=False)
class Graph(Exports):
    """An immutable graph. Step t of the series' channel l is node `l * series.length + t`.

    >>> import tsvista as tv
    >>> g = tv.hvg([3, 1, 2])
    >>> g.n_nodes, g.n_edges, g.degrees.tolist()
    (3, 3, [2, 2, 2])
    """

    n_nodes: int
    edges: Ints
    """(E, 2) int32, with i < j when undirected. Their order is repeatable but unspecified."""
    series: Series
    kind: str
    """Such as "hvg", "penetrable nvg", "bounded hvg", "inter", "mhvg" or "quantile"."""
    weights: Floats | None = None
    directed: bool = False
    times: Floats | None = None
    """The times that the graph was built at, with dates as seconds from the first; or None."""

    def __repr__(self) -> str:
        traits = ", directed" * self.directed + ", weighted" * (self.weights is not None)
        return f"<Graph {self.kind}: {self.n_nodes:,} nodes, {self.n_edges:,} edges{traits}>"

    @property
    def whole(self) -> Graph:
        return self

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @property
    def n_layers(self) -> int:
        return len(self.series.channels)

    @cached_property
    def out_degrees(self) -> Ints:
        """Edges that leave each node. In an undirected layer, those to later steps."""
        return frozen(np.bincount(self.edges[:, 0], minlength=self.n_nodes))

    @cached_property
    def in_degrees(self) -> Ints:
        """Edges that enter each node. In an undirected layer, those from earlier steps."""
        return frozen(np.bincount(self.edges[:, 1], minlength=self.n_nodes))

    @cached_property
    def degrees(self) -> Ints:
        return self.batch.degrees[0]

    @cached_property
    def batch(self) -> GraphBatch:
        """The edges and degrees for kernels, as a batch of one."""
        return with_degrees(self._lists, self.n_nodes)

    def plain(self) -> Graph:
        """The same edges without weights or direction, and so without loops or repeats.

        >>> import tsvista as tv
        >>> tv.hvg([1, 2], directed="top_to_bottom", weight="slope").plain().edges.tolist()
        [[0, 1]]
        """
        edges = self.edges
        if self.directed:
            edges = np.column_stack([np.minimum(*edges.T), np.maximum(*edges.T)])
            if self.kind == "quantile":
                edges = np.unique(edges[edges[:, 0] < edges[:, 1]], axis=0)
        return replace(self, edges=frozen(edges), weights=None, directed=False)

    def adjacency(self) -> csr_array:
        """The sparse adjacency matrix: weights if there are any, symmetric if undirected.

        >>> import tsvista as tv
        >>> tv.hvg([1, 2]).adjacency().toarray().tolist()
        [[0, 1], [1, 0]]
        """
        from scipy.sparse import csr_array

        ends = self.edges
        entries: Array = np.ones(self.n_edges, np.int64) if self.weights is None else self.weights
        if not self.directed:
            ends, entries = np.concatenate([ends, ends[:, ::-1]]), np.tile(entries, 2)
        return csr_array((entries, (ends[:, 0], ends[:, 1])), shape=(self.n_nodes, self.n_nodes))

    def csr(self, *, by_time: bool = False) -> CsrAdjacency:
        """CSR adjacency for kernels, as a batch of one. `by_time` interleaves the layers."""
        n_layers = self.n_layers if by_time else 1
        if n_layers not in self._linked:
            self._linked[n_layers] = link(self._lists, self.n_nodes // n_layers, n_layers)
        return self._linked[n_layers]

    @property
    def _lists(self) -> EdgeLists:
        edges = frozen(self.edges, np.int32)
        if edges.size and edges.view(np.uint32).max() >= self.n_nodes:  # kernels check no index
            raise ValueError(f"an edge names a node outside the graph's {self.n_nodes:,}")
        return EdgeLists(edges, frozen([0, self.n_edges], np.int64))

    @cached_property
    def _linked(self) -> dict[int, CsrAdjacency]:
        return {}
