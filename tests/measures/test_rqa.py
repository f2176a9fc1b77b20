import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pyunicorn.timeseries import CrossRecurrencePlot, JointRecurrencePlot, RecurrencePlot

import tsvista as tv
from tests.naive import states as naive
from tests.shapes import PAIRS, pair
from tsvista.series.states import radii
from tsvista.series.states.rules import METRICS

UNICORN_NAMES = {
    "recurrence_rate": "recurrence_rate",
    "determinism": "determinism",
    "mean_diagonal": "average_diaglength",
    "longest_diagonal": "max_diaglength",
    "diagonal_entropy": "diag_entropy",
    "laminarity": "laminarity",
    "trapping_time": "trapping_time",
    "longest_vertical": "max_vertlength",
    "vertical_entropy": "vert_entropy",
}


def settings(shape, rng, count=12):
    """Series with about a whole number of words of states, and options of every kind."""

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    for _ in range(count):
        space = {"dimension": pick(1, 2, 4), "time_delay": pick(1, 3), "metric": pick(*METRICS)}
        rule = {
            "threshold": pick("point", "point", "distance", 0.3, 1),
            "percentage": pick(0, 1, 5, 50, 100, rng.uniform(0, 100)),
        }
        lines = {
            "theiler": pick(0, 1, 2, 7, 70, 10**30),
            "min_diagonal": pick(1, 2, 3),
            "min_vertical": pick(1, 2, 5),
        }
        span = (space["dimension"] - 1) * space["time_delay"]
        x, y = pair(shape, span + pick(1, 2, 3, 20, 63, 64, 65, 128, 150), rng)
        yield x, y, np.resize(y, span + pick(1, 30, 64, 140)), space, rule, lines


def assert_measures(measures, expected, tolerance=1e-12):
    assert_allclose(measures[list(expected)], list(expected.values()), tolerance, tolerance)


@pytest.mark.parametrize("shape", PAIRS)
def test_measures_are_those_of_the_whole_matrix(shape, rng):
    for x, y, uneven, space, rule, lines in settings(shape, rng):
        options = space | rule | lines
        for other, measures in [
            (x, tv.rqa(x, **options)),
            (uneven, tv.cross_rqa(x, uneven, **options)),
        ]:
            table = naive.distances(x, other, **space)
            assert_measures(measures, naive.rqa(naive.recurrences(table, **rule), **lines))
            assert measures["threshold"] == pytest.approx(naive.radius(table, **rule), rel=1e-14)
        a, b = (naive.recurrences(naive.distances(it, it, **space), **rule) for it in (x, y))
        assert_measures(tv.joint_rqa({"x": x, "y": y}, **options), naive.rqa(a & b, **lines))


@pytest.mark.parametrize("shape", PAIRS)
def test_the_plots_and_the_network_have_the_same_cells(shape, rng):
    for x, y, _, space, rule, _ in settings(shape, rng, 6):
        plot = tv.recurrence_plot(x, **space, **rule)
        assert_measures(tv.rqa(x, **space, **rule), naive.rqa(plot > 0))
        network = tv.recurrence_network(x, **space, **rule)
        assert_array_equal(network.adjacency().toarray() + np.eye(len(plot)), plot)
        cross = tv.cross_recurrence_plot(x, y, **space, **rule)
        assert_measures(tv.cross_rqa(x, y, **space, **rule), naive.rqa(cross > 0, theiler=0))


@pytest.mark.parametrize("shape", PAIRS)
def test_a_percentile_is_exact_when_few_of_the_distances_can_be_held(shape, rng, monkeypatch):
    monkeypatch.setattr(radii, "_MOST_KEYS", 128)
    x, y = pair(shape, 300, rng)
    own, cross = naive.distances(x, x, 2), naive.distances(x, y, 2)
    between_ties = 100 * ((own == 0).sum() - 0.5) / own.size
    for percentage in [0.4, 5, 99.99, between_ties, *rng.uniform(0, 100, 10)]:
        found = tv.rqa(x, 2, percentage=percentage), tv.cross_rqa(x, y, 2, percentage=percentage)
        expected = [np.percentile(table, percentage) for table in (own, cross)]
        assert_allclose([it["threshold"] for it in found], expected, rtol=1e-14)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("dimension", [1, 3])
def test_measures_equal_pyunicorns(metric, dimension, rng):
    x, y = rng.normal(size=(2, 400)).cumsum(axis=1).astype("float32").astype(float)  # as it rounds
    ours = {"dimension": dimension, "time_delay": 2, "metric": metric}
    theirs = {"dim": dimension, "tau": 2, "metric": metric.replace("chebyshev", "supremum")}

    def measures(plot):
        return {name: getattr(plot, method)() for name, method in UNICORN_NAMES.items()}

    fixed = RecurrencePlot(x, threshold=2.5, silence_level=2, **theirs)
    assert_measures(tv.rqa(x, threshold=2.5, **ours), measures(fixed), 1e-8)
    scaled = RecurrencePlot(x, threshold_std=0.3, silence_level=2, **theirs)
    assert_measures(tv.rqa(x, threshold=0.3, standardize=True, **ours), measures(scaled), 1e-8)
    rated = RecurrencePlot(x, recurrence_rate=0.05, silence_level=2, **theirs)
    rate = tv.rqa(x, **ours)["recurrence_rate"]
    assert round((rate - rated.recurrence_rate()) * rated.N**2) in (0, 2)  # we interpolate
    both = {name: (value, value) for name, value in theirs.items()}
    joint = JointRecurrencePlot(x, y, threshold=(2.5, 4), silence_level=2, **both)
    assert_measures(tv.joint_rqa([x, y], threshold=[2.5, 4], **ours), measures(joint), 1e-8)
    cross = CrossRecurrencePlot(x, y[:300], threshold=2.5, silence_level=2, **theirs)
    expected = naive.rqa(cross.recurrence_matrix() > 0, theiler=0)
    assert_measures(tv.cross_rqa(x, y[:300], threshold=2.5, **ours), expected)


def test_a_constant_recurs_everywhere():
    measures = tv.rqa([98.6] * 10)
    expected = {"recurrence_rate": 1, "determinism": 88 / 90, "laminarity": 1, "threshold": 0}
    assert_measures(measures, expected | {"longest_diagonal": 9, "trapping_time": 10})
    assert tv.cross_rqa([98.6] * 10, [0.7] * 7, standardize=True)["recurrence_rate"] == 1


def test_a_distance_equal_to_the_threshold_does_not_recur():
    rates = [tv.rqa([0, 3, 7], 2, threshold=it)["recurrence_rate"] for it in (5, 5 + 1e-15)]
    assert rates == [0.5, 1]


@pytest.mark.parametrize("unit", [2.0**-700, 2.0**700])
@pytest.mark.parametrize("threshold", ["point", "distance", 0.9])
def test_the_unit_does_not_matter(unit, threshold, rng):
    x = rng.normal(size=90)
    scaled = tv.rqa(x * unit, 3, 1, threshold if isinstance(threshold, str) else threshold * unit)
    scaled["threshold"] /= unit
    assert scaled.equals(tv.rqa(x, 3, 1, threshold))
    assert tv.rqa(x * unit, standardize=True).equals(tv.rqa(x, standardize=True))


def test_large_integers_keep_their_distances_across_two_series():
    x, y = np.array([0, 3, 9, 4]), np.array([3, 9, 5])
    assert tv.cross_rqa(x + 2**60, y + 2**60, threshold=1).equals(tv.cross_rqa(x, y, threshold=1))


def test_frames_gaps_and_shares_are_taken(rng):
    frame = pd.DataFrame(rng.normal(size=(60, 3)), columns=list("abc"))
    assert tv.joint_rqa(frame).equals(tv.joint_rqa(frame.to_numpy(), time_axis=0))
    assert tv.rqa(frame["a"], 0.05, 0.1).equals(tv.rqa(frame["a"], 3, 6))
    gappy = frame["a"].mask(frame.index == 7)
    assert tv.rqa(gappy, missing="drop").equals(tv.rqa(gappy.dropna()))
    with pytest.raises(ValueError, match="position 7"):
        tv.rqa(gappy)
    with pytest.raises(ValueError, match="two or more channels"):
        tv.joint_rqa(frame["a"])


@pytest.mark.parametrize(
    "options",
    [
        {"dimension": 4},
        {"time_delay": 0},
        {"threshold": None},
        {"threshold": -1},
        {"threshold": np.nan},
        {"percentage": 101},
        {"metric": "supremum"},
        {"theiler": -1},
        {"min_diagonal": 0},
        {"min_vertical": 1.5},
        {"standardize": "no"},
    ],
)
def test_bad_options_are_named(options):
    x = [1, 2, 3]
    for function, *series in [(tv.rqa, x), (tv.cross_rqa, x * 2, x), (tv.joint_rqa, [x, x])]:
        with pytest.raises(ValueError, match=next(iter(options))):
            function(*series, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals")
def test_ctrl_c_stops_a_long_series():
    program = """if True:
        import signal, numpy as np, tsvista as tv
        signal.signal(signal.SIGINT, signal.default_int_handler)
        x = np.random.default_rng(0).normal(size=2_000_000)
        for call, threshold in [(tv.rqa, "point"), (tv.rqa, 1), (tv.recurrence_network, 1e-9)]:
            call(x[:9], threshold=threshold)
            try:
                print(flush=True)
                call(x, threshold=threshold)
            except KeyboardInterrupt:
                print("stopped", flush=True)
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        try:
            for _ in range(3):
                child.stdout.readline()
                time.sleep(0.4)
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline() == b"stopped\n"
            assert child.wait(30) == 0  # it waits for any kernel that is still running
        finally:
            child.kill()
