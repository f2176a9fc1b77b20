"""Betweenness: how much of the traffic on shortest paths passes each node."""

from tsvista._runtime.arrays import Floats, frozen
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import nonnegative_graph
from tsvista.measures.centralities.brandes import traffic_by_sweeps
from tsvista.measures.centralities.crossings import traffic_in_polygon
from tsvista.measures.distances.polygon import as_polygon


def betweenness(graph: Graph | MultilayerGraph) -> Floats:
    """For each node, the shares of other pairs' shortest paths that pass it, summed.

    It is exact however many paths there are. A horizontal visibility graph takes about T log T
    steps, and any other graph its nodes times its edges.

    Parameters
    ----------
    graph
        Paths follow the direction, and pairs are then ordered. A weight is a length. Lengths
        within 1e-10 of each other are equal, and of equally short paths only those with the
        fewest edges of length 0 count.

    Returns
    -------
    (nodes,) array
        Not normalised, as in igraph.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.betweenness(tv.hvg([3, 1, 1, 3, 0])).tolist()
    [1.0, 0.5, 1.0, 3.5, 0.0]
    """
    single = nonnegative_graph(graph, "betweenness")
    if polygon := as_polygon(single):
        return frozen(traffic_in_polygon(*polygon, single.n_nodes))
    return frozen(traffic_by_sweeps(single) / (1 if single.directed else 2))
