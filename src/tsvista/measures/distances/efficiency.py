"""Efficiency and diameter: the mean inverse distance, and the longest."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import nonnegative_graph
from tsvista.measures.distances.histogram import pairs_by_distance
from tsvista.measures.distances.polygon import Piece, Polygon, as_polygon
from tsvista.measures.distances.search import ECCENTRICITY, HARMONIC
from tsvista.measures.distances.tallies import tally_distances


class Extent(NamedTuple):
    """What needs every distance, and not only their sums."""

    efficiency: float
    diameter: float


def efficiency(graph: Graph | MultilayerGraph) -> float:
    """The global efficiency: the mean of 1 / distance over all pairs of nodes.

    Parameters
    ----------
    graph
        Paths follow the direction, and a weight is a length.

    Returns
    -------
    float
        A pair that is not connected, or that lies at distance 0, adds 0. So does a single node.

    References
    ----------
    Latora and Marchiori (2001).

    Examples
    --------
    >>> import tsvista as tv
    >>> round(tv.measures.efficiency(tv.hvg([1, 2, 3])), 4)
    0.8333
    """
    return _extent(nonnegative_graph(graph, "efficiency")).efficiency


def diameter(graph: Graph | MultilayerGraph) -> float:
    """The longest distance from a node to one that it reaches.

    Parameters
    ----------
    graph
        Paths follow the direction, and a weight is a length.

    Returns
    -------
    float
        0 without edges.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.diameter(tv.hvg([1, 2, 3, 4]))
    3.0
    """
    return _extent(nonnegative_graph(graph, "diameter")).diameter


def _extent(graph: Graph) -> Extent:
    polygon = as_polygon(graph)
    return extent_in(*polygon, graph.n_nodes) if polygon else extent_from(tally_distances(graph))


def extent_in(polygon: Polygon, piece: Piece, n_nodes: int) -> Extent:
    """Both measures of a polygon."""
    n_pairs = pairs_by_distance(polygon, piece, n_nodes)
    distances = np.flatnonzero(n_pairs)
    return Extent(
        float((n_pairs[distances] / distances).sum() / n_pairs.sum()), float(distances[-1])
    )


def extent_from(tally: Floats) -> Extent:
    """Both measures, from a full tally."""
    n_pairs = max(len(tally) * (len(tally) - 1), 1)
    return Extent(float(tally[:, HARMONIC].sum() / n_pairs), float(tally[:, ECCENTRICITY].max()))
