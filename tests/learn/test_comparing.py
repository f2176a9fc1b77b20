import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import tsvista as tv
from tests.recordings import save_edf, subjects


def table_of(rng, rows, columns=8):
    values = rng.normal(size=(rows, columns))
    values[:, ::2] = values[:, ::2].round()
    return pd.DataFrame(values).add_prefix("f")


def test_two_groups_equal_the_definitions(rng):
    table, groups = table_of(rng, 21), np.arange(21) >= 9
    found = tv.compare(table, groups).loc[table.columns]
    for name, it in table.items():
        a, b = it[~groups].to_numpy(), it[groups].to_numpy()
        assert found.loc[name, "effect"] == pytest.approx(np.sign(b[:, None] - a).mean())
        method = "exact" if it.is_unique else "asymptotic"
        assert found.loc[name, "p"] == pytest.approx(stats.mannwhitneyu(a, b, method=method).pvalue)
    ranks = found["p"].rank(method="max")
    q = [min(1, (found["p"] * 8 / ranks)[found["p"] >= p].min()) for p in found["p"]]
    assert_allclose(found["q"], q)


def test_pairs_equal_the_definitions(rng):
    table, groups, whose = table_of(rng, 30), np.arange(30) // 15, np.arange(30) % 15
    order = rng.permutation(30)
    found = tv.compare(table.iloc[order], groups[order], whose[order])
    for name, it in table.items():
        d = it[15:].to_numpy() - it[:15].to_numpy()
        signed = stats.rankdata(abs(d)) * np.sign(d)
        assert found.loc[name, "effect"] == pytest.approx(signed.sum() / 120)
        assert found.loc[name, "highest"] == (signed.sum() > 0)
        method = "exact" if it.is_unique else "approx"
        expected = stats.wilcoxon(d, zero_method="pratt", correction=True, method=method)
        assert found.loc[name, "p"] == pytest.approx(expected.pvalue)


def test_several_groups_equal_scipy(rng):
    table, groups = table_of(rng, 36), np.arange(36) // 12
    apart, within = tv.compare(table, groups), tv.compare(table, groups, np.arange(36) % 12)
    for name, it in table.items():
        parts = np.split(it.to_numpy(), 3)
        h, chi = stats.kruskal(*parts), stats.friedmanchisquare(*parts)
        assert apart.loc[name, ["effect", "p"]].tolist() == pytest.approx([h[0] / 35, h[1]])
        assert within.loc[name, ["effect", "p"]].tolist() == pytest.approx([chi[0] / 24, chi[1]])


@pytest.mark.parametrize(("n_groups", "is_paired"), [(2, False), (2, True), (3, False), (3, True)])
def test_intervals_hold_the_effect_of_a_large_sample(n_groups, is_paired, rng):
    def compared(count, columns):
        groups = np.arange(n_groups).repeat(count)
        values = rng.normal(size=(len(groups), columns)) + 0.7 * groups[:, None]
        return tv.compare(
            values, groups, np.tile(np.arange(count), n_groups) if is_paired else None
        )

    truth, found = compared(1000, 8)["effect"].mean(), compared(15, 600)
    assert ((found["low"] <= truth) & (truth <= found["high"])).mean() >= 0.92
    assert (found["high"] - found["low"]).median() < 2 * np.ptp(
        found["effect"].quantile([0.025, 0.975])
    )


def test_subjects_that_lack_a_group_leave_the_level_as_it_is(rng):
    groups, whose = np.tile(np.arange(4), 14), np.arange(14).repeat(4)
    kept = rng.random(56) < 0.7
    values = rng.normal(size=(56, 2000)) + 5 * whose[:, None]
    assert 0.02 < (tv.compare(values[kept], groups[kept], whose[kept])["p"] < 0.05).mean() < 0.06


def test_subjects_that_differ_are_no_finding_and_a_planted_difference_is(rng):
    def findings(effect):
        x, y = subjects(rng, 24, 5, effect=effect)
        table = tv.feature_table(x.reshape(120, -1), "profile")
        return (tv.compare(table, y.repeat(5), np.arange(24).repeat(5))["q"] <= 0.05).sum()

    assert sum(findings(0) > 0 for _ in range(20)) <= 3
    assert findings(0.4) > 20


def test_epochs_count_as_their_recording_without_being_told(rng, tmp_path):
    x, y = subjects(rng, 6, 1, 1000)
    for at in range(6):
        save_edf(tmp_path / "in" / str(y[at]) / f"{at}.edf", {"Fz": x[at, 0]})
    epochs, labels = tv.read_collection(tmp_path / "in", window="1s")
    expected = tv.compare(tv.feature_table(epochs).to_numpy(), labels, epochs.groups)["p"].tolist()
    tv.write_features(tmp_path / "in", tmp_path / "f.parquet", window="1s")
    assert tv.compare(tv.feature_table(epochs), labels)["p"].tolist() == expected
    assert tv.compare(pd.read_parquet(tmp_path / "f.parquet"), "label")["p"].tolist() == expected


def test_empty_cells_and_constant_features_spoil_nothing(rng):
    table = table_of(rng, 20, 2).assign(same=1.0, lost=np.nan)
    table.loc[:2, "f1"], groups = np.nan, np.arange(20) % 2
    found = tv.compare(table, groups)
    assert found.loc[["same", "lost"], "q"].tolist() == [1, 1]
    assert found.loc["f1", "p"] == tv.compare(table[3:], groups[3:]).loc["f1", "p"]
    with pytest.raises(ValueError, match="1 independent subject"):
        tv.compare(table, groups, groups)
