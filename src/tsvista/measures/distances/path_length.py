"""The exact mean path length.

Separators take nearly linear time on graphs that come apart easily, as most visibility graphs
do. They get as much work as a search of the whole graph would cost; where that is not enough,
and on small graphs, the search takes over.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.compile import kernel
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.adjacency import CsrAdjacency
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import is_plain, nonnegative_graph
from tsvista.measures.distances import elimination, separators
from tsvista.measures.distances.elimination import NO_ROOM, TOO_COSTLY, Bags, Remaining, eliminate
from tsvista.measures.distances.search import (
    FARNESS,
    N_REACHED,
    expected_steps,
    is_brief_search,
    mean_by_search,
)
from tsvista.measures.distances.separators import Ledger, Tree, Walk, mean_distance
from tsvista.measures.distances.simd import LANES
from tsvista.measures.distances.tallies import mean_of, tally_distances

_MOST_NODES_TO_SEARCH = 512
_WORK_PER_STEP_OF_SEARCH = 1.0
_LEAST_WORK_PER_NODE = 500
_ENTRIES_PER_NODE = (12, 40)
_MOST_EXTRA_ENTRIES = 10_000_000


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
    means, n_nodes = np.empty(len(graphs.starts)), graphs.starts.shape[1] - 1
    means.fill(NO_ROOM)
    if _MOST_NODES_TO_SEARCH < n_nodes < separators.MAX_NODES:
        steps = np.empty(len(means))
        expected_steps(*graphs, steps)
        budgets = steps * _WORK_PER_STEP_OF_SEARCH + n_nodes * _LEAST_WORK_PER_NODE
        least, most = (per_node * n_nodes for per_node in _ENTRIES_PER_NODE)
        for n_entries in (least, min(most, least + _MOST_EXTRA_ENTRIES)):
            _try_separators(graphs, n_entries, budgets, tally, means)
            if not (means < 0).any():
                return means
    run_stoppable(mean_by_search, *graphs, tally, means, brief=is_brief_search(graphs))
    return means


def _try_separators(
    graphs: CsrAdjacency, n_entries: int, budgets: Floats, tally: Floats | None, means: Floats
) -> None:
    """Try each graph that has lacked only room so far, and whose edges fit this much."""
    n_nodes = graphs.starts.shape[1] - 1
    n_targets = np.subtract(graphs.starts[:, -1], graphs.starts[:, 0], dtype=np.int64)
    budgets = budgets * ((means == NO_ROOM) & (n_targets <= 2 * n_entries))
    if work := budgets.sum():
        bags, left = elimination.workspace(n_nodes, n_entries)
        tree, walk = separators.workspace(left)
        ledger = None if tally is None else separators.ledger_for(walk, n_nodes)
        space = (bags, left, tree, walk, ledger)
        run_stoppable(_mean_by_separators, *graphs, *space, budgets, means, brief=work < 2**29)
        if tally is not None and ledger is not None and not means[0] < 0:
            ranks = bags.rank[:n_nodes]
            tally[:, N_REACHED], tally[:, FARNESS] = ledger.reach[ranks] - 1, ledger.credit[ranks]


@kernel
def _mean_by_separators(
    starts: Array,
    targets: Array,
    bags: Bags,
    left: Remaining,
    tree: Tree,
    walk: Walk,
    ledger: Ledger | None,
    budgets: Floats,
    means: Floats,
    stop: Array,
) -> None:
    for graph in range(len(budgets)):
        budget = int(budgets[graph])
        if budget:
            width = eliminate(starts[graph], targets, bags, left, budget, stop)
            if 0 < width <= len(walk.taken_by) - LANES:
                means[graph] = mean_distance(bags, width, tree, walk, ledger, budget, stop)
            else:
                means[graph] = NO_ROOM if width == NO_ROOM else TOO_COSTLY
