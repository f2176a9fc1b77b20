"""A delay by mutual information, and a dimension by false nearest neighbours."""

from __future__ import annotations

import warnings
from math import e
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_count
from tsvista._runtime.choices import Missing
from tsvista.series.forms import as_channel
from tsvista.series.states.matrices import standardized
from tsvista.series.values.bins import binned

if TYPE_CHECKING:
    import pandas as pd

_MIN_LENGTH = 50
_MOST_STEPS = 100_000
_N_BINS = 64
_BANDWIDTH = 0.05
_MOST_TESTED = 1000
_GREATEST_STRETCH = 10
_GREATEST_DISTANCE = 2
_ROUNDING = 1e-9
_FEW = 0.01
_MANY = 0.1


class EmbeddingSuggestion(NamedTuple):
    """A dimension and a delay, with the curves that they were read from."""

    dimension: int
    time_delay: int
    false_neighbours: pd.Series
    """The share of nearest neighbours that are false, by dimension."""
    mutual_information: pd.Series
    """In nats, by delay."""

    def __repr__(self) -> str:
        return f"<EmbeddingSuggestion dimension={self.dimension}, time_delay={self.time_delay}>"


def suggest_embedding(
    y: Any,
    *,
    time_delay: int | None = None,
    max_delay: int = 1000,
    max_dimension: int = 10,
    missing: Missing = "error",
) -> EmbeddingSuggestion:
    """Suggest the `dimension` and `time_delay` of a series' states.

    The delay is the first minimum of the mutual information between the series and its past, or
    1 if successive values are hardly correlated, as in a map. The dimension is the first in which
    at most 1% of nearest neighbours are false. A warning says when either is not to be found.

    Parameters
    ----------
    y
        One channel of at least 50 steps. The first 100,000 are used.
    time_delay
        A delay to use, in place of a suggested one.
    max_delay, max_dimension
        Where the searches end. Neither lets a state span over half of the series.
    missing
        "error", or "drop" or "interpolate" the gaps.

    Returns
    -------
    EmbeddingSuggestion
        `dimension` and `time_delay`, and the pandas Series `false_neighbours` and
        `mutual_information`, as far as they were computed.

    References
    ----------
    Kennel, Brown and Abarbanel (1992). Determining embedding dimension for phase-space
    reconstruction using a geometrical construction.

    Examples
    --------
    >>> import numpy as np, tsvista as tv
    >>> tv.suggest_embedding(np.sin(np.arange(2000) / 6.4))
    <EmbeddingSuggestion dimension=2, time_delay=10>
    """
    import pandas as pd

    max_delay = check_count("max_delay", max_delay)
    max_dimension = check_count("max_dimension", max_dimension)
    values = as_channel(y, missing=missing, min_length=_MIN_LENGTH).values[:, :_MOST_STEPS]
    x = standardized(values)[0]
    if not x.any():
        raise ValueError("the series is constant, so every dimension and delay gives the same")
    information: list[float] = []
    if time_delay is None:
        delay, information = _first_minimum(x, min(max_delay, len(x) // 10))
    elif (delay := check_count("time_delay", time_delay)) > len(x) // 4:
        raise ValueError(f"time_delay={delay:,} is over a quarter of the {len(x):,} time steps")
    dimension, shares = _least_dimension(x, delay, min(max_dimension, len(x) // (2 * delay)))
    dimensions = pd.RangeIndex(1, len(shares) + 1, name="dimension")
    delays = pd.RangeIndex(len(information), name="time_delay")
    return EmbeddingSuggestion(
        dimension, delay, pd.Series(shares, dimensions), pd.Series(information, delays, float)
    )


def _first_minimum(x: Floats, most: int) -> tuple[int, list[float]]:
    """The delay at the first minimum of the mutual information, and the curve up to there."""
    low, high = np.percentile(x, [0.5, 99.5])  # outliers share the end bins
    grid = np.linspace(low, high, _N_BINS) if low < high else np.linspace(x.min(), x.max(), _N_BINS)
    bins = binned(x[np.newaxis], (grid[np.newaxis, 1:] + grid[:-1]) / 2)[0]
    # Bins with hard edges give a clean wave false minima.
    blur = np.exp(-0.5 * (np.subtract.outer(grid, grid) / (_BANDWIDTH * grid[bins].std())) ** 2)
    blur /= blur.sum(axis=0)
    curve = [_information(bins, blur, delay) for delay in range(2)]
    if (correlation := np.mean(x[:-1] * x[1:])) < 1 / e:
        return 1, curve
    best = 1
    for delay in range(2, most + 1):
        curve.append(_information(bins, blur, delay))
        if curve[delay] < curve[best]:
            best = delay
        # Noise makes ripples. They are short, except while the correlation has hardly fallen.
        elif delay >= 1.2 * best and np.mean(x[:-delay] * x[delay:]) < 0.9 * correlation:
            return best, curve
    warnings.warn(
        f"the mutual information has no clear minimum up to a delay of {most:,}; the series may "
        "have a trend, or be too short or too finely sampled",
        stacklevel=3,
    )
    return best, curve


def _information(bins: Ints, blur: Floats, delay: int) -> float:
    cells = bins[: len(bins) - delay] * _N_BINS + bins[delay:]
    shares = np.bincount(cells, minlength=_N_BINS**2).reshape(_N_BINS, _N_BINS) / len(cells)
    joint = blur @ shares @ blur.T
    apart, seen = np.outer(joint.sum(axis=1), joint.sum(axis=0)), joint > 1e-100
    return float(joint[seen] @ np.log(joint[seen] / apart[seen]))


def _least_dimension(x: Floats, delay: int, most: int) -> tuple[int, list[float]]:
    # Values that rounding has made equal are not infinitely close.
    resolution = float(np.clip(np.diff(np.unique(x)).min(), _ROUNDING, 0.05))
    shares: list[float] = []
    for dimension in range(1, most + 1):
        states = sliding_window_view(x, dimension * delay + 1)[:, ::delay]
        shares.append(_false_share(states, delay, resolution))
        if shares[-1] <= _FEW:
            return dimension, shares
    if min(shares) > _MANY:
        warnings.warn(
            f"at least {min(shares):.0%} of nearest neighbours are false in every dimension up to "
            f"{most}; the series may be mostly noise",
            stacklevel=3,
        )
    return 1 + int(np.argmax(np.array(shares) <= min(shares) + _FEW)), shares


def _false_share(longer: Floats, theiler: int, resolution: float) -> float:
    """The share of nearest neighbours that the last coordinate of these states pulls apart."""
    distances, gaps = _nearest_neighbours(longer, theiler)
    if max(distances.max(), gaps.max()) < _ROUNDING:  # an exact cycle: ask one turn of it
        turn = np.unique(longer.round(6), axis=0)
        distances, gaps = _nearest_neighbours(turn, 1) if len(turn) > 1 else (distances, 0 * gaps)
        return float(np.mean(gaps > _GREATEST_STRETCH * distances))
    is_torn = gaps > _GREATEST_STRETCH * np.maximum(distances, resolution)
    return float(np.mean(is_torn | (np.hypot(distances, gaps) > _GREATEST_DISTANCE)))


def _nearest_neighbours(longer: Floats, theiler: int) -> tuple[Floats, Floats]:
    """For some states, how far off the nearest one is that lies `theiler` or more steps away.

    First comes the distance without the last coordinate, and then the gap in that coordinate.
    """
    from scipy.spatial import KDTree

    states = longer[:, :-1]
    tree = KDTree(states, balanced_tree=False)
    tested = np.random.default_rng(0).permutation(len(states))[:_MOST_TESTED]
    nearest, distances = np.empty_like(tested), np.empty(len(tested))
    waiting, count = np.arange(len(tested)), 4
    while len(waiting):
        apart, found = tree.query(states[tested[waiting]], min(count, 2 * theiler))
        is_allowed = abs(found - tested[waiting, np.newaxis]) >= theiler
        first = np.arange(len(waiting)), is_allowed.argmax(axis=1)
        nearest[waiting], distances[waiting] = found[first], apart[first]
        waiting, count = waiting[~is_allowed[first]], 4 * count
    return distances, abs(longer[tested, -1] - longer[nearest, -1])
