"""The difference graph: what natural visibility sees, and horizontal visibility does not."""

from dataclasses import replace
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Ints, frozen
from tsvista._runtime.choices import Missing
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index
from tsvista.graphs.edges.horizontal import edges_of_one
from tsvista.graphs.graph import Graph
from tsvista.graphs.options import Direction, Weight
from tsvista.graphs.visibility import nvg


def difference_graph(
    y: Any,
    times: Any = None,
    directed: Direction = None,
    weight: Weight = None,
    *,
    missing: Missing = "error",
) -> Graph:
    """The natural visibility graph's edges, less those of the horizontal graph.

    Parameters
    ----------
    y, times, directed, weight, missing
        As in `nvg`.

    Returns
    -------
    Graph
        Of kind "difference". Neighbouring steps are never joined, so it is seldom connected.

    References
    ----------
    Zhu, Li and Wen (2014).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.difference_graph([1, 2, 4, 8]).edges.tolist()
    [[0, 2], [1, 3], [0, 3]]
    """
    natural = nvg(y, times, directed, weight, missing=missing)
    kept = _not_among(natural.edges, edges_of_one(natural.series.values), natural.n_nodes)
    weights = None if natural.weights is None else frozen(natural.weights.take(kept))
    edges = frozen(natural.edges.take(kept, axis=0))
    return replace(natural, edges=edges, weights=weights, kind="difference")


@kernel
def _not_among(edges: Ints, horizontal: Ints, n_nodes: int) -> Array:
    """A horizontal edge is the longest that its lower end has on that side."""
    reach = np.zeros((n_nodes, 2), np.int64)
    for edge in range(len(horizontal)):
        i, j = as_index(horizontal[edge, 0]), as_index(horizontal[edge, 1])
        span = horizontal[edge, 1] - horizontal[edge, 0]
        reach[i, 0], reach[j, 1] = max(reach[i, 0], span), max(reach[j, 1], span)
    kept, count = np.empty(len(edges), np.int64), 0
    for edge in range(len(edges)):
        i, j = min(edges[edge, 0], edges[edge, 1]), max(edges[edge, 0], edges[edge, 1])
        kept[as_index(count)] = edge
        count += (reach[as_index(i), 0] != j - i) & (reach[as_index(j), 1] != j - i)
    return kept[:count]
