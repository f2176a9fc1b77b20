import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy import sparse

import tsvista as tv
from tests.graph_samples import graphs_with_traits
from tests.naive.horizontal import hvg_edges
from tests.naive.natural import nvg_edges
from tests.shapes import PAIRS, pair
from tsvista.graphs.many.rows import row_graphs
from tsvista.graphs.options import NODE_MEASURES


def weighted_edges(graph):
    weights = [1] * graph.n_edges if graph.weights is None else graph.weights.tolist()
    return dict(zip(map(tuple, graph.edges.tolist()), weights, strict=True))


@given(graphs_with_traits())
def test_a_graph_comes_back_from_its_matrix(graph):
    edges = {ends: w for ends, w in weighted_edges(graph).items() if w or ends[0] != ends[1]}
    assert weighted_edges(tv.Graph.from_adjacency(graph.adjacency(), graph.directed)) == edges
    dense = tv.Graph.from_adjacency(graph.adjacency().toarray(), graph.directed)
    assert weighted_edges(dense) == {ends: w for ends, w in edges.items() if w}


def test_edges_may_come_in_any_form_and_twice():
    edges = np.array([[2, 1], [0, 1], [1, 2], [3, 3]])
    for form in (edges, edges.astype(float), edges.astype(np.uint8), map(tuple, edges.tolist())):
        graph = tv.Graph.from_edges(form, 5, [4, 5, 4, 6], drop_loops=True)
        assert weighted_edges(graph) == {(1, 2): 4, (0, 1): 5}
    graph, edges[:] = tv.Graph.from_edges(edges, 4, directed=True), 0
    assert graph.edges.tolist() == [[2, 1], [0, 1], [1, 2], [3, 3]]
    assert graph.plain().edges.tolist() == [[1, 2], [0, 1]]
    assert tv.Graph.from_edges(nx.path_graph(3).edges, 3).n_edges == 2


def test_a_matrix_may_be_of_truths_or_symmetric_but_for_rounding(rng):
    correlations = np.corrcoef(rng.normal(size=(6, 9)))
    assert tv.Graph.from_adjacency(correlations, drop_loops=True).n_edges == 15
    for matrix in (correlations > 0, sparse.csr_matrix(correlations > 0)):
        graph = tv.Graph.from_adjacency(matrix, drop_loops=True)
        assert (graph.n_edges, graph.weights) == (np.triu(correlations > 0, 1).sum(), None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([(0, 3)], 3), "node 3, but with n_nodes=3"),
        (([(0, -1)], 3), "node -1"),
        (([(0, 1.5)], 3), "node 1.5"),
        (([(0, 2**32)], 3), "node 4294967296"),
        (([("a", "b")], 3), "real numbers"),
        (([[0, 1, 2], [1, 2, 0]], 3), "transpose"),
        (([], 0), "n_nodes"),
        (([], 2**31), "limit"),
        (([(1, 1)], 3), "drop_loops=True"),
        (([(0, 1), (1, 0)], 3, [1, 2]), "two weights, 1.0 and 2.0.*directed=True"),
        (([(0, 1)], 3, [1, 2]), "expected 1 weights"),
        (([(0, 1)], 3, [np.nan]), "finite"),
        (([(0, 1)], 3, None, "left_to_right"), "True or False"),
    ],
)
def test_bad_edges_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        tv.Graph.from_edges(*arguments)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1], [0, 0]], "directed=True"),
        ([[0, 1], [2, 0]], "directed=True"),
        ([[1, 1], [1, 0]], "drop_loops=True"),
        ([[0, 1, 1]], "square"),
        ([[0, np.inf], [np.inf, 0]], "finite"),
        ([[0, 1j], [1j, 0]], "real numbers"),
    ],
)
def test_bad_matrices_are_refused(matrix, message):
    with pytest.raises(ValueError, match=message):
        tv.Graph.from_adjacency(matrix)


@pytest.mark.parametrize("edges", [[], [(0, 2)], [(0, 1), (1, 2), (0, 2), (3, 4)]], ids=len)
def test_every_measure_takes_a_graph_from_elsewhere_or_says_why_not(edges):
    graph = tv.Graph.from_edges(edges, 5 if edges else 1)
    needs = {"box_cover": [2], "modularity": [[0] * graph.n_nodes], "fractal_dimension": [[1, 2]]}
    of_layers = ("divergence", "jensen", "ratio", "overlap", "mutual", "sequential")
    for name in tv.measures.__all__:
        if callable(measure := getattr(tv.measures, name)) and name != "jensen_shannon":
            if any(word in name for word in of_layers):
                with pytest.raises(ValueError, match=r"layer|step|mhvg"):
                    measure(graph, *[0, 1] * ("divergence" in name or "ratio" in name))
            else:
                assert measure(graph, *needs.get(name, [])) is not None
    assert graph.node_table(NODE_MEASURES).shape == (graph.n_nodes, len(NODE_MEASURES))


def test_a_graph_from_elsewhere_leaves_with_all_its_nodes(tmp_path):
    graph = tv.Graph.from_edges([(0, 1)], 3, [2.5])
    assert graph.node_table().shape == (3, 0)
    assert (len(graph.to_networkx()), graph.to_igraph().vcount()) == (3, 3)
    graph.write(tmp_path / "g.graphml", "closeness")
    nodes = nx.read_graphml(tmp_path / "g.graphml").nodes
    assert [nodes[v]["closeness"] for v in "012"] == pytest.approx([0.4, 0.4, np.nan], nan_ok=True)
    with pytest.raises(ValueError, match="holds no nodes"):
        graph.write(tmp_path / "g.csv", ["degree"])


def test_a_node_may_be_a_step_of_all_channels_or_a_state():
    series = tv.mhvg([[3, 1, 2], [2, 1, 3]]).series
    for n_nodes, columns in ((3, ["step", "time", "community"]), (2, ["community"])):
        table = tv.Graph(n_nodes, np.array([[0, 1]]), series, "other").node_table("community")
        assert (list(table), len(table)) == (columns, n_nodes)


def test_the_node_table_holds_the_measures(rng):
    layered, bins = tv.mhvg(rng.random((2, 30))), tv.quantile_graph(rng.random(99))
    for graph in (layered, bins):
        table = graph.node_table(["community", "degree", "clustering", "pagerank", "degree"])
        assert list(table)[4:] == ["community", "degree", "clustering", "pagerank"]
        assert np.array_equal(table["community"], tv.measures.communities(graph))
        assert np.array_equal(table["degree"], graph.whole.degrees)
        assert np.array_equal(table["clustering"], tv.measures.local_clustering(graph))
    with pytest.raises(ValueError, match="'betweenness'"):
        bins.node_table("between")


@pytest.mark.parametrize("shape", PAIRS)
def test_the_difference_graph_is_the_natural_less_the_horizontal(shape, rng):
    y = np.round(100 * pair(shape, 40, rng)[0])
    assert set(weighted_edges(tv.difference_graph(y))) == nvg_edges(y) - hvg_edges(y)
    options = {
        "times": rng.integers(1, 4, 40).cumsum(),
        "directed": "top_to_bottom",
        "weight": "slope",
    }
    natural, horizontal = (weighted_edges(build(y, **options)) for build in (tv.nvg, tv.hvg))
    expected = {ends: w for ends, w in natural.items() if ends not in horizontal}
    assert weighted_edges(tv.difference_graph(y, **options)) == expected


@pytest.mark.parametrize("kind", ["hvg", "nvg"])
@pytest.mark.parametrize(
    "options",
    [{}, {"penetrable": 2}, {"weight": "angle"}, {"penetrable": 1, "weight": "num_penetrations"}],
)
def test_each_rows_graph_is_the_single_builders(kind, options, rng):
    rows = np.concatenate([pair(shape, 50, rng) for shape in PAIRS])
    for times in (None, rng.integers(1, 9, 50).cumsum() / 10):
        graphs = row_graphs(rows, kind, times=times, **options)
        for y, graph, degrees in zip(rows, graphs, graphs.degrees, strict=True):
            expected = getattr(tv, kind)(y, times, **options)
            assert (repr(graph), weighted_edges(graph)) == (
                repr(expected),
                weighted_edges(expected),
            )
            assert np.array_equal(degrees, expected.degrees)


@pytest.mark.parametrize("lengths", [(9, 9, 9), (5, 1, 12, 12), (40_000, 40_000, 40_000)], ids=str)
def test_a_graph_batch_holds_each_cases_layers_side_by_side(lengths, rng):
    cases = [rng.normal(size=(2, length)) for length in lengths]
    collection = np.array(cases) if len(set(lengths)) == 1 else cases
    found = tv.graph_batch(collection, "nvg", weight="slope", dtype=float)
    expected = sparse.block_diag([tv.nvg(y, weight="slope").adjacency() for x in cases for y in x])
    assert (
        sparse.csr_array((found.weights, found.edge_index), expected.shape) != expected
    ).nnz == 0
    assert found.edge_index.shape == (2, expected.nnz)
    assert found.ptr.tolist() == [0, *2 * np.cumsum(lengths)]
    for at, x in enumerate(cases):
        assert np.array_equal(found.x[found.batch == at, 0], x.ravel())
        assert np.array_equal(found.x[(found.batch == at) & (found.channel == 1), 0], x[1])


def test_a_graph_batch_has_the_types_that_torch_takes():
    X = np.array([[2**40 + 1.0, 2**40, 2**40 + 1]])
    found = tv.graph_batch(X)
    assert (found.edge_index.shape, found.weights, found.x.dtype) == ((2, 6), None, np.float32)
    for array in (found.edge_index, found.batch, found.ptr):
        assert (array.dtype, array.flags.writeable, array.flags.c_contiguous) == (
            np.int64,
            True,
            True,
        )
    assert not np.shares_memory(tv.graph_batch(X, dtype=float).x, X)
    for options in ({"kind": "mhvg"}, {"dtype": int}, {"penetrable": -1}, {"weight": "mass"}):
        with pytest.raises(ValueError, match=next(iter(options))):
            tv.graph_batch(X, **options)


def test_a_batch_takes_time_down_the_rows(rng):
    cases = rng.normal(size=(3, 2, 20))
    tall = tv.graph_batch(cases.swapaxes(1, 2), time_axis=1)
    np.testing.assert_array_equal(tall.edge_index, tv.graph_batch(cases).edge_index)
