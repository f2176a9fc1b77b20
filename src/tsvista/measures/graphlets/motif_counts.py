"""The six connected induced subgraphs on four nodes, counted without listing them.

Copies of a shape, induced or not, follow from degrees and triangles: a star is three edges at a
node, a paw a triangle and another edge at its corner, a diamond two triangles on an edge, a
cycle two paths between the same ends. Each denser shape holds a known number of copies of each
sparser one, so subtracting from the cliques down leaves the induced ones.
"""

import math

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import count_bits, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.accepted import plain_graph
from tsvista.measures.graphlets.orientation import Oriented, orient, standing
from tsvista.measures.graphlets.triangles import Triangles, count_triangles

MOTIFS = ("path", "star", "paw", "diamond", "cycle", "clique")

_BRIEF_EDGES = 100_000
_HUB_DEGREE = 2**16  # beyond it, a sum of stars may overflow 64 bits


def motifs(graph: Graph | MultilayerGraph) -> dict[str, int]:
    """How many sets of four nodes form each connected shape, with no further edge among them.

    Parameters
    ----------
    graph
        Weights and direction are refused.

    Returns
    -------
    dict
        The counts of "path", "star", "paw" (a triangle with a tail), "diamond" (two triangles that
        share an edge), "cycle" and "clique".

    References
    ----------
    Xie and Zhou (2011). Horizontal visibility graphs transformed from fractional Brownian motions:
    topological properties versus Hurst index.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.motifs(tv.hvg([4, 1, 2, 3, 0]))
    {'path': 2, 'star': 0, 'paw': 1, 'diamond': 1, 'cycle': 0, 'clique': 0}
    """
    single = plain_graph(graph, "motifs")
    oriented = orient(single.batch)
    counts = count_motifs(single.csr(), oriented, count_triangles(oriented))
    return dict(zip(MOTIFS, counts[0].tolist(), strict=True))


def count_motifs(neighbours: CsrAdjacency, oriented: Oriented, triangles: Triangles) -> Array:
    """The (graphs, 6) counts, in the order of `MOTIFS`: int64, or Python's integers if need be."""
    degrees = oriented.degrees
    counts = np.empty((len(degrees), len(MOTIFS)), np.int64)
    longest = min(math.isqrt(2 * len(oriented.targets)), degrees.shape[1]) + 1
    has_hubs = run_stoppable(
        _each_graph,
        *neighbours,
        *oriented,
        triangles.at_edges,
        triangles.at_nodes,
        np.zeros(degrees.shape[1], np.uint32),
        np.empty((longest, longest // 64 + 1), np.uint64),
        counts,
        brief=len(oriented.targets) < _BRIEF_EDGES,
    )
    if has_hubs:
        counts = counts.astype(object)
        for graph, node in np.argwhere(degrees > _HUB_DEGREE):
            counts[graph, 1] += math.comb(int(degrees[graph, node]), 3)
    return counts


@kernel
def _each_graph(
    all_starts: Array,
    all_targets: Array,
    degrees: Array,
    starts: Array,
    targets: Array,
    at_edges: Array,
    at_nodes: Ints,
    zeros: Array,
    bits: Array,
    counts: Ints,
    stop: Array,
) -> bool:
    """Count all but the stars of hubs, and say whether there are any."""
    has_hubs = False
    for graph in range(len(degrees)):
        degree, start = degrees[graph], starts[graph]
        paths = stars = paws = diamonds = cliques = 0
        for u in range(len(degree)):
            k = degree[u]
            has_hubs |= k > _HUB_DEGREE
            stars += k * (k - 1) * (k - 2) // 6 if k <= _HUB_DEGREE else 0
            paws += at_nodes[graph, u] * (k - 2)
            paths -= at_nodes[graph, u]
            clique_edges = 0
            for uv in range(start[u], start[u + 1]):
                shared = signed(at_edges[uv])
                paths += (k - 1) * (degree[targets[uv]] - 1)
                diamonds += shared * (shared - 1) // 2
                clique_edges += shared >= 2
            if clique_edges >= 3 and not stop[0]:
                cliques += _cliques_from(u, start, targets, zeros, bits)
        cycles = _count_cycles(all_starts[graph], all_targets, degree, zeros, stop)
        diamonds -= 6 * cliques
        cycles -= diamonds + 3 * cliques
        paws -= 4 * diamonds + 12 * cliques
        stars -= paws + 2 * diamonds + 4 * cliques
        paths -= 2 * paws + 4 * cycles + 6 * diamonds + 12 * cliques
        for at, count in enumerate((paths, stars, paws, diamonds, cycles, cliques)):
            counts[graph, at] = count
    return has_hubs


@step
def _cliques_from(u: int, start: Array, targets: Array, places: Array, bits: Array) -> int:
    """Cliques whose lowest node is u: triangles among its higher neighbours, 64 at a time."""
    higher = targets[start[u] : start[u + 1]]
    words = (len(higher) + 63) // 64
    for i, v in enumerate(higher):
        places[v] = i + 1
    for i, v in enumerate(higher):
        for word in range(words):
            bits[i, word] = 0
        for vw in range(start[v], start[v + 1]):
            j = signed(places[targets[vw]]) - 1
            if j >= 0:
                bits[i, j >> 6] |= np.uint64(1) << np.uint64(j & 63)
    cliques = 0
    for i, v in enumerate(higher):
        for vw in range(start[v], start[v + 1]):
            j = signed(places[targets[vw]]) - 1
            if j >= 0:
                for word in range(words):
                    cliques += count_bits(bits[i, word] & bits[j, word])  # type: ignore[call-arg]
    for v in higher:
        places[v] = 0
    return cliques


@step
def _count_cycles(start: Array, targets: Array, degree: Array, paths: Array, stop: Array) -> int:
    """Cycles of four, induced or not, each from its highest node u and the node w opposite."""
    cycles = 0
    for u in range(len(degree)):
        if degree[u] < 2 or stop[0]:
            continue
        top = standing(degree, u)
        for sign in (1, -1):  # the second round puts `paths` back to zero
            for uv in range(start[u], start[u + 1]):
                v = targets[uv]
                if standing(degree, v) < top:
                    for vw in range(start[v], start[v + 1]):
                        w = targets[vw]
                        lower = standing(degree, w) < top
                        cycles += paths[w] * (lower & (sign > 0))
                        paths[w] += sign * lower
    return cycles
