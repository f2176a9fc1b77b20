"""The adjacency matrix as a picture."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import as_graph
from tsvista.plot import style
from tsvista.plot.graphs.transitions import node_word, tick_nodes

MOST_CELLS = 240
_MOST_NAMES = 24


def adjacency(g: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the adjacency matrix, or a multilayer graph's supra-adjacency matrix.

    Each layer's edges have its colour and cross edges are grey; weights, if there are any, set
    the colour instead. Rows are the sources of a directed graph. Beyond 240 nodes a cell stands
    for several, and shows whether any edge joins them, or their mean weight.

    Parameters
    ----------
    g
        Any graph.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.adjacency(tv.mhvg({"x": [3, 1, 2, 5, 1], "y": [2, 4, 1, 3, 5]}))
    """
    whole = as_graph(g)
    ax = style.axes(ax, style.SQUARE)
    n_nodes, n_layers = whole.n_nodes, whole.n_layers
    side = min(n_nodes, max(MOST_CELLS // n_layers, 1) * n_layers)
    rows, columns = (whole.edges.astype(np.int64) * side // n_nodes).T
    cells = rows * side + columns
    frame: dict[str, Any] = {
        "extent": (-0.5, n_nodes - 0.5, n_nodes - 0.5, -0.5),
        "interpolation": "nearest",
        "origin": "upper",
    }
    counts = _totals(whole, cells, None, side)
    if whole.weights is None:
        layer = np.arange(side) * n_layers // side
        own = layer[:, np.newaxis] == layer
        tints = np.where(own, 1 + layer % len(style.COLORS), 0)
        palette = ListedColormap([style.MUTED, *style.COLORS])
        ax.imshow(np.ma.array(tints, mask=counts == 0), palette, vmin=0, vmax=palette.N, **frame)
    else:
        means = _totals(whole, cells, whole.weights, side) / np.ma.masked_equal(counts, 0)
        image = ax.imshow(means, style.SEQUENTIAL, **frame)
        style.color_bar(image, "weight" if side == n_nodes else "mean weight")
    _label(ax, whole)
    if side < n_nodes:
        style.note(ax, f"{n_nodes:,} nodes in {side} rows")
    return ax


def _totals(g: Graph, cells: Ints, weights: Floats | None, side: int) -> Array:
    totals = np.bincount(cells, weights, side * side).reshape(side, side)
    return totals if g.directed else totals + totals.T


def _label(ax: Axes, g: Graph) -> None:
    ax.spines[:].set_visible(True)
    if g.n_layers == 1:
        node = node_word(g)
        ax.set_xlabel(f"to {node}" if g.directed else node)
        ax.set_ylabel(f"from {node}" if g.directed else node)
        tick_nodes(ax.xaxis, g)
        tick_nodes(ax.yaxis, g)
        return
    length, stride = g.series.length, -(-g.n_layers // _MOST_NAMES)
    middles = (np.arange(g.n_layers)[::stride] + 0.5) * length - 0.5
    names = [style.plain(name, 20) for name in g.series.channels[::stride]]
    ax.set_xticks(middles, names, rotation=0 if g.n_layers <= 3 else 90)
    ax.set_yticks(middles, names)
    ax.tick_params(length=0)
    if stride == 1:
        borders = np.arange(1, g.n_layers) * length - 0.5
        ax.hlines(borders, -0.5, g.n_nodes - 0.5, style.FAINT, linewidth=0.8)
        ax.vlines(borders, -0.5, g.n_nodes - 0.5, style.FAINT, linewidth=0.8)
