"""Graphs drawn over their series."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import MaxNLocator

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.graphs.edges.horizontal import horizontal_edges
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph, as_graph
from tsvista.graphs.states.recurrence import RecurrenceGraph
from tsvista.plot import style
from tsvista.plot.graphs.node_colors import Shades, add_key, draw_dots, shades_of
from tsvista.plot.graphs.transitions import draw_transitions
from tsvista.plot.lines import draw_line, label_steps, unit_range
from tsvista.series.series import Series

Steps: TypeAlias = tuple[int, int] | None

MOST_BARS = 200
MOST_EDGES = 1500
MOST_RECURRENCES = 400
MOST_LAYERS = 12
_FOOT = 0.12
"""The lowest bar's height, as a share of the series' range."""
_GAP = 0.55
"""The room for cross edges, as a share of a layer's height."""


class _Shown(NamedTuple):
    """The edges that are drawn, as pairs of time steps, and how many there were to draw."""

    ends: Ints
    total: int
    choice: str = "the {:,} longest"


def graph(g: Any, *, color: Any = None, steps: Steps = None, ax: Axes | None = None) -> Axes:
    """Draw a graph over its series, as bars and the sight lines between them.

    Beyond 200 steps the bars become a line, and of over 1,500 edges the longest are drawn, as the
    picture then says.

    Parameters
    ----------
    g
        Any graph. One of several layers is drawn by `layers`; a recurrence network as arches over
        its series; a quantile graph or an ordinal network as arrows between its states; and one
        from elsewhere as arches over its nodes.
    color
        What colours the nodes: a measure of `tsvista.Graph.node_table`, such as "betweenness" or
        "community", or a value for each node. Numbers get a scale, and other labels a colour each.
    steps
        (start, stop), to show this stretch alone. Measures are still those of the whole graph.
    ax
        The axes to draw on. None makes a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.graph(tv.hvg([3, 1, 2, 5, 1, 4]), color="betweenness")
    """
    if isinstance(g, MultilayerGraph) or as_graph(g).n_layers > 1:
        return layers(g, color=color, steps=steps, ax=ax)
    shades = shades_of(g, color)
    if not g.nodes_are_steps:
        return _without_steps(g, shades, steps, ax)
    start, stop = _stretch(steps, g.series.length)
    ax = style.axes(ax, style.WIDE)
    times, values = _times(g), g.series.values[0]
    low, high = values[start:stop].min(), values[start:stop].max()
    foot = low - _FOOT * (high - low or abs(low) or 1.0)
    nodes = np.arange(start, stop)
    _draw_series(ax, times[nodes], values[nodes], foot, style.color(0), shades, nodes)
    tint, top = style.MUTED if shades else style.color(3), high + 0.05 * (high - foot)
    if isinstance(g, RecurrenceGraph):  # its edges are no lines of sight, and would hide the series
        shown = _sampled(g.edges, start, stop)
        _draw_arches(ax, shown.ends, tint, top, top - foot)
        ax.set_yticks([at for at in MaxNLocator(4).tick_values(foot, top) if foot <= at <= top])
        top += 1.05 * (top - foot)
    else:
        shown = _longest(g.edges, start, stop)
        _draw_sight_lines(ax, g, shown.ends, times, values, tint)
    add_key(ax, shades)
    ax.set_ylim(foot, top)
    ax.set_ylabel(style.plain(g.series.channels[0]))
    _finish(ax, g, start, stop, [shown])
    return ax


def layers(
    m: Any,
    channels: Sequence[str | int] | None = None,
    *,
    color: Any = None,
    steps: Steps = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the layers one above another, with the cross edges between neighbouring layers.

    Parameters
    ----------
    m
        A multilayer or multiplex graph, or a pair's graph.
    channels
        The layers, in order. By default the first 12.
    color, steps, ax
        As for `graph`. Nodes are those of the one graph of all layers.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.layers(tv.mhvg({"x": [3, 1, 2, 5, 1], "y": [2, 4, 1, 3, 5]}))
    """
    if not isinstance(m, MultilayerGraph) and not as_graph(m).nodes_are_steps:
        raise ValueError(f"a {m.kind} graph has no layers; tsvista.plot.graph draws it")
    series, shades = m.series, shades_of(m, color)
    picked = _picked(series, channels)
    start, stop = _stretch(steps, series.length)
    ax = style.axes(ax, (style.WIDE[0], min(0.6 + 1.9 * len(picked), 12)))
    feet = -(1 + _GAP) * np.arange(len(picked))
    own = [_between(m, layer, layer) for layer in picked]
    times, drawn = _times(own[0][0]), []
    for layer, foot, (part, ends) in zip(picked, feet, own, strict=True):
        tint = style.MUTED if shades else style.color(layer)
        values = series.values[layer]
        heights = foot + _FOOT + (1 - _FOOT) * unit_range(values, values[start:stop])
        drawn.append(_longest(ends, start, stop))
        nodes = layer * series.length + np.arange(start, stop)
        _draw_series(ax, times[start:stop], heights[start:stop], foot, tint, shades, nodes)
        _draw_sight_lines(ax, part, drawn[-1].ends, times, heights, tint)
        if stop - start <= MOST_BARS and foot < 0:
            ax.vlines(times[start:stop], heights[start:stop], foot + 1.06, style.FAINT, ":", lw=0.7)
    for (upper, lower), foot in zip(pairwise(picked), feet, strict=False):
        drawn.append(_longest(_between(m, upper, lower)[1], start, stop))
        _draw_cross_edges(ax, times[drawn[-1].ends], foot, foot - _GAP + 0.06)
    ax.set_yticks(feet + 0.5, [style.plain(series.channels[layer], 24) for layer in picked])
    ax.tick_params(axis="y", length=0, labelsize=style.NORMAL)
    ax.spines["left"].set_visible(False)
    ax.set_ylim(feet[-1], 1.08)
    left_out = len(series.channels) - len(picked) if channels is None else 0
    _finish(ax, own[0][0], start, stop, drawn, left_out)
    add_key(ax, shades)
    return ax


def _without_steps(g: Graph, shades: Shades | None, steps: Steps, ax: Axes | None) -> Axes:
    """Nodes on a line. Forward edges arch above it, and backward ones below."""
    ax, nodes = style.axes(ax, style.WIDE), np.arange(g.n_nodes)
    if g.series.channels:
        draw_transitions(g, ax)
    else:
        nodes = np.arange(*_stretch(steps, g.n_nodes))
        shown = _longest(g.edges, nodes[0], nodes[-1] + 1)
        _draw_arches(ax, shown.ends, style.MUTED if shades else style.color(3))
        ax.scatter(nodes, 0 * nodes, _dot_size(len(nodes)), style.INK, linewidths=0, zorder=3)
        ax.set(xlabel="node", yticks=[])
        ax.locator_params(axis="x", integer=True)
        ax.spines["left"].set_visible(False)
        style.note(ax, "; ".join(_left_out([shown])))
    if shades:
        draw_dots(ax, nodes, 0 * nodes, shades, nodes, 3 * _dot_size(len(nodes)))
    add_key(ax, shades)
    return ax


def _picked(series: Series, channels: Sequence[str | int] | None) -> list[int]:
    if channels is None:
        return list(range(min(len(series.channels), MOST_LAYERS)))
    names = [channels] if isinstance(channels, str | int) else channels
    picked = [series.position(name) for name in names]
    if not picked or len(set(picked)) < len(picked):
        raise ValueError(f"channels must name at least one layer, and each once, not {channels!r}")
    return picked


def _stretch(steps: Steps, length: int) -> tuple[int, int]:
    if steps is None:
        return 0, length
    try:
        start, stop, _ = slice(steps[0], *steps[1:2]).indices(length)
    except (TypeError, IndexError):
        start = stop = 0
    if start >= stop or len(steps) != 2:
        raise ValueError(f"steps must be (start, stop) within the {length:,} steps, not {steps!r}")
    return start, stop


def _between(m: Any, a: int, b: int) -> tuple[Graph, Ints]:
    """The edges from layer a to layer b as pairs of steps, and the graph that holds them."""
    length = m.series.length
    if isinstance(m, Graph):
        layer, step = np.divmod(m.edges, length)
        backward = step[(layer == (b, a)).all(axis=1), ::-1] if a != b else step[:0]
        return m, np.concatenate([step[(layer == (a, b)).all(axis=1)], backward])
    part = m.intra(a) if a == b else m.inter(a, b)
    return part, part.edges % length


def _times(g: Graph) -> Floats:
    return np.arange(g.series.length, dtype=float) if g.times is None else g.times


def _inside(ends: Ints, start: int, stop: int) -> Array:
    first, second = ends.T
    return (np.minimum(first, second) >= start) & (np.maximum(first, second) < stop)


def _sampled(ends: Ints, start: int, stop: int) -> _Shown:
    inside = np.flatnonzero(_inside(ends, start, stop))
    some = np.random.default_rng(0).choice(inside, min(len(inside), MOST_RECURRENCES), False)
    return _Shown(ends[some], len(inside), "a sample of {:,}")


def _longest(ends: Ints, start: int, stop: int) -> _Shown:
    inside = _inside(ends, start, stop)
    total = int(inside.sum())
    if total <= MOST_EDGES:
        return _Shown(ends[inside], total)
    spans = np.where(inside, abs(ends[:, 0] - ends[:, 1]), -1)
    shortest = np.partition(spans, -MOST_EDGES)[-MOST_EDGES]
    longer, tied = np.flatnonzero(spans > shortest), np.flatnonzero(spans == shortest)
    evenly = np.linspace(0, len(tied) - 1, MOST_EDGES - len(longer)).astype(int)
    return _Shown(ends[np.concatenate([longer, tied[evenly]])], total)


def _draw_series(
    ax: Axes,
    times: Floats,
    heights: Floats,
    foot: float,
    tint: str,
    shades: Shades | None,
    nodes: Ints,
) -> None:
    if shades:
        draw_dots(ax, times, heights, shades, nodes, _dot_size(len(times)))
    if len(times) > MOST_BARS:
        draw_line(ax, times, heights, style.MUTED if shades else tint, alpha=0.45)
        return
    half = 0.17 * (np.quantile(np.diff(times), 0.25) if len(times) > 1 else 1.0)
    x = times[:, np.newaxis] + [-half, -half, half, half]
    y = np.where([False, True, True, False], heights[:, np.newaxis], foot)
    faces, alpha = (shades.colors(nodes), 0.8) if shades else (tint, 0.45)
    ax.add_collection(PolyCollection(list(np.dstack([x, y])), facecolors=faces, alpha=alpha))
    if not shades:
        ax.scatter(times, heights, min(16, 900 / len(times)), tint, linewidths=0, zorder=3)


def _dot_size(count: int) -> float:
    return float(np.clip(2000 / count, 9, 36))


def _draw_sight_lines(
    ax: Axes, g: Graph, ends: Ints, times: Floats, heights: Floats, tint: str
) -> None:
    x, y = times[ends], heights[ends]
    if _is_horizontal(g):
        y = y.min(axis=1, keepdims=True).repeat(2, axis=1)
    if g.directed and 0 < len(ends) <= style.MOST_ARROWS:
        ax.quiver(x[:, 0], y[:, 0], np.diff(x), np.diff(y), color=tint, **style.ARROWS)
    else:
        ax.add_collection(LineCollection(list(np.dstack([x, y])), colors=tint, **_stroke(len(x))))


def _draw_arches(ax: Axes, ends: Ints, tint: str, base: float = 0, height: float = 1) -> None:
    """Forward edges rise from the base and backward ones fall, the longest by this height."""
    source, target = ends.T[:, :, np.newaxis]
    spans, turn = target - source, np.linspace(0, np.pi, 25)
    x = source + spans * (1 - np.cos(turn)) / 2
    y = base + height * (spans / abs(spans).max(initial=1)) * np.sin(turn)
    ax.add_collection(LineCollection(list(np.dstack([x, y])), colors=tint, **_stroke(4 * len(x))))


def _is_horizontal(g: Graph) -> bool:
    if g.kind != "all-layer":
        return "hvg" in g.kind or g.kind == "inter"
    # This kind does not name its rule, but a natural graph holds the horizontal one and more.
    layer = g.edges // g.series.length
    return bool((layer[:, 0] == layer[:, 1]).sum() == len(horizontal_edges(g.series.values).edges))


def _draw_cross_edges(ax: Axes, x: Floats, upper: float, lower: float) -> None:
    segments = np.dstack([x, np.broadcast_to([upper, lower], x.shape)])
    ax.add_collection(LineCollection(list(segments), colors=style.MUTED, **_stroke(2 * len(x))))


def _stroke(n_edges: int) -> dict[str, Any]:
    """Thinner and paler lines as they crowd."""
    crowding = np.log10(max(n_edges, 1))
    return {
        "linewidths": float(np.interp(crowding, [2, 3.3], [1.1, 0.4])),
        "alpha": float(np.interp(crowding, [2, 3.3], [0.95, 0.6])),
    }


def _finish(
    ax: Axes, g: Graph, start: int, stop: int, drawn: list[_Shown], layers_left_out: int = 0
) -> None:
    times = _times(g)
    margin = (times[stop - 1] - times[start]) * max(0.01, 0.4 / (stop - start)) or 1.0
    ax.set_xlim(times[start] - margin, times[stop - 1] + margin)
    label_steps(ax, g.series, g.times)
    notes = _left_out(drawn)
    if layers_left_out:
        notes.append(f"{layers_left_out:,} more layers are not shown")
    style.note(ax, "; ".join(notes))


def _left_out(drawn: list[_Shown]) -> list[str]:
    count, total = sum(len(shown.ends) for shown in drawn), sum(shown.total for shown in drawn)
    return [f"{drawn[0].choice.format(count)} of {total:,} edges"] if count < total else []
