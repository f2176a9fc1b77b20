"""The radius that a threshold comes to: a selection among distances too many to hold.

A sample of the keys suggests a narrow bracket around the wanted rank. One walk through the matrix
counts the keys below the bracket, and gathers those in it. If they all fit, the answer is among
them. Otherwise an even share of them is the next sample. The counts are exact, so chance decides
only how many walks it takes: one as a rule, and two beyond about 30,000 states.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import count_bits, lowest_bit, next_random, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.series.states.distances import WORD, Space, cells_below, key
from tsvista.series.states.matrices import Matrices, Shape, first_word, word_count
from tsvista.series.states.rules import EUCLIDEAN, Threshold
from tsvista.series.values.bins import between, percentile_ranks

_MOST_KEYS = 2**20
_DEVIATIONS = 2.5
_SAFE_DEVIATIONS = 7


def radii_of(matrices: Matrices, threshold: Threshold, percentage: float) -> Floats:
    """The distance below which states recur in each matrix, in its unit."""
    if not isinstance(threshold, str):
        with np.errstate(over="ignore"):
            return frozen(float(threshold) / matrices.units)
    last = matrices.shape.n_cells - 1
    if threshold == "distance":
        return frozen(percentage / 100 * _ranked(matrices, last, last)[0])
    below, above, share = percentile_ranks(last + 1, float(percentage))
    low, high = _ranked(matrices, min(int(below), last), int(above))
    return frozen(between(low, high, share))


def least_rate(matrix: Matrices, threshold: Threshold, percentage: float) -> float:
    """A quick lower bound on the share of recurrent cells off a symmetric matrix's diagonal.

    It comes from a sample, and is too high less than once in a billion times.
    """
    keys = np.empty(_MOST_KEYS // 4)
    _draw(matrix.xs[0], matrix.ys[0], matrix.space, matrix.shape, 0.0, np.inf, keys)
    distances = np.sort(_as_distances(keys, matrix.space))
    if threshold == "point":
        radius = distances[_surely(max(percentage / 100 - 1 / matrix.shape.n_rows, 0) * len(keys))]
    elif threshold == "distance":
        radius = percentage / 100 * distances[-1]
    else:
        radius = radii_of(matrix, threshold, percentage)[0]
    return _surely(int(np.count_nonzero((distances < radius) | (distances == 0)))) / len(keys)


def _surely(count: float) -> int:
    return max(0, int(count - _SAFE_DEVIATIONS * count**0.5))


def _as_distances(keys: Floats, space: Space) -> Floats:
    return np.sqrt(keys) if space.metric == EUCLIDEAN else keys


def _ranked(matrices: Matrices, low: int, high: int) -> Floats:
    """The distances of two ranks in each matrix, as (2, matrices)."""
    xs, ys, space, shape, _ = matrices
    n_keys = shape.n_cells
    if shape.is_symmetric:  # the zeros of the diagonal come first, and then each key twice
        n_keys, low, high = ((it - shape.n_rows) // 2 for it in (n_keys, low, high))
    found = np.zeros((2, len(xs)))
    n_drawn = min(int(0.5 * n_keys ** (2 / 3)), _MOST_KEYS)  # balances drawing and gathering
    keys = np.empty(min(n_keys + 1, _MOST_KEYS))
    arguments = (xs, ys, space, shape, n_keys, (low, high), n_drawn, keys, found)
    run_stoppable(_select, *arguments, brief=matrices.are_brief)
    return _as_distances(found, space)


@kernel
def _select(
    xs: Floats,
    ys: Floats,
    space: Space,
    shape: Shape,
    n_keys: int,
    ranks: tuple[int, int],
    n_drawn: int,
    keys: Floats,
    found: Floats,
    stop: Array,
) -> None:
    """Throughout, the keys from `low` up to `high` have the ranks from `start` up to `end`."""
    for at in range(len(xs)):
        x, y = xs[at], ys[at]
        low, high, start, end, n_held = 0.0, np.inf, 0, n_keys, 0
        for which in range(2):
            rank = ranks[which]
            if rank < 0:
                continue
            if rank >= end:
                low, high, start, end, n_held = high, np.inf, end, n_keys, 0
            while n_held < end - start and high > _after(low):
                if n_held == 0:
                    n_held = _draw(x, y, space, shape, low, high, keys[:n_drawn])
                left, right = _bracket(keys[:n_held], (rank - start) / (end - start), low, high)
                before, until, n_held = _gather(x, y, space, shape, left, right, keys, stop)
                if stop[0]:
                    return
                if rank < before:
                    high, end, n_held = left, before, 0
                elif rank >= until:
                    low, start, n_held = right, until, 0
                else:
                    low, high, start, end = left, right, before, until
            found[which, at] = _nth(keys[:n_held], rank - start) if high > _after(low) else low


@kernel
def _draw(
    x: Floats, y: Floats, space: Space, shape: Shape, low: float, high: float, keys: Floats
) -> int:
    """Try a random cell for each place in `keys`, and hold the keys from `low` up to `high`."""
    state, n_held = np.uint64(0), 0
    for _ in range(len(keys)):
        state = next_random(state)
        i = _among(shape.n_rows, state)
        state = next_random(state)
        j = _among(shape.n_columns - shape.is_symmetric, state)
        keys[n_held] = drawn = key(x, i, y, j + (j >= i) * shape.is_symmetric, space)
        n_held += low <= drawn < high
    return n_held


@step
def _among(count: int, state: np.uint64) -> int:
    return signed(state >> np.uint64(32)) * count >> 32


@step
def _bracket(sample: Floats, share: float, low: float, high: float) -> tuple[float, float]:
    """Bounds within the known ones that probably hold the key at this share of the way."""
    middle = int(share * len(sample))
    margin = int(_DEVIATIONS * np.sqrt(len(sample) * share * (1 - share))) + 2
    left, right, skipped = low, high, max(middle - margin, 0)
    if skipped:
        left = _nth(sample, skipped)
    if middle + margin < len(sample):
        right = _after(_nth(sample[skipped:], middle + margin - skipped))
    if len(sample) > 4 * margin and left == low and right == high:  # ties fill the bracket
        left = _nth(sample, middle)
        right = _after(left)
    return left, right


@step
def _gather(
    x: Floats,
    y: Floats,
    space: Space,
    shape: Shape,
    left: float,
    right: float,
    keys: Floats,
    stop: Array,
) -> tuple[int, int, int]:
    """Count the keys below `left` and below `right`, and hold those between, or an even share."""
    before = inside = n_held = skip = 0
    is_one_value = right <= _after(left)
    for i in range(shape.n_rows):
        if stop[0]:
            break
        walked = signed(-2) << i % WORD if shape.is_symmetric else -1
        for word in range(first_word(i, shape), word_count(shape)):
            lows, highs = cells_below(x, i, y, word, space, left, right)
            before += count_bits(lows & walked)
            hits, walked = highs & ~lows & walked, -1
            if is_one_value:
                inside += count_bits(hits)
                continue
            while hits:
                if inside & skip == 0:
                    keys[n_held] = key(x, i, y, word * WORD + lowest_bit(hits), space)
                    n_held += 1
                    if n_held == len(keys):
                        n_held, skip = _halve(keys), 2 * skip + 1
                hits, inside = hits & hits - 1, inside + 1
    return before, before + inside, n_held


@step
def _halve(keys: Floats) -> int:
    for at in range(len(keys) // 2):
        keys[at] = keys[2 * at]
    return len(keys) // 2


@step
def _after(value: float) -> float:
    return np.nextafter(value, np.inf)


@kernel
def _nth(keys: Floats, rank: int) -> float:
    """Quickselect, which leaves no larger key before the rank and no smaller one after it."""
    start, end, state = signed(0), len(keys), np.uint64(0)
    while end - start > 1:
        state = next_random(state)
        pivot = keys[start + _among(end - start, state)]
        split = _partition(keys, start, end, pivot)
        if split == start:  # the pivot is the least, so split off all that equal it
            split = _partition(keys, start, end, _after(pivot))
            if rank < split:
                break
        start, end = (start, split) if rank < split else (split, end)
    return keys[rank]


@step
def _partition(keys: Floats, start: int, end: int, pivot: float) -> int:
    """Move the keys below the pivot to the front, with no branch to mispredict."""
    split = np.uint64(start)
    for at in range(split, np.uint64(end)):
        value = keys[at]
        keys[at], keys[split] = keys[split], value
        split += np.uint64(value < pivot)
    return signed(split)
