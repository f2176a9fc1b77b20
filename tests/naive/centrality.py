"""Measures of paths, walks and neighbours in any graph, from their definitions."""

import heapq
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np


def lengths(graph):
    """For each node, the exact length of its edge to each successor, as it was typed."""
    found = [{} for _ in range(graph.n_nodes)]
    weights = [1] * graph.n_edges if graph.weights is None else graph.weights.tolist()
    for (u, v), weight in zip(graph.edges.tolist(), weights, strict=True):
        found[u][v] = weight if weight == 1 else Fraction(str(weight))
        if not graph.directed:
            found[v][u] = found[u][v]
    return found


def shortest_paths(successors, source, within=None):
    """For each node reached: its (distance, edges of length 0), and the number of such paths."""
    best, counts, heap = {}, {}, [((0, 0), source, 1)]
    while heap:
        key, v, count = heapq.heappop(heap)
        while heap and heap[0][:2] == (key, v):
            count += heapq.heappop(heap)[2]
        if v not in best:
            best[v], counts[v] = key, count
            for u, length in successors[v].items():
                if u not in best and (within is None or u in within):
                    heapq.heappush(heap, ((key[0] + length, key[1] + (length == 0)), u, count))
    return best, counts


def distances(graph):
    """For each node, its distances to the others that it reaches."""
    successors = lengths(graph)
    return [
        [float(key[0]) for v, key in shortest_paths(successors, source)[0].items() if v != source]
        for source in range(graph.n_nodes)
    ]


def betweenness(graph, nodes=None, ends=None):
    """That of the given nodes. Counts are integers of any size, which Python divides exactly.

    In an undirected graph, `ends` may say where every path through those nodes has an end.
    """
    successors, everyone = lengths(graph), range(graph.n_nodes)
    nodes, ends = nodes or everyone, ends or everyone
    onward, sums = {v: shortest_paths(successors, v) for v in nodes}, dict.fromkeys(nodes, 0)
    for s in ends:
        best, counts = shortest_paths(successors, s)
        for v in set(nodes) & set(best) - {s}:
            for t, rest in onward[v][0].items():
                if t not in (s, v) and (best[v][0] + rest[0], best[v][1] + rest[1]) == best[t]:
                    times_met = 2 if t in ends and not graph.directed else 1
                    sums[v] += counts[v] * onward[v][1][t] / (times_met * counts[t])
    return list(sums.values())


def efficiency(successors, nodes):
    found = {s: shortest_paths(successors, s, nodes)[0] for s in nodes}
    apart = [found[s].get(t, (0,))[0] for s, t in permutations(nodes, 2)]
    return float(np.mean([1 / d if d else 0 for d in apart] or [0]))


def neighbours(graph):
    """For each node, the summed weight of its edges either way with each other node."""
    found = [{} for _ in range(graph.n_nodes)]
    weights = np.ones(graph.n_edges) if graph.weights is None else graph.weights
    for (u, v), weight in zip(graph.edges.tolist(), weights, strict=True):
        if u != v:
            found[u][v] = found[v][u] = 1 if graph.weights is None else found[u].get(v, 0) + weight
    return found


def local_efficiency(graph):
    return np.mean([efficiency(lengths(graph), set(around)) for around in neighbours(graph)])


def clustering(graph, counts=lambda node, neighbour: True):
    near, shares = neighbours(graph), []
    for v, around in enumerate(near):
        pairs = list(combinations([u for u in around if counts(v, u)], 2))
        total = sum(around[a] + around[b] for a, b in pairs)
        closed = sum(around[a] + around[b] for a, b in pairs if a in near[b])
        shares.append(closed / total if total else 0)
    return shares


def pagerank(graph, damping):
    weights, n = graph.adjacency().toarray().astype(float), graph.n_nodes
    weights[weights.sum(axis=1) == 0] = 1
    steps = weights / weights.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(n) - damping * steps.T, np.full(n, (1 - damping) / n))


def modularity(graph, labels, resolution):
    weights = graph.adjacency().toarray()
    if not weights.any():
        return np.nan
    by_chance = np.outer(weights.sum(axis=1), weights.sum(axis=0)) / weights.sum()
    return (weights - resolution * by_chance)[np.equal.outer(labels, labels)].sum() / weights.sum()
