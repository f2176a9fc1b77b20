"""Measures of how often a series shows each ordinal pattern, and each transition between two."""

from __future__ import annotations

from math import factorial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.choices import Missing
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.measures.states.labelled import labelled
from tsvista.series.forms import as_channel
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.patterns import (
    LARGEST_TABLE,
    pattern_embedding,
    pattern_numbers,
    renumbered,
)

if TYPE_CHECKING:
    import pandas as pd

MEASURES = (
    "permutation_entropy",
    "statistical_complexity",
    "transition_entropy",
    "missing_patterns",
)
_VALUES_IN_CACHE = 2**17
_REMEMBERED = 1024


class _Moves(NamedTuple):
    """The transition from state t has the number `patterns[t] * scale + ends[t]`, below `bound`."""

    ends: Ints
    scale: int
    bound: int


def ordinal_measures(
    y: Any, dimension: int = 3, time_delay: int = 1, *, missing: Missing = "error"
) -> pd.Series:
    """Permutation entropy, and three other measures of a series' ordinal patterns.

    A state's pattern is the order of its values. Of two equal values, the earlier counts as lower.

    Parameters
    ----------
    y
        One channel. It should be several times longer than the factorial of `dimension`.
    dimension, time_delay
        A state is `dimension` values, from 2 to 20, that lie `time_delay` steps apart.
    missing
        "error", or "drop" or "interpolate" the gaps.

    Returns
    -------
    pandas.Series
        `permutation_entropy`, as a share of its maximum; `statistical_complexity`, which is that
        times the Jensen-Shannon divergence from equally frequent patterns, as a share of its
        maximum; `transition_entropy`, the mean entropy in nats of the pattern that comes next;
        and `missing_patterns`, the share of patterns that never occur.

    References
    ----------
    Bandt and Pompe (2002). Permutation entropy: a natural complexity measure for time series.

    Rosso, Larrondo, Martin, Plastino and Fuentes (2007). Distinguishing noise from chaos.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.ordinal_measures([4, 7, 9, 10, 6, 11, 3]).round(3).to_dict()
    {'permutation_entropy': 0.589, 'statistical_complexity': 0.29, 'transition_entropy': 0.173,
     'missing_patterns': 0.5}
    """
    embedding = pattern_embedding(dimension, time_delay)
    return labelled(measure_patterns(as_channel(y, missing=missing).values, embedding)[0], MEASURES)


def measure_patterns(rows: Floats, embedding: Embedding) -> Floats:
    """The `MEASURES` of each row."""
    lags = embedding.lags(rows.shape[1])
    table, size = np.empty((len(rows), len(MEASURES))), max(1, _VALUES_IN_CACHE // rows.shape[1])
    for first in range(0, len(rows), size):
        # Rows are coded end to end, and the states that span two of them are then skipped.
        patterns, bound = pattern_numbers(rows[first : first + size].ravel(), lags)
        moves = _Moves(patterns[1:], bound, bound * bound)
        if moves.bound > LARGEST_TABLE:
            cells = patterns[:-1].astype(np.int64) * bound + patterns[1:]
            numbers, n_moves = renumbered(cells, moves.bound)
            moves = _Moves(numbers, 0, n_moves)
        arguments = rows.shape[1], rows.shape[1] - lags[-1], float(factorial(len(lags)))
        _measure(patterns, bound, *moves, *arguments, table[first : first + size])
    return table


@kernel
def _measure(
    patterns: Ints,
    bound: int,
    ends: Ints,
    scale: int,
    n_moves: int,
    length: int,
    n_states: int,
    possible: float,
    table: Floats,
) -> None:
    """Sums run in order of first occurrence, so a row's result does not depend on the numbering."""
    counts, seen = np.zeros(n_moves, np.uint32), np.zeros(n_moves + 2, np.uint32)
    leaving, surprise = np.zeros(bound, np.uint32), np.zeros(bound)
    memo = np.zeros((_REMEMBERED, 3))
    farthest = _divergence(1.0, possible) + (1 - 1 / possible) * np.log(2.0) / 2
    is_short = n_states < 16 * bound  # new moves are then too common to predict
    for row in range(len(table)):
        start, last = as_index(row * length), as_index(row * length + n_states - 1)
        n_distinct = n_seen = 0
        for t in range(start, last):
            move = as_index(patterns[t] * scale + ends[t])
            count = counts[move]
            counts[move] = count + 1
            if is_short or count == 0:
                seen[as_index(n_distinct)] = t
                n_distinct += count == 0
        for at in range(n_distinct):  # `seen` turns from a list of steps into one of patterns
            source = patterns[seen[at]]
            move = as_index(source * scale + ends[seen[at]])
            seen[as_index(n_seen)] = source
            n_seen += leaving[source] == 0
            leaving[source] += counts[move]
            surprise[source] += _terms(signed(counts[move]), n_states, possible, memo)[0]
            counts[move] = 0
        seen[n_seen] = patterns[last]
        n_seen += leaving[patterns[last]] == 0
        entropy, onward = _terms(n_states, n_states, possible, memo)[0], 0.0
        divergence = (1 - n_seen / possible) * np.log(2.0) / 2
        for at in range(n_seen):
            pattern = seen[at]
            out = signed(leaving[pattern])
            count = out + (pattern == patterns[last])
            own_entropy, own_divergence = _terms(count, n_states, possible, memo)
            entropy, divergence = entropy - own_entropy, divergence + own_divergence
            choice = _terms(max(out, 1), n_states, possible, memo)[0] - surprise[pattern]
            onward += (count - (pattern == patterns[start])) * choice / max(out, 1)
            leaving[pattern], surprise[pattern] = 0, 0.0
        level = min(entropy / n_states / np.log(possible), 1.0)
        table[row, 0], table[row, 1] = level, level * max(divergence, 0.0) / farthest
        table[row, 2], table[row, 3] = onward / max(n_states - 1, 1), 1 - n_seen / possible


@step
def _terms(count: int, n_states: int, possible: float, memo: Floats) -> tuple[float, float]:
    """A count's terms in an entropy and in the divergence. Short rows repeat their counts."""
    slot = as_index(count % _REMEMBERED)
    if memo[slot, 0] != count:
        memo[slot, 0], memo[slot, 1] = count, count * np.log(count)
        memo[slot, 2] = _divergence(count / n_states, possible)
    return memo[slot, 1], memo[slot, 2]


@step
def _divergence(share: float, possible: float) -> float:
    """One pattern's term in the Jensen-Shannon divergence from equal shares."""
    even = 1 / possible
    middle = (share + even) / 2
    return (share * np.log(share / middle) + even * np.log(even / middle)) / 2
