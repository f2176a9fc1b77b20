import io

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection
from matplotlib.quiver import Quiver

import tsvista as tv
from tests.naive import mining as naive
from tests.shapes import PAIRS, pair
from tsvista.plot import style


@pytest.fixture
def ax():
    return style.figure().add_subplot()


def lines(ax):
    """The segments of each collection of solid lines."""
    solid = [
        c for c in ax.collections if isinstance(c, LineCollection) and not c.get_linestyle()[0][1]
    ]
    return [np.array(each.get_segments()).reshape(-1, 2, 2) for each in solid]


def ends(segments):
    return sorted(segments[:, :, 0].astype(int).tolist())


def test_horizontal_sight_lines_lie_at_the_lower_bar(ax, rng):
    y = rng.normal(size=40)
    (drawn,) = lines(tv.plot.graph(tv.hvg(y), ax=ax))
    assert ends(drawn) == sorted(tv.hvg(y).edges.tolist())
    lower = y[drawn[:, :, 0].astype(int)].min(axis=1)
    np.testing.assert_array_equal(drawn[:, :, 1], np.column_stack([lower, lower]))


def test_natural_sight_lines_join_the_tops_at_their_times(ax, rng):
    y, times = rng.normal(size=30), rng.uniform(0.1, 3, 30).cumsum()
    g = tv.nvg(y, times=times)
    (drawn,) = lines(tv.plot.graph(g, ax=ax))
    np.testing.assert_allclose(drawn, np.dstack([g.times[g.edges], y[g.edges]]))


def test_directed_edges_are_arrows_from_their_source(ax):
    tv.plot.graph(tv.nvg([1, 3], directed="top_to_bottom"), ax=ax)
    (arrows,) = [each for each in ax.collections if isinstance(each, Quiver)]
    assert (arrows.X[0], arrows.Y[0], arrows.U[0], arrows.V[0]) == (1, 3, -1, -2)


def test_a_long_series_shows_its_longest_edges_and_says_so(ax, rng):
    g = tv.hvg(rng.normal(size=50_000))
    (drawn,) = lines(tv.plot.graph(g, ax=ax))
    assert sorted(np.diff(ends(drawn)).ravel()) == sorted(np.diff(g.edges).ravel())[-1500:]
    assert f"1,500 longest of {g.n_edges:,}" in ax.get_title("right")


def test_a_stretch_shows_all_its_edges(ax, rng):
    y = rng.normal(size=5000)
    (drawn,) = lines(tv.plot.graph(tv.hvg(y), steps=(100, 150), ax=ax))
    assert ends(drawn) == sorted((tv.hvg(y[100:150]).edges + 100).tolist())


@pytest.mark.parametrize("build", [tv.mhvg, tv.mnvg, tv.multiplex])
@pytest.mark.parametrize("part", [lambda m: m, lambda m: m.whole, lambda m: m.all_layer(0, 2)])
def test_layers_show_own_and_cross_edges(build, part, ax, rng):
    m = build(rng.normal(size=(3, 25)))
    upper, lower, cross = lines(tv.plot.layers(part(m), ["ch2", "ch0"], ax=ax))
    assert ends(upper) == sorted(m.intra(2).edges.tolist())
    assert ends(lower) == sorted(m.intra(0).edges.tolist())
    assert ends(cross) == sorted((m.inter(2, 0).edges - [0, 25]).tolist())
    assert (upper[:, 0, 1] == upper[:, 1, 1]).all() == (build is not tv.mnvg)


@pytest.mark.parametrize("build", [tv.mhvg, lambda x: tv.nvg(x[0], directed="top_to_bottom")])
def test_the_picture_of_a_matrix_is_the_matrix(build, ax, rng):
    g = build(rng.normal(size=(3, 20)))
    image = tv.plot.adjacency(g, ax=ax).images[0].get_array()
    np.testing.assert_array_equal(~np.ma.getmaskarray(image), g.whole.adjacency().toarray() > 0)


def test_weights_colour_the_matrix(ax, rng):
    g = tv.quantile_graph(rng.normal(size=200).cumsum())
    image = tv.plot.adjacency(g, ax=ax).images[0].get_array()
    np.testing.assert_allclose(image.filled(0), g.adjacency().toarray())


def test_a_large_matrix_is_drawn_in_few_cells(ax, rng):
    assert tv.plot.adjacency(tv.mhvg(rng.normal(size=(2, 50_000))), ax=ax).images[0].get_size() == (
        240,
        240,
    )


def test_degrees_of_noise_lie_on_the_drawn_law(ax, rng):
    shares, law = tv.plot.degree_distribution(tv.hvg(rng.normal(size=100_000)), ax=ax).lines
    k, share = shares.get_xydata()[np.isin(shares.get_xdata(), range(2, 9))].T
    expected = np.exp(np.interp(k, law.get_xdata(), np.log(law.get_ydata())))
    np.testing.assert_allclose(share, expected, rtol=0.06)


def test_each_layer_has_its_own_degree_curve(ax, rng):
    m = tv.mhvg(rng.normal(size=(2, 300)))
    curves = tv.plot.degree_distribution(m, "inter", law=False, ax=ax).lines
    means = [curve.get_xdata() @ curve.get_ydata() for curve in curves]
    assert means == pytest.approx([m.degrees(a, kind="inter").mean() for a in (0, 1)])


@pytest.mark.parametrize("max_lag", [7, 249])
def test_correlations_follow_the_definition(max_lag, rng):
    a, b = rng.normal(size=(2, 250)).cumsum(axis=1)
    axes = style.figure().subplots(2)
    lags, drawn = (
        tv.plot.cross_correlation([a, b], max_lag=max_lag, ax=axes[0]).lines[-1].get_data()
    )
    assert list(lags) == list(range(-max_lag, max_lag + 1))
    np.testing.assert_allclose(drawn, [naive.correlation(a, b, int(k)) for k in lags], atol=1e-12)
    lags, drawn = tv.plot.autocorrelation(a * 1e300, max_lag, ax=axes[1]).lines[-1].get_data()
    np.testing.assert_allclose(drawn, [naive.correlation(a, a, int(k)) for k in lags], atol=1e-12)


@pytest.mark.filterwarnings("ignore:.*constant", "error::RuntimeWarning")
@pytest.mark.parametrize("shape", PAIRS)
def test_hard_shapes_get_finite_axes(shape, rng):
    for length in (1, 2, 3000):
        values, axes = pair(shape, length, rng), style.figure().subplots(2)
        tv.plot.graph(tv.hvg(values[1]), ax=axes[0])
        tv.plot.layers(tv.mhvg(values, time_axis=1), ax=axes[1])
        for ax in axes:
            (left, right), (low, high) = ax.get_xlim(), ax.get_ylim()
            assert -np.inf < left < 0 <= length - 1 < right < np.inf
            assert -np.inf < low < high < np.inf


def test_names_and_dates_are_shown_as_typed(rng):
    names = [r"$\frac$", "_hidden"]
    frame = pd.DataFrame(rng.normal(size=(20, 2)), pd.date_range("2024-03-01", periods=20), names)
    figure, m = style.figure((12, 9)), tv.mhvg(frame)
    axes = figure.subplots(3, 2).ravel()
    tv.plot.graph(m.intra(0), ax=axes[0])
    tv.plot.layers(m, ax=axes[1])
    tv.plot.adjacency(m, ax=axes[2])
    tv.plot.degree_distribution(m, ax=axes[3])
    tv.plot.autocorrelation(frame, ax=axes[4])
    tv.plot.cross_correlation(frame, ax=axes[5])
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg := io.StringIO(), format="svg")
    assert [svg.getvalue().count(text) for text in (*names, ">2024-03-01<")] == [7, 6, 2]


def test_pyplot_is_used_only_without_axes(ax):
    settings, figures = dict(matplotlib.rcParams), plt.get_fignums()
    assert tv.plot.graph(tv.quantile_graph([1, 3, 2, 4], 2), ax=ax) is ax
    assert plt.get_fignums() == figures
    assert tv.plot.graph(tv.hvg([1, 2])).figure is plt.gcf()
    plt.close()
    assert dict(matplotlib.rcParams) | {"backend": None} == settings | {"backend": None}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tv.plot.graph([1, 2, 3]), "expected a graph"),
        (lambda: tv.plot.graph(tv.hvg([1, 2]), steps=(5, 9)), "steps"),
        (lambda: tv.plot.graph(tv.hvg([1, 2]), steps=1), "steps"),
        (lambda: tv.plot.graph(tv.hvg([1, 2]), ax=style.figure()), "one Matplotlib Axes"),
        (lambda: tv.plot.layers(tv.mhvg([[1, 2], [2, 1]]), [0, "ch0"]), "each once"),
        (lambda: tv.plot.degree_distribution([0.5, 1.5]), "expected a graph"),
        (lambda: tv.plot.autocorrelation([1, 1, 1]), "constant"),
        (lambda: tv.plot.autocorrelation([1, 2, 3], 3), "max_lag"),
        (lambda: tv.plot.cross_correlation([1, 2, 3]), "no channel 1"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_recurrences_arch_over_the_series_and_a_crowd_of_them_is_sampled(rng):
    y = rng.normal(size=400)
    few = tv.recurrence_network(y[:40])
    arches = np.array(tv.plot.graph(few).collections[-1].get_segments())
    assert sorted(arches[:, [0, -1], 0].round().tolist()) == sorted(few.edges.tolist())
    assert arches[..., 1].min() > y[:40].max()
    many = tv.recurrence_network(y)
    assert tv.plot.graph(many).get_title("right") == f"a sample of 400 of {many.n_edges:,} edges"
    assert not tv.plot.graph(tv.recurrence_network([1, 5], threshold=1)).get_title("right")


@pytest.mark.parametrize("draw", [tv.plot.graph, tv.plot.adjacency])
def test_an_ordinal_networks_nodes_are_named_by_their_patterns(draw, rng):
    g = tv.ordinal_network(rng.normal(size=200))
    names = [label.get_text() for label in draw(g).get_xticklabels()]
    assert names == g.node_table()["pattern"].tolist()
