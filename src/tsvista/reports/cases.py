"""Showing a few of the users' own series in a report."""

from collections.abc import Sequence
from typing import Protocol

import pandas as pd
from matplotlib.figure import Figure

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.plan import Plan
from tsvista.plot import style
from tsvista.plot.lines import draw_channels
from tsvista.series.expectation import Expectation
from tsvista.series.series import Series

_ACROSS = 3


class Data(Protocol):
    """Rows of features, what identifies each, and the way back to its series."""

    @property
    def keys(self) -> pd.DataFrame: ...
    @property
    def values(self) -> Floats: ...
    @property
    def plan(self) -> Plan: ...
    @property
    def expected(self) -> Expectation: ...
    @property
    def lengths(self) -> Ints: ...
    def title(self, row: int) -> str: ...
    def series(self, row: int, channels: Sequence[str] = ()) -> Series | None: ...


def side_by_side(cases: Sequence[tuple[Sequence[str], Series]]) -> Figure:
    """Each series under the lines of its title."""
    down = -(-len(cases) // _ACROSS)
    height = 1.0 + 0.2 * len(cases[0][0]) + 0.3 * min(len(cases[0][1].channels), 6)
    figure = style.figure((9.6, down * height))
    for at, (lines, case) in enumerate(cases):
        ax = figure.add_subplot(down, _ACROSS, at + 1)
        draw_channels(ax, case)
        letters = 22 if len(case.channels) > 6 else 34
        style.title(ax, "\n".join(style.plain(line, letters) for line in lines))
        ax.set_xlabel("")
        ax.tick_params(labelleft=at % _ACROSS == 0 and len(case.channels) > 1)
    return figure
