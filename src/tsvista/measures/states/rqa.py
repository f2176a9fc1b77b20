"""Recurrence quantification analysis (RQA) of one series, of a pair, and of several at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import METRICS, Metric, Missing
from tsvista._runtime.signatures import among
from tsvista.measures.states.labelled import labelled
from tsvista.measures.states.lines import MEASURES, line_measures
from tsvista.series.forms import as_channel, as_series
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.matrices import Matrices, matrices_of
from tsvista.series.states.radii import radii_of
from tsvista.series.states.rules import Threshold, channel_thresholds, check_threshold

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (*MEASURES, "threshold")


@dataclass(frozen=True)
class RqaOptions:
    """The options of `rqa`."""

    dimension: int | float = 1
    time_delay: int | float = 1
    threshold: Threshold = "point"
    percentage: float = 5
    metric: Metric = "euclidean"
    theiler: int = 1
    min_diagonal: int = 2
    min_vertical: int = 2
    standardize: bool = False

    def __post_init__(self) -> None:
        check_threshold(self.threshold, self.percentage)
        check_choice("metric", self.metric, METRICS)
        check_count("theiler", self.theiler, 0)
        check_count("min_diagonal", self.min_diagonal)
        check_count("min_vertical", self.min_vertical)
        check_choice("standardize", self.standardize, (False, True))

    @property
    def embedding(self) -> Embedding:
        return Embedding(self.dimension, self.time_delay)


def rqa(
    y: Any,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold = "point",
    percentage: float = 5,
    metric: Metric = "euclidean",
    theiler: int = 1,
    *,
    min_diagonal: int = 2,
    min_vertical: int = 2,
    standardize: bool = False,
    missing: Missing = "error",
) -> pd.Series:
    """Recurrence quantification: measures of the lines in a series' recurrence plot.

    The plot is never stored, so memory grows with the length, and time with its square.

    Parameters
    ----------
    y
        One channel.
    dimension, time_delay
        A state is `dimension` values, `time_delay` steps apart. `tsvista.suggest_embedding`
        proposes both.
    threshold
        States recur when they are equal, or less than this distance apart. "point" takes a
        percentile of all distances, which fixes the rate, and "distance" a percentage of the
        largest.
    percentage
        The percentile or the percentage.
    metric
        "euclidean", "chebyshev" (the maximum norm) or "manhattan".
    theiler
        The Theiler window: cells with ``|i - j| < theiler`` are left out of the diagonal measures.
        They still count in the rate and in vertical lines.
    min_diagonal, min_vertical
        The fewest cells that make a line.
    standardize
        Scale the series to mean 0 and variance 1, so that a threshold is in standard deviations.
    missing
        "error", or "drop" or "interpolate" the gaps.

    Returns
    -------
    pandas.Series
        `recurrence_rate`; of the diagonal lines `determinism`, `mean_diagonal`, `longest_diagonal`
        and `diagonal_entropy`; of the vertical ones `laminarity`, `trapping_time`,
        `longest_vertical` and `vertical_entropy`; and the `threshold` as a distance. Entropies are
        in nats. Where there is no line, its measures are 0.

    References
    ----------
    Marwan, Romano, Thiel and Kurths (2007). Recurrence plots for the analysis of complex systems.

    Examples
    --------
    >>> import tsvista as tv
    >>> measures = tv.rqa([1, 5, 9, 1, 5, 9, 1, 5], threshold=0.5)
    >>> measures[["recurrence_rate", "determinism", "longest_diagonal"]].tolist()
    [0.34375, 1.0, 5.0]
    """
    options = among(locals(), RqaOptions)
    return labelled(quantify(as_channel(y, missing=missing).values, None, options)[0], COLUMNS)


def cross_rqa(
    x: Any,
    y: Any,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold = "point",
    percentage: float = 5,
    metric: Metric = "euclidean",
    theiler: int = 0,
    *,
    min_diagonal: int = 2,
    min_vertical: int = 2,
    standardize: bool = False,
    missing: Missing = "error",
) -> pd.Series:
    """Cross recurrence quantification: how the states of x recur in y.

    Cell (i, j) compares state i of x with state j of y. A vertical line is a stretch for which x
    stays near one state of y; the other measures do not depend on the order of the two.

    Parameters
    ----------
    x, y
        One channel each. Their lengths may differ.
    dimension, time_delay, threshold, percentage, metric, min_diagonal, min_vertical, missing
        As for `tsvista.rqa`. A share is one of the shorter length.
    theiler
        As there, but 0 by default: on the main diagonal the two move in step, which is a finding.
    standardize
        Scale each to mean 0 and variance 1. Series in different units need this.

    Returns
    -------
    pandas.Series
        The measures of `tsvista.rqa`.

    References
    ----------
    Marwan, Romano, Thiel and Kurths (2007). Recurrence plots for the analysis of complex systems.

    Examples
    --------
    >>> import tsvista as tv
    >>> float(tv.cross_rqa([1, 5, 9, 3], [7, 7, 1, 5, 9], threshold=0.5)["longest_diagonal"])
    3.0
    """
    options = among(locals(), RqaOptions)
    first, second = as_channel(x, missing=missing), as_channel(y, missing=missing)
    shift = 0.0 if standardize else float(second.origins[0] - first.origins[0])
    return labelled(quantify(first.values, second.values + shift, options)[0], COLUMNS)


def joint_rqa(
    series: Any,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold | Sequence[Threshold] = "point",
    percentage: float | Sequence[float] = 5,
    metric: Metric = "euclidean",
    theiler: int = 1,
    *,
    min_diagonal: int = 2,
    min_vertical: int = 2,
    standardize: bool = False,
    missing: Missing = "error",
    time_axis: int | None = None,
) -> pd.Series:
    """Joint recurrence quantification: of the cells at which every channel recurs with itself.

    Parameters
    ----------
    series
        Two or more channels: a list or mapping of them, a data frame, or (channels, time).
    threshold, percentage
        As for `tsvista.rqa`, applied to each channel by itself; or lists, with one for each.
    dimension, time_delay, metric, theiler, min_diagonal, min_vertical, standardize, missing
        As for `tsvista.rqa`.
    time_axis
        0 if time runs down the rows of an array.

    Returns
    -------
    pandas.Series
        The measures of `tsvista.rqa`, without `threshold`.

    References
    ----------
    Marwan, Romano, Thiel and Kurths (2007). Recurrence plots for the analysis of complex systems.

    Examples
    --------
    >>> import tsvista as tv
    >>> float(tv.joint_rqa([[1, 5, 1, 5], [2, 2, 2, 7]], threshold=0.5)["recurrence_rate"])
    0.375
    """
    options = among(locals(), RqaOptions, threshold="point", percentage=5)  # those are by channel
    rows = as_series(series, time_axis=time_axis, missing=missing).values
    if len(rows) < 2:
        raise ValueError("joint recurrence needs two or more channels; pass them as a list, [x, y]")
    rules = channel_thresholds(threshold, percentage, len(rows))
    matrices = _matrices(rows, None, options)
    radii = [radii_of(matrices.pick(slice(at, at + 1)), *rule) for at, rule in enumerate(rules)]
    return labelled(_measures(matrices, np.column_stack(radii), options)[0], MEASURES)


def quantify(rows: Floats, others: Floats | None, options: RqaOptions) -> Floats:
    """The `COLUMNS` of each row's matrix with itself, or with the row of `others` beside it."""
    matrices = _matrices(rows, others, options)
    radii = radii_of(matrices, options.threshold, options.percentage)[:, np.newaxis]
    thresholds = radii * matrices.units[:, np.newaxis]
    return np.concatenate([_measures(matrices, radii, options), thresholds], axis=1)


def quantify_jointly(rows: Floats, groups: Ints, options: RqaOptions) -> Floats:
    """The `MEASURES` of the joint matrix of each group of rows."""
    matrices = _matrices(rows, None, options)
    radii = radii_of(matrices, options.threshold, options.percentage)
    return _measures(matrices.pick(groups.ravel()), radii[groups], options)


def _matrices(rows: Floats, others: Floats | None, options: RqaOptions) -> Matrices:
    return matrices_of(rows, others, options.embedding, options.metric, options.standardize)


def _measures(matrices: Matrices, radii: Floats, options: RqaOptions) -> Floats:
    lines = options.theiler, options.min_diagonal, options.min_vertical
    return line_measures(matrices, radii, *map(int, lines))
