"""Sequential motifs: the subgraphs on consecutive steps (Iacovacci and Lacasa 2016)."""

from functools import cache
from itertools import combinations

import numpy as np

from tsvista._base.arrays import Array, Ints, frozen
from tsvista._base.checks import check_choice, check_count
from tsvista._base.compile import kernel
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import as_graph
from tsvista.measures.accepted import plain_graph

_SIZES = (3, 4, 5, 6)


def sequential_motifs(graph: Graph, size: int = 4) -> dict[str, float]:
    """The share of each motif among the windows of `size` consecutive steps, from 3 to 6.

    Neighbouring steps are always joined, so a motif is named by its other edges, as in
    `"0-2 0-3"`, or is the `"path"`. Every set of edges has its entry, even one that cannot occur,
    so profiles of any two graphs line up. Weights, direction and bounded graphs are refused.

    >>> import tsvista as tv
    >>> tv.measures.sequential_motifs(tv.hvg([3, 1, 2, 4, 5, 6]), size=3)
    {'path': 0.75, '0-2': 0.25}
    """
    check_choice("size", check_count("size", size), _SIZES)
    check_one_layer(graph, "sequential_motifs")
    edges = plain_graph(graph, "sequential_motifs").edges
    if graph.kind.startswith("bounded"):
        raise ValueError("sequential_motifs needs neighbouring steps joined: set no weight bounds")
    n_windows = graph.n_nodes - size + 1
    if n_windows < 1:
        raise ValueError(f"a motif of size {size} needs as many steps, not {graph.n_nodes}")
    names, marks = _motifs(size)
    reach, counts = np.zeros(graph.n_nodes, np.uint8), np.zeros(len(names), np.int64)
    _count_windows(frozen(edges, np.int32), marks, reach, counts)
    return dict(zip(names, (counts / n_windows).tolist(), strict=True))


def check_one_layer(graph: Graph, measure: str) -> None:
    """Refuse a graph whose nodes are not the time steps of one channel."""
    if hasattr(graph, "layers") or as_graph(graph).n_layers > 1 or graph.kind == "quantile":
        raise ValueError(
            f"{measure} follows one channel through time, but got {graph!r}; "
            "pass tsvista.hvg(y), tsvista.nvg(y) or one layer, such as m.intra(0)"
        )


@cache
def _motifs(size: int) -> tuple[list[str], Ints]:
    """The motifs' names, and the bits of a motif's number for a step's place and its reach.

    Bit d of a step's reach says that it sees the step d after it.
    """
    chords = [(i, j) for i, j in combinations(range(size), 2) if j - i > 1]
    names = [
        " ".join(f"{i}-{j}" for bit, (i, j) in enumerate(chords) if number >> bit & 1) or "path"
        for number in range(1 << len(chords))
    ]
    marks = np.zeros((size, 256), np.int64)
    for bit, (i, j) in enumerate(chords):
        marks[i] |= (np.arange(256) >> (j - i) & 1) << bit
    return names, frozen(marks)


@kernel
def _count_windows(edges: Ints, marks: Ints, reach: Array, counts: Ints) -> None:
    for at in range(len(edges)):
        reach[np.uint32(edges[at, 0])] |= 1 << min(edges[at, 1] - edges[at, 0], 7)
    numbers = np.zeros(len(reach) - len(marks) + 1, np.uint16)
    for place in range(len(marks) - 2):
        mark, ahead = marks[place], reach[place:]
        for start in range(len(numbers)):
            numbers[start] |= mark[ahead[start]]
    for number in numbers:
        counts[number] += 1
