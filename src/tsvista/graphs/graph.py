"""The graph object."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista.graphs.export.formats import Exports
from tsvista.graphs.given import ascending, checked_edges, distinct_edges, matrix_edges
from tsvista.graphs.storage.adjacency import CsrAdjacency, link
from tsvista.graphs.storage.arcs import Arcs, Mode, list_arcs
from tsvista.graphs.storage.batches import EdgeLists, GraphBatch, with_degrees
from tsvista.series.series import Series

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NO_SERIES = Series(frozen(np.empty((0, 0))), (), ())


@dataclass(frozen=True, eq=False, repr=False)
class Graph(Exports):
    """An immutable graph, as `hvg` and its like return it. `from_edges` makes one of your own.

    Where nodes are time steps, step t of channel l is node ``l * series.length + t``.

    Attributes
    ----------
    n_nodes
        The number of nodes.
    edges
        (edges, 2) int32, with i < j when undirected. Their order is repeatable but unspecified.
    series
        A copy of what the graph was made from. That of a graph from elsewhere has no channels.
    kind
        Such as "hvg", "penetrable nvg", "bounded hvg", "inter", "mhvg", "quantile" or "given".
    weights
        A float for each edge, or None.
    directed
        Whether each edge leads from its first node to its second.
    times
        The times that the graph was built at, with dates as seconds from the first; or None.

    Examples
    --------
    >>> import tsvista as tv
    >>> g = tv.hvg([3, 1, 2])
    >>> g.n_nodes, g.n_edges, g.degrees.tolist()
    (3, 3, [2, 2, 2])
    """

    n_nodes: int
    edges: Ints
    series: Series
    kind: str
    weights: Floats | None = None
    directed: bool = False
    times: Floats | None = None

    @staticmethod
    def from_edges(
        edges: Any,
        n_nodes: int,
        weights: Any = None,
        directed: bool = False,
        *,
        drop_loops: bool = False,
    ) -> Graph:
        """A graph from elsewhere, which every measure takes.

        Parameters
        ----------
        edges
            (edges, 2) pairs of nodes. An edge that is given twice, or in both directions of an
            undirected graph, is one edge, and must have one weight.
        n_nodes
            The number of nodes, which are numbered from 0.
        weights
            A number for each edge, or None.
        directed
            Whether each edge leads from its first node to its second.
        drop_loops
            Leave out edges from a node to itself. Only a directed graph can keep them.

        Returns
        -------
        Graph
            Of kind "given". Measures of time take the nodes' order for time.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.Graph.from_edges([(1, 0), (0, 1), (1, 2)], 4).degrees.tolist()
        [1, 2, 1, 0]
        """
        n_nodes, edges, weights = checked_edges(edges, n_nodes, weights, directed, drop_loops)
        return Graph(n_nodes, edges, NO_SERIES, "given", weights, bool(directed))

    @staticmethod
    def from_adjacency(matrix: Any, directed: bool = False, *, drop_loops: bool = False) -> Graph:
        """The graph of an adjacency matrix.

        Parameters
        ----------
        matrix : (n, n), dense or SciPy sparse
            Rows are sources. Entries are weights, unless all are 1. A zero is no edge, except
            one that a sparse matrix of numbers stores off its diagonal, as `adjacency` does.
        directed
            If false, the matrix must be symmetric.
        drop_loops
            Ignore the diagonal. Only a directed graph can keep it.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.Graph.from_adjacency([[1, 0.5], [0.5, 1]], drop_loops=True)
        <Graph given: 2 nodes, 1 edges, weighted>
        """
        return Graph.from_edges(*matrix_edges(matrix, directed), directed, drop_loops=drop_loops)

    def __repr__(self) -> str:
        traits = ", directed" * self.directed + ", weighted" * (self.weights is not None)
        return f"<Graph {self.kind}: {self.n_nodes:,} nodes, {self.n_edges:,} edges{traits}>"

    @property
    def whole(self) -> Graph:
        """The graph itself, so that it can stand in for a `MultilayerGraph`."""
        return self

    @property
    def n_edges(self) -> int:
        """The number of edges."""
        return len(self.edges)

    @property
    def n_layers(self) -> int:
        """The number of channels that have a node for each step, or else 1."""
        return len(self.series.channels) if self.n_nodes == self.series.values.size else 1

    @property
    def nodes_are_steps(self) -> bool:
        """Whether there is a node for each time step of each layer, and not for each state."""
        return self.n_nodes == self.n_layers * self.series.length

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
        """The edges at each node, whatever their weight or direction."""
        return self.batch.degrees[0]

    @cached_property
    def batch(self) -> GraphBatch:
        """The edges and degrees for kernels, as a batch of one.

        :meta private:
        """
        return with_degrees(self._lists, self.n_nodes)

    def plain(self) -> Graph:
        """The same edges without weights or direction, and so without loops or repeats.

        Returns
        -------
        Graph
            Which every measure of plain edges takes.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.hvg([1, 2], directed="top_to_bottom", weight="slope").plain().edges.tolist()
        [[0, 1]]
        """
        return replace(self, weights=None).undirected()

    def undirected(self) -> Graph:
        """The same edges without direction or loops.

        Returns
        -------
        Graph
            In which two opposite edges have become one, with the sum of their weights.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.quantile_graph([1, 2, 8, 9, 1], n_bins=2).undirected().weights.tolist()
        [1.0]
        """
        if not self.directed:
            return self
        edges, weights = ascending(self.edges), self.weights
        kept, group = distinct_edges(edges, self.n_nodes)
        joins = (edges[:, 0] < edges[:, 1])[kept]
        if weights is not None:
            weights = frozen(np.bincount(group, weights)[joins], float)
        edges = frozen(edges.take(kept[joins], axis=0))
        return replace(self, edges=edges, weights=weights, directed=False)

    def adjacency(self) -> csr_array:
        """The adjacency matrix: weights if there are any, and symmetric if undirected.

        Returns
        -------
        scipy.sparse.csr_array
            Rows are sources. A weight of 0 is a stored zero.

        Examples
        --------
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
        """CSR adjacency for kernels, as a batch of one. `by_time` interleaves the layers.

        :meta private:
        """
        n_layers = self.n_layers if by_time else 1
        if n_layers not in self._linked:
            self._linked[n_layers] = link(self._lists, self.n_nodes // n_layers, n_layers)
        return self._linked[n_layers]

    def arcs(self, mode: Mode = "out") -> Arcs:
        """CSR adjacency with weights, for kernels. An undirected edge is an arc each way.

        :meta private:
        """
        mode = mode if self.directed else "all"
        if mode not in self._arcs:
            self._arcs[mode] = list_arcs(self._lists.edges, self.weights, self.n_nodes, mode)
        return self._arcs[mode]

    def _node_columns(self) -> dict[str, Any]:
        if not self.nodes_are_steps:
            return {}
        columns = super()._node_columns()
        if self.n_layers == len(self.series.channels):
            return columns
        return {name: columns[name][: self.n_nodes] for name in ("step", "time")}  # of all channels

    @property
    def _lists(self) -> EdgeLists:
        edges = frozen(self.edges, np.int32)
        if edges.size and edges.view(np.uint32).max() >= self.n_nodes:  # kernels check no index
            raise ValueError(f"an edge names a node outside the graph's {self.n_nodes:,}")
        return EdgeLists(edges, frozen([0, self.n_edges], np.int64))

    @cached_property
    def _linked(self) -> dict[int, CsrAdjacency]:
        return {}

    @cached_property
    def _arcs(self) -> dict[Mode, Arcs]:
        return {}
