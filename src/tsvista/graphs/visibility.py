"""The visibility graph of one channel."""

from typing import Any

from tsvista._base.cleaning import Missing
from tsvista._base.series import as_channel
from tsvista.graphs.graph import Graph
from tsvista.graphs.horizontal import horizontal_edges


def hvg(y: Any, *, missing: Missing = "error") -> Graph:
    """The horizontal visibility graph: two steps are joined when all between lie below both.

    >>> import tsvista as tv
    >>> sorted(tv.hvg([3, 1, 1, 3]).edges.tolist())
    [[0, 1], [0, 3], [1, 2], [2, 3]]
    """
    series = as_channel(y, missing=missing)
    return Graph(series.length, horizontal_edges(series.values).edges, series, "hvg")
