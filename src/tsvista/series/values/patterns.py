"""The patterns by which the values of a clock or a counter differ from those of a measurement."""

from itertools import pairwise

import numpy as np

from tsvista._runtime.arrays import Array, Ints

SHORTEST_PROOF = 10
"""Fewer rows can run like a clock by chance."""
_SAMPLE = 10_000
_YEARS = (1500, 2200)


def known(values: Array) -> Array:
    """The values without their gaps."""
    is_known = np.isfinite(values)
    return values if np.count_nonzero(is_known) == len(values) else values[is_known]


def is_whole(values: Array) -> bool:
    """Whether all values but the gaps are whole numbers."""
    return values.dtype.kind != "f" or not any(
        (np.floor(part) < part).any() for part in (values[:16], values)
    )


def is_monotonic(values: Array) -> bool:
    """Whether the values never fall, or never rise."""
    if len(first := values[:8].tolist()) == 8 and sorted(first) not in (first, first[::-1]):
        return False
    earlier, later = values[:-1], values[1:]
    return not (later < earlier).any() or not (later > earlier).any()


def is_distinct(values: Array) -> bool:
    """Whether no value repeats."""
    return len(np.unique(values)) == len(values)


def are_years(values: Array) -> bool:
    """Whether all values lie where the years of recorded series do."""
    return bool(_YEARS[0] <= values[0] and _YEARS[0] <= values.min() and values.max() <= _YEARS[1])


def resets(values: Array) -> Ints:
    """The rows at which the values go against their usual direction."""
    rises, falls = values[1:] > values[:-1], values[1:] < values[:-1]
    return np.flatnonzero(falls if rises.sum() >= falls.sum() else rises) + 1


def runs(values: Array) -> bool:
    """Whether the values move one way and, like a clock that is reset, turn back only in jumps."""
    moves = values[np.r_[True, values[1:] != values[:-1]]]
    back = resets(moves)
    is_rare = len(back) <= max(1, (len(moves) - 1) / 3)
    return len(moves) > 1 and is_rare and bool((np.diff(back) > 1).all())


def steady_step(values: Array, share: float = 2 / 3) -> float:
    """The step that over this share of all steps come close to; 0 if there is none."""
    steps = np.diff(values[:_SAMPLE].astype(np.float64))
    if len(steps) < 2:
        return 0
    usual = np.sort(steps)[len(steps) // 2]
    return usual * (np.count_nonzero(abs(steps - usual) < 0.25 * abs(usual)) > share * len(steps))


def ticks(values: Array) -> bool:
    """Whether the values run, and by even steps."""
    return bool(steady_step(values)) and runs(values)


def counts(values: Array) -> bool:
    """Whether the values go up or down in ones, perhaps starting again now and then."""
    first = values[:4].tolist()
    is_plausible = len(values) >= SHORTEST_PROOF and any(
        abs(b - a) == 1 for a, b in pairwise(first)
    )
    return bool(
        is_plausible and is_whole(values) and abs(steady_step(values)) == 1 and runs(values)
    )


def is_grid(values: Array) -> bool:
    """Whether the values are evenly spaced times in any order, each there about equally often."""
    distinct, times = np.unique(values, return_counts=True)
    is_even = np.bincount(times).max() >= 0.9 * len(distinct) or times.sum() <= len(distinct) + 1
    return len(distinct) >= min(5, len(values)) and is_even and bool(steady_step(distinct))


def is_spread_evenly(values: Array) -> bool:
    """Whether the values fill their range as the times of events do, and do not heap up."""
    ordered = np.sort(values).astype(np.float64)
    shares = (ordered - ordered[0]) / (ordered[-1] - ordered[0] or 1)
    return bool(
        abs(shares - np.arange(len(shares)) / max(len(shares) - 1, 1)).max()
        < 0.03 + 1.5 / len(shares) ** 0.5
    )


def starts_near_zero(values: Array) -> bool:
    """Whether the least value lies within a few mean steps above zero."""
    distinct = np.unique(values)
    return bool(0 <= distinct[0] <= 5 * (distinct[-1] - distinct[0]) / len(distinct))
