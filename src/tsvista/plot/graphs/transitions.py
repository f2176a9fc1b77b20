"""A quantile graph or an ordinal network as arrows between its states."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator

from tsvista.graphs.graph import Graph
from tsvista.graphs.states.ordinal import OrdinalGraph, pattern_name
from tsvista.graphs.states.quantile import QuantileGraph
from tsvista.plot import style

_MOST_NAMES = 24


def draw_transitions(g: Graph, ax: Axes) -> Axes:
    """States on a line: steps right arch above it, steps left below, and stays swell the node."""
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
    ax.set_xlabel(f"{node_word(g)} of {style.plain(g.series.channels[0])}")
    tick_nodes(ax.xaxis, g)
    ax.spines["left"].set_visible(False)
    if len(heaviest) < len(moves):
        style.note(ax, f"the {len(heaviest):,} heaviest of {len(moves):,} edges")
    return ax


def node_word(g: Graph) -> str:
    """What one of the graph's nodes is."""
    if isinstance(g, QuantileGraph | OrdinalGraph):
        return "quantile bin" if isinstance(g, QuantileGraph) else "ordinal pattern"
    return "time step" if g.nodes_are_steps else "node"


def tick_nodes(axis: Axis, g: Graph) -> None:
    """Mark nodes by their numbers, or by their patterns."""
    if not isinstance(g, OrdinalGraph):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        return
    nodes = np.arange(g.n_nodes)[:: -(-g.n_nodes // _MOST_NAMES)]
    is_upright = axis is axis.axes.xaxis and g.patterns[nodes].size > 24
    names = [pattern_name(pattern) for pattern in g.patterns[nodes].tolist()]
    axis.set_ticks(nodes, names, rotation=90 * is_upright)
