"""Fractional Gaussian noise and Brownian motion, exact, by circulant embedding.

The covariance matrix of the noise is a corner of a circulant one, whose eigenvalues are a Fourier
transform of its first row. Colouring white noise by their roots gives that covariance exactly.
"""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from scipy.fft import dct, next_fast_len

from tsvista._runtime.arrays import Floats, frozen
from tsvista._runtime.checks import check_count
from tsvista.series.series import check_length
from tsvista.simulate.processes import check_size

_LONGEST_REMEMBERED = 2**17


def fgn(length: int, hurst: float, rng: Any = None, *, n_channels: int | None = None) -> Floats:
    """Fractional Gaussian noise of variance 1, with the exact covariance.

    Parameters
    ----------
    length, rng
        As for `white_noise`.
    hurst
        Between 0 and 1. Steps tend to turn back below 0.5, are independent at 0.5, and persist
        above it.
    n_channels
        The number of independent channels.

    Returns
    -------
    array
        (length,), or (n_channels, length).

    Examples
    --------
    >>> import tsvista as tv
    >>> steps = tv.simulate.fgn(10_000, 0.8, rng=0)
    >>> bool((steps[1:] * steps[:-1]).mean() > 0.4)
    True
    """
    length = check_count("length", length)
    channels = 1 if n_channels is None else check_count("n_channels", n_channels)
    if not isinstance(hurst, (float, Real)) or not 0 < float(hurst) < 1:
        raise ValueError(f"hurst must lie strictly between 0 and 1, not {hurst!r}")
    check_length(length)
    check_size(length * channels)
    half = next_fast_len(length, real=True)
    amplitudes = (_remembered if half <= _LONGEST_REMEMBERED else _amplitudes)(half, float(hurst))
    generator = np.random.default_rng(rng)
    noise = np.empty((channels, length))
    for row in noise:
        spectrum = generator.standard_normal(2 * half + 2).view(np.complex128)
        spectrum *= amplitudes
        row[:] = np.fft.irfft(spectrum)[:length]
    return noise[0] if n_channels is None else noise


def fbm(length: int, hurst: float, rng: Any = None, *, n_channels: int | None = None) -> Floats:
    """Fractional Brownian motion: values k steps apart differ with variance ``k ** (2 * hurst)``.

    Parameters
    ----------
    length, hurst, rng, n_channels
        As for `fgn`.

    Returns
    -------
    array
        The running sum of `fgn` with the same arguments.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.simulate.fbm(1000, 0.7, rng=0).shape
    (1000,)
    """
    steps = fgn(length, hurst, rng, n_channels=n_channels)
    return np.add.accumulate(steps, axis=-1, out=steps)


def _amplitudes(half: int, hurst: float) -> Floats:
    """The deviation of each frequency's real and imaginary part, on a circle of 2 * half steps."""
    # Rounding alone can take an eigenvalue below zero.
    variances = np.maximum(dct(_autocovariance(half, hurst), type=1), 0) * half
    variances[[0, -1]] *= 2  # these two frequencies have no imaginary part
    return frozen(np.sqrt(variances))


_remembered = lru_cache(maxsize=16)(_amplitudes)


def _autocovariance(last_lag: int, hurst: float) -> Floats:
    """Half the second difference of k ** (2 * hurst), in a form that keeps its digits far out."""
    lags, power = np.arange(1.0, last_lag + 1), 2 * hurst
    first_differences = np.append(1.0, lags**power * np.expm1(power * np.log1p(1 / lags)))
    return np.append(1.0, np.diff(first_differences) / 2)
