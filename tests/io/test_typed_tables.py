"""Workbooks and Parquet."""

import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

import tsvista as tv


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.fixture
def rows(plant):
    return [["date", "temp", "load"], *map(list, plant.itertuples())]


def test_a_table_among_titles_units_totals_and_notes(workbook, rows, plant):
    table = [["Plant 7"], [], rows[0], [None, "°C", "kW"], *rows[1:9], [], *rows[9:]]
    table += [["Total", 1, 2], [], ["Checked on 1 March"]]
    path = workbook(About=[["Version", 2]], Data=[[], *([None, *row] for row in table)])
    frame = tv.read(path)
    pd.testing.assert_frame_equal(frame, plant, check_freq=False)
    assert "sheet 'Data'" in frame.attrs["summary"]


def test_a_sheet_can_be_named(workbook, rows):
    path = workbook(First=rows, Second=[["x"], [1.234], [995]])
    assert tv.read(path, sheet="second")["x"].tolist() == [1.234, 995]
    assert tv.read(path, sheet=2).shape == (2, 1)
    with pytest.raises(ValueError, match="'First', 'Second'"):
        tv.read(path, sheet="Third")


def test_a_bad_cell_is_named_by_its_row(workbook, rows):
    rows[20][2] = "#DIV/0!"
    with pytest.raises(ValueError, match="column 'load', line 23"):
        tv.read(workbook(Data=[[], [], *rows]))


def test_stored_numbers_are_not_read_as_typed_ones(workbook):
    frame = tv.read(workbook(Data=[["a", "b"], [1.234, "2,5"], [995, "1.234"]]))
    assert frame.to_numpy().tolist() == [[1.234, 2.5], [995, 1234]]


def test_dates_and_times_in_two_columns(workbook):
    day = datetime.date(2024, 1, 1)
    rows = [["Date", "Time", "x"], [day, datetime.time(9, 30), 1.5], [day, datetime.time(0), 2.5]]
    frame = tv.read(workbook(Data=rows))
    assert frame["x"].to_dict() == {pd.Timestamp(day): 2.5, pd.Timestamp("2024-01-01 9:30"): 1.5}


def test_parquet_keeps_its_index_and_zone(plant, tmp_path):
    plant = plant.tz_localize("Europe/Lisbon")
    stored = plant.astype({"temp": np.float32}).assign(
        load=[Decimal(str(value)) for value in plant["load"]],
        site=pd.Categorical(["north"] * 40),
        tags=[[1]] * 40,
    )
    stored.iloc[::-1].to_parquet(tmp_path / "a.parquet")
    pd.testing.assert_frame_equal(tv.read(tmp_path / "a.parquet"), plant, check_freq=False)


def test_parquet_with_periods_and_gaps(tmp_path):
    months = pd.period_range("2024-01", periods=3, freq="M", name="month")
    pd.DataFrame({"x": pd.array([1, None, 3])}, months).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(ValueError, match="column 'x', row 2"):
        tv.read(tmp_path / "a.parquet")
    frame = tv.read(tmp_path / "a.parquet", missing="interpolate")
    assert frame["x"].to_dict() == dict(zip(months.to_timestamp(), [1, 2, 3], strict=True))
