"""The polar encoding of a series, and an image with its series along the edges."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Floats
from tsvista._runtime.checks import check_choice
from tsvista.images.devices import namespace, to_host
from tsvista.images.gramian import SampleRange, cosines, gaf
from tsvista.images.markov import mtf
from tsvista.images.recurrence import recurrence_plot
from tsvista.plot import style
from tsvista.series.forms import as_channel
from tsvista.series.states.embedding import Embedding

MOST_PIXELS = 1000
_MOST_MARKED = 120
_TITLES = {
    "gasf": ("Summation field", "cos(φi + φj)"),
    "gadf": ("Difference field", "sin(φi − φj)"),
    "mtf": ("Transition field", "transition probability"),
    "rp": ("Recurrence plot", "distance"),
}


def polar_encoding(x: Any, *, sample_range: SampleRange = (-1, 1), ax: Axes | None = None) -> Axes:
    """Draw a series as a Gramian angular field sees it: the value as an angle, time as the radius.

    The angle is the arc cosine of the scaled value. `ax` may be polar or plain.

    >>> import tsvista as tv
    >>> ax = tv.plot.polar_encoding([3, 1, 2, 5, 4, 6])
    """
    values, name = _channel(x)
    peak = float(np.abs(values).max())
    angles = np.arccos(cosines(values, len(values), False, sample_range, None, peak))
    radii = np.arange(1, len(values) + 1) / len(values)
    ax = style.axes(ax, (6.4, 3.9))
    if ax.name == "polar":
        points = angles, radii
        ax.set(thetamin=0, thetamax=180, rlim=(0, 1.02))
    else:
        points = radii * np.cos(angles), radii * np.sin(angles)
        _draw_protractor(ax)
    marker = "o" if len(values) <= _MOST_MARKED else ""
    ax.plot(*points, color=style.color(0), linewidth=1, marker=marker, markersize=2.5)
    style.title(ax, f"Polar encoding{name}")
    return ax


def field(
    x: Any,
    kind: str = "gasf",
    image_size: int | float | None = None,
    *,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw the image of a series, with the series along its top and its left edge.

    `kind` is "gasf", "gadf", "mtf" or "rp", and `options` are those of `tsvista.gaf`,
    `tsvista.mtf` or `tsvista.recurrence_plot`. Unless `image_size` says otherwise, a series of
    over 1,000 steps is averaged down to that many pixels.

    >>> import tsvista as tv
    >>> ax = tv.plot.field([3, 1, 2, 5, 4, 6, 2, 1], "mtf", n_bins=4)
    """
    if not isinstance(kind, str):
        raise ValueError("kind names the image that is drawn from the series, such as 'gasf'")
    check_choice("kind", kind, _TITLES)
    values, name = _channel(x, options.pop("missing", "error"))
    if image_size is None and len(values) > MOST_PIXELS:
        image_size = MOST_PIXELS
    span, (title, key) = len(values), _TITLES[kind]
    colors: dict[str, Any]
    if kind == "rp":
        image = recurrence_plot(values, image_size, **options)
        span = Embedding(options.get("dimension", 1), options.get("time_delay", 1)).n_states(span)
        colors = {"cmap": style.SEQUENTIAL, "vmin": 0}
        if options.get("threshold") is not None:
            colors, key = {"cmap": "Greys", "vmin": 0, "vmax": 1}, ""
    elif kind == "mtf":
        image, colors = mtf(values, image_size, **options), {"cmap": style.SEQUENTIAL, "vmin": 0}
    else:
        method: Any = "summation" if kind == "gasf" else "difference"
        image = gaf(values, image_size, method=method, **options)
        colors = {"cmap": style.DIVERGING, "vmin": -1, "vmax": 1}
    ax = style.axes(ax, style.SQUARE)
    shown = ax.imshow(image, extent=(-0.5, span - 0.5, span - 0.5, -0.5), origin="upper", **colors)
    if key:
        style.color_bar(shown, key)
    ax.spines[:].set_visible(False)
    ax.set_xlabel("time step")
    ax.locator_params(integer=True, nbins=4)
    ax.tick_params(left=False, labelleft=False)
    _draw_edges(ax, values[:span], title + name)
    return ax


def _channel(x: Any, missing: Any = "error") -> tuple[Floats, str]:
    """The values, and what a title adds to name them."""
    series = as_channel(x if namespace(x) is np else to_host(x), missing=missing)
    name = series.channels[0]
    return series.values[0], "" if name == "ch0" else f" of {style.plain(name, 24)}"


def _draw_edges(ax: Axes, values: Floats, title: str) -> None:
    top = ax.inset_axes((0, 1.02, 1, 0.16), sharex=ax)
    left = ax.inset_axes((-0.18, 0, 0.16, 1), sharey=ax)
    steps = np.arange(len(values))
    line: dict[str, Any] = {"color": style.INK, "linewidth": 0.8}
    top.plot(steps, values, scalex=False, **line)
    left.plot(values, steps, scaley=False, **line)
    left.invert_xaxis()  # high values point away from the image, as they do on top
    for edge in (top, left):
        style.axes(edge).spines[:].set_visible(False)
    top.tick_params(bottom=False, labelbottom=False)
    top.locator_params(axis="y", nbins=2)
    left.set(xticks=[], ylabel="time step")
    style.title(top, title)


def _draw_protractor(ax: Axes) -> None:
    guide: dict[str, Any] = {"color": style.FAINT, "linewidth": 0.7}
    words: dict[str, Any] = {"color": style.MUTED, "fontsize": style.SMALL, "ha": "center"}
    arc = np.linspace(0, np.pi, 100)
    for radius in (0.25, 0.5, 0.75, 1):
        ax.plot(radius * np.cos(arc), radius * np.sin(arc), **guide)
        ax.text(radius, -0.03, f"{radius:.0%}", va="top", **words)
    ax.text(0.625, -0.11, "time", va="top", **words)
    for value in (-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1):
        height = np.sqrt(1 - value**2)
        ax.plot([0, value], [0, height], **guide)
        ax.text(1.08 * value, 1.08 * height, f"{value:g}".replace("-", "−"), va="center", **words)
    ax.text(-0.98, 0.85, "scaled value", **words)
    ax.set(aspect="equal", xlim=(-1.15, 1.15), ylim=(-0.18, 1.15))
    ax.set_axis_off()
