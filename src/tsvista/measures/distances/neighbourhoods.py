"""Local efficiency: how near a node's neighbours are to each other without it.

Many nodes' neighbourhoods are laid side by side as one graph, whose distances are tallied in one
go. Each edge is listed at its end of lower degree, so that a hub costs its neighbours nothing.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.graph import NO_SERIES, Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.accepted import nonnegative_graph
from tsvista.measures.distances.search import HARMONIC
from tsvista.measures.distances.tallies import tally_distances
from tsvista.measures.graphlets.orientation import upward_arcs

_AT_ONCE = 1 << 13
"""Nodes; small enough for the processor's cache."""
_EDGES_AT_ONCE = 1 << 17


def local_efficiency(graph: Graph | MultilayerGraph) -> float:
    """The mean, over the nodes, of the `efficiency` of the subgraph of a node's neighbours.

    Parameters
    ----------
    graph
        A neighbour is joined in either direction. Paths among neighbours follow the direction,
        and a weight is a length.

    Returns
    -------
    float
        A node with fewer than two neighbours adds 0.

    References
    ----------
    Latora and Marchiori (2001).

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.local_efficiency(tv.hvg([3, 1, 2, 0])), 4)
    0.5833
    """
    single = nonnegative_graph(graph, "local_efficiency")
    starts, targets = (single.plain() if single.directed else single).csr()
    upward = upward_arcs(single, np.arange(single.n_edges, dtype=np.uint32))
    room = _EDGES_AT_ONCE + single.n_edges + 1
    edges, numbers = np.empty((room, 2), np.int32), np.empty(room, np.uint32)
    places = np.zeros(single.n_nodes, np.uint32)
    degrees = np.diff(starts[0]).astype(float)
    per_pair, total, first = 1 / np.maximum(degrees * (degrees - 1), 1), 0.0, 0
    while first < single.n_nodes:
        last, count = _lay_out(
            first, starts[0], targets, upward, single.batch.edges, places, edges, numbers
        )
        if count:
            weights = None if single.weights is None else single.weights.take(numbers[:count])
            n_members = int(starts[0, last] - starts[0, first])
            side_by_side = Graph(
                n_members, frozen(edges[:count]), NO_SERIES, "given", weights, single.directed
            )
            shares: Floats = per_pair[first:last].repeat(np.diff(starts[0, first : last + 1]))
            total += (tally_distances(side_by_side)[:, HARMONIC] * shares).sum()
        first = last
    return float(total / single.n_nodes)


@kernel
def _lay_out(
    first: int,
    starts: Array,
    targets: Array,
    upward: Arcs,
    given: Ints,
    places: Array,
    edges: Ints,
    numbers: Array,
) -> tuple[int, int]:
    """Write the edges among the neighbours of nodes from `first` on, and their numbers in `given`.

    Returns the next node and the count. A member's place is 0 outside its neighbourhood.
    """
    v, count, origin = first, as_index(0), starts[first]
    while v + 1 < len(starts) and count < _EDGES_AT_ONCE and starts[v] - origin < _AT_ONCE:
        for at in range(starts[v], starts[v + 1]):
            places[targets[at]] = at - origin + 1
        for at in range(starts[v], starts[v + 1]):
            u = targets[at]
            for arc in range(upward.starts[u], upward.starts[as_index(u + 1)]):
                w, number = upward.targets[arc], upward.weights[arc]
                is_turned = as_index(given[number, 0] != u)
                edges[count, is_turned] = signed(places[u]) - 1
                edges[count, as_index(1 - is_turned)] = signed(places[w]) - 1
                numbers[count], count = number, as_index(count + (places[w] != 0))
        for at in range(starts[v], starts[v + 1]):
            places[targets[at]] = 0
        v += 1
    return v, count
