"""The Hurst exponent that the turning points of every k-th sample imply.

A local minimum is a leaf of the horizontal visibility graph. In fractional Brownian motion two
successive steps of any lag are Gaussian with correlation r = 2 ** (2H - 1) - 1, so they differ in
sign with probability arccos(r) / pi. Three things are added to inverting that law:

- A drift makes turns rarer. The excess of rises over falls measures it, and Owen's T function
  gives the share of turns at that drift.
- Part of any measured drift is the motion's own. Over N steps its variance is v = N ** (2H - 2),
  so without it the steps have the correlation (r - v) / (1 - v).
- A tie counts as half a turn. Rounding to a grid d then acts as noise of variance d ** 2 / 3 on
  each step, of which -d ** 2 / 12 is shared with the next, and the share of ties gives d.
"""

import math
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step

N_BLOCKS = 20


class Turning(NamedTuple):
    """For each lag."""

    exponents: Floats
    """Not confined to [0, 1], so that their mean has no bias."""
    influences: Floats
    """(lags, blocks): how far each stretch of time pulls the exponent."""
    n_turns: Floats


def turning(y: Floats, lags: Ints) -> Turning:
    """Read the exponent off each lag. Three equal values, as from a stuck sensor, are left out."""
    results = np.empty((len(lags), 2 + N_BLOCKS))
    _each_lag(frozen(y), frozen(lags, np.int64), np.empty((N_BLOCKS + 1, 4)), results)
    return Turning(results[:, 0], results[:, 2:], results[:, 1])


def exponents_of(rows: Floats, lags: Ints) -> tuple[Floats, Floats, Floats]:
    """As `turning`, for many rows: exponents, shares of ties and turns, each as (rows, lags)."""
    results = np.empty((3, len(rows), len(lags)))
    _each_row(frozen(rows), frozen(lags, np.int64), np.empty(4), results)
    return results[0], results[1], results[2]


@kernel
def _each_row(rows: Floats, lags: Ints, tally: Floats, results: Floats) -> None:
    for row in range(len(rows)):
        y = rows[row]
        for at in range(len(lags)):
            lag = lags[at]
            _tally(y[: len(y) - 2 * lag], y[lag:], y[2 * lag :], tally)
            results[0, row, at] = _exponent(tally, len(y) / lag)
            results[1, row, at], results[2, row, at] = tally[3] / (2 * tally[0]), tally[1]


@kernel
def _each_lag(y: Floats, lags: Ints, tallies: Floats, results: Floats) -> None:
    total = tallies[N_BLOCKS]
    for at, lag in enumerate(lags):
        n_triples = len(y) - 2 * lag
        total[0] = total[1] = total[2] = total[3] = 0
        for block in range(N_BLOCKS):
            first, end = block * n_triples // N_BLOCKS, (block + 1) * n_triples // N_BLOCKS
            _tally(y[first:end], y[first + lag :], y[first + 2 * lag :], tallies[block])
            for kind in range(4):
                total[kind] += tallies[block, kind]
            results[at, 2 + block] = 0
        exponent = _exponent(total, len(y) / lag)
        results[at, 0], results[at, 1] = exponent, total[1]
        nudge = 1e-6 * total[0]
        for kind in range(4):
            total[kind] += nudge
            slope = (_exponent(total, len(y) / lag) - exponent) / nudge
            total[kind] -= nudge
            for block in range(N_BLOCKS):
                results[at, 2 + block] += slope * tallies[block, kind]


@step
def _tally(before: Floats, at: Floats, after: Floats, tally: Floats) -> None:
    """Count triples that are not flat, their turns, their rises less falls, and their ties."""
    flat = agreement = rises = ties = 0
    for t in range(len(before)):
        first = int(at[t] > before[t]) - int(at[t] < before[t])
        second = int(after[t] > at[t]) - int(after[t] < at[t])
        flat += (first == 0) & (second == 0)
        ties += (first == 0) ^ (second == 0)
        agreement += (first == second) - (first == -second)
        rises += first + second
    n_triples = len(before) - flat
    tally[0], tally[1], tally[2], tally[3] = n_triples, (n_triples - agreement) / 2, rises, ties


@step
def _exponent(tally: Floats, n_steps: float) -> float:
    drift = _drift(abs(tally[2]) / (2 * tally[0]))
    correlation = math.cos(2 * _half_angle(tally[1] / tally[0], drift))
    noise = 2 * math.pi / 3 * (tally[3] / (2 * tally[0])) ** 2 * math.exp(drift * drift)
    wanted = 1 - correlation * (1 + noise) - noise / 4
    # Solve (1 - r) / (1 - v) = wanted. It rises with x = 2 - 2H, which no halving puts at 0.
    low, high, span = -0.9, 2.9, math.log(n_steps)
    for _ in range(12):
        x = (low + high) / 2
        low, high = (x, high) if _decorrelation(x, span) < wanted else (low, x)
    below, above = _decorrelation(low, span), _decorrelation(high, span)
    return 1 - (low + (high - low) * min(max((wanted - below) / (above - below), 0), 1)) / 2


@step
def _decorrelation(x: float, log_steps: float) -> float:
    return 2 * math.expm1(-x * math.log(2)) / math.expm1(-x * log_steps)


@step
def _drift(excess: float) -> float:
    """The mean step, in deviations, at which rises exceed falls by this share. Newton's method."""
    x = 0.0
    for _ in range(30):
        change = (excess - math.erf(x)) * math.exp(x * x) * math.sqrt(math.pi) / 2
        x += change
        if change < 1e-7:
            break
    return x * math.sqrt(2)


@step
def _half_angle(turn_share: float, drift: float) -> float:
    """Half the arccosine of the correlation: where the integral of `_density` is the share."""
    angle = turn_share / _density(0.0, drift)
    for _ in range(30):
        if not angle < math.pi / 2:
            break
        integral = 0.0
        for part in range(4):  # two Gauss points in each
            middle, offset = (part + 0.5) * angle / 4, angle / (8 * math.sqrt(3))
            integral += _density(middle - offset, drift) + _density(middle + offset, drift)
        change = (turn_share - integral * angle / 8) / _density(angle, drift)
        angle += change
        if change < 1e-7:
            break
    return angle if angle < math.pi / 2 else math.pi / 2


@step
def _density(angle: float, drift: float) -> float:
    return 2 / math.pi * math.exp(-0.5 * (drift / math.cos(angle)) ** 2)
