"""A refusal's first advice, followed to the letter, ends in the right series."""

import io
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import tsvista as tv
from tests.advice import followed, followed_flags, ways_in

X, Y = np.random.default_rng(5).normal(20, 3, size=(2, 24)).round(2) + 0.001
X, Y = X.round(3), Y.round(3)


def rows(form, steps=range(24)):
    return "".join(form.format(n=n, d=n + 1, x=X[n], y=Y[n], odd=n % 2) + "\n" for n in steps)


BODY = rows("{n},{x},{y}")
REFUSED = {
    "a second table": "t,x,y\n" + BODY + "\nYearly\nt,x,y\n0,1,2\n1,3,4\n",
    "a second table, at once": "x,y\n" + rows("{x},{y}") + "a,b\n1,2\n3,4\n",
    "a longer and wider table below": "x,y\n"
    + rows("{x},{y}")
    + "\np,q,r,s,u\n"
    + "1.5,2,3,4,5\n" * 60,
    "a start time and a rate": "1612345678.0,1612345678.0\n32.0,32.0\n" + rows("{x},{y}"),
    "a start time": "1612345678.0,1612345678.0\n" + rows("{x},{y}"),
    "a start time and a word": "1612345678.0,IBI\n" + rows("{x},{y}"),
    "a repeated time": "time,x,y\n" + rows("{n},{x},{y}", range(23)) + rows("22,{x},{y}", [23]),
    "names that repeat": "x,y,spare,spare\n" + rows("{x},{y},0,0"),
    "years across": ",".join(["land", *map(str, range(2000, 2024))])
    + "".join(f"\n{name}," + ",".join(map(str, it)) for name, it in [("x", X), ("y", Y)]),
    "years across, newest first": ",".join(["land", "code", *map(str, range(2023, 1999, -1))])
    + "".join(f"\n{name},7," + ",".join(map(str, it[::-1])) for name, it in [("x", X), ("y", Y)]),
    "channels down": "t,sensor,value\n" + rows("{n},x,{x}\n{n},y,{y}"),
    "a column that is mostly gaps": f"t,x,y,z\n0,{X[0]},{Y[0]},1\n"
    + rows("{n},{x},{y},", range(1, 24)),
    "a marker in an added row": "t,x,y\n" + BODY + "24,-32768,-32768\n",
    "a word for a gap": "t,x,y\n" + BODY + "24,20.5,err\n",
    "days or months": "date,x,y\n"
    + "".join(f"0{1 + n // 8}/0{1 + n % 8}/2020 ,{X[n]},{Y[n]}\n" for n in range(24)),
}
READ = {
    "a sentence above": "# These values may change.\n"
    + rows("2001 {d} {x} {y}", range(12))
    + "".join(f"2002 {n - 11} {X[n]} {Y[n]}\n" for n in range(12, 24)),
    "a site above": "Hilltop\n41.2 m\n" + rows("{n} {x} {y}"),
    "widths below the names": "when\tx\ty\n20d\t14n\t14n\n" + rows("2022-05-{d:02}\t{x}\t{y}"),
    "a block of settings": "Samples\t24\t24\nDelta\t0.1\t0.1\nX\tx\ty\tNote\n" + rows("\t{x}\t{y}"),
    "a dead sensor": rows("{x} -99999 {y}"),
    "a legend": "t,x,y\n" + BODY + "\n" + "x2: the air at 2 m (C)\n" * 9,
}


@pytest.mark.parametrize("name", REFUSED | READ)
def test_the_first_advice_ends_in_the_right_series(name, saved, tsvista):
    path = saved((REFUSED | READ)[name])
    frame, options = followed(partial(tv.read, path))
    np.testing.assert_array_equal(frame[:24], np.c_[X, Y])
    assert len(frame) == 24 + ("marker" in name)  # a gap at the end is dropped, not filled
    assert name in REFUSED or not options
    printed = pd.read_csv(io.StringIO(followed_flags(tsvista, "features", path).out))
    np.testing.assert_allclose(printed.filter(like="__").iloc[0], tv.feature_vector(frame))


def test_the_second_table_can_be_had_too(saved):
    path = saved(REFUSED["a second table"])
    with pytest.raises(ValueError, match="another table") as refusal:
        tv.read(path)
    assert tv.read(path, **ways_in(str(refusal.value))[1]).to_dict("list") == {
        "x": [1, 3],
        "y": [2, 4],
    }


def test_any_table_can_be_read_by_saying_where_it_is(saved):
    text = "junk,1\nsubject,k,v\n9,9,9\n" + rows("{odd},{n},{x},{y},more") + "0,0,0\n"
    frame = tv.read(saved(text), header=2, lines=(4, 27), time="k", columns=["v", 4])
    np.testing.assert_array_equal(frame, np.c_[X, Y])
    with pytest.raises(ValueError, match="column 'b', line 5"):
        tv.read(saved("a,b\n0,0\n0,0\n1,2\n3,\n5,6\n"), header=1, lines=(4, None))


def test_thousands_and_millions_as_letters(saved):
    frame = tv.read(saved("p,vol\n1.5,950\n2.5,61.22K\n0.5,1.5M\n3.5,2B\n"))
    assert frame["vol"].tolist() == [950, 61_220, 1_500_000, 2e9]


def test_a_label_that_changes_labels_windows(saved, tsvista):
    path = saved(
        "t,x,pace\n"
        + "".join(f"{n},{X[n]},{'run' if 9 <= n < 18 else 'walk'}\n" for n in range(24))
    )
    assert "pass --window" in tsvista("features", path, "--label", "pace").err
    result = tsvista("features", path, "--label", "pace", "--window", 6, "--step", 6)
    table = pd.read_csv(io.StringIO(result.out))
    assert table[["label", "end"]].to_numpy().tolist() == [["walk", 5], ["run", 17], ["walk", 23]]
    assert "skipped 1 window" in result.err


def test_inspect_says_what_and_why(saved, tsvista):
    result = tsvista(
        "inspect", saved("No,date,x,site\n,,(kW),\n" + rows("{d},2022-05-{d:02},{x},A"))
    )
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert "2 date time it holds a date in each row" in lines
    assert "4 site left out it holds no numbers" in lines
    assert f"x kW {X[0]} {X[-1]} {X.min()} {X.max()}" in lines
    assert "--exclude" in result.out


@pytest.mark.parametrize("name", ["year", None])
def test_a_stored_range_of_years_orders_the_rows(name, tmp_path):
    pd.DataFrame({"x": X[::-1]}, pd.RangeIndex(2023, 1999, -1, name=name)).to_parquet(
        tmp_path / "a.pq"
    )
    assert tv.read(tmp_path / "a.pq")["x"].to_dict() == dict(zip(range(2000, 2024), X, strict=True))


def test_a_partitioned_data_set_is_one_table(tmp_path):
    frame = pd.DataFrame({"date": pd.date_range("2023-12-20", periods=24), "x": X})
    frame.assign(year=frame["date"].dt.year).to_parquet(tmp_path / "in/a", partition_cols=["year"])
    (tmp_path / "in/b.parquet").mkdir()
    for number, part in enumerate(np.split(X, 12)):
        index = pd.Index([0, 1], name="__null_dask_index__")
        pd.DataFrame({"x": part}, index).to_parquet(
            tmp_path / f"in/b.parquet/part.{number}.parquet"
        )
    cases, labels = tv.read_collection(tmp_path / "in")
    assert {name: it.to_dict("list") for name, it in cases.items()} == {
        it: {"x": list(X)} for it in "ab"
    }
    assert labels is None
    assert tv.read(tmp_path / "in/a").shape == (24, 1)


def test_a_workbooks_errors_and_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in [["who", "x", "y"], ["ann", 1, 5], [None, 2, 4], ["bo", 3, 7], [None, 1, 9]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "a.xlsx")
    assert tv.read_collection(tmp_path / "a.xlsx", id="who")[0]["bo"]["y"].tolist() == [7, 9]
    book = openpyxl.Workbook()
    for row in [["x", "y"], [1, 5], ["#N/A", "#N/A"], [3, 7], [1, 9]]:
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    assert followed(partial(tv.read, tmp_path / "b.xlsx"))[0]["y"].tolist() == [5, 6, 7, 9]


STEPS = "".join(f"@attribute t{n} numeric\n" for n in range(3))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (
            f"@relation r\n@attribute nr numeric\n{STEPS}@attribute y real\n@data\n7,3,1,2,9.5\n",
            [9.5],
        ),
        (
            f"@relation r\n{STEPS}@attribute c string %x\n@data %y\n3,1,2,'it\\'s, 5%' % note\n",
            ["it's, 5%"],
        ),
        ("@problemName p\n@classLabel false\n@data\n3,1,2:\n", None),
        ("@problemName p\n@classLabel true slow walk run\n@data\n3,1,2:slow walk\n", ["slow walk"]),
        (
            "@timeStamps true\n@data\n(1/13/2020 9:00,1),(12/31/2019 9:00,3),(1/13/2020 10:00,2)\n",
            None,
        ),
        ("@relation r\n@attribute name string\n@frequency daily\n@data\nT1:3,1,2\n", None),
        (
            "@relation r\n@attribute d date \"MM/dd/yy 'at' H\"\n@attribute x real\n@data\n"
            "'02/01/20 at 1',2\n'01/02/20 at 1',3\n'01/03/20 at 1',1\n",
            None,
        ),
    ],
)
def test_the_archives_formats_by_their_specs(text, labels, saved):
    cases, found = tv.read_collection(saved(text, "a.txt"))
    assert [frame.iloc[:, 0].tolist() for frame in cases.values()] == [[3, 1, 2]]
    assert (found if found is None else found.tolist()) == labels


def test_read_cases_can_be_cross_validated(saved, rng, tmp_path):
    for n in range(12):
        values = rng.normal(size=200).cumsum() if n % 2 else rng.normal(size=200)
        saved("\n".join(map(str, values)), f"in/{n % 2}/r{n}.csv")
    model = make_pipeline(tv.VisibilityFeatures(), RidgeClassifier())
    assert cross_val_score(model, *tv.read_collection(tmp_path / "in"), cv=3).mean() > 0.9
