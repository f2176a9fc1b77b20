"""Each format against the library that its field uses, on made-up files and on real ones."""

import datetime
import gzip
import json
import shutil
import sys
import zipfile

import h5py
import mne
import numpy as np
import pandas as pd
import pytest
import soundfile
import wfdb
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat, wavfile
from scipy.signal import resample_poly

import tsvista as tv
from tests.advice import followed
from tests.recordings import save_edf, saved_values
from tsvista.io import unpacking
from tsvista.io.cases import read_cases
from tsvista.io.formats.devices import edf
from tsvista.io.options import ReadOptions
from tsvista.io.sources import find_sources

mne.set_log_level("error")
STAGES = [(0, 10, "W"), (10, 15, "N1"), (25, 15, "N2"), (3, None, "Lights off")]


@pytest.fixture
def x(rng):
    return rng.normal(0, 20, (2, 4000)).round()


@pytest.fixture
def raw(x):
    info = mne.create_info(["Fz", "Cz", "STI 014"], 100, ["eeg", "eeg", "stim"])
    return mne.io.RawArray(np.vstack([x * 1e-6, np.zeros(4000)]), info)


@pytest.fixture(autouse=True)
def in_small_stretches(monkeypatch):
    monkeypatch.setattr(edf, "_BYTES_AT_ONCE", 3000)
    monkeypatch.setattr(unpacking, "_LARGEST_LOADED", 10_000)


@pytest.mark.parametrize(
    "name",
    [
        "test.edf",
        "test.bdf",
        "duplicate_channel_labels.edf",
        "test_edf_stim_channel.edf",
        "test.vhdr",
    ],
)
def test_real_eeg_equals_mne(name, data):
    path = data / "devices" / name
    frame, raw = tv.read(path), mne.io.read_raw(path)
    assert list(frame) == [it for it in raw.ch_names if it not in ("Status", "DIG DTRIG")]
    is_micro = [frame.attrs["units"][it] in ("uV", "µV", "uS", "µS") for it in frame]
    expected = raw.get_data(list(frame)).T * np.where(is_micro, 1e6, 1)
    assert_allclose(frame, expected, rtol=1e-9, atol=1e-7)
    assert_allclose(frame.index, raw.times)
    notes = tv.read_annotations(path)
    assert list(notes["label"]) == list(raw.annotations.description)
    assert_allclose(notes["start"].astype(float), raw.annotations.onset)


@pytest.mark.parametrize("name", ["100", "v102s", "mixedsignals"])
def test_real_records_equal_wfdb_at_each_channels_rate(name, data):
    record = wfdb.read_record(data / "devices" / name, layout="expanded")
    sizes = record.signals.samples_per_frame
    for it, values, size in zip(record.metadata.signals, record.signals.values, sizes, strict=True):
        frame = tv.read(data / "devices" / f"{name}.hea", columns=it.name, missing="keep")
        assert_array_equal(frame[it.name], values)
        assert frame.attrs["units"] == {it.name: it.units}
        assert frame.index[1] == pytest.approx(1 / (record.metadata.fs * size))


def test_real_beat_labels_and_rhythms(data):
    marks = wfdb.read_annotations(data / "devices/100.atr")
    notes = tv.read_annotations(data / "devices/100.dat")
    assert list(notes["label"]) == ["(N", *marks.symbol[1:]]
    assert_allclose(notes["start"], marks.sample / 360)
    with pytest.warns(UserWarning, match="skipped 1 epoch"):
        _, labels = tv.read_collection(data / "devices/100.hea", window="60s", annotations=True)
    assert labels.tolist() == ["N"] * 29


def test_a_record_of_several_files_is_one_case(data):
    files = sorted((data / "devices").iterdir())
    for given in (data / "devices", files):
        assert len(find_sources(given)) == 9


def test_a_zip_of_class_folders_is_a_collection(data, tmp_path):
    cases, labels = tv.read_collection(data / "long/bonn_eeg.zip")
    shutil.unpack_archive(data / "long/bonn_eeg.zip", tmp_path)
    unpacked, expected = tv.read_collection(tmp_path)
    assert (list(cases), list(labels), len(cases)) == (list(unpacked), list(expected), 500)
    assert cases["C_N/N001"].equals(unpacked["C_N/N001"])


def test_a_zips_outer_folder_is_no_class(tmp_path):
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as archive:
        for name in ("README.txt", "a/1.csv", "b/1.csv", "b/._1.csv"):
            archive.writestr(f"study/{name}", "x\n3\n1\n2\n")
    cases, labels = tv.read_collection(tmp_path / "study.zip")
    assert (list(cases), list(labels)) == (["a/1", "b/1"], ["a", "b"])


@pytest.mark.parametrize("name", ["x.edf", "x.bdf"])
def test_edf_gives_its_units_and_leaves_triggers_out(name, x, tmp_path):
    path = save_edf(tmp_path / name, {"EEG Fz": x[0], "EMG": x[1], "Status": x[0] % 2})
    frame = tv.read(path)
    assert_array_equal(frame.T, saved_values(path)[:2])
    assert frame.attrs["units"] == {"EEG Fz": "uV", "EMG": "uV"}
    assert list(tv.read(path, columns="eeg*")) == ["EEG Fz"]
    assert list(tv.read(path, columns="Status")) == ["Status"]
    (tmp_path / "x.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert tv.read(tmp_path / "x.gz").equals(frame)


@pytest.mark.parametrize("name", ["x.vhdr", "x.set", "x_raw.fif"])
def test_mne_formats_come_in_their_own_units(name, raw, x, tmp_path):
    raw.set_annotations(mne.Annotations([0, 20], [20, 20], ["open", "shut"]))
    if name.endswith("fif"):
        raw.save(tmp_path / name, fmt="double")
    else:
        raw.pick("eeg").export(tmp_path / name)
    frame = tv.read(tmp_path / name)
    unit, factor = ("V", 1e-6) if name.endswith("fif") else ("µV", 1)
    assert frame.attrs["units"] == {"Fz": unit, "Cz": unit}
    assert_allclose(frame.T, x * factor, rtol=1e-6)
    _, labels = tv.read_collection(tmp_path, window="20s", annotations=True)
    assert [it[-4:] for it in labels] == ["open", "shut"]


def test_mne_objects_keep_their_names_and_rate(raw, x, tmp_path):
    found = tv.rolling_features(raw, "10s")
    assert_array_equal(found, tv.rolling_features(x * 1e-6, 1000, 1000))
    assert (found.columns[0], found.index[0]) == ("Fz__mean_degree", 9.99)
    events = np.array([[500, 0, 1], [900, 0, 2]])
    epochs = mne.Epochs(raw, events, {"left": 1, "right": 2}, 0, 1, baseline=None)
    assert_array_equal(tv.feature_table(epochs), tv.feature_table(epochs.get_data("eeg")))
    assert_array_equal(tv.VisibilityFeatures().fit_transform(epochs), tv.feature_table(epochs))
    epochs.save(tmp_path / "x-epo.fif")
    for given in (epochs, tmp_path / "x-epo.fif"):
        assert tv.read_collection(given)[1].tolist() == ["left", "right"]
    with pytest.raises(ValueError, match="joined from separate stretches, first at 40 s"):
        tv.feature_vector(mne.concatenate_raws([raw, raw.copy()]))


@pytest.mark.parametrize("name", ["x.wav", "x.flac"])
@pytest.mark.parametrize(("subtype", "factor"), [("PCM_16", 1), ("PCM_24", 2**16)])
def test_sound_keeps_its_whole_numbers(name, subtype, factor, x, tmp_path):
    soundfile.write(tmp_path / name, x.T.astype("i2"), 8000, subtype)
    frame = tv.read(tmp_path / name)
    assert_array_equal(frame.T, x * factor)
    assert frame.index[1] == 1 / 8000


def test_matlab_and_hdf5_arrays_come_with_their_rate(x, tmp_path):
    savemat(tmp_path / "x.mat", {"rec": {"eeg": x, "Fs": 250}})
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file.create_dataset("session/eeg", data=x.T).attrs["sampling_rate"] = 250.0
    with h5py.File(tmp_path / "new.mat", "w", userblock_size=512) as file:
        file["eeg"], file["fs"] = x.T, [[250.0]]
    with (tmp_path / "new.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    for name in ("x.mat", "x.h5", "new.mat"):
        frame = tv.read(tmp_path / name)
        assert_array_equal(frame.T, x)
        assert frame.index[250] == 1
    savemat(tmp_path / "cases.mat", {"X": x.reshape(4, 2, 1000), "y": [1, 1, 2, 2]})
    assert tv.read_collection(tmp_path / "cases.mat")[1].tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize("engine", ["scipy", "h5netcdf"])
def test_stations_are_cases_and_variables_are_channels(engine, x, tmp_path):
    days, dims = pd.date_range("2000", periods=4000), ("time", "station")
    variables = {"rain": (dims, x.T, {"units": "mm"}), "wind": (dims, -x.T)}
    data = xarray.Dataset(variables, {"time": days, "station": ["Oslo", "Bern"]})
    data.to_netcdf(tmp_path / "x.nc", engine=engine)
    cases, _ = tv.read_collection(tmp_path / "x.nc")
    assert_array_equal(cases["Bern"].T, [x[1], -x[1]])
    assert (cases["Bern"].index[-1], cases["Bern"].attrs["units"]["rain"]) == (days[-1], "mm")
    assert tv.feature_table(data).equals(tv.feature_table(cases))
    expected = tv.feature_vector({"Oslo": x[0], "Bern": x[1]})
    assert tv.feature_vector(data["rain"][::-1]).equals(expected)


def test_json_as_services_write_it(tmp_path):
    rows = [{"time": f"2024-01-0{day}", "v": {"a": a}} for day, a in [(3, 1), (1, 2.5), (2, "7")]]
    columns = {"time": [it["time"] for it in rows], "v.a": [1, 2.5, 7]}
    texts = [json.dumps(it) for it in (rows, {"unit": "m", "data": rows}, {"daily": columns})]
    for text in [*texts, "\n".join(map(json.dumps, rows))]:
        (tmp_path / "x.json").write_text(text)
        assert tv.read(tmp_path / "x.json")["v.a"].tolist() == [2.5, 7, 1]


def test_channels_at_different_rates_are_measured_alone_or_resampled(x, tmp_path, tsvista):
    path = save_edf(tmp_path / "x.edf", {"slow": (x[1, :1000], 25), "fast": x[0]})
    assert followed(lambda **it: tv.read(path, **it))[1] == {"resample": 100}
    assert "--pairs none" in tsvista("features", path).err
    for window in ({}, {"window": "10s"}):
        tv.write_features(path, tmp_path / "f.parquet", pairs="none", **window)
        table = pd.read_parquet(tmp_path / "f.parquet")
        for name in ("slow", "fast"):
            alone = tv.rolling_features(tv.read(path, columns=name), window.get("window", "40s"))
            assert_array_equal(table[alone.columns], alone)


@pytest.mark.parametrize("rate", [25, 64, 173.61, 300])
def test_resampling_filters_first_and_does_not_depend_on_the_stretch(rate, tmp_path):
    seconds = np.arange(8000) / 200
    hum = np.sin(2 * np.pi * 99 * seconds) * (rate < 100)
    path = save_edf(tmp_path / "x.bdf", {"y": 5000 + np.sin(7 * seconds) + hum}, 200)
    frame = tv.read(path, resample=rate)
    inner = frame.iloc[20:-20]
    assert_allclose(inner["y"], 5000 + np.sin(7 * inner.index), atol=3e-3)
    if rate == 25:
        assert_allclose(inner["y"], resample_poly(saved_values(path)[0], 1, 8)[20:-20])
    options, reading = ReadOptions(resample=rate), find_sources(path)[0]
    (case,) = read_cases(reading, options, clean=False, lazy=True)
    for steps in (slice(0, 7), slice(333, 701), slice(-50, None)):
        assert_array_equal(case.data.at(steps).values[0], frame["y"].iloc[steps])


def test_epochs_take_their_labels_from_any_kind_of_annotations(x, tmp_path):
    channels, nine = {"Fz": x[0]}, {"starttime": datetime.time(21, 0, 0)}
    own = save_edf(tmp_path / "own.edf", channels, notes=STAGES)
    psg = save_edf(tmp_path / "sleep/SC41E0-PSG.edf", channels, **nine)
    later = [(start + 60, length, text) for start, length, text in STAGES]
    save_edf(
        psg.with_name("SC41EC-Hypnogram.edf"), {}, notes=later, starttime=datetime.time(20, 59)
    )
    bids = save_edf(tmp_path / "bids/sub-1_eeg.edf", channels)
    bids.with_name("sub-1_events.tsv").write_text("onset\ttrial_type\n0\tW\n10\tN1\n25\tN2\n")
    (tmp_path / "t.csv").write_text("Start;End;Stage\n0;10,0;W\n10;25,0;N1\n25;40,0;N2\n")
    ways = [(own, True), (psg.parent, True), (bids.parent, True), (psg, tmp_path / "t.csv")]
    for path, annotations in ways:
        with pytest.warns(UserWarning, match="skipped 1 epoch"):
            cases, labels = tv.read_collection(path, window="10s", annotations=annotations)
        assert labels.tolist() == ["W", "N1", "N2"]
        assert len(set(cases.groups)) == 1
        assert_array_equal(cases[2].T, saved_values(own)[:, 3000:])
        read = {"annotations": annotations}
        tv.write_features(path, tmp_path / "f.parquet", read=read, window="10s")
        table = pd.read_parquet(tmp_path / "f.parquet")
        assert table["label"].tolist() == labels.tolist()
        assert_array_equal(table.filter(like="__"), tv.feature_table(cases))


def test_a_table_of_dates_labels_a_table_of_dates(tmp_path, x):
    times = pd.date_range("2024-03-01", periods=48, freq="h", name="time")
    pd.DataFrame({"y": x[0, :48]}, times).to_csv(tmp_path / "x.csv")
    (tmp_path / "t.csv").write_text("start,end,label\n2024-03-02 00:00,2024-03-03 00:00,storm\n")
    with pytest.warns(UserWarning, match="skipped 2 epoch"):
        cases, labels = tv.read_collection(tmp_path, window="12h", annotations=tmp_path / "t.csv")
    assert (list(cases), list(labels)) == (["x/24", "x/36"], ["storm"] * 2)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("onset,dur,label;0,10,W;30,10,N2", ["W", "N2"]),
        ("starttime,endtime,event,label;0,10,x,W;30,40,x,N2", ["W", "N2"]),
        ("subject,start,end,label;other,0,40,N2;x,0,10,W", ["W"]),
        ("start,duration,label;0,0.01,W;10,0.01,N2", ["W", "N2", "N2", "N2"]),
        ("subject,start,end,label;other,0,40,N2", "no row of column 'subject' is 'x'"),
        ("onset,span,label;0,10,W", "if 'span' is one, name it so"),
        ("start_sample,end_sample,label;0,1000,W", "counts samples"),
        ("start,end,label;00:00,00:20,W", "hours or minutes"),
        ("start,end,label;22:00:00,22:10:00,W", "outside the recording"),
    ],
)
@pytest.mark.filterwarnings("ignore:skipped")
def test_a_table_of_annotations_is_understood_or_refused(table, expected, x, tmp_path):
    path = save_edf(tmp_path / "x.edf", {"Fz": x[0]})
    (tmp_path / "t.csv").write_text(table.replace(";", "\n"))
    try:
        found = tv.read_collection(path, window="10s", annotations=tmp_path / "t.csv")[1].tolist()
    except ValueError as error:
        found = str(error)
    assert expected in found if isinstance(expected, str) else expected == found


def test_an_event_of_one_day_does_not_hold_until_the_next(tmp_path, x):
    times = pd.date_range("2024-03-01", periods=30, name="time")
    pd.DataFrame({"y": x[0, :30]}, times).to_csv(tmp_path / "x.csv")
    (tmp_path / "x_events.csv").write_text("start,end,label\n2024-03-05,2024-03-06,crash\n")
    with pytest.raises(ValueError, match="no window has one label"):
        tv.read_collection(tmp_path, window="5d", annotations=True)


def test_tables_beside_tables_are_their_annotations_but_not_in_a_zip(tmp_path, x):
    (folder := tmp_path / "in").mkdir()
    for name in "ab":
        np.savetxt(folder / f"{name}.csv", x[0])
        (folder / f"{name}_labels.csv").write_text(f"start,end,label\n0,40,{name}\n")
    options = {"window": "20s", "rate": 100, "annotations": True}
    assert tv.read_collection(folder, **options)[1].tolist() == [*"aabb"]
    with pytest.raises(ValueError, match="unpack it"):
        tv.read_collection(shutil.make_archive(folder, "zip", folder), **options)


def test_an_array_takes_no_rate_from_another(tmp_path, x):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        for name in ("a", "b", "c/y", "bare"):
            file[name] = x[0]
        file["a"].attrs["fs"], file["b"].attrs["fs"], file["c/fs"] = 100, 50, 10
    frames = [tv.read(tmp_path / "x.h5", sheet=it) for it in ("a", "b", "c/y", "bare")]
    assert [it.index[1] for it in frames] == [0.01, 0.02, 0.1, 1]


def test_a_climate_models_calendar_and_bounds(tmp_path, x):
    days = ("time", np.arange(400), {"units": "days since 2000-01-01", "calendar": "noleap"})
    variables = {"tas": ("time", x[0, :400]), "time_bnds": (("time", "nv"), np.ones((400, 2)))}
    xarray.Dataset(variables, {"time": days}).to_netcdf(tmp_path / "x.nc")
    frame = tv.read(tmp_path / "x.nc")
    assert frame.to_dict("list") == {"tas": x[0, :400].tolist()}


def test_a_discontinuous_recording_is_never_joined(x, tmp_path):
    path = save_edf(tmp_path / "x.edf", {"Fz": x[0]}, notes=[(0, 1, "a"), (35, 1, "b")])
    content = path.read_bytes().replace(b"EDF+C", b"EDF+D")
    for second in range(30, 40):
        content = content.replace(b"+%d\x14\x14" % second, b"+%d\x14\x14" % (second + 50))
    path.write_bytes(content.replace(b"+35\x15", b"+85\x15"))
    with pytest.raises(ValueError, match="separate stretches"):
        tv.read(path)
    cases, _ = tv.read_collection(path)
    assert [(it.index[0], len(it)) for it in cases.values()] == [(0, 3000), (80, 1000)]
    assert tv.read_annotations(path)["start"].tolist() == [0, 85]
    tv.write_features(path, tmp_path / "f.csv", window="20s", step="5s")
    assert pd.read_csv(tmp_path / "f.csv")["end"].tolist() == [19.99, 24.99, 29.99]


def test_a_broken_file_gets_one_line_with_its_cause(x, raw, tmp_path, tsvista, monkeypatch):
    def cut(name):
        (tmp_path / name).write_bytes(
            (content := (tmp_path / name).read_bytes())[: len(content) // 2]
        )

    save_edf(tmp_path / "x.edf", {"Fz": x[0]})
    wavfile.write(tmp_path / "x.wav", 100, x[0].astype("i2"))
    soundfile.write(tmp_path / "x.flac", x[0].astype("i2"), 8000)
    raw.set_annotations(mne.Annotations([39], [0], ["end"])).pick("eeg").export(tmp_path / "x.vhdr")
    raw.save(tmp_path / "x_raw.fif")
    (tmp_path / "x.hea").write_text("x 1 100 4000\nx.dat 16 1/mV 16 0 0 0 0 II\n")
    (tmp_path / "lone.hea").write_text("lone 1 100 4000\nlone.dat 16 1/mV 16 0 0 0 0 II\n")
    x[0].astype("<i2").tofile(tmp_path / "x.dat")
    (tmp_path / "text.bdf").write_text("a,b\n1,2\n3,4\n")
    for name in ("x.edf", "x.wav", "x.flac", "x.eeg", "x.dat", "x_raw.fif"):
        cut(name)
    causes = dict.fromkeys(["x.edf", "x.wav", "x.flac", "x.vhdr", "x.hea"], "cut short")
    causes |= {"lone.hea": "needs 'lone.dat' beside it", "text.bdf": "does not begin as EDF or BDF"}
    for name, cause in (causes | {"x_raw.fif": "FIF"}).items():
        (line,) = tsvista("features", tmp_path / name).err.splitlines()
        assert cause in line, line
    monkeypatch.setitem(sys.modules, "mne", None)
    assert "pip install 'tsvista[mne]'" in tsvista("features", tmp_path / "x.vhdr").err
