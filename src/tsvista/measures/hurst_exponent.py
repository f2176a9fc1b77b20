"""The Hurst exponent from the order of the values alone, with its interval and its checks."""

import math
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing
from tsvista._runtime.kernels.compile import kernel
from tsvista.measures.turning import N_BLOCKS, Turning, exponents_of, turning
from tsvista.series.forms import as_channel

MIN_LENGTH = 64

_FITTED_LAGS = np.array([1, 2, 3, 4])
_CHECKED_LAGS = np.array([8, 12, 16, 24, 32, 48, 64])
_FEWEST_STEPS_OF_A_LAG = 8
_FEWEST_TURNS = 8
_MOST_TIES = 0.1
_HARMLESS_TIES = 0.02
_MOST_EQUAL_INCREMENTS = 0.2
_STUDENT_QUANTILE = 2.093  # 97.5%, with N_BLOCKS - 1 degrees of freedom


@dataclass(frozen=True)
class Hurst:
    """An estimate of the Hurst exponent, between 0 and 1. `float()` gives its value.

    >>> import tsvista as tv
    >>> tv.hurst(tv.simulate.fbm(3000, 0.3, rng=0)).lags
    (1, 2, 3, 4)
    """

    value: float
    interval: tuple[float, float]
    """At 95% confidence."""
    standard_error: float = field(repr=False)
    lags: tuple[int, ...] = field(repr=False)
    """The distances, in steps, that the estimate describes."""

    def __float__(self) -> float:
        return self.value


def hurst(
    y: Any, kind: Literal["motion", "increments"] = "motion", *, missing: Missing = "error"
) -> Hurst:
    """Estimate the Hurst exponent from how often the series turns, with a 95% interval.

    Only the order of the values counts, so spikes matter little, and prices and log prices give one
    answer. A steady drift is allowed for. Rounded motion is read at lags long enough for ties to be
    rare, and refused if there are none. A warning says when the series does not look like its
    `kind`, or has no single exponent.

    Parameters
    ----------
    y
        One channel of at least 64 values.
    kind
        "motion" if it wanders, like prices, or "increments" if it holds the steps, like returns.
    missing
        As for `nvg`.

    Returns
    -------
    Hurst
        The `value`, which ``float()`` gives too; its `interval` and `standard_error`; and the
        `lags`, in steps, that it describes.

    Examples
    --------
    >>> import tsvista as tv
    >>> estimate = tv.hurst(tv.simulate.fbm(10_000, 0.7, rng=0))
    >>> round(estimate.value, 1), estimate.interval[0] < 0.7 < estimate.interval[1]
    (0.7, True)
    """
    check_choice("kind", kind, ("motion", "increments"))
    values = as_channel(y, missing=missing, min_length=MIN_LENGTH).values[0]
    (motion,), (stride,), (exponent,), (equal_share,) = readings(values[np.newaxis], kind)
    if equal_share > _MOST_EQUAL_INCREMENTS:
        raise ValueError(
            f"{equal_share:.0%} of the increments are ties of one value, so their order says too "
            "little; pass their running sum with kind='motion'"
        )
    if not stride:
        raise ValueError(
            "the series has too many ties for a Hurst exponent: it is constant or coarsely rounded "
            "at every lag. Use unrounded values or, if these are steps, pass kind='increments'"
        )
    if np.isnan(exponent):
        hint = "take its trend away" if kind == "motion" else "if it is motion, pass kind='motion'"
        raise ValueError(f"the series turns too seldom to show a Hurst exponent; {hint}")
    short = turning(motion, stride * _FITTED_LAGS)
    usable = short.n_turns >= _FEWEST_TURNS
    value, error = float(exponent), _pooled(short, usable / _FITTED_LAGS)[1]
    lags = tuple((stride * _FITTED_LAGS[usable]).tolist())
    if stride > 1:
        warnings.warn(
            f"the series has many ties, so its Hurst exponent describes steps of {lags[0]} to "
            f"{lags[-1]} samples, at which ties are rare",
            stacklevel=2,
        )
    if caution := _caution(values, motion, kind, stride, short, value):
        warnings.warn(caution, stacklevel=2)
    error = math.hypot(error, _long_memory_error(value, len(values) / stride))
    reach = _STUDENT_QUANTILE * error
    inside = _within_unit(value)
    return Hurst(inside, (_within_unit(inside - reach), _within_unit(inside + reach)), error, lags)


class Readings(NamedTuple):
    """For each row."""

    motions: Floats
    strides: Array
    """The shortest of 1, 2, 4, ... whose ties are few, and are those of rounding; 0 if none is."""
    values: Floats
    """Not confined to [0, 1], and NaN where there is no estimate."""
    equal_shares: Floats
    """Of increments: the share that have their commonest value."""


def readings(rows: Floats, kind: str) -> Readings:
    """The exponents of many equally long series."""
    motions, equal_shares = (rows, np.zeros(len(rows))) if kind == "motion" else _motions_of(rows)
    found = Readings(motions, np.zeros(len(rows), int), np.full(len(rows), np.nan), equal_shares)
    waiting, stride = np.flatnonzero(equal_shares <= _MOST_EQUAL_INCREMENTS), 1
    while len(waiting) and stride * MIN_LENGTH <= rows.shape[1]:
        exponents, ties, n_turns = exponents_of(motions[waiting], stride * _FITTED_LAGS)
        # Twice the lag at most halves the ties of rounding; those of held readings vanish.
        is_held = ties[:, 0] > np.fmax(_HARMLESS_TIES, 3 * ties[:, 1])
        is_clear = (ties <= _MOST_TIES).all(axis=1) & ~is_held
        weights = (n_turns >= _FEWEST_TURNS) / _FITTED_LAGS
        with np.errstate(invalid="ignore"):
            means = np.where(weights > 0, weights * exponents, 0).sum(axis=1) / weights.sum(axis=1)
        found.strides[waiting[is_clear]], found.values[waiting[is_clear]] = stride, means[is_clear]
        waiting, stride = waiting[~is_clear], 2 * stride
    return found


def _motions_of(increments: Floats) -> tuple[Floats, Floats]:
    """The running sums of the Gaussian values that have the increments' order, and their ties."""
    motions, order = np.empty(increments.shape), frozen(np.argsort(increments, axis=1), np.int64)
    return motions, _sum_scores(frozen(increments), order, _scores(order.shape[1]), motions)


@kernel
def _sum_scores(rows: Floats, orders: Ints, scores: Floats, motions: Floats) -> Floats:
    """Returns the share of each row that its commonest value has."""
    shares, length = np.zeros(len(rows)), rows.shape[1]
    for row in range(len(rows)):
        y, order, motion, first = rows[row], orders[row], motions[row], 0
        for end in range(1, length + 1):
            if end == length or y[order[end]] > y[order[first]]:
                for at in range(first, end):
                    motion[order[at]] = scores[first + end]
                shares[row] = max(shares[row], (end - first) / length)
                first = end
        for t in range(1, length):
            motion[t] += motion[t - 1]
    return shares


@lru_cache(maxsize=1)
def _scores(length: int) -> Floats:
    """The Gaussian value of each whole and half rank."""
    from scipy.special import ndtri

    return ndtri(np.arange(2 * length) / 2 / length)


def _pooled(lags: Turning, weights: Array) -> tuple[float, float]:
    """A weighted mean of the lags, and its standard error from the scatter of the blocks."""
    used = weights > 0
    shares = weights[used] / weights.sum()
    pulls = shares @ lags.influences[used]
    return float(shares @ lags.exponents[used]), math.sqrt(pulls @ pulls / (1 - 1 / N_BLOCKS))


def _long_memory_error(value: float, n_steps: float) -> float:
    """What the scatter of blocks misses because, in persistent motion, distant blocks agree.

    The estimate follows the log of the steps' variance. This is the part of that log's deviation
    that comes from the covariance of different blocks' means.
    """
    exponent = min(max(value, 0.5), 0.99)
    x = 2 - 2 * exponent
    spread = _block_covariance(round(exponent, 2)) * (n_steps / N_BLOCKS) ** -x / (1 - n_steps**-x)
    slope = 2 * (math.log(2) / (2**x - 1) - math.log(n_steps) / (n_steps**x - 1))
    return spread / slope


@lru_cache
def _block_covariance(exponent: float) -> float:
    gaps, power = abs(np.subtract.outer(*2 * [np.arange(N_BLOCKS)])), 2 * exponent
    covariance = ((gaps + 1) ** power - 2 * gaps**power + abs(gaps - 1) ** power) / 2
    covariance -= covariance.mean(axis=0)
    covariance -= covariance.mean(axis=1, keepdims=True)
    return math.sqrt(2 * (covariance[gaps > 0] ** 2).sum()) / (N_BLOCKS - 1)


def _caution(
    values: Floats, motion: Floats, kind: str, stride: int, short: Turning, value: float
) -> str | None:
    """Why the estimate may not mean what the caller takes it to, if there is a reason."""
    length = len(values)
    lags = stride * _CHECKED_LAGS[stride * _CHECKED_LAGS * _FEWEST_STEPS_OF_A_LAG <= length]
    long = turning(motion, lags)
    if kind == "increments":
        own = turning(values, np.append(1, lags)).exponents
        if value >= 1 or (value > 0.8 and _wandering(own[0], own[1:], length) > 3.1):
            return "the series wanders like motion; unless it is steps, pass kind='motion'"
    elif (
        value < 0.25 + 3 / math.sqrt(length)  # no fractional noise reads higher
        and _wandering(short.exponents[0], long.exponents, length) < 3.1
    ):
        return (
            "the series may not wander as motion does, but keep to a level; if it is noise or "
            "steps, such as returns, this Hurst exponent is wrong: pass kind='increments'"
        )
    weights = (long.n_turns >= _FEWEST_TURNS * lags) * 1.0
    if weights.any():
        far, error = _pooled(long, weights)
        error = math.hypot(error, _pooled(short, 1.0 * (short.n_turns >= _FEWEST_TURNS))[1])
        if abs(far - value) > max(5 * error, 0.1):
            return (
                f"the series has no single Hurst exponent: {_within_unit(value):.2f} at short "
                f"lags, but {_within_unit(far):.2f} at lags from {lags[0]} on. It may be "
                f"periodic, smoothed or noisy, or not be {kind}"
            )
    return None


def _wandering(first: float, long: Floats, length: int) -> float:
    """By how many deviations the long lags' exponent exceeds that of fractional noise.

    Read as motion, noise of any exponent shows some h under 1/3 at lag 1 and about 0.9 h**2 at
    long lags, where motion would show h again. The deviation is a fit to simulated noise.
    """
    h = min(max(first, 0.0), 1 / 3)
    deviation = math.sqrt((1.7 / len(long) + 15 * h * h) / length)
    return float(long.mean() - 0.9 * h * h) / deviation


def _within_unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
