"""Sequential motifs: the subgraphs on consecutive steps (Iacovacci and Lacasa 2016)."""

from functools import cache
from itertools import combinations, pairwise

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index
from tsvista.graphs.graph import Graph
from tsvista.graphs.storage.batches import EdgeLists
from tsvista.measures.accepted import plain_graph, timed_graph

_SIZES = (3, 4, 5, 6)


def sequential_motifs(graph: Graph, size: int = 4) -> dict[str, float]:
    """The share of each motif among the windows of `size` consecutive steps.

    Parameters
    ----------
    graph
        Of one channel, with each step joined to the next. Weights and direction are refused.
    size
        From 3 to 6.

    Returns
    -------
    dict
        A motif is named by its edges other than those between neighbouring steps, as in "0-2 0-3",
        or is the "path". Every set of edges has its entry, even one that cannot occur, so the
        profiles of any two graphs line up.

    References
    ----------
    Iacovacci and Lacasa (2016).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.sequential_motifs(tv.hvg([3, 1, 2, 4, 5, 6]), size=3)
    {'path': 0.75, '0-2': 0.25}
    """
    names = motif_names(size)
    edges = plain_graph(timed_graph(graph, "sequential_motifs"), "sequential_motifs").edges
    if graph.n_nodes < size:
        raise ValueError(f"a motif of size {size} needs as many steps, not {graph.n_nodes}")
    shares = _shares(frozen(edges, np.int32), graph.n_nodes, size, _motifs(size)[1], len(names))
    if not len(shares):
        raise ValueError(
            "sequential_motifs needs neighbouring steps joined, as they are in a visibility graph "
            "without weight bounds"
        )
    return dict(zip(names, shares.tolist(), strict=True))


def motif_names(size: int) -> list[str]:
    """Check the size, and name its motifs."""
    check_choice("size", check_count("size", size), _SIZES)
    return _motifs(size)[0]


def motif_shares(lists: EdgeLists, n_nodes: int, size: int) -> Floats:
    """A row of shares, in the order of `motif_names`, for each visibility graph of a batch."""
    (names, motif_of), ends = _motifs(size), pairwise(lists.starts.tolist())
    return np.array(
        [_shares(lists.edges[a:b], n_nodes, size, motif_of, len(names)) for a, b in ends]
    )


@cache
def _motifs(size: int) -> tuple[list[str], Array]:
    """The motifs' names, and the motif of each window's key.

    A key has `size - 2` bits for each of a window's first `size - 2` steps, which say whether it
    sees the step 2, 3 and so on after it.
    """
    chords = [(i, j) for i, j in combinations(range(size), 2) if j - i > 1]
    names = [
        " ".join(f"{i}-{j}" for bit, (i, j) in enumerate(chords) if number >> bit & 1) or "path"
        for number in range(1 << len(chords))
    ]
    keys, bits = np.arange(1 << (size - 2) ** 2), size - 2
    numbers = sum((keys >> (i * bits + j - i - 2) & 1) << bit for bit, (i, j) in enumerate(chords))
    return names, frozen(numbers, np.uint16)


@kernel
def _shares(edges: Ints, n_nodes: int, size: int, motif_of: Array, n_motifs: int) -> Floats:
    """Empty if a step is not joined to the next."""
    n_joined = 0
    sees, bit_of_span = np.zeros(n_nodes, np.uint8), np.zeros(size + 1, np.uint8)
    for span in range(2, size):
        bit_of_span[span] = 1 << (span - 2)
    for at in range(len(edges)):
        i, j = as_index(edges[at, 0]), as_index(edges[at, 1])
        sees[i] |= bit_of_span[min(as_index(j - i), as_index(size))]
        n_joined += j - i == 1
    if n_joined < n_nodes - 1:
        return np.empty(0)
    bits, key = size - 2, 0
    # Two rows take turns, so that a count need not wait for the last.
    counts = np.zeros((2, n_motifs), np.int64)
    for t in range(n_nodes - 2):
        key = key >> bits | sees[t] << bits * (bits - 1)
        counts[t & 1, motif_of[as_index(key)]] += t >= bits - 1
    shares = np.empty(n_motifs)
    for motif in range(n_motifs):
        shares[motif] = (counts[0, motif] + counts[1, motif]) / (n_nodes - size + 1)
    return shares
