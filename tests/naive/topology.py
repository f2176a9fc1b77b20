"""Slow twins of the measures of topology, written from their definitions."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize_scalar

_MOTIF_OF_DEGREES = {
    (1, 1, 2, 2): "path",
    (1, 1, 1, 3): "star",
    (1, 2, 2, 3): "paw",
    (2, 2, 3, 3): "diamond",
    (2, 2, 2, 2): "cycle",
    (3, 3, 3, 3): "clique",
}


def matrix(graph):
    joined = np.zeros((graph.n_nodes, graph.n_nodes), int)
    for u, v in graph.edges:
        joined[u, v] = joined[v, u] = 1
    return joined


def distances(graph):
    apart = np.where(matrix(graph), 1, np.inf)
    np.fill_diagonal(apart, 0)
    for via in range(graph.n_nodes):
        apart = np.minimum(apart, apart[:, [via]] + apart[via])
    return apart


def closed_pairs(graph):
    """For each node, whether each pair of its neighbours is joined."""
    joined = matrix(graph)
    return [[joined[pair] for pair in combinations(np.flatnonzero(row), 2)] for row in joined]


def end_degrees(graph):
    """The degrees at both ends of every edge, in both directions."""
    joined = matrix(graph)
    return joined.sum(axis=1)[np.array(np.nonzero(joined))]


def motifs(graph):
    joined, counts = matrix(graph), dict.fromkeys(_MOTIF_OF_DEGREES.values(), 0)
    for nodes in combinations(range(graph.n_nodes), 4):
        degrees = tuple(sorted(joined[np.ix_(nodes, nodes)].sum(axis=1)))
        if degrees in _MOTIF_OF_DEGREES:
            counts[_MOTIF_OF_DEGREES[degrees]] += 1
    return counts


def tail_rate(degrees, start):
    excess = degrees[degrees >= start] - start

    def surprise(rate):
        return -np.sum(np.log(1 - np.exp(-rate)) - rate * excess)

    return minimize_scalar(surprise, bounds=(0.01, 9), options={"xatol": 1e-9}).x


def fewest_boxes(graph, size):
    """Try every way to put each node in turn into a box."""
    near, best = distances(graph) <= size, graph.n_nodes

    def place(node, boxes):
        nonlocal best
        if len(boxes) >= best:
            return
        if node == graph.n_nodes:
            best = len(boxes)
            return
        for at, box in enumerate(boxes):
            if near[node, box].all():
                place(node + 1, [*boxes[:at], [*box, node], *boxes[at + 1 :]])
        place(node + 1, [*boxes, [node]])

    place(0, [])
    return best
