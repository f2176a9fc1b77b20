"""The ordinal network: the transitions between a channel's ordinal patterns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Ints, frozen
from tsvista._runtime.choices import Missing
from tsvista.graphs.graph import Graph
from tsvista.series.forms import as_channel
from tsvista.series.states.patterns import pattern_embedding, pattern_numbers


@dataclass(frozen=True, eq=False, repr=False)
class OrdinalGraph(Graph):
    """A graph whose nodes are the ordinal patterns that occur, in lexicographic order.

    >>> import tsvista as tv
    >>> g = tv.ordinal_network([4, 7, 9, 10, 6], dimension=3)
    >>> g.patterns.tolist(), g.visits.tolist()
    ([[0, 1, 2], [2, 0, 1]], [0, 0, 1])
    """

    patterns: Ints = field(kw_only=True)
    """(nodes, dimension): the positions of a state's values, from its lowest to its highest."""
    visits: Ints = field(kw_only=True)
    """The node of each state."""

    def _node_columns(self) -> dict[str, Any]:
        names = list(map(pattern_name, self.patterns.tolist()))
        return {
            "layer": np.full(self.n_nodes, self.series.channels[0], object),
            "pattern": np.array(names, object),
            "count": np.bincount(self.visits),
        }


def pattern_name(pattern: list[int]) -> str:
    """Such as "2|0|1"."""
    return "|".join(map(str, pattern))


def ordinal_network(
    y: Any, dimension: int = 3, time_delay: int = 1, *, missing: Missing = "error"
) -> OrdinalGraph:
    """The directed graph of the transitions from each state's ordinal pattern to the next one's.

    Parameters
    ----------
    y, dimension, time_delay, missing
        As for `tsvista.ordinal_measures`.

    Returns
    -------
    Graph
        Of kind "ordinal", with a node for each pattern that occurs. An edge's weight is its share
        of all transitions, and keeping a pattern is a loop. `patterns` has each node's pattern,
        and `visits` each state's node.

    References
    ----------
    Small (2013). Complex networks from time series: capturing dynamics.

    Examples
    --------
    >>> import tsvista as tv
    >>> g = tv.ordinal_network([1, 2, 3, 1, 2, 3], dimension=2)
    >>> g.node_table()["pattern"].tolist(), g.adjacency().toarray().tolist()
    (['0|1', '1|0'], [[0.5, 0.25], [0.25, 0.0]])
    """
    embedding, series = pattern_embedding(dimension, time_delay), as_channel(y, missing=missing)
    lags = embedding.lags(series.length)
    values = series.values[0]
    numbers, bound = pattern_numbers(values, lags)
    examples = np.full(bound, -1)
    examples[numbers] = np.arange(len(numbers))
    examples = examples[examples >= 0]
    patterns = values[examples[:, np.newaxis] + lags].argsort(kind="stable")
    order, n_nodes = np.lexsort(patterns.T[::-1]), len(examples)
    nodes = np.empty(bound, np.int64)
    nodes[numbers[examples[order]]] = np.arange(n_nodes)
    visits = nodes.take(numbers)
    cells, counts = np.unique(visits[:-1] * n_nodes + visits[1:], return_counts=True)
    edges = np.empty((len(cells), 2), np.int32)
    edges[:, 0], edges[:, 1] = np.divmod(cells, n_nodes)
    return OrdinalGraph(
        n_nodes,
        frozen(edges),
        series,
        "ordinal",
        frozen(counts / (len(visits) - 1)),
        directed=True,
        patterns=frozen(patterns[order]),
        visits=frozen(visits),
    )
