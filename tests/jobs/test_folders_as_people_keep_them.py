import contextlib
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tsvista.io.sources import find_sources
from tsvista.jobs.engine.checkpoint import checkpoint_for


@pytest.fixture
def make(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)

    def files(*names):
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            with Path(name).open("w") as file:
                np.savetxt(file, rng.normal(size=(30, 2)), delimiter=",", header="a,b", comments="")

    return files


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["sick/s0/r.csv", "well/s0/r.csv"], ["sick", "well"]),
        (["control/r.csv", "test/r.csv"], ["control", "test"]),
        (["test/r.csv", "train/cat/r.csv"], [None, "cat"]),
        (["a/license-plate.csv", "b/readme-test.csv"], ["a", "b"]),
    ],
)
def test_naming_the_subfolders_labels_as_naming_their_parent_does(names, labels, make):
    make(*(f"in/{name}" for name in names))
    assert tv.read_collection("in")[1].tolist() == labels
    assert tv.read_collection(sorted(Path("in").iterdir()))[1].tolist() == labels


def test_our_own_outputs_in_the_input_folder_are_never_data(make, tsvista):
    make("in/x.csv", "in/y.csv", "in/z.csv")
    expected = tsvista("features", "in").out
    for command in (
        ["images", "in", "-o", "in/images"],
        ["images", "in", "-o", "in/all.v2.npy"],
        ["cluster", "in", "-o", "in/report"],
        ["features", "in", "-o", "in/f.csv"],
    ):
        assert (tsvista(*command).status, tsvista(*command).status) == (0, 0)
    assert Path("in/f.csv").read_text() == expected
    elsewhere = tsvista("features", "in")
    assert (elsewhere.out, "f.csv: it is a table of features" in elsewhere.err) == (expected, True)
    assert "is an input file" in tsvista("features", "in", "-o", "in/x.csv").err


@pytest.mark.parametrize("keeps_manifest", [False, True])
def test_data_in_the_place_of_an_earlier_image_array_is_data(keeps_manifest, make, tsvista):
    make("in/a.csv")
    tv.write_images("in", "in/x.npy")
    if not keeps_manifest:
        Path("in/x.manifest.csv").unlink()
    np.save("in/x.npy", np.arange(40.0))
    assert "x" in [source.name for source in find_sources("in")]
    assert "is an input file" in tsvista("images", "in", "-o", "in/x.npy").err
    assert np.load("in/x.npy").tolist() == list(range(40))


def test_results_do_not_share_their_names(make):
    make("a.csv")
    for labels in (
        lambda: tv.read("a.csv").columns,
        lambda: tv.feature_vector([3, 1, 2]).index,
        lambda: tv.feature_table([[3, 1, 2]]).columns,
        lambda: tv.rolling_features([3, 1, 2], 2).columns,
    ):
        first = labels()
        expected, first.name = first.tolist(), "mine"
        with contextlib.suppress(ValueError):  # pandas 3 refuses this
            first.array[0] = "mine"
        assert (labels().tolist(), labels().name) == (expected, None)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_spelled_out(make):
    make(os.fsdecode(b"in/caf\xe9.csv"))
    tv.write_features("in", "f.parquet")
    assert pd.read_parquet("f.parquet")["case"].tolist() == [r"caf\xe9"]


def test_a_file_on_standard_input_is_not_overwritten(make):
    make("d.csv")
    with Path("d.csv").open() as file:
        command = [sys.executable, "-m", "tsvista", "features", "-", "-o", "d.csv"]
        result = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert "is an input file" in result.stderr


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("moves", range(8))
def test_stopping_while_an_image_set_is_replaced_never_blocks_the_next_run(
    moves, inside, make, monkeypatch
):
    make("in/a/r.csv", "in/b/r.csv")
    source, output = Path("in").resolve(), Path("set").resolve()
    tv.write_images(source, output)
    monkeypatch.chdir(output if inside else ".")
    rename, calls = os.rename, iter(range(99))

    def rename_until_stopped(*paths):
        if next(calls) == moves:
            raise KeyboardInterrupt
        rename(*paths)

    with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        patch.setattr(os, "rename", rename_until_stopped)
        tv.write_images(source, output, "gadf")
    assert inside or len(list(output.rglob("*.png"))) == 2
    assert tv.write_images(source, output, "gadf").n_rows == len(list(output.rglob("*.png"))) == 2


def test_a_split_of_times_with_offsets_needs_its_own_offset(make, tsvista):
    days = pd.date_range("2024-01-01", periods=60, tz="Asia/Tokyo", name="date")
    pd.DataFrame({"v": np.sin(np.arange(60))}, days).to_csv("tokyo.csv")
    command = ["images", "tokyo.csv", "-o", "set", "--window", 10, "--step", 1, "--split-at"]
    assert tsvista(*command, "2024-02-01").status == 1
    assert tsvista(*command, "2024-02-01T00:00+09:00").status == 0
    assert pd.read_csv("set/manifest.csv").query("split == 'train'")["last_step"].max() == 30


def test_the_sides_of_a_split_are_kept(make, tsvista, rng):
    make(*(f"in/{side}/{kind}/r.csv" for side in ("train", "test") for kind in ("cat", "dog")))
    np.savez(
        "a.npz",
        X_train=rng.random((2, 9)),
        y_train=[0, 1],
        X_test=rng.random((2, 9)),
        y_test=[0, 1],
    )
    for name in ("P_TRAIN.ts", "P_TEST.ts"):
        Path(name).write_text("@classLabel true a b\n@data\n1,3,2:a\n2,1,3:b\n")
    for inputs in (["in"], ["a.npz"], ["P_TRAIN.ts", "P_TEST.ts"]):
        tv.write_images(inputs, "set")
        tv.write_features(inputs, "f.csv")
        manifest, table = pd.read_csv("set/manifest.csv"), pd.read_csv("f.csv")
        assert manifest["split"].value_counts().to_dict() == {"train": 2, "test": 2}
        assert manifest["split"].tolist() == table["split"].tolist()
        for image, side, case in manifest[["image", "split", "case"]].to_numpy():
            assert image.startswith(f"{side}/")
            assert side in case.lower()


@pytest.mark.parametrize("rosters", [["0"], ["0", "r3x", "z"]])
def test_most_files_decide_the_channels(rosters, make, monkeypatch):
    monkeypatch.setattr("tsvista.jobs.engine.survey._SAMPLES", (3, 3))  # which the rosters mislead
    make(*(f"in/r{at}.csv" for at in range(1, 7)))
    for name in rosters:
        Path(f"in/{name}.csv").write_text("who,age\nann,31\nbo,25\ncy,60\n")
    report = tv.write_features("in", "f.csv")
    assert (report.n_rows, [Path(it.path).stem for it in report.failures]) == (6, rosters)
    assert "lacks 'a', 'b' and adds 'age'" in report.failures[0].reason


@pytest.mark.parametrize(("command", "output"), [("features", "f.csv"), ("images", "f.npy")])
def test_a_job_that_mostly_fails_replaces_nothing(command, output, make, tsvista):
    make("in/1.csv", "in/2.csv", "in/3.csv")
    tsvista(command, "in", "-o", output)
    before = Path(output).read_bytes()
    for name in ("in/2.csv", "in/3.csv"):
        Path(name).write_text("a,b\n1,2\n,3\n4,5\n")
    result = tsvista(command, "in", "-o", output)
    assert (result.status, Path(output).read_bytes()) == (1, before)
    assert f"{output} is left as it was" in result.err


def test_a_truncated_first_file_is_named_and_sets_no_size(make, tsvista):
    make("in/1.csv", "in/2.csv", "in/3.csv")
    Path("in/1.csv").write_text("a,b\n1,2\n5,3\n4,5\n")
    assert "usual 30 steps: '1'" in tsvista("images", "in", "-o", "a.npy").err
    assert np.load("a.npy").shape == (3, 2, 30, 30)


def test_a_range_that_misses_a_channel_is_refused(make, tsvista):
    Path("p.csv").write_text("share,hpa\n0.5,1013\n0.25,1011\n2,1012\n0.75,1020\n")
    command = ["images", "p.csv", "-o", "a.npy", "--range", 0, 1]
    result = tsvista(*command)
    assert (result.status, Path("a.npy").exists()) == (1, False)
    assert "'hpa' lies in the range" in result.err
    assert "--range 0.25 1020.0" in result.err
    assert "25% of the values were clipped" in tsvista(*command, "--columns", "share").err


def test_wildcards_that_no_shell_has_expanded(make, tsvista):
    make("in/a1.csv", "in/a2.csv", "in/b.csv", "in/[b].csv")
    assert tsvista("features", "in/a*.csv").out == tsvista("features", "in/a1.csv", "in/a2.csv").out
    assert list(tv.read_collection("in/[b].csv")[0]) == ["[b]"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has locks")
def test_a_file_system_without_locks(make, monkeypatch):
    connect = sqlite3.connect

    def without_locks(address, **options):
        if "unix-none" not in address:
            raise sqlite3.OperationalError("disk I/O error")
        return connect(address, **options)

    make("a.csv")
    monkeypatch.setattr(sqlite3, "connect", without_locks)
    with checkpoint_for(Path("f.csv"), ""), pytest.raises(OSError, match="another run"):
        tv.write_features("a.csv", "f.csv")
    assert tv.write_features("a.csv", "f.csv").n_rows == 1
    assert sorted(it.name for it in Path().iterdir()) == ["a.csv", "f.csv"]
