"""The visibility family beside rustygraph, ts2vg, NetworkX and plain NumPy."""

import subprocess
import sys
import tempfile
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

import tsvista as tv
from benchmarks.timing import Floor, Row, fixed_cost
from tsvista.measures.layers.similarity import edge_overlap_matrix, mutual_information_matrix

SHAPES = {
    "noise": lambda t, noise: noise,
    "random walk": lambda t, noise: noise.cumsum(),
    "noisy trend": lambda t, noise: t / 100 + noise,
    "oscillation": lambda t, noise: np.sin(t / 8) + noise / 10,
    "prices in cents": lambda t, noise: np.round(1000 + noise.cumsum() / 20, 2),
    "heartbeats": lambda t, noise: np.exp(-((t % 211 - 30) ** 2) / 18) + noise / 30,
    "quantised sensor": lambda t, noise: np.round(3 * np.sin(t / 900) + noise / 2),
    "ramp": lambda t, noise: t * 1.0,
}
OPTIONS = {
    "plain": ({}, {}),
    "weighted": ({"weight": "distance"}, {"weighted": "distance"}),
    "angles downhill": (
        {"weight": "angle", "directed": "top_to_bottom"},
        {"weighted": "angle", "directed": "top_to_bottom"},
    ),
    "penetrable": ({"penetrable": 1}, {"penetrable_limit": 1}),
}
TS2VG_JOBS = [
    (100, ["plain", "weighted", "penetrable"]),
    (100_000, ["weighted", "angles downhill", "penetrable"]),
]


def series(shape, length, seed=0):
    return SHAPES[shape](np.arange(length), np.random.default_rng(seed).normal(size=length))


def by_ts2vg(kind, y, times=None, **options):
    import ts2vg

    return (ts2vg.HorizontalVG if kind == "hvg" else ts2vg.NaturalVG)(**options).build(y, times)


def plain_rows():
    import rustygraph

    rivals = {
        "hvg": rustygraph.horizontal_visibility_edges,
        "nvg": rustygraph.natural_visibility_edges,
    }
    jobs = [("noise", 100), ("noise", 10_000)]
    jobs += [(shape, 100_000) for shape in SHAPES if shape != "ramp"]
    # The rival's natural graph of a ramp takes quadratic time: many minutes at a million points.
    jobs += [(shape, 20_000 if shape == "ramp" else 1_000_000) for shape in SHAPES]
    for shape, length in jobs:
        y = series(shape, length)
        for kind, rival in rivals.items():
            ours, tiny = (partial(getattr(tv, kind), it) for it in (y, y[:3]))
            job, floor = f"{kind}, {shape}, {length:,}", fixed_cost(tiny) if length == 100 else None
            yield Row(job, "rustygraph", ours, partial(rival, y), floor)


def option_rows():
    for length, names in TS2VG_JOBS:
        y, times = series("random walk", length), np.cumsum(1.0 + np.arange(length) % 3)
        for kind in ("hvg", "nvg"):
            job, build = f"random walk, {length:,}", getattr(tv, kind)
            for name in names:
                ours, theirs = OPTIONS[name]
                rival = partial(by_ts2vg, kind, y, **theirs)
                floor = fixed_cost(partial(build, y[:3], **ours))
                yield Row(f"{kind} {name}, {job}", "ts2vg", partial(build, y, **ours), rival, floor)
            rival = partial(by_ts2vg, kind, y, times)
            floor = fixed_cost(partial(build, y[:3], times[:3]))
            yield Row(f"{kind} at times, {job}", "ts2vg", partial(build, y, times), rival, floor)


def overlaps_by_sets(x):
    layers = [set(by_ts2vg("hvg", y).edges) for y in x]
    return [(len(a) + len(b)) / (2 * len(a | b)) for a, b in combinations(layers, 2)]


def informations_by_scikit_learn(x):
    from sklearn.metrics import mutual_info_score

    degrees = [by_ts2vg("hvg", y).degrees for y in x]
    return [mutual_info_score(a, b) for a, b in combinations(degrees, 2)]


def irreversibility_by_scipy(y):
    from scipy.stats import entropy

    graph = by_ts2vg("hvg", y)
    counts = [np.bincount(d, minlength=len(y)) for d in (graph.degrees_out, graph.degrees_in)]
    return entropy(*counts)


def motifs_by_numpy(y):
    """Size 4 alone, straight from the values."""
    a, b, c, d = y[:-3], y[1:-2], y[2:-1], y[3:]
    chords = (b < np.minimum(a, c), c < np.minimum(b, d), np.maximum(b, c) < np.minimum(a, d))
    return np.bincount(chords[0] + 2 * chords[1] + 4 * chords[2])


def transitions_by_pandas(y):
    import pandas as pd

    bins = pd.qcut(y, 8, labels=False)
    return pd.crosstab(bins[:-1], bins[1:], normalize="index")


def relative_rows(length):
    x = np.array([series("oscillation", length, seed) for seed in range(6)])
    y, pair, measures = x[0], x[:2], tv.measures
    tiny = x[:, :3].copy()
    yield Row(
        f"mnvg with cross edges, 2 × {length:,}",
        "ts2vg, layers only",
        lambda: tv.mnvg(pair).whole,
        lambda: [by_ts2vg("nvg", row) for row in pair],
        fixed_cost(lambda: tv.mnvg(tiny[:2]).whole),
    )
    yield Row(
        f"multiplex, 6 × {length:,}",
        "ts2vg, layers only",
        lambda: tv.multiplex(x).whole,
        lambda: [by_ts2vg("hvg", row) for row in x],
        fixed_cost(lambda: tv.multiplex(tiny, time_axis=-1).whole),
    )
    yield Row(
        f"edge_overlap_matrix, 6 × {length:,}",
        "ts2vg + sets",
        lambda: edge_overlap_matrix(tv.multiplex(x)),
        partial(overlaps_by_sets, x),
        fixed_cost(lambda: edge_overlap_matrix(tv.multiplex(tiny, time_axis=-1))),
    )
    yield Row(
        f"mutual_information_matrix, 6 × {length:,}",
        "ts2vg + scikit-learn",
        lambda: mutual_information_matrix(tv.multiplex(x)),
        partial(informations_by_scikit_learn, x),
    )
    yield Row(
        f"irreversibility, {length:,}",
        "ts2vg + SciPy",
        lambda: measures.irreversibility(tv.hvg(y)),
        partial(irreversibility_by_scipy, y),
    )
    graph = tv.hvg(y)
    yield Row(
        f"sequential_motifs of a graph, {length:,}",
        "NumPy on the values",
        partial(measures.sequential_motifs, graph),
        partial(motifs_by_numpy, y),
        fixed_cost(partial(measures.sequential_motifs, tv.hvg(y[:3]), 3))
        if length == 100
        else None,
    )
    yield Row(
        f"quantile_graph, {length:,}",
        "pandas",
        partial(tv.quantile_graph, y),
        partial(transitions_by_pandas, y),
    )


def export_rows(length, folder):
    import igraph
    import networkx as nx

    y, path = series("noise", length), folder / "g.graphml"
    graph = tv.nvg(y, weight="slope")
    nodes, edges = graph.node_table(), graph.edge_table().to_dict("list")
    weighted = list(zip(*edges.values(), strict=True))
    pairs, records, columns = (
        [it[:2] for it in weighted],
        nodes.to_dict("index"),
        nodes.to_dict("list"),
    )

    def by_networkx():
        tv.nvg(y, weight="slope")
        (made := nx.Graph()).add_nodes_from(records.items())
        made.add_weighted_edges_from(weighted)

    def by_igraph():
        tv.nvg(y, weight="slope")
        igraph.Graph(length, pairs, vertex_attrs=columns, edge_attrs={"weight": edges["weight"]})

    for library, alone in (("networkx", by_networkx), ("igraph", by_igraph)):
        yield Row(
            f"nvg to_{library}, {length:,}",
            "ts2vg, no node attributes",
            lambda library=library: getattr(tv.nvg(y, weight="slope"), f"to_{library}")(),
            lambda library=library: getattr(
                by_ts2vg("nvg", y, weighted="slope"), f"as_{library}"
            )(),
            Floor(f"the graph, and {library} on ready lists", alone),
        )
    rival = partial(nx.write_graphml, graph.to_networkx(), path)
    yield Row(f"write GraphML, {length:,}", "NetworkX", partial(graph.write, path), rival)


def command_row(length, folder):
    def command(program, length, *options):
        np.savetxt(source := folder / f"{length}.txt", series("prices in cents", length), "%.2f")
        arguments = [sys.executable, *program, source, "-o", folder / "edges.csv", *options]
        return partial(subprocess.run, arguments, check=True, capture_output=True)

    ours, tiny = (command(["-m", "tsvista", "graph"], n, "--kind", "nvg") for n in (length, 3))
    theirs = command(["-c", "from ts2vg.cli import main; main()"], length)
    return Row(f"tsvista graph, {length:,}", "ts2vg's command", ours, theirs, fixed_cost(tiny))


def rows():
    yield from plain_rows()
    yield from option_rows()
    for length in (100, 10_000, 100_000):
        yield from relative_rows(length)
    with tempfile.TemporaryDirectory() as folder:
        for length in (100, 10_000):
            yield from export_rows(length, Path(folder))
        for length in (1000, 100_000):
            yield command_row(length, Path(folder))
