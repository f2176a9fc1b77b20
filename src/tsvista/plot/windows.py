"""Rolling features under their series."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import listed
from tsvista.features.columns import Column
from tsvista.features.describing import records_of
from tsvista.plot import style
from tsvista.plot.lines import draw_channels, draw_line, label_steps
from tsvista.series.forms import with_gaps
from tsvista.series.series import Series

_PANELS_BY_DEFAULT = 4
_FEW_CHANNELS = 2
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

    Parameters
    ----------
    series
        What the table was made from, or None to draw the features alone.
    table
        From `tsvista.rolling_features`. If it was made with `surrogates`, a band holds the central
        95% of the copies, and dots mark windows outside it.
    features
        Columns, or measures such as "hurst", for which all channels or pairs are drawn with their
        mean. By default four, and one of each set if there are several.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> y = tv.simulate.white_noise(300, 1, rng=0)
    >>> table = tv.rolling_features(y, 100, 20, surrogates="shuffle", n_surrogates=39)
    >>> ax = tv.plot.rolling(y, table, "ch0__path_length")
    """
    chosen = _chosen(table, features)
    checked = (
        Series(np.empty((0, len(table))), (), (), table.index)
        if series is None
        else with_gaps(series)
    )
    steps, share = _steps(checked, table.index), 1.4 * (series is not None)
    ax = style.axes(ax, (9, 0.3 + 1.25 * (len(chosen) + share)))
    ax.set_axis_off()
    row, panels = 1 / (len(chosen) + share), []
    if series is not None:
        panels.append(ax.inset_axes((0, 1 - share * row, 1, share * row)))
        draw_channels(panels[0], checked)
    for at, names in enumerate(chosen):
        bounds = (0, (len(chosen) - 1 - at) * row, 1, 0.74 * row)
        panels.append(style.axes(ax.inset_axes(bounds, sharex=panels[0] if panels else None)))
        (_draw_many if names[1:] else _draw_feature)(panels[-1], steps, table, names)
    label_steps(panels[-1], checked)
    for panel in panels[:-1]:
        panel.tick_params(labelbottom=False)
        panel.set_xlabel("")
    panels[0].set_xlim(0, max(checked.length - 1, 1))
    return ax


def _chosen(table: Any, features: str | Sequence[str] | None) -> list[list[str]]:
    """The columns of each panel."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError("pass the series, and then its table from tsvista.rolling_features")
    records = records_of(table).features
    by_stem: dict[str, list[str]] = defaultdict(list)
    for name, column in records.items():
        by_stem[column.stem].append(name)
    wanted = (
        [features] if isinstance(features, str) else list(features or _telling(records, by_stem))
    )
    for name in wanted:
        if name not in table.columns and name not in by_stem:
            raise ValueError(f"the table has no column {name!r}; it has {listed(list(records))}")
    if not 0 < len(wanted) <= _MOST_PANELS:
        raise ValueError(f"choose 1 to {_MOST_PANELS} features, not {len(wanted)}")
    return [[name] if name in table.columns else by_stem[name] for name in wanted]


def _telling(records: dict[Any, Column], by_stem: dict[str, list[str]]) -> list[str]:
    """Pooled features first, and the sets in turn. Many channels share a panel."""
    is_wide = max(map(len, by_stem.values()), default=0) > _FEW_CHANNELS
    columns = {it.stem if is_wide else name: it for name, it in records.items()}
    turns, counts = {}, Counter[tuple[str, bool]]()
    for name, it in columns.items():
        turns[name] = counts[it.set, it.is_pooled], not it.is_pooled
        counts[it.set, it.is_pooled] += 1
    return sorted(
        sorted(columns, key=turns.__getitem__)[:_PANELS_BY_DEFAULT], key=lambda it: turns[it][1]
    )


def _steps(series: Series, ends: pd.Index) -> Floats:
    labels = pd.Index(series.labels)
    last = ~labels.duplicated(keep="last")
    found = labels[last].get_indexer(ends)
    if (found < 0).any():
        end = ends[found.argmin()]
        raise ValueError(f"a window ends at {end}, but the series has no such row")
    return np.flatnonzero(last)[found].astype(float)


def _draw_many(ax: Axes, steps: Floats, table: pd.DataFrame, names: list[str]) -> None:
    """The mean of one measure over channels or pairs, in a band of their middle half."""
    records, values = records_of(table), table[names]
    low, high = (
        values.T.quantile([0.25, 0.75]).to_numpy()
        if values.isna().any(axis=None)
        else np.quantile(values, [0.25, 0.75], axis=1)
    )
    some = slice(None, None, -(-len(steps) // _MOST_BAND_POINTS))
    ax.fill_between(steps[some], low[some], high[some], color=style.FAINT, linewidth=0)
    draw_line(ax, steps, values.mean(axis=1).to_numpy(), style.INK)
    column = records.columns[names[0]]
    subject = f"mean of {len(names):,} {'pairs' if column.partner else 'channels'}"
    style.title(ax, style.wrapped(f"{subject}: {column.words(records.rate)}", 120, 1))


def _draw_feature(ax: Axes, steps: Floats, table: pd.DataFrame, names: list[str]) -> None:
    (name,), records = names, records_of(table)
    values = table[name].to_numpy()
    draw_line(ax, steps, values, style.INK)
    style.title(ax, style.wrapped(records.words(name), 95, 1))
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
