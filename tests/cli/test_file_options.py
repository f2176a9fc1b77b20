import dataclasses
import gzip
import io
import re
import sys

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tsvista.cli.reading import FileOptions
from tsvista.io.options import ReadOptions


@pytest.fixture
def prices(rng, tmp_path):
    frame = pd.DataFrame(rng.normal(100, 5, (50, 3)).round(2), columns=["a", "b", "c"])
    frame.loc[20, "b"] = -200
    frame.to_csv(tmp_path / "prices.csv", index=False)
    return tmp_path / "prices.csv"


def features_in(result):
    assert result.status == 0, result.err
    return pd.read_csv(io.StringIO(result.out)).filter(like="__").iloc[0]


def test_command_and_library_have_the_same_options():
    assert {it.name for it in dataclasses.fields(FileOptions)} == {
        it.name for it in dataclasses.fields(ReadOptions)
    }
    assert FileOptions().for_reading() == ReadOptions()


@pytest.mark.parametrize(
    ("missing", "transform"), [("drop", "diff"), ("interpolate", "log_return")]
)
def test_command_and_library_clean_alike(tsvista, prices, missing, transform):
    options = ["--columns", "b,a", "--na", "-200", "--missing", missing, "--transform", transform]
    result = tsvista("features", prices, *options)
    with_gaps = tv.read(prices, columns=["b", "a"], na=-200, missing="keep")
    expected = tv.feature_vector(with_gaps, missing=missing, transform=transform)
    np.testing.assert_allclose(features_in(result)[expected.index], expected, rtol=1e-12)
    assert "50 rows, 2 channels ('b', 'a')" in result.err


def test_a_refusal_is_one_line(tsvista, prices):
    result = tsvista("features", prices)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "column 'b', line 22" in result.err


def test_standard_input(tsvista, prices, monkeypatch):
    packed = io.BytesIO(gzip.compress(prices.read_bytes()))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(packed))
    piped, named = (tsvista("features", it, "--exclude", "b") for it in ("-", prices))
    assert features_in(piped).equals(features_in(named))


def test_a_terminal_gets_one_row_as_a_list_and_several_as_a_table(prices, tsvista, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    case, first, *_ = tsvista("features", prices, "--columns", "a").out.splitlines()
    assert case.split() == ["case", "prices"]
    assert re.fullmatch(r" +a__mean_degree +3\.\d+ +number of points that a point sees.*", first)
    assert tsvista("features", prices, "--columns", "a", "--window", 40).out.startswith("case,end,")
