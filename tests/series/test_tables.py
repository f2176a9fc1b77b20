"""One set of rules decides what a table's columns are, whatever form the table comes in."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tsvista as tv
from tests.advice import followed, ways_in

N = 48
RNG = np.random.default_rng(3)
X, Y = RNG.normal(size=(2, N)).round(3)
DAYS = pd.date_range("2021-11-20", periods=N, unit="us")
HOURS = pd.date_range("2021-12-31", periods=N, freq="h", unit="us")
MONTHS = pd.date_range("2001-01-01", periods=N, freq="MS")
STEPS = np.arange(N)

CLOCKS = {
    "dates": {"when": DAYS},
    "dates as text": {"when": DAYS.strftime("%d/%m/%Y")},
    "zoned dates": {"when": HOURS.tz_localize("Asia/Tokyo")},
    "date and hour": {"date": HOURS.normalize(), "hour": HOURS.hour},
    "date and time": {"Date": HOURS.strftime("%Y-%m-%d"), "Time": HOURS.strftime("%H:%M")},
    "dates, and their parts": {
        "date": DAYS,
        "year": DAYS.year,
        "month": DAYS.month,
        "day": DAYS.day,
    },
    "dates, and a counter": {"No": STEPS + 1, "when": DAYS},
    "year and month": {"year": MONTHS.year, "month": MONTHS.month},
    "year and month by any name": {"a": MONTHS.year, "b": MONTHS.month},
    "decimal years": {"year.fraction": (2003 + STEPS / 12).round(2)},
    "years": {"Year": 1950 + STEPS},
    "days": {"day": STEPS + 1},
    "seconds": {"Time (s)": STEPS / 8},
    "uneven seconds": {"time": RNG.exponential(size=N).cumsum().round(4)},
    "timer": {"timer": (STEPS * 7.8127).round(4)},
    "Unix time": {"ts": 1_700_000_000 + STEPS * 60 + RNG.integers(0, 9, N)},
    "durations": {"elapsed": pd.to_timedelta(STEPS * 90, "s")},
    "a counter": {"No.": STEPS + 1},
    "samples": {"sample": STEPS},
    "ages": {"Age (yr BP)": 9000 - STEPS * 12.5},
}
BYSTANDERS = {
    "nothing": {},
    "text": {"site": ["North"] * N},
    "a constant label": {"label": [1] * N},
    "a flag": {"anomaly": RNG.integers(0, 2, N)},
    "truth values": {"checked": X > 0},
    "an empty column": {"spare": [np.nan] * N},
}


def outcome(call):
    """The features, or the first advice of the refusal."""
    try:
        return call().tolist()
    except ValueError as error:
        return ways_in(str(error))[0]


def forms_of(frame, folder):
    frame.to_csv(folder / "t.csv", index=False)
    frame.to_parquet(folder / "t.parquet", index=False)
    return {
        "csv": lambda: tv.feature_vector(tv.read(folder / "t.csv")),
        "parquet": lambda: tv.feature_vector(tv.read(folder / "t.parquet")),
        "pandas": lambda: tv.feature_vector(frame),
        "pandas from csv": lambda: tv.feature_vector(pd.read_csv(folder / "t.csv")),
        "polars": lambda: tv.feature_vector(pl.from_pandas(frame)),
    }


@pytest.mark.parametrize("clock", CLOCKS)
@settings(max_examples=6)
@given(
    bystander=st.sampled_from(list(BYSTANDERS)),
    order=st.sampled_from([STEPS, STEPS[::-1], np.roll(STEPS, 9)])
    | st.integers(0, 99).map(lambda seed: np.random.default_rng(seed).permutation(N)),
    fault=st.sampled_from([None, None, "repeat", "marker"]),
)
@example(bystander="nothing", order=np.roll(STEPS, 9), fault="repeat")
def test_every_form_and_order_gives_one_result(clock, bystander, order, fault, tmp_path_factory):
    frame = pd.DataFrame({**CLOCKS[clock], "x": X, **BYSTANDERS[bystander], "y": Y})
    frame.loc[7, "y"] = -9999 if fault == "marker" else Y[7]
    frame = frame.iloc[np.r_[order, order[-1]] if fault == "repeat" else order]
    forms = forms_of(frame.reset_index(drop=True), tmp_path_factory.mktemp("forms"))
    found = {name: outcome(call) for name, call in forms.items()}
    expected = {
        None: tv.feature_vector([X, Y]).tolist(),
        "marker": {"na": -9999, "missing": "interpolate"},
    }
    assert found == dict.fromkeys(forms, expected.get(fault, found["csv"]))
    assert fault != "repeat" or isinstance(found["csv"], dict) or clock == "a counter"


@pytest.fixture(params=["frame", "csv", "parquet"])
def read(request, tmp_path):
    """`tv.read` of a table with these columns, in each form."""

    def call(columns, reader=tv.read, /, **options):
        frame, path = pd.DataFrame(columns), tmp_path / f"t.{request.param}"
        if request.param != "frame":
            getattr(frame, f"to_{request.param}")(path, index=False)
        return reader(frame if request.param == "frame" else path, **options)

    return call


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("day", RNG.integers(1, 32, N)),
        ("hour", RNG.integers(0, 24, N)),
        ("year", RNG.integers(0, 90, N)),
        ("Time (ms)", RNG.integers(300, 400, N)),
        ("Time (ms)", RNG.lognormal(6, 1, N).round(1)),
        ("anomaly", RNG.integers(-80, 80, N)),
        ("age", RNG.integers(18, 90, N)),
    ],
)
@pytest.mark.parametrize("clock", [{}, {"date": DAYS}])
def test_a_name_alone_removes_no_channel(read, clock, name, values):
    frame = read({**clock, name: values, "x": X})
    assert frame.to_dict("list") == {name: values.tolist(), "x": X.tolist()}


def test_laps_are_measured_and_not_sorted_by(read):
    laps = RNG.normal(90, 3, N).round(1)
    frame = read({"lap": pd.to_timedelta((laps * 1000).round(), "ms"), "x": X})
    assert frame.to_dict("list") == {"lap": laps.tolist(), "x": X.tolist()}


@pytest.mark.parametrize(
    "columns",
    [
        {"nr": STEPS % 16, "x": X},
        {"x": X, "packet": (STEPS + 5) % 16},
        {"wavelength": 400 + 2.5 * STEPS, "x": X},
        {"Messung": STEPS + 100, "x": X},
        {"Depth": RNG.random(N).cumsum(), "Age (ka BP)": -np.sort(-RNG.random(N)), "x": X},
    ],
)
def test_counters_and_axes_are_no_channels(read, columns):
    assert read(columns).to_dict("list") == {"x": X.tolist()}


def test_what_was_read_is_never_guessed_at_again(read):
    columns = {"cpu_time": RNG.random(N).cumsum(), "hour": STEPS % 24, "x": np.r_[X[1:], -999]}
    frame = read(columns, columns=list(columns), not_na=-999)
    expected = tv.feature_vector(frame.to_numpy().T).tolist()
    assert tv.feature_vector(frame).tolist() == expected
    assert tv.feature_vector(frame.assign(date=DAYS)[::-1]).tolist() == expected
    assert tv.multiplex((2 * frame).iloc[5:, :2]).layers == ("cpu_time", "hour")


@pytest.mark.parametrize("index", [DAYS, DAYS.to_period(), DAYS.strftime("%Y-%m-%d"), STEPS / 4])
def test_an_index_is_put_in_order_at_every_door(index):
    frame = pd.DataFrame({"x": 5 + X, "y": 5 + Y}, index)
    for mixed in (frame[::-1], frame.sample(frac=1, random_state=0)):
        for door in (
            partial(tv.feature_vector, transform="log_return"),
            partial(tv.rolling_features, window=20, step=9),
            lambda it: tv.feature_table([it, dict(it.items())]),
            lambda it: tv.mhvg(it).whole.degrees,
            lambda it: tv.hvg(it["x"]).degrees,
            lambda it: tv.gaf(it),
            lambda it: tv.mtf(it["x"]),
            lambda it: tv.GramianAngularField().transform([it["x"], it["y"]]),
        ):
            np.testing.assert_array_equal(door(mixed), door(frame))


def test_given_times_belong_to_the_rows_as_they_stand():
    column = pd.Series([3.0, 1, 2, 0], DAYS[:4][::-1])
    assert tv.nvg(column, times=[0, 1, 2, 3]).series.values.tolist() == [[3, 1, 2, 0]]


@pytest.mark.parametrize(
    ("how", "values"),
    [
        ("keep", [1, 0.1, 0.2, 4]),
        ("mean", [1, 0.15, 4]),
        ("first", [1, 0.1, 4]),
        ("last", [1, 0.2, 4]),
    ],
)
def test_repeated_times(read, how, values):
    columns = {"date": DAYS[[0, 1, 1, 2]], "x": [1, 0.1, 0.2, 4]}
    frame = read(columns, repeats=how)
    assert frame["x"].tolist() == values
    expected = tv.feature_vector(values).tolist()
    assert tv.feature_vector(frame).tolist() == expected
    assert tv.feature_vector(pd.DataFrame(columns), repeats=how).tolist() == expected


def test_a_repeated_tick_is_not_blamed_on_the_prices(read):
    columns = {"when": HOURS[np.r_[0:30, 29]], "Open": RNG.permutation(np.arange(31) % 4) + 100}
    frame, options = followed(partial(read, columns))
    assert (options, frame["Open"].tolist()) == ({"repeats": "keep"}, columns["Open"].tolist())


def test_a_bare_age_may_run_either_way(read):
    columns = {"Age": STEPS * 1.5, "x": X}
    frame, options = followed(partial(read, columns))
    assert (options, frame["x"].tolist()) == ({"age": "Age"}, X[::-1].tolist())
    assert tv.feature_vector(frame).equals(tv.feature_vector(pd.DataFrame(columns), age="Age"))
    assert read(columns, time="Age")["x"].tolist() == X.tolist()


UNITS, CYCLES = np.repeat([1, 2, 3], [20, 12, 16]), np.r_[1:21, 1:13, 1:17]


@pytest.mark.parametrize(
    "keys",
    [
        {"unit": UNITS, "cycle": CYCLES},
        {"a": UNITS, "b": CYCLES},
        {"who": UNITS.astype(str).astype(object) + "x", "time": CYCLES / 4},
        {"trial": UNITS, "time": CYCLES + UNITS / 7},
        {"subject": UNITS},
        {"ticker": np.array(list("_ABC"))[UNITS], "date": DAYS[CYCLES]},
    ],
)
def test_separate_series_are_never_joined(read, keys):
    columns = {**keys, "x": X}
    (cases, _), options = followed(partial(read, columns, tv.read_collection))
    expected = np.split(X, [20, 32])
    assert [frame["x"].tolist() for frame in cases.values()] == [it.tolist() for it in expected]
    with pytest.raises(ValueError, match=r"id=.*feature_table"):
        tv.feature_vector(pd.DataFrame(columns))
    table = tv.feature_table(pd.DataFrame(columns), **options)
    np.testing.assert_array_equal(table, tv.feature_table(expected))


def test_uneven_clocks_that_start_again_are_not_woven_together(read):
    columns = {"time": np.concatenate([np.sort(it) for it in RNG.random((2, N // 2))]), "x": X}
    frame, options = followed(partial(read, columns))
    assert (options, frame["x"].tolist()) == ({"time": "none"}, X.tolist())


@pytest.mark.parametrize("names", [None, ["case", "time"], ["instances", "timepoints"]])
def test_a_panel_is_a_collection(names, rng):
    cube = rng.normal(size=(5, 2, 30))
    index = pd.MultiIndex.from_product([range(5), range(30)], names=names)
    panel = pd.DataFrame(cube.transpose(0, 2, 1).reshape(-1, 2), index, ["a", "b"])
    for door in (tv.feature_table, tv.VisibilityFeatures().fit_transform, tv.gaf):
        np.testing.assert_array_equal(door(panel), door(cube))
    np.testing.assert_array_equal(tv.GramianAngularField().fit_transform(panel), tv.gaf(cube))
    with pytest.raises(ValueError, match="feature_table"):
        tv.feature_vector(panel)


def test_time_on_another_axis_is_refused_until_it_is_named(rng):
    cube = rng.normal(size=(4, 3, 30))
    tall = cube.transpose(0, 2, 1)
    for door in (
        tv.feature_table,
        tv.gaf,
        tv.mtf,
        lambda X, **it: tv.VisibilityFeatures(**it).fit_transform(X),
        lambda X, **it: tv.MarkovTransitionField(**it).fit_transform(X),
    ):
        for form in (tall, list(tall), tall.tolist()):
            result, options = followed(partial(door, form))
            assert options == {"time_axis": 1}
            np.testing.assert_array_equal(result, door(cube))
    images, _ = followed(partial(tv.gaf, X[:, np.newaxis]))
    np.testing.assert_array_equal(images, tv.gaf([X]))
    assert tv.feature_table(tall, pairs="none", time_axis=-1).shape == (4, 120)


def test_columns_are_chosen_in_memory_as_in_files():
    frame = pd.DataFrame({"k": STEPS[::-1] ** 2, "x": X, "y": Y})
    expected = tv.feature_vector({"y": Y[::-1]})
    for form in (frame, pl.from_pandas(frame), frame.to_dict("list")):
        assert tv.feature_vector(form, time="k", columns="y").equals(expected)
        assert tv.feature_table([form], time=1, exclude="x").iloc[0].tolist() == expected.tolist()
        assert tv.mhvg(form, exclude="k").layers == ("x", "y")
    np.testing.assert_array_equal(tv.gaf(frame, time="k", columns=["y"]), tv.gaf([Y[::-1]]))
    assert tv.feature_vector([X, Y], columns="ch1").tolist() == tv.feature_vector(Y).tolist()
    numbered = pd.DataFrame(np.c_[X, Y])
    assert tv.feature_vector(numbered, columns=[1]).tolist() == tv.feature_vector(Y).tolist()


def test_dropping_says_how_many_rows_are_left(read):
    columns = {"date": DAYS, "x": X, "y": np.where(STEPS < 10, Y, np.nan)}
    assert "10 of 48 rows left" in read(columns, missing="drop").attrs["summary"]
    with pytest.warns(UserWarning, match="10 of 48 rows left"):
        tv.feature_vector(pd.DataFrame(columns), missing="drop")
    with warnings.catch_warnings(action="error"):
        tv.feature_vector(pd.DataFrame(columns)[:11], missing="drop")


def test_gaps_are_filled_along_time_and_holes_are_named(read):
    columns = {"date": DAYS[[0, 1, 2, 3, 4, 43]], "x": [1, 3, 2, 0, np.nan, 40]}
    frame = read(columns, missing="interpolate")
    assert frame["x"].iloc[4] == 1
    assert "1 hole in time, from 2021-11-24 00:00:00 to 2022-01-02" in frame.attrs["summary"]
