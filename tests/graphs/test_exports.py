import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import load_npz

import tsvista as tv
from tsvista.graphs.export import graphml

nx = pytest.importorskip("networkx")
igraph = pytest.importorskip("igraph")

Y = np.random.default_rng(1).normal(size=(3, 30)).cumsum(axis=1)
FRAME = pd.DataFrame(Y.T, pd.date_range("2024-03-30", periods=30, freq="7h"), ["a", "b", "c"])
GRAPHS = {
    "plain": lambda: tv.hvg(Y[0]),
    "one point": lambda: tv.hvg([1.5]),
    "weighted": lambda: tv.nvg(Y[0] * 1e-30, weight="slope"),
    "directed": lambda: tv.nvg(FRAME["a"], FRAME.index, "top_to_bottom", "distance", 1),
    "with lone nodes": lambda: tv.hvg(Y[0], weight="h_distance", min_weight=3),
    "zero weights": lambda: tv.hvg(Y[0], weight="num_penetrations", penetrable=1),
    "mhvg": lambda: tv.mhvg(FRAME),
    "pair": lambda: tv.mnvg(FRAME).inter("c", "a"),
    "multiplex": lambda: tv.multiplex(FRAME),
    "quantile": lambda: tv.quantile_graph(Y[0], 4),
}


def triples(ends, weights, directed):
    weights = [None] * len(ends) if weights is None else list(weights)
    pairs = [tuple(end if directed else sorted(end)) for end in ends]
    return sorted((*pair, weight) for pair, weight in zip(pairs, weights, strict=True))


def described(graph):
    """Nodes, direction and edges, from any of the three libraries."""
    if isinstance(graph, nx.Graph):
        weights = [weight for *_, weight in graph.edges(data="weight")]
        directed = graph.is_directed()
        return len(graph), directed, triples(list(graph.edges), weights, directed)
    if isinstance(graph, igraph.Graph):
        weights = graph.es["weight"] if graph.is_weighted() else None
        directed = graph.is_directed()
        return graph.vcount(), directed, triples(graph.get_edgelist(), weights, directed)
    g = graph.whole
    return g.n_nodes, g.directed, triples(g.edges.tolist(), g.weights, g.directed)


@pytest.mark.parametrize("name", GRAPHS)
def test_libraries_and_graphml_hold_the_same_graph(name, tmp_path, monkeypatch):
    monkeypatch.setattr(graphml, "_ROWS_AT_ONCE", 16)
    graph, path = GRAPHS[name](), tmp_path / "g.graphml"
    graph.write(path)
    by_networkx = [graph.to_networkx(), nx.read_graphml(path, node_type=int)]
    by_igraph = [graph.to_igraph(), igraph.Graph.Read_GraphML(str(path))]
    for other in by_networkx + by_igraph:
        assert described(other) == described(graph)
    for column, values in graph.node_table().items():
        lists = [list(nx.get_node_attributes(other, column).values()) for other in by_networkx]
        for found in lists + [other.vs[column] for other in by_igraph]:
            dated = values.dtype.kind == "M"
            assert list(pd.to_datetime(found) if dated else found) == values.tolist()


@pytest.mark.parametrize("name", GRAPHS)
def test_tables_and_matrices_hold_the_same_edges(name, tmp_path):
    graph = GRAPHS[name]()
    for suffix in ("csv", "tsv", "parquet", "npz"):
        graph.write(tmp_path / f"g.{suffix}")
    _, directed, expected = described(graph)
    for table in (
        graph.edge_table(),
        pd.read_csv(tmp_path / "g.csv", engine="pyarrow"),
        pd.read_csv(tmp_path / "g.tsv", sep="\t", engine="pyarrow"),
        pd.read_parquet(tmp_path / "g.parquet"),
    ):
        kind = nx.DiGraph if directed else nx.Graph
        weight = "weight" if "weight" in table else None
        read = nx.from_pandas_edgelist(table, edge_attr=weight, create_using=kind)
        assert described(read)[2] == expected
    read = nx.from_scipy_sparse_array(load_npz(tmp_path / "g.npz"), create_using=kind)
    assert described(read)[2] == [(i, j, 1 if w is None else w) for i, j, w in expected]


def test_nodes_carry_layer_time_and_value():
    node = tv.mhvg(FRAME).to_networkx().nodes[32]
    assert node == {"layer": "b", "step": 2, "time": FRAME.index[2], "value": Y[1, 2]}


def test_graphml_declares_64_bit_numbers_and_keeps_them(tmp_path):
    big = [2**60 + 1, 2**60, 2**60 + 5]
    tv.hvg(big, sorted(big), weight="slope").write(tmp_path / "g.graphml")
    text = (tmp_path / "g.graphml").read_text()
    assert 'attr.name="weight" attr.type="double"' in text
    assert 'attr.name="time" attr.type="long"' in text
    nodes = nx.read_graphml(tmp_path / "g.graphml").nodes
    assert nodes["2"] == {"layer": "ch0", "step": 2, "time": 2**60 + 5, "value": 2**60 + 5}


def test_graphml_keeps_text_as_text(tmp_path):
    name = '</data> & "µV" $x$\r\x00'
    series = pd.Series([1e308, -1e308], index=["<a>", None], name=name)
    tv.hvg(series, weight="v_distance").write(tmp_path / "g.graphml")
    read = nx.read_graphml(tmp_path / "g.graphml")
    assert read.nodes["0"]["layer"] == name.replace("\x00", r"\x00")
    assert read.nodes["0"]["time"] == "<a>"
    assert read.edges["0", "1"]["weight"] == -np.inf
    assert igraph.Graph.Read_GraphML(str(tmp_path / "g.graphml")).es["weight"] == [-np.inf]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"\.graphml"):
        tv.hvg([1, 2]).write(tmp_path / "g.gml")
    assert not list(tmp_path.iterdir())


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(ImportError, match=r"tsvista\[graphs\]"):
        tv.hvg([1, 2]).to_networkx()
