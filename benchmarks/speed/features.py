"""The MHVG features and their measures, through each door."""

from functools import partial

import igraph
import numpy as np
import pandas as pd

import tsvista as tv
from benchmarks.rivals import mhvg_table
from benchmarks.shapes import UNTUNED, made
from benchmarks.timing import Row, fixed_cost

RIVAL = "ts2vg + igraph"


def rows():
    rng = np.random.default_rng(0)
    for length in (30, 100, 256):
        X = rng.normal(size=(200, 2, length))
        yield Row(
            f"feature_table, 200 × 2 × {length}", RIVAL, partial(tv.feature_table, X), mhvg_table(X)
        )
    for length in (30, 100, 1000):
        x = rng.normal(size=(2, length))
        ours, floor = (partial(tv.feature_vector, it) for it in (x, x[:, :3].copy()))
        yield Row(
            f"feature_vector, 2 × {length:,}", RIVAL, ours, mhvg_table([x]), fixed_cost(floor)
        )
    for shape in UNTUNED:
        for length in (100, 3000):
            x = made(shape, length)
            job = f"feature_vector, {shape.__name__}, 2 × {length:,}"
            yield Row(job, RIVAL, partial(tv.feature_vector, x), mhvg_table([x]))
    ragged = [rng.normal(size=(2, length)) for length in range(50, 150)]
    frames = [pd.DataFrame(x.T, columns=["a", "b"]) for x in ragged]
    for name, cases in (("arrays", ragged), ("frames", frames)):
        yield Row(
            f"feature_table, 100 ragged {name}",
            RIVAL,
            partial(tv.feature_table, cases),
            mhvg_table(ragged),
        )
    x = made(UNTUNED[1], 600)
    windows = [x[:, at : at + 100] for at in range(501)]
    yield Row(
        "rolling_features, 501 windows of 100",
        RIVAL,
        partial(tv.rolling_features, x, 100),
        mhvg_table(windows),
    )
    x = x[:, :200]
    made_copies = mhvg_table([x, *tv.surrogates(x, "phase")])
    yield Row(
        "surrogate_test, 199 copies of 2 × 200",
        RIVAL,
        partial(tv.surrogate_test, x, "phase"),
        made_copies,
    )
    X = rng.normal(size=(24, 2, 10_000))
    yield Row(
        "feature_table, 24 × 2 × 10,000, 2 threads",
        "1 thread",
        partial(tv.feature_table, X, n_jobs=2),
        partial(tv.feature_table, X),
        goal=1.7,
    )
    yield from measure_rows()


def measure_rows():
    tiny = tv.hvg([3, 1, 2])
    floors = {"modularity": fixed_cost(partial(tv.measures.modularity, tiny, np.arange(3)))}
    for length in (100, 1000, 10_000):
        graph = tv.hvg(made(UNTUNED[0], length)[0])
        theirs, labels = igraph.Graph(length, graph.edges.tolist()), tv.measures.communities(graph)
        for name, arguments, rival in (
            ("mean_path_length", (), theirs.average_path_length),
            ("communities", (), theirs.community_multilevel),
            ("modularity", (labels,), partial(theirs.modularity, labels.tolist())),
            ("degree_distribution", (), theirs.degree_distribution),
        ):
            ours = partial(getattr(tv.measures, name), graph, *arguments)
            yield Row(f"{name}, heartbeats, {length:,}", "igraph", ours, rival, floors.get(name))
