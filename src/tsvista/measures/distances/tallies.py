"""Each node's distances to all others, summed up, in any graph."""

import math

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.storage.arcs import Mode
from tsvista.measures.accepted import is_plain
from tsvista.measures.distances.relaxation import is_brief_sweep, sweep_for, tally_by_sweeps
from tsvista.measures.distances.search import FARNESS, N_REACHED, means_by_search


def tally_distances(graph: Graph, mode: Mode = "out") -> Floats:
    """A row for each node, with the columns that `search` names."""
    tally = np.zeros((graph.n_nodes, 4))
    if is_plain(graph):
        means_by_search(graph.csr(), tally)
    else:
        arcs = graph.arcs(mode)
        run_stoppable(tally_by_sweeps, arcs, sweep_for(arcs), tally, brief=is_brief_sweep(arcs))
    return tally


def mean_of(tally: Floats) -> float:
    """The mean distance of the connected pairs, or NaN."""
    n_pairs = tally[:, N_REACHED].sum()
    return float(tally[:, FARNESS].sum() / n_pairs) if n_pairs else math.nan
