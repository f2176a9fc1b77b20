import io
import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tests.advice import followed, followed_flags


def test_every_saved_form_reads_as_the_clean_file(data):
    clean = np.loadtxt(data / "files/clean.csv", delimiter=",", skiprows=1, usecols=(1, 2))
    paths = list((data / "files/same").iterdir())
    assert paths
    for path in paths:
        np.testing.assert_array_equal(tv.read(path), clean, err_msg=path.name)
    long = tv.read(data / "files/refused/long_layout.csv", channel="sensor")
    pd.testing.assert_frame_equal(long, tv.read(data / "files/clean.csv"))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *[(f"gap_as_{it}", "'load', line 22.*missing=") for it in ("dot", "empty", "null")],
        ("typo_in_number", r"'1O12\.5' in column 'load', line 22"),
        ("repeated_date", "2024-01-20"),
        ("long_layout", "repeat for each 'sensor'.*channel='sensor'.*id='sensor'"),
        ("header_only", "no rows"),
    ],
)
def test_refusals_name_the_cause(data, name, message):
    with pytest.raises(ValueError, match=message):
        tv.read(data / f"files/refused/{name}.csv")


@pytest.mark.parametrize(
    ("name", "shape"),
    [("macrodata", (203, 12)), ("sunspots", (309, 1)), ("seattle-weather", (1461, 4))],
)
def test_public_series(data, name, shape):
    assert tv.read(data / f"series/{name}.csv").shape == shape


@pytest.mark.parametrize("name", ["_TRAIN.ts", "_TRAIN.arff", "_TEST.ts", ".npz"])
def test_basic_motions_is_the_same_in_every_format(data, name):
    cases, labels = tv.read_collection(data / f"labelled/BasicMotions{name}")
    splits = [split for split in ("train", "test") if split in name.lower() or name == ".npz"]
    with np.load(data / "labelled/BasicMotions.npz") as arrays:
        values, classes = (np.concatenate([arrays[f"{it}_{s}"] for s in splits]) for it in "Xy")
    np.testing.assert_array_equal([frame.T for frame in cases.values()], values)
    np.testing.assert_array_equal(labels, classes)


def test_unequal_lengths_and_the_ucr_layout(data):
    cases, labels = tv.read_collection(data / "labelled/JapaneseVowels_TRAIN.ts")
    lengths = [len(frame) for frame in cases.values()]
    assert (len(cases), min(lengths), max(lengths), len(set(labels))) == (270, 7, 26, 9)
    cases, labels = tv.read_collection(data / "labelled/GunPoint_TRAIN.tsv")
    rows = np.loadtxt(data / "labelled/GunPoint_TRAIN.tsv")
    np.testing.assert_array_equal([frame["ch0"] for frame in cases.values()], rows[:, 1:])
    np.testing.assert_array_equal(labels.astype(int), rows[:, 0])


def test_exports_read_rightly_or_are_refused_with_advice_that_does(data, tsvista):
    for name, expected in json.loads((data / "exports/expected.json").read_text()).items():
        path = data / "exports" / name
        (cases, _), options = followed(partial(tv.read_collection, path))
        is_long = "--id" in expected.get("options", ())  # its rows are listed as the file has them
        rows = np.concatenate(list(cases.values())[: None if is_long else 1])
        found = [len(cases), len(rows), rows[0].tolist(), rows[-1].tolist()]
        assert found == [expected[it] for it in ("cases", "rows", "first_row", "last_row")], name
        assert not (expected["must_read"] and options), name
        printed = pd.read_csv(io.StringIO(followed_flags(tsvista, "features", path).out))
        np.testing.assert_allclose(printed.filter(like="__"), tv.feature_table(cases), err_msg=name)


def test_exports_of_several_files_or_rates(data, tsvista):
    folder = data / "exports"
    result = tsvista("features", folder / "station_unpacked")
    assert (result.status, result.out.count("\n")) == (0, 2)
    assert "Metadaten_Ort_7.txt is set aside" in result.err
    with pytest.warns(UserWarning, match="Metadaten_Ort_7.txt is set aside"):
        assert tv.read(folder / "station_unpacked").shape == (20, 2)
    (cases, labels), _ = followed(partial(tv.read_collection, folder / "split_arrays"))
    stored = [np.load(folder / f"split_arrays/{it}.npy") for it in ("X_test", "y_test")]
    np.testing.assert_array_equal(list(cases.values())[: len(stored[0])], stored[0])
    np.testing.assert_array_equal(labels[: len(stored[1])], stored[1].ravel())
    cases, labels = tv.read_collection(folder / "two_rates.ts", columns=2)
    assert (cases["two_rates/0"]["ch1"].tolist(), labels.tolist()) == ([3, 1, 2, 4], [70.5, 80.5])
    assert "fixed-width" in tsvista("features", folder / "stars_run_together.txt").err
    records = json.loads((folder / "readings_json.txt").read_text())["values"]
    values = [float(it["value"]) for it in records]
    assert tv.read(folder / "readings_json.txt")["value"].tolist() == values
