"""Pairs of channels in the shapes that are hard for some algorithm."""

import numpy as np

PAIRS = {
    "noise": lambda t, rng: rng.normal(size=(2, len(t))),
    "ties": lambda t, rng: rng.integers(0, 4, (2, len(t))),
    "tenths": lambda t, rng: np.round(
        rng.integers(0, 11, (2, len(t))) * [[0.1], [0.3]] + [[7.3], [-2.1]], 1
    ),
    "constants": lambda t, rng: [0 * t + 2.5, 0 * t],
    "dead sensor": lambda t, rng: [rng.normal(size=len(t)), 0 * t],
    "ramps": lambda t, rng: np.round([0.1 * t, 100 + 0.07 * t], 2),
    "opposite trends": lambda t, rng: np.round([0.1 * t, 5 - 0.3 * t], 1),
    "same V": lambda t, rng: [abs(t - len(t) // 2)] * 2,
    "different Vs": lambda t, rng: [abs(t - len(t) // 2), abs(t - len(t) * 2 // 5)],
    "random walks": lambda t, rng: rng.normal(size=(2, len(t))).cumsum(axis=1),
    "waves": lambda t, rng: np.round([np.sin(t / 7), np.cos(t / 11.3)], 9),
    "plateau": lambda t, rng: [(t == 0) | (t == len(t) - 1), t % 5],
    "spike and ramp": lambda t, rng: [np.where(t == 0, len(t), t), rng.normal(size=len(t))],
}


def pair(shape, length, rng):
    return np.array(PAIRS[shape](np.arange(length), rng), dtype=float)
