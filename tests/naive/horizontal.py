"""Horizontal visibility in exact arithmetic."""

from fractions import Fraction
from itertools import combinations, permutations


def as_typed(values):
    return [Fraction(str(value)) for value in values]


def scale(values, method):
    values = as_typed(values)
    if method == "rank":
        return [sum(w < v for w in values) + Fraction(values.count(v) + 1, 2) for v in values]
    if method == "minmax":
        low, high = min(values), max(values)
        return [(v - low) / (high - low) if high > low else 0 for v in values]
    return values


def hvg_edges(y):
    return {
        (i, j)
        for i, j in combinations(range(len(y)), 2)
        if all(y[t] < min(y[i], y[j]) for t in range(i + 1, j))
    }


def cross_edges(a, b, method="minmax"):
    a, b = scale(a, method), scale(b, method)
    return {
        (i, len(a) + j)
        for i, j in permutations(range(len(a)), 2)
        if all(max(a[t], b[t]) < min(a[i], b[j]) for t in range(min(i, j) + 1, max(i, j)))
    }


def edge_set(graph):
    edges = set(map(tuple, graph.edges.tolist()))
    assert len(edges) == graph.n_edges, "an edge is listed twice"
    return edges
