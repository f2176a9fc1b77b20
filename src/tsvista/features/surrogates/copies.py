"""Making surrogates. Each keeps every channel's values, and its gaps in their places."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.choices import Transform
from tsvista.features.options import FeatureOptions
from tsvista.series.cleaning import all_finite, cleaned, differences, log_returns
from tsvista.series.series import Series

_NEIGHBOURS = 12
"""On each side: the frequencies that a copy may take its innovations from."""


def copies(values: Floats, method: str, n_copies: int, seed: int) -> Iterator[Floats]:
    """Yield surrogates of a (channels, time) array, whose gaps are NaN.

    The draws follow from the seed and the order of the values. So a case's test depends on that
    case alone, and yet different cases do not share one set of shuffles and its luck.
    """
    order = np.argsort(values, axis=1, kind="stable")
    rng = np.random.default_rng([seed, zlib.crc32(order.astype("<i8").tobytes())])
    if method == "shuffle":
        return islice(_shuffled(values, rng), n_copies)
    if method == "shift" and len(values) < 2:
        raise ValueError("shifted surrogates test coupling, which needs two or more channels")
    if method == "shift" and all_finite(values):
        return _shifted(values, n_copies, rng)
    from tsvista.features.surrogates.latent import latent_process

    varies = np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)
    if not varies.any():
        return (values for _ in range(n_copies))
    process = latent_process(values[varies], rng)
    if method == "shift":
        patterns = _shifted(process.values, n_copies, rng)
    else:
        patterns = islice(
            _phase_randomised(process.innovations(), process.filters, values.shape[1], rng),
            n_copies,
        )
    ascending = np.take_along_axis(values, order, axis=1)[varies]
    return (_in_order_of(pattern, values, varies, ascending) for pattern in patterns)


def copies_of(values: Floats, case: Series | None, options: FeatureOptions) -> Iterator[Floats]:
    """Surrogates of a case's cleaned values.

    If it had gaps, they are cut into each copy, which is then filled or shortened and transformed
    just as the case was. With a transform, it is the changes that are copied.
    """
    missing, transform = options.missing, options.transform
    method, n_copies, seed = str(options.surrogates), options.n_surrogates, options.rng
    series = case if missing == "separate" else case and case.with_gaps
    if series is None or (all_finite(series.values) and transform is None):
        yield from copies(values, method, n_copies, seed)
        return
    is_known = np.isfinite(series.values)
    values = np.where(
        is_known, series.values if transform != "log_return" else series.levels, np.nan
    )
    if transform is not None:
        values = (differences if transform == "diff" else log_returns)(values)
    rng = np.random.default_rng(seed)
    for copy in copies(values, method, n_copies, seed):
        if transform is not None:
            copy = np.where(is_known, _summed(copy, transform, rng), np.nan)
        if missing != "separate":
            whole = replace(series, values=frozen(copy), origins=(0,) * len(copy))
            copy = cleaned(whole, missing=missing, transform=transform).values
        yield copy


def _summed(changes: Floats, transform: Transform, rng: np.random.Generator) -> Floats:
    """The levels that have these changes. Those that gaps hide are drawn from the others."""
    levels = np.zeros((len(changes), changes.shape[1] + 1))
    for row, level in zip(changes, levels, strict=True):
        is_hidden, level[1:] = np.isnan(row), row
        level[1:][is_hidden] = (
            0 if is_hidden.all() else rng.choice(row[~is_hidden], is_hidden.sum())
        )
    return levels.cumsum(axis=1) if transform == "diff" else np.exp(levels).cumprod(axis=1)


def _shuffled(values: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """Time steps change places only with those that have the same gaps."""
    kinds = (
        np.unique(np.isnan(values), axis=1, return_inverse=True)[1].ravel()
        if not all_finite(values)
        else None
    )
    for _ in count():
        steps = rng.permutation(values.shape[1])
        if kinds is not None:
            steps[np.argsort(kinds, kind="stable")] = steps[np.argsort(kinds[steps], kind="stable")]
        yield values[:, steps]


def _shifted(values: Floats, n_copies: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Each channel turned round in time. No lag recurs, 0 included, before all have been used."""
    n_channels, length = values.shape
    lags = np.zeros((n_channels, min(n_copies + 1, length)), np.int64)
    for row in lags[1:]:
        row[1:] = 1 + rng.choice(length - 1, len(row) - 1, replace=False)
    for copy in range(1, n_copies + 1):
        # The first channel turns too, so that each has a seam in the copies and none is special.
        turns = lags[:, copy % length, np.newaxis] + rng.integers(length)
        yield np.take_along_axis(values, (np.arange(length) + turns) % length, axis=1)


def _phase_randomised(
    innovations: Floats, filters: list[Floats], length: int, rng: np.random.Generator
) -> Iterator[Floats]:
    """Random Fourier phases, the same for all channels, on the spectrum of the latent process.

    Each frequency takes the innovations' amplitudes and relative phases from one near it, so copies
    vary in spectrum as fresh samples would. They are made twice as long and cut, to be no circles.
    """
    from scipy.fft import irfft, next_fast_len, rfft

    size = next_fast_len(2 * length, real=True)
    spectrum = rfft(innovations)
    gains = 1 / np.array([rfft(whitening, size) for whitening in filters])
    last = spectrum.shape[1] - 1
    nearest = np.rint(np.linspace(0, last, gains.shape[1])).astype(np.intp)
    for _ in count():
        near = abs(nearest + rng.integers(-_NEIGHBOURS, _NEIGHBOURS + 1, len(nearest)) - 1) + 1
        near = np.clip(last - abs(last - near), min(1, last), last)
        turns = np.exp(2j * np.pi * rng.random(len(nearest)))
        yield irfft(spectrum[:, near] * turns * gains, size)[:, :length]


def _in_order_of(pattern: Floats, values: Floats, varies: Array, ascending: Floats) -> Floats:
    """The channels' own values, ranked as the pattern is. Gaps sort last, and so stay in place."""
    ranks = np.argsort(np.where(np.isnan(values[varies]), np.nan, pattern), axis=1)
    copy, ranked = values.copy(), np.empty(pattern.shape)
    np.put_along_axis(ranked, ranks, ascending, axis=1)
    copy[varies] = ranked
    return copy
