"""Series as lines: thinned to what a picture can show, over an axis of their own labels."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tsvista._base.arrays import Floats, Ints
from tsvista._base.series import Series
from tsvista.plot import style

_COLUMNS = 1200


def envelope(values: Floats, columns: int = _COLUMNS) -> tuple[Ints, Floats, Floats]:
    """The first step, lowest and highest value of each of at most `columns` stretches."""
    starts = np.linspace(0, len(values), min(len(values), columns), endpoint=False).astype(int)
    return starts, np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)


def label_steps(ax: Axes, series: Series, positions: Floats) -> None:
    """Label the x axis, where step t is drawn at `positions[t]`, with the series' own index."""
    labels = series.labels

    def label(position: float, _: Any) -> str:
        step = int(np.searchsorted(positions, position))
        if step == len(positions) or position < positions[0]:
            return ""
        return _text(labels[step])

    widest = max(len(_text(labels[step])) for step in (0, len(positions) // 2, -1))
    ax.xaxis.set_major_locator(MaxNLocator(8 if widest <= 10 else 4, integer=True))
    ax.xaxis.set_major_formatter(FuncFormatter(label))
    name = getattr(labels, "name", None)
    ax.set_xlabel("time" if name is None else style.plain(name))


def _text(label: Any) -> str:
    if isinstance(label, tuple):
        return " ".join(map(_text, label))
    text = f"{label:.12g}" if isinstance(label, float) else str(label)
    return style.plain(text.removesuffix(" 00:00:00"), 26)
