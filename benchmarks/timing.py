"""A row of the benchmark, and how its two sides are timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

SECONDS_PER_SIDE = 0.5
MOST_ROUNDS = 2000


@dataclass(frozen=True)
class Row:
    """One job. `ours` and `rival` take no arguments."""

    job: str
    rival_name: str
    ours: Callable[[], object]
    rival: Callable[[], object]


@lru_cache(maxsize=2)  # a rival that serves several rows in turn is timed once
def best_seconds(function):
    """The best of the calls that fit in the time allowed, after a warm-up unless one is long."""
    first = _seconds(function)
    if first > 20 * SECONDS_PER_SIDE:
        return first
    times = [_seconds(function)]
    while sum(times) < SECONDS_PER_SIDE and len(times) < MOST_ROUNDS:
        times.append(_seconds(function))
    return min(first, *times)


def measure(row):
    """Our seconds and the rival's."""
    row.ours()  # compiles
    return best_seconds(row.ours), best_seconds(row.rival)


def _seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start
