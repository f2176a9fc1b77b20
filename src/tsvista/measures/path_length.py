"""The exact mean path length.

Separators take nearly linear time on graphs that come apart easily, as most visibility graphs
do. They get as much work as a search of the whole graph would cost; where that is not enough,
and on small graphs, the search takes over.
"""

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.compile import kernel
from tsvista._base.work import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.neighbours import Neighbours
from tsvista.measures.accepted import plain_graph
from tsvista.measures.distances import elimination, search, separators
from tsvista.measures.distances.elimination import NO_ROOM, TOO_COSTLY, Bags, Remaining, eliminate
from tsvista.measures.distances.search import sum_by_search
from tsvista.measures.distances.separators import Tree, Walk, sum_distances
from tsvista.measures.distances.vectors import LANES

_MOST_NODES_TO_SEARCH = 512
_EDGES_PER_UNIT_OF_WORK = 20
_LEAST_WORK_PER_NODE = 500
_ENTRIES_PER_NODE = (12, 40)
_MOST_EXTRA_ENTRIES = 10_000_000


def mean_path_length(graph: Graph | MultilayerGraph) -> float:
    """The exact mean number of edges between two connected nodes; NaN if no two are connected.

    A multilayer graph is measured as one graph. Weighted and directed graphs are refused.

    >>> import tsvista as tv
    >>> tv.measures.mean_path_length(tv.hvg([1, 2, 3, 4, 5]))
    2.0
    """
    neighbours = plain_graph(graph, "mean_path_length").neighbours(by_time=True)
    return float(mean_path_lengths(neighbours)[0])


def mean_path_lengths(graphs: Neighbours) -> Floats:
    """The mean path length of each graph of a batch."""
    n_nodes = graphs.starts.shape[1] - 1
    sums = np.full((len(graphs.starts), 2), float(NO_ROOM))
    if _MOST_NODES_TO_SEARCH < n_nodes < separators.MAX_NODES:
        least, most = (per_node * n_nodes for per_node in _ENTRIES_PER_NODE)
        for n_entries in (least, min(most, least + _MOST_EXTRA_ENTRIES)):
            _try_separators(graphs, n_entries, sums)
    left = frozen((sums[:, 1] < 0).nonzero()[0])
    if len(left):
        space = search.workspace(n_nodes, graphs.most_targets)
        run_stoppable(
            sum_by_search, *graphs, left, space, sums, brief=n_nodes * len(graphs.targets) < 2**30
        )
    with np.errstate(invalid="ignore"):
        return sums[:, 0] / sums[:, 1]


def _try_separators(graphs: Neighbours, n_entries: int, sums: Floats) -> None:
    """Try each graph that has lacked only room so far, and whose edges fit this much."""
    n_targets = graphs.starts[:, -1] - graphs.starts[:, 0]
    chosen = frozen(np.flatnonzero((sums[:, 1] == NO_ROOM) & (n_targets <= 2 * n_entries)))
    if len(chosen):
        n_nodes = graphs.starts.shape[1] - 1
        budget = n_nodes * (int(n_targets.max()) // _EDGES_PER_UNIT_OF_WORK + _LEAST_WORK_PER_NODE)
        bags, left = elimination.workspace(n_nodes, n_entries)
        space = (bags, left, *separators.workspace(left))
        brief = len(chosen) * budget < 2**29
        run_stoppable(_sum_by_separators, *graphs, chosen, *space, budget, sums, brief=brief)


@kernel
def _sum_by_separators(
    starts: Array,
    targets: Array,
    graphs: Ints,
    bags: Bags,
    left: Remaining,
    tree: Tree,
    walk: Walk,
    budget: int,
    sums: Floats,
    stop: Array,
) -> None:
    for graph in graphs:
        width = eliminate(starts[graph], targets, bags, left, budget, stop)
        if not 0 < width <= len(walk.taken_by) - LANES:
            sums[graph, 1] = NO_ROOM if width == NO_ROOM else TOO_COSTLY
        else:
            sums[graph, 0], sums[graph, 1] = sum_distances(bags, width, tree, walk, budget, stop)
