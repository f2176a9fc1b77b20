"""Degree distributions."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from tsvista._runtime.arrays import Ints
from tsvista._runtime.checks import check_choice
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import DegreeKind, MultilayerGraph
from tsvista.measures import degrees as measures
from tsvista.plot import style

MOST_CURVES = 12


def degree_distribution(
    graphs: Any, kind: DegreeKind = "intra", *, law: bool = True, ax: Axes | None = None
) -> Axes:
    """Draw the share of nodes with each degree, on a logarithmic scale.

    `graphs` is a graph, an array of degrees, or a mapping from names to either. A multilayer graph
    gives a curve for each layer, of its `"intra"`, `"inter"` or `"all"` degrees. `law` adds
    (1/3)(2/3)^(k-2), which holds for the horizontal visibility graph of any independent noise.

    >>> import tsvista as tv
    >>> noise = tv.simulate.white_noise(1000, rng=0)
    >>> ax = tv.plot.degree_distribution({"noise": tv.hvg(noise), "walk": tv.hvg(noise.cumsum())})
    """
    check_choice("kind", kind, ("intra", "inter", "all"))
    curves = _curves(graphs, kind)
    if not curves:
        raise ValueError("there is no graph to draw")
    shares = [measures.degree_distribution(degrees()) for _, degrees in curves[:MOST_CURVES]]
    ax = style.axes(ax)
    handles, names = [], [name for name, _ in curves[:MOST_CURVES]]
    for at, share in enumerate(shares):
        seen = np.flatnonzero(share)
        handles += ax.plot(seen, share[seen], style.marker(at), color=style.color(at))
        handles[-1].set(markersize=3.5, markeredgewidth=0, alpha=0.9)
    rarest = min(share[share > 0].min() for share in shares)
    if law:
        last = 2 + max(np.log(1.5 * rarest) / np.log(2 / 3), 1)
        k = np.array([2, min(last, max(*map(len, shares), 3))])
        handles += ax.plot(k, (2 / 3) ** (k - 2) / 3, "--", color=style.INK, linewidth=0.9)
        names.append("HVG of noise")
    ax.set(
        yscale="log", ylim=(min(rarest / 2, 0.05), 1.2), xlabel="degree", ylabel="share of nodes"
    )
    ax.yaxis.set_minor_locator(NullLocator())
    ax.locator_params(axis="x", integer=True)
    style.legend(ax, handles, names, loc="upper right")
    if len(curves) > MOST_CURVES:
        style.note(ax, f"the first {MOST_CURVES} of {len(curves):,}")
    return ax


def _curves(graphs: Any, kind: DegreeKind) -> list[tuple[str, Callable[[], Ints]]]:
    """Each curve's name, and a function for its degrees, so that only those drawn are found."""
    if isinstance(graphs, Mapping):
        nested = [(key, _curves(graph, kind)) for key, graph in graphs.items()]
        return [
            (f"{key}: {name}" if len(curves) > 1 else str(key), degrees)
            for key, curves in nested
            for name, degrees in curves
        ]
    if isinstance(graphs, MultilayerGraph):
        return [(name, partial(graphs.degrees, name, kind=kind)) for name in graphs.layers]
    if isinstance(graphs, Graph):
        return [(", ".join(graphs.series.channels), lambda: graphs.degrees)]
    if isinstance(graphs, list | tuple) and all(
        isinstance(each, Graph | MultilayerGraph) for each in graphs
    ):
        return _curves(dict(enumerate(graphs)), kind)
    return [("degrees", lambda: np.ravel(graphs))]
