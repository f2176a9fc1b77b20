"""Covering a graph with as few boxes as possible."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Ints, frozen
from tsvista._runtime.checks import check_choice, check_count
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import plain_graph
from tsvista.measures.covers.annealing import anneal
from tsvista.measures.covers.greedy import Coverer

Method: TypeAlias = Literal["greedy", "annealing"]


@dataclass(frozen=True, eq=False)
class BoxCover:
    """A partition of the nodes in which any two in a box are at most `size` edges apart.

    >>> import tsvista as tv
    >>> tv.measures.box_cover(tv.hvg(range(6)), 1).labels.tolist()
    [2, 2, 1, 1, 0, 0]
    """

    size: int
    n_boxes: int
    lower_bound: int
    """No cover has fewer boxes. Where it equals `n_boxes`, this one is proven minimal."""
    labels: Ints = field(repr=False)
    """Each node's box, from 0 to `n_boxes - 1`."""


def box_cover(
    graph: Graph | MultilayerGraph, size: int, method: Method = "greedy", *, rng: Any = 0
) -> BoxCover:
    """Cover the nodes with few boxes, any two in a box being at most `size` apart in the graph.

    Parameters
    ----------
    graph
        Weights and direction are refused.
    size
        In edges.
    method
        "greedy" works from the far ends of the graph inwards, and is minimal for an odd size on a
        horizontal visibility graph without ties. "annealing" is the paper's, and far slower.
    rng
        The seed of annealing.

    Returns
    -------
    BoxCover
        `labels` has each node's box, and `n_boxes` their number. No cover has fewer than
        `lower_bound`, so where the two are equal this one is proven minimal.

    References
    ----------
    Xie and Zhou (2011). Horizontal visibility graphs transformed from fractional Brownian motions:
    topological properties versus Hurst index.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.box_cover(tv.hvg(range(100)), 3)
    BoxCover(size=3, n_boxes=25, lower_bound=25)
    """
    size = check_count("size", size, 0)
    return cover_with(coverer_of(graph, "box_cover", method), size, method, rng)


def coverer_of(graph: Graph | MultilayerGraph, measure: str, method: Method) -> Coverer:
    """Check the graph and the method, and do the work that no size changes."""
    check_choice("method", method, ("greedy", "annealing"))
    single = plain_graph(graph, measure)
    return Coverer(single.batch, single.csr())


def cover_with(coverer: Coverer, size: int, method: Method, rng: Any) -> BoxCover:
    """One cover of the coverer's only graph."""
    annealed = anneal(coverer.neighbours, size, rng) if method == "annealing" else None
    labels, counts, bounds = coverer.cover(size)
    if annealed is not None:
        return BoxCover(size, int(annealed.max()) + 1, int(bounds[0]), frozen(annealed, np.int32))
    return BoxCover(size, int(counts[0]), int(bounds[0]), frozen(labels[0]))
