import io
import json
import os
import re
import sqlite3
import subprocess
import sys
import time
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tests.recordings import save_edf
from tsvista.io.options import ReadOptions
from tsvista.io.sources import find_sources
from tsvista.jobs.engine import held_files
from tsvista.jobs.engine.checkpoint import Checkpoint, checkpoint_for
from tsvista.jobs.engine.inputs import stamped
from tsvista.jobs.features import work as feature_work
from tsvista.jobs.features.work import FeatureWork
from tsvista.jobs.images import work as images_work


def save(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    days = pd.date_range("2024-01-01", periods=values.shape[1], name="date")
    pd.DataFrame(values.T, days, list("abcdef")[: len(values)]).to_csv(path)
    return path


def table(text):
    return pd.read_csv(io.StringIO(text), engine="pyarrow")


@pytest.fixture
def folder(tmp_path, rng):
    for at in range(12):
        save(tmp_path / f"in/{'xy'[at % 2]}/r{at:02}.csv", rng.normal(size=(2, 40 + at)))
    return tmp_path / "in"


@pytest.fixture
def done(monkeypatch):
    """The parts that get done. Setting `done.most` makes the next one a Ctrl-C."""

    class Done(list):
        most = None

    parts, do = Done(), FeatureWork.do

    def counted(work, cases, part):
        if parts.most is not None and len(parts) >= parts.most:
            raise KeyboardInterrupt
        parts.append(cases[0].name)
        return do(work, cases, part)

    monkeypatch.setattr(FeatureWork, "do", counted)
    return parts


def test_a_folder_gives_the_librarys_table_and_leaves_nothing_else(folder, tmp_path, tsvista):
    result = tsvista("features", folder, "-o", tmp_path / "out/f.csv")
    assert (result.status, result.out, len(result.err.splitlines())) == (0, "", 1)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["f.csv"]
    cases, labels = tv.read_collection(folder)
    written = table((tmp_path / "out/f.csv").read_text()).set_index("case")
    assert written.pop("label").tolist() == labels.tolist()
    assert written.to_dict() == tv.feature_table(cases).to_dict()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"pool": True},
        {"feature_set": "topology"},
        {"window": 20, "step": 7, "transform": "diff"},
        {"surrogates": "shift", "n_surrogates": 3},
        {"surrogates": "shift", "n_surrogates": 3, "pool": True},
    ],
    ids=str,
)
def test_cutting_a_wide_recording_into_parts_changes_nothing(
    options, tmp_path, rng, monkeypatch, done
):
    path = save(tmp_path / "wide.csv", rng.normal(size=(5, 50)))
    monkeypatch.setattr(feature_work, "NANOSECONDS_PER_PART", 300_000)
    tv.write_features(path, tmp_path / "f.parquet", n_jobs=2, **options)
    written = pd.read_parquet(tmp_path / "f.parquet")
    if "window" in options:
        expected = tv.rolling_features(tv.read(path), **options)
        assert written["end"].tolist() == expected.index.tolist()
    else:
        expected = tv.feature_table([tv.read(path)], **options)
    assert list(written.filter(like="__")) == list(expected)
    assert np.array_equal(written.filter(like="__"), expected)
    assert len(done) > 2 or {"pool", "surrogates"} <= set(options)


@pytest.mark.parametrize("to_file", [True, False])
def test_the_same_command_goes_on_after_ctrl_c(to_file, folder, tmp_path, tsvista, done):
    expected, output = tsvista("features", folder).out, tmp_path / "f.csv"
    command = ["features", folder, "-j", 1, *(["-o", output] if to_file else [])]
    done.clear()
    done.most = 8
    assert tsvista(*command).status == 130
    assert not output.exists()
    done.clear()
    done.most = None
    result = tsvista(*command)
    assert (output.read_text() if to_file else result.out) == expected
    assert "going on" in result.err
    assert len(done) < 8
    assert not list(tmp_path.rglob("*work*")) + list(Path(os.environ["XDG_CACHE_HOME"]).glob("*/*"))


def test_a_bad_file_is_listed_and_mending_it_costs_only_that_file(
    folder, tmp_path, tsvista, done, rng
):
    (folder / "x/r00.csv").write_text("date,a,b\n2024-01-01,1,2\n2024-01-02,3,\n2024-01-03,2,1\n")
    (folder / "y/r03.csv").write_text("date,a,c\n2024-01-01,1,2\n2024-01-02,3,1\n")
    command = ["features", folder, "-o", tmp_path / "f.csv"]
    result = tsvista(*command)
    assert result.status == 1
    *_, gap, channels, total = result.err.splitlines()
    assert all(word in gap for word in ("r00.csv", "line 3", "--missing"))
    assert all(word in channels for word in ("r03.csv", "lacks 'b'"))
    assert "2 of 12 files failed" in total
    assert len(pd.read_csv(tmp_path / "f.csv")) == 10
    for name in ("x/r00", "y/r03"):
        save(folder / f"{name}.csv", rng.normal(size=(2, 30)))
    done.clear()
    assert tsvista(*command).status == 0
    assert sorted(done) == ["x/r00", "y/r03"]
    assert (tmp_path / "f.csv").read_text() == tsvista("features", folder).out


@pytest.mark.parametrize("change", ["input", "option", "version", "damage"])
def test_stale_work_is_never_reused(change, folder, tmp_path, tsvista, done, monkeypatch):
    (folder / "y/z.csv").write_text("a,b\n")  # a failure, so that the work is kept
    command = ["features", folder, "-o", tmp_path / "f.csv"]
    tsvista(*command)
    if change == "input":  # with the same size and the same time of modification
        path = folder / "x/r02.csv"
        before = path.stat()
        path.write_text(path.read_text().replace("0.1", "0.9"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif change == "option":
        command += ["--seed", 1]
    elif change == "version":
        monkeypatch.setattr(tv, "__version__", "9")
    else:
        (tmp_path / ".f.csv.tsvista-work").write_bytes(b"not a database" * 100)
    done.clear()
    tsvista(*command)
    assert len(done) == (1 if change == "input" else 12)


def test_a_full_disk_stops_the_job_and_loses_nothing(folder, tmp_path, tsvista, done, monkeypatch):
    command, add = ["features", folder, "-j", 1, "-o", tmp_path / "f.csv"], Checkpoint.add

    def add_until_full(store, outcomes):
        if not store.is_empty():
            raise sqlite3.OperationalError("database or disk is full")
        add(store, outcomes)

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "add", add_until_full)
        result = tsvista(*command)
    assert (result.status, "disk is full" in result.err) == (1, True)
    assert "going on" in tsvista(*command).err
    assert (tmp_path / "f.csv").read_text() == tsvista("features", folder).out


def test_two_runs_on_one_output_do_not_mix(folder, tmp_path, tsvista):
    with checkpoint_for(tmp_path / "f.csv", "another job"):
        result = tsvista("features", folder, "-o", tmp_path / "f.csv")
    assert (result.status, "another run is writing" in result.err) == (1, True)


def test_a_killed_run_goes_on_to_the_same_bytes(tmp_path, rng, tsvista):
    np.save(tmp_path / "many.npy", rng.normal(size=(150, 2, 3000)))
    command = ["features", tmp_path / "many.npy", "-j", "1", "-o", tmp_path / "f.csv"]
    expected, log = tsvista(*command[:2]).out, tmp_path / ".f.csv.tsvista-work-wal"
    with subprocess.Popen([sys.executable, "-m", "tsvista", *command]) as child:
        while child.poll() is None and not (log.exists() and log.stat().st_size > 60_000):
            time.sleep(0.005)
        child.kill()
    assert not (tmp_path / "f.csv").exists()
    assert "going on" in tsvista(*command).err
    assert (tmp_path / "f.csv").read_text() == expected
    assert sorted(path.name for path in tmp_path.glob("*.*")) == ["f.csv", "many.npy"]


def test_a_killed_image_job_goes_on_to_the_same_bytes(tmp_path, rng, tsvista):
    np.save(tmp_path / "many.npy", rng.normal(size=(1500, 1, 100)))
    command = ["images", tmp_path / "many.npy", "-j", "1", "-o"]
    log = tmp_path / ".set.tsvista-work-wal"
    with subprocess.Popen([sys.executable, "-m", "tsvista", *command, tmp_path / "set"]) as child:
        while child.poll() is None and not (log.exists() and log.stat().st_size > 3_000_000):
            time.sleep(0.005)
        child.kill()
    assert not (tmp_path / "set").exists()
    assert "going on" in tsvista(*command, tmp_path / "set").err
    tsvista(*command, tmp_path / "whole")
    resumed, whole = (
        [it.read_bytes() for it in sorted((tmp_path / name).rglob("*.*"))]
        for name in ("set", "whole")
    )
    assert (len(resumed), resumed) == (1502, whole)


def test_a_collection_larger_than_its_share_of_memory_is_streamed(tmp_path, rng, monkeypatch):
    cases = rng.normal(size=(60, 2, 100))
    np.save(tmp_path / "many.npy", cases)
    monkeypatch.setattr(held_files, "_MOST_BYTES_OF_A_FILE", 1)
    monkeypatch.setattr(feature_work, "NANOSECONDS_PER_PART", 4_000_000)
    file = stamped(find_sources(tmp_path / "many.npy")[0], ReadOptions(), remote=False)
    streamed = held_files.StreamedCases(held_files.Reading(file, ReadOptions(), True))
    assert (len(streamed), len(streamed._held)) == (60, 4)
    assert all((streamed[at].data.values == cases[at]).all() for at in (59, 3, 40, 2))
    tv.write_features(tmp_path / "many.npy", tmp_path / "f.parquet", n_jobs=3)
    assert np.array_equal(
        pd.read_parquet(tmp_path / "f.parquet").iloc[:, 1:], tv.feature_table(cases)
    )


def test_a_file_that_changes_during_the_job_is_a_failure(folder, tmp_path, monkeypatch, rng):
    do = FeatureWork.do

    def change_and_do(work, cases, part):
        if cases[0].name == "x/r04":
            save(folder / "x/r04.csv", rng.normal(size=(2, 9)))
        return do(work, cases, part)

    monkeypatch.setattr(FeatureWork, "do", change_and_do)
    report = tv.write_features(folder, tmp_path / "f.csv")
    assert report == (11, 12, [(str(folder / "x/r04.csv"), "it changed while the job ran")])


def test_files_whose_one_column_is_named_for_the_file_share_their_columns(tmp_path, rng, tsvista):
    for ticker in ("AAA", "BBB"):
        pd.DataFrame({ticker: rng.normal(size=30)}).to_csv(tmp_path / f"{ticker}.csv")
    written = table(tsvista("features", tmp_path).out).set_index("case")
    assert written.to_dict() == tv.feature_table(tv.read_collection(tmp_path)[0]).to_dict()
    assert written.columns[0] == "ch0__mean_degree"
    assert "AAA__mean_degree" in tsvista("features", tmp_path / "AAA.csv").out


def test_windows_and_pairs_through_the_command(tmp_path, rng, tsvista):
    path = save(tmp_path / "wide.csv", rng.normal(size=(4, 30)))
    options = [
        "--window",
        20,
        "--step",
        5,
        "--pairs",
        "a:c, d:b",
        "--scale",
        "rank",
        "--format",
        "json",
    ]
    result = tsvista("features", path, *options)
    rows = json.loads(result.out)
    assert "2 channel pairs, 42 columns" in result.err
    assert [row["end"][:10] for row in rows] == ["2024-01-20", "2024-01-25", "2024-01-30"]
    expected = tv.feature_vector(tv.read(path)[-20:], pairs=[("d", "b")], scale="rank")
    assert rows[-1]["d__b__all_modularity"] == expected["d__b__all_modularity"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "r.csv"], "is an input file"),
        (["-o", "f.docx"], "csv"),
        (["--step", 2], "need a --window"),
        (["--window", 99], "longer than the series"),
        (["--pairs", "a"], "--pairs is"),
        (["--pairs", "a:z"], "no channel 'z'"),
        (["--set", "nope"], "nope"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(
    arguments, message, tmp_path, rng, tsvista, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    before = save(tmp_path / "r.csv", rng.normal(size=(2, 30))).read_text()
    result = tsvista("features", "r.csv", *arguments)
    errors = [line for line in result.err.splitlines() if line.startswith("error: ")]
    assert (result.status > 0, len(errors), message in errors[0]) == (True, 1, True)
    assert (tmp_path / "r.csv").read_text() == before


def test_a_long_recording_is_read_a_stretch_at_a_time(tmp_path, rng, monkeypatch):
    notes = [(0, 1200, "W"), (1200, 2400, "N2")]
    path = save_edf(
        tmp_path / "night.edf", {it: rng.normal(size=3600 * 256) for it in "abcdefgh"}, 256, notes
    )
    monkeypatch.setattr(feature_work, "_MOST_VALUES_PER_PART", 2**16)
    monkeypatch.setattr(images_work, "VALUES_PER_PART", 2**16)
    options = {"read": {"annotations": True}, "window": "30s", "n_jobs": 1}
    jobs = [
        lambda: tv.write_features(path, tmp_path / "f.parquet", "ties", **options),
        lambda: tv.write_images(path, tmp_path / "i.npy", size=8, **options),
    ]
    for job in jobs:
        job()
        tracemalloc.start()
        assert job().n_rows == 120
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 8 * 3600 * 256 * 8 / 2
    assert pd.read_parquet(tmp_path / "f.parquet")["label"].tolist() == ["W"] * 40 + ["N2"] * 80


def test_a_recording_goes_on_where_it_stopped_unless_its_labels_changed(
    tmp_path, rng, monkeypatch, done
):
    path, events = (
        save_edf(tmp_path / "n.edf", {"a": rng.normal(size=4000)}),
        tmp_path / "n_events.csv",
    )
    monkeypatch.setattr(feature_work, "NANOSECONDS_PER_PART", 1)
    options = {"read": {"annotations": True}, "window": "5s", "n_jobs": 1}
    for label, n_done in (("W", 8), ("REM", 11)):
        events.write_text("start,end,label\n0,40,W\n")
        done.clear()
        done.most = 3
        with pytest.raises(KeyboardInterrupt):
            tv.write_features(path, tmp_path / "f.csv", **options)
        done.most = None
        if label != "W":
            events.write_text(f"start,end,label\n0,40,{label}\n")
        tv.write_features(path, tmp_path / "f.csv", **options)
        assert (len(done), pd.read_csv(tmp_path / "f.csv")["label"].tolist()) == (
            n_done,
            [label] * 8,
        )


def test_a_night_of_all_pairs_is_announced_with_cheaper_choices(tmp_path, rng, tsvista, done):
    path = save_edf(
        tmp_path / "n.edf", {f"E{at}": rng.normal(size=256 * 300) for at in range(32)}, 256
    )
    done.most = 0
    with warnings.catch_warnings(action="always"):
        said = tsvista("features", path, "--window", "30s", "-o", tmp_path / "f.parquet").err
    assert re.search("496 pairs of channels, will take roughly .* --pairs ring", said)


@pytest.mark.parametrize(
    ("options", "drawn"),
    [
        (["--window", 20, "--step", 5, "--pool"], "the windows of 'x/r00'"),
        (["--set", "multiplex"], "pair matrices"),
        (["--pairs", "none"], "the table"),
    ],
)
def test_the_command_draws_what_suits_the_table(options, drawn, folder, tmp_path, tsvista):
    result = tsvista("features", folder, *options, "--plot", tmp_path / "p.png")
    assert (result.out, f"drew {drawn}" in result.err) == (
        tsvista("features", folder, *options).out,
        True,
    )
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
