import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsvista as tv
from tsvista.series.forms import as_series


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    """Read a file with these times, in which `v` is each row's place in the file."""
    path = tmp_path_factory.mktemp("time") / "data.csv"

    def read(cells, name="date", **options):
        rows = [f"{cell};{at}.5" for at, cell in enumerate(cells)]
        path.write_text("\n".join([f"{name};v", *rows]), "utf-8")
        frame = tv.read(path, **options)
        assert list(frame) == ["v"]
        return frame["v"].astype(int)

    return read


DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%d-%b-%y"]
DAYS += ["%A, %B %d, %Y", "%d %b %Y", "%d%b%Y", "%Y年%m月%d日", "%y-%m-%d", "%Y%m%d"]
CLOCKS = [" %H:%M:%S", "T%H:%M:%S.%f", " %I:%M:%S %p", ";%H:%M:%S", ";%H.%M.%S"]


@given(
    st.dates(pd.Timestamp("1955").date(), pd.Timestamp("2045").date()),
    st.sampled_from(DAYS),
    st.sampled_from(CLOCKS),
    st.randoms(use_true_random=True),
)
def test_shuffled_dates_come_back_in_order(timed, start, day, clock, random):
    times = list(pd.date_range(start, periods=70, freq="1d 1h 1min 1s".replace("d", "D")))
    shuffled = random.sample(times, len(times))
    name = "Date;Time" if ";" in clock else "date"
    assert list(timed([time.strftime(day + clock) for time in shuffled], name).index) == times


@pytest.mark.parametrize(
    ("name", "cells", "first"),
    [
        ("when", ["2024-02", "2023-11"], "2023-11-01"),
        ("when", ["Feb 2024", "Nov 2023"], "2023-11-01"),
        ("when", ["Feb-24", "Nov-23"], "2023-11-01"),
        ("when", ["2024Q1", "2023Q4"], "2023-10-01"),
        ("when", ["2021-W02", "2021-W01"], "2021-01-04"),
        ("when", ["1. März 2024", "2. Februar 2024"], "2024-02-02"),
        ("when", ["Mar 1st, 2024", "Feb 2nd, 2024"], "2024-02-02"),
        ("when", ["Fri Mar  1 09:00:00 2024", "Thu Feb 29 09:00:00 2024"], "2024-02-29 09:00"),
        ("when", ["20240301T000000Z", "20240229T120000Z"], "2024-02-29 12:00Z"),
        ("when", ["2024-10-27T02:00+01:00", "2024-10-27T02:30+02:00"], "2024-10-27 00:30Z"),
        ("when", ["27/10/2024 02:00 +0100", "27/10/2024 02:30 +0200"], "2024-10-27 00:30Z"),
        ("when", ["2024-11-03 01:00 EST", "2024-11-03 01:30 EDT"], "2024-11-03 05:30Z"),
        ("when", ["2024-01-01 24:00", "2024-01-01 23:00"], "2024-01-01 23:00"),
        ("when", ["1/13/05", "12/31/68"], "1968-12-31"),
        ("when", ["02.01.2024", "01.01.2024"], "2024-01-01"),
        ("date", ["202402", "202311"], "2023-11-01"),
        ("date", ["45293", "45292.5"], "2024-01-01 12:00"),
        ("timestamp", ["1704067201.5", "1704067200.25"], "2024-01-01 00:00:00.25"),
        ("ts", ["1704067200000000002", "1704067200000000001"], "2024-01-01 00:00:00.000000001"),
        ("year;month;day;hour", ["2024;1;1;0", "2023;12;31;23"], "2023-12-31 23:00"),
        ("YY;MM;DD;hh;mm", ["2024;1;1;0;5", "2023;12;31;23;55"], "2023-12-31 23:55"),
        ("Year;Month", ["2024;Jan", "2023;Dec"], "2023-12-01"),
        ("YEAR;DOY", ["2024;1", "2023;365"], "2023-12-31"),
        ("date;hour", ["2024-01-01;5", "2024-01-01;4"], "2024-01-01 04:00"),
        ("born;visit", ["1980-05-05;2024-01-02", "1980-05-05;2024-01-01"], "2024-01-01"),
    ],
)
def test_newest_first_is_turned_round(timed, name, cells, first):
    series = timed(cells, name)
    assert series.tolist() == [1, 0]
    assert series.index[0] == pd.Timestamp(first)


def test_times_of_day_run_on_through_midnight(timed):
    cells = ["23:59:58", "23:59:59", "00:00:00", "00:00:01"]
    assert timed(cells, "time").tolist() == [0, 1, 2, 3]
    assert timed(cells[::-1], "time").tolist() == [3, 2, 1, 0]
    assert timed(["06:00", "19:00"], "time").tolist() == [0, 1]
    assert timed(["59:59.5", "60:00.0", "0:01.5"], "time").tolist() == [2, 0, 1]


def test_months_without_a_year_keep_their_order(timed):
    assert timed([11, 12, 1, 2], "month").tolist() == [0, 1, 2, 3]


def test_firsts_of_months_are_told_from_their_spacing(timed):
    months = pd.date_range("2020-01-01", periods=24, freq="MS")
    for form in ("%d/%m/%Y", "%m/%d/%Y"):
        assert list(timed(months.strftime(form)).index) == list(months)


def test_dates_in_doubt_are_refused(timed):
    cells = ["01/01/2024", "01/02/2024", "01/03/2024"]
    with pytest.raises(ValueError, match=r"'01/02/2024'.*line 3.*date_order='day' or date_order="):
        timed(cells)
    assert timed(cells, date_order="day").index[1] == pd.Timestamp("2024-02-01")
    assert timed(cells, date_order="month").index[1] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2024-02-28", "2024-02-30", "2024-03-01"], "'2024-02-30'.*line 3.*exists"),
        (["2024-02-28", "soon", "2024-03-01"], "'soon'.*line 3"),
        (["2024-02-28", "", "2024-03-01"], "line 3 has no time.*missing='drop'"),
        (["13/01/2024", "01/14/2024", "15/01/2024"], "'01/14/2024'.*line 3"),
        (["13/01/2024", "2024-02-01", "15/01/2024"], "'2024-02-01'.*mixes"),
        (["2024-01-01 00:00Z", "2024-01-01 01:00", "2024-01-01 02:00Z"], "line 3.*zone"),
        (["2024-01-01 10:00", "2024-01-01 10:61"], "line 3"),
        (["spring", "summer", "autumn"], "'spring'.*time='none'"),
        (["2024-01-02", "2024-01-01", "2024-01-02"], "2024-01-02.*line 2 and line 4"),
        (["1", "2", "3x", "4"], "'3x'.*line 4"),
    ],
)
def test_bad_times_are_named(timed, cells, message):
    with pytest.raises(ValueError, match=message):
        timed(cells)
    assert timed(cells, time="none").tolist() == list(range(len(cells)))


def test_any_column_can_be_named_as_time(timed):
    assert timed([3.5, 1.5, 2.25], "depth", time="depth").tolist() == [1, 2, 0]


RISING, NOISE = np.arange(12) * 0.5, np.array([3, 1, 4, 1.5, 5, 9, 2, 6, 5.5, 3.5, 8, 9.7])


@pytest.mark.parametrize(
    ("name", "values", "is_channel"),
    [
        *[(name, RISING, False) for name in ("t", "T", "Time [s]", "elapsed_ms", "openTime")],
        *[(name, np.arange(1, 13), False) for name in ("index", "Unnamed: 0", "sample", "month")],
        *[
            (name, NOISE, True)
            for name in ("t", "T", "reaction_time", "hours", "index", "N", "min")
        ],
        *[(name, np.sort(NOISE), True) for name in ("T", "distance", "steps", "H")],
        ("time", np.random.default_rng(0).permutation(NOISE.cumsum()), False),
        ("time", NOISE**4, True),
        ("hr", np.arange(12) % 5, True),
        ("mm", np.arange(12) % 5 + 1, True),
        ("year", np.arange(12) + 2000, False),
    ],
)
def test_frames_and_files_agree_on_what_is_time(name, values, is_channel, saved):
    frame = pd.DataFrame({"x": NOISE[::-1], name: values})
    expected = ["x", name] if is_channel else ["x"]
    assert list(as_series(frame).channels) == expected
    assert list(tv.read(saved(frame.to_csv(index=False)), time="none")) == expected
