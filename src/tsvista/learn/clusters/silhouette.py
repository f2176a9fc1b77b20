"""Silhouettes of several partitions, from one pass over the distances between cases."""

from collections.abc import Sequence

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.compile import kernel

MOST_SCORED = 10_000
"""Of more cases than this, a sample is scored, each against all cases."""
_TILE = 384


def scored_cases(n_cases: int, rng: np.random.Generator) -> Ints:
    """All cases, or a sample that keeps the work from growing with their square."""
    if n_cases <= MOST_SCORED:
        return np.arange(n_cases)
    size = max(MOST_SCORED**2 // (2 * n_cases), 2000)
    return np.sort(rng.choice(n_cases, size, replace=False))


def silhouettes(points: Floats, partitions: Sequence[Ints], scored: Ints) -> list[Floats]:
    """For each partition, Rousseeuw's silhouette of the scored cases.

    It is 0 for a case alone in its cluster, and NaN when there is only one cluster.
    """
    members = [labels[:, np.newaxis] == np.arange(labels.max() + 1) for labels in partitions]
    totals = _distance_totals(points, np.hstack(members), scored)
    bounds = np.cumsum([member.shape[1] for member in members])[:-1]
    return [
        _from_totals(part, labels[scored], np.bincount(labels))
        for part, labels in zip(np.hsplit(totals, bounds), partitions, strict=True)
    ]


def _distance_totals(points: Floats, members: Array, scored: Ints) -> Floats:
    """Each scored case's summed distance to the members of each cluster."""
    n, is_square = len(points), len(scored) == len(points)
    norms = np.einsum("ij,ij->i", points, points)
    totals = np.zeros((len(scored), members.shape[1]))
    for first in range(0, len(scored), _TILE):
        here = scored[first : first + _TILE]
        # |a - b|² = a·a - 2 a·b + b·b
        left, own_members = -2 * points[here], members[here].astype(float)
        for start in range(first if is_square else 0, n, _TILE):
            there = slice(start, start + _TILE)
            tile = left @ points[there].T
            _finish_distances(tile, frozen(norms[here]), frozen(norms[there]))
            totals[first : first + _TILE] += tile @ members[there].astype(float)
            if is_square and start > first:
                totals[there] += tile.T @ own_members
    return totals


def _from_totals(totals: Floats, labels: Ints, sizes: Ints) -> Floats:
    if len(sizes) == 1:
        return np.full(len(labels), np.nan)
    cases = np.arange(len(labels))
    within = totals[cases, labels] / np.maximum(sizes[labels] - 1, 1)
    means = totals / sizes
    means[cases, labels] = np.inf
    between = means.min(axis=1)
    larger = np.maximum(within, between)
    defined = (sizes[labels] > 1) & (larger > 0)
    return np.divide(between - within, larger, out=np.zeros(len(labels)), where=defined)


@kernel
def _finish_distances(tile: Floats, row_norms: Floats, column_norms: Floats) -> None:
    for i in range(len(row_norms)):
        row, row_norm = tile[i], row_norms[i]
        for j in range(len(column_norms)):
            norms = row_norm + column_norms[j]
            square = row[j] + norms
            row[j] = np.sqrt(square if square > 1e-14 * norms else 0.0)  # less is rounding error
