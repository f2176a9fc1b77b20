"""Auto- and cross-correlation."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_count
from tsvista._runtime.choices import Missing
from tsvista.plot import style
from tsvista.plot.lines import draw_line, unit_range
from tsvista.series.forms import as_series
from tsvista.series.series import Series

_MOST_STEMS = 170
_MOST_DIRECT_LAGS = 400


def autocorrelation(
    series: Any,
    max_lag: int | None = None,
    *,
    time_axis: int | None = None,
    missing: Missing = "error",
    ax: Axes | None = None,
) -> Axes:
    """Draw each channel's autocorrelation, over the band that holds 95% of white noise's.

    Parameters
    ----------
    series, time_axis, missing
        As for `tsvista.mhvg`. The first seven channels that vary are drawn.
    max_lag
        By default 10 log10(length).
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.autocorrelation(tv.simulate.var(500, 0.8, rng=0))
    """
    checked = as_series(series, time_axis=time_axis, missing=missing, min_length=2)
    lags = np.arange(_max_lag(max_lag, checked.length) + 1)
    varying = np.flatnonzero(checked.values.min(axis=1) < checked.values.max(axis=1))
    shown = varying[: len(style.COLORS)].tolist() or [0]
    units = [_standardised(checked, channel) for channel in shown]
    ax = _frame(ax, checked.length, "autocorrelation", "lag")
    shifts = (np.arange(len(shown)) - (len(shown) - 1) / 2) * 0.6 / len(shown)
    handles = [
        _draw(ax, lags, _correlations(unit, unit, lags), at, shift, len(shown))
        for at, (unit, shift) in enumerate(zip(units, shifts, strict=True))
    ]
    if len(checked.channels) > 1:
        style.legend(ax, handles, [checked.channels[at] for at in shown], loc="upper right")
    if len(shown) < len(checked.channels):
        style.note(ax, f"{len(shown)} of {len(checked.channels):,} channels")
    return ax


def cross_correlation(
    series: Any,
    a: str | int = 0,
    b: str | int = 1,
    max_lag: int | None = None,
    *,
    time_axis: int | None = None,
    missing: Missing = "error",
    ax: Axes | None = None,
) -> Axes:
    """Draw the correlation of a[t + lag] with b[t]. A peak at a positive lag says that b leads.

    Parameters
    ----------
    series, max_lag, time_axis, missing, ax
        As for `autocorrelation`.
    a, b
        Two channels, each by its name or its position from 0.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.cross_correlation(tv.simulate.var(500, [[0.7, 0.3], [0, 0.8]], rng=0))
    """
    checked = as_series(series, time_axis=time_axis, missing=missing, min_length=2)
    pair = [checked.position(a), checked.position(b)]
    reach = _max_lag(max_lag, checked.length)
    lags = np.arange(-reach, reach + 1)
    follower, leader = (_standardised(checked, channel) for channel in pair)
    names = [style.plain(checked.channels[channel], 20) for channel in pair]
    ax = _frame(ax, checked.length, "cross-correlation", "lag of {} behind {}".format(*names))
    _draw(ax, lags, _correlations(follower, leader, lags), 0, 0.0, 1)
    return ax


def _max_lag(max_lag: int | None, length: int) -> int:
    if max_lag is None:
        return min(int(10 * np.log10(length)), length - 1)
    if check_count("max_lag", max_lag) >= length:
        raise ValueError(f"max_lag must be less than the length, {length:,}, not {max_lag:,}")
    return int(max_lag)


def _standardised(series: Series, channel: int) -> Floats:
    """A channel with mean 0 and a sum of squares of 1."""
    values = unit_range(series.values[channel], series.values[channel])
    if not values.any():
        raise ValueError(f"channel {series.channels[channel]!r} is constant: it has no correlation")
    values -= values.mean()
    return values / np.sqrt(values @ values)


def _correlations(later: Floats, earlier: Floats, lags: Ints) -> Floats:
    """The sum of later[t + lag] * earlier[t], for a run of lags that includes 0."""
    if len(lags) <= _MOST_DIRECT_LAGS:
        return np.correlate(np.pad(later, (-lags[0], lags[-1])), earlier, "valid")
    size = 1 << int(len(later) + lags[-1]).bit_length()
    return np.fft.irfft(np.fft.rfft(later, size) * np.fft.rfft(earlier, size).conj())[lags]


def _frame(ax: Axes | None, length: int, measure: str, lag: str) -> Axes:
    ax = style.axes(ax, (6.4, 3.2))
    noise = 1.96 / np.sqrt(length)
    ax.axhspan(-noise, noise, color=style.FAINT, alpha=0.7, linewidth=0)
    ax.axhline(0, color=style.MUTED, linewidth=0.7)
    ax.set_xlabel(lag)
    ax.set_ylabel(measure)
    ax.locator_params(axis="x", integer=True)
    return ax


def _draw(ax: Axes, lags: Ints, values: Floats, at: int, shift: float, n_curves: int) -> Artist:
    tint = style.color(at)
    if len(lags) * n_curves > _MOST_STEMS:
        return draw_line(ax, lags.astype(float), values, tint)
    ax.vlines(lags + shift, 0, values, tint, linewidth=0.9)
    return ax.plot(lags + shift, values, style.marker(at), color=tint, markersize=2.4)[0]
