"""A row of the benchmark, and how its sides are timed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

SECONDS_PER_SIDE = 0.5
TURNS = 3
MOST_CALLS_PER_TURN = 1000
SECONDS_TIMED_ONCE = 10

_timed_once = {}  # a slow rival may serve several rows


class Floor(NamedTuple):
    """A part of a job that is left however fast our algorithm is."""

    name: str
    run: Callable[[], object]


@dataclass(frozen=True)
class Row:
    """One job. `ours` and `rival` take no arguments."""

    job: str
    rival_name: str
    ours: Callable[[], object]
    rival: Callable[[], object]
    floor: Floor | None = None
    goal: float = 2


def fixed_cost(call):
    """The floor that a call on three points shows: checks, imports, dispatch, the result."""
    return Floor("the same on 3 points", call)


def measure(row):
    """Our seconds, the rival's and, if the row is short of its goal and has one, the floor's."""
    row.ours()  # compiles
    ours, rival = _best_seconds(row.ours, row.rival)
    if rival / ours >= row.goal or row.floor is None:
        return ours, rival
    return _best_seconds(row.ours, row.rival, row.floor.run)


def _best_seconds(*sides):
    """Sides take turns, so that a slow spell of the machine hits them all."""
    times = [[_first_seconds(side)] for side in sides]
    for turn in range(TURNS):
        for side, own in zip(sides, times, strict=True):
            if own[0] < (SECONDS_PER_SIDE if turn else SECONDS_TIMED_ONCE):
                own.append(_best_of_a_turn(side))
    return [min(own) for own in times]


def _first_seconds(function):
    seconds = _timed_once.get(function) or _seconds(function)
    if seconds > SECONDS_TIMED_ONCE:
        _timed_once[function] = seconds
    return seconds


def _best_of_a_turn(function):
    times, deadline = [_seconds(function)], time.perf_counter() + SECONDS_PER_SIDE / TURNS
    while time.perf_counter() < deadline and len(times) < MOST_CALLS_PER_TURN:
        times.append(_seconds(function))
    return min(times)


def _seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start
