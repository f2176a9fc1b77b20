"""Long tables, folders, arrays, and the archives' formats."""

import pickle

import numpy as np
import pandas as pd
import pytest

import tsvista as tv
from tsvista.io.cases import read_cases
from tsvista.io.options import ReadOptions
from tsvista.io.sources import find_sources


def arrays_of(cases):
    return [frame.to_numpy().T.tolist() for frame in cases.values()]


@pytest.fixture
def cube(rng):
    return rng.normal(size=(4, 2, 12)).round(3)


@pytest.fixture
def long(cube):
    index = pd.MultiIndex.from_product([["007", "7", "c", "d"], ["x", "y"], range(12)])
    table = pd.DataFrame({"value": cube.ravel()}, index).reset_index(names=["who", "axis", "t"])
    return table.assign(kind=np.where(table["who"] > "8", "run", "walk"))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_shuffled_long_table(long, cube, tmp_path, suffix):
    path = tmp_path / f"long.{suffix}"
    getattr(long.sample(frac=1, random_state=0), f"to_{suffix}")(path)
    cases, labels = tv.read_collection(path, id="who", channel="axis", label="kind")
    assert dict(zip(cases, labels, strict=True)) == {
        "007": "walk", "7": "walk", "c": "run", "d": "run"
    }  # fmt: skip
    for name, expected in zip(["007", "7", "c", "d"], cube, strict=True):
        np.testing.assert_array_equal(cases[name][["x", "y"]].T, expected)


def test_a_long_table_without_time_and_with_two_ids(long, cube, saved):
    path = saved(long.drop(columns="t").to_csv(index=False))
    assert arrays_of(tv.read_collection(path, id="who", channel="axis")[0]) == cube.tolist()
    cases, _ = tv.read_collection(path, id=["who", "axis"])
    assert list(cases)[:3] == ["007/x", "007/y", "7/x"]
    assert arrays_of(cases) == cube.reshape(8, 1, 12).tolist()


def test_faults_of_a_long_table_are_named(long, saved):
    keys = {"id": "who", "channel": "axis"}
    with pytest.raises(ValueError, match=r"case '007'.*channel 'x', which has no row for 3"):
        tv.read_collection(saved(long.drop(index=3).to_csv(index=False)), **keys)
    path = saved(long.to_csv(index=False))
    with pytest.raises(ValueError, match="channel='axis'"):
        tv.read_collection(path, id="who")
    with pytest.raises(ValueError, match="several labels"):
        tv.read_collection(path, label="t", time="none", **keys)
    with pytest.raises(ValueError, match="read_collection"):
        tv.read(path, **keys)
    with pytest.raises(ValueError, match="'whom' is not a column; there are 'who'"):
        tv.read_collection(path, id="whom")


def test_subjects_are_not_joined_unasked(saved):
    path = saved("subject,x\n1,0.5\n1,0.7\n2,0.1\n2,0.9\n")
    with pytest.raises(ValueError, match="id='subject'"):
        tv.read(path)
    assert tv.read(path, exclude="subject").shape == (4, 1)


def test_columns_are_chosen_by_name_or_number(saved):
    path = saved('time,a,"b,c",d\n1,2,3,oops\n2,5,4,1\n3,1,1,2\n')
    assert list(tv.read(path, columns=["b,c", "A"])) == ["b,c", "a"]
    assert list(tv.read(path, columns="2,1")) == ["a", "time"]
    assert list(tv.read(path, exclude="d")) == ["a", "b,c"]


def test_a_folder_of_classes(saved, tmp_path):
    for name in ["walk/r10.csv", "walk/r2.CSV", "run/r2.txt", "run/.hidden.csv", "README.txt"]:
        saved("b,a\n1,2\n4,3\n" if "10" in name else "a,b\n2,1\n3,4\n", f"all/{name}")
    saved(b"\x89PNG", "all/walk/plot.png")
    (tmp_path / "all/walk/loop").symlink_to(tmp_path / "all")
    cases, labels = tv.read_collection(tmp_path / "all")
    assert list(cases) == ["run/r2", "walk/r2", "walk/r10"]
    assert labels.tolist() == ["run", "walk", "walk"]
    assert arrays_of(cases) == [[[2, 3], [1, 4]]] * 3
    assert tv.read_collection(tmp_path / "all/run")[1] is None


def test_sources_have_distinct_names_and_pickle(saved, tmp_path):
    paths = [saved("1\n", name) for name in ["a/x.csv", "b/x.csv", "b/y.csv.gz"]]
    sources = find_sources(paths)
    assert [source.name for source in sources] == ["a/x", "b/x", "y"]
    assert [it.label for it in find_sources([tmp_path / "a", tmp_path / "b"])] == ["a", "b", "b"]
    work = (sources, ReadOptions(na=-200, columns=["a"]))
    assert pickle.loads(pickle.dumps(work)) == work
    with pytest.raises(ValueError, match="twice"):
        find_sources([paths[0], paths[0]])
    with pytest.raises(ValueError, match="no such file"):
        find_sources(tmp_path / "absent.csv")


def test_gaps_can_be_left_for_the_caller(saved):
    (source,) = find_sources(saved("a\n1\nNA\n3\n"))
    options = ReadOptions(missing="interpolate", transform="diff")
    (case,) = read_cases(source, options, clean=False)
    np.testing.assert_array_equal(case.data.values, [[1, np.nan, 3]])
    with pytest.raises(ValueError, match="line 3"):
        list(read_cases(source, ReadOptions(), clean=False))


def test_arrays(cube, tmp_path):
    def read(array, reader=tv.read_collection, **options):
        np.save(tmp_path / "a.npy", array)
        return reader(tmp_path / "a.npy", **options)

    assert arrays_of(read(cube)[0]) == cube.tolist()
    assert arrays_of(read(cube.astype(">f4"))[0]) == cube.tolist()
    assert arrays_of(read(cube.transpose(0, 2, 1), rows="time")[0]) == cube.tolist()
    assert arrays_of(read(cube, columns="ch1")[0]) == cube[:, 1:].tolist()
    assert arrays_of(read(cube[:, 0])[0]) == cube[:, :1].tolist()
    for series in (cube[0], cube[0].T):
        np.testing.assert_array_equal(read(series, tv.read).T, cube[0])
    records = np.array([(2, 0.5), (1, 1.5)], [("time", int), ("x", float)])
    assert read(records, tv.read)["x"].tolist() == [1.5, 0.5]
    with pytest.raises(ValueError, match="rows='time'"):
        read(np.ones((2, 100, 3)))


def test_a_large_array_is_read_in_blocks(rng, tmp_path):
    values = rng.normal(size=(5, 1, 500_000))
    np.save(tmp_path / "a.npy", values)
    cases = read_cases(find_sources(tmp_path / "a.npy")[0], ReadOptions())
    np.testing.assert_array_equal([case.data.values for case in cases], values)


def test_npz(cube, tmp_path):
    path = tmp_path / "a.npz"
    np.savez(path, X_train=cube[:3], y_train=["a", "b", "a"], X_test=cube[3:], y_test=["c"], fs=9)
    cases, labels = tv.read_collection(path)
    assert (arrays_of(cases), "".join(labels)) == (cube.tolist(), "abac")
    assert tv.read_collection(path, sheet="X_test")[1].tolist() == ["c"]
    np.savez(path, t=np.arange(12), x=cube[0, 0], y=cube[0, 1], rate=256)
    np.testing.assert_array_equal(tv.read(path).T, cube[0])
    np.savez(path, left=cube, right=cube)
    with pytest.raises(ValueError, match="sheet= can be 'left', 'right'"):
        tv.read_collection(path)
    np.savez(path, X=cube, y=[1, 2])
    with pytest.raises(ValueError, match="4 cases"):
        tv.read_collection(path)


class Witness:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled(tmp_path, saved):
    objects = np.array([Witness(tmp_path / "unpickled")])
    np.save(tmp_path / "a.npy", objects)
    np.savez(tmp_path / "a.npz", X=objects)
    for path in (tmp_path / "a.npy", tmp_path / "a.npz", saved(pickle.dumps(objects), "b.npy")):
        with pytest.raises(ValueError, match=path.name):
            tv.read(path)
    assert not (tmp_path / "unpickled").exists()


TS = "# About\n@problemName P\n@classLabel true up Down\n@data\n1,2,3:4,5,6:up\n3,1:2,0.5:Down\n"
ARFF = (
    "% About\n@relation p\n@attribute r relational\n@attribute a numeric\n@attribute b numeric\n"
    "@attribute c numeric\n@end r\n@attribute kind {up,Down}\n@data\n"
    "'1,2,3\\n4,5,6',up\n\"3,1,?\\n2,0.5,?\",'Down'\n"
)
STAMPED = (
    "@problemName P\n@timeStamps true\n@classLabel true up Down\n@data\n"
    "(9,2),(8,1),(10,3):(8,4),(9,5),(10,6):up\n"
    "(2024-01-01 00:00:00,3),(2024-01-01 00:00:01,1):"
    "(2024-01-01 00:00:00,2),(2024-01-01 00:00:01,0.5):Down\n"
)


@pytest.mark.parametrize("text", [TS, ARFF, STAMPED, TS.replace(",", ", ").replace("\n", " \r\n")])
def test_archive_formats(text, saved):
    cases, labels = tv.read_collection(saved(text, "any.txt"))
    assert arrays_of(cases) == [[[1, 2, 3], [4, 5, 6]], [[3, 1], [2, 0.5]]]
    assert labels.tolist() == ["up", "Down"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TS.replace("5,6", "?,6"), "channel 'ch1', line 5, step 1.*missing="),
        (TS.replace("5,6", "x,6"), "line 5.*'x'"),
        (TS.replace("5,6", "5"), "line 5 have from 2 to 3"),
        (TS.replace(":Down\n", ""), "line 6 ends in"),
        (TS.replace(":2,0.5", ""), "1 channel"),
        (TS.replace("@data", ""), "@data"),
        (ARFF.replace(",up\n", "\n"), "line 10 has 1 cells"),
        (STAMPED.replace("(8,4)", "(7,4)"), "line 5.*times"),
    ],
)
def test_faults_in_archives_are_named(text, message, saved):
    with pytest.raises(ValueError, match=message):
        tv.read_collection(saved(text, "a.ts"))


def test_cases_in_rows(saved):
    flat = "@relation p\n@attribute a real\n@attribute b real\n@attribute target {1,-1}\n@data\n"
    for path, options in [
        (saved("1\t0.5\t2.5\n-1\t3.5\tNaN\n", "P_TRAIN.tsv"), {}),
        (saved("  1.0e+00  0.5  2.5\n -1.0e+00  3.5  NaN\n", "P_TEST.txt"), {}),
        (saved(flat + "0.5,2.5,1\n3.5,?,-1\n", "p.arff"), {}),
        (saved("id,t0,t1,class\na,0.5,2.5,1\nb,3.5,,-1\n"), {"rows": "cases"}),
    ]:
        cases, labels = tv.read_collection(path, **options)
        assert (arrays_of(cases), labels.tolist()) == ([[[0.5, 2.5]], [[3.5]]], ["1", "-1"])


def test_channels_in_rows(saved):
    frame = tv.read(saved("Fz,1,2,3\nCz,6,5,4\n"), rows="channels")
    assert frame.to_dict("list") == {"Fz": [1, 2, 3], "Cz": [6, 5, 4]}


@pytest.mark.parametrize(
    ("cell", "options"), [("5", {"transform": "diff"}), ("", {"missing": "drop"})]
)
def test_a_label_that_changes_is_refused_when_rows_are_cut_too(cell, options, saved):
    path = saved(f"who,stage,v\na,x,3\na,x,1\na,y,{cell}\na,y,2\na,y,7\n")
    with pytest.raises(ValueError, match="several labels"):
        tv.read_collection(path, id="who", label="stage", **options)


def test_rows_with_every_column_excluded_are_refused(saved):
    with pytest.raises(ValueError, match="not rows of numbers"):
        tv.read_collection(saved("a,b,c\n3,1,2\n5,9,4\n"), rows="cases", exclude="*")
