"""Natural, cross-natural and penetrable visibility in exact arithmetic."""

from itertools import combinations, permutations

from tests.naive.horizontal import as_typed, scale


def natural_blockers(y, times=None):
    """For each pair of steps, how many points between lie on or above their line."""
    y, t = as_typed(y), as_typed(range(len(y)) if times is None else times)
    blockers = {}
    for i in range(len(y)):
        slopes = [(y[j] - y[i]) / (t[j] - t[i]) for j in range(i + 1, len(y))]
        for at, slope in enumerate(slopes):
            blockers[i, i + 1 + at] = sum(nearer >= slope for nearer in slopes[:at])
    return blockers


def horizontal_blockers(y):
    return {
        (i, j): sum(y[t] >= min(y[i], y[j]) for t in range(i + 1, j))
        for i, j in combinations(range(len(y)), 2)
    }


def nvg_edges(y, times=None):
    return {pair for pair, count in natural_blockers(y, times).items() if count == 0}


def cross_natural_edges(a, b, method="minmax"):
    a, b = scale(a, method), scale(b, method)
    return {
        (i, len(a) + j)
        for i, j in permutations(range(len(a)), 2)
        if all(
            max(a[t], b[t]) * abs(j - i) < a[i] * abs(j - t) + b[j] * abs(t - i)
            for t in range(min(i, j) + 1, max(i, j))
        )
    }
