"""The linear Gaussian process that may lie behind a series.

Under the null hypothesis each channel is an increasing function of such a process. Ranks alone
give the function too roughly: smooth data would get a floor of noise, and its copies more peaks
than it has. So a smooth function is fitted, with an autoregression, by maximum likelihood.

A tie or a gap only bounds the latent value. Those are drawn within their bounds by Gibbs sampling,
in turn with refitting the autoregression (stochastic EM).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.interpolate import BSpline
from scipy.signal import lfilter
from scipy.special import ndtri

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import next_random, signed

MAX_ORDER = 30
_MOST_KNOTS = 7
_MOST_FITTED = 20_000
_ROUNDS_OF_FITTING = 6
_ROUNDS_OF_DRAWING = 60
_SWEEPS = 4


class Latent(NamedTuple):
    """`lfilter(filters[c], 1, values[c])` is channel c's white innovations."""

    values: Floats
    filters: list[Floats]

    def innovations(self) -> Floats:
        """Those at the steps that have a full past in every channel."""
        rows = [lfilter(it, 1, row) for it, row in zip(self.filters, self.values, strict=True)]
        return np.array(rows)[:, max(map(len, self.filters)) - 1 :]


def latent_process(values: Floats, rng: np.random.Generator) -> Latent:
    """Fit the process of a (channels, time) array, whose gaps are NaN."""
    latent, low, high = np.array([_gaussian_scale(row) for row in values]).transpose(1, 0, 2).copy()
    process = Latent(latent, [_autoregression(row) for row in latent])
    for _ in range(_ROUNDS_OF_DRAWING if (low < high).any() else 0):
        expected = _expected_innovations(process)
        for at in np.flatnonzero((low < high).any(axis=1)):
            bounds, seed = (frozen(low[at]), frozen(high[at])), rng.integers(2**63, dtype=np.uint64)
            _draw_within(latent[at], *bounds, process.filters[at], frozen(expected[at]), seed)
            process.filters[at] = _autoregression(latent[at])
    return process


def _gaussian_scale(row: Floats) -> tuple[Floats, Floats, Floats]:
    """A channel's latent values as first guessed, and the bounds on each."""
    known = np.flatnonzero(np.isfinite(row))
    levels, codes, counts = np.unique(row[known], return_inverse=True, return_counts=True)
    ends = np.cumsum(counts) / len(known)
    scores, edges = ndtri(ends - counts / len(known) / 2), ndtri(np.r_[0, ends])

    def filled(by_level: Floats) -> Floats:
        return np.interp(np.arange(len(row)), known, by_level[codes])

    if len(levels) > 2 * _MOST_KNOTS:
        smooth = _smooth_scale(levels, codes, known, scores)
        if smooth is not None and _unexplained(filled(smooth)) < _unexplained(filled(scores)):
            scores, edges = smooth, np.r_[smooth[0], (smooth[1:] + smooth[:-1]) / 2, smooth[-1]]
            edges[[0, -1]] = 2 * scores[[0, -1]] - edges[[1, -2]]
    low, high = np.full(len(row), -np.inf), np.full(len(row), np.inf)
    is_tied = counts[codes] > 1
    low[known] = np.where(is_tied, edges[codes], scores[codes])
    high[known] = np.where(is_tied, edges[codes + 1], scores[codes])
    return filled(scores), low, high


def _smooth_scale(levels: Floats, codes: Array, known: Array, scores: Floats) -> Floats | None:
    """The likeliest increasing cubic spline of the distinct values, at each of them."""
    x = (levels / 2 - levels[0] / 2) / (levels[-1] / 2 - levels[0] / 2)
    count = min(_MOST_KNOTS, len(codes) // 50)
    inner = np.unique(np.interp(np.linspace(scores[0], scores[-1], count + 2)[1:-1], scores, x))
    spline = BSpline(
        np.r_[[0.0] * 4, inner, [1.0] * 4], np.tri(len(inner) + 4, len(inner) + 3, -1), 3
    )
    codes, known = codes[:_MOST_FITTED], known[:_MOST_FITTED]
    seen, slopes = spline(x[codes]), spline(x[codes], nu=1)
    steps = np.arange(known[0], known[-1] + 1)
    basis = np.column_stack([np.interp(steps, known, it - it.mean()) for it in seen.T])
    weights = np.diff(
        np.interp([np.mean(spline.t[at + 1 : at + 4]) for at in range(len(inner) + 4)], x, scores)
    )
    try:
        for _ in range(_ROUNDS_OF_FITTING):
            whitening = _autoregression(basis @ weights)
            residuals = lfilter(whitening, 1, basis, axis=0)[len(whitening) - 1 :]
            weights = _likeliest(residuals.T @ residuals / len(residuals), slopes, weights)
    except np.linalg.LinAlgError:
        return None
    fitted = (spline(x) @ weights - (seen @ weights).mean()) / (seen @ weights).std()
    return fitted if (np.diff(fitted) > 0).all() else None


def _likeliest(squares: Floats, slopes: Floats, weights: Floats) -> Floats:
    """Minimise w·squares·w / 2 − mean(log(slopes·w)), which is convex, by Newton's method."""
    with np.errstate(all="ignore"):
        weights = weights / np.sqrt(weights @ squares @ weights)
        for _ in range(8):
            shares = slopes / (slopes @ weights)[:, np.newaxis]
            hessian = squares + shares.T @ shares / len(shares)
            change = np.linalg.solve(hessian, shares.mean(axis=0) - squares @ weights)
            weights = weights + change / max(
                1, -2 * (shares @ change).min()
            )  # slopes stay positive
    return weights


def _unexplained(row: Floats) -> float:
    whitening = _autoregression(row)
    return float(lfilter(whitening, 1, row)[len(whitening) - 1 :].var() / row.var())


def _expected_innovations(process: Latent) -> Floats:
    """What the other channels say of each one's innovations, so that draws keep the coupling."""
    expected = np.zeros(process.values.shape)
    innovations = process.innovations()
    if 1 < len(innovations) < innovations.shape[1] / 10:
        spreads = innovations.std(axis=1, keepdims=True) + 1e-300
        scaled = innovations / spreads
        inverse = np.linalg.inv(scaled @ scaled.T / scaled.shape[1] + 1e-3 * np.eye(len(scaled)))
        own = inverse @ scaled / inverse.diagonal()[:, np.newaxis]
        expected[:, -scaled.shape[1] :] = (scaled - own) * spreads
    return expected


def _autoregression(row: Floats) -> Floats:
    return frozen(_burg(frozen(row[:_MOST_FITTED]), min(MAX_ORDER, len(row) // 5)))


@kernel
def _burg(row: Floats, most: int) -> Floats:
    """The whitening filter, by Burg's method, of the order with the least AIC."""
    n = len(row)
    forward, backward, filters = np.empty(n), np.empty(n), np.zeros((most + 1, most + 1))
    for t in range(n):
        forward[t] = backward[t] = row[t]
    filters[0, 0], best, least, log_error = 1.0, 0, 0.0, 0.0
    for order in range(1, most + 1):
        products = squares = 0.0
        for t in range(n - order):
            ahead, behind = forward[np.uint64(t + order)], backward[np.uint64(t)]
            products, squares = products + ahead * behind, squares + ahead * ahead + behind * behind
        reflection = -2 * products / squares
        if not abs(reflection) < 1 or log_error < -40:  # what is left is rounding
            break
        for t in range(n - order):
            ahead, behind = forward[np.uint64(t + order)], backward[np.uint64(t)]
            forward[np.uint64(t + order)] = ahead + reflection * behind
            backward[np.uint64(t)] = behind + reflection * ahead
        for lag in range(order + 1):
            filters[order, lag] = (
                filters[order - 1, lag] + reflection * filters[order - 1, order - lag]
            )
        log_error += math.log(1 - reflection * reflection)
        if n * log_error + 2 * order < least:
            best, least = order, n * log_error + 2 * order
    return filters[best, : best + 1]


@kernel
def _draw_within(
    latent: Floats, low: Floats, high: Floats, whitening: Floats, expected: Floats, state: np.uint64
) -> None:
    """Draw each value that has room anew, given the others, by slice sampling.

    The first steps lack a past, and are judged by the same filter run backwards in time.
    """
    n, order = len(latent), len(whitening) - 1
    errors, variance = np.zeros((2, n)), np.zeros(2)
    for side in range(2):
        last = n if side == 0 else min(n, 3 * order)
        for t in range(order, last):
            for lag in range(order + 1):
                errors[side, t] += (
                    whitening[lag] * latent[t - lag if side == 0 else last - 1 - t + lag]
                )
            errors[side, t] -= expected[t] * (1 - side)
            variance[side] += errors[side, t] ** 2 / (last - order)
    for _ in range(_SWEEPS):
        for t in range(n):
            if low[t] < high[t]:
                head = min(n, 3 * order) - 1 - t
                pull, weight = _pull(errors[signed(t < order)], whitening, head if t < order else t)
                state = next_random(state)
                depth = -2 * variance[0] / weight * math.log(_uniform(state))
                middle = latent[t] - pull / weight
                reach = math.sqrt((latent[t] - middle) ** 2 + depth)
                left, right = max(low[t], middle - reach), min(high[t], middle + reach)
                state = next_random(state)
                change = left + (right - left) * _uniform(state) - latent[t]
                latent[t] += change
                for lag in range(max(order - t, 0), min(order + 1, n - t)):
                    errors[0, t + lag] += change * whitening[lag]
                for lag in range(max(order - head, 0), min(order + 1, t + 1) if head >= 0 else 0):
                    errors[1, head + lag] += change * whitening[lag]


@step
def _pull(errors: Floats, whitening: Floats, at: int) -> tuple[float, float]:
    """The slope and the curvature of half the squared errors, in the value at this place."""
    pull = weight = 0.0
    for lag in range(min(len(whitening), len(errors) - at)):
        pull, weight = pull + whitening[lag] * errors[at + lag], weight + whitening[lag] ** 2
    return pull, weight


@step
def _uniform(state: np.uint64) -> float:
    return (float(state >> np.uint64(11)) + 0.5) / 2.0**53
