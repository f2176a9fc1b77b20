"""Pictures of how groups differ. They are for reports, and so take axes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Array, Floats
from tsvista.learn.groups.units import Units
from tsvista.plot import style
from tsvista.plot.lines import draw_line
from tsvista.series.series import Series

_MOST_JOINED = 60
_MOST_STEPS = 600


def distributions(ax: Axes, units: Units, values: Floats) -> None:
    """A dot for each unit, in its group's row, with the median and the quartiles."""
    _rows_of_groups(ax, units.names)
    heights = units.groups + np.random.default_rng(0).uniform(-0.25, 0.25, len(values))
    if units.is_paired and units.subjects.max() < _MOST_JOINED:
        for rows in (units.subjects == it for it in np.unique(units.subjects)):
            ax.plot(values[rows], heights[rows], color=style.FAINT, linewidth=0.7, zorder=0)
    for at in range(len(units.names)):
        rows = (units.groups == at) & np.isfinite(values)
        many = rows.sum() > 500
        ax.scatter(
            values[rows],
            heights[rows],
            12,
            style.color(at),
            alpha=0.55,
            linewidths=0,
            rasterized=many,
        )
        if rows.any():
            low, middle, high = np.quantile(values[rows], [0.25, 0.5, 0.75])
            ax.plot([low, high], [at, at], color=style.INK, linewidth=1)
            ax.plot(middle, at, "|", color=style.INK, markersize=14, markeredgewidth=2)


def typical(
    ax: Axes, cases: Sequence[Series | None], names: Array, rate: float | None, one_scale: bool
) -> None:
    """The start of one series for each group, in its row and about its own mean."""
    _rows_of_groups(ax, names)
    ax.spines["left"].set_visible(False)
    starts = {at: it.values[:2, :_MOST_STEPS] for at, it in enumerate(cases) if it is not None}
    starts = {at: it - np.nanmean(it, axis=1, keepdims=True) for at, it in starts.items()}
    reaches = {at: np.nanmax(abs(it), axis=1) for at, it in starts.items()}
    for at, rows in starts.items():
        reach = np.max(list(reaches.values()), axis=0) if one_scale else reaches[at]
        for row, unit, tint in zip(rows, reach, (style.color(at), style.MUTED), strict=False):
            draw_line(ax, np.arange(len(row)) / (rate or 1), at - 0.48 * row / (unit or 1), tint)
    ax.margins(x=0)
    ax.set_xlabel("seconds" if rate else "steps")


def effects(ax: Axes, matrix: pd.DataFrame, is_sure: pd.DataFrame, is_signed: bool) -> None:
    """A pair feature's effects as channels by channels, with a dot on those that are findings."""
    style.axes(ax).spines[:].set_visible(False)
    colors, least = (style.DIVERGING, -1) if is_signed else (style.SEQUENTIAL, 0)
    ax.set_facecolor(style.FAINT)
    style.color_bar(
        ax.imshow(matrix, colors, vmin=least, vmax=1, interpolation="nearest"), "effect"
    )
    rows, columns = np.nonzero(is_sure.to_numpy())
    ax.scatter(columns, rows, 8, "white", edgecolors=style.INK, linewidths=0.4)
    ticks = np.arange(len(matrix))[:: -(-len(matrix) // 32)]
    names = [style.plain(name, 14) for name in matrix.index[ticks]]
    ax.set_xticks(ticks, names, rotation=90)
    ax.set_yticks(ticks, names)
    ax.tick_params(length=0)


def _rows_of_groups(ax: Axes, names: Array) -> None:
    style.axes(ax).set_yticks(range(len(names)), [style.plain(it, 18) for it in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
