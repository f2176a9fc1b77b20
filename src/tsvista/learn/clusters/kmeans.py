"""k-means from many starts: greedy k-means++ seeding, then Hartigan's moves.

A point moves when that lowers the sum of squares, counting the shift of both centres. Every such
end state is also one of Lloyd's method, but far fewer are poor, above all with few cases and many
features. Points are stored in blocks, one coordinate after another, so that the distances from a
centre to a block are vector operations; they only suggest moves, which are then checked singly.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.compile import kernel, step
from tsvista._runtime.threads import run_stoppable

LEADING_COMPONENTS = 32
"""The starts are compared on this many components, and the best are finished on all."""
_FINALISTS = 5
_BLOCK = 64
_MOST_ROUNDS = 300
_GOOD_ENOUGH = 1e-4
"""A start ends once a round gains less than this share of the sum of squares."""
_BRIEF_WORK = 2e9


class Points(NamedTuple):
    """The same points as (cases, coordinates) and as (blocks, coordinates, cases in a block)."""

    rows: Floats
    blocks: Floats


class KMeans:
    """Partitions of one set of principal components, which come in order of falling variance."""

    def __init__(self, components: Floats) -> None:
        self._all = self._leading = _points(components)
        if components.shape[1] > LEADING_COMPONENTS:
            self._leading = _points(components[:, :LEADING_COMPONENTS])

    def partition(self, k: int, n_starts: int, rng: np.random.Generator) -> tuple[Ints, float]:
        """The labels with the least sum of squares that was found, and that sum."""
        finalists: dict[float, Ints] = {}
        for _ in range(n_starts):
            labels = np.zeros(len(self._all.blocks) * _BLOCK, np.int64)
            _run(_seed, self._leading, labels, k, rng.random((k, 2 + int(np.log(k)))))
            squares = _run(_improve, self._leading, labels, k, _GOOD_ENOUGH)
            finalists[float(f"{squares:.11e}")] = labels  # so that equal partitions count once
            if len(finalists) > _FINALISTS:
                del finalists[max(finalists)]
        finished = {_run(_improve, self._all, each, k, 0.0): each for each in finalists.values()}
        return finished[min(finished)][: len(self._all.rows)], min(finished)


def _points(rows: Floats) -> Points:
    padded = np.pad(rows, ((0, -len(rows) % _BLOCK), (0, 0)))
    return Points(frozen(rows), frozen(padded.reshape(-1, _BLOCK, rows.shape[1]).swapaxes(1, 2)))


def _run(function: Callable[..., Any], points: Points, labels: Ints, k: int, option: Any) -> Any:
    brief = points.rows.size * k * _MOST_ROUNDS < _BRIEF_WORK
    return run_stoppable(function, *points, labels, k, option, brief=brief)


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
def _seed(rows: Floats, blocks: Floats, labels: Ints, k: int, draws: Floats, stop: Array) -> None:
    """Label points by their nearest of k, each the best of a few drawn by squared distance."""
    n = len(rows)
    nearest, tried, kept = np.empty(n), np.empty(n), np.empty(n)
    distances = np.empty(_BLOCK)
    for i in range(n):
        nearest[i] = np.inf
    total = 0.0
    for centre in range(k):
        least = np.inf
        for trial in range(draws.shape[1] if centre else 1):
            draw = draws[centre, trial]
            point = _drawn(nearest, draw * total) if centre else int(draw * n)
            squares = 0.0
            for block in range(len(blocks)):
                _squared_distances(blocks[block], rows[point], distances)
                first = block * _BLOCK
                for i in range(min(_BLOCK, n - first)):
                    tried[first + i] = min(distances[i], nearest[first + i])
                    squares += tried[first + i]
            if squares < least:
                least, tried, kept = squares, kept, tried
        for i in range(n):
            labels[i] = centre if kept[i] < nearest[i] else labels[i]
        total, nearest, kept = least, kept, nearest
        if stop[0]:
            break


@step
def _drawn(weights: Floats, target: float) -> int:
    for point in range(len(weights)):
        target -= weights[point]
        if target < 0:
            return point
    return len(weights) - 1


@kernel
def _improve(
    rows: Floats, blocks: Floats, labels: Ints, k: int, good_enough: float, stop: Array
) -> float:
    """Move points between clusters while that pays, and return the sum of squares."""
    n, width = rows.shape
    centres, sizes = np.zeros((k, width)), np.zeros(k)
    distances, least, cheapest = np.empty(_BLOCK), np.empty(_BLOCK), np.zeros(_BLOCK, np.int64)
    squares = 0.0
    for point in range(n):
        squares += _join(rows[point], centres, sizes, labels[point], 1.0)
    for _ in range(_MOST_ROUNDS):
        before = squares
        for block in range(len(blocks)):
            first = block * _BLOCK
            own = labels[first : first + _BLOCK]
            _cheapest_clusters(blocks[block], own, centres, sizes, distances, least, cheapest)
            for i in range(min(_BLOCK, n - first)):
                if cheapest[i] != own[i] and _pays(
                    rows[first + i], centres, sizes, own[i], cheapest[i]
                ):
                    squares += _join(rows[first + i], centres, sizes, own[i], -1.0)
                    squares += _join(rows[first + i], centres, sizes, cheapest[i], 1.0)
                    own[i] = cheapest[i]
        if before - squares <= good_enough * abs(squares) or stop[0]:
            break
    return max(squares, 0.0)


@step
def _cheapest_clusters(
    block: Floats,
    own: Ints,
    centres: Floats,
    sizes: Floats,
    distances: Floats,
    least: Floats,
    cheapest: Ints,
) -> None:
    """For each point of a block, the cluster in which it adds least to the sum of squares."""
    for i in range(_BLOCK):
        least[i] = np.inf
    for cluster in range(len(centres)):
        _squared_distances(block, centres[cluster], distances)
        as_member, as_newcomer = _weight(sizes[cluster], -1.0), _weight(sizes[cluster], 1.0)
        for i in range(_BLOCK):
            cost = distances[i] * (as_member if own[i] == cluster else as_newcomer)
            cheapest[i] = cluster if cost < least[i] else cheapest[i]
            least[i] = cost if cost < least[i] else least[i]


@step
def _weight(size: float, change: float) -> float:
    """The sum of squares that a point brings or takes, over its squared distance to the centre."""
    return size / (size + change) if size + change else 0.0


@step
def _pays(row: Floats, centres: Floats, sizes: Floats, old: int, new: int) -> bool:
    to_old = to_new = 0.0
    for j in range(len(row)):
        to_old += (row[j] - centres[old, j]) * (row[j] - centres[old, j])
        to_new += (row[j] - centres[new, j]) * (row[j] - centres[new, j])
    saved, added = to_old * _weight(sizes[old], -1.0), to_new * _weight(sizes[new], 1.0)
    return saved > added * (1 + 1e-12) + 1e-24  # a gain within rounding error could cycle


@step
def _join(row: Floats, centres: Floats, sizes: Floats, cluster: int, change: float) -> float:
    """Add a point to a cluster, or with -1 take it out. Return the change in the sum of squares."""
    centre, weight = centres[cluster], _weight(sizes[cluster], change)
    sizes[cluster] += change
    pull, distance = change / sizes[cluster], 0.0
    for j in range(len(row)):
        offset = row[j] - centre[j]
        distance += offset * offset
        centre[j] += pull * offset
    return change * weight * distance
