"""The ways out: tables, NetworkX, igraph and files. Every kind of graph inherits them."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.files import PathLike, written_whole
from tsvista.graphs.options import SUFFIXES, TABLE_SUFFIXES, check_node_measures
from tsvista.series.series import Series

if TYPE_CHECKING:
    from pandas import DataFrame

    from tsvista.graphs.graph import Graph


class Exports:
    """What can be made of anything that is, or holds, one `whole` graph."""

    series: Series

    @property
    def whole(self) -> Graph:
        raise NotImplementedError

    def node_table(self, measures: str | Iterable[str] = ()) -> DataFrame:
        """A row for each node: its `layer`, `step`, `time` (the index's label) and `value`.

        A quantile graph's bins have a `layer`, a `count` of values, and their `low` and `high`. An
        ordinal network's nodes have a `layer`, a `pattern` and a `count`.

        Parameters
        ----------
        measures
            Further columns, out of "degree", "in_degree", "out_degree", "strength", "clustering",
            "betweenness", "closeness", "eigenvector_centrality", "pagerank", "community",
            "retarded_degree", "advanced_degree", "retarded_clustering" and "advanced_clustering".

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.hvg([3, 1, 0], times=[10, 25, 30]).node_table(["degree", "betweenness"])
             layer  step  time  value  degree  betweenness
        node
        0      ch0     0    10    3.0       1          0.0
        1      ch0     1    25    1.0       2          1.0
        2      ch0     2    30    0.0       1          0.0
        """
        import pandas as pd

        columns = self._node_columns()
        if names := check_node_measures(measures):
            from tsvista.measures.by_node import node_measure

            columns |= {name: node_measure(self.whole, name) for name in names}
        if not columns:
            return pd.DataFrame(index=pd.RangeIndex(self.whole.n_nodes, name="node"))
        return pd.DataFrame(columns).rename_axis("node")

    def _node_columns(self) -> dict[str, Any]:
        series = self.series
        steps = np.arange(series.values.size) % series.length
        return {
            "layer": np.array(series.channels, object).repeat(series.length),
            "step": steps,
            "time": steps if series.index is None else _flat_labels(series)[steps],
            "value": _given_values(series),
        }

    def edge_table(self) -> DataFrame:
        """A row for each edge.

        Returns
        -------
        pandas.DataFrame
            The `source` and `target` node, and the `weight` if there is one.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.hvg([3, 1], weight="slope").edge_table().to_dict("list")
        {'source': [0], 'target': [1], 'weight': [-2.0]}
        """
        import pandas as pd

        return pd.DataFrame(edge_columns(self.whole))

    def to_networkx(self) -> Any:
        """The graph in NetworkX, which comes with the extra ``tsvista[graphs]``.

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            With the columns of `node_table` and `edge_table` as attributes.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.hvg([3, 1, 2]).to_networkx().nodes[2]
        {'layer': 'ch0', 'step': 2, 'time': 2, 'value': 2.0}
        """
        networkx, whole = _optional("networkx"), self.whole
        graph = networkx.DiGraph() if whole.directed else networkx.Graph()
        nodes = _as_lists(self._node_columns())
        rows = zip(*nodes.values(), strict=True) if nodes else [()] * whole.n_nodes
        graph.add_nodes_from(enumerate(dict(zip(nodes, row, strict=False)) for row in rows))
        edges = zip(*(column.tolist() for column in edge_columns(whole).values()), strict=True)
        (graph.add_edges_from if whole.weights is None else graph.add_weighted_edges_from)(edges)
        return graph

    def to_igraph(self) -> Any:
        """The graph in igraph, which comes with the extra ``tsvista[graphs]``.

        Returns
        -------
        igraph.Graph
            With the columns of `node_table` and `edge_table` as attributes.

        Examples
        --------
        >>> import tsvista as tv
        >>> tv.hvg([3, 1, 2]).to_igraph().vs["value"]
        [3.0, 1.0, 2.0]
        """
        igraph, whole = _optional("igraph"), self.whole
        return igraph.Graph(
            n=whole.n_nodes,
            edges=zip(*whole.edges.T.tolist(), strict=True),
            directed=whole.directed,
            vertex_attrs=_as_lists(self._node_columns()),
            edge_attrs={} if whole.weights is None else {"weight": whole.weights.tolist()},
        )

    def write(self, path: PathLike, measures: str | Iterable[str] = ()) -> None:
        """Write the graph to a file.

        Parameters
        ----------
        path
            Its suffix names the format. ".graphml" holds nodes and edges with their attributes;
            ".csv", ".tsv" and ".parquet" hold `edge_table`; and ".npz" holds the adjacency matrix,
            for `scipy.sparse.load_npz`.
        measures
            Further attributes of GraphML's nodes, as for `node_table`.

        Examples
        --------
        >>> import pathlib, tsvista as tv
        >>> tv.hvg([3, 1]).write("edges.csv")
        >>> pathlib.Path("edges.csv").read_text().split()
        ['source,target', '0,1']
        """
        suffix = Path(path).suffix.lower()
        if suffix not in SUFFIXES:
            raise ValueError(f"cannot write {path}: a graph's file ends in {', '.join(SUFFIXES)}")
        whole, names = self.whole, check_node_measures(measures)
        if names and suffix != ".graphml":
            raise ValueError(f"{path} holds no nodes; measures go to .graphml, or to node_table")
        if suffix in TABLE_SUFFIXES:
            from tsvista.io.write.tables import write_table

            write_table(self.edge_table(), path)
            return
        with written_whole(path) as draft, draft.open("wb") as file:
            if suffix == ".graphml":
                from tsvista.graphs.export.graphml import write_graphml

                write_graphml(file, self.node_table(names), edge_columns(whole), whole.directed)
            else:
                from scipy.sparse import save_npz

                save_npz(file, whole.adjacency())


def edge_columns(graph: Graph) -> dict[str, Array]:
    """The edge table's columns."""
    ends = {"source": graph.edges[:, 0], "target": graph.edges[:, 1]}
    return ends if graph.weights is None else ends | {"weight": graph.weights}


def _flat_labels(series: Series) -> Any:
    import pandas as pd

    if isinstance(series.index, pd.MultiIndex):
        return pd.Index([" ".join(map(str, label)) for label in series.index])
    return pd.Index(series.labels)


def _given_values(series: Series) -> Any:
    """The values, with integers too large for a double made whole again."""
    if not any(series.origins):
        return series.values.ravel()
    return [
        origin + int(value) if origin or value.is_integer() else value
        for row, origin in zip(series.values.tolist(), series.origins, strict=True)
        for value in row
    ]


def _as_lists(columns: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: c if isinstance(c, list) else c.tolist() for name, c in columns.items()}


def _optional(library: str) -> Any:
    try:
        return importlib.import_module(library)
    except ImportError:
        raise ImportError(f"this needs {library}: pip install 'tsvista[graphs]'") from None
