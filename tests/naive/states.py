"""Recurrences and ordinal patterns of one series, from their definitions, with whole matrices."""

import math
from collections import Counter
from itertools import groupby, pairwise, permutations

import numpy as np


def states(x, dimension=1, time_delay=1):
    span = (dimension - 1) * time_delay + 1
    return np.array([x[t : t + span : time_delay] for t in range(len(x) - span + 1)], float)


def distances(x, y, dimension=1, time_delay=1, metric="euclidean"):
    a, b = states(x, dimension, time_delay), states(y, dimension, time_delay)
    gaps = [abs(a[:, [axis]] - b[:, axis]) for axis in range(dimension)]
    if metric == "euclidean":
        return np.sqrt(sum(gap * gap for gap in gaps))
    return sum(gaps) if metric == "manhattan" else np.max(gaps, axis=0)


def radius(table, threshold="point", percentage=5):
    if threshold == "point":
        return np.percentile(table, percentage)
    return percentage / 100 * table.max() if threshold == "distance" else threshold


def recurrences(table, threshold="point", percentage=5):
    return (table < radius(table, threshold, percentage)) | (table == 0)


def entropy(counts):
    total = sum(counts)
    return -sum(count / total * math.log(count / total) for count in counts)


def line_measures(tracks, shortest):
    runs = [len(list(run)) for track in tracks for is_set, run in groupby(track.tolist()) if is_set]
    lines = [run for run in runs if run >= shortest]
    share, mean = (sum(lines) / sum(runs), np.mean(lines)) if lines else (0, 0)
    return share, mean, max(runs, default=0), entropy(Counter(lines).values())


def rqa(matrix, theiler=1, min_diagonal=2, min_vertical=2):
    offsets = [k for k in range(1 - len(matrix), matrix.shape[1]) if abs(k) >= theiler]
    diagonal = line_measures([matrix.diagonal(k) for k in offsets], min_diagonal)
    names = ["determinism", "mean_diagonal", "longest_diagonal", "diagonal_entropy"]
    names += ["laminarity", "trapping_time", "longest_vertical", "vertical_entropy"]
    values = [*diagonal, *line_measures(matrix.T, min_vertical)]
    return {"recurrence_rate": matrix.mean(), **dict(zip(names, values, strict=True))}


def patterns(x, dimension, time_delay):
    return [
        tuple(sorted(range(dimension), key=lambda axis: (state[axis], axis)))
        for state in states(x, dimension, time_delay)
    ]


def ordinal_network(x, dimension, time_delay):
    steps = list(pairwise(patterns(x, dimension, time_delay)))
    return {step: count / len(steps) for step, count in Counter(steps).items()}


def ordinal_measures(x, dimension, time_delay):
    seen = Counter(patterns(x, dimension, time_delay))
    shares = [seen[pattern] / seen.total() for pattern in permutations(range(dimension))]
    possible, network = len(shares), ordinal_network(x, dimension, time_delay)

    def from_uniform(p):
        mixed = -sum((it + 1 / possible) / 2 * math.log((it + 1 / possible) / 2) for it in p)
        return mixed + sum(it * math.log(it) for it in p if it) / 2 - math.log(possible) / 2

    level = entropy(seen.values()) / math.log(possible)
    farthest = from_uniform([1] + [0] * (possible - 1))
    return {
        "permutation_entropy": level,
        "statistical_complexity": level * from_uniform(shares) / farthest,
        "transition_entropy": sum(
            share * entropy([it for (start, _), it in network.items() if start == entered])
            for (_, entered), share in network.items()
        ),
        "missing_patterns": shares.count(0) / possible,
    }


def delayed_information(x, delay):
    """Each value is spread over 64 levels by a Gaussian around the nearest of them."""
    levels = np.linspace(*np.percentile(x, [0.5, 99.5]), 64)
    nearest = np.array([levels[abs(levels - value).argmin()] for value in x])
    spread = np.exp(-(((nearest[:, None] - levels) / (0.05 * nearest.std())) ** 2) / 2)
    spread /= spread.sum(axis=1, keepdims=True)
    joint = sum(np.outer(spread[t], spread[t + delay]) for t in range(len(x) - delay))
    first, second, both = (it[it > 1e-200] for it in (joint.sum(1), joint.sum(0), joint))
    return entropy(first) + entropy(second) - entropy(both)


def false_neighbours(x, dimension, time_delay):
    ahead = x[dimension * time_delay :]
    table = distances(x[:-time_delay], x[:-time_delay], dimension, time_delay)
    n_false = 0
    for i, row in enumerate(table):
        j = min((j for j in range(len(row)) if abs(i - j) >= time_delay), key=row.__getitem__)
        gap = abs(ahead[i] - ahead[j])
        n_false += gap > 10 * row[j] or math.hypot(row[j], gap) > 2 * np.std(x)
    return n_false / len(table)
