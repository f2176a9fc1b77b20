import io

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import minmax_scale

import tsvista as tv
from tsvista.plot import style


@pytest.fixture
def ax():
    return style.figure().add_subplot()


@pytest.fixture
def result(rng):
    truth = np.tile([r"$\frac$", "_b", "c"], 20)
    values = np.tile(rng.normal(size=(3, 6)), (20, 1)) + rng.normal(0, 0.1, (60, 6))
    table = pd.DataFrame(values, columns=[rf"$\frac{at}$" for at in range(6)])
    return tv.cluster(table, range(2, 6), truth)


def texts(labels):
    return [label.get_text() for label in labels]


def test_the_biplot_holds_every_case_and_points_arrows_at_high_values(result, ax):
    tv.plot.biplot(result, top=6, ax=ax)
    for cluster in range(3):
        expected = result.components[result.labels == cluster, :2]
        np.testing.assert_array_equal(ax.lines[cluster].get_xydata(), expected)
    (arrows,) = ax.collections
    for name, u, v in zip(result.contributions().index, arrows.U, arrows.V, strict=True):
        expected = np.corrcoef(result.table()[name], result.components[:, :2].T)[0, 1:]
        along = result.components[:, :2] / result.components[:, :2].std(axis=0) @ [u, v]
        assert np.corrcoef(along, result.table()[name])[0, 1] == pytest.approx(np.hypot(*expected))
        assert [u, v] / np.hypot(u, v) == pytest.approx(expected / np.hypot(*expected))


def test_contributions_are_the_results(result, ax):
    tv.plot.contributions(result, top=4, ax=ax)
    assert [bar.get_width() for bar in ax.patches] == list(result.contributions()[:4])
    assert ax.get_title("right") == "the largest 4 of 6"


def test_scores_are_those_of_the_sweep(result, ax):
    drawn = [line.get_ydata() for line in tv.plot.scores_by_k(result, ax=ax).lines]
    np.testing.assert_allclose(drawn[:3], result.sweep[["silhouette", "ari", "nmi"]].T)
    assert ax.lines[3].get_xdata()[0] == 3


def test_cases_lie_in_their_cluster_and_over_their_label(result, ax):
    tv.plot.cases_by_cluster(result, ax=ax)
    for column, dots in enumerate(ax.lines):
        assert set(np.rint(dots.get_xdata())) == {column}
        np.testing.assert_array_equal(np.rint(dots.get_ydata()), result.labels[column::3])
    assert texts(ax.texts) == ["20"] * 3


def test_the_heat_map_gathers_cases_and_leaves_gaps_empty(ax):
    table = pd.DataFrame({"kind": list("baba"), "x": [0, 10, 5, np.nan], "y": [3, 3, 3, 3]})
    image = tv.plot.feature_heatmap(table, "kind", ax=ax).images[0].get_array()
    assert image.tolist() == [[0, 0.5, 1, None], [0, 0, 0, 0]]
    assert texts(ax.get_xticklabels()) == ["b", "a"]


def test_a_wide_long_table_shows_the_features_that_differ_most(ax, rng):
    values, labels = rng.uniform(size=(1200, 300)), np.repeat([0, 1], 600)
    values[:, [17, 250]] += labels[:, np.newaxis]
    image = tv.plot.feature_heatmap(values, labels, top=2, ax=ax).images[0].get_array()
    assert texts(ax.get_yticklabels()) == ["x17", "x250"]
    expected = minmax_scale(values[:, [17, 250]]).reshape(600, 2, 2).mean(axis=1)
    np.testing.assert_allclose(image, expected.T, atol=1e-12)


def test_many_labels_share_one_legend_entry(ax, rng):
    result = tv.cluster(rng.normal(size=(90, 1)), 2, np.arange(90) // 3)
    tv.plot.biplot(result, "truth", ax=ax)
    assert texts(ax.get_legend().get_texts())[-2:] == ["18", "11 others"]
    assert sum(len(dots.get_xdata()) for dots in ax.lines[:20]) == 90


def test_names_are_never_read_as_formulas(result):
    figure = style.figure((14, 9))
    axes = figure.subplots(2, 2).ravel()
    tv.plot.biplot(result, "truth", ax=axes[0])
    tv.plot.contributions(result, ax=axes[1])
    tv.plot.cases_by_cluster(result, ax=axes[2])
    tv.plot.feature_heatmap(result, result.truth, ax=axes[3])
    figure.savefig(io.BytesIO(), format="svg")  # an unfinished formula would raise here
    assert texts(axes[0].get_legend().get_texts()) == [r"\$\frac\$", "_b", "c"]


@pytest.mark.parametrize("name", ["biplot", "contributions", "scores_by_k", "cases_by_cluster"])
def test_a_table_is_not_a_result(name):
    with pytest.raises(ValueError, match=r"result of tsvista\.cluster"):
        getattr(tv.plot, name)(pd.DataFrame({"x": [1, 2]}))
