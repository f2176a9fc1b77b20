"""Topology, box covers and the Hurst exponent, beside igraph and what users write today.

igraph is handed its graphs ready built, except in the rows of the feature set.
"""

import io
import tempfile
from contextlib import redirect_stderr
from functools import cache, partial
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import ts2vg
from scipy.special import ndtri

import tsvista as tv
from benchmarks.timing import Floor, Row, fixed_cost
from tests.naive.fluctuation import dfa
from tsvista import measures
from tsvista.cli.app import run
from tsvista.measures.covers.fractality import SIZES

SHAPES = {
    "noise": lambda t, rng: rng.normal(size=len(t)),
    "motion": lambda t, rng: tv.simulate.fbm(len(t), 0.5, rng),
    "quantised sensor": lambda t, rng: np.round(3 * np.sin(t / 40) + rng.normal(size=len(t))),
    "heartbeat": lambda t, rng: np.sin(t / 26) ** 40 + 0.02 * rng.normal(size=len(t)),
}


@cache
def series(shape, length):
    return SHAPES[shape](np.arange(length), np.random.default_rng(0))


@cache
def graphs(shape, length, build=tv.hvg):
    ours = build(series(shape, length))
    return ours, igraph.Graph(ours.n_nodes, ours.edges)


def tail_rate_by_numpy(peer):
    degrees = np.array(peer.degree())
    return np.log1p(1 / (degrees[degrees >= 5] - 5).mean())


def boxes_by_colouring(peer, size):
    """The usual method: each node joins the first box all of whose nodes are near it."""
    label, populations = np.full(peer.vcount(), -1), np.zeros(peer.vcount() + 1, int)
    n_boxes = 0
    for node, ball in enumerate(peer.neighborhood(order=size)):
        boxes, near = np.unique(label[ball], return_counts=True)
        fitting = boxes[near == populations[boxes]]
        label[node] = fitting[0] if len(fitting) else n_boxes
        populations[label[node]] += 1
        n_boxes = max(n_boxes, label[node] + 1)
    return n_boxes


def dimension_by_colouring(peer):
    sizes = np.array(SIZES[: max(2, np.searchsorted(SIZES, peer.diameter() / 2, "right"))])
    counts = [boxes_by_colouring(peer, size) for size in sizes.tolist()]
    return -np.polyfit(np.log(sizes + 1), np.log(counts), 1)[0]


def features_by_igraph(cases, with_dimension=False):
    """No package offers the fractal dimension, and the usual method for it dwarfs the rest."""
    for y in cases:
        peer = ts2vg.HorizontalVG().build(np.array(y)).as_igraph()
        peer.transitivity_avglocal_undirected("zero")
        peer.transitivity_undirected()
        peer.assortativity_degree()
        peer.average_path_length()
        peer.motifs_randesu(4)
        tail_rate_by_numpy(peer)
        if with_dimension:
            dimension_by_colouring(peer)


def fbm_by_numpy(length, hurst):
    lags, power = np.arange(length + 1.0), 2 * hurst
    covariance = ((lags + 1) ** power - 2 * lags**power + abs(lags - 1) ** power) / 2
    roots = np.sqrt(np.fft.fft(np.r_[covariance, covariance[-2:0:-1]]).real / (2 * length))
    draws = np.random.default_rng(0).normal(size=4 * length).view(complex)
    return np.fft.fft(roots * draws).real[:length].cumsum()


def ranks_and_scores(steps):
    scores = np.empty(len(steps))
    scores[np.argsort(steps)] = ndtri(np.arange(0.5, len(steps)) / len(steps))
    return scores.cumsum()


def measure_rows():
    jobs = {
        measures.clustering: lambda peer: peer.transitivity_avglocal_undirected("zero"),
        measures.local_clustering: lambda peer: peer.transitivity_local_undirected(mode="zero"),
        measures.transitivity: lambda peer: peer.transitivity_undirected(),
        measures.assortativity: lambda peer: peer.assortativity_degree(),
        measures.neighbour_degree: lambda peer: peer.knn(),
        measures.tail_rate: tail_rate_by_numpy,
        measures.motifs: lambda peer: peer.motifs_randesu(4),
    }
    inputs = [("noise", length, tv.hvg) for length in (100, 10_000, 100_000)]
    for measure, rival in jobs.items():
        floor = fixed_cost(partial(measure, tv.hvg([3, 1, 2])))
        is_main = measure in (measures.clustering, measures.assortativity, measures.motifs)
        untuned = [("quantised sensor", 10_000, tv.hvg), ("heartbeat", 3000, tv.nvg)] * is_main
        for shape, length, build in inputs + untuned:
            ours, peer = graphs(shape, length, build)
            job = f"{measure.__name__}, {build.__name__.upper()} of {shape}, {length:,}"
            yield Row(
                job,
                "igraph",
                partial(measure, ours),
                partial(rival, peer),
                floor if length == 100 else None,
            )


def box_rows():
    rival_name = "greedy colouring on igraph's balls"
    for shape, length, size in [
        ("motion", 100, 3),
        ("motion", 3000, 7),
        ("motion", 30_000, 7),
        ("noise", 3000, 2),
        ("quantised sensor", 3000, 3),
    ]:
        ours, peer = graphs(shape, length)
        calls = partial(measures.box_cover, ours, size), partial(boxes_by_colouring, peer, size)
        yield Row(f"box_cover of size {size}, {shape}, {length:,}", rival_name, *calls)
    for shape, length in [("motion", 100), ("motion", 3000), ("quantised sensor", 1000)]:
        ours, peer = graphs(shape, length)
        calls = partial(measures.fractal_dimension, ours), partial(dimension_by_colouring, peer)
        yield Row(f"fractal_dimension, {shape}, {length:,}", rival_name, *calls)
    dimension = partial(measures.fractal_dimension, graphs("motion", 3000)[0])
    annealed = partial(dimension, method="annealing")
    yield Row("fractal_dimension, motion, 3,000", "our annealing", dimension, annealed)


def hurst_rows():
    for length in (100, 3000, 30_000):
        y, rival_name = series("motion", length), "fluctuation analysis in NumPy"
        yield Row(f"hurst, {length:,}", rival_name, partial(tv.hurst, y), partial(dfa, y))
        ours = partial(tv.hurst, np.diff(y), "increments")
        floor = Floor("ranks and normal scores alone", partial(ranks_and_scores, np.diff(y)))
        yield Row(f"hurst of increments, {length:,}", rival_name, ours, partial(dfa, y), floor)
        calls = partial(tv.simulate.fbm, length, 0.7, 0), partial(fbm_by_numpy, length, 0.7)
        floor = fixed_cost(partial(tv.simulate.fbm, 3, 0.7, 0))
        yield Row(f"simulate.fbm, {length:,}", "circulant embedding in NumPy", *calls, floor)


def dimensions(graphs):
    return [measures.fractal_dimension(graph) for graph in graphs]


def feature_rows():
    rival_name = "ts2vg + igraph, without the dimension"
    for shape, n_cases, length in [
        ("noise", 1, 100),
        ("noise", 200, 100),
        ("motion", 1, 1000),
        ("motion", 1, 10_000),
        ("quantised sensor", 20, 500),
    ]:
        cases = series(shape, n_cases * length).reshape(n_cases, length)
        calls = partial(tv.feature_table, cases, "topology"), partial(features_by_igraph, cases)
        job = f"topology set, {shape}, {n_cases} × {length:,}"
        floor = fixed_cost(partial(tv.feature_table, cases[:1, :3], "topology"))
        if shape == "quantised sensor":
            built = list(map(tv.hvg, cases))
            floor = Floor("the dimension alone", partial(dimensions, built))
        yield Row(job, rival_name, *calls, floor)
        if length <= 500 and n_cases <= 20:
            whole = partial(features_by_igraph, cases, with_dimension=True)
            yield Row(job, "ts2vg + igraph + greedy colouring", calls[0], whole)
    transform = partial(tv.VisibilityFeatures("topology").fit(cases).transform, cases)
    yield Row("topology set by the transformer, 20 × 500", rival_name, transform, calls[1], floor)
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "series.csv"), Path(folder, "features.csv")
        pd.DataFrame({"y": series("heartbeat", 3000)}).to_csv(source, index=False)

        def command():
            with redirect_stderr(io.StringIO()):
                assert run(["features", str(source), "--set", "topology", "-o", str(output)]) == 0

        def script():
            features_by_igraph(pd.read_csv(source).to_numpy().T)

        yield Row("topology set by the command, 3,000", rival_name, command, script)


def rows():
    for group in (measure_rows, box_rows, hurst_rows, feature_rows):
        yield from group()
