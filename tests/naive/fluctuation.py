"""Detrended fluctuation analysis, the usual estimator of the Hurst exponent."""

import numpy as np


def dfa(motion):
    """The slope of the scatter about straight lines, over windows from 10 to a quarter of all."""
    widths = np.unique(np.geomspace(10, len(motion) // 4, 16).astype(int))
    scatters = []
    for width in widths:
        windows = motion[: len(motion) // width * width].reshape(-1, width)
        steps = np.arange(width) - (width - 1) / 2
        centred = windows - windows.mean(axis=1, keepdims=True)
        scatters.append(np.std(centred - np.outer(centred @ steps / (steps @ steps), steps)))
    return np.polyfit(np.log(widths), np.log(scatters), 1)[0]


def with_spikes(motion, rng):
    """Add 20 step deviations, up or down, to 0.5% of the samples."""
    spiked = motion.copy()
    hit = rng.choice(len(motion), len(motion) // 200, replace=False)
    spiked[hit] += 20 * np.diff(motion).std() * rng.choice([-1, 1], len(hit))
    return spiked
