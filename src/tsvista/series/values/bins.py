"""Values to bins, and the transitions between bins. Everything works on (rows, time) arrays."""

from typing import Any, Literal, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice, check_count

Strategy: TypeAlias = Literal["quantile", "uniform", "normal"]
STRATEGIES = ("quantile", "uniform", "normal")
MAX_BINS = 4096

_MOST_EDGES_COMPARED = 48  # with more, a binary search beats one pass for each edge


def check_bins(n_bins: Any, minimum: int = 2) -> int:
    """Return the number of bins as an int. Its square is the size of a transition matrix."""
    count = check_count("n_bins", n_bins, minimum)
    if count > MAX_BINS:
        raise ValueError(f"n_bins={count:,} exceeds the limit of {MAX_BINS:,}")
    return count


def bin_edges(rows: Floats, n_bins: int, strategy: Strategy = "quantile") -> Floats:
    """The inner edges of each row's bins, as (rows, n_bins - 1).

    Quantile edges are `numpy.percentile`'s to the last bit, as in pyts. Edges that coincide
    leave the bins between them empty, which is the same as merging them. Where all would lie at
    the maximum, the first lies at the next lower value, so a row that varies has two bins.
    """
    check_choice("strategy", strategy, STRATEGIES)
    ranks = np.arange(1, n_bins)
    if strategy == "normal":
        from scipy.special import ndtri

        return np.broadcast_to(ndtri(ranks * (1 / n_bins)), (len(rows), n_bins - 1))
    if strategy == "uniform":
        low, high = rows.min(axis=1, keepdims=True), rows.max(axis=1, keepdims=True)
        return 2 * (low / 2 + ranks * ((high / 2 - low / 2) / n_bins))  # halves cannot overflow
    below, above, share = percentile_ranks(rows.shape[1], ranks * (100 / n_bins))
    ordered = np.sort(rows, axis=1)
    edges = between(ordered[:, below], ordered[:, above], share)
    # An edge that falls short of the next one only by the rounding of its rank coincides with it.
    for at in np.flatnonzero(share[:-1] > 1 - 1e-9):
        coincides = edges[:, at + 1] == ordered[:, above[at]]
        edges[coincides, at] = edges[coincides, at + 1]
    for row in np.flatnonzero((edges[:, :1] >= ordered[:, -1:]).any(axis=1)):
        edges[row, 0] = ordered[row, max(np.searchsorted(ordered[row], ordered[row, -1]) - 1, 0)]
    return edges


def percentile_ranks(count: int, percent: Any) -> tuple[Any, Any, Any]:
    """The two ranks that a percentile lies between, and its share of the way from the first."""
    position = (count - 1) * np.divide(percent, 100)
    below = position.astype(np.intp)
    return below, np.minimum(below + 1, count - 1), position - below


def between(low: Floats, high: Floats, share: Any) -> Floats:
    """Interpolate from the nearer end, so that both ends are met exactly."""
    half = high / 2 - low / 2
    return np.where(share < 0.5, low, high) + half * (2 * (share - (share >= 0.5)))


def binned(rows: Floats, edges: Floats) -> Ints:
    """The bin of each value, given each row's edges. A value on an edge goes to the lower bin."""
    if edges.shape[1] > _MOST_EDGES_COMPARED or len(rows) * edges.shape[1] * rows.size < 4096:
        return np.array([np.searchsorted(*pair) for pair in zip(edges, rows, strict=True)])
    bins = np.zeros(rows.shape, np.uint8)
    for edge in edges.T:
        bins += (rows > edge[:, np.newaxis]).view(np.uint8)
    return bins.astype(np.intp)


def transition_counts(bins: Ints, n_bins: int) -> Ints:
    """How often each row steps from bin p to bin q, as (rows, p, q)."""
    cells = bins[:, :-1] + n_bins * np.arange(len(bins))[:, np.newaxis]
    cells *= n_bins
    cells += bins[:, 1:]
    counts = np.bincount(cells.ravel(), minlength=len(bins) * n_bins**2)
    return counts.reshape(len(bins), n_bins, n_bins)


def transition_matrix(counts: Ints) -> Floats:
    """The share of the steps out of bin p that go to bin q. A bin never left has a row of zeros."""
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
