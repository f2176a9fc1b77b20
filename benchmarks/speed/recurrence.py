"""Recurrences and ordinal patterns beside AccRQA, pyunicorn, antropy and ordpy."""

from functools import partial

import tsvista as tv
from benchmarks.shapes import heartbeats, made, quantised, seasons
from benchmarks.timing import Row, fixed_cost


def noise(t, rng):
    return rng.normal(size=(2, len(t)))


def accrqa(x, dimension, threshold, metric):
    import accrqa as rival

    norm = rival.accrqaDistance("maximal" if metric == "chebyshev" else metric)
    cpu = rival.accrqaCompPlatform("cpu")
    arguments = x, 1, dimension, 2, threshold, norm, True, cpu, False
    return rival.DET(*arguments), rival.LAM(*arguments)


def unicorn(name, *series, dimension, threshold):
    from pyunicorn import timeseries

    rule = {"recurrence_rate": 0.05} if threshold == "point" else {"threshold": threshold}
    options = {"metric": "euclidean", "dim": dimension, "tau": 1, **rule}
    if name == "JointRecurrencePlot":
        options = {option: (value, value) for option, value in options.items()}
    return getattr(timeseries, name)(*series, silence_level=2, **options)


def unicorn_rqa(*series, **options):
    plot = unicorn("Joint" * (len(series) > 1) + "RecurrencePlot", *series, **options)
    names = ["recurrence_rate", "determinism", "average_diaglength", "max_diaglength"]
    names += ["diag_entropy", "laminarity", "trapping_time", "max_vertlength", "vert_entropy"]
    return [getattr(plot, name)() for name in names]


def thresholds(x, dimension, metric="euclidean"):
    """A fixed threshold near a rate of 5%, and that rate itself."""
    near = float(tv.rqa(x[:2000], dimension, metric=metric)["threshold"]) + 1e-9
    return {"fixed threshold": near, "fixed rate": "point"}


def long_rows():
    for shape, length, dimension, metric in [
        (noise, 5000, 1, "euclidean"),
        (noise, 5000, 1, "chebyshev"),
        (noise, 5000, 3, "euclidean"),
        (heartbeats, 5000, 3, "chebyshev"),
        (quantised, 5000, 3, "euclidean"),
        (seasons, 5000, 10, "euclidean"),
        (noise, 20_000, 1, "euclidean"),
        (heartbeats, 20_000, 3, "euclidean"),
    ]:
        x = made(shape, length)[0]
        rules = thresholds(x, dimension, metric)
        rival = partial(accrqa, x, dimension, rules["fixed threshold"], metric)
        for rule, threshold in rules.items():
            job = f"rqa, {shape.__name__} {length:,}, dimension={dimension}, {metric}, {rule}"
            ours = partial(tv.rqa, x, dimension, threshold=threshold, metric=metric)
            yield Row(job, "AccRQA, given the threshold", ours, rival, goal=3)


def window_rows():
    for shape, dimension in [(noise, 1), (noise, 3), (heartbeats, 3)]:
        x = made(shape, 500)[0]
        for rule, threshold in thresholds(x, dimension).items():
            options = {"dimension": dimension, "threshold": threshold}
            job = f"rqa, {shape.__name__} 500, dimension={dimension}, {rule}"
            calls = (partial(it, x, **options) for it in (tv.rqa, unicorn_rqa))
            yield Row(job, "pyunicorn", *calls, goal=10)
    for count, length in [(200, 100), (20, 500)]:
        X = made(seasons, count * length)[0].reshape(count, length)
        yield Row(
            f"set rqa, seasons {count} × {length}, dimension=3",
            "pyunicorn",
            partial(tv.feature_table, X, tv.sets.Rqa(3)),
            lambda X=X: [unicorn_rqa(x, dimension=3, threshold="point") for x in X],
            goal=10,
        )


def pair_and_network_rows():
    options = {"dimension": 3, "threshold": "point"}
    for length in (200, 2000):
        x, y = made(seasons, length)
        for name, ours, rival in [
            (
                "cross_rqa",
                partial(tv.cross_rqa, x, y),
                partial(unicorn, "CrossRecurrencePlot", x, y),
            ),
            ("joint_rqa", partial(tv.joint_rqa, [x, y]), partial(unicorn_rqa, x, y)),
            (
                "recurrence_network",
                partial(tv.recurrence_network, x),
                partial(unicorn, "RecurrenceNetwork", x),
            ),
        ]:
            calls = (partial(it, **options) for it in (ours, rival))
            yield Row(f"{name}, seasons {length:,}, dimension=3", "pyunicorn", *calls)
        yield Row(
            f"cross_recurrence_plot, seasons {length:,}, dimension=3",
            "pyunicorn",
            partial(tv.cross_recurrence_plot, x, y, dimension=3, threshold=5),
            partial(unicorn, "CrossRecurrencePlot", x, y, dimension=3, threshold=5),
            fixed_cost(partial(tv.cross_recurrence_plot, x[:3], y[:3], dimension=3, threshold=5)),
        )


def ordinal_rows():
    import antropy
    import ordpy

    def entropies(X, dimension):
        if dimension <= 4:  # its batch form goes no further
            return antropy.perm_entropy(X, dimension, normalize=True)
        return [antropy.perm_entropy(x, dimension, normalize=True) for x in X]

    for shape, count, length, dimension in [
        (noise, 1000, 1000, 3),
        (noise, 1000, 1000, 4),
        (noise, 10_000, 100, 3),
        (noise, 10_000, 100, 4),
        (quantised, 100, 500, 3),
        (heartbeats, 100, 3000, 3),
        (heartbeats, 100, 3000, 5),
        (seasons, 10, 30_000, 7),
        (seasons, 1, 1_000_000, 3),
    ]:
        X = made(shape, count * length)[0].reshape(count, length)
        job = f"set ordinal, {shape.__name__} {count:,} × {length:,}, dimension={dimension}"
        ours = partial(tv.feature_table, X, tv.sets.Ordinal(dimension))
        yield Row(job, "antropy, the entropy alone", ours, partial(entropies, X, dimension))
    for shape, length, dimension in [
        (noise, 100, 3),
        (noise, 1000, 3),
        (quantised, 10_000, 4),
        (heartbeats, 10_000, 6),
        (noise, 100_000, 3),
    ]:
        x = made(shape, length)[0]
        job = f"ordinal_network, {shape.__name__} {length:,}, dimension={dimension}"
        calls = (partial(it.ordinal_network, x, dimension) for it in (tv, ordpy))
        yield Row(job, "ordpy", *calls, goal=20)


def rows():
    yield from long_rows()
    yield from window_rows()
    yield from pair_and_network_rows()
    yield from ordinal_rows()
