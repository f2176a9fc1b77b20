"""The study's measures as figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tsvista.measures.graphlets.motif_counts import MOTIFS
from tsvista.plot import style
from tsvista.studies.fbm.experiment import SHOWN, Results
from tsvista.studies.fbm.summaries import (
    LINEAR_ABOVE,
    by_degree,
    by_exponent,
    dimension_line,
    line,
    path_lengths,
)

_H = "Hurst exponent H"
_GUIDE: dict[str, Any] = {"color": style.MUTED, "linewidth": 0.9, "linestyle": "--", "zorder": 1}


def degrees(results: Results) -> Figure:
    figure, (left, right) = _panels(2)
    _curves(left, {f"H = {h}": by_degree(results, h)["share"] for h in SHOWN})
    left.set(xlabel="degree k", ylabel="share of nodes P(k)", yscale="log")
    left.locator_params("x", integer=True)
    _against_exponent(right, results.topology, "tail_rate", "tail rate λ")
    return figure


def clustering(results: Results, ax: Axes) -> None:
    _against_exponent(style.axes(ax), results.topology, "clustering", "clustering")


def paths(results: Results) -> Figure:
    figure, (left, middle, right) = _panels(3)
    growth, fixed = path_lengths(results.growth), path_lengths(results.paths)
    for ax, rows in ((left, growth.iloc[:2]), (middle, growth)):
        _curves(ax, {f"H = {h}": row for h, row in rows.iterrows()})
        ax.set(xlabel="length T", xscale="log")
    for _, row in growth.iloc[:2].iterrows():
        left.plot(row.index, line(np.log(row.index), row).at(np.log(row.index)), **_GUIDE)
    _curves(right, {f"T = {length:,}": fixed[length] for length in fixed})
    left.set_ylabel("mean path length")
    middle.set_yscale("log")
    right.set(xlabel=_H, yscale="log")
    return figure


def motifs(results: Results) -> Figure:
    figure = style.figure((9.6, 4.6))
    grid = figure.subplot_mosaic([["all", "path", "star"], ["all", "paw", "diamond"]])
    shares, ax = by_exponent(results.topology)[list(MOTIFS)], style.axes(grid["all"])
    ranked = shares[shares.mean().sort_values(ascending=False, kind="stable").index]
    _curves(ax, {f"H = {h}": ranked.loc[h] for h in SHOWN})
    ax.set_ylabel("share of motifs")
    for name in MOTIFS[:4]:
        _against_exponent(style.axes(grid[name]), results.topology, name, f"share of {name}s")
    return figure


def boxes(results: Results) -> Figure:
    figure, (left, right) = _panels(2)
    first = results.boxes.query("series == 0").set_index("size").groupby("hurst")["boxes"]
    _curves(left, {f"H = {h}": first.get_group(h) for h in SHOWN})
    left.set(xlabel="box size l", ylabel="fewest boxes", xscale="log", yscale="log")
    means, errors = by_exponent(results.dimensions), by_exponent(results.dimensions, "std")
    fits = {"dimension": "on ln(l + 1)", "paper_dimension": "on ln l, as in the paper"}
    exponents = means.index.to_numpy()
    right.plot(exponents, 2 - exponents, label="2 − H", **_GUIDE)
    linear = exponents[exponents > LINEAR_ABOVE]
    right.plot(
        linear, dimension_line(results).at(linear), color=style.INK, lw=0.7, label="fitted line"
    )
    _curves(right, {name: means[column] for column, name in fits.items()})
    for at, column in enumerate(fits):
        _band(right, means[column], errors[column], at)
    right.set(xlabel=_H, ylabel="fractal dimension")
    return figure


def annealing(results: Results, ax: Axes) -> None:
    table = results.annealing.set_index("size")
    excess = (100 * (table["annealing"] / table["bound"] - 1)).groupby(table["hurst"])
    _curves(style.axes(ax), {f"H = {h}": excess.get_group(h) for h in SHOWN})
    ax.set(xlabel="box size l", ylabel="annealing's boxes over the minimum (%)", xscale="log")


def mixing(results: Results) -> Figure:
    figure, (left, right) = _panels(2)
    _curves(left, {f"H = {h}": by_degree(results, h)["neighbour_degree"] for h in SHOWN})
    left.set(xlabel="degree k", ylabel="mean degree of the neighbours")
    left.locator_params("x", integer=True)
    _against_exponent(right, results.topology, "assortativity", "assortativity")
    right.axhline(0, **_GUIDE)
    return figure


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    figure = style.figure((9.6, 3.6))
    return figure, [style.axes(ax) for ax in figure.subplots(1, count)]


def _curves(ax: Axes, curves: Mapping[str, pd.Series]) -> None:
    for at, (name, curve) in enumerate(curves.items()):
        look: dict[str, Any] = {"color": style.color(at), "marker": style.marker(at), "label": name}
        ax.plot(curve.index, curve.to_numpy(), linewidth=1, markersize=3.5, **look)
    if len(curves) > 1:
        style.legend(ax, *ax.get_legend_handles_labels())


def _band(ax: Axes, means: pd.Series, errors: pd.Series, position: int = 0) -> None:
    color = style.color(position)
    ax.fill_between(means.index, means - errors, means + errors, color=color, alpha=0.15, lw=0)


def _against_exponent(ax: Axes, table: pd.DataFrame, column: str, label: str) -> None:
    means = by_exponent(table)[column]
    _curves(ax, {label: means})
    _band(ax, means, by_exponent(table, "std")[column])
    ax.set(xlabel=_H, ylabel=label)
