"""Pictures of single graphs: three motions, and the six motifs."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.sparse.csgraph import shortest_path

from tsvista import plot
from tsvista._runtime.arrays import Floats, Ints
from tsvista.graphs.graph import Graph
from tsvista.graphs.visibility import hvg
from tsvista.plot import style
from tsvista.studies.fbm.experiment import motion

EXAMPLE_LENGTH = 240

_LAYOUT_ROUNDS = 100
_MOTIF_EDGES = {
    "path": [(0, 1), (1, 2), (2, 3)],
    "star": [(0, 1), (0, 2), (0, 3)],
    "paw": [(0, 1), (0, 2), (0, 3), (1, 2)],
    "diamond": [(0, 1), (1, 2), (2, 3), (0, 3), (0, 2)],
    "cycle": [(0, 1), (1, 2), (2, 3), (0, 3)],
    "clique": [(0, 1), (1, 2), (2, 3), (0, 3), (0, 2), (1, 3)],
}


def motions(seed: int) -> Figure:
    """A column for each of three exponents: the series, its graph and its adjacency matrix."""
    figure = style.figure((9.6, 7.6))
    grid = figure.subplots(3, 3, height_ratios=[1, 2.2, 2.4])
    for (top, middle, bottom), exponent in zip(grid.T, (0.9, 0.5, 0.1), strict=True):
        y = motion(seed, exponent, EXAMPLE_LENGTH)
        graph = hvg(y)
        style.axes(top).plot(y, color=style.color(0), linewidth=0.9)
        style.title(top, f"H = {exponent}")
        _draw(middle, _layout(graph), graph.edges, 5)
        plot.adjacency(graph, ax=bottom)
    return figure


def motif_shapes() -> Figure:
    figure = style.figure((7.2, 1.3))
    corners = np.array([[0.0, 0], [0, 1], [1, 1], [1, 0]])
    for ax, (name, edges) in zip(figure.subplots(1, 6), _MOTIF_EDGES.items(), strict=True):
        _draw(ax, corners, np.array(edges), 50)
        ax.margins(0.2)
        ax.set_title(name, color=style.INK, fontsize=style.NORMAL)
    return figure


def _draw(ax: Axes, places: Floats, edges: Ints, dot_area: float) -> None:
    ax.add_collection(LineCollection(list(places[edges]), colors=style.MUTED, linewidths=0.7))
    ax.scatter(places[:, 0], places[:, 1], dot_area, style.color(0), linewidths=0, zorder=3)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()


def _layout(graph: Graph) -> Floats:
    """Places whose distances are near those in the graph: classical scaling, then less stress."""
    wanted = shortest_path(graph.adjacency())
    centred = wanted**2 - (wanted**2).mean(axis=0)
    values, vectors = np.linalg.eigh(centred.mean(axis=1, keepdims=True) - centred)
    places = vectors[:, [-1, -2]] * np.sqrt(abs(values[[-1, -2]]) / 2)
    places += np.random.default_rng(0).normal(0, 0.01, places.shape)  # parts nodes that coincide
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(_LAYOUT_ROUNDS):
        apart = np.hypot(*(np.subtract.outer(axis, axis) for axis in places.T))
        pulls = weights * wanted / np.maximum(apart, 1e-9)
        places = solver @ (pulls.sum(axis=1, keepdims=True) * places - pulls @ places)
    return places
