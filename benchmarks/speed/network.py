"""Centralities, efficiency, weights and the set `network`, beside igraph and pyunicorn.

Both sides are handed their graphs ready built, except in the rows of the set and the builders.
Real series are used if TSVISTA_TEST_DATA is set. The rival of the set takes ten minutes for all
500 Bonn segments, so it runs on the first of each class unless TSVISTA_ALL_SEGMENTS is set.
"""

import os
from functools import cache, partial
from pathlib import Path
from zipfile import ZipFile

import igraph
import numpy as np
import ts2vg
from scipy.stats import ks_2samp

import tsvista as tv
from benchmarks.timing import Row
from tsvista import measures
from tsvista.features.sets.network import network_features
from tsvista.graphs.many.rows import row_graphs
from tsvista.measures.time_reversal import asymmetries

LENGTH = 10_000
DATA = os.environ.get("TSVISTA_TEST_DATA")
MADE = {
    "noise": lambda t, rng: rng.normal(size=len(t)),
    "walk": lambda t, rng: rng.normal(size=len(t)).cumsum(),
    "rounded wave": lambda t, rng: np.round(10 * np.sin(t / 40)),
}
REAL = {
    "EEG": lambda: segments()[:3].ravel()[:LENGTH],
    "temperature": lambda: read("air_quality.csv", columns=["T"], na=["-200"], missing="drop"),
    "prices": lambda: read("stocks.csv.gz", columns=["AAPL"]),
}
SHAPES = [*MADE, *(REAL if DATA else ())]
RIVAL_BUILDERS = {"hvg": ts2vg.HorizontalVG, "nvg": ts2vg.NaturalVG}


def read(name, **options):
    return tv.read(Path(DATA, "long", name), **options).to_numpy()[:, 0]


@cache
def segments():
    if not DATA:
        return tv.simulate.fbm(4097, 0.4, rng=0, n_channels=500).round(1)
    with ZipFile(Path(DATA, "long", "bonn_eeg.zip")) as archive:
        return np.array([archive.read(name).split() for name in archive.namelist()], float)


@cache
def series(shape, length=LENGTH):
    if shape in REAL:
        return REAL[shape]()[:length]
    return MADE[shape](np.arange(length), np.random.default_rng(0))


@cache
def graphs(shape, kind, weight=None, length=LENGTH):
    ours = getattr(tv, kind)(series(shape, length), weight=weight)
    return ours, igraph.Graph(ours.n_nodes, ours.edges), weight and ours.weights.tolist()


def efficiency_by_igraph(peer, weights=None):
    return np.mean(peer.harmonic_centrality(weights=weights))


def local_efficiency_by_igraph(peer, weights=None):
    peer.es["weight"] = weights or 1
    parts = (peer.induced_subgraph(around) for around in peer.get_adjlist() if len(around) > 1)
    return sum(efficiency_by_igraph(part, weights and "weight") for part in parts) / peer.vcount()


def degree_counts(peer):
    return np.unique(peer.degree(), return_counts=True)


def entropy_by_numpy(peer, weights=None):
    shares = degree_counts(peer)[1] / peer.vcount()
    return -(shares * np.log(shares)).sum()


def exponent_by_numpy(peer, weights=None):
    return -np.polyfit(*np.log(degree_counts(peer)), 1)[0]


def complexity_by_igraph(peer, weights=None):
    of_path = 2 * np.cos(np.pi / (peer.vcount() + 1))
    largest = peer.eigenvector_centrality(return_eigenvalue=True)[1]
    place = (largest - of_path) / (peer.vcount() - 1 - of_path)
    return 4 * place * (1 - place)


BY_IGRAPH = {
    "betweenness": lambda peer, w: peer.betweenness(weights=w),
    "closeness": lambda peer, w: peer.closeness(weights=w),
    "efficiency": efficiency_by_igraph,
    "diameter": lambda peer, w: peer.diameter(weights=w),
    "local_efficiency": local_efficiency_by_igraph,
    "eigenvector_centrality": lambda peer, w: peer.eigenvector_centrality(weights=w),
    "pagerank": lambda peer, w: peer.pagerank(weights=w),
    "strength": lambda peer, w: peer.strength(weights=w),
    "index_complexity": complexity_by_igraph,
    "degree_entropy": entropy_by_numpy,
    "power_law_exponent": exponent_by_numpy,
    "mean_path_length": lambda peer, w: peer.average_path_length(weights=w),
    "local_clustering": lambda peer, w: peer.transitivity_local_undirected(None, "zero", w),
    "communities": lambda peer, w: peer.community_multilevel(weights=w),
}
UNWEIGHTED, WEIGHTED = list(BY_IGRAPH)[:11], list(BY_IGRAPH)[:8] + list(BY_IGRAPH)[11:]
GOALS = {
    ("betweenness", "hvg"): 100,
    ("closeness", "hvg"): 100,
    ("efficiency", "hvg"): 100,
    ("betweenness", "nvg"): 5,
    ("closeness", "nvg"): 20,
}


def measure_row(name, shape, kind, weight=None, length=LENGTH):
    ours, peer, weights = graphs(shape, kind, weight, length)
    job = f"{'weighted ' * bool(weight)}{name}, {kind.upper()} of {shape}, {ours.n_nodes:,}"
    goal = GOALS.get((name, kind), 2) if weight is None and length == LENGTH else 2
    calls = partial(getattr(measures, name), ours), partial(BY_IGRAPH[name], peer, weights)
    return Row(job, "igraph", *calls, goal=goal)


def measure_rows():
    for kind in RIVAL_BUILDERS:
        for name in UNWEIGHTED:
            for shape in SHAPES:
                yield measure_row(name, shape, kind)
            yield measure_row(name, "noise", kind, length=200)
        for name in WEIGHTED:  # igraph's betweenness refuses the zeros of other weights
            yield measure_row(name, "EEG" if DATA else "walk", kind, "distance", 4097)
        ours, peer, weights = graphs("walk", kind, "distance")
        labels = measures.communities(ours)
        calls = (
            partial(measures.modularity, ours, labels),
            partial(peer.modularity, labels.tolist(), weights),
        )
        yield Row(f"weighted modularity, {kind.upper()} of walk, {LENGTH:,}", "igraph", *calls)


def network_by_igraph(rows, kind, weight):
    for y in rows:
        built = RIVAL_BUILDERS[kind](weighted=weight).build(np.array(y))
        peer, weights = (
            built.as_igraph(),
            weight and (built.weights + 1e-9).tolist(),
        )  # it refuses 0
        for name in BY_IGRAPH:
            if name not in ("betweenness", "eigenvector_centrality", "pagerank"):
                BY_IGRAPH[name](peer, weights)
        peer.assortativity_degree()
        peer.transitivity_undirected()


def network_table(rows, kind, weight):
    return network_features(row_graphs(rows, kind, weight=weight), 0)


def asymmetries_by_pyunicorn(rows):
    from pyunicorn.timeseries import VisibilityGraph

    for y in rows:
        peer = VisibilityGraph(y, horizontal=True, silence_level=2)
        ks_2samp(peer.retarded_degree(), peer.advanced_degree(), method="asymp")
        ks_2samp(peer.retarded_local_clustering(), peer.advanced_local_clustering(), method="asymp")


def arrays_by_ts2vg(rows):
    edges = [ts2vg.HorizontalVG().build(np.array(y))._edges_array for y in rows]
    index = np.concatenate([own + at * rows.shape[1] for at, own in enumerate(edges)]).T
    return np.hstack([index, index[::-1]]), np.arange(len(rows)).repeat(rows.shape[1])


def difference_by_ts2vg(y):
    natural, horizontal = (
        set(RIVAL_BUILDERS[it]().build(np.array(y)).edges) for it in ("nvg", "hvg")
    )
    return natural - horizontal


def batch_rows():
    name = "Bonn segments" if DATA else "motions"
    some = segments()[:: 1 if "TSVISTA_ALL_SEGMENTS" in os.environ else 100]
    epochs = segments()[::50, :4096].reshape(-1, 256)
    for rows, kind, weight, goal in [
        (some, "hvg", None, 50),
        (some[:: len(some) // 5], "nvg", None, 50),
        (some[:1], "hvg", "abs_angle", 50),
        (some[:1], "nvg", "abs_angle", 50),
        (epochs, "hvg", None, 2),
    ]:
        graph = "weighted " * bool(weight) + kind.upper()
        job = f"network set, {graph}, {name}, {len(rows)} × {rows.shape[1]:,}"
        calls = (partial(side, rows, kind, weight) for side in (network_table, network_by_igraph))
        yield Row(job, "ts2vg + igraph", *calls, goal=goal)
    job = f"retarded against advanced, {len(epochs)} × 256"
    calls = (
        (lambda: asymmetries(row_graphs(epochs).batch)),
        partial(asymmetries_by_pyunicorn, epochs),
    )
    yield Row(job, "pyunicorn + SciPy", *calls)
    calls = partial(tv.graph_batch, epochs), partial(arrays_by_ts2vg, epochs)
    yield Row(f"graph_batch, {len(epochs)} × 256", "ts2vg + NumPy", *calls)
    calls = (
        partial(tv.difference_graph, series("walk")),
        partial(difference_by_ts2vg, series("walk")),
    )
    yield Row(f"difference_graph, walk, {LENGTH:,}", "ts2vg", *calls)


def rows():
    yield from measure_rows()
    yield from batch_rows()
