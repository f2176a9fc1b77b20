"""How the main job grows with length and with threads, and how it fares on hard shapes."""

from functools import partial

import numpy as np

import tsvista as tv
from benchmarks.rivals import mhvg_table
from benchmarks.shapes import UNTUNED, heartbeats, made
from benchmarks.timing import Row
from tsvista.measures.distances.search import means_by_search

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
    yield from growth_rows()
    yield from thread_rows()
    yield from shape_rows()


def growth_rows():
    rng = np.random.default_rng(0)
    for length in (100_000, 300_000, 1_000_000):
        x = rng.normal(size=(2, length))
        tenths = partial(tv.feature_table, x.reshape(2, 10, -1).transpose(1, 0, 2))
        job, ours = f"growth, noise, 2 × {length:,}", partial(tv.feature_vector, x)
        yield Row(job, "its ten tenths", ours, tenths, goal=10 / 13)
    for name, shape in (("mnvg", "random walks"), ("mhvg", "smooth waves")):
        x = made(HARD[shape], 100_000)
        yield Row(
            f"growth, {name} of {shape}, 2 × 100,000",
            "our search, for one of its four path lengths",
            partial(tv.feature_vector, x, name),
            partial(searched, x, name),
            goal=3,
        )


def searched(x, name):
    return means_by_search(getattr(tv, name)(x).all_layer(0, 1).csr(by_time=True))


def thread_rows():
    noise = {"noise": lambda t, rng: rng.normal(size=(2, len(t)))}
    shapes = HARD | noise | {"heartbeats": heartbeats}
    for name, length in (
        *((name, 100_000) for name in ("noise", "heartbeats", "random walks", "fast waves")),
        ("noise", 1_000_000),
        ("slow waves", 30_000),
    ):
        one = partial(tv.feature_vector, made(shapes[name], length))
        job = f"two threads, {name}, 2 × {length:,}"
        yield Row(job, "one thread", partial(one, n_jobs=2), one, goal=1.6)


def shape_rows():
    rng = np.random.default_rng(0)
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
