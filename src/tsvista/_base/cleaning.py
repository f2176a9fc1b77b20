"""What happens to values before any graph is built: gaps, differences and log returns."""

from typing import Literal, TypeAlias

import numpy as np

from tsvista._base.arrays import Floats
from tsvista._base.decimals import round_to_digits, without_rounding_noise

Missing: TypeAlias = Literal["error", "drop", "interpolate"]
Transform: TypeAlias = Literal["diff", "log_return"] | None

MISSING = ("error", "drop", "interpolate")
TRANSFORMS = (None, "diff", "log_return")


def interpolated(channel: Floats) -> Floats:
    """Fill gaps along straight lines, by steps. A gap at either end takes the nearest value."""
    known = np.isfinite(channel)
    steps, gaps = np.flatnonzero(known), np.flatnonzero(~known)
    values = channel[steps]
    after = np.searchsorted(steps, gaps)
    left, right = values[np.maximum(after - 1, 0)], values[np.minimum(after, len(steps) - 1)]
    line = without_rounding_noise(np.interp(gaps, steps, values), np.maximum(abs(left), abs(right)))
    filled = channel.copy()
    filled[gaps] = np.where(left == right, left, line)
    return filled


def differences(values: Floats) -> Floats:
    """Each value less the one before it. Steps that are equal on paper come out equal."""
    earlier, later = values[..., :-1], values[..., 1:]
    with np.errstate(over="ignore"):
        return without_rounding_noise(later - earlier, np.maximum(abs(earlier), abs(later)))


def log_returns(values: Floats) -> Floats:
    """The logarithm of each value over the one before it. Equal ratios come out equal."""
    with np.errstate(over="ignore", divide="ignore"):
        return np.log(round_to_digits(values[..., 1:] / values[..., :-1], 13))
