"""Multilayer visibility graphs: a layer for each channel, and cross edges between every pair."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from math import comb
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing, Scale
from tsvista._runtime.kernels.compile import kernel
from tsvista.graphs.edges.growing import allocate_edges, check_edge_count
from tsvista.graphs.edges.horizontal import cross_horizontal_edges, horizontal_edges
from tsvista.graphs.edges.natural import cross_natural_edges, natural_edges
from tsvista.graphs.export.formats import Exports
from tsvista.graphs.graph import Graph
from tsvista.graphs.scaling import (
    Scaled,
    constant_channels,
    relative_origins,
    scaled,
    warn_of_constant,
)
from tsvista.graphs.storage.batches import EdgeLists
from tsvista.series.forms import as_series
from tsvista.series.options import Columns, TableOptions
from tsvista.series.series import Series

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Layer: TypeAlias = str | int
DegreeKind: TypeAlias = Literal["intra", "inter", "all"]

_POINTS_AT_ONCE = 1 << 13  # natural graphs this small cannot pass the limit on edges together
_CROWDED = "all are in one graph. Take one layer or pair at a time"


class Visibility(NamedTuple):
    """A rule of sight, as builders of many layers and of many pairs' cross edges at once."""

    name: str
    layer_edges: Callable[[Floats], EdgeLists]
    cross_edges: Callable[[Scaled, Ints], EdgeLists]


HORIZONTAL = Visibility("hvg", horizontal_edges, cross_horizontal_edges)
NATURAL = Visibility("nvg", natural_edges, cross_natural_edges)


@dataclass(frozen=True, eq=False, repr=False)
class MultilayerGraph(Exports):
    """A layer for each channel, with cross edges, as `mhvg`, `mnvg` and `multiplex` return it.

    Subgraphs are built when asked for, so many channels cost only the pairs that are used.

    Attributes
    ----------
    series
        A copy of what the graph was made from.
    scaled, visibility
        The heights, and the rule of sight, that its cross edges are found from.

    Examples
    --------
    >>> import tsvista as tv
    >>> m = tv.mhvg({"x": [3, 1, 2], "y": [2, 1, 3]})
    >>> m.layers, m.inter("x", "y").n_edges
    (('x', 'y'), 6)
    """

    series: Series
    scaled: Scaled
    visibility: Visibility

    def __repr__(self) -> str:
        size = f"{len(self.layers)} layers of {self.series.length:,} nodes"
        return f"<MultilayerGraph {self.kind}: {size}>"

    @property
    def kind(self) -> str:
        """The rule of its edges: "mhvg", "mnvg", "multiplex hvg" or "multiplex nvg"."""
        return f"m{self.visibility.name}"

    @property
    def layers(self) -> tuple[str, ...]:
        """The channels' names."""
        return self.series.channels

    def intra(self, a: Layer) -> Graph:
        """One layer's own graph.

        Parameters
        ----------
        a
            A layer, by its name or its position from 0.

        Returns
        -------
        Graph
            With a node for each time step.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.mhvg({"x": [3, 1, 2], "y": [2, 1, 3]}).intra("x")
        <Graph hvg: 3 nodes, 3 edges>
        """
        return self._subgraph(self._positions(a), self.visibility.name, cross=False)

    def inter(self, a: Layer, b: Layer) -> Graph:
        """The cross edges of a pair.

        Parameters
        ----------
        a, b
            Two layers, each by its name or its position from 0.

        Returns
        -------
        Graph
            Of T steps, step t is node t in layer a and node T + t in layer b.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.mhvg([[0, 1], [1, 0]]).inter(0, 1).edges.tolist()
        [[0, 3], [1, 2]]
        """
        return self._subgraph(self._positions(a, b), "inter", own=False)

    def all_layer(self, a: Layer, b: Layer) -> Graph:
        """Both layers' own edges, and their cross edges.

        Parameters
        ----------
        a, b
            As for `inter`.

        Returns
        -------
        Graph
            Numbered as there.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.mhvg([[0, 1], [1, 0]]).all_layer(0, 1).edges.tolist()
        [[0, 1], [2, 3], [0, 3], [1, 2]]
        """
        return self._subgraph(self._positions(a, b), "all-layer")

    @cached_property
    def whole(self) -> Graph:
        """All layers and all cross edges as one graph. Step t of layer l is node l * T + t."""
        return self._subgraph(list(range(len(self.layers))), self.kind)

    def supra_adjacency(self) -> csr_array:
        """The adjacency matrix of `whole`.

        Returns
        -------
        scipy.sparse.csr_array
            With a block for each pair of layers.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.mhvg([[3, 1, 2], [2, 1, 3]]).supra_adjacency().shape
        (6, 6)
        """
        return self.whole.adjacency()

    def degrees(self, a: Layer, b: Layer | None = None, kind: DegreeKind | None = None) -> Ints:
        """The degree of each node of one layer.

        Parameters
        ----------
        a
            The layer, as for `intra`.
        b
            The layer that cross edges are counted towards; by default, every other.
        kind
            "intra" counts the layer's own edges, "inter" its cross edges, and "all" both. The
            default is "all" if `b` is given, and else "intra".

        Returns
        -------
        (time,) array

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.mhvg([[3, 1, 2], [2, 1, 3]]).degrees(0, 1, "inter").tolist()
        [2, 2, 2]
        """
        kind = kind or ("intra" if b is None else "all")
        check_choice("kind", kind, ("intra", "inter", "all"))
        others = [b] if b is not None else set(range(len(self.layers))) - {self.series.position(a)}
        total = np.zeros(self.series.length, np.int64)
        if kind != "inter":
            total += self.intra(a).degrees
        if kind != "intra":
            for other in others:
                total += self.inter(a, other).degrees[: len(total)]
        return frozen(total)

    def _positions(self, *layers: Layer) -> list[int]:
        positions = [self.series.position(layer) for layer in layers]
        if len(set(positions)) < len(positions):
            raise ValueError(f"a pair needs two layers, but both are {self.layers[positions[0]]!r}")
        return positions

    def _subgraph(
        self, positions: list[int], kind: str, *, own: bool = True, cross: bool = True
    ) -> Graph:
        series = self.series.pick(positions)
        parts: list[tuple[EdgeLists, Ints]] = []
        if own:
            layer_of_ends = np.arange(len(positions)).repeat(2).reshape(-1, 2)
            parts.append((self.visibility.layer_edges(series.values), layer_of_ends))
        if cross:
            parts += self._cross_parts(positions, sum(len(lists.edges) for lists, _ in parts))
        edges, count = allocate_edges(sum(len(lists.edges) for lists, _ in parts), _CROWDED), 0
        for lists, layers_moved in parts:
            count = _add_shifted(*lists, layers_moved * series.length, edges, count)
        return Graph(series.values.size, frozen(edges), series, kind)

    def _cross_parts(self, positions: list[int], count: int) -> Iterator[tuple[EdgeLists, Ints]]:
        """Batches of pairs' cross edges, and by how many layers each pair's two ends move."""
        n_pairs, length = comb(len(positions), 2), self.series.length
        reason = f"its {len(positions):,} layers make {n_pairs:,} pairs, and {_CROWDED}"
        check_edge_count(n_pairs * length, reason)
        remaining = combinations(range(len(positions)), 2)
        while batch := list(islice(remaining, 1 + _POINTS_AT_ONCE // length)):
            pairs = np.array(batch)
            lists = self.visibility.cross_edges(self.scaled, np.array(positions)[pairs])
            count += len(lists.edges)
            check_edge_count(count, reason)
            pairs[:, 1] -= 1  # second ends are in layer 1 already
            yield lists, pairs


@kernel
def _add_shifted(edges: Ints, starts: Ints, shifts: Ints, out: Ints, count: int) -> int:
    for part in range(len(shifts)):
        source, target = edges[starts[part] : starts[part + 1]], out[count:]
        first, second = shifts[part, 0], shifts[part, 1]
        for at in range(len(source)):
            target[at, 0], target[at, 1] = source[at, 0] + first, source[at, 1] + second
        count += len(source)
    return count


def mhvg(
    series: Any,
    scale: Scale = "minmax",
    *,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
) -> MultilayerGraph:
    """The multilayer horizontal visibility graph: each channel's `hvg`, and cross edges.

    Two steps of two scaled channels are joined when, between them, both channels lie below both.

    Parameters
    ----------
    series
        (channels, time), a dict of channels, or a data frame.
    scale
        What makes channels comparable for the cross edges: "minmax" as in the paper, "rank", which
        one outlier cannot move, or None for raw values.
    columns, exclude, time, time_axis
        As for `feature_vector`.
    missing
        As for `nvg`. "drop" takes a step out of all channels.

    Returns
    -------
    MultilayerGraph

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.mhvg([[3, 1, 2, 4], [1, 0, 3, 2]])
    <MultilayerGraph mhvg: 2 layers of 4 nodes>
    """
    table = TableOptions(columns, exclude, time)
    checked = as_series(series, table=table, time_axis=time_axis, missing=missing)
    return _multilayer(checked, scale, HORIZONTAL)


def mnvg(
    series: Any,
    scale: Scale = "minmax",
    *,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    time_axis: int | None = None,
    missing: Missing = "error",
) -> MultilayerGraph:
    """The multilayer natural visibility graph: each channel's `nvg`, and cross edges.

    A cross edge's line, from one scaled channel to the other, passes strictly above both.

    Parameters
    ----------
    series, scale, columns, exclude, time, time_axis, missing
        As for `mhvg`.

    Returns
    -------
    MultilayerGraph

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.mnvg([[3, 1, 2, 4], [1, 0, 3, 2]]).inter(0, 1).n_edges
    8
    """
    table = TableOptions(columns, exclude, time)
    checked = as_series(series, table=table, time_axis=time_axis, missing=missing)
    return _multilayer(checked, scale, NATURAL)


def _multilayer(checked: Series, scale: Scale, visibility: Visibility) -> MultilayerGraph:
    checked = checked.copy()  # subgraphs are built later, when the caller's array may have changed
    if scale == "minmax" and len(checked.channels) > 1:
        constant = constant_channels(checked.values[np.newaxis])
        warn_of_constant([f"channel {checked.channels[at]!r}" for _, at in constant])
    rows = scaled(checked.values, scale, relative_origins(checked.origins))
    return MultilayerGraph(checked, rows, visibility)


def as_graph(graph: Graph | MultilayerGraph) -> Graph:
    """A graph as it is, or a multilayer or multiplex graph as the one graph of all its layers."""
    if isinstance(graph, MultilayerGraph):
        return graph.whole
    if not isinstance(graph, Graph):
        raise ValueError(f"expected a graph, such as tsvista.hvg(y), not {type(graph).__name__}")
    return graph
