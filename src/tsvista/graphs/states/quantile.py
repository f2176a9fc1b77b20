"""The quantile graph: the transitions between a channel's quantile bins."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Ints, frozen
from tsvista._runtime.choices import Missing
from tsvista.graphs.graph import Graph
from tsvista.series.forms import as_channel
from tsvista.series.values.bins import (
    bin_edges,
    binned,
    check_bins,
    transition_counts,
    transition_matrix,
)


@dataclass(frozen=True, eq=False, repr=False)
class QuantileGraph(Graph):
    """A graph whose nodes are bins of values, from the lowest up.

    >>> import tsvista as tv
    >>> tv.quantile_graph([1, 2, 8, 9, 1], n_bins=2).bins.tolist()
    [0, 0, 1, 1, 0]
    """

    bins: Ints = field(kw_only=True)
    """The node that each time step falls in."""

    @property
    def nodes_are_steps(self) -> bool:
        return False

    def _node_columns(self) -> dict[str, Any]:
        values = self.series.levels[0]
        low, high = np.full((2, self.n_nodes), np.nan)
        np.fmin.at(low, self.bins, values)
        np.fmax.at(high, self.bins, values)
        return {
            "layer": np.full(self.n_nodes, self.series.channels[0], object),
            "count": np.bincount(self.bins, minlength=self.n_nodes),
            "low": low,
            "high": high,
        }


def quantile_graph(y: Any, n_bins: int = 8, *, missing: Missing = "error") -> QuantileGraph:
    """The directed graph whose weight from bin p to bin q is the share of p's steps that go to q.

    This is the transition matrix of `tsvista.mtf`. Staying in a bin is a loop, and a bin that ties
    leave empty is a node without edges.

    Parameters
    ----------
    y, missing
        As for `nvg`.
    n_bins
        The number of quantile bins, up to 4,096. A value on an edge goes to the lower one.

    Returns
    -------
    Graph
        Of kind "quantile", with a node for each bin from the lowest up. Its `bins` has the node of
        each time step.

    References
    ----------
    Campanharo, Sirer, Malmgren, Ramos and Amaral (2011). Duality between time series and networks.

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.quantile_graph([1, 2, 8, 9, 1], n_bins=2).adjacency().toarray().tolist()
    [[0.5, 0.5], [0.5, 0.5]]
    """
    n_bins = check_bins(n_bins)
    series = as_channel(y, missing=missing)
    bins = binned(series.values, bin_edges(series.values, n_bins))
    shares = transition_matrix(transition_counts(bins, n_bins))[0]
    edges, weights = frozen(np.argwhere(shares), np.int32), frozen(shares[shares > 0])
    return QuantileGraph(n_bins, edges, series, "quantile", weights, True, bins=frozen(bins[0]))
