"""Pictures of how well a model does. They are for reports, and so take axes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.metrics import auc, roc_curve

from tsvista._runtime.arrays import Array, Floats
from tsvista.plot import style

_MOST_CURVES = 7
_BINS = 8


def intervals(ax: Axes, scores: Mapping[str, Sequence[float]], chance: float, label: str) -> None:
    """Each score as a dot on its interval, beside a line at chance."""
    style.axes(ax)
    for at, (value, low, high) in enumerate(scores.values()):
        ax.plot([low, high], [-at, -at], color=style.color(at), linewidth=3, solid_capstyle="butt")
        ax.plot(value, -at, style.marker(at), color=style.color(at), markersize=9)
    ax.axvline(chance, color=style.MUTED, linestyle="--", linewidth=1)
    ax.annotate(" chance", (chance, 0.45), color=style.MUTED, fontsize=style.NORMAL)
    ax.set_yticks(-np.arange(len(scores)), list(scores), fontsize=style.NORMAL)
    least = max(min(0, *(it[1] for it in scores.values())), -1)
    ax.set(xlim=(least - 0.02, 1.02), ylim=(0.5 - len(scores), 0.8), xlabel=label)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


def roc(ax: Axes, truth: Array, classes: Array, probabilities: Floats) -> None:
    """Each class against the rest; of many classes, those that are told apart worst."""
    _unit_square(ax, "share of other cases taken for the class", "share of the class that is found")
    curves = {
        name: roc_curve(truth == name, chances)[:2]
        for name, chances in list(zip(classes, probabilities.T, strict=True))[len(classes) == 2 :]
        if 0 < np.sum(truth == name) < len(truth)
    }
    shown = sorted(sorted(curves, key=lambda name: auc(*curves[name]))[:_MOST_CURVES])
    lines = [ax.plot(*curves[name], color=style.color(at))[0] for at, name in enumerate(shown)]
    names = [f"{str(name)[:20]}: area {auc(*curves[name]):.2f}" for name in shown]
    style.legend(ax, lines, names, loc="lower right")
    if len(shown) < len(curves):
        style.note(ax, f"the worst {len(shown)} of {len(curves)} classes")


def calibration(ax: Axes, confidence: Floats, is_right: Array) -> None:
    """How often the answers of each confidence are right. A dot's area is its number of cases."""
    _unit_square(ax, "probability that the model gave its answer", "share of those answers right")
    frame = pd.DataFrame({"given": confidence, "right": is_right})
    bins = frame.groupby(np.minimum(confidence * _BINS, _BINS - 1).astype(int))
    means, sizes = bins.mean(), bins.size()
    areas = 12 + 300 * sizes / sizes.sum()
    ax.scatter(means["given"], means["right"], areas, style.color(0), clip_on=False, zorder=3)


def against_truth(ax: Axes, truth: Floats, answers: Floats) -> None:
    """Predicted numbers over the true ones."""
    style.axes(ax).set(xlabel="true", ylabel="predicted", aspect="equal", adjustable="datalim")
    ax.axline((truth.mean(), truth.mean()), slope=1, color=style.FAINT, zorder=0)
    ax.scatter(truth, answers, 12, style.color(0), alpha=0.6, rasterized=len(truth) > 2000)


def shares(ax: Axes, values: pd.Series, label: str) -> None:
    """Bars from top to bottom."""
    style.axes(ax).set(xlabel=label, ylim=(len(values) - 0.4, -0.6))
    ax.barh(range(len(values)), values, color=style.color(0))
    ax.set_yticks(range(len(values)), [style.plain(it, 30) for it in values.index])
    ax.xaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    ax.tick_params(axis="y", length=0)


def _unit_square(ax: Axes, across: str, up: str) -> None:
    style.axes(ax).set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up)
    ax.plot([0, 1], [0, 1], color=style.FAINT, zorder=0)
