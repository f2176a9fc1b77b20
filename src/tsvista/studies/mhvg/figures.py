"""The content of the paper's Figures 9, 13 and 14, which have a panel for each process or group."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tsvista import plot
from tsvista._runtime.arrays import Floats, Ints
from tsvista.graphs.multilayer import mhvg
from tsvista.learn.clusters.columns import GROUPS
from tsvista.plot import style
from tsvista.plot.lines import draw_channels
from tsvista.series.forms import as_series
from tsvista.simulate.benchmark import PROCESSES
from tsvista.studies.mhvg.experiment import Results

STEPS_SHOWN = 300
_MAX_LAG = 15
_TITLES = ("series", "cross-correlation", "intra-layer", "inter-layer", "all-layer")


def processes(results: Results) -> Figure:
    """A row for each process: a series, its cross-correlation, and three degree distributions."""
    figure, grid = _grid((9.6, 9.4), len(PROCESSES), len(_TITLES), width_ratios=[1.5, 1, 1, 1, 1])
    for row, process in zip(grid, PROCESSES, strict=True):
        cases = results.cases[results.processes == process]
        draw_channels(row[0], as_series(cases[0, :, :STEPS_SHOWN]))
        plot.cross_correlation(cases[0], max_lag=_MAX_LAG, ax=row[1]).set_ylim(-0.2, 1)
        for ax, degrees in zip(row[2:], _degrees(cases), strict=True):
            plot.degree_distribution({"ch0": degrees[0], "ch1": degrees[1]}, ax=ax)
            ax.set(yticks=[1e-4, 1e-2, 1], ylim=(0.5 / degrees[0].size, 1.2))
            ax.legend_.remove()
        row[0].set_ylabel(process, fontweight="bold")
    for column in grid.T[2:]:
        widest = max(ax.get_xlim()[1] for ax in column)
        for ax in column:
            ax.set_xlim(0, widest)
    for ax, title in zip(grid[0], _TITLES, strict=True):
        style.title(ax, title)
    _label_outer(grid)
    return figure


def autocorrelations(results: Results) -> Figure:
    figure, grid = _grid((9.6, 4.2), 2, 3)
    for ax, process in zip(grid.T.ravel(), PROCESSES, strict=True):
        plot.autocorrelation(results.cases[np.argmax(results.processes == process)], 25, ax=ax)
        ax.set_ylim(-0.25, 1.05)
        style.title(ax, process)
    _label_outer(grid)
    return figure


def biplots_by_group(results: Results) -> Figure:
    figure, grid = _grid((9.6, 7.6), 2, 2)
    for ax, group in zip(grid.ravel(), GROUPS, strict=True):
        plot.biplot(results.clusterings[group][0], "truth", ax=ax)
        style.title(ax, group)
        legend = ax.legend_
        legend.remove()
    figure.legend(
        legend.legend_handles,
        PROCESSES,
        loc="outside lower center",
        ncols=len(PROCESSES),
        frameon=False,
        fontsize=style.SMALL,
    )
    return figure


def _degrees(cases: Floats) -> Ints:
    """(kind, layer, cases, time): the intra-layer, inter-layer and all-layer degrees."""
    degrees = np.empty((3, 2, len(cases), cases.shape[2]), np.int32)
    for at, case in enumerate(cases):
        graph = mhvg(case)
        degrees[0, :, at] = graph.degrees(0), graph.degrees(1)
        degrees[1, :, at] = graph.inter(0, 1).degrees.reshape(2, -1)
    degrees[2] = degrees[0] + degrees[1]
    return degrees


def _grid(size: tuple[float, float], rows: int, columns: int, **options: Any) -> tuple[Figure, Any]:
    figure = style.figure(size)
    return figure, figure.subplots(rows, columns, **options)


def _label_outer(grid: Any) -> None:
    for ax in grid[:-1].ravel():
        ax.set_xlabel("")
        ax.tick_params(labelbottom=False)
    for ax in grid[:, 1:].ravel():
        ax.set_ylabel("")
