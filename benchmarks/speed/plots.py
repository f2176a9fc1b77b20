"""Plots, as far as their pixels, beside plain Matplotlib."""

import io
from functools import cache, partial

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import tsvista as tv
from benchmarks.speed.images import GAF, pyts, series
from benchmarks.speed.mining import cases, table
from benchmarks.timing import Floor, Row
from tsvista.plot import style


def row(job, rival_name, ours, rival, kind):
    """`ours` and `rival` return a figure, which is then saved in this format."""

    def saved(draw):
        draw().savefig(io.BytesIO(), format=kind)

    floor = Floor("Matplotlib on the finished figure", partial(saved, cache(ours)))
    return Row(job, rival_name, partial(saved, ours), partial(saved, rival), floor)


def drawn(draw, subject):
    figure = Figure((9, 4))
    draw(subject(), ax=figure.add_subplot())
    return figure


def laid_out(draw, x, **kind):
    figure = style.figure()
    draw(x, ax=figure.add_subplot(**kind))
    return figure


def plain_field(transform, x, ax):
    ax.figure.colorbar(ax.imshow(transform(x[None])[0]))
    ax.inset_axes((0, 1, 1, 0.2)).plot(x)
    ax.inset_axes((-0.2, 0, 0.2, 1)).plot(x, range(len(x)))


def plain_polar(x, ax):
    ax.plot(np.arccos(np.interp(x, (x.min(), x.max()), (-1, 1))), range(len(x)))


def field_rows():
    plain = partial(plain_field, pyts(GAF))  # importing pyts compiles it, which must not be timed
    for length in (300, 3000):
        x = series("heartbeats", (length,))
        calls = (partial(laid_out, draw, x) for draw in (tv.plot.field, plain))
        yield row(f"plot.field, {length:,} points", "pyts + Matplotlib", *calls, "png")
    ours = partial(laid_out, tv.plot.polar_encoding, x[:300])
    theirs = partial(laid_out, plain_polar, x[:300], projection="polar")
    yield row("plot.polar_encoding, 300 points", "Matplotlib", ours, theirs, "png")


def every_edge(g, ax):
    g = g.whole
    heights, steps = g.series.values.ravel(), np.arange(g.n_nodes) % g.series.length
    ax.vlines(steps, heights.min(), heights)
    ax.add_collection(LineCollection(np.dstack([steps[g.edges], heights[g.edges]])))


def every_feature(result, ax):
    ax.scatter(*result.components[:, :2].T, c=result.labels)
    for name, tip in zip(result.features, result.loadings[:, :2], strict=True):
        ax.annotate(name, (0, 0), tip, arrowprops={"arrowstyle": "<-"})


def rows():
    yield from field_rows()

    def graph_of(build, channels, length):
        return cache(lambda: build(cases(channels, length)))

    def clustering_of(*shape):
        return cache(lambda: tv.cluster(table(*shape, 1), range(5, 8), n_starts=2))

    pair = partial(partial, cases, 2)
    plain = {
        "graph": every_edge,
        "layers": every_edge,
        "adjacency": lambda m, ax: ax.spy(m.supra_adjacency(), markersize=1),
        "degree_distribution": lambda g, ax: ax.hist(g.degrees, g.degrees.max(), log=True),
        "autocorrelation": lambda x, ax: [ax.acorr(row, maxlags=40) for row in x],
        "cross_correlation": lambda x, ax: ax.xcorr(*x, maxlags=40),
        "biplot": every_feature,
        "feature_heatmap": lambda r, ax: (
            ax.imshow(r.values.T, aspect="auto"),
            ax.set_yticks(range(len(r.features)), r.features),
        ),
        "contributions": lambda r, ax: ax.barh(r.features, r.contributions()[r.features]),
        "scores_by_k": lambda r, ax: r.sweep[["silhouette"]].plot(ax=ax),
        "cases_by_cluster": lambda r, ax: ax.scatter(r.case_silhouettes, r.labels, c=r.labels),
    }
    jobs = [("graph", f"{n:,}", graph_of(tv.hvg, 1, n)) for n in (50, 10_000, 100_000)]
    jobs += [(name, "2 × 10,000", graph_of(tv.mhvg, 2, 10_000)) for name in ("layers", "adjacency")]
    jobs += [("degree_distribution", "100,000", graph_of(tv.hvg, 1, 100_000))]
    jobs += [(f"{kind}correlation", "2 × 50,000", pair(50_000)) for kind in ("auto", "cross_")]
    jobs += [(name, "6,000 × 219", clustering_of(6000, 219)) for name in list(plain)[6:]]
    for name, size, subject in jobs:
        yield row(
            f"plot.{name}, {size}",
            "plain Matplotlib",
            partial(drawn, getattr(tv.plot, name), subject),
            partial(drawn, plain[name], subject),
            "raw",
        )
