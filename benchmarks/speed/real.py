"""The main job on pairs of real signals. It has rows only if TSVISTA_TEST_DATA is set."""

import os
import zipfile
from functools import partial
from pathlib import Path

import numpy as np

import tsvista as tv
from benchmarks.rivals import mhvg_table
from benchmarks.timing import Row

MOST_POINTS = 10_000
PAIRS = {
    "temperature and humidity": ("long/air_quality.csv", "T", "RH"),
    "two gas sensors": ("long/air_quality.csv", "PT08.S3(NOx)", "PT08.S4(NO2)"),
    "two share prices": ("long/stocks.csv.gz", "AAPL", "MSFT"),
    "two other share prices": ("long/stocks.csv.gz", "KO", "PEP"),
    "two ECG leads": ("devices/100.hea", "MLII", "V5"),
    "pulse and breath": ("devices/v102s.hea", "PLETH", "RESP"),
    "pressure and pulse": ("devices/mixedsignals.hea", "ABP", "Pleth"),
    "EEG, BrainVision": ("devices/test.vhdr", "FP1", "FP2"),
    "EEG, EDF": ("devices/test.edf", "A1", "A2"),
    "EEG, BDF": ("devices/test.bdf", "Fp1", "AF7"),
}
SEGMENTS = {"EEG, Bonn, at rest": "A_Z/Z00{}.txt", "EEG, Bonn, in a seizure": "E_S/S00{}.txt"}


def pairs(folder):
    for name, (path, *columns) in PAIRS.items():
        marks = {"na": -200} if "air_quality" in path else {}
        frame = tv.read(folder / path, columns=columns, missing="drop", **marks)
        yield name, frame.to_numpy().T
    with zipfile.ZipFile(folder / "long/bonn_eeg.zip") as archive:
        for name, member in SEGMENTS.items():
            yield name, np.array([np.loadtxt(archive.open(member.format(it))) for it in (1, 2)])


def rows():
    if "TSVISTA_TEST_DATA" in os.environ:
        for name, whole in pairs(Path(os.environ["TSVISTA_TEST_DATA"])):
            x = np.ascontiguousarray(whole[:, :MOST_POINTS])
            job, ours = f"feature_vector, {name}, 2 × {x.shape[1]:,}", partial(tv.feature_vector, x)
            yield Row(job, "ts2vg + igraph", ours, mhvg_table([x]), goal=250)
