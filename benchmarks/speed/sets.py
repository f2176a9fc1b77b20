"""The light feature sets on rolling windows of returns, beside ts2vg with NumPy."""

from functools import partial
from itertools import combinations

import numpy as np
from ts2vg import HorizontalVG, NaturalVG

import tsvista as tv
from benchmarks.timing import Row

WINDOW, STEP = 250, 21


def edges(kind, y):
    return np.sort(kind().build(y.copy()).edges, axis=1)


def divergence(kind, y):
    forward, backward = (
        np.bincount(np.bincount(ends, minlength=len(y)), minlength=len(y))
        for ends in edges(kind, y).T
    )
    seen = forward > 0
    return np.sum(forward[seen] * np.log(forward[seen] / np.maximum(backward[seen], 0.5))) / len(y)


def irreversibility(x):
    """The divergences alone: the four asymmetries are left out."""
    means = (
        y[: len(y) // size * size].reshape(-1, size).mean(1) for y in x for size in (1, 2, 4, 8)
    )
    return [divergence(kind, y) for y in means for kind in (HorizontalVG, NaturalVG)]


def multiplex(x):
    lists = [edges(HorizontalVG, y) for y in x]
    keys = [set((it @ [WINDOW, 1]).tolist()) for it in lists]
    degrees, found = [np.bincount(it.ravel()) for it in lists], []
    for a, b in combinations(range(len(x)), 2):
        joint = np.bincount(degrees[a] * 32 + degrees[b], minlength=1024).reshape(-1, 32) / WINDOW
        apart, seen = np.outer(joint.sum(1), joint.sum(0)), joint > 0
        overlap = (len(keys[a]) + len(keys[b])) / (2 * len(keys[a] | keys[b]))
        found.append((overlap, joint[seen] @ np.log(joint[seen] / apart[seen])))
    return found


def motifs(x):
    found = []
    for y in x:
        first, last = edges(HorizontalVG, y).T
        two, three = (np.bincount(first[last - first == span], minlength=WINDOW) for span in (2, 3))
        found.append(np.bincount(two[:-3] + 2 * two[1:-2] + 4 * three[:-3], minlength=8))
    return found


def hurst(x):
    """From the tail of the natural graph's degrees."""
    found = []
    for y in x.cumsum(axis=1):
        degrees = NaturalVG().build(y).degrees
        found.append(1 / np.log(degrees[degrees >= 6] / 5.5).mean())
    return found


def over_windows(measure, x):
    return [measure(x[:, at : at + WINDOW]) for at in range(0, x.shape[1] - WINDOW + 1, STEP)]


def rows():
    x = np.random.default_rng(0).standard_t(4, (20, 2000))
    for rival in (irreversibility, multiplex, motifs, hurst):
        chosen = tv.sets.Hurst(kind="increments") if rival is hurst else rival.__name__
        yield Row(
            f"set {rival.__name__}, 84 windows of 20 × {WINDOW}",
            "ts2vg + NumPy",
            partial(tv.rolling_features, x, WINDOW, STEP, chosen),
            partial(over_windows, rival, x),
            goal=10,
        )
