"""Degree distributions."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import DegreeKind, MultilayerGraph
from tsvista.measures import degrees as measures
from tsvista.plot import style

Degrees: TypeAlias = Callable[[], Ints]

MOST_CURVES = 12
_BELOW_ANY_AXIS = 1e-20


def degree_distribution(
    graphs: Any,
    kind: DegreeKind = "intra",
    *,
    by: Any = None,
    law: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the share of nodes with each degree, on a logarithmic scale.

    Parameters
    ----------
    graphs
        A graph, an array of degrees or a list of graphs; or a mapping from names to those.
    kind
        A multilayer graph gives a curve for each layer, of its "intra", "inter" or "all" degrees.
    by
        A label for each of `graphs`. Each group is then drawn as the mean of its members' shares,
        within the 95% confidence band of that mean.
    law
        Add (1/3)(2/3)^(k-2), which holds for the horizontal graph of any independent noise.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> noise = tv.simulate.white_noise(1000, 10, rng=0)
    >>> ax = tv.plot.degree_distribution({"a": tv.hvg(noise[0]), "b": tv.hvg(noise[1].cumsum())})
    >>> graphs = [tv.hvg(y) for y in (*noise, *noise.cumsum(axis=1))]
    >>> ax = tv.plot.degree_distribution(graphs, by=["noise"] * 10 + ["walk"] * 10)
    """
    check_choice("kind", kind, ("intra", "inter", "all"))
    curves = (
        [(name, [one]) for name, one in _curves(graphs, kind)]
        if by is None
        else _groups(graphs, by, kind)
    )
    if not curves:
        raise ValueError("there is no graph to draw")
    tables = [_shares(members) for _, members in curves[:MOST_CURVES]]
    shares = [table.mean(axis=0) for table in tables]
    ax = style.axes(ax)
    handles, names = [], [name for name, _ in curves[:MOST_CURVES]]
    for at, (share, table) in enumerate(zip(shares, tables, strict=True)):
        seen = np.flatnonzero(share)
        handles += ax.plot(seen, share[seen], style.marker(at), color=style.color(at))
        handles[-1].set(markersize=3.5, markeredgewidth=0, alpha=0.9)
        if len(table) > 1:
            handles[-1].set(linestyle="-", linewidth=0.9)
            _draw_band(ax, seen, table[:, seen], style.color(at))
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
    notes = ["means with 95% confidence bands"] * any(len(table) > 1 for table in tables)
    if len(curves) > MOST_CURVES:
        notes.append(f"the first {MOST_CURVES} of {len(curves):,}")
    style.note(ax, "; ".join(notes))
    return ax


def _shares(members: list[Degrees]) -> Floats:
    """A row for each member, and a column for each degree."""
    rows = [measures.degree_distribution(degrees()) for degrees in members]
    width = max(map(len, rows))
    return np.array([np.append(row, np.zeros(width - len(row))) for row in rows])


def _draw_band(ax: Axes, degrees: Ints, table: Floats, tint: str) -> None:
    from scipy.special import stdtrit

    mean = table.mean(axis=0)
    reach = stdtrit(len(table) - 1, 0.975) * table.std(axis=0, ddof=1) / np.sqrt(len(table))
    low = np.maximum(mean - reach, _BELOW_ANY_AXIS)
    ax.fill_between(degrees, low, mean + reach, color=tint, alpha=0.2, linewidth=0)


def _groups(graphs: Any, by: Any, kind: DegreeKind) -> list[tuple[str, list[Degrees]]]:
    """Each group's name and members, in order of appearance. Each layer is a group of its own."""
    if isinstance(graphs, Graph | MultilayerGraph) or isinstance(by, str) or not np.iterable(by):
        raise ValueError("by needs a list of graphs, and a label for each")
    members = list(graphs.values() if isinstance(graphs, Mapping) else graphs)
    if isinstance(graphs, Mapping) and hasattr(by, "keys") and set(graphs) <= set(by.keys()):
        by = list(map(dict(by).get, graphs))
    labels = list(by.values() if isinstance(by, Mapping) else by)
    if len(labels) != len(members):
        raise ValueError(f"by has {len(labels):,} labels for {len(members):,} graphs")
    groups: dict[str, list[Degrees]] = {}
    for label, member in zip(labels, members, strict=True):
        for name, degrees in _curves({label: member}, kind):
            groups.setdefault(name, []).append(degrees)
    return list(groups.items())


def _curves(graphs: Any, kind: DegreeKind) -> list[tuple[str, Degrees]]:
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
        return [(", ".join(graphs.series.channels) or "degrees", lambda: graphs.degrees)]
    if isinstance(graphs, list | tuple) and all(
        isinstance(each, Graph | MultilayerGraph) for each in graphs
    ):
        return _curves(dict(enumerate(graphs)), kind)
    return [("degrees", lambda: np.ravel(graphs))]
