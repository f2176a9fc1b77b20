import re

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import minmax_scale

import tsvista as tv
from tsvista.studies.mhvg import FILES, QUICK, published
from tsvista.studies.mhvg.experiment import by_group, mean_scores


@pytest.fixture
def authors(data):
    table = pd.read_csv(data / "mhvg2mts" / "features.csv", index_col="process")
    table.columns = table.columns.str.replace("Y_1", "ch0").str.replace("Y_2", "ch1")
    return table.drop(columns="instance")


def test_the_authors_features_give_the_printed_tables_but_for_one_misprint(authors):
    scaled = pd.DataFrame(minmax_scale(authors), authors.index, authors.columns).groupby("process")
    gaps = (scaled.mean().T - published.MEANS).abs().stack()
    assert list(gaps.index[gaps > 0.0011]) == [("ch0__ch1__all_n_communities", "sVAR")]
    assert round(scaled.mean().at["sVAR", "ch0__ch1__all_n_communities"], 3) == 0.669
    gaps = (scaled.std().T - published.DEVIATIONS).abs().stack()
    assert gaps.max() < 0.0015  # two of sVAR's, printed to five decimals, are 0.001 too high


def test_the_authors_features_give_table_5(authors):
    scores = mean_scores(by_group(authors, authors.index.to_numpy()))
    np.testing.assert_allclose(scores["ARI"], published.SCORES["ARI"], atol=0.025)


def test_the_quick_study_writes_every_table_and_figure(tsvista, tmp_path):
    assert tsvista("reproduce", "mhvg", "--quick", "--seed", 3, "-o", tmp_path).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", *FILES}
    captions = set(
        re.findall(r"<figcaption>(\w+ \d+)", (tmp_path / "report.html").read_text("utf-8"))
    )
    assert captions == {*(f"Figure {n}" for n in range(9, 16)), "Table 3", "Table 4", "Table 5"}

    cases, processes = tv.simulate.mhvg_benchmark(**QUICK, rng=3)
    ranked = pd.read_csv(tmp_path / "features_rank.csv", index_col=["process", "instance"])
    np.testing.assert_allclose(
        ranked.loc["sGARCH"].iloc[-1], tv.feature_vector(cases[-1], scale="rank")
    )
    table5 = pd.read_csv(tmp_path / "table5_rank.csv", index_col="features")
    assert table5.at["all 21", "ARI paper"] == 0.629
    assert table5.at["all 21", "ARI rank"] == pytest.approx(
        tv.cluster(ranked, 6, processes).ari, abs=0.05
    )
    table3 = pd.read_csv(tmp_path / "table3.csv", index_col="feature")
    assert table3.at["ch1__modularity", "sVAR paper sd"] == 0.064
    assert (
        table3.at["ch1__modularity", "sVAR here mean"]
        > table3.at["ch1__modularity", "iBWN here mean"]
    )
