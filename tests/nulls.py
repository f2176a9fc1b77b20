"""Series for which a null hypothesis of the surrogate tests is true, and one for which it is not.

Each takes a generator and the number of channels. Two channels are coupled.
"""

import numpy as np
from scipy.signal import butter, lfilter, sosfilt

LENGTH = 500
_RUN_IN = 1000


def _noise(rng, channels, length):
    white = rng.normal(size=(channels, length + _RUN_IN))
    white[1:] = 0.6 * white[0] + 0.8 * white[1:]
    return white


def white(rng, channels, length=LENGTH):
    return _noise(rng, channels, length)[:, _RUN_IN:]


def autoregressive(rng, channels, length=LENGTH, memory=0.9):
    x = lfilter([1], [1, -memory], _noise(rng, channels, length))[:, _RUN_IN:]
    return x * np.sqrt(1 - memory**2)


def band_passed(rng, channels):
    """8 to 13 Hz, at 250 Hz."""
    sections = butter(4, [8, 13], "bandpass", fs=250, output="sos")
    return sosfilt(sections, _noise(rng, channels, LENGTH))[:, _RUN_IN:]


def with_gaps(x, rng):
    """A tenth of each channel is lost, in runs of one to five."""
    for row in x:
        for start in rng.integers(1, len(row) - 6, len(row) // 30):
            row[start : start + rng.integers(1, 6)] = np.nan
    return x


def logistic(rng, channels):
    """The chaotic map, with noise of a fifth of its deviation."""
    x = np.empty((channels, LENGTH + 100))
    x[:, 0] = rng.uniform(0.1, 0.9, channels)
    for t in range(1, x.shape[1]):
        x[:, t] = 4 * x[:, t - 1] * (1 - x[:, t - 1])
    return x[:, 100:] + rng.normal(0, 0.2 * x.std(), (channels, LENGTH))


NULLS = {
    "AR(0.9)": ("phase", autoregressive),
    "band-passed": ("phase", band_passed),
    "skewed": ("phase", lambda rng, n: np.exp(autoregressive(rng, n, memory=0.7))),
    "rounded": ("phase", lambda rng, n: np.round(2 * autoregressive(rng, n))),
    "short": ("phase", lambda rng, n: autoregressive(rng, n, 64, 0.7)),
    "gappy": ("phase", lambda rng, n: with_gaps(autoregressive(rng, n, memory=0.7), rng)),
    "gappy noise": ("shuffle", lambda rng, n: with_gaps(white(rng, n), rng)),
}
