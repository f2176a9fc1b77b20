"""Simulators, clustering, the transformer and reports, beside what users write today."""

import io
import tempfile
from contextlib import redirect_stderr
from functools import cache, partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import minmax_scale

import tsvista as tv
from benchmarks.timing import Floor, Row
from tsvista.cli.app import run

MATRIX = np.array([[0.7, 0.3], [0.02, 0.8]])
COVARIANCE = np.array([[1, 0.86], [0.86, 1.5]])


def draws(length):
    return np.random.default_rng(0).standard_normal((2, length))


def noise_by_numpy(length):
    return np.random.default_rng(0).multivariate_normal([0, 0], COVARIANCE, length)


def var_by_loop(length):
    values = noise_by_numpy(length + 500)
    for t in range(1, len(values)):
        values[t] += MATRIX @ values[t - 1]


def garch_by_loop(length):
    for shocks in noise_by_numpy(length + 200).T.tolist():
        variance = 1.0
        for t, shock in enumerate(shocks):
            shocks[t] = value = variance**0.5 * shock
            variance = 0.05 + 0.1 * value * value + 0.85 * variance


def benchmark_by_loops(instances, length):
    for process in (noise_by_numpy, var_by_loop, garch_by_loop) * (2 * instances):
        process(length)


def simulator_rows():
    options = {"covariance": COVARIANCE, "rng": 0}
    jobs = {
        "white_noise": (tv.simulate.white_noise, "NumPy", noise_by_numpy),
        "var": (partial(tv.simulate.var, coefficients=MATRIX), "a NumPy loop", var_by_loop),
        "garch": (tv.simulate.garch, "a Python loop", garch_by_loop),
    }
    for name, (ours, rival_name, rival) in jobs.items():
        for length in (100, 10_000, 100_000):
            job = f"simulate.{name}, 2 × {length:,}"
            calls = partial(ours, length, **options), partial(rival, length)
            yield Row(job, rival_name, *calls, Floor("NumPy's draws alone", partial(draws, length)))
    ours, rival = tv.simulate.mhvg_benchmark, benchmark_by_loops
    job = "simulate.mhvg_benchmark, 60 × 2 × 10,000"
    yield Row(job, "loops", partial(ours, 10, 10_000), partial(rival, 10, 10_000))


@cache
def table(n_cases, n_features, separation):
    rng = np.random.default_rng(0)
    centres = separation * rng.normal(size=(6, n_features))
    return centres[np.arange(n_cases) % 6] + rng.standard_t(5, (n_cases, n_features))


def cluster_by_scikit_learn(values, ks):
    points = PCA().fit_transform(minmax_scale(values))
    return [silhouette_score(points, KMeans(k, n_init=50).fit_predict(points)) for k in ks]


def cluster_rows():
    for name, shape, ks in (
        ("k = 6", (6000, 21, 1), [6]),
        ("k = 2 to 10", (600, 21, 1), range(2, 11)),
        ("k = 6, wide", (600, 1500, 0.15), [6]),
    ):
        yield Row(
            f"cluster, {shape[0]:,} × {shape[1]:,}, {name}",
            "scikit-learn",
            lambda shape=shape, ks=ks: tv.cluster(table(*shape), ks),
            lambda shape=shape, ks=ks: cluster_by_scikit_learn(table(*shape), ks),
            goal=1,  # it is scikit-learn's k-means
        )


@cache
def cases(n_cases, length):
    """One channel each: seasons of several periods, on a quantised sensor."""
    rng = np.random.default_rng(0)
    seasons = np.sin(np.arange(length) / rng.choice([2, 5, 17], (n_cases, 1)))
    return np.round(seasons + rng.normal(0, 0.3, seasons.shape), 2)


def measures_by_igraph(graph):
    parts = graph.community_multilevel()
    mean_degree = 2 * graph.ecount() / graph.vcount()
    return [mean_degree, graph.average_path_length(), len(parts), parts.modularity]


def features_by_rival(rows):
    from ts2vg import HorizontalVG

    return [measures_by_igraph(HorizontalVG().build(row.copy()).as_igraph()) for row in rows]


def transformer_rows():
    for shape in ((5, 100), (100, 300), (1000, 300), (10, 3000)):
        yield Row(
            f"VisibilityFeatures, {shape[0]:,} × {shape[1]:,}",
            "ts2vg + igraph",
            lambda shape=shape: tv.VisibilityFeatures().fit_transform(cases(*shape)),
            lambda shape=shape: features_by_rival(cases(*shape)),
        )


def command(*arguments):
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        assert run([*map(str, arguments), "-o", folder, "-j", "1"]) == 0


def study_features_by_rival():
    """The quick study's features at one scale. The rival is given the edges."""
    from tsvista.studies.mhvg import QUICK

    for m in map(tv.mhvg, tv.simulate.mhvg_benchmark(**QUICK)[0]):
        for graph in (m.intra(0), m.intra(1), m.inter(0, 1), m.all_layer(0, 1)):
            measures_by_igraph(graph.to_igraph())


def command_rows():
    with tempfile.TemporaryDirectory() as folder:
        np.save(tiny := Path(folder, "tiny.npy"), cases(12, 30)[:, np.newaxis])
        for shape in ((12, 1000), (120, 2000)):
            np.save(path := Path(folder, f"{shape[0]}.npy"), cases(*shape)[:, np.newaxis])
            yield Row(
                f"tsvista cluster, {shape[0]:,} × {shape[1]:,}",
                "ts2vg + igraph + scikit-learn, no report",
                partial(command, "cluster", path),
                lambda shape=shape: cluster_by_scikit_learn(
                    features_by_rival(cases(*shape)), range(2, 11)
                ),
                Floor("the report, on 12 × 30", partial(command, "cluster", tiny, "-k", 2)),
            )
    yield Row(
        "tsvista reproduce mhvg --quick",
        "igraph, half the features and no report",
        partial(command, "reproduce", "mhvg", "--quick"),
        study_features_by_rival,
    )


def rows():
    for some in (simulator_rows, cluster_rows, transformer_rows, command_rows):
        yield from some()
