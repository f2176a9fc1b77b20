"""Layer similarity, irreversibility and sequential motifs, from sets of edges."""

from collections import Counter
from itertools import combinations
from math import log


def edge_overlap(layers):
    return sum(map(len, layers)) / (len(layers) * len(set().union(*layers)))


def mutual_information(first, second, length):
    a, b = ([sum(t in edge for edge in layer) for t in range(length)] for layer in (first, second))
    return sum(
        count / length * log(count * length / (a.count(p) * b.count(q)))
        for (p, q), count in Counter(zip(a, b, strict=True)).items()
    )


def irreversibility(edges, length):
    forward, backward = (
        Counter(sum(edge[end] == t for edge in edges) for t in range(length)) for end in (0, 1)
    )
    backward.update({degree: 0.5 for degree in forward if degree not in backward})
    return sum(
        count / length * log(count / length / (backward[degree] / backward.total()))
        for degree, count in forward.items()
    )


def sequential_motifs(edges, length, size):
    chords = [(i, j) for i, j in combinations(range(size), 2) if j > i + 1]
    counts = Counter(
        " ".join(f"{i}-{j}" for i, j in chords if (t + i, t + j) in edges) or "path"
        for t in range(length - size + 1)
    )
    return {name: count / counts.total() for name, count in counts.items()}
