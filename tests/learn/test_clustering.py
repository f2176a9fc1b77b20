import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_info, threadpool_limits

import tsvista as tv
from tests.naive import mining as naive
from tsvista.learn.clusters import components, kmeans


def blobs(rng, sizes=(30, 20, 10), width=5, spread=0.05):
    truth = rng.permutation(np.repeat(range(len(sizes)), sizes))
    values = rng.normal(size=(len(sizes), width))[truth] + rng.normal(
        0, spread, (len(truth), width)
    )
    cases = [f"case {at}" for at in range(len(truth))]
    return pd.DataFrame(values, cases, [f"a__f{at}" for at in range(width)]), truth


@pytest.mark.parametrize("width", [3, 21, 300])
def test_the_sweep_finds_clear_groups_and_numbers_them_by_size(width, rng):
    table, truth = blobs(rng, width=width)
    result = tv.cluster(table, truth=truth)
    np.testing.assert_array_equal(result.labels, truth)
    assert (result.ari, result.nmi) == (1, pytest.approx(1))
    assert list(result.sweep.index) == list(range(2, 11))
    assert result.silhouette == result.sweep["silhouette"].max()


@pytest.mark.parametrize(("width", "k"), [(1, 3), (2, 2), (6, 3), (9, 2)])
def test_with_enough_starts_k_means_finds_the_best_of_all_partitions(width, k, rng):
    points = minmax_scale(rng.normal(size=(8, width)))
    result = tv.cluster(points, k, n_starts=250)
    assert result.sweep.at[k, "inertia"] == pytest.approx(naive.least_sum_of_squares(points, k))
    assert result.sweep.at[k, "inertia"] == pytest.approx(
        naive.sum_of_squares(points, result.labels)
    )


@pytest.mark.parametrize("shape", [(500, 7), (130, 90), (100, 400)])
def test_k_means_converges_and_is_as_good_as_scikit_learn(shape, rng):
    points = minmax_scale(blobs(rng, [shape[0] // 5] * 5, shape[1], spread=3)[0])
    labels = tv.cluster(points, 5).labels
    centres = np.array([points[labels == label].mean(axis=0) for label in range(5)])
    np.testing.assert_array_equal(((points[:, None] - centres) ** 2).sum(2).argmin(1), labels)
    theirs = KMeans(5, n_init=50, random_state=0).fit(points).inertia_
    assert naive.sum_of_squares(points, labels) <= 1.002 * theirs


def test_repeated_cases_stay_together_and_no_cluster_is_empty(rng):
    for _ in range(20):
        points = rng.integers(0, 3, (70, 2))
        kinds = np.unique(points, axis=0, return_inverse=True)[1].ravel()
        for k in (kinds.max(), kinds.max() + 1):
            labels = tv.cluster(points, k, n_starts=1).labels
            assert len(set(labels)) == k
            assert len(set(zip(kinds, labels, strict=True))) == kinds.max() + 1


def test_silhouettes_follow_the_definition(rng):
    points = minmax_scale(np.vstack([rng.integers(0, 4, (50, 3)), [[30, 30, 30]]]))
    result = tv.cluster(points, 4)
    expected = [naive.silhouette(points, result.labels, case) for case in range(51)]
    assert result.sizes[-1] == 1
    # Distances come from dot products, so those of equal cases are about the root of eps.
    np.testing.assert_allclose(result.case_silhouettes, expected, atol=1e-7)
    assert np.isnan(tv.cluster(points, 1).silhouette)
    assert tv.cluster(points[-3:], 3).case_silhouettes.tolist() == [0, 0, 0]


def test_the_truth_is_compared_whatever_its_labels(rng):
    table, truth = blobs(rng, spread=2)
    result = tv.cluster(table, 3, np.array(["a", 1, (2,)], object)[truth])
    assert result.ari == pytest.approx(adjusted_rand_score(truth, result.labels))
    assert result.nmi == pytest.approx(normalized_mutual_info_score(truth, result.labels))


def test_few_cases_of_many_features_are_not_left_where_they_start(rng):
    table, truth = blobs(rng, [10] * 6, 1500, spread=4)
    plain = KMeans(6, n_init=50, random_state=0).fit_predict(minmax_scale(table))
    assert tv.cluster(table, 6, truth).ari > 0.9 > adjusted_rand_score(truth, plain)


def test_of_very_many_cases_a_sample_of_every_cluster_is_scored(rng, monkeypatch):
    monkeypatch.setattr(kmeans, "MOST_SCORED", 20)
    result = tv.cluster(blobs(rng, (2000, 1), 2, spread=1e-4)[0], 2)
    assert result.sizes.tolist() == [2000, 1]
    assert 20 <= np.isfinite(result.case_silhouettes).sum() <= 22
    assert result.silhouette == pytest.approx(np.nanmean(result.case_silhouettes))
    assert result.silhouette > 0.9


def test_the_distances_between_cases_are_never_all_held(rng):
    table = rng.normal(size=(6000, 2))
    tv.cluster(table[:10], 2)
    tracemalloc.start()
    tv.cluster(table, 2, n_starts=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(table) ** 2 / 4


@pytest.mark.parametrize("shape", [(40, 6), (6, 40)])
def test_components_are_those_of_scikit_learn(shape, rng):
    table = rng.normal(size=shape) * rng.uniform(1, 100, shape[1])
    result, pca = tv.cluster(table, 2), PCA(5).fit(minmax_scale(table))
    np.testing.assert_allclose(result.loadings[:, :5], pca.components_.T, atol=1e-9)
    np.testing.assert_allclose(
        result.components[:, :5], pca.transform(minmax_scale(table)), atol=1e-9
    )
    np.testing.assert_allclose(result.explained_variance[:5], pca.explained_variance_ratio_)
    variances = minmax_scale(table).var(axis=0)
    shares = result.contributions(40)[result.features]
    np.testing.assert_allclose(shares, variances / variances.sum())


def test_constant_columns_and_units_change_nothing(rng):
    table = blobs(rng, spread=0.7)[0]
    rounding = rng.choice([0.3, 0.1 + 0.2], len(table))
    other = (table * [1e-200, 3e307, 1, 7, 1e9]).assign(a__zero=0.0, a__rounding=rounding)
    result, plain = tv.cluster(other, 4), tv.cluster(table, 4)
    np.testing.assert_array_equal(result.labels, plain.labels)
    assert result.silhouette == pytest.approx(plain.silhouette)
    assert result.constant == ("a__zero", "a__rounding")
    assert result.contributions()["a__rounding"] == pytest.approx(0)
    assert "a__rounding" not in result.distinctions(None).index.get_level_values("feature")


def test_a_partition_depends_on_neither_the_sweep_nor_the_threads(rng):
    table = rng.integers(0, 4, (1000, 4))  # ties, which a sum's last digit would settle
    with threadpool_limits(2):
        swept = tv.cluster(table, range(3, 7), n_starts=2, n_jobs=2)
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}
    alone = tv.cluster(table, swept.n_clusters, n_starts=2)
    np.testing.assert_array_equal(swept.labels, alone.labels)


def test_distinctions_are_correlations_with_membership(rng):
    table = blobs(rng, spread=0.5)[0]
    result = tv.cluster(table, 3)
    for cluster in range(3):
        found, inside = result.distinctions(None).loc[cluster], result.labels == cluster
        chosen = table[found.index]
        assert found["separation"].abs().is_monotonic_decreasing
        np.testing.assert_allclose(found["mean"], chosen[inside].mean())
        np.testing.assert_allclose(found["others"], chosen[~inside].mean())
        np.testing.assert_allclose(found["separation"], np.corrcoef(inside, chosen.T)[0, 1:])


def test_named_truths_are_matched_by_name(rng):
    table, truth = blobs(rng)
    backward = pd.Series(truth, table.index)[::-1]
    for known in (backward, backward.to_dict(), pd.Series(truth), pl.Series(truth), list(truth)):
        assert tv.cluster(table, 3, known).ari == 1
    numbered = table.reset_index(drop=True)
    assert tv.cluster(numbered, 3, pd.Series(truth)).ari == 1
    for wrong in (backward[1:], pd.concat([backward, backward[:1]]), {"x": 1}):
        with pytest.raises(ValueError, match="must label the case"):
            tv.cluster(table, 3, wrong)


def test_the_truth_is_never_a_feature(rng):
    table = pd.DataFrame({"x": rng.normal(size=40), "class": rng.integers(0, 2, 40)})
    for truth in ("class", table["class"]):
        assert list(tv.cluster(table, 2, truth).features) == ["x"]


def test_columns_that_identify_cases_are_left_out(rng):
    table, truth = blobs(rng)
    saved = table.reset_index(names="case")
    assert tv.cluster(pl.from_pandas(saved), 3, truth).ari == 1
    with pytest.warns(UserWarning, match="'run': left out"):
        assert list(tv.cluster(saved.assign(run=range(60)), 3).features) == list(table.columns)


def test_the_groups_divide_the_papers_features(rng):
    table = tv.feature_table([{"all_": a, "x__inter": b} for a, b in rng.normal(size=(6, 2, 30))])
    groups = ("intra", "inter", "all-layer", "relational")
    chosen = [list(tv.cluster(table, 2, features=group).features) for group in groups]
    assert list(map(len, chosen)) == [8, 4, 4, 5]
    assert [name for names in chosen for name in names] == list(table.columns)
    assert len(tv.cluster(table, 2, features=["inter", table.columns[0]]).features) == 5


def test_results_pickle_and_keep_no_view_of_the_input(rng):
    values = rng.normal(size=(10, 2))
    result = tv.cluster(values, 2)
    assert not np.shares_memory(result.values, values)
    assert not result.labels.flags.writeable
    assert pickle.loads(pickle.dumps(result)).assignments().equals(result.assignments())


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (np.ones((5, 2)), {}, "same features"),
        ([[1, 2]], {}, "one case"),
        ([[1], [2]], {}, "at least 3 cases"),
        ([[1], [2], [2]], {"n_clusters": 3}, "only 2 cases differ"),
        ([[1], [2], [3]], {"n_clusters": 2.5}, "whole number"),
        ([[1], [2], [3]], {"n_clusters": range(2, 10**12)}, "limit"),
        ([[1], [np.nan], [3]], {}, "case 1 has nan in the column 'x0'"),
        ([[1], [2], [3]], {"truth": [0, 1]}, "each of the 3 cases"),
        ([[1], [2], [3]], {"truth": [0, None, 1]}, "no label for the case 1"),
        ([[1], [2], [3]], {"features": "inter"}, "no inter features"),
        ([[1], [2], [3]], {"features": "y"}, "neither a column nor a group"),
        (pd.DataFrame({"x": [1, "2O", 3]}), {}, "column 'x' has the text"),
        (np.ones((4, 2, 9)), {}, "feature_table"),
        ([[1, 2], [3]], {}, "feature_table"),
    ],
)
def test_bad_input_is_refused(table, options, message):
    with pytest.raises(ValueError, match=message):
        tv.cluster(table, **options)


def test_a_table_both_very_long_and_very_wide_is_refused():
    with pytest.raises(ValueError, match="limit"):
        components.principal_components(np.broadcast_to(0.0, (10_001, 10_001)))


def test_a_shuffled_truth_is_not_matched_to_mere_row_numbers_by_guess(rng):
    truth = pd.Series([0, 1, 0, 1, 0, 1], index=[3, 0, 5, 1, 4, 2])
    with pytest.raises(ValueError, match="shuffled index"):
        tv.cluster(rng.normal(size=(6, 2)), 2, truth=truth)


def test_tests_against_surrogates_are_no_features(rng):
    table = tv.feature_table(rng.normal(size=(8, 40)), surrogates="shuffle", n_surrogates=9)
    assert len(tv.cluster(table, 2).features) == 4


def test_the_papers_groups_are_refused_for_another_set(rng):
    with pytest.raises(ValueError, match="intra"):
        tv.cluster(tv.feature_table(rng.normal(size=(9, 50)), "topology"), 2, features="intra")
