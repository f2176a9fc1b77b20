"""Nodes coloured by a measure."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, SymLogNorm
from matplotlib.lines import Line2D

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.graphs.options import check_node_measures
from tsvista.measures.by_node import node_measure
from tsvista.plot import style

MOST_DOTS = 20_000
_SKEWED = 20
"""A largest value this many times the typical one gets a logarithmic scale."""


class Shades(NamedTuple):
    """A number for each node, and how numbers become colours."""

    values: Floats
    scale: ScalarMappable
    name: str
    labels: Array | None
    """Those that the numbers stand for, if they have no order."""

    def colors(self, nodes: Ints) -> Floats:
        return self.scale.to_rgba(np.ma.masked_invalid(self.values[nodes]))


def shades_of(graph: Any, color: Any) -> Shades | None:
    """`color` is None, the name of a measure, or a value for each node."""
    if color is None:
        return None
    if isinstance(color, str):
        name, values = color, node_measure(graph.whole, *check_node_measures(color))
    else:
        name, values = getattr(color, "name", None) or "", np.asarray(color)
    if values.shape != (graph.whole.n_nodes,):
        raise ValueError(
            f"color must name a measure, or hold a value for each of {graph.whole.n_nodes:,} "
            f"nodes, but its shape is {values.shape}"
        )
    name = style.plain(name).replace("_", " ")
    if name != "community" and values.dtype.kind in "iuf":
        scale = ScalarMappable(_norm(values[np.isfinite(values)]), style.SEQUENTIAL)
        scale.set_cmap(scale.cmap.with_extremes(bad=style.FAINT))
        return Shades(values.astype(np.float64), scale, name, None)
    labels, codes = np.unique(
        values.astype(str) if values.dtype == object else values, return_inverse=True
    )
    scale = ScalarMappable(Normalize(0, len(style.COLORS)), ListedColormap(style.COLORS))
    return Shades(np.add(codes % len(style.COLORS), 0.5), scale, name, labels)


def _norm(finite: Array) -> Normalize:
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    if (
        low < 0
        or not (finite > 0).any()
        or high < _SKEWED * (typical := float(np.median(finite[finite > 0])))
    ):
        return Normalize(low, high)
    return SymLogNorm(10.0 ** np.floor(np.log10(typical)), vmin=low, vmax=high)


def draw_dots(ax: Axes, x: Array, y: Array, shades: Shades, nodes: Ints, size: float) -> None:
    """Draw the highest values last, so that they show. Of too many, each stretch's highest."""
    values = np.nan_to_num(shades.values[nodes], nan=-np.inf)
    stride = -(-len(values) // MOST_DOTS)
    stretches = np.append(values, [-np.inf] * (-len(values) % stride)).reshape(-1, stride)
    kept = stretches.argmax(axis=1) + stride * np.arange(len(stretches))
    if shades.labels is None:
        kept = kept[values[kept].argsort(kind="stable")]
    ax.scatter(x[kept], y[kept], size, shades.colors(nodes[kept]), linewidths=0, zorder=5)


def add_key(ax: Axes, shades: Shades | None) -> None:
    """Say what the colours mean."""
    if shades is None:
        return
    if shades.labels is None:
        style.color_bar(shades.scale, shades.name, ax)
        if isinstance(norm := shades.scale.norm, SymLogNorm) and (bar := shades.scale.colorbar):
            bar.set_ticks(
                [
                    at
                    for at in bar.get_ticks()
                    if (at == 0 or at >= norm.linthresh) and 0 <= norm(at) <= 1
                ]
            )
    elif len(shades.labels) <= len(style.COLORS):
        dots = [Line2D([], [], color=tint, marker="o", lw=0) for tint in style.COLORS]
        title = {"title": shades.name, "title_fontsize": style.SMALL}
        style.legend(
            ax, dots[: len(shades.labels)], shades.labels.tolist(), **title, **style.BESIDE
        )
    else:
        groups = "communities" if shades.name == "community" else "labels"
        style.title(ax, f"{len(shades.labels):,} {groups} in {len(style.COLORS)} colours")
