"""Series as lines: thinned to what a picture can show, over an axis of their own labels."""

import warnings
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import Locator, MaxNLocator

from tsvista._runtime.arrays import Floats
from tsvista.plot import style
from tsvista.series.series import Series

_COLUMNS = 800
_FEW_STEPS = 100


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
    is_rising = series.length > _FEW_STEPS and getattr(labels, "is_monotonic_increasing", False)
    if times is None and is_rising and labels.dtype.kind in "fM":
        locator = _RoundTimes(labels, most_ticks)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(lambda at, _: locator.texts.get(at, ""))
    elif times is None:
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


class _RoundTimes(Locator):
    """Ticks at round seconds or dates, on an axis that counts steps."""

    def __init__(self, labels: Any, most: int) -> None:
        self._has_dates, self._most = labels.dtype.kind == "M", most
        self._times = dates.date2num(labels.tz_localize(None)) if self._has_dates else labels
        self.texts: dict[float, str] = {}

    def __call__(self) -> Any:
        steps = np.arange(len(self._times))
        first, last = np.interp(self.axis.get_view_interval(), steps, self._times)  # type: ignore[union-attr]
        if self._has_dates:
            locator = dates.AutoDateLocator(minticks=2, maxticks=self._most + 1)
            with warnings.catch_warnings(action="ignore"):  # if it has to take a rougher interval
                ticks = np.array(locator.tick_values(*dates.num2date([first, last])))
            ticks = ticks[(first <= ticks) & (ticks <= last)]
            texts = [_text(dates.num2date(it).replace(tzinfo=None)) for it in ticks]
            for ending in (":00", "-01", "-01"):
                if all(len(it) not in (4, 16) and it.endswith(ending) for it in texts):
                    texts = [it.removesuffix(ending) for it in texts]
        else:
            ticks = np.array(MaxNLocator(self._most).tick_values(first, last))
            ticks = ticks[(first <= ticks) & (ticks <= last)]
            texts = list(map(_text, ticks))
        every = slice(None, None, 1 + any(len(it) > 10 for it in texts))
        self.texts = dict(
            zip(np.interp(ticks, self._times, steps)[every], texts[every], strict=True)
        )
        return list(self.texts)


def _text(label: Any) -> str:
    if isinstance(label, tuple):
        return " ".join(map(_text, label))
    text = f"{label:.8g}" if isinstance(label, float) else str(label)
    return style.plain(text.removesuffix(" 00:00:00"), 26)
