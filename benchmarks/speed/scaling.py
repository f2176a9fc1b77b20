"""How the main job grows with length, and how it fares on the shapes that are hardest for it."""

from functools import partial

import numpy as np

import tsvista as tv
from benchmarks.rivals import mhvg_table
from benchmarks.shapes import UNTUNED, made
from benchmarks.timing import Row

HARD = {
    "random walks": lambda t, rng: rng.normal(size=(2, len(t))).cumsum(axis=1),
    "a dead sensor": lambda t, rng: [rng.normal(size=len(t)), 0 * t],
    "fast waves": lambda t, rng: [np.sin(t / 7), np.cos(t / 11.3)],
    "smooth waves": lambda t, rng: [np.sin(t / 70), np.cos(t / 113)],
    "slow waves": lambda t, rng: [np.sin(t / 700), np.cos(t / 1130)],
    "damped waves": lambda t, rng: np.sin(t / [[40], [67]]) * np.exp(-t / [[9000], [5000]]),
    "two V shapes": lambda t, rng: [abs(t - 0.3 * len(t)), abs(t - 0.61 * len(t))],
}


def rows():
    rng = np.random.default_rng(0)
    for length in (100_000, 1_000_000):
        x = rng.normal(size=(2, length))
        tenths = partial(tv.feature_table, x.reshape(2, 10, -1).transpose(1, 0, 2))
        yield Row(
            f"feature_vector, 2 × {length:,}",
            "its ten tenths",
            partial(tv.feature_vector, x),
            tenths,
            goal=10 / 15,
        )
    on_noise = mhvg_table([rng.normal(size=(2, 30_000))])  # minutes, but timed only once
    for name, shape in (HARD | {shape.__name__: shape for shape in UNTUNED}).items():
        ours = partial(tv.feature_vector, made(shape, 30_000))
        yield Row(
            f"feature_vector, {name}, 2 × 30,000",
            "ts2vg + igraph on noise",
            ours,
            on_noise,
            goal=50,
        )
