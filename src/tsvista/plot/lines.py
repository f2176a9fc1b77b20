"""Series as lines: thinned to what a picture can show, over an axis of their own labels."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tsvista._runtime.arrays import Floats
from tsvista.plot import style
from tsvista.series.series import Series

_COLUMNS = 800


def draw_line(ax: Axes, times: Floats, values: Floats, tint: str, alpha: float = 1.0) -> Artist:
    """Draw a line or, where steps outnumber pixels, the band between its highs and lows."""
    if len(values) <= 2 * _COLUMNS:
        return ax.plot(times, values, color=tint, alpha=alpha, linewidth=0.8)[0]
    starts = np.linspace(0, len(values), _COLUMNS, endpoint=False).astype(int)
    lows, highs = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    return ax.fill_between(times[starts], lows, highs, color=tint, alpha=alpha, linewidth=0.7)


def draw_channels(ax: Axes, series: Series, most: int = 6) -> None:
    """Draw the first channels one above another, each on a scale of its own."""
    style.axes(ax)
    times, shown = np.arange(series.length, dtype=float), series.channels[:most]
    for at, values in enumerate(series.values[:most]):
        draw_line(ax, times, 0.9 * unit_range(values, values) - at, style.color(at))
    ax.set_yticks(0.45 - np.arange(len(shown)), [style.plain(name, 16) for name in shown])
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.margins(x=0)
    label_steps(ax, series, most_ticks=4)
    if len(series.channels) > most:
        style.note(ax, f"{most} of {len(series.channels):,} channels")


def unit_range(values: Floats, reference: Floats) -> Floats:
    """The values on a scale where the reference runs from 0 to 1."""
    known = reference[np.isfinite(reference)] / 2  # halved, so that no span overflows
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    return (values / 2 - low) / (high - low or 1.0)


def label_steps(ax: Axes, series: Series, times: Floats | None = None, most_ticks: int = 8) -> None:
    """Label the x axis with the series' own index. Step t is drawn at t, or else at `times[t]`."""
    labels = series.labels
    widest = max(len(_text(labels[step])) for step in (0, series.length // 2, -1))
    n_ticks = most_ticks // (1 if widest <= 10 else 2)
    if times is None:
        ax.xaxis.set_major_locator(MaxNLocator(n_ticks, integer=True, min_n_ticks=1))
        ax.xaxis.set_major_formatter(
            lambda at, _: _text(labels[round(at)]) if 0 <= round(at) < series.length else ""
        )
    else:  # only the steps have labels, so each tick goes to one that lies near an even mark
        marks, gap = np.linspace(*ax.get_xlim(), n_ticks, endpoint=False, retstep=True)
        steps = np.searchsorted(times, marks).clip(max=len(times) - 1)
        steps = steps[abs(times[steps] - marks) < gap / 3]
        ax.set_xticks(times[steps], [_text(labels[step]) for step in steps])
    name = getattr(labels, "name", None)
    ax.set_xlabel("time" if name is None else style.plain(name))


def _text(label: Any) -> str:
    if isinstance(label, tuple):
        return " ".join(map(_text, label))
    text = f"{label:.8g}" if isinstance(label, float) else str(label)
    return style.plain(text.removesuffix(" 00:00:00"), 26)
