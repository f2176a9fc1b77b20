"""One table, saved in many ways."""

import bz2
import gzip
import io
import lzma
import zipfile
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import tsvista as tv


@pytest.fixture(autouse=True, params=["small", "large"])
def splitting(request, monkeypatch):
    """Large files are split in another way, which must give the same results."""
    if request.param == "large":
        monkeypatch.setattr("tsvista.io.text.delimited.SMALL_BYTES", 0)
        monkeypatch.setattr("tsvista.io.text.regular.SMALL_BYTES", 0)


def lines_of(frame, row="{date},{temp},{load}"):
    rows = zip(frame.index.strftime("%Y-%m-%d"), frame["temp"], frame["load"], strict=True)
    return [
        row.format(n=n, date=date, packed=date.replace("-", ""), temp=temp, load=load)
        for n, (date, temp, load) in enumerate(rows, 1)
    ]


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("inner.csv", content)
    return packed.getvalue()


NAMES, ROW = "date,temp,load", "{date},{temp},{load}"
DATED = {
    "plain": (NAMES, ROW, ""),
    "semicolons": ("date;temp;load", "{date};{temp};{load}", ""),
    "tabs": ("date\ttemp\tload", "{date}\t{temp}\t{load}", ""),
    "bars": ("date|temp|load", "{date}|{temp}|{load}", ""),
    "markdown": ("| date | temp | load |\n|---|---:|---:|", "| {date} | {temp} | {load} |", ""),
    "aligned": ("date        temp   load", "{date} {temp:7.2f} {load:9.1f}", ""),
    "aligned under a rule": ("date temp load\n---- ---- ----", "  {date}   {temp}  {load} ", ""),
    "aligned with clock": ("date temp load", "{date} 00:00:00 {temp} {load}", ""),
    "aligned with tabs": ("date\t\ttemp\tload", "{date}\t{temp}\t{load}", ""),
    "quoted": ('"date","temp","load"', '"{date}","{temp}","{load}"', ""),
    "quoted and padded": ('"date", "temp", "load"', '"{date}", "{temp}", "{load}"', ""),
    "padded": ("date , temp , load", " {date} , {temp} , {load} ", ""),
    "trailing separator": (NAMES, ROW + ",", ""),
    "trailing separator in names": (NAMES + ",", ROW, ""),
    "separator declared": ("sep=;\ndate;temp;load", "{date};{temp};{load}", ""),
    "title": ("Plant 7, first quarter of 2024\n" + NAMES, ROW, ""),
    "padded title": ("Plant 7,,\n,,\n" + NAMES, ROW, ""),
    "title with an open quote": ('5" pipe\n\n' + NAMES, ROW, ""),
    "details": ("Station,North\nRate,256\nExported,2024-03-01\n" + NAMES, ROW, ""),
    "padded details": ("Latitude,52.5,\n2024-03-01,,\n,,\n" + NAMES, ROW, ""),
    "table of details": ("lat,lon,height\n52.5,13.4,38\n\n" + NAMES, ROW, ""),
    "many details": ("".join(f"key {n},{n}\n" for n in range(90)) + NAMES, ROW, ""),
    "comments": ("# Plant 7\n# 1, 2, 3\n" + NAMES + "\n# from the logger", ROW, "# end 1"),
    "commented names": ("# Plant 7\n# date,temp,load", ROW, ""),
    "commented aligned names": ("# Plant 7\n# date temp load", "{date} {temp} {load}", ""),
    "units": (NAMES + "\n,°C,kW", ROW, ""),
    "units with digits": (NAMES + "\nyyyy-mm-dd,m/s2,m3", ROW, ""),
    "groups": (",inside,grid\n" + NAMES, ROW, ""),
    "logger": ('"TOA5","North","CR1000","1234"\n' + NAMES + "\nTS,Deg C,kW\n,Avg,Smp", ROW, ""),
    "blank line below names": (NAMES + "\n", ROW, ""),
    "double spaced": (NAMES + "\n", ROW + "\n", ""),
    "empty rows": (NAMES + "\n,,", ROW + "\n,,", ",,"),
    "note beside the table": (NAMES + ",note", ROW + ",", ",,,checked\n,,,twice"),
    "row numbers last": (NAMES + ",", ROW + ",{n}", ""),
    "total": (NAMES, ROW, "Total,200.5,40000"),
    "statistics": (NAMES, ROW, "\nMean,5,1000\nStd. dev.,8,30\n\nSource: the plant, 2024"),
    "note": (NAMES, ROW, "Downloaded on 1 March 2024"),
    "fence": ("```csv\n" + NAMES, ROW, "```"),
    "date last": ("temp,load,date", "{temp},{load},{date}", ""),
    "row numbers": ("No.," + NAMES, "{n}," + ROW, ""),
    "row numbers by any name": ("Messung," + NAMES, "{n}," + ROW, ""),
    "row numbers under a hash": ("#," + NAMES, "{n}," + ROW, ""),
    "R's row names": ('"date" "temp" "load"', '"{n}" {date} {temp} {load}', ""),
    "label and subject": (NAMES + ",label,subject", ROW + ",1,17", ""),
    "notes over two lines": (NAMES + ",note", ROW + ',"fine;\nno rain, {n}"', ""),
    "notes with separators": (NAMES + ",note", ROW + ',"a;b|c"', ""),
    "notes with a bare semicolon": (NAMES + ",note", ROW + ",dry; calm", ""),
    "empty notes left off": (NAMES + ",note", ROW, ""),
}


SHORT = [
    form
    for form in DATED
    if form not in ("row numbers by any name", "many details", "row numbers last")
]


@pytest.mark.parametrize(("form", "length"), [*product(DATED, [40]), *product(SHORT, [3])])
def test_dated_layouts_read_alike(form, length, plant, saved):
    head, row, foot = DATED[form]
    plant = plant.iloc[:length]
    text = "\n".join([head, *lines_of(plant, row), foot])
    frame = tv.read(saved(text.replace("\n", "\r\n") if length == 3 else text))
    pd.testing.assert_frame_equal(frame, plant, check_freq=False, check_names=False)


UNDATED = {
    "no names": ("", "{temp},{load}"),
    "numbered names": ("0,1", "{temp},{load}"),
    "numbered names and index": (",0,1", "{n},{temp},{load}"),
    "title but no names": ("Plant readings of the year\n", "{temp} {load}"),
    "details but no names": ("Rate,256", "{n},{temp},{load}"),
    "counter but no names": ("", "{n} {temp} {load}"),
    "numbers as names": ("time,400,410.5", "{n},{temp},{load}"),
    "years as names": ("x,2020", "{temp},{load}"),
    "names with spaces": ("air temp   grid load", "{temp}   {load}"),
    "printed frame": ("     temp   load", "{n}   {temp}   {load}"),
    "units": ("temp,load\ndegC,kW", "{temp},{load}"),
    "units after spaces": ("Time (s) temp (K) load", "{n}.5 {temp} {load}"),
    "commented names and units": ("#time temp load\n#s degC kW", "{n}.5 {temp} {load}"),
    "dates as digits": ("STAMP,temp,load", "{packed},{temp},{load}"),
    "Unix time by any name": ("created,temp,load", "17040672{n:02},{temp},{load}"),
    "seconds": ("Time (s),temp,load", "{n}.5,{temp},{load}"),
}


@pytest.mark.parametrize("form", UNDATED)
def test_undated_layouts_read_alike(form, plant, saved):
    head, row = UNDATED[form]
    frame = tv.read(saved("\n".join([head, *lines_of(plant, row)]).lstrip("\n")))
    np.testing.assert_array_equal(frame, plant)


@pytest.mark.parametrize(
    "text",
    [
        "1.5\n2\n1000.25\n",
        "level\n1.5\n2\n1000.25\n\n\n",
        "```csv\nlevel\n1.5\n2\n1000.25\n```\n",
        "water level\n1.5\n2\n1000.25",
        "level\n(m)\n1.5\n2\n1000.25",
        "Gauge at the bridge\nlevel\n1.5\n2\n1000.25",
        "level\n1,5\n2\n1000,25\n",
        'level\n1.5\n2\n"1,000.25"\n',
        "level\n1.5 m\n2 m\n1000.25 m\n",
        "level\r\r\n1.5\r\r\n2\r\r\n1000.25\r\r\n",
    ],
)
def test_a_single_column(text, saved):
    assert tv.read(saved(text)).to_numpy().tolist() == [[1.5], [2], [1000.25]]


ENCODED = {
    "utf-8-sig": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "cp1252": lambda text: text.encode("cp1252"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zstd": lambda text: pa.compress(text.encode(), "zstd", asbytes=True),
    "zip": zipped,
}


@pytest.mark.parametrize("form", ENCODED)
def test_encodings_and_compression(form, plant, saved):
    text = "\n".join(["date,Température °C,µV", *lines_of(plant, "{date},{temp},€{load}")])
    frame = tv.read(saved(ENCODED[form](text)))
    assert list(frame) == ["Température °C", "µV"]
    np.testing.assert_array_equal(frame, plant)


def test_another_encoding_can_be_named(saved):
    path = saved("время,тепло\n1,2.5\n2,3.5\n".encode("cp1251"))
    assert list(tv.read(path, encoding="cp1251")) == ["тепло"]


def test_repeated_names_take_their_group(saved):
    text = "Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n2024-01-01,1,2,3,4\n"
    assert list(tv.read(saved(text))) == ["Close_A", "Close_B", "Open_A", "Open_B"]
    text = ",left,,right,\ntime,x,y,x,y\n0,1,2,3,4\n1,5,6,7,8\n"
    assert list(tv.read(saved(text))) == ["left_x", "left_y", "right_x", "right_y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "line 3 has 3 cells"),
        ("a b\n1 2\n3\n6 7\n8 9\n", "line 3 has 1 cells"),
        ("a,b\n1,2\n3\n6,7\n", "column 'b', line 3"),
        ("a,b\n1,2\n6,7\n3", "column 'b', line 4"),
        ("a,b\n1,2\n,\n6,7\n", "column 'a', line 3"),
        ("a,b\n,\n1,2\n6,7\n", "column 'a', line 2"),
        ("a,b\nNaN,NaN\n1,2\n6,7\n", "column 'a', line 2"),
        ("a\n1\n\n2\n", "column 'a', line 3"),
        ('a\n""\n1\n2\n', "column 'a', line 2"),
        ('a\n1\n2\n""\n', "column 'a', line 4"),
        ("a,b\n\n1,2\n# note\n\n3,x\n5,6\n", "'x' in column 'b', line 6"),
        ('a,b,c\n1,2,"x\ny"\n3,?,z\n5,6,z\n', "column 'b', line 4"),
        ("a,b\noops,2\n3,4\n5,6\n", "'oops' in column 'a', line 2"),
        ("a,b\n3,4\n5,6\n7,8\noops,2\n", "'oops' in column 'a', line 5"),
        ("a\nerror\n3\n5\n", "'error' in column 'a', line 2"),
        ("heart rate\nerror\n3\n5\n", "'error' in column 'heart rate', line 2"),
        ("site,level\nA,error\nA,3\nA,5\n", "'error' in column 'level', line 2"),
        ("a\n3\n5\nerror\n", "'error' in column 'a', line 4"),
        ("1.5x,2.5\n3.5,4.5\n5.5,6.5\n7.5,1.5\n", "'1.5x' in column 1, line 1"),
        ("a,b\n1,2\n3,4\na,b\n5,6\n", "line 4"),
        ('a,b,c\n1,2,x\n3,4,"5 inch\n5,6,y\n7,8,z\n', "quote on line 3"),
        ("date,a\n2024-01-01,1,5\n2024-01-02,2,5\n", "decimal="),
        ("0\n0.5\n1.5\n", "header=1"),
        ("101,205\n" + "1.5,2.5\n" * 12, "header=1"),
        ("id,1990,1991,1992\nx,1.5,2.5,0.5\ny,3.5,0.5,1.5\n", "rows='cases'"),
        ("id,2024-01,2024-02,2024-03\nx,1,7,0\ny,3,0,1\n", "rows='cases'"),
        ("epoch,time,x\n0,0,1.5\n0,1,2\n0,2,1\n1,0,4\n1,1,2\n1,2,3\n", "id='epoch'"),
        ("a,b\n1,2\n3,4\nNA,NA\n", "column 'a', line 4"),
        ("a,a\n1,2\n4,3\n", "two channels are named 'a'"),
        ("a,b\nx,y\nz,w\n", "no rows of numbers"),
        ("\0\1\2\3" * 9 + "\0", "encoding="),
    ],
)
def test_what_is_wrong_is_named(text, message, saved):
    with pytest.raises(ValueError, match=message):
        tv.read(saved(text))


def test_the_header_and_separator_can_be_named(saved):
    assert tv.read(saved("7,8\n1,2\n4,3\n"), header=1).to_dict("list") == {"7": [1, 4], "8": [2, 3]}
    assert tv.read(saved("0\n0.5\n1.5\n"), header=0)["ch0"].tolist() == [0, 0.5, 1.5]
    assert len(tv.read(saved("NA,2\n3,1\n4,7\n"), header=0, missing="keep")) == 3
    assert tv.read(saved("a~b\n1~2\n4~3\n"), separator="~")["b"].tolist() == [2, 3]
    assert tv.read(saved("1,5\n2,5\n"), decimal=",")["ch0"].tolist() == [1.5, 2.5]


@pytest.mark.parametrize(
    "text",
    [
        "1,5 2,25\n3,5 0,5\n",
        "0,1,2\n1.5,2.25,7\n3.5,0.5,7\n",
        "day          a    b\n9 May 2024   1.5  2.25\n10 May 2024  3.5  0.5\n",
    ],
)
def test_cells_that_could_be_split_otherwise(text, saved):
    assert tv.read(saved(text)).to_numpy()[:, :2].tolist() == [[1.5, 2.25], [3.5, 0.5]]


def test_an_accent_far_down_a_file(saved):
    text = "t,v,place\n" + "".join(f"{n},1.5,Rome\n" for n in range(9000)) + "9000,2.5,Zürich\n"
    for encoding in ("utf-8-sig", "cp1252", "utf-16"):
        assert tv.read(saved(text.encode(encoding)))["v"].iloc[-2:].tolist() == [1.5, 2.5]


def test_a_row_of_empty_cells_is_filled_in_its_place(saved):
    frame = tv.read(saved("a,b\n1,8\n,\n5,2\n"), missing="interpolate")
    assert frame.to_numpy().tolist() == [[1, 8], [3, 5], [5, 2]]


def test_lines_are_counted_in_a_long_file(saved):
    rows = [f"{n},{n % 7}.5" for n in range(150_000)]
    rows[140_000] = "140000,x"
    with pytest.raises(ValueError, match="line 140004"):
        tv.read(saved("\n".join(["Title", "", "t,v", *rows])))
