"""Ordinal patterns: the order of a state's values, with equal ones ordered by time."""

from math import factorial

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_count
from tsvista.series.states.embedding import Embedding

MAX_DIMENSION = 20  # its factorial is the last that fits 64 bits
LARGEST_TABLE = 2**16


def pattern_embedding(dimension: int, time_delay: int) -> Embedding:
    """Check the options of ordinal patterns."""
    if check_count("dimension", dimension, 2) > MAX_DIMENSION:
        raise ValueError(f"dimension={dimension:,} exceeds the limit of {MAX_DIMENSION}")
    return Embedding(int(dimension), check_count("time_delay", time_delay))


def pattern_numbers(values: Floats, lags: range) -> tuple[Ints, int]:
    """A number for the pattern of each state of a series, and a bound on the numbers.

    It starts as the Lehmer code, whose digit k counts how many of a state's last k values are
    below the one before them. Successive states share those counts.
    """
    n_patterns, n_states = factorial(len(lags)), len(values) - lags[-1]
    kind = np.min_scalar_type(n_patterns - 1)
    codes, lower = np.zeros(n_states, kind), np.zeros(len(values), np.uint8)
    for k, lag in enumerate(lags[1:], 1):
        lower[:-lag] += (values[lag:] < values[:-lag]).view(np.uint8)
        codes += lower[lags[-1] - lag : -lag] * kind.type(factorial(k))
    return renumbered(codes, n_patterns)


def renumbered(numbers: Array, bound: int) -> tuple[Ints, int]:
    """The numbers as uint32, and their bound. Numbers too high for a table are made small."""
    if bound > LARGEST_TABLE:
        from pandas import factorize

        numbers, distinct = factorize(numbers)
        bound = len(distinct)
    return frozen(numbers, np.uint32), bound
