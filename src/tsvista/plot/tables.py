"""A feature table as a picture."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_count
from tsvista.learn.clusters.clustering import Clustering
from tsvista.learn.clusters.columns import Selection, as_table, feature_columns, labels_for
from tsvista.learn.clusters.components import min_max
from tsvista.plot import style

MOST_CELLS = 600
_MOST_NAMES = 40


def feature_heatmap(
    table: Any,
    by: Any = None,
    *,
    features: Selection = None,
    top: int = 40,
    ax: Axes | None = None,
) -> Axes:
    """Draw a feature table, each feature scaled to [0, 1]: a row for it, and a column for a case.

    Parameters
    ----------
    table
        A feature table, whose gaps are left white; or a result of `tsvista.cluster`.
    by
        A label for each case, or their column, to gather cases by. A result's default is its
        clusters.
    features
        As for `tsvista.cluster`.
    top
        Of more features than this, those are drawn that differ most between the labels, or without
        labels those that vary most.
    ax
        As for `graph`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import tsvista as tv
    >>> ax = tv.plot.feature_heatmap([[1, 9], [2, 7], [8, 1]], by=["calm", "calm", "wild"])
    """
    check_count("top", top)
    title = "case"
    if isinstance(table, Clustering):
        by, title = (table.labels, "cluster") if by is None else (by, title)
        table, features = table.table(), features or list(table.features)
    frame = as_table(table)
    if isinstance(by, str) and by in frame.columns:
        by, title, frame = frame[by], by, frame.drop(columns=by)
    frame = feature_columns(frame, features)
    labels = np.zeros(len(frame), int) if by is None else labels_for(frame.index, by, "by")
    codes, names = pd.factorize(labels, sort=title == "cluster")
    order = np.argsort(codes, kind="stable")
    values, sizes = frame.to_numpy()[order], np.bincount(codes)
    gaps = ~np.isfinite(values)
    scaled = min_max(_filled(values, gaps))[0]
    shown = np.sort(np.argsort(-_interest(scaled, sizes), kind="stable")[:top])

    ax = style.axes(ax, (10, min(1.5 + (0.32 if len(shown) <= 24 else 0.19) * len(shown), 14)))
    cells = _averaged(np.where(gaps[:, shown], np.nan, scaled[:, shown]))
    extent = (0, len(frame), len(shown) - 0.5, -0.5)
    image = ax.imshow(
        cells.T, style.SEQUENTIAL, aspect="auto", interpolation="nearest", extent=extent
    )
    image.set_clim(0, 1)
    style.color_bar(image, "scaled value")
    rows = np.arange(len(shown))[:: -(-len(shown) // 70)]
    ax.set_yticks(rows, style.feature_names(ax, frame.columns[shown[rows]], frame))
    if by is None:
        _label_spans(ax, frame.index, np.ones(len(frame), int))
    else:
        _label_spans(ax, names, sizes)
    ax.set_xlabel(style.plain(title))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    if len(shown) < frame.shape[1]:
        how = "vary" if len(sizes) == 1 else "differ"
        style.note(ax, f"the {len(shown)} of {frame.shape[1]:,} features that {how} most")
    return ax


def _filled(values: Floats, gaps: Array) -> Floats:
    if not gaps.any():
        return values
    return np.where(gaps, np.ma.array(values, mask=gaps).mean(axis=0).filled(0), values)


def _interest(scaled: Floats, sizes: Ints) -> Floats:
    """Each feature's variance, or the share of it that lies between the groups."""
    variances = scaled.var(axis=0)
    if len(sizes) == 1:
        return variances
    means = np.add.reduceat(scaled, sizes.cumsum() - sizes) / sizes[:, np.newaxis]
    return sizes @ (means - scaled.mean(axis=0)) ** 2 / np.where(variances, variances, 1)


def _averaged(rows: Floats) -> Floats:
    """Neighbouring cases share a cell once there are more than pixels."""
    bounds = np.linspace(0, len(rows), min(len(rows), MOST_CELLS) + 1).astype(int)
    return np.add.reduceat(rows, bounds[:-1]) / np.diff(bounds)[:, np.newaxis]


def _label_spans(ax: Axes, names: Any, sizes: Ints) -> None:
    """Name runs of cases, leaving out the names that would overlap."""
    ends = sizes.cumsum()
    middles = ends - sizes / 2
    named = np.unique((middles * _MOST_NAMES / ends[-1]).astype(int), return_index=True)[1]
    texts = [style.plain(names[at], 24) for at in named]
    room = np.diff(middles[named], append=np.inf).min() / ends[-1]
    ax.set_xticks(middles[named], texts, rotation=0 if max(map(len, texts)) < 70 * room else 90)
    if len(sizes) <= _MOST_NAMES and sizes.max() > 1:
        ax.vlines(ends[:-1], 0, 1, "white", linewidth=1.5, transform=ax.get_xaxis_transform())
