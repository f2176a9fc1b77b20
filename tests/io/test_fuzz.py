"""Whatever the input, reading gives sound series or a one-line ValueError of our own."""

import gzip
import io
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsvista as tv

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
thorough = settings(max_examples=int(os.environ.get("TSVISTA_FUZZ_EXAMPLES", 80)))

NAMES = ["date", "time", "t", "year", "month", "day", "hour", "id", "label", "a", "b", "", "#"]
VALUES = [
    *["0", "1", "2", "12", "2024", "-999", "1.5", "1,5", "1.020", "1,020", "$3", "4%", "(5)"],
    *["1e999", "9" * 19, "9" * 30, "1704067200", "20240131", "45292", "", " ", "NA", "-", "x"],
    *["2024-01-31", "2024-02-01T10:00+01:00", "01/02/03", "31.12.1999 23:59", "0000-00-00"],
    *["9999-12-31 23:59:59.999999999", "Jan 2024", "2024Q9", "10:30", "23:59:59", "Total", "é"],
]
PIECES = [*VALUES, *NAMES, *",;\t| \n\n\r\"'#%:?@", "\\n", "@data", "(1,2)", "true", "\ufeff"]
SAMPLES = [
    "Title\n\ndate;a;b\n01.01.2024;1,5;2\n02.01.2024;2,5;3\n13.01.2024;3,5;1.004\nTotal;7,5;1\n",
    "# c\nyear month a\n2023 12 1.5\n2024 1 2.5\n2024 2 0.5\n",
    'id,b,time,a\nx,p,10:00,1\nx,q,10:00,2\ny,p,10:00,"3"\ny,q,10:00,4\n',
    "@problemName p\n@classLabel true a b\n@data\n1,2:3,4:a\n5,6:7,?:b\n",
    "@timeStamps true\n@targetLabel true\n@data\n(0,1),(1,2):(0,3),(1,4):0.5\n",
    "@relation p\n@attribute r relational\n@attribute a real\n@end r\n@attribute c {a}\n@data\n"
    "'1,2\\n3,4',a\n",
    "@relation p\n@attribute t date\n@attribute a real\n@data\n'2024-01-01',1\n'2024-01-02',2\n",
]

columns = st.sampled_from(["a", "b", "id", "date", "1", "2"])
options = st.one_of(
    st.just({}),
    st.just({"missing": "drop"}),
    st.lists(
        st.one_of(
            st.tuples(st.sampled_from(["id", "channel", "label", "time", "columns"]), columns),
            st.tuples(st.just("exclude"), columns),
            st.tuples(st.just("rows"), st.sampled_from(["cases", "channels", "time"])),
            st.tuples(st.just("header"), st.integers(0, 3)),
            st.sampled_from([("decimal", ","), ("date_order", "year"), ("separator", "space")]),
            st.sampled_from([("missing", "interpolate"), ("time", "none"), ("na", "1")]),
        ),
        max_size=3,
    ).map(dict),
)


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def check(content, chosen, name="data.csv"):
        (folder / name).write_bytes(content)
        try:
            cases, labels = tv.read_collection(folder / name, **chosen)
        except ValueError as error:
            assert_is_our_own(error)
        else:
            assert labels is None or len(labels) == len(cases)
            assert all(np.isfinite(it.to_numpy(float)).all() and it.size for it in cases.values())

    return check


def assert_is_our_own(error):
    """The message was written for the user: a `raise` of ours made it, and no library."""
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    source = Path(trace.tb_frame.f_code.co_filename)
    assert "tsvista" in source.parts, error
    assert re.match(r"\s*raise ", source.read_text("utf-8").split("\n")[trace.tb_lineno - 1]), error


@st.composite
def tables(draw):
    length = draw(st.integers(1, 5))
    table = []
    for _ in range(draw(st.integers(1, 4))):
        usual = st.sampled_from(draw(st.lists(st.sampled_from(VALUES), min_size=1, max_size=3)))
        cells = draw(st.lists(usual, min_size=length, max_size=length) | st.just(range(length)))
        table.append([draw(st.sampled_from(NAMES)), *map(str, cells)])
    separator = draw(st.sampled_from(",;\t "))
    return "\n".join(map(separator.join, zip(*table, strict=True)))


def edited(original, pieces):
    edits = st.lists(
        st.tuples(st.integers(0, len(original)), st.integers(0, 12), pieces), max_size=4
    )

    def apply(changes):
        content = original
        for start, length, piece in changes:
            content = content[:start] + piece + content[start + length :]
        return content

    return edits.map(apply)


def binary_samples():
    frame = pd.DataFrame({"date": pd.date_range("2024", periods=3), "a": [1.5, 2, 3], "b": "x"})
    writers = {
        "a.npy": lambda file: np.save(file, np.arange(12.0).reshape(2, 2, 3)),
        "a.npz": lambda file: np.savez(file, X=np.ones((2, 1, 3)), y=["a", "b"]),
        "a.parquet": frame.to_parquet,
        "a.xlsx": frame.to_excel,
        "a.gz": lambda file: file.write(gzip.compress(SAMPLES[0].encode(), mtime=0)),
    }
    for name, write in writers.items():
        write(file := io.BytesIO())
        yield pytest.param(name, file.getvalue(), id=name)


@thorough
@given(tables(), options)
def test_tables_of_odd_cells(check, text, chosen):
    check(text.encode(), chosen)


@thorough
@given(tables(), st.sampled_from([{}, {"missing": "drop"}]))
def test_large_files_are_split_as_small_ones_are(tmp_path_factory, text, chosen):
    path = tmp_path_factory.getbasetemp() / "either.csv"
    path.write_text(text, "utf-8")

    def result():
        try:
            return tv.read(path, **chosen).to_csv()
        except ValueError:
            return None

    expected = result()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tsvista.io.text.delimited.SMALL_BYTES", 0)
        patch.setattr("tsvista.io.text.regular.SMALL_BYTES", 0)
        assert result() == expected


@thorough
@given(st.one_of([edited(sample, st.sampled_from(PIECES)) for sample in SAMPLES]), options)
def test_edited_text(check, text, chosen):
    check(text.encode(), chosen)


@thorough
@given(st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode) | st.binary(), options)
def test_noise(check, content, chosen):
    check(content, chosen)


@pytest.mark.parametrize(("name", "original"), list(binary_samples()))
@settings(max_examples=thorough.max_examples // 4)
@given(data=st.data())
def test_damaged_binary_files(check, name, original, data):
    check(data.draw(edited(original, st.binary(max_size=12))), {}, name)
