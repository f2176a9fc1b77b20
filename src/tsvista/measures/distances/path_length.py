"""The exact mean path length.

One pass gives that of a horizontal visibility graph. Separators take nearly linear time on other
graphs that come apart easily, as most visibility graphs do. They get as much work as a search of
the whole graph would cost; where that is not enough, and on small graphs, the search takes over.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.accepted import is_plain, nonnegative_graph
from tsvista.measures.distances.elimination import NO_ROOM, TOO_COSTLY, tree_of_fronts
from tsvista.measures.distances.fronts import fill_matrices
from tsvista.measures.distances.outerplanar import fill_if_outerplanar
from tsvista.measures.distances.search import FARNESS, N_REACHED, expected_steps, means_by_search
from tsvista.measures.distances.separators import expected_work, ledger_for, mean_distance, walk_for
from tsvista.measures.distances.simd import aligned
from tsvista.measures.distances.tallies import mean_of, tally_distances

_MOST_NODES_TO_SEARCH = 512
_MOST_NODES_TO_SEPARATE = 2**28
_LEAST_STEPS_PER_NODE = 300
"""A search of fewer is faster than separators are even on an easy graph."""
_PATIENCE = 1.2
_USUAL_ENTRIES_PER_NODE = 24
_ROOM_PER_NODE, _EXTRA_ROOM = 64, 2**26
"""The most cells in each of the separators' large arrays."""


def mean_path_length(graph: Graph | MultilayerGraph) -> float:
    """The exact mean distance from a node to another that it reaches.

    Parameters
    ----------
    graph
        Paths follow the direction, and a weight is a length. A multilayer graph is measured as
        one graph.

    Returns
    -------
    float
        NaN if no two nodes are connected.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.mean_path_length(tv.hvg([1, 2, 3, 4, 5]))
    2.0
    >>> tv.measures.mean_path_length(tv.hvg([1, 2, 4], weight="abs_v_distance"))
    2.0
    """
    single = nonnegative_graph(graph, "mean_path_length")
    if is_plain(single):
        return float(mean_path_lengths(single.csr(by_time=True))[0])
    return mean_of(tally_distances(single))


def mean_path_lengths(graphs: CsrAdjacency, tally: Floats | None = None) -> Floats:
    """The mean path length of each graph of a batch.

    For a batch of one, `N_REACHED` and `FARNESS` can be written to a `tally` of zeros.
    """
    means, n_nodes = np.full(len(graphs.starts), -1.0), graphs.starts.shape[1] - 1
    if tally is None:
        fill_if_outerplanar(*graphs, means)
    if _MOST_NODES_TO_SEARCH < n_nodes < _MOST_NODES_TO_SEPARATE and (means < 0).any():
        steps, is_small = expected_steps(graphs), n_nodes * graphs.most_targets() < 2**32
        for at in np.flatnonzero((means < 0) & (steps > _LEAST_STEPS_PER_NODE * n_nodes)):
            budget = int(steps[at] * _PATIENCE)
            given = (graphs.starts[at], graphs.targets, tally, budget)
            means[at] = run_stoppable(_mean_by_separators, *given, brief=is_small or budget < 2**29)
    if (is_left := means < 0).any():
        means[is_left] = means_by_search(graphs.chosen(is_left), tally)
    return means


def take_all_for_large() -> None:
    """Try separators on every graph, in a process that rehearses on tiny ones."""
    global _MOST_NODES_TO_SEARCH, _LEAST_STEPS_PER_NODE, _PATIENCE
    _MOST_NODES_TO_SEARCH, _LEAST_STEPS_PER_NODE, _PATIENCE = 0, 0, 1e6


def _mean_by_separators(
    starts: Array, targets: Array, tally: Floats | None, budget: int, stop: Array
) -> float:
    """The mean of one graph, or `NO_ROOM` or `TOO_COSTLY`. The budget counts steps of a search."""
    n = len(starts) - 1
    room = min(_ROOM_PER_NODE * n + _EXTRA_ROOM, 2**32 - 1 - n)
    tree = tree_of_fronts(starts, targets, min(_USUAL_ENTRIES_PER_NODE * n, room), budget, stop)
    if tree == NO_ROOM:
        tree = tree_of_fronts(starts, targets, min(n * n // 2, room), budget, stop)
    if isinstance(tree, int):
        return tree
    fronts, n_cells = tree.fronts, int(tree.fronts["n_members"] @ tree.fronts["width"])
    if n_cells > 4 * room:
        return NO_ROOM
    if expected_work(fronts) > budget:
        return TOO_COSTLY
    for kind in (np.uint16, np.uint32):  # the narrow kind is faster, and mostly enough
        members, top = tree.members.copy(), int(np.iinfo(kind).max)
        lanes, matrices = np.empty(n, np.uint32), aligned(n_cells, kind)
        longest = fill_matrices(starts, targets, fronts, members, lanes, matrices, top // 2, stop)
        if stop[0] or 3 * longest <= min(top, top**2 // n):
            break
    walk, ledger = walk_for(fronts, n, room, kind), None if tally is None else ledger_for(n)
    mean = mean_distance(fronts, members, matrices, walk, ledger, 2 * budget, stop)
    if tally is not None and ledger is not None and not mean < 0:
        tally[:, N_REACHED], tally[:, FARNESS] = ledger.reach - 1, ledger.credit
    return mean
