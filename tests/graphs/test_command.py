import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import tsvista as tv

KINDS = {
    "mhvg": tv.mhvg,
    "mnvg --scale none": lambda frame: tv.mnvg(frame, None),
    "multiplex": tv.multiplex,
    "multiplex-nvg": lambda frame: tv.multiplex(frame, "nvg"),
    "hvg --columns b --penetrable 1": lambda frame: tv.hvg(frame["b"], penetrable=1),
    "difference --columns a --weight angle": lambda frame: tv.difference_graph(
        frame["a"], weight="angle"
    ),
    "quantile --columns a --bins 3": lambda frame: tv.quantile_graph(frame["a"], 3),
    "recurrence --columns a": lambda frame: tv.recurrence_network(frame["a"]),
    "recurrence --columns a --threshold distance --percentage 30": lambda frame: (
        tv.recurrence_network(frame["a"], threshold="distance", percentage=30)
    ),
    "recurrence --columns b --dimension 2 --delay 3 --threshold 1 --metric manhattan "
    "--standardize": lambda frame: tv.recurrence_network(
        frame["b"], 2, 3, 1, metric="manhattan", standardize=True
    ),
    "ordinal --columns a": lambda frame: tv.ordinal_network(frame["a"]),
    "ordinal --columns a --dimension 4 --delay 2": lambda frame: tv.ordinal_network(
        frame["a"], 4, 2
    ),
    "nvg --columns a --use-times --directed top_to_bottom --weight slope --min-weight 0": (
        lambda frame: tv.nvg(frame["a"], frame.index, "top_to_bottom", "slope", min_weight=0)
    ),
}


@pytest.fixture
def frame(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dates = pd.to_datetime(rng.integers(1, 4, 25).cumsum(), unit="D").rename("date")
    frame = pd.DataFrame(rng.normal(size=(25, 2)).round(2), dates, ["a", "b"])
    frame.to_csv("in.csv")
    return frame


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_the_librarys_graph(kind, frame, tsvista):
    run = tsvista("graph", "in.csv", "-o", "e.parquet", "--nodes", "n.csv", "--kind", *kind.split())
    assert (run.status, run.out) == (0, ""), run.err
    expected = KINDS[kind](frame)
    pd.testing.assert_frame_equal(pd.read_parquet("e.parquet"), expected.edge_table())
    assert list(pd.read_csv("n.csv")["layer"]) == list(expected.node_table()["layer"])


@pytest.mark.parametrize(
    "options",
    [
        "--steps 3 20",
        "--matrix",
        "--kind quantile --columns a",
        "--kind recurrence --columns a",
        "--kind ordinal --columns a",
        "--color betweenness",
    ],
)
def test_a_picture_is_drawn(options, frame, tsvista):
    assert tsvista("graph", "in.csv", "-o", "g.PNG", *options.split()).status == 0
    with Image.open("g.PNG") as picture:
        assert np.asarray(picture).std() > 5


def test_measures_join_the_nodes(frame, tsvista):
    run = tsvista(
        "graph", "in.csv", "-o", "g.graphml", "--nodes", "n.csv", "--measures", "degree,pagerank"
    )
    assert run.status == 0, run.err
    expected = tv.mhvg(frame).node_table(["degree", "pagerank"])
    written = pd.read_csv("n.csv", index_col="node")
    assert list(written) == list(expected)
    assert written["pagerank"].tolist() == pytest.approx(expected["pagerank"].tolist(), 1e-12)
    assert nx.read_graphml("g.graphml").nodes["7"]["pagerank"] == expected["pagerank"][7]


def test_several_series_share_a_table_or_get_a_file_each(frame, tsvista, rng, tmp_path):
    x = rng.normal(size=(3, 2, 10))
    np.save("many.npy", x)
    run = tsvista("graph", "many.npy", "-o", "e.csv", "--nodes", "n.csv", "--measures", "degree")
    assert run.status == 0, run.err
    assert tsvista("graph", "many.npy", "-o", "out/{case}.graphml").status == 0
    edges, nodes = (pd.read_csv(name, index_col="case") for name in ("e.csv", "n.csv"))
    for at, graph in enumerate(tv.mhvg(case).whole for case in x):
        assert np.array_equal(edges.loc[f"many/{at}"], graph.edges)
        assert nodes.loc[f"many/{at}", "degree"].tolist() == graph.degrees.tolist()
        assert nx.read_graphml(f"out/many_{at}.graphml").size() == graph.n_edges


def test_a_case_cannot_name_a_file_elsewhere_or_anothers(frame, tsvista, tmp_path):
    for names, status in (([".."] * 3 + ["../x"] * 3, 0), (["a/b"] * 3 + ["a_b"] * 3, 1)):
        pd.DataFrame({"who": names, "y": [1.5, 3, 2] * 2}).to_csv("long.csv", index=False)
        run = tsvista("graph", "long.csv", "--id", "who", "--kind", "hvg", "-o", "out/{case}/e.csv")
        assert run.status == status, run.err
    assert sorted(path.parent.name for path in tmp_path.rglob("e.csv")) == ["_.", "_._x"]


def test_one_picture_or_graph_file_needs_one_case(frame, tsvista, rng):
    x = rng.normal(size=(3, 2, 10))
    np.save("many.npy", x)
    message = tsvista("graph", "many.npy", "-o", "g.png").err
    assert "3 series; pick one with --case: 'many/0'" in message
    assert "'g-{case}.png'" in message
    assert tsvista("graph", "many.npy", "-o", "e.csv", "--case", "many/2").status == 0
    assert np.array_equal(pd.read_csv("e.csv"), tv.mhvg(x[2]).whole.edges)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o in.csv", "is an input"),
        ("-o g.csv --nodes in.csv", "is an input"),
        ("-o g.csv --nodes ./g.csv", "both name"),
        ("-o g.gml", ".graphml"),
        ("-o g.csv --kind hvg", "--columns from 'a', 'b'"),
        ("-o g.csv --weight slope", "--weight needs --kind hvg or nvg"),
        ("-o g.csv --penetrable 0", "--penetrable needs --kind"),
        ("-o g.csv --kind multiplex --scale rank", "--scale needs --kind mhvg or mnvg"),
        ("-o g.csv --kind ordinal --metric chebyshev", "--metric needs --kind recurrence"),
        ("-o g.csv --kind recurrence --threshold near", "a number, point or distance"),
        ("-o g.csv --kind recurrence --threshold 1 --percentage 9", "--percentage needs"),
        ("-o g.csv --kind recurrence --columns a --threshold -1", "threshold"),
        ("-o g.csv --kind ordinal --columns a --dimension 20 --delay 2", "steps"),
        ("-o g.png --kind ordinal --columns a --steps 0 9", "--steps needs time"),
        ("-o g.csv --kind ordinal --columns a --nodes n.csv --measures advanced_degree", "time"),
        ("-o g.csv --matrix", "for pictures"),
        ("-o g.csv --measures degree", "--measures needs --nodes"),
        ("-o g.csv --nodes n.csv --measures rank", "'pagerank'"),
        (
            "-o g.csv --nodes n.csv --measures closeness --kind hvg --columns a --weight slope",
            "abs_",
        ),
        ("-o g.png --color degree --matrix", "--color is for nodes"),
        ("-o g.png --steps 30 40", "within the 25 steps"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(arguments, message, frame, tsvista, tmp_path):
    before = (tmp_path / "in.csv").read_bytes()
    run = tsvista("graph", "in.csv", *arguments.split())
    assert run.status == 1
    assert message in run.err.splitlines()[-1]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
