"""A quantile graph as arrows between its bins."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from tsvista.graphs.graph import Graph
from tsvista.graphs.quantile import QuantileGraph
from tsvista.plot import style


def draw_transitions(g: Graph, ax: Axes) -> Axes:
    """Bins on a line: steps up arch above it, steps down below, and stays swell the node."""
    weights = np.ones(g.n_edges) if g.weights is None else g.weights
    stays = g.edges[:, 0] == g.edges[:, 1]
    moves = np.flatnonzero(~stays)
    heaviest = moves[np.argsort(weights[moves])[-style.MOST_ARROWS :]]
    for (source, target), weight in zip(g.edges[heaviest], weights[heaviest], strict=True):
        share = weight / weights[heaviest].max()
        arrow = FancyArrowPatch(
            (source, 0), (target, 0), connectionstyle="arc3,rad=-0.3", arrowstyle="-|>"
        )
        arrow.set(color=style.color(3 if target > source else 0), mutation_scale=10)
        arrow.set(linewidth=0.3 + 2.5 * share, alpha=0.25 + 0.65 * share)
        ax.add_patch(arrow)
    sizes = 25 + 250 * np.bincount(g.edges[stays, 0], weights[stays], g.n_nodes)
    ax.scatter(np.arange(g.n_nodes), np.zeros(g.n_nodes), sizes, style.INK, zorder=0)
    ax.set(xlim=(-0.5, g.n_nodes - 0.5), ylim=(-1, 1), yticks=[])
    node = "quantile bin" if isinstance(g, QuantileGraph) else "state"
    ax.set_xlabel(f"{node} of {style.plain(g.series.channels[0])}")
    ax.locator_params(axis="x", integer=True)
    ax.spines["left"].set_visible(False)
    if len(heaviest) < len(moves):
        style.note(ax, f"the {len(heaviest):,} heaviest of {len(moves):,} edges between bins")
    return ax
