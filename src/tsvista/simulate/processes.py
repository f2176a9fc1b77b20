"""White noise, vector autoregression and GARCH, for any number of channels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.checks import check_count
from tsvista._runtime.kernels.compile import kernel

MAX_VALUES = 1_000_000_000


def white_noise(
    length: int,
    n_channels: int | None = None,
    *,
    covariance: ArrayLike | None = None,
    rng: Any = None,
) -> Floats:
    """Gaussian white noise.

    Parameters
    ----------
    length
        The number of time steps.
    n_channels
        The number of channels, where `covariance` does not say.
    covariance
        A matrix, or the variance of independent channels. None is 1.
    rng
        A seed or a NumPy generator. None draws afresh.

    Returns
    -------
    array
        (channels, length) given a count or a matrix, and else (length,).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.simulate.white_noise(500, covariance=[[1, 0.86], [0.86, 1.5]], rng=0).shape
    (2, 500)
    """
    if n_channels is not None:
        check_count("n_channels", n_channels)
    matrix = _covariance(covariance)
    noise = _noise(_shape(n_channels or _channel_count(matrix), length), matrix, None, rng)
    return noise[0] if n_channels is None and not matrix.ndim else noise


def var(
    length: int,
    coefficients: ArrayLike,
    *,
    intercept: ArrayLike = 0.0,
    covariance: ArrayLike | None = None,
    burn_in: int = 500,
    rng: Any = None,
) -> Floats:
    """The vector autoregression y[t] = intercept + A1 y[t-1] + ... + Ap y[t-p] + Gaussian noise.

    Parameters
    ----------
    length, covariance, rng
        As for `white_noise`.
    coefficients
        The matrix A1, whose row i gives channel i; a stack of p such matrices; or a number.
    intercept
        A number, or one for each channel.
    burn_in
        The process starts from zero, and so many first steps are dropped.

    Returns
    -------
    array
        (channels, length), or (length,) if `coefficients` is a number.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.simulate.var(500, [[0.7, 0.3], [0.02, 0.8]], rng=0).shape
    (2, 500)
    """
    given = _numbers("coefficients", coefficients)
    if given.ndim not in (0, 2, 3) or given.shape[-1:] != given.shape[-2:-1]:
        raise ValueError(
            "coefficients must be a number, a square matrix, or a square matrix for each lag, "
            f"but have shape {given.shape}"
        )
    channels = given.shape[-1] if given.ndim else 1
    values = _noise(_shape(channels, length, burn_in), _covariance(covariance), None, rng)
    intercepts = _for_each_channel("intercept", _numbers("intercept", intercept), channels)
    values += intercepts[:, np.newaxis]
    _autoregress(frozen(given.reshape(-1, channels, channels)), values)
    values = _after_burn_in(values, burn_in, "coefficients")
    return values if given.ndim else values[0]


def garch(
    length: int,
    omega: ArrayLike = 0.05,
    alpha: ArrayLike = 0.1,
    beta: ArrayLike = 0.85,
    *,
    covariance: ArrayLike | None = None,
    degrees_of_freedom: float | None = None,
    burn_in: int = 200,
    rng: Any = None,
) -> Floats:
    """GARCH(1, 1): y[t] = sqrt(h[t]) z[t], with h[t] = omega + alpha y[t-1]² + beta h[t-1].

    Parameters
    ----------
    length, rng
        As for `white_noise`.
    omega, alpha, beta
        Each a number, or one for each channel.
    covariance
        z is its Cholesky factor times independent draws.
    degrees_of_freedom
        Make those draws Student's t, not rescaled. None is Gaussian.
    burn_in
        So many first steps are dropped.

    Returns
    -------
    array
        (channels, length), or (length,) when every argument is a single number.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.simulate.garch(500, omega=[0.05, 0.02], degrees_of_freedom=5, rng=0).shape
    (2, 500)
    """
    given = {"omega": omega, "alpha": alpha, "beta": beta}
    arrays = {name: _numbers(name, value) for name, value in given.items()}
    matrix = _covariance(covariance)
    channels = max(map(_channel_count, [matrix, *arrays.values()]))
    weights = np.array([_for_each_channel(*named, channels) for named in arrays.items()])
    if weights[0].min() <= 0 or weights.min() < 0:
        raise ValueError("omega must be positive, and alpha and beta must not be negative")
    if degrees_of_freedom is not None and not 0 < degrees_of_freedom < np.inf:
        raise ValueError(f"degrees_of_freedom must be positive, not {degrees_of_freedom!r}")
    values = _noise(_shape(channels, length, burn_in), matrix, degrees_of_freedom, rng)
    _cluster_volatility(frozen(weights), values)
    values = _after_burn_in(values, burn_in, "alpha and beta")
    return values if matrix.ndim or any(each.ndim for each in arrays.values()) else values[0]


def check_size(n_values: int) -> None:
    """Refuse a simulation too large to hold."""
    if n_values > MAX_VALUES:
        raise ValueError(f"{n_values:,} simulated values exceed the limit of {MAX_VALUES:,}")


def _numbers(name: str, value: Any) -> Floats:
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        array = np.array([])
    if not array.size or not np.isfinite(array).all():
        raise ValueError(f"{name} must hold finite numbers, not {value!r:.60}")
    return array


def _covariance(given: Any) -> Floats:
    return _numbers("covariance", 1.0 if given is None else given)


def _channel_count(parameter: Floats) -> int:
    return len(parameter) if parameter.ndim else 1


def _for_each_channel(name: str, array: Floats, channels: int) -> Floats:
    if array.shape not in ((), (channels,)):
        raise ValueError(
            f"{name} must be a number, or one for each of the {channels} channel(s), "
            f"but has shape {array.shape}"
        )
    return np.full(channels, array)


def _shape(channels: int, length: int, burn_in: int = 0) -> tuple[int, int]:
    steps = check_count("length", length) + check_count("burn_in", burn_in, 0)
    check_size(channels * steps)
    return channels, steps


def _noise(
    shape: tuple[int, int], covariance: Floats, degrees_of_freedom: float | None, rng: Any
) -> Floats:
    factor = _cholesky_factor(covariance, shape[0])
    generator = np.random.default_rng(rng)
    if degrees_of_freedom is None:
        draws = generator.standard_normal(shape)
    else:
        draws = generator.standard_t(degrees_of_freedom, shape)
    return factor @ draws if factor.ndim else np.multiply(draws, factor, out=draws)


def _cholesky_factor(matrix: Floats, channels: int) -> Array:
    """A single number is the variance of independent channels."""
    if not matrix.ndim:
        return _cholesky_factor(matrix.reshape(1, 1), 1).reshape(())
    if matrix.shape != (channels, channels):
        raise ValueError(
            f"covariance must be {channels} x {channels} for {channels} channel(s), "
            f"but has shape {matrix.shape}"
        )
    if abs(matrix - matrix.T).max() > 1e-8 * abs(matrix).max():
        raise ValueError("covariance must be symmetric")
    try:
        return np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        raise ValueError("covariance must be positive definite") from None


def _after_burn_in(values: Floats, burn_in: int, causes: str) -> Floats:
    if not np.isfinite(values[:, -1]).all():  # an overflow lasts to the end
        raise ValueError(f"the process grows until it overflows; make the {causes} smaller")
    return np.ascontiguousarray(values[:, burn_in:])


@kernel
def _autoregress(matrices: Floats, values: Floats) -> None:
    channels, length = values.shape
    for t in range(1, length):
        for target in range(channels):
            total = values[target, t]
            for lag in range(min(len(matrices), t)):
                for source in range(channels):
                    total += matrices[lag, target, source] * values[source, t - 1 - lag]
            values[target, t] = total


@kernel
def _cluster_volatility(weights: Floats, values: Floats) -> None:
    for channel in range(len(values)):
        omega, alpha, beta = weights[0, channel], weights[1, channel], weights[2, channel]
        variance = omega / (1 - alpha - beta) if alpha + beta < 0.999 else omega
        for t in range(values.shape[1]):
            shock = values[channel, t]
            values[channel, t] = np.sqrt(variance) * shock
            variance = omega + (alpha * shock * shock + beta) * variance
