"""Copies of a series that keep some of its properties, and tests of features against them."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats

STATISTICS = ("z", "p", "null_mean", "null_low", "null_high")
MAX_COPIES = 100_000


def copies(values: Floats, method: str, count: int, seed: int) -> Iterator[Floats]:
    """Yield surrogates of a (channels, time) array.

    The draws follow from the seed and the order of the values. So a case's test depends on that
    case alone, and yet different cases do not share one set of shuffles and its luck.
    """
    n_channels, length = values.shape
    order = np.argsort(values, axis=1, kind="stable")
    rng = np.random.default_rng([seed, zlib.crc32(order.astype("<i8").tobytes())])
    if method == "shuffle":
        for _ in range(count):
            yield values[:, rng.permutation(length)]
    elif method == "shift":
        if n_channels < 2:
            raise ValueError("shifted surrogates test coupling, which needs two or more channels")
        yield from _shifted(values, count, rng)
    else:
        yield from _phase_randomised(values, count, rng)


def _shifted(values: Floats, count: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Each channel turned round in time. No lag recurs, 0 included, before all have been used."""
    n_channels, length = values.shape
    lags = np.zeros((n_channels, min(count + 1, length)), np.int64)
    for row in lags[1:]:
        row[1:] = 1 + rng.choice(length - 1, len(row) - 1, replace=False)
    for copy in range(1, count + 1):
        # The first channel turns too, so that each has a seam in the copies and none is special.
        turns = lags[:, copy % length, np.newaxis] + rng.integers(length)
        yield np.take_along_axis(values, (np.arange(length) + turns) % length, axis=1)


def _phase_randomised(values: Floats, count: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Amplitude-adjusted (Theiler et al. 1992), with one set of phases for all channels."""
    length = values.shape[1]
    order = np.lexsort((rng.random(values.shape), values), axis=1)  # ties in random order
    ascending, normal = np.take_along_axis(values, order, axis=1), np.empty(values.shape)
    np.put_along_axis(normal, order, np.sort(rng.normal(size=values.shape), axis=1), axis=1)
    spectrum = np.fft.rfft(normal)
    for _ in range(count):
        turns = np.exp(2j * np.pi * rng.random(spectrum.shape[1]))
        if length % 2 == 0:
            turns[-1] = np.sign(turns[-1].real)  # the highest frequency has no phase but its sign
        copy = np.empty(values.shape)
        ranks = np.argsort(np.fft.irfft(spectrum * turns, length), axis=1)
        np.put_along_axis(copy, ranks, ascending, axis=1)
        yield copy


def without_tests(columns: Iterable[Any]) -> list[Any]:
    """The columns that are not the `STATISTICS` of another."""
    names = list(columns)
    tests = {f"{name}__{statistic}" for name in names for statistic in STATISTICS}
    return [name for name in names if name not in tests]


def tested(rows: Floats) -> Floats:
    """Each feature of the first row, then its `STATISTICS` against the other rows.

    The p-value is two-sided, by rank, and counts ties against the finding.
    """
    value, null = rows[0], rows[1:]
    tie = 1e-12 * np.abs(value)
    tail = np.minimum((null <= value + tie).sum(axis=0), (null >= value - tie).sum(axis=0))
    p = np.minimum(1, 2 * (tail + 1) / len(rows))
    mean, spread = null.mean(axis=0), null.std(axis=0, ddof=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        z = np.where(
            np.abs(value - mean) <= tie, 0, (value - mean) / np.where(spread > tie, spread, 0)
        )
    low, high = np.quantile(null, [0.025, 0.975], axis=0, method="weibull")
    return np.column_stack([value, z, np.where(np.isnan(z), np.nan, p), mean, low, high]).ravel()
