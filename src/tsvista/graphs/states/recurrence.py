"""The recurrence network: a node for each state of a series, and an edge where two recur."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.choices import Metric, Missing
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import count_bits, lowest_bit
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.edges.growing import MAX_EDGES, allocate_edges, check_edge_count
from tsvista.graphs.graph import Graph
from tsvista.series.forms import as_channel
from tsvista.series.states.distances import WORD, Space, key_limit
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.matrices import (
    Shape,
    first_word,
    keep_recurrent,
    matrices_of,
    open_row,
    word_count,
)
from tsvista.series.states.radii import least_rate, radii_of
from tsvista.series.states.rules import Threshold, check_threshold


@dataclass(frozen=True, eq=False, repr=False)
class RecurrenceGraph(Graph):
    """A graph whose node t is the state that starts at step t. `series` ends at the last such step.

    >>> import tsvista as tv
    >>> tv.recurrence_network([0, 1, 8], threshold="distance", percentage=25).threshold
    2.0
    """

    threshold: float = field(kw_only=True)
    """The distance below which states are joined."""


def recurrence_network(
    y: Any,
    dimension: int | float = 1,
    time_delay: int | float = 1,
    threshold: Threshold = "point",
    percentage: float = 5,
    metric: Metric = "euclidean",
    *,
    standardize: bool = False,
    missing: Missing = "error",
) -> RecurrenceGraph:
    """The undirected graph whose adjacency matrix is the recurrence plot without its diagonal.

    Parameters
    ----------
    y, dimension, time_delay, threshold, percentage, metric, standardize, missing
        As for `tsvista.rqa`.

    Returns
    -------
    Graph
        Of kind "recurrence". Node t is the state that starts at step t, and has that step's time
        and value. Its `threshold` is the distance that was used.

    References
    ----------
    Marwan, Romano, Thiel and Kurths (2007). Recurrence plots for the analysis of complex systems.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.recurrence_network([1, 5, 1, 5, 1], dimension=2, threshold=0.5).edges.tolist()
    [[0, 2], [1, 3]]
    """
    check_threshold(threshold, percentage)
    series = as_channel(y, missing=missing)
    matrix = matrices_of(series.values, None, Embedding(dimension, time_delay), metric, standardize)
    n_nodes = matrix.shape.n_rows
    n_pairs = n_nodes * (n_nodes - 1) // 2
    reason = (
        f"too many pairs of its {n_nodes:,} states recur. Use a shorter series or, unless the "
        f"states are equal, a lower {'percentage' if isinstance(threshold, str) else 'threshold'}. "
        "tsvista.rqa needs no graph"
    )
    if n_pairs > MAX_EDGES:
        check_edge_count(int(least_rate(matrix, threshold, percentage) * n_pairs), reason)
    radius = radii_of(matrix, threshold, percentage)[0]
    arguments = matrix.xs[0], matrix.space, matrix.shape, radius, MAX_EDGES
    no_room = allocate_edges(0, reason)
    n_edges = run_stoppable(_list_edges, *arguments, no_room, brief=matrix.are_brief)
    check_edge_count(n_edges, reason)
    edges = allocate_edges(n_edges, reason)
    run_stoppable(_list_edges, *arguments, edges, brief=matrix.are_brief)
    starts = series if n_nodes == series.length else series.at(slice(n_nodes))
    distance = float(radius) * float(matrix.units[0])
    return RecurrenceGraph(n_nodes, frozen(edges), starts, "recurrence", threshold=distance)


@kernel
def _list_edges(
    x: Floats, space: Space, shape: Shape, radius: float, most: int, edges: Ints, stop: Array
) -> int:
    """Count the edges until there are over `most`, and list them if `edges` is not empty."""
    row, limit, count = np.empty(word_count(shape), np.int64), key_limit(radius, space), 0
    for i in range(shape.n_rows):
        if stop[0] or count > most:
            break
        open_row(row, i, shape)
        keep_recurrent(row, x, i, x, space, shape, limit)
        for word in range(first_word(i, shape), len(row)):
            cells = row[word]
            while cells and len(edges):
                edges[count, 0], edges[count, 1] = i, word * WORD + lowest_bit(cells)
                cells, count = cells & cells - 1, count + 1
            count += count_bits(cells)
    return count
