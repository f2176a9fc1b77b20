"""Reading files and writing tables, beside pandas and NumPy."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet

import tsvista as tv
from benchmarks.timing import Floor, Row, fixed_cost
from tsvista.io.write.tables import write_table


def rows():
    pa.set_cpu_count(os.cpu_count())  # pandas reads a large file on all cores, so Arrow may too
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _plain_csv(folder / "plain.csv")
        yield from _other_text(folder / "other.csv")
        yield from _other_formats(folder)
        yield from _writing(folder)


def _readings(length, channels=2, decimals=3):
    values = np.random.default_rng(0).normal(20, 5, (length, channels))
    return pd.DataFrame(
        values if decimals is None else values.round(decimals),
        pd.date_range("2020-01-13", periods=length, freq="min", name="date"),
        [f"sensor {number}" for number in range(channels)],
    )


def _against_read_csv(job, path, ours=None, floor=None, **theirs):
    rival = "pandas.read_csv" + (f" told {', '.join(theirs)}" if theirs else "")
    reading = partial(tv.read, path, **(ours or {}))
    floor = floor or Floor("Arrow's parser alone", partial(csv.read_csv, path))
    return Row(f"read {job}", rival, reading, partial(pd.read_csv, path, **theirs), floor)


def _plain_csv(path):
    """The rival leaves the dates as text, and checks nothing."""
    write_table(_readings(3), tiny := path.with_name("tiny.csv"))
    for length in (100, 100_000, 1_000_000):
        write_table(_readings(length), path)
        floor = fixed_cost(partial(tv.read, tiny)) if length == 100 else None
        yield _against_read_csv(f"CSV, dates + 2 x {length:,}", path, floor=floor)
    write_table(_readings(1_000_000, decimals=None).reset_index(drop=True), path)
    yield _against_read_csv("CSV, 2 x 1,000,000 at full precision", path)
    write_table(_readings(1_000_000).reset_index(drop=True).rename_axis("t"), path)
    yield _against_read_csv("CSV, steps + 2 x 1,000,000", path)
    write_table(_readings(10_000, channels=64).reset_index(drop=True), path)
    yield _against_read_csv("CSV, 64 x 10,000", path)


def _numbers_between_spaces(path):
    return pc.ascii_split_whitespace([path.read_text().strip()]).values.cast(pa.float64())


def _frames_of(path, length):
    whole = csv.read_csv(path).to_pandas()
    return [whole[first : first + length].copy() for first in range(0, len(whole), length)]


def _other_text(path):
    frame = _readings(200_000)
    semicolons = csv.ParseOptions(delimiter=";")
    split = Floor("Arrow's parser alone", partial(csv.read_csv, path, parse_options=semicolons))
    frame.to_csv(path, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    told = {"sep": ";", "decimal": ",", "parse_dates": [0], "date_format": "%d.%m.%Y %H:%M"}
    yield _against_read_csv("CSV, day first and decimal commas, 200,000", path, floor=split, **told)
    frame.mask(frame > 30).to_csv(path, na_rep="NA")
    yield _against_read_csv("CSV with gaps, 200,000", path, {"missing": "keep"})
    np.savetxt(path, frame, "%10.3f")
    split = Floor("Arrow's split and cast alone", partial(_numbers_between_spaces, path))
    yield _against_read_csv("aligned text, 200,000", path, floor=split, sep=r"\s+", header=None)

    frame.assign(case=np.arange(len(frame)) // 200).to_csv(path)
    yield Row(
        "read_collection, long table of 1,000 cases",
        "pandas.read_csv and groupby",
        partial(tv.read_collection, path, id="case"),
        lambda: dict(iter(pd.read_csv(path, index_col=0, parse_dates=True).groupby("case"))),
        Floor("Arrow's parser and 1,000 frames", partial(_frames_of, path, 200)),
    )


def _other_formats(folder):
    paths = [folder / "cases" / "ab"[number % 2] / f"{number}.csv" for number in range(300)]
    for path in paths:
        write_table(_readings(200, channels=3), path)
        write_table(_readings(3, channels=3), folder / "tiny" / path.parent.name / path.name)
    yield Row(
        "read_collection, folder of 300 files",
        "pandas.read_csv with dates",
        partial(tv.read_collection, folder / "cases"),
        lambda: [pd.read_csv(path, index_col=0, parse_dates=True) for path in paths],
        fixed_cost(partial(tv.read_collection, folder / "tiny")),
    )
    book, table = folder / "book.xlsx", folder / "table.parquet"
    _readings(10_000).to_excel(book)
    yield Row(
        "read workbook, 10,000",
        "pandas.read_excel",
        partial(tv.read, book),
        partial(pd.read_excel, book),
    )
    _readings(1_000_000).to_parquet(table)
    yield Row(
        "read Parquet, 1,000,000",
        "pandas.read_parquet",
        partial(tv.read, table),
        partial(pd.read_parquet, table),
        Floor("Arrow's reader alone", partial(parquet.read_table, table)),
    )


def _writing(folder):
    for cases, features in ((10, 21), (20_000, 21), (50, 6576)):
        table = _readings(cases, features, decimals=None)
        path = folder / "out.csv"
        job = f"write CSV, {cases:,} x {features:,}"
        calls = partial(write_table, table, path), partial(table.to_csv, path)
        floor = fixed_cost(partial(write_table, table.iloc[:3, :1], path))
        yield Row(job, "DataFrame.to_csv", *calls, floor)
