"""The feature set "scales", from its description in the manual."""

from itertools import product

import numpy as np

SCALES = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128, 181, 256, 362, 512)
OCTAVES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
TAPS = {
    "level": [1],
    "slope": [-1, 1],
    "bend": [0.5, -1, 0.5],
    "twist": [-0.25, 0.75, -0.75, 0.25],
}
PATTERNS = ["".join(it) for it in product("u", *["ud"] * 5) if it.count("u") == 3]
PERCENTS = {"min": 0, "p12": 12.5, "p25": 25, "p38": 37.5, "median": 50, "p62": 62.5, "p75": 75,
            "p88": 87.5, "max": 100}  # fmt: skip


def filtered(y, taps, scale):
    width = max(scale // 2, 1)

    def mean(t):
        steps = range(t - width // 2, t - width // 2 + width)
        return sum(y[min(max(at, 0), len(y) - 1)] for at in steps) / width

    first = -((len(taps) - 1) * scale // 2)
    return np.array(
        [sum(w * mean(t + first + k * scale) for k, w in enumerate(taps)) for t in range(len(y))]
    )


def fitting(scales, length, times):
    return [scale for scale in scales if scale == 1 or times * scale <= length]


def percentiles(prefix, values):
    return {f"{prefix}_{name}": np.percentile(values, it) for name, it in PERCENTS.items()}


def channel(y):
    """The columns of the scales that fit."""
    columns, n = {}, len(y)
    for scale, (name, taps) in product(fitting(SCALES, n, 3), TAPS.items()):
        values = filtered(y, taps, scale)
        columns |= percentiles(f"{name}{scale}", values)
        for quarter, pool in product(range(4), ("min", "mean", "max")):
            part = list(values[n * quarter // 4 : n * (quarter + 1) // 4])
            part = part or [values[n * quarter // 4]]
            columns[f"{name}{scale}_{pool}_quarter_{quarter + 1}"] = getattr(np, pool)(part)
    for scale, word in product(fitting(OCTAVES, n, 6), PATTERNS):
        taps = [{"u": 1 / 3, "d": -1 / 3}[letter] for letter in word]
        columns |= percentiles(f"{word}{scale}", filtered(y, taps, scale))
    return columns


def standard(y):
    centred = y - np.median(y)
    return centred / (np.abs(centred).mean() or 1)


def pair(first, second):
    a, b, columns = standard(first), standard(second), {}
    following = {"level": "slope", "slope": "bend", "bend": "twist"}
    for scale, name in product(fitting(OCTAVES, len(a), 3), following):
        own, ahead = TAPS[name], TAPS[following[name]]
        sweep = filtered(a, own, scale) * filtered(b, ahead, scale)
        sweep -= filtered(b, own, scale) * filtered(a, ahead, scale)
        columns |= percentiles(f"together_{name}{scale}", filtered(a + b, own, scale))
        columns |= percentiles(f"apart_{name}{scale}", filtered(a - b, own, scale))
        columns |= percentiles(f"sweep_{name}{scale}", sweep)
    return columns
