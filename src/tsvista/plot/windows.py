"""Rolling features under their series."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import listed
from tsvista.features.surrogates import without_tests
from tsvista.plot import style
from tsvista.plot.lines import draw_channels, draw_line, label_steps
from tsvista.series.forms import with_gaps
from tsvista.series.series import Series

_PANELS_BY_DEFAULT = 4
_MOST_PANELS = 12
_MOST_BAND_POINTS = 2000


def rolling(
    series: Any,
    table: pd.DataFrame,
    features: str | Sequence[str] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a series, and under it features from `tsvista.rolling_features`, at the windows' ends.

    `features` names columns; by default the first four are drawn. If the table was made with
    `surrogates`, a band holds the central 95% of the copies, and dots mark windows outside it.

    >>> import tsvista as tv
    >>> y = tv.simulate.white_noise(300, 1, rng=0)
    >>> table = tv.rolling_features(y, 100, 20, surrogates="shuffle", n_surrogates=39)
    >>> ax = tv.plot.rolling(y, table, "ch0__path_length")
    """
    checked, names = with_gaps(series), _chosen(table, features)
    steps = _steps(checked, table.index)
    ax = style.axes(ax, (9, 1.9 + 1.25 * len(names)))
    ax.set_axis_off()
    row = 1 / (len(names) + 1.4)
    top = ax.inset_axes((0, 1 - 1.4 * row, 1, 1.4 * row))
    draw_channels(top, checked)
    panels = [top]
    for at, name in enumerate(names):
        panels.append(
            style.axes(ax.inset_axes((0, (len(names) - 1 - at) * row, 1, 0.74 * row), sharex=top))
        )
        _draw_feature(panels[-1], steps, table, name)
    label_steps(panels[-1], checked)
    for panel in panels[:-1]:
        panel.tick_params(labelbottom=False)
        panel.set_xlabel("")
    top.set_xlim(0, checked.length - 1)
    return ax


def _chosen(table: Any, features: str | Sequence[str] | None) -> list[str]:
    if not isinstance(table, pd.DataFrame):
        raise ValueError("pass the series, and then its table from tsvista.rolling_features")
    known = [name for name in without_tests(table.columns) if "__" in name]
    names = (
        [features] if isinstance(features, str) else list(features or known[:_PANELS_BY_DEFAULT])
    )
    for name in names:
        if name not in table.columns:
            raise ValueError(f"the table has no column {name!r}; it has {listed(known)}")
    if not 0 < len(names) <= _MOST_PANELS:
        raise ValueError(f"choose 1 to {_MOST_PANELS} features, not {len(names)}")
    return names


def _steps(series: Series, ends: pd.Index) -> Floats:
    labels = pd.Index(series.labels)
    last = ~labels.duplicated(keep="last")
    found = labels[last].get_indexer(ends)
    if (found < 0).any():
        end = ends[found.argmin()]
        raise ValueError(f"a window ends at {end}, but the series has no such row")
    return np.flatnonzero(last)[found].astype(float)


def _draw_feature(ax: Axes, steps: Floats, table: pd.DataFrame, name: str) -> None:
    values = table[name].to_numpy()
    draw_line(ax, steps, values, style.INK)
    style.title(ax, style.plain(name, 70))
    if f"{name}__null_low" in table.columns:
        low, high = (table[f"{name}__null_{side}"].to_numpy() for side in ("low", "high"))
        some = slice(None, None, -(-len(steps) // _MOST_BAND_POINTS))
        ax.fill_between(
            steps[some], low[some], high[some], color=style.FAINT, linewidth=0, zorder=0
        )
        outside = (values < low) | (values > high)
        ax.plot(
            steps[outside],
            values[outside],
            ".",
            color=style.color(3),
            markersize=4,
            rasterized=True,
        )
        style.note(ax, "band: 95% of surrogates")
