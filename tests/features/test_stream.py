import io
import subprocess
import sys
import tracemalloc
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import tsvista as tv

LENGTH = 400
INDEXES = {
    "rows": pd.RangeIndex(LENGTH),
    "even": pd.date_range("2024", periods=LENGTH, freq="h"),
    "weekdays": pd.bdate_range("2024", periods=LENGTH),
    "uneven": pd.to_datetime(np.random.default_rng(0).exponential(1e13, LENGTH).cumsum()),
    "seconds": pd.Index(np.arange(LENGTH) / 173.61, name="seconds"),
    "hole": pd.Index(np.r_[:170, 500:730] / 10, name="seconds"),
}


def pushed(stream, data, rng, most):
    cuts = np.r_[0, rng.integers(0, most + 1, 4 * LENGTH).cumsum().clip(max=LENGTH)]
    steps = [slice(a, b) for a, b in pairwise(cuts) if a < LENGTH]
    chunks = (data.iloc[it] if hasattr(data, "iloc") else data[:, it] for it in steps)
    return pd.concat([rows for rows in map(stream.push, chunks) if len(rows)])


@pytest.mark.parametrize("most", [2, 45, 1000])
@pytest.mark.parametrize(
    ("index", "window", "step", "options"),
    [
        ("rows", 50, 7, {"transform": "diff"}),
        ("rows", 20, 60, {"missing": "interpolate"}),
        ("rows", "1s", "330ms", {"rate": 50, "bands": {"low": (1, 9)}}),
        ("even", "2d", "5h", {}),
        ("even", 30, 10, {}),
        ("weekdays", "30d", "1d", {}),
        ("weekdays", "4w", 5, {}),
        ("uneven", "5d", "1d", {}),
        ("seconds", "300ms", None, {}),
        ("hole", "4s", "1s", {"max_gap": "2s"}),
    ],
)
def test_a_stream_equals_rolling_features_however_it_is_cut(
    index, window, step, options, most, rng
):
    frame = pd.DataFrame(rng.normal(size=(LENGTH, 2)), INDEXES[index], ["a", "b"])
    frame.iloc[123, 0] = np.nan if "missing" in options else 0
    data = frame.to_numpy().T if index == "rows" else frame
    expected = tv.rolling_features(data, window, step, **options)
    found = pushed(tv.Stream(window, step, **options), data, rng, most)
    pd.testing.assert_frame_equal(found, expected, check_exact=True, check_freq=False)


def test_columns_keep_the_roles_that_the_first_window_gave_them(rng):
    frame = pd.DataFrame({"n": np.arange(LENGTH), "y": rng.normal(size=LENGTH), "note": "ok"})
    assert pushed(tv.Stream(100, 50), frame, rng, 1).equals(tv.rolling_features(frame, 100, 50))


def test_a_refused_chunk_changes_nothing_and_a_flat_list_is_one_step():
    stream = tv.Stream(3)
    stream.push([[3, 1], [1, 0]])
    for chunk, message in [([np.nan, 1], "NaN"), ([[1], [2], [3]], "same channels")]:
        with pytest.raises(ValueError, match=message):
            stream.push(chunk)
    assert_array_equal(stream.push([2, 3]).iloc[0], tv.feature_vector([[3, 1, 2], [1, 0, 3]]))


def test_a_stream_keeps_only_its_window(rng):
    stream, chunk = tv.Stream(1000, 5000, "ties"), rng.normal(size=(4, 700))
    stream.push(chunk)
    tracemalloc.start()
    for _ in range(500):
        stream.push(chunk)
    assert tracemalloc.get_traced_memory()[0] < 20 * chunk.nbytes
    tracemalloc.stop()


def test_no_filter_looks_beyond_its_window(rng):
    y, options = rng.normal(size=1000), {"rate": 100, "bands": "eeg"}
    rows = tv.rolling_features(y, "4s", "1s", **options)
    assert_array_equal(rows.loc[499], tv.feature_vector(y[100:500], **options))


def test_a_band_holds_its_own_frequencies():
    seconds = np.arange(2500) / 250
    y = 3 * np.sin(2 * np.pi * 10 * seconds) + np.sin(2 * np.pi * 20 * seconds) + 900
    found = tv.feature_vector(y, lambda it: it[500:-500].std() * 2**0.5, rate=250, bands="eeg")
    assert found.tolist() == pytest.approx([0, 0, 3, 1, 0], abs=0.1)


def test_a_pipe_gives_each_row_before_it_closes(rng):
    frame = pd.DataFrame(rng.normal(size=(200, 2)).round(3), INDEXES["even"][:200], ["a", "b"])
    header, *lines = frame.rename_axis("time").to_csv(sep=";", decimal=",").splitlines(True)
    command = [sys.executable, "-m", "tsvista", "features", "-", "--window", "40h"]
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        process.stdin.write(header)
        printed = ""
        for first in range(0, 200, 40):
            process.stdin.write("".join(lines[first : first + 40]))
            process.stdin.flush()
            printed += "".join(process.stdout.readline() for _ in range(1 + (first == 0)))
        assert process.communicate()[0] == ""
    found = pd.read_csv(io.StringIO(printed), float_precision="round_trip", parse_dates=["end"])
    expected = tv.rolling_features(frame, "40h")
    assert_array_equal(found.iloc[:, 2:], expected)
    assert (found["end"] == expected.index).all()
