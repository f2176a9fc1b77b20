"""Pictures of a clustering."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista.learn.clusters.clustering import Clustering
from tsvista.plot import style

MOST_GROUPS = 20
_MOST_VECTOR_POINTS = 1000
_NAME_ROOM = 0.42
_SCORES = {"silhouette": "silhouette", "ari": "ARI", "nmi": "NMI"}


def biplot(
    result: Clustering,
    by: Literal["cluster", "truth"] = "cluster",
    *,
    top: int = 8,
    ax: Axes | None = None,
) -> Axes:
    """Draw the cases on the first two principal components, and arrows for the leading features.

    Parameters
    ----------
    result
        From `tsvista.cluster`.
    by
        Colour the cases by "cluster" or by "truth".
    top
        The number of arrows. Each points to where its feature is high.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.biplot(tv.cluster([[0, 5], [1, 4], [2, 5], [9, 1], [10, 2]]))
    """
    check_choice("by", by, ("cluster", "truth"))
    codes, names = _groups(_checked(result), by)
    shares = _first_two(result.explained_variance)
    points = _first_two(result.components)
    x, y = points.T
    ax = style.axes(ax, (8, 5.2))
    handles = [_dots(ax, x[codes == at], y[codes == at], at, len(x)) for at in range(len(names))]
    size = handles[0].get_markersize()
    style.legend(ax, handles, names, markerscale=5 / size, handletextpad=0.1, **style.BESIDE)
    ax.axhline(0, color=style.FAINT, linewidth=0.7, zorder=0)
    ax.axvline(0, color=style.FAINT, linewidth=0.7, zorder=0)
    ax.set_xlabel(f"component 1 ({shares[0]:.1%} of the variance)")
    ax.set_ylabel(f"component 2 ({shares[1]:.1%})")
    leading = result.contributions().head(check_count("top", top, 0))
    if (leading > 0).any():
        rows = result.features.get_indexer(leading.index[leading > 1e-12])
        arrows = _first_two(result.loadings)[rows] * np.sqrt(shares)
        _draw_arrows(ax, points, arrows, result.features[rows])
    return ax


def contributions(
    result: Clustering, n_components: int = 2, *, top: int = 21, ax: Axes | None = None
) -> Axes:
    """Draw the features' shares of the leading components, beside an even share.

    Parameters
    ----------
    result
        From `tsvista.cluster`.
    n_components
        How many components count.
    top
        The number of features.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.contributions(tv.cluster([[0, 5], [1, 4], [2, 5], [9, 1], [10, 2]]))
    """
    shares = _checked(result).contributions(n_components)
    shown = shares.head(check_count("top", top))
    ax = style.axes(ax, (9, min(1.2 + 0.32 * len(shown), 14)))
    rows = np.arange(len(shown))
    ax.barh(rows, shown.to_numpy(), 0.7, color=style.color(0))
    ax.axvline(1 / len(shares), color=style.color(3), linestyle="--", linewidth=1)
    ax.set_yticks(rows, style.feature_names(ax, shown.index, result.table()))
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.locator_params(axis="x", nbins=6)
    count = min(n_components, len(result.explained_variance))
    which = "component 1" if count == 1 else f"components 1 to {count}"
    ax.set_xlabel(f"share of {which} (dashed: an even share)")
    if len(shown) < len(shares):
        style.note(ax, f"the largest {len(shown)} of {len(shares):,}")
    return ax


def scores_by_k(result: Clustering | Sequence[Clustering], *, ax: Axes | None = None) -> Axes:
    """Draw the silhouette, and ARI and NMI if there is a truth, against the number of clusters.

    Parameters
    ----------
    result
        From `tsvista.cluster`. Several, such as those of different seeds, are drawn as their mean
        and range.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.scores_by_k(tv.cluster([[0, 5], [1, 4], [2, 5], [9, 1], [10, 2]]))
    """
    results = list(result) if isinstance(result, Sequence) and result else [result]
    sweeps = pd.concat([_checked(each).sweep for each in results]).groupby("k")
    means, lows, highs = sweeps.mean(), sweeps.min(), sweeps.max()
    scores = [score for score in _SCORES if score in means]
    ax = style.axes(ax, (6.4, 3.4))
    handles = []
    for at, score in enumerate(scores):
        tint = style.color(at)
        ax.fill_between(means.index, lows[score], highs[score], color=tint, alpha=0.2, linewidth=0)
        handles += ax.plot(means[score], color=tint, marker=style.marker(at), markersize=4.5)
    names = [_SCORES[score] for score in scores]
    if len(kept := {_checked(each).n_clusters for each in results}) == 1:
        handles.append(ax.axvline(min(kept), color=style.MUTED, linestyle=":", linewidth=1))
        names.append("best silhouette" if len(means) > 1 else "the k given")
    style.legend(ax, handles, names, **style.BESIDE)
    ax.set(xlabel="number of clusters", ylabel="score", ylim=(min(0, ax.get_ylim()[0]), 1.03))
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    return ax


def cases_by_cluster(result: Clustering, *, ax: Axes | None = None) -> Axes:
    """Draw each case in its cluster's row: over its true label, or without one, its silhouette.

    Parameters
    ----------
    result
        From `tsvista.cluster`.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> table = [[0, 5], [1, 4], [2, 5], [9, 1], [10, 2]]
    >>> ax = tv.plot.cases_by_cluster(tv.cluster(table, truth=list("aaabb")))
    """
    n_clusters, labels = _checked(result).n_clusters, result.labels
    ax = style.axes(ax, (6.4, min(1.6 + 0.45 * n_clusters, 9)))
    jitter = np.random.default_rng(0).uniform(-0.27, 0.27, (2, len(labels)))
    codes, names = _groups(result, "cluster" if result.truth is None else "truth")
    if result.truth is None:
        x = result.case_silhouettes
        ax.axvline(0, color=style.FAINT, linewidth=0.7)
        ax.set_xlabel("silhouette: below 0, a case is nearer to another cluster")
    else:
        x = codes + jitter[0]
        texts = [style.plain(name, 24) for name in names]
        fits = max(map(len, texts)) * len(texts) <= 75
        ax.set_xticks(range(len(names)), texts, rotation=0 if fits else 90)
        ax.set(xlim=(-0.5, len(names) - 0.4), xlabel="true label")
        _write_counts(ax, codes, labels)
    for at in range(len(names)):
        _dots(ax, x[codes == at], (labels + jitter[1])[codes == at], at, len(labels))
    rows = np.arange(n_clusters)[:: -(-n_clusters // 40)]
    ax.set_yticks(
        rows, [f"{row}  (n = {size:,})" for row, size in zip(rows, result.sizes[rows], strict=True)]
    )
    ax.hlines(rows[1:] - 0.5, 0, 1, style.FAINT, linewidth=0.5, transform=ax.get_yaxis_transform())
    ax.set(ylim=(n_clusters - 0.5, -0.5), ylabel="cluster")
    ax.tick_params(axis="y", length=0)
    return ax


def _checked(result: Any) -> Clustering:
    if not isinstance(result, Clustering):
        raise ValueError(f"expected the result of tsvista.cluster, not {type(result).__name__}")
    return result


def _first_two(numbers: Floats) -> Floats:
    """The first two components. A table of one feature has only one, so the second is 0."""
    both = np.zeros((*numbers.shape[:-1], 2))
    both[..., : numbers.shape[-1]] = numbers[..., :2]
    return both


def _groups(result: Clustering, by: str) -> tuple[Ints, list[str]]:
    """Each case's group, and their names. Of too many, the smallest become one."""
    if by == "cluster":
        codes, names = result.labels, [f"cluster {at}" for at in range(result.n_clusters)]
    elif result.truth is None:
        raise ValueError("by='truth' needs a result that tsvista.cluster made with truth=")
    else:
        codes, found = pd.factorize(result.truth)
        names = list(map(str, found))
    if len(names) <= MOST_GROUPS:
        return codes, names
    kept = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: MOST_GROUPS - 1])
    renumbered = np.full(len(names), len(kept))
    renumbered[kept] = range(len(kept))
    return renumbered[codes], [names[at] for at in kept] + [f"{len(names) - len(kept):,} others"]


def _dots(ax: Axes, x: Array, y: Array, group: int, n_cases: int) -> Line2D:
    size = np.interp(np.log10(n_cases), [1.5, 2.8, 4.5], [6, 3.8, 1.3])
    (dots,) = ax.plot(x, y, style.marker(group), color=style.color(group), markersize=size)
    dots.set(markeredgewidth=0, alpha=0.75, rasterized=n_cases > _MOST_VECTOR_POINTS)
    return dots


def _write_counts(ax: Axes, columns: Ints, rows: Ints) -> None:
    if max(columns.max(), rows.max()) < 12:
        for (x, y), count in Counter(zip(columns.tolist(), rows.tolist(), strict=True)).items():
            ax.text(x + 0.33, y, f"{count:,}", va="center", size=style.SMALL, color=style.MUTED)


def _draw_arrows(ax: Axes, points: Floats, arrows: Floats, names: pd.Index) -> None:
    """Arrows on one scale that fits the cases, with names that are moved apart to stay legible."""
    reach = np.maximum(abs(points).max(axis=0), 1e-9) * (0.55, 0.8)
    tips = arrows / (abs(arrows) / reach).max()
    origins = np.zeros(len(tips))
    ax.quiver(origins, origins, *tips.T, color=style.INK, alpha=0.75, **style.ARROWS)
    texts = [style.plain(name, style.letters_within(ax, _NAME_ROOM)) for name in names]
    _make_room(ax, points[:, 0], tips[:, 0], texts)
    ax.update_datalim(tips * 1.1)
    ax.autoscale_view(scalex=False)
    (low, high), inches = ax.get_ylim(), ax.bbox.height / ax.figure.dpi
    line = (high - low) * 1.35 * style.SMALL / 72 / inches
    for side, align in ((1, "left"), (-1, "right")):
        on_side = np.flatnonzero((tips[:, 0] >= 0) == (side > 0))
        on_side = on_side[np.argsort(tips[on_side, 1])]
        for at, y in zip(on_side, _moved_apart(tips[on_side, 1], line), strict=True):
            place = (tips[at, 0] + side * 0.06 * reach[0], y)
            ax.plot(*np.transpose([tips[at], place]), color=style.MUTED, linewidth=0.5)
            name = ax.text(*place, texts[at], ha=align, va="center", zorder=5)
            name.set(fontsize=style.SMALL - 0.5, color=style.INK)
            name.set_bbox({"facecolor": "white", "alpha": 0.5, "linewidth": 0, "pad": 0.6})


def _make_room(ax: Axes, points: Floats, tips: Floats, texts: list[str]) -> None:
    """Widen the x axis for the names beyond the arrows' tips."""
    inches = np.array(list(map(len, texts))) * style.LETTER_WIDTH
    shares = np.minimum(inches / (ax.bbox.width / ax.figure.dpi), _NAME_ROOM) + 0.01
    ends = np.concatenate([points, tips])
    for _ in range(8):  # a wider axis makes the names wider too, by less each time
        ends = np.concatenate([points, tips + np.where(tips >= 0, shares, -shares) * np.ptp(ends)])
    ax.set_xlim(ends.min() - 0.03 * np.ptp(ends), ends.max() + 0.03 * np.ptp(ends))


def _moved_apart(heights: Floats, gap: float) -> Floats:
    """Rising heights, at least `gap` apart: the mean of pushing them up and pushing them down."""
    ladder = gap * np.arange(len(heights))
    up = np.maximum.accumulate(heights - ladder)
    down = np.minimum.accumulate((heights - ladder)[::-1])[::-1]
    return (up + down) / 2 + ladder
