"""A file past a limit is refused before it takes the memory that it asks for."""

import gzip
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

import tsvista as tv
from tsvista.io import limits

UNDER_CAPS = """
import resource, sys
from tsvista import read_collection
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        read_collection(path, channel="key" if "long" in path[-8:] else None)
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are set as Linux sets them")
def test_refusals_fit_under_caps_on_memory_and_time(saved, tmp_path):
    with saved("", "huge.csv").open("r+b") as file:
        file.truncate(limits.MAX_BYTES + 1)
    saved(gzip.compress(b"0\n" * 2**23) * 40, "packed.csv.gz")
    saved("1," * limits.MAX_COLUMNS + "1,1\n", "wide.csv")
    saved(",".join(f"c{n}" for n in range(50_000)) + "\n" + "1,2\n" * 100_000, "names.csv")
    saved("key,time,x\n" + "".join(f"k{n},{n},1.5\n" for n in range(50_000)), "long.csv")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    expected = {
        "huge.csv": "4,294,967,296 bytes",
        "packed.csv.gz": "bytes when unpacked",
        "wide.csv": "200,000 columns",
        "names.csv": "hardly any",
        "long.csv": "share hardly any times",
        "far.xlsx": "farthest cell",
    }
    paths = [str(tmp_path / name) for name in expected]
    done = subprocess.run(
        [sys.executable, "-c", UNDER_CAPS, *paths], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for line, part in zip(done.stdout.splitlines(), expected.values(), strict=True):
        assert part in line


def test_a_zip_archive_is_judged_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("X.npy", bytes(10**6))
    with pytest.raises(ValueError, match="when unpacked"):
        tv.read(tmp_path / "a.npz")


def test_parquet_is_judged_by_its_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    pd.DataFrame({"a": [1, 2, 3], "b": [1, 2, 3]}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(ValueError, match="5 cells"):
        tv.read(tmp_path / "a.parquet")


def test_a_formatted_but_empty_cell_far_away_does_no_harm(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = 1.5, 2.5
    book.active["XFD9000"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert tv.read(tmp_path / "a.xlsx")["ch0"].tolist() == [1.5, 2.5]
