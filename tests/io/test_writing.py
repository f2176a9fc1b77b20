import csv
import io
import json

import numpy as np
import pandas as pd
import pyarrow.csv as arrow_csv
import pytest

from tsvista.io.write import tables as writing
from tsvista.io.write.tables import write_table, write_tables

NAMES = ["=1+1", "@a", "-b", "+c", "\td", "a;=b", 'say "x",\ny', "ünï", "-1"]


@pytest.fixture
def table(rng):
    floats = rng.normal(size=(90, 3)) * 10.0 ** rng.integers(-300, 300, (90, 3))
    floats[:6, 0] = [0.1, 2, -0.0, 1e22, np.nan, 5e-324]
    frame = pd.DataFrame(floats, pd.Index(NAMES * 10, name="case"), ["a", "=b", "c"])
    times = pd.date_range("2024-01-01", periods=90) + pd.to_timedelta(np.arange(90) // 80, "h")
    return frame.assign(time=times, count=np.arange(90), whole=np.arange(90.0))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "parquet"])
def test_floats_come_back_exactly(table, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    write_table(table, path)
    if suffix == "json":
        back = pd.DataFrame(json.loads(path.read_text("utf-8")))
    elif suffix == "parquet":
        back = pd.read_parquet(path)
    else:
        parsing = arrow_csv.ParseOptions(delimiter=",\t"[suffix == "tsv"], newlines_in_values=True)
        back = arrow_csv.read_csv(path, parse_options=parsing).to_pandas()
    for position, name in enumerate(table, 1):
        column = back.iloc[:, position]
        column = pd.to_datetime(column) if name == "time" else column
        assert column.dtype.kind == table[name].dtype.kind
        np.testing.assert_array_equal(column, table[name])
    if suffix in ("json", "parquet"):
        assert back["case"].tolist() == NAMES * 10


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_bytes_do_not_depend_on_the_chunks(table, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(writing, "_TEXT_BLOCK_CELLS", 200)
    monkeypatch.setattr(writing, "_PARQUET_BLOCK_CELLS", 200)
    written = set()
    for size in (1, 7, 28, 90):
        parts = (table.iloc[start : start + size] for start in range(0, 99, size))
        write_tables(parts, tmp_path / f"out.{suffix}")
        written.add((tmp_path / f"out.{suffix}").read_bytes())
    assert len(written) == 1


def test_names_stay_text_in_a_spreadsheet(table, capsys):
    write_table(table, None)
    out = capsys.readouterr().out
    rows = list(csv.reader(out.splitlines(keepends=True)))
    assert rows[0][:3] == ["case", "a", "'=b"]
    assert [row[0] for row in rows[1:10]] == ["'" + it for it in NAMES[:5]] + NAMES[5:]
    assert '"a;=b"' in out


def test_dates_are_no_finer_than_they_need_be(capsys):
    days = pd.date_range("2024-03-30", periods=3, name="date")
    write_table(pd.DataFrame({"local": days.tz_localize("Europe/Berlin")}, days), None)
    assert capsys.readouterr().out.splitlines()[1::2] == [
        "2024-03-30,2024-03-30 00:00:00+01:00",
        "2024-04-01,2024-04-01 00:00:00+02:00",
    ]


@pytest.mark.parametrize(("suffix", "text"), [("csv", "x\n"), ("json", "[]\n")])
def test_a_table_without_rows(tmp_path, suffix, text):
    write_table(pd.DataFrame({"x": []}), tmp_path / f"out.{suffix}")
    assert (tmp_path / f"out.{suffix}").read_text() == text


@pytest.mark.parametrize("format", ["csv", "json"])
def test_a_live_row_is_out_before_the_next_is_made(table, format, capsys, monkeypatch):
    rows = table.iloc[:3].drop(columns="time")
    write_table(rows, None, format=format)
    whole, pipe = capsys.readouterr().out, io.BytesIO()
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BufferedWriter(pipe)))

    def arriving():
        for at in range(3):
            yield rows.iloc[at:at]
            yield rows.iloc[at : at + 1]
            assert (
                pipe.getvalue().decode().endswith(f"{at}.0" + ("}" if format == "json" else "\n"))
            )

    write_tables(arriving(), None, format=format, live=True)
    assert pipe.getvalue().decode() == whole


def test_a_gap_in_a_lone_column_keeps_its_row(capsys):
    write_table(pd.DataFrame({"x": [np.nan, 1]}), None)
    assert capsys.readouterr().out == 'x\n""\n1.0\n'


def test_a_failure_leaves_the_old_file(table, saved):
    path = saved("old")
    with pytest.raises(ValueError, match="same columns"):
        write_tables([table, table[["a"]]], path)
    assert [(it.name, it.read_text()) for it in path.parent.iterdir()] == [(path.name, "old")]
    with pytest.raises(ValueError, match=r"\.parquet"):
        write_table(table, path.with_suffix(".xlsx"))
