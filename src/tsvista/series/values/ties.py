"""Parting equal values."""

import zlib

import numpy as np

from tsvista._runtime.arrays import Floats

_SHARE_OF_RANGE = 1e-5


def without_ties(row: Floats, seed: int) -> Floats:
    """Move equal values a hair apart, in random order. Unequal ones keep their order.

    The draws follow from the seed and the order of the values. Gaps and constants stay as they are.
    """
    known = np.flatnonzero(np.isfinite(row))
    levels, codes, counts = np.unique(row[known], return_inverse=True, return_counts=True)
    if len(levels) in (1, len(known)):
        return row
    rng = np.random.default_rng([seed, zlib.crc32(codes.astype("<i8").tobytes())])
    order = np.lexsort((rng.random(len(codes)), codes))
    level = codes[order]
    shares = (np.arange(len(order)) - (counts.cumsum() - counts)[level] + 0.5) / counts[level] - 0.5
    gaps = np.diff(levels / 2)
    room = np.minimum(np.r_[gaps, np.inf], np.r_[np.inf, gaps]).clip(
        max=_SHARE_OF_RANGE * gaps.sum()
    )
    parted = row.copy()
    parted[known[order]] += shares * room[level]
    return parted
