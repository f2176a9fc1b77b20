"""The visibility profile, from its description in the manual. Values must be whole numbers."""

import math
import statistics
from fractions import Fraction
from itertools import pairwise

import numpy as np

from tests.naive.horizontal import cross_edges, hvg_edges, scale

SPANS = {"2": (2, 2), "3to4": (3, 4), "5to8": (5, 8), "9to16": (9, 16), "17to32": (17, 32),
         "33to64": (33, 64), "65plus": (65, math.inf)}  # fmt: skip


def lagged(y, lag=1):
    return [(b - a) / lag for a, b in zip(y, y[lag:], strict=False)]


def views(y):
    y = [Fraction(int(value)) for value in y]
    median = statistics.median(y)
    spread = statistics.mean(abs(value - median) for value in y) or 1
    z = [(value - median) / spread for value in y]

    def blocks(size):
        return [sum(z[at : at + size]) / size for at in range(0, len(z) - size + 1, size)]

    running = [sum(z[: t + 1]) - (t + 1) * statistics.mean(z) for t in range(len(z))]
    return {
        "value": z,
        **{f"value{size}": blocks(size) for size in (2, 4, 8)},
        "diff": lagged(z),
        **{f"diff{size}": lagged(blocks(size)) for size in (2, 4, 8, 16)},
        **{f"lag{lag}": lagged(z, lag) for lag in (3, 7)},
        "bend": lagged(lagged(z)),
        "swing": [abs(value) for value in z],
        "sum": [value / math.sqrt(len(z)) for value in running],
    }


def graph_counts(y):
    n, edges = len(y), hvg_edges(y)
    ahead = [sum(i == t for i, _ in edges) for t in range(n)]
    behind = [sum(j == t for _, j in edges) for t in range(n)]
    excess = [a + b - 4 for a, b in zip(ahead, behind, strict=True)]
    words = {0: "1", 1: "1", 2: "2"}
    sights = [
        (words.get(a, "3plus"), words.get(b, "3plus")) for a, b in zip(ahead, behind, strict=True)
    ]
    kinds = ("1", "2", "3plus")
    counts = {f"ahead_{a}_behind_{b}": sights.count((a, b)) / n for a in kinds for b in kinds}
    for name, (low, high) in SPANS.items():
        counts[f"span_{name}"] = sum(low <= j - i <= high for i, j in edges) / n
    for quarter in range(4):
        logs = [math.log2(j - i) for i, j in edges for t in (i, j) if 4 * t // n == quarter]
        counts[f"reach_quarter_{quarter + 1}"] = sum(logs) / (n / 4)
    return counts | {
        "height_gap": statistics.mean(abs(y[i] - y[j]) for i, j in edges),
        "long_slope": sum(abs(y[i] - y[j]) / (j - i) for i, j in edges if j - i > 1) / n,
        "degree_mixing": statistics.mean(excess[i] * excess[j] for i, j in edges),
        "degree_memory": sum(a * b for a, b in pairwise(excess)) / n,
        "hub_height": sum(k * value for k, value in zip(excess, y, strict=True)) / n,
    }


def shape(y):
    """The columns of the views that have two or more points."""
    return {
        f"{word}{view}_{name}": float(count)
        for view, values in views(y).items()
        for word, sign in (("", 1), ("neg", -1))
        if len(values) > 1
        for name, count in graph_counts([sign * value for value in values]).items()
    }


def coupling(first, second):
    columns = {}
    for view, (x, y) in {
        "value": (first, second),
        "diff": (np.diff(first), np.diff(second)),
    }.items():
        for turn, (a, b) in {
            "up_up": (x, y),
            "down_down": (-x, -y),
            "up_down": (x, -y),
            "down_up": (-x, y),
        }.items():
            n, rank_a, rank_b = len(a), scale(a, "rank"), scale(b, "rank")
            edges = [(i, j - n) for i, j in cross_edges(a, b, "rank")]
            degrees = np.array(
                [[sum(edge[side] == t for edge in edges) for t in range(n)] for side in (0, 1)]
            )
            centred = degrees - degrees.mean()
            gaps = np.array([float(abs(rank_a[i] - rank_b[j])) / n for i, j in edges])
            leads = np.array([np.sign(j - i) for i, j in edges])
            counts = {
                "mean_degree": degrees.mean(),
                "degree_spread": degrees.std(),
                "degree_2": (degrees == 2).mean(),
                "degree_correlation": (centred[0] * centred[1]).mean() / (degrees.var() or 1),
                "lead": leads.sum() / n,
                "log_span": np.mean([math.log2(abs(j - i)) for i, j in edges]),
                "rank_gap": gaps.mean(),
                "rank_gap_lead": (gaps * leads).mean(),
            }
            columns |= {f"cross{view}_{turn}_{name}": count for name, count in counts.items()}
    return columns
