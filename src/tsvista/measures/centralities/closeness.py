"""Closeness: how near each node is to the others."""

import numpy as np

from tsvista._runtime.arrays import Floats, frozen
from tsvista._runtime.checks import check_choice
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.arcs import MODES, Mode
from tsvista.measures.accepted import is_plain, nonnegative_graph
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.distances.search import FARNESS, N_REACHED
from tsvista.measures.distances.tallies import tally_distances


def closeness(graph: Graph | MultilayerGraph, mode: Mode = "out") -> Floats:
    """For each node, the number of others that it reaches, over the sum of its distances to them.

    Parameters
    ----------
    graph
        A weight is a length.
    mode : "out", "in" or "all"
        In a directed graph, whether paths lead from the node, lead to it, or ignore direction.

    Returns
    -------
    (nodes,) array
        NaN for a node that reaches no other, and infinite if all that it reaches lie at 0.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.closeness(tv.hvg([1, 2, 3, 4])).tolist()
    [0.5, 0.75, 0.75, 0.5]
    """
    check_choice("mode", mode, MODES)
    single = nonnegative_graph(graph, "closeness")
    if not is_plain(single):
        return closeness_from(tally_distances(single, mode))
    tally = np.zeros((single.n_nodes, 4))
    mean_path_lengths(single.csr(), tally)
    return closeness_from(tally)


def closeness_from(tally: Floats) -> Floats:
    """Each node's closeness."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return frozen(tally[:, N_REACHED] / tally[:, FARNESS])
