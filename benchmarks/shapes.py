"""Two channels in shapes that recordings have."""

import numpy as np


def heartbeats(t, rng):
    phase = np.cumsum(rng.normal(1 / 180, 0.0008, len(t))) % 1
    beat = np.exp(-(((phase - 0.3) / 0.012) ** 2)) + 0.25 * np.exp(-(((phase - 0.6) / 0.06) ** 2))
    return np.array([beat, 0.6 * np.roll(beat, 4)]) + rng.normal(0, 0.02, (2, len(t)))


def seasons(t, rng):
    year, week = np.sin(2 * np.pi * t / 365.25), t % 7 < 5
    return [10 * year, week - 0.7 * year] + rng.normal(size=(2, len(t))) * [[2], [0.2]]


def steps(t, rng):
    jumps = rng.normal(size=(2, len(t))) * (rng.random((2, len(t))) < 0.004)
    return jumps.cumsum(axis=1) + rng.normal(0, 0.05, (2, len(t)))


def bursts(t, rng):
    is_wet = np.convolve(rng.random(len(t)) < 0.01, np.ones(15))[: len(t)] > 0
    return np.round(rng.exponential(size=(2, len(t))) * is_wet, 1)


def trends(t, rng):
    return t * [[0.02], [-0.01]] + rng.normal(size=(2, len(t)))


def quantised(t, rng):
    return np.round(rng.normal(0, 0.08, (2, len(t))).cumsum(axis=1) * 2) / 2


UNTUNED = (heartbeats, seasons, steps, bursts, trends, quantised)


def made(shape, length):
    return np.asarray(shape(np.arange(length), np.random.default_rng(1)), float)
