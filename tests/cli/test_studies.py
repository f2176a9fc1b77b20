"""train, predict and compare, from files to their answers."""

import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import tsvista as tv
from tests.recordings import save_edf, subjects
from tsvista.learn.models.validation import design_for


def save_long(path, x, labels):
    """A table of subject, trial, label and value."""
    whose, trials, _ = np.indices(x.shape).reshape(3, -1)
    columns = {"who": whose, "trial": trials, "group": np.asarray(labels)[whose], "y": x.ravel()}
    pd.DataFrame(columns).to_csv(path, index=False)
    return path, "--subject", "who", "--id", "trial", "--label", "group"


@pytest.fixture
def nights(tmp_path, rng):
    """Recordings whose second half has more memory."""
    for at in range(6):
        x, y = subjects(rng, 2, 1, 1000, effect=0.5)
        notes, values = [(0, 10, "<b>wake"), (10, 10, "=sleep")], x[np.argsort(y)].ravel()
        save_edf(tmp_path / "nights" / f"{at}.edf", {"<i>Fz": values}, notes=notes)
    return tmp_path / "nights", "--window", "2s", "--annotations"


def test_from_recordings_to_a_model_and_its_predictions(tsvista, nights, tmp_path, rng):
    model = tmp_path / "m.tsvista"
    run = tsvista("train", *nights, "-o", model, "--predictions", tmp_path / "held.csv")
    assert "over 6 recordings" in run.err
    assert float(re.search(r"accuracy ([\d.]+)%", run.err)[1]) > 90
    assert len(pd.read_csv(tmp_path / "held.csv")) == 60
    page = (tmp_path / "m.report.html").read_text("utf-8")
    assert ("&lt;b&gt;wake" in page, "<b>wake" in page, "<i>Fz" in page) == (True, False, False)

    night = nights[0] / "0.edf"
    found = pd.read_csv(
        io.StringIO(tsvista("predict", model, night).out), float_precision="round_trip"
    )
    epochs, _ = tv.read_collection(night, window="2s")
    assert_array_equal(found.filter(like="p_"), tv.load_model(model).predict_proba(epochs))
    assert found["prediction"].tolist() == ["<b>wake"] * 5 + ["'=sleep"] * 5

    y = np.r_[tv.read(night)["<i>Fz"].iloc[:1800], np.zeros(200)]
    millivolts = save_edf(tmp_path / "mv.edf", {"Cz": y, "<i>Fz": y / 1000}, unit="mV")
    run = tsvista("predict", model, millivolts)
    assert pd.read_csv(io.StringIO(run.out))["prediction"][:9].equals(found["prediction"][:9])
    assert "a channel is flat (1)" in run.err
    faster = save_edf(tmp_path / "fast.edf", {"<i>Fz": y.repeat(2)}, 200)
    assert "--resample 100" in tsvista("predict", model, faster).err
    assert len(tsvista("predict", model, faster, "--resample", 100).out.splitlines()) == 11

    command = [sys.executable, "-m", "tsvista", "predict", model, "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as live:
        live.stdin.write("".join(f"{it!r}\n" for it in y[:200].tolist()))
        live.stdin.flush()
        row = pd.read_csv(io.StringIO(live.stdout.readline() + live.stdout.readline()))
        live.communicate()
    assert row.filter(like="p_").iloc[0].tolist() == pytest.approx(
        found.filter(like="p_").iloc[0].tolist()
    )


def test_labels_that_are_random_by_subject_are_reported_as_chance(tsvista, rng, tmp_path):
    data = save_long(tmp_path / "x.csv", *subjects(rng, 12, 8))
    run = tsvista("train", *data, "-o", tmp_path / "m.tsvista")
    assert ("over 12 subjects" in run.err, "no better than chance" in run.err) == (True, True)
    assert tsvista("compare", *data, "-o", tmp_path / "out").status == 0
    assert "No feature differs" in (tmp_path / "out/report.html").read_text("utf-8")
    found = pd.read_csv(io.StringIO(tsvista("predict", tmp_path / "m.tsvista", data[0]).out))
    assert len(found) == 96


def test_numbers_are_learnt_as_numbers(tsvista, rng, tmp_path):
    sizes = rng.uniform(1, 9, 30)
    data = save_long(tmp_path / "x.csv", rng.normal(size=(30, 1, 99)) * sizes[:, None, None], sizes)
    run = tsvista("train", *data, "-o", tmp_path / "m.tsvista")
    assert float(re.search(r"R² ([\d.]+)", run.err)[1]) > 0.8
    found = pd.read_csv(io.StringIO(tsvista("predict", tmp_path / "m.tsvista", data[0]).out))
    assert list(found) == ["case", "prediction", "unusual"]
    assert np.corrcoef(found["prediction"], sizes)[0, 1] > 0.95


def test_the_datas_own_sides_are_kept(tsvista, rng, tmp_path):
    x, y = subjects(rng, 30, 1, effect=0.4)
    np.savez(tmp_path / "x.npz", X_train=x[:18], y_train=y[:18], X_test=x[18:], y_test=y[18:])
    run = tsvista("train", tmp_path / "x.npz", "-o", tmp_path / "m.tsvista")
    assert "trained on 18 cases, and tested on the 12" in run.err
    expected = tv.ProfileClassifier().fit(x[:18], y[:18].astype(str)).predict_proba(x)
    assert_array_equal(tv.load_model(tmp_path / "m.tsvista").predict_proba(x), expected)


def test_one_recording_for_each_class_is_refused_unless_split_in_time(tsvista, rng, tmp_path):
    for name in ("rest", "task"):
        save_edf(tmp_path / "in" / name / "1.edf", {"Fz": rng.normal(size=3000)})
    arguments = "train", tmp_path / "in", "--window", 100, "-o", tmp_path / "m.tsvista"
    assert "pass --by-time" in tsvista(*arguments).err
    assert not (tmp_path / "m.tsvista").exists()
    assert "Split in time" in tsvista(*arguments, "--by-time").err


def test_a_split_in_time_leaves_a_gap_around_what_is_tested():
    starts = np.arange(0, 5000, 10)
    keys = pd.DataFrame({"case": "a", "first_step": starts, "last_step": starts + 99})
    design = design_for(keys, starts // 500 % 2, False, 0)
    assert sorted(np.concatenate([test for _, test in design.folds])) == list(range(500))
    for train, test in design.folds:
        assert abs(starts[train, None] - starts[test]).min() >= 200


def test_subjects_are_found_in_names(tsvista, nights, tmp_path):
    for at, path in enumerate(sorted(nights[0].iterdir())):
        path.rename(path.with_name(f"P{at // 2}night{at}.edf"))
    run = tsvista("train", *nights, "--subject-pattern", r"P\d", "-o", tmp_path / "m.tsvista")
    assert "over 3 subjects" in run.err


def test_a_named_subject_goes_before_bids_and_an_odd_name_undoes_neither(tsvista, rng, tmp_path):
    for at in range(8):
        (folder := tmp_path / "in" / "ab"[at % 2]).mkdir(parents=True, exist_ok=True)
        frame = pd.DataFrame({"family": f"f{at % 4}", "y": rng.normal(size=60)})
        frame.to_csv(folder / f"sub-{at % 6}_run-{at}.csv", index=False)
    frame.to_csv(folder / "test.csv", index=False)
    arguments = "train", tmp_path / "in", "-o", tmp_path / "m.tsvista"
    assert "over 7 subjects" in tsvista(*arguments).err
    assert "over 4 subjects" in tsvista(*arguments, "--subject", "family").err


def test_whole_numbers_are_numbers_in_windows_too(tsvista, rng, tmp_path):
    ages = np.arange(20, 44)
    data = save_long(tmp_path / "x.csv", rng.normal(size=(24, 1, 150)), ages)
    assert "R²" in tsvista("train", *data, "--window", 50, "-o", tmp_path / "m.tsvista").err


def test_a_class_that_cannot_be_tested_is_refused_or_named():
    starts = np.arange(0, 5000, 100)
    keys = pd.DataFrame({"case": "a", "first_step": starts, "last_step": starts + 99})
    with pytest.raises(ValueError, match="no case of 'fit' can be tested"):
        design_for(keys, np.where(starts < 4500, "rest", "fit"), False, 0)
    keys["split"] = np.where(starts < 4000, "train", "test")
    y = np.r_[["rare"] * 2, ["a", "b"] * 24]
    assert "No case of 'rare' was tested" in design_for(keys, y, False, 0).caution


def test_each_new_file_may_lack_the_labels_and_tell_its_own_rate(tsvista, rng, tmp_path):
    x, y = subjects(rng, 6, 1, 400)
    data, model = save_long(tmp_path / "x.csv", x, y), tmp_path / "m.tsvista"
    options = "--rate", 100, "--resample", 50, "--window", "2s", "-o", model
    assert tsvista("train", *data[:3], *data[5:], "--exclude", "trial", *options).status == 0
    pd.DataFrame({"y": x[0, 0]}).to_csv(tmp_path / "bare.csv", index=False)
    fast = pd.DataFrame({"time (s)": np.arange(400) / 200, "y": x[0, 0]})
    fast.to_csv(tmp_path / "timed.csv", index=False)
    save_edf(tmp_path / "device.edf", {"y": x[0, 0]}, 200)
    files = [tmp_path / it for it in ("x.csv", "bare.csv", "timed.csv", "device.edf")]
    counts = pd.read_csv(io.StringIO(tsvista("predict", model, *files).out))["case"].value_counts()
    assert counts[["x/0", "bare", "timed", "device"]].tolist() == [2, 2, 1, 1]


def test_files_at_another_rate_stop_a_study_until_they_are_resampled(
    tsvista, nights, tmp_path, rng
):
    save_edf(nights[0] / "9.edf", {"<i>Fz": rng.normal(size=4000)}, 200, [(0, 20, "=sleep")])
    run = tsvista("compare", *nights, "-o", tmp_path / "out")
    assert (run.status, "--resample 100" in run.err) == (1, True)
    assert not (tmp_path / "out").exists()
    assert tsvista("compare", *nights, "-o", tmp_path / "out", "--resample", 100).status == 0


def test_a_comparison_equals_the_librarys_and_leads_with_distinct_features(tsvista, rng, tmp_path):
    x, y = subjects(rng, 24, 3, effect=0.4)
    assert (
        tsvista("compare", *save_long(tmp_path / "x.csv", x, y), "-o", tmp_path / "out").status == 0
    )
    table = tv.feature_table([{"y": it} for it in x.reshape(72, -1)], "profile,irreversibility")
    expected = tv.compare(table, y.repeat(3), np.arange(24).repeat(3))
    found = pd.read_csv(tmp_path / "out/comparison.csv", index_col=0)
    np.testing.assert_allclose(
        found.loc[expected.index, ["effect", "q"]], expected[["effect", "q"]]
    )
    named = re.findall(
        r"<figcaption>The column (\w+)", (tmp_path / "out/report.html").read_text("utf-8")
    )
    likeness = pd.read_csv(tmp_path / "out/subjects.csv")[named].corr("spearman").abs()
    assert len(named) == 5
    assert np.triu(likeness, 1).max() < 0.8


def test_nothing_of_the_users_is_overwritten(tsvista, nights, tmp_path):
    (tmp_path / "m.report.html").write_text("mine")
    for output in (nights[0] / "0.edf", tmp_path / "m.tsvista"):
        assert tsvista("train", *nights, "-o", output).status == 1
    assert (tmp_path / "m.report.html").read_text() == "mine"
    both = "-o", tmp_path / "n.csv", "--predictions", tmp_path / "n.csv"
    assert "the model's own file" in tsvista("train", *nights, *both).err
    assert "nothing is labelled" in tsvista("train", nights[0], "-o", tmp_path / "n.tsvista").err
