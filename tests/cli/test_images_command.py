import json
import pickle
import tracemalloc
from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import tsvista as tv
from tsvista.io.cases import Case
from tsvista.io.options import ReadOptions
from tsvista.jobs.images import work as image_work
from tsvista.jobs.images.recipe import Recipe
from tsvista.jobs.images.windows import Cutting
from tsvista.series.forms import as_series
from tsvista.series.series import Spans


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def cases(rng):
    """Six cases of two channels in two classes, saved as cases.npz."""
    X = rng.normal(size=(6, 2, 20))
    np.savez("cases.npz", X=X, y=["run", "walk"] * 3)
    return X


@pytest.fixture
def long(rng):
    """100 days of one channel, saved as long.csv."""
    frame = pd.DataFrame({"date": pd.date_range("2024", periods=100), "x": rng.normal(size=100)})
    frame.to_csv("long.csv", index=False)
    return frame


def manifest():
    return pd.read_csv("out/manifest.csv")


def pixels(path):
    with Image.open(path) as picture:
        return np.asarray(picture)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def unit_fields(x, size):
    """Each kind of image, with 0 for black and 1 for white."""
    distances = tv.recurrence_plot(x, size)
    return {
        "gasf": (tv.gaf(x, size) + 1) / 2,
        "gadf": (tv.gaf(x, size, method="d") + 1) / 2,
        "mtf": tv.mtf(x, size),
        "rp": distances / distances.max(axis=(-2, -1), keepdims=True),
    }


@pytest.mark.parametrize("kind", ["gasf", "gadf", "mtf", "rp", "rgb"])
def test_each_case_is_one_picture_in_its_class_folder(kind, tsvista, cases):
    result = tsvista("images", "cases.npz", "-o", "out", "--kind", kind, "--size", 8)
    assert (result.status, result.out) == (0, "")
    assert "6 image(s) of 2 channel(s) at 8 pixels in 2 classes" in result.err
    rows = manifest()
    assert rows.image.tolist()[:2] == ["run/000000.png", "walk/000001.png"]
    assert rows.label.tolist() == ["run", "walk"] * 3
    for path, x in zip(rows.image, cases, strict=True):
        planes = {name: np.hstack(field) for name, field in unit_fields(x, 8).items()}
        planes["rgb"] = np.dstack([planes["gasf"], planes["gadf"], planes["mtf"]])
        assert_allclose(pixels(f"out/{path}"), 255 * planes[kind], rtol=0, atol=0.5001)


def test_image_folder_opens_a_set(tsvista, cases):
    datasets = pytest.importorskip("torchvision.datasets")
    tsvista("images", "cases.npz", "-o", "out", "--kind", "rgb")
    opened = datasets.ImageFolder("out")
    assert (opened.classes, opened.targets) == (["run", "walk"], [0, 0, 0, 1, 1, 1])
    assert_array_equal(opened[3][0], pixels("out/walk/000001.png"))


@pytest.mark.parametrize(
    ("output", "array", "listing"),
    [
        (["out", "--format", "npy"], "out/images.npy", "out/manifest.csv"),
        (["set.npy"], "set.npy", "set.manifest.csv"),
    ],
)
def test_one_array_holds_the_values(output, array, listing, tsvista, cases):
    for _ in range(2):
        assert tsvista("images", "cases.npz", "--kind", "rgb", "-o", *output).status == 0
    expected = np.stack([tv.gaf(cases), tv.gaf(cases, method="d"), tv.mtf(cases)], axis=2)
    assert_array_equal(np.load(array), expected.reshape(6, 6, 20, 20).astype("f4"), strict=True)
    assert pd.read_csv(listing)["index"].tolist() == list(range(6))


def test_a_range_gives_all_images_one_scale(tsvista, cases):
    tsvista("images", "cases.npz", "-o", "a.npy", "--kind", "rgb", "--range", -2, 2, "--bins", 4)
    images = np.load("a.npy")
    assert_allclose(images[:, ::3], tv.gaf(cases, data_range=(-2, 2)), atol=1e-6)
    assert_allclose(images[:, 2::3], tv.mtf(cases, bin_edges=[-1, 0, 1]), atol=1e-6)
    tsvista("images", "cases.npz", "-o", "b.npy", "--kind", "rp", "--range", -2, 2)
    assert_allclose(np.load("b.npy"), np.minimum(tv.recurrence_plot(cases) / 4, 1), atol=1e-6)


def test_recordings_of_any_lengths_and_column_orders_share_one_form(tsvista, here, rng):
    frames = [pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"]) for n in (12, 30)]
    (here / "in").mkdir()
    frames[0].to_csv("in/1.csv", index=False)
    frames[1][["b", "a"]].to_csv("in/2.csv", index=False)
    options = ["--kind", "rp", "--dimension", 2, "--delay", 3, "--percentage", 30]
    assert tsvista("images", "in", "-o", "a.npy", *options).status == 0
    expected = tv.recurrence_plot(
        frames, 27, dimension=2, time_delay=3, threshold="point", percentage=30
    )
    assert_array_equal(np.load("a.npy"), expected)


def test_the_manifest_gives_each_windows_span_and_why_it_was_skipped(tsvista, long):
    long.loc[25, "x"] = np.nan
    long.to_csv("long.csv", index=False)
    long[:5].to_csv("short.csv", index=False)
    options = ["--window", 20, "--format", "npy"]
    result = tsvista("images", "long.csv", "short.csv", "-o", "out", *options)
    assert "skipped 2 window(s)" in result.err
    rows = manifest()
    span = rows.loc[1, ["source", "first_step", "last_step", "start", "end"]]
    assert span.tolist() == ["long.csv", 20, 39, "2024-01-21", "2024-02-09"]
    assert rows.skipped.dropna().to_dict() == {
        1: "a value is missing",
        5: "the recording is shorter than the window",
    }
    assert rows["index"].dropna().to_dict() == {0: 0, 2: 1, 3: 2, 4: 3}
    windows = long.x.to_numpy().reshape(5, 1, 20)[[0, 2, 3, 4]]
    assert_allclose(np.load("out/images.npy"), tv.gaf(windows), atol=1e-6)


@pytest.mark.parametrize(
    ("options", "spans"),
    [
        (["--split", "0.7"], {"train": (0, 69), "test": (70, 99)}),
        (["--split", "0.7", "--gap", 5], {"train": (0, 69), "test": (75, 99)}),
        (["--split", "0.6,0.2"], {"train": (0, 59), "val": (60, 79), "test": (80, 99)}),
        (["--split-at", "2024-02-01"], {"train": (0, 30), "test": (31, 99)}),
    ],
)
def test_no_window_reaches_across_a_split(options, spans, tsvista, long):
    tsvista("images", "long.csv", "-o", "out", "--window", 10, "--step", 1, *options)
    rows = manifest()
    assert len(rows) == 91
    assert rows.skipped.dropna().str.startswith("it crosses the split").all()
    kept = rows.dropna(subset="image")
    assert (kept.image.str.split("/").str[0] == kept.split).all()
    found = {side: (it.first_step.min(), it.last_step.max()) for side, it in kept.groupby("split")}
    assert found == spans


@pytest.mark.parametrize("missing", ["interpolate", "drop"])
def test_test_values_reach_no_training_image_through_a_gap(missing, tsvista, long):
    long.loc[47:51, "x"] = np.nan
    options = ["--window", 10, "--split", 0.5, "--missing", missing, "--transform", "diff"]
    options += ["--min-coverage", 0.7]
    for name, first_test_value in (("a.npy", -50), ("b.npy", 50)):
        long.loc[52, "x"] = first_test_value
        long.to_csv("long.csv", index=False)
        tsvista("images", "long.csv", "-o", name, *options)
    assert np.load("a.npy").shape == (10, 1, 9, 9)
    assert_array_equal(np.load("a.npy")[:5], np.load("b.npy")[:5])
    assert_allclose(np.load("a.npy")[0, 0], tv.gaf(np.diff(long.x[:10])), atol=1e-6)


def test_a_window_takes_the_label_of_its_steps_unless_that_changes(rng):
    spans = Spans(np.array([0, 25]), np.array([25, 40]), ["sit", "run"])
    case = Case("day", replace(as_series(rng.normal(size=40)), label=spans), "")
    work = image_work.ImageWork(
        ReadOptions(), True, ("ch0",), Recipe(size=4), Cutting(10), "png", "error", None
    )
    (part,) = pickle.loads(pickle.dumps(work.parts([case])))
    outcome = work.do([case], part)
    assert outcome == pickle.loads(pickle.dumps(work)).do([case], part)
    entries = outcome.facts["entries"]
    assert [entry.label for entry in entries] == ["sit", "sit", None, "run"]
    assert [entry.skipped for entry in entries] == [None, None, "its label changes", None]


@pytest.mark.parametrize("columns", [["date", "x", "doing"], ["x", "doing"]])
def test_a_column_labels_the_windows_of_a_long_file(columns, tsvista, long):
    long["doing"] = np.repeat(["sit", "run", "sit"], [30, 30, 40])
    long[columns].to_csv("long.csv", index=False)
    assert (
        tsvista("images", "long.csv", "-o", "out", "--window", 20, "--label", "doing").status == 0
    )
    assert manifest().label.fillna("").tolist() == ["sit", "", "run", "sit", "sit"]
    assert manifest().skipped[1] == "its label changes"


def test_labels_stay_apart_and_inside_the_folder(tsvista, here, tmp_path, rng):
    labels = ["../up", "..", ".", str(tmp_path / "abs"), "a/b", "a\\b", "a_b", "A_B", "C:", "nul"]
    labels += ["manifest.csv", "-1", "+1", "=1+1", "é" * 300, "é" * 301, "a\nb", "歩く", " "]
    np.savez("cases.npz", X=rng.normal(size=(len(labels), 1, 5)), y=labels)
    for _ in range(2):
        assert tsvista("images", "cases.npz", "-o", "out").status == 0
    pictures = list(tmp_path.rglob("*.png"))
    assert {picture.parent.parent for picture in pictures} == {here / "out"}
    assert len({picture.parent.name.casefold() for picture in pictures}) == len(labels)
    assert {here / "out" / path for path in manifest().image} == set(pictures)
    assert {"-1", "歩く", "_nul"} < {picture.parent.name for picture in pictures}
    assert "'=1+1" in manifest().label.tolist()


def test_a_class_on_one_side_only_is_pointed_out(tsvista, rng):
    frame = pd.DataFrame({"who": ["a"] * 40 + ["b"] * 15, "x": rng.normal(size=55)})
    frame.to_csv("a.csv", index=False)
    options = ["--id", "who", "--label", "who", "--window", 10, "--split", 0.7]
    result = tsvista("images", "a.csv", "-o", "out", *options)
    assert "the test side has no image of 'b'" in result.err


def test_an_earlier_set_is_replaced_but_other_files_never(tsvista, here, long):
    tsvista("images", ".", "-o", "out", "--window", 10)
    assert tsvista("images", ".", "-o", "out", "--window", 50).status == 0
    assert len(list(here.rglob("*.png"))) == 2
    assert json.loads((here / "out/settings.json").read_text())["window"] == 50
    (here / "out/unlabelled/mine.png").write_text("mine")
    (here / "a.manifest.csv").write_text("x\n1\n")
    before = contents(here)
    for output, cause in {"out": "mine", ".": "holds", "long.csv": "file", "a.npy": "way"}.items():
        result = tsvista("images", "long.csv", "-o", output)
        assert (result.status, cause in result.err) == (1, True)
    assert contents(here) == before


def test_an_input_is_never_the_output(tsvista, here, cases):
    np.save("x.npy", cases)
    tsvista("images", "x.npy", "-o", "out", "--format", "npy")
    before = contents(here)
    for given, output in [("x.npy", "x.npy"), (".", "x.npy"), ("out/images.npy", "out")]:
        assert "input" in tsvista("images", given, "-o", output).err
    assert contents(here) == before


def test_a_set_that_fails_half_way_leaves_the_earlier_one(tsvista, here, cases):
    tsvista("images", "cases.npz", "-o", "out")
    before = contents(here / "out")
    with mock.patch("pathlib.Path.write_text", side_effect=OSError("the disk is full")):
        assert tsvista("images", "cases.npz", "-o", "out", "--size", 4).status == 1
    assert contents(here / "out") == before
    assert not list(here.glob(".*draft*"))


def test_a_bad_file_is_listed_and_the_others_are_kept(tsvista, here, long):
    (here / "bad.csv").write_text("date,x\n")
    result = tsvista("images", "bad.csv", "long.csv", "-o", "out")
    assert (result.status, "bad.csv" in result.err) == (1, True)
    assert manifest().source.tolist() == ["long.csv"]


def test_neither_threads_nor_parts_change_a_byte(tsvista, here, long, monkeypatch):
    options = ["--window", 12, "--step", 3, "--split", 0.5, "--kind", "rgb"]
    tsvista("images", "long.csv", "-o", "a", "-j", 1, *options)
    monkeypatch.setattr(image_work, "VALUES_PER_PART", 3000)
    tsvista("images", "long.csv", "-o", "b", "-j", 3, *options)
    assert contents(here / "a") == contents(here / "b") != {}


def test_memory_does_not_grow_with_the_number_of_images(tsvista, rng, monkeypatch):
    monkeypatch.setattr(image_work, "VALUES_PER_PART", 2**18)
    np.save("x.npy", rng.normal(size=1100))

    def peak(step):
        tracemalloc.start()
        try:
            tsvista("images", "x.npy", "-o", "a.npy", "--window", 100, "--step", step, "-j", 1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(500)
    assert peak(10) * 1.5 > peak(1)
    assert np.load("a.npy", mmap_mode="r").shape == (1001, 1, 100, 100)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--split", 0.8], "--window"),
        (["--window", 500], "shorter than the window"),
        (["--window", 0], "window"),
        (["--window", 10, "--split", 80], "less than 1"),
        (["--window", 10, "--split", "most"], "shares"),
        (["--window", 10, "--split-at", "01/02/2024"], "not a time"),
        (["--window", 10, "--gap", 3], "--split"),
        (["--window", 2, "--kind", "rp", "--dimension", 3], "at least 3"),
        (["--size", 100_000], "--size"),
        (["--range", 1, 1], "range"),
        (["--dimension", 2], "--kind rp"),
    ],
)
def test_bad_options_write_nothing(options, cause, tsvista, here, long):
    result = tsvista("images", "long.csv", "-o", "out", *options)
    assert result.status == 1
    assert cause in result.err.splitlines()[-1]
    assert [path.name for path in here.iterdir()] == ["long.csv"]
