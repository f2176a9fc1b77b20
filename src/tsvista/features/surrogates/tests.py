"""Testing features against those of surrogates."""

import warnings

import numpy as np

from tsvista._runtime.arrays import Floats


def tested(rows: Floats) -> Floats:
    """Each feature of the first row, then its statistics against the other rows that have it.

    The p-value is two-sided, by rank, and counts ties against the finding.
    """
    value, null = rows[0], rows[1:]
    tie, count = 1e-12 * np.abs(value), (null == null).sum(axis=0)
    tail = np.minimum((null <= value + tie).sum(axis=0), (null >= value - tie).sum(axis=0))
    p = np.minimum(1, 2 * (tail + 1) / (count + 1))
    with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings(action="ignore"):
        mean, spread = np.nanmean(null, axis=0), np.nanstd(null, axis=0, ddof=1)
        z = np.where(
            np.abs(value - mean) <= tie, 0, (value - mean) / np.where(spread > tie, spread, 0)
        )
        quantile = np.quantile if (count == len(null)).all() else np.nanquantile
        low, high = quantile(null, [0.025, 0.975], axis=0, method="weibull")
    return np.column_stack([value, z, np.where(np.isnan(z), np.nan, p), mean, low, high]).ravel()
