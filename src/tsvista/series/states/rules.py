"""The rules by which two states recur: a metric, and a threshold on it."""

from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.choices import METRICS

Threshold: TypeAlias = float | Literal["point", "distance"]

EUCLIDEAN, CHEBYSHEV, MANHATTAN = range(len(METRICS))


def check_threshold(threshold: Any, percentage: Any, *, optional: bool = False) -> None:
    """Refuse a threshold or a percentage that means nothing."""
    if isinstance(threshold, str):
        is_valid = threshold in ("point", "distance")
    elif threshold is None:
        is_valid = optional
    else:
        is_valid = isinstance(threshold, Real) and float(threshold) > 0
    if not is_valid:
        raise ValueError(
            f"threshold must be {'None, ' * optional}'point', 'distance' or a number above 0, "
            f"not {threshold!r}"
        )
    if not isinstance(percentage, Real) or not 0 <= float(percentage) <= 100:
        raise ValueError(f"percentage must be a number from 0 to 100, not {percentage!r}")


def channel_thresholds(
    threshold: Any, percentage: Any, n_channels: int, *, optional: bool = False
) -> list[tuple[Any, Any]]:
    """Each channel's threshold and percentage. Either may be given once, or as a list."""
    thresholds = _one_for_each("threshold", threshold, n_channels)
    rules = list(zip(thresholds, _one_for_each("percentage", percentage, n_channels), strict=True))
    for rule in rules:
        check_threshold(*rule, optional=optional)
    return rules


def has_safe_squares(peaks: Floats) -> Array:
    """Whether a series with this largest magnitude has squares that neither overflow nor vanish."""
    return np.abs(np.frexp(peaks)[1]) < (300 if peaks.itemsize == 8 else 30)


def safe_units(peaks: Floats) -> Floats:
    """For each series, a power of two in which its squares are safe: 1, if they are already."""
    return np.where(has_safe_squares(peaks), 1, np.ldexp(0.5, np.frexp(peaks)[1]))


def _one_for_each(name: str, value: Any, n_channels: int) -> list[Any]:
    if not isinstance(value, list | tuple | np.ndarray):
        return [value] * n_channels
    if len(value) != n_channels:
        raise ValueError(f"{name} has {len(value)} entries, but there are {n_channels} channels")
    return list(value)
