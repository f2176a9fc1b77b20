"""Path length, modularity and the 21 features, from their definitions."""

import math
from collections import Counter, deque

from tests.naive.horizontal import cross_edges, hvg_edges


def neighbours(n, edges):
    lists = [[] for _ in range(n)]
    for u, v in edges:
        lists[u].append(v)
        lists[v].append(u)
    return lists


def mean_path_length(n, edges):
    lists, found = neighbours(n, edges), []
    for source in range(n):
        distance, queue = {source: 0}, deque([source])
        while queue:
            v = queue.popleft()
            for u in lists[v]:
                if u not in distance:
                    distance[u] = distance[v] + 1
                    queue.append(u)
        found += [d for d in distance.values() if d]
    return sum(found) / len(found) if found else math.nan


def modularity(n, edges, labels):
    lists, ends = neighbours(n, edges), 2 * len(edges)
    return sum(
        (v in lists[u]) / ends - len(lists[u]) * len(lists[v]) / ends**2
        for u in range(n)
        for v in range(n)
        if labels[u] == labels[v]
    )


def divergence(first, second):
    p, q = Counter(first), Counter(second)
    return sum(
        count / len(first) * math.log2(2 * count / (p[k] + q[k])) / 2
        for side in (p, q)
        for k, count in side.items()
    )


def deterministic_features(a, b, scale="minmax"):
    """The 13 features that do not come from Louvain, for channels named a and b."""
    length, inter = len(a), cross_edges(a, b, scale)
    intra = hvg_edges(a) | {(length + i, length + j) for i, j in hvg_edges(b)}
    features = {}
    for name, n, edges in [
        ("a__", length, hvg_edges(a)),
        ("b__", length, hvg_edges(b)),
        ("a__b__inter_", 2 * length, inter),
        ("a__b__all_", 2 * length, intra | inter),
    ]:
        features[name + "mean_degree"] = 2 * len(edges) / n
        features[name + "path_length"] = mean_path_length(n, edges)
    degrees = {}
    for kind, edges in {"intra": intra, "inter": inter, "all": intra | inter}.items():
        degrees[kind] = [len(each) for each in neighbours(2 * length, edges)]
        features[f"a__b__{kind}_jsd"] = divergence(degrees[kind][:length], degrees[kind][length:])
    ratios = [cross / own for cross, own in zip(degrees["inter"], degrees["intra"], strict=True)]
    features["a__b__ratio_degree"] = sum(ratios[:length]) / length
    features["b__a__ratio_degree"] = sum(ratios[length:]) / length
    return features
