import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import resample_poly

import tsvista as tv
from tests.recordings import subjects

SAVED = Path(__file__).with_name("saved")


def frames(cases, rate=125, unit="µV"):
    index = pd.Index(np.arange(cases.shape[-1]) / rate, name="seconds")
    listing = [pd.DataFrame({"Fz": case}, index) for case in cases]
    for frame in listing:
        frame.attrs["units"] = {"Fz": unit}
    return listing


@pytest.fixture(scope="module")
def trained():
    """A model of microvolts at 125 Hz, and cases of new subjects."""
    x, y = subjects(np.random.default_rng(0), 60, 4, 256, effect=0.4)
    train, groups = frames(x[:30].reshape(-1, 256)), np.arange(30).repeat(4)
    return tv.ProfileClassifier().fit(train, y[:30].repeat(4), groups=groups), x[30:].reshape(
        -1, 256
    )


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.tsvista")), ids=lambda it: it.stem)
def test_a_model_of_every_format_gives_the_answers_that_it_gave(path):
    then = json.loads(path.with_suffix(".json").read_text())
    model = tv.load_model(path)
    assert list(model.classes_) == then["classes"]
    assert_allclose(model.predict_proba(np.array(then["cases"])), then["probabilities"], atol=1e-4)


def test_a_saved_model_gives_the_same_digits_in_any_batch_and_process(trained, tmp_path):
    model, x = trained
    model.save(tmp_path / "m.tsvista")
    np.save(tmp_path / "x.npy", x[:9, np.newaxis])
    command = [sys.executable, "-m", "tsvista", "predict", "m.tsvista", "x.npy"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    found = pd.read_csv(io.BytesIO(printed), float_precision="round_trip")
    assert_array_equal(found[["p_0", "p_1"]], model.predict_proba(x)[:9])
    assert_array_equal(found.loc[[3], ["p_0", "p_1"]], model.predict_proba(x[3:4]))
    assert_array_equal(tv.load_model(tmp_path / "m.tsvista").predict(x), model.predict(x))


def test_a_regressor_keeps_its_options(rng, tmp_path):
    x, pairs = rng.normal(size=(12, 3, 40)), [(0, 2)]
    model = tv.ProfileRegressor(amplitude=False, pairs=pairs, preprocess="diff").fit(x, x[:, 0, 0])
    model.save(tmp_path / "m")
    assert_array_equal(tv.load_model(tmp_path / "m").predict(x), model.predict(x))


def test_known_units_are_converted_and_another_rate_is_refused(trained):
    model, x = trained
    expected = model.predict_proba(frames(x[:20]))
    assert_allclose(model.predict_proba(frames(x[:20] * 1e-6, unit="V")), expected, atol=1e-3)
    wider = [it.assign(Cz=0.5)[["Cz", "Fz"]] for it in frames(x[:20])]
    assert_array_equal(model.predict_proba(wider), expected)
    for cases, message in [
        (frames(x[:2], rate=250), "250 Hz, where 125 Hz is expected; read it with resample=125"),
        (frames(x[:2], unit="mmHg"), "in mmHg, where µV is expected"),
        ([it.rename(columns={"Fz": "Oz"}) for it in frames(x[:2])], "lacks 'Fz'"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(cases)


def test_what_no_header_tells_is_marked(trained):
    model, x = trained
    assert model.unusual(x).mean() < 0.05
    faster = resample_poly(x, 2, 1, axis=1)[:, :256]
    for cases in (x * 1e-6, x * 1e3, 0 * x, np.tile(x, 2), faster):
        assert model.unusual(cases).mean() >= 0.95
        with pytest.warns(UserWarning, match="unlike any that the model was trained on"):
            model.predict(cases[:25])


def test_a_damaged_oversized_or_newer_file_is_refused(trained, tmp_path, rng):
    trained[0].save(path := tmp_path / "m.tsvista")
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def changed(name, content):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for key, it in (parts | {name: content}).items():
                archive.writestr(key, it)
        return packed.getvalue()

    def saved(array):
        np.save(file := io.BytesIO(), array)
        return file.getvalue()

    newer = parts["model.json"].replace(b'"format_version": 1', b'"format_version": 2')
    odd = parts["model.json"].replace(b'"windows": {}', b'"windows": {"width": 1}')
    at = len(whole) // 2
    for content, message in [
        (whole[:at], "damaged"),
        (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], "damaged"),
        (b"case,x\n", "no model"),
        (changed("gains.npy", saved(np.ones(3, "f4"))), "gains does not fit"),
        (changed("classes.npy", saved(np.array([{}, {}]))), "damaged"),
        (changed("model.json", newer), "a newer release"),
        (changed("model.json", odd), "damaged"),
        (changed("gains.npy", bytes(2**27)), "more than the limit"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            tv.load_model(path)
