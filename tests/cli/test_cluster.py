import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tests.nulls import autoregressive


@pytest.fixture
def recordings(tmp_path, rng):
    """Folders of noise and of random walks."""
    for kind, count in (("noise", 5), ("walk & co", 4)):
        (tmp_path / "in" / kind).mkdir(parents=True)
        for at in range(count):
            values = rng.normal(size=(400, 2))
            frame = pd.DataFrame(values if kind == "noise" else values.cumsum(axis=0))
            frame.columns = ["<img src=x>", r"$\frac$"]
            frame.iloc[:, :: (-1) ** at].to_csv(tmp_path / "in" / kind / f"{at}.csv", index=False)
    return tmp_path / "in"


def test_a_folder_becomes_assignments_and_an_escaped_report(tsvista, recordings, tmp_path):
    run = tsvista("cluster", recordings, "-o", tmp_path / "out")
    assert (run.status, run.out) == (0, "")
    assignments = pd.read_csv(tmp_path / "out" / "assignments.csv")
    assert list(assignments.columns) == ["case", "label", "cluster", "silhouette"]
    assert assignments["cluster"].tolist() == [0] * 5 + [1] * 4
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "Labels: walk &amp; co (4)" in page
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x" not in page


@pytest.mark.parametrize("feature_set", ["mnvg", "topology", "profile", "hurst,multiplex"])
def test_every_set_is_clustered_as_in_the_library(feature_set, tsvista, recordings, tmp_path):
    options = ["--set", feature_set, "--transform", "diff", "--seed", 5, "-k", 2]
    assert tsvista("cluster", recordings, "-o", tmp_path / "out", *options).status == 0
    table = tv.feature_table(
        tv.read_collection(recordings)[0], feature_set, transform="diff", rng=5
    )
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out" / "features.csv", index_col=0), table)
    clusters = pd.read_csv(tmp_path / "out" / "assignments.csv")["cluster"]
    np.testing.assert_array_equal(clusters, tv.cluster(table, 2, rng=5).labels)


def test_clusters_follow_the_process_and_not_the_length(tsvista, rng, tmp_path):
    for at, length in enumerate(rng.integers(500, 3000, 24)):
        folder = tmp_path / "in" / str(at % 2)
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / f"{at}.npy", autoregressive(rng, 1, length, 0.2 + 0.2 * (at % 2))[0])
    run = tsvista("cluster", tmp_path / "in", "-o", tmp_path / "profile", "-k", 2)
    assert ("ARI 1.000" in run.err, "lengths" in run.err) == (True, False)
    run = tsvista("cluster", tmp_path / "in", "-o", tmp_path / "paper", "-k", 2, "--set", "mhvg")
    assert "follow the series' lengths" in run.err


def test_the_report_says_when_ties_drive_a_feature(tsvista, rng, tmp_path):
    np.save(
        tmp_path / "x.npy", np.round(rng.normal(size=(20, 1, 900)) * np.c_[1:21][..., None] / 4)
    )
    for ties, is_said in [("keep", True), ("break", False)]:
        tsvista(
            "cluster", tmp_path / "x.npy", "-o", tmp_path / ties, "--ties", ties, "--set", "mhvg"
        )
        assert ("Ties drive" in (tmp_path / ties / "report.html").read_text("utf-8")) == is_said


def test_groups_choose_the_features(tsvista, recordings, tmp_path):
    options = ["--group", "inter", "--group", "relational", "-k", 2]
    assert tsvista("cluster", recordings, "-o", tmp_path / "out", *options).status == 0
    assert pd.read_csv(tmp_path / "out" / "features.csv", index_col=0).shape == (9, 9)


def test_too_few_cases_are_refused(tsvista, recordings, tmp_path):
    run = tsvista("cluster", recordings / "noise" / "0.csv", "-o", tmp_path / "out")
    assert run.status == 1
    assert "1 case(s)" in run.err
    assert "--id" in run.err
    assert not (tmp_path / "out").exists()


def test_an_input_is_never_overwritten(tsvista, recordings):
    source = (recordings / "noise" / "0.csv").rename(recordings / "features.csv")
    before = source.read_bytes()
    assert "is an input file" in tsvista("cluster", recordings, "-o", recordings).err
    assert source.read_bytes() == before
