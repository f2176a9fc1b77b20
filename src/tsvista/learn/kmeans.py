"""k-means from many starts: greedy k-means++ seeding, then Lloyd's rounds.

Points are stored in blocks, one coordinate after another, so that the distances from a centre to a
whole block are vector operations. Only points that change cluster touch the clusters' sums.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.compile import kernel, step
from tsvista._base.work import run_stoppable

LEADING_COMPONENTS = 32
"""The starts are compared on this many components, and the best are finished on all."""
_FINALISTS = 5
_BLOCK = 64
_MOST_ROUNDS = 300
_TOLERANCE = 1e-4
"""A start ends once its centres move by less than this share of the mean variance."""
_BRIEF_WORK = 2e9


class Points(NamedTuple):
    """The same points as (cases, coordinates) and as (blocks, coordinates, cases in a block)."""

    rows: Floats
    blocks: Floats


class KMeans:
    """Partitions of one set of principal components, which come in order of falling variance."""

    def __init__(self, components: Floats) -> None:
        self._all = _points(components)
        self._is_wide = components.shape[1] > LEADING_COMPONENTS
        self._leading = _points(components[:, :LEADING_COMPONENTS]) if self._is_wide else self._all
        self._tolerance = _TOLERANCE * float(self._leading.rows.var(axis=0).mean())

    def partition(self, k: int, n_starts: int, rng: np.random.Generator) -> tuple[Ints, float]:
        """The labels with the least sum of squares that was found, and that sum."""
        n_finalists = _FINALISTS if self._is_wide else 1
        best: list[tuple[float, Floats, Ints]] = []
        for draws in rng.random((n_starts, k, 2 + int(np.log(k)))):
            centres = np.empty((k, self._leading.rows.shape[1]))
            _run(_seed, self._leading, centres, frozen(draws))
            squares, labels = _settle(self._leading, centres, self._tolerance)
            if not any(abs(squares - other[0]) <= 1e-12 * squares for other in best):
                best = sorted([*best, (squares, centres, labels)], key=lambda start: start[0])
                del best[n_finalists:]
        finished = [_settle(self._all, self._widened(*start[1:]), 0.0) for start in best]
        squares, labels = min(finished, key=lambda start: start[0])
        return labels, squares

    def _widened(self, centres: Floats, labels: Ints) -> Floats:
        if not self._is_wide:
            return centres
        members = labels == np.arange(len(centres))[:, np.newaxis]
        return members @ self._all.rows / np.maximum(members.sum(axis=1, keepdims=True), 1)


def _points(rows: Floats) -> Points:
    padded = np.pad(rows, ((0, -len(rows) % _BLOCK), (0, 0)))
    return Points(frozen(rows), frozen(padded.reshape(-1, _BLOCK, rows.shape[1]).swapaxes(1, 2)))


def _settle(points: Points, centres: Floats, tolerance: float) -> tuple[float, Ints]:
    labels = np.full(len(points.rows), -1)
    return _run(_lloyd, points, centres, labels, tolerance), labels


def _run(function: Callable[..., float], points: Points, centres: Floats, *more: Any) -> float:
    brief = points.rows.size * len(centres) * _MOST_ROUNDS < _BRIEF_WORK
    return run_stoppable(function, *points, centres, *more, brief=brief)


@step
def _squared_distances(block: Floats, centre: Floats, out: Floats) -> None:
    for i in range(_BLOCK):
        out[i] = 0.0
    in_fours = len(centre) - len(centre) % 4
    for j in range(0, in_fours, 4):
        c0, c1, c2, c3 = centre[j], centre[j + 1], centre[j + 2], centre[j + 3]
        x0, x1, x2, x3 = block[j], block[j + 1], block[j + 2], block[j + 3]
        for i in range(_BLOCK):
            d0, d1, d2, d3 = x0[i] - c0, x1[i] - c1, x2[i] - c2, x3[i] - c3
            out[i] += (d0 * d0 + d1 * d1) + (d2 * d2 + d3 * d3)
    for j in range(in_fours, len(centre)):
        c0, x0 = centre[j], block[j]
        for i in range(_BLOCK):
            out[i] += (x0[i] - c0) * (x0[i] - c0)


@kernel
def _seed(rows: Floats, blocks: Floats, centres: Floats, draws: Floats, stop: Array) -> float:
    """Draw a few points by their squared distance from the centres so far, and keep the best."""
    n = len(rows)
    nearest, tried, kept = np.empty(n), np.empty(n), np.empty(n)
    distances = np.empty(_BLOCK)
    for i in range(n):
        nearest[i] = 1.0
    total = float(n)
    for centre in range(len(centres)):
        least = np.inf
        for trial in range(draws.shape[1] if centre else 1):
            point, left = 0, draws[centre, trial] * total - nearest[0]
            while left >= 0 and point < n - 1:
                point += 1
                left -= nearest[point]
            squares = 0.0
            for block in range(len(blocks)):
                _squared_distances(blocks[block], rows[point], distances)
                for i in range(block * _BLOCK, min(n, (block + 1) * _BLOCK)):
                    distance = distances[i - block * _BLOCK]
                    tried[i] = min(distance, nearest[i]) if centre else distance
                    squares += tried[i]
            if squares < least:
                least, tried, kept = squares, kept, tried
                for j in range(rows.shape[1]):
                    centres[centre, j] = rows[point, j]
        total, nearest, kept = least, kept, nearest
        if stop[0]:
            break
    return total


@step
def _nearest_centres(
    block: Floats, centres: Floats, distances: Floats, least: Floats, nearest: Ints
) -> None:
    for i in range(_BLOCK):
        least[i] = np.inf
    for centre in range(len(centres)):
        _squared_distances(block, centres[centre], distances)
        for i in range(_BLOCK):
            nearest[i] = centre if distances[i] < least[i] else nearest[i]
            least[i] = distances[i] if distances[i] < least[i] else least[i]


@step
def _move_centres(centres: Floats, sums: Floats, counts: Floats, spare: Floats) -> float:
    """Return the squared distance moved. An empty cluster starts again at the spare point."""
    moved = 0.0
    for centre in range(len(centres)):
        for j in range(centres.shape[1]):
            mean = sums[centre, j] / counts[centre] if counts[centre] else spare[j]
            moved += (mean - centres[centre, j]) * (mean - centres[centre, j])
            centres[centre, j] = mean
    return moved


@kernel
def _lloyd(
    rows: Floats, blocks: Floats, centres: Floats, labels: Ints, tolerance: float, stop: Array
) -> float:
    """Improve the centres, fill in the labels, and return the sum of squared distances."""
    n, width = rows.shape
    sums, counts = np.zeros((len(centres), width)), np.zeros(len(centres))
    distances, least, nearest = np.empty(_BLOCK), np.empty(_BLOCK), np.zeros(_BLOCK, np.int64)
    squares, moved = 0.0, np.inf
    for _ in range(_MOST_ROUNDS):
        squares, changes, farthest, largest = 0.0, 0, 0, 0.0
        for block in range(len(blocks)):
            _nearest_centres(blocks[block], centres, distances, least, nearest)
            for i in range(min(_BLOCK, n - block * _BLOCK)):
                point = block * _BLOCK + i
                squares += least[i]
                if least[i] > largest:
                    farthest, largest = point, least[i]
                old, new = labels[point], nearest[i]
                if old != new:
                    labels[point], changes = new, changes + 1
                    _shift(rows[point], sums[new], 1.0)
                    counts[new] += 1
                    if old >= 0:
                        _shift(rows[point], sums[old], -1.0)
                        counts[old] -= 1
        if not changes or moved <= tolerance or stop[0]:
            break
        moved = _move_centres(centres, sums, counts, rows[farthest])
    return squares


@step
def _shift(row: Floats, total: Floats, sign: float) -> None:
    for j in range(len(row)):
        total[j] += sign * row[j]
