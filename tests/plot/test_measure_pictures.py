import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.collections import PathCollection
from scipy import stats

import tsvista as tv
from tsvista.graphs.options import NODE_MEASURES
from tsvista.plot import style
from tsvista.plot.graphs import node_colors


def drawn(plot, *arguments, **options):
    ax = plot(*arguments, ax=style.figure().add_subplot(), **options)
    ax.figure.draw_without_rendering()
    return ax


def dots(ax):
    return [it for it in ax.collections if isinstance(it, PathCollection) and it.zorder == 5]


def test_each_step_has_the_colour_of_its_measure_in_the_whole_graph(rng):
    graph = tv.hvg(rng.random(60))
    ax, values = (
        drawn(tv.plot.graph, graph, color="closeness", steps=(10, 30)),
        tv.measures.closeness(graph),
    )
    (shown,) = dots(ax)
    steps = shown.get_offsets()[:, 0].astype(int)
    assert sorted(steps) == list(range(10, 30))
    expected = colormaps[style.SEQUENTIAL]((values - values.min()) / np.ptp(values))
    assert shown.get_facecolors() == pytest.approx(expected[steps])
    assert ax.figure.axes[1].get_ylabel() == "closeness"


@pytest.mark.parametrize("name", NODE_MEASURES)
def test_any_measure_colours_even_a_single_point(name):
    assert len(dots(tv.plot.graph(tv.hvg([1]), color=name, ax=style.figure().add_subplot()))) == 1


def test_layers_bins_and_graphs_from_elsewhere_are_coloured(rng):
    given = tv.Graph.from_edges([(0, 1), (2, 1), (2, 2)], 5, directed=True)
    for graph in (tv.mhvg(rng.random((2, 9))), tv.quantile_graph(rng.random(50)), given):
        for color in ("closeness", "community", ["a", None] * 9):
            color = color if isinstance(color, str) else color[: graph.whole.n_nodes]
            ax = tv.plot.graph(graph, color=color, ax=style.figure().add_subplot())
            assert sum(len(it.get_offsets()) for it in dots(ax)) == graph.whole.n_nodes
    assert drawn(tv.plot.graph, given).get_xlabel() == "node"
    assert drawn(tv.plot.adjacency, given).get_xlabel() == "to node"


def test_a_long_series_keeps_its_highest_dots(rng, monkeypatch):
    monkeypatch.setattr(node_colors, "MOST_DOTS", 100)
    graph = tv.hvg(rng.random(1050))
    (shown,) = dots(drawn(tv.plot.graph, graph, color="betweenness"))
    assert len(shown.get_offsets()) <= 100
    assert shown.get_offsets()[-1, 0] == tv.measures.betweenness(graph).argmax()


def test_groups_are_means_within_their_confidence_bands(rng):
    graphs = {f"case {at}": tv.hvg(y) for at, y in enumerate(rng.random((6, 300)))}
    labels = {name: "ab"[at % 2] for at, name in reversed(list(enumerate(graphs)))}
    ax = drawn(tv.plot.degree_distribution, graphs, by=labels, law=False)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b"]
    shares = [np.mean(graph.degrees == 3) for graph in list(graphs.values())[::2]]
    assert dict(ax.lines[0].get_xydata())[3] == pytest.approx(np.mean(shares))
    x, y = ax.collections[0].get_paths()[0].vertices.T
    expected = stats.t.interval(0.95, 2, np.mean(shares), stats.sem(shares))
    assert np.unique(y[x == 3]) == pytest.approx(expected)


def test_mistakes_are_named():
    graph = tv.hvg([3, 1, 2])
    for call, message in [
        (lambda: tv.plot.graph(graph, color="red"), "'pagerank'"),
        (lambda: tv.plot.graph(graph, color=[1, 2]), "each of 3 nodes"),
        (lambda: tv.plot.layers(tv.Graph.from_edges([], 2)), "no layers"),
        (lambda: tv.plot.degree_distribution([graph], by=["a", "b"]), "2 labels for 1"),
        (lambda: tv.plot.degree_distribution(graph, by=["a"]), "a list of graphs"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
