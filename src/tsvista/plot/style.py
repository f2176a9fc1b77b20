"""The one style of every figure. It is set on each axes, so Matplotlib's settings stay the user's.

The colours are Okabe and Ito's, which colour-blind readers can tell apart; groups also differ in
their markers.
"""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLORS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#3B3B3B")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">")
INK = "#2B2F33"
MUTED = "#737B83"
FAINT = "#D5D9DD"
SEQUENTIAL = "viridis"
DIVERGING = "RdBu_r"
SMALL = 8
NORMAL = 9.5
MOST_IN_WORDS = 16
_TWO_LINES = 0.24  # inches
LETTER_WIDTH = 0.56 * SMALL / 72
"""In inches, on average."""
WIDE = (9.0, 3.4)
USUAL = (6.4, 4.2)
SQUARE = (5.6, 5.0)
ARROWS: dict[str, Any] = {
    "angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches", "width": 0.012,
    "headwidth": 6, "headlength": 8, "headaxislength": 7, "zorder": 4,
}  # fmt: skip
"""For `quiver`: thin arrows whose length is in data units."""
MOST_ARROWS = 400
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
"""For `legend`: to the right of the axes."""


def axes(ax: Axes | None, size: tuple[float, float] = USUAL) -> Axes:
    """Style the caller's axes, or new ones on a pyplot figure of `size` inches."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(figsize=size, layout="constrained").add_subplot()
    elif not isinstance(ax, Axes):
        raise ValueError(f"ax must be one Matplotlib Axes, not {type(ax).__name__}")
    for side, spine in ax.spines.items():
        spine.set(color=MUTED, linewidth=0.7, visible=side not in ("top", "right"))
    ax.tick_params(which="both", color=MUTED, labelcolor=INK, labelsize=SMALL, width=0.7)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set(color=INK, fontsize=NORMAL)
    return ax


def figure(size: tuple[float, float] = USUAL) -> Figure:
    """A figure for files and reports. Unknown to pyplot, it needs no display and no closing."""
    return Figure(figsize=size, layout="constrained")


def color(position: int) -> str:
    """The colour of the group at this position."""
    return COLORS[position % len(COLORS)]


def marker(position: int) -> str:
    """The marker of the group at this position. With `color`, it tells 70 groups apart."""
    return MARKERS[position % len(MARKERS)]


def plain(name: Any, width: int = 40) -> str:
    """A user's name as a label that is shown as typed, with its middle cut if it is too wide."""
    text = "".join(c if c.isprintable() else " " for c in str(name))
    if len(text) > width:
        text = f"{text[: (width - 1) // 2]}…{text[-(width // 2) :]}"
    return text.replace("$", r"\$")


def letters_within(ax: Axes, room: float) -> int:
    """How long a name may be that has this share of the axes' width."""
    return max(34, int(room * ax.bbox.width / ax.figure.dpi / LETTER_WIDTH))


def feature_names(ax: Axes, names: Iterable[Any], table: Any) -> list[str]:
    """Labels for a table's columns.

    They are in plain words, on two lines, where each has that much height; and else the names.
    """
    from tsvista.features.describing import records_of  # it loads pandas, which few plots need

    names, records, letters = list(names), records_of(table), letters_within(ax, 0.6)
    if ax.bbox.height / ax.figure.dpi < _TWO_LINES * len(names):
        return [plain(name, letters) for name in names]
    return [wrapped(records.words(name), letters) for name in names]


def wrapped(text: str, letters: int, most_lines: int = 2) -> str:
    """Users' text on a few lines."""
    lines = textwrap.wrap(text, letters, max_lines=most_lines, placeholder=" …")
    return "\n".join(plain(line, letters + 2) for line in lines)


def title(ax: Axes, text: str) -> None:
    """Put a title over the axes. Pass users' names through `plain` first."""
    ax.set_title(text, loc="left", color=INK, fontsize=NORMAL + 0.5)


def note(ax: Axes, text: str) -> None:
    """Say, over the axes' right corner, what a picture leaves out."""
    ax.set_title(text, loc="right", color=MUTED, fontsize=SMALL)


def color_bar(image: Any, label: str, ax: Axes | None = None) -> None:
    """The key to an image's colours, beside its axes; or to a scale's, beside `ax`."""
    ax = ax or image.axes
    bar = ax.figure.colorbar(image, ax=ax, shrink=0.8, aspect=30, pad=0.02)
    bar.ax.tick_params(labelsize=SMALL, color=MUTED, labelcolor=INK)
    bar.ax.spines[:].set_visible(False)
    bar.set_label(label, size=NORMAL, color=INK)


def legend(ax: Axes, handles: Sequence[Artist], names: Sequence[Any], **options: Any) -> None:
    """A legend of users' names. Matplotlib alone would hide one that starts with an underscore."""
    usual: dict[str, Any] = {"frameon": False, "fontsize": SMALL, "labelcolor": INK}
    box = ax.legend(handles, ["name"] * len(handles), **usual | options)
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(plain(name))
