"""The polar encoding of a series, and an image with its series along the edges."""

from functools import partial
from inspect import signature
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Floats
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Metric, Missing
from tsvista._runtime.signatures import naming_the_nearest
from tsvista.images.devices import namespace, to_host
from tsvista.images.gramian import SampleRange, cosines, gaf
from tsvista.images.markov import mtf
from tsvista.images.recurrence import recurrence_plot
from tsvista.plot import style
from tsvista.series.forms import as_channel
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.rules import Threshold
from tsvista.series.values.bins import Strategy

MOST_PIXELS = 1000
_MOST_MARKED = 120
_KINDS: dict[str, tuple[Any, str, str]] = {
    "gasf": (gaf, "Summation field", "cos(φi + φj)"),
    "gadf": (partial(gaf, method="difference"), "Difference field", "sin(φi − φj)"),
    "mtf": (mtf, "Transition field", "transition probability"),
    "rp": (recurrence_plot, "Recurrence plot", "distance"),
}
"""Each image's function, its title, and what its colours stand for."""


def polar_encoding(
    x: Any,
    *,
    sample_range: SampleRange = (-1, 1),
    missing: Missing = "error",
    ax: Axes | None = None,
) -> Axes:
    """Draw a series as a Gramian angular field sees it: the value as an angle, time as the radius.

    Parameters
    ----------
    x
        One channel.
    sample_range
        As for `tsvista.gaf`. The angle is the arc cosine of the scaled value.
    missing
        As for `tsvista.nvg`.
    ax
        As for `graph`. It may be polar or plain.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.polar_encoding([3, 1, 2, 5, 4, 6])
    """
    values, name = _channel(x, missing)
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


@naming_the_nearest
def field(
    x: Any,
    kind: Literal["gasf", "gadf", "mtf", "rp"] = "gasf",
    image_size: int | float | None = None,
    *,
    sample_range: SampleRange = (-1, 1),
    overlapping: bool = False,
    data_range: tuple[float, float] | None = None,
    n_bins: int = 8,
    strategy: Strategy = "quantile",
    bin_edges: Any = None,
    transition_matrix: Any = None,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold | None = None,
    percentage: float = 10,
    metric: Metric = "euclidean",
    missing: Missing = "error",
    dtype: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the image of a series, with the series along its top and its left edge.

    Parameters
    ----------
    x
        One channel.
    kind
        "gasf", "gadf", "mtf" or "rp". An option that it would ignore is refused.
    image_size
        Pixels, or a share of the length. By default one for each step, up to 1,000.
    sample_range, overlapping, data_range, missing, dtype
        As for `tsvista.gaf`.
    n_bins, strategy, bin_edges, transition_matrix
        As for `tsvista.mtf`.
    dimension, time_delay, threshold, percentage, metric
        As for `tsvista.recurrence_plot`.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.field([3, 1, 2, 5, 4, 6, 2, 1], "mtf", n_bins=4)
    """
    options = _options_of(kind, locals())
    values, name = _channel(x, missing)
    if image_size is None and len(values) > MOST_PIXELS:
        image_size = MOST_PIXELS
    make, title, key = _KINDS[kind]
    image = make(values, image_size, **options)
    span = Embedding(dimension, time_delay).n_states(len(values))
    colors: dict[str, Any] = {"cmap": style.SEQUENTIAL, "vmin": 0}
    if threshold is not None:
        colors, key = {"cmap": "Greys", "vmin": 0, "vmax": 1}, ""
    elif kind in ("gasf", "gadf"):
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


def _options_of(kind: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of `field`'s options that this kind takes. The others must be at their defaults."""
    if not isinstance(kind, str):
        raise ValueError("kind names the image that is drawn from the series, such as 'gasf'")
    check_choice("kind", kind, _KINDS)
    options, taken = {}, signature(_KINDS[kind][0]).parameters
    for name, parameter in signature(field).parameters.items():
        if parameter.kind != parameter.KEYWORD_ONLY or name == "ax":
            continue
        if name in taken:
            options[name] = arguments[name]
        elif not np.array_equal(arguments[name], parameter.default):
            owner = next(it for it in _KINDS if name in signature(_KINDS[it][0]).parameters)
            raise ValueError(f"a {kind} image has no {name}; leave it out, or pass kind={owner!r}")
    return options


def _channel(x: Any, missing: Missing) -> tuple[Floats, str]:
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
