"""How fast the degree distribution falls."""

import math

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.checks import check_count
from tsvista._runtime.compile import kernel
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.measures.accepted import plain_graph

TAIL_START = 5


def tail_rate(graph: Graph | MultilayerGraph, min_degree: int = TAIL_START) -> float:
    """The rate λ of P(k) ~ exp(-λk), by maximum likelihood over the degrees from `min_degree` up.

    It is NaN if no node has such a degree, and infinite if none has more than `min_degree`.
    Weights and direction are refused.

    >>> import tsvista as tv
    >>> noise = tv.simulate.white_noise(100_000, rng=0)
    >>> round(tv.measures.tail_rate(tv.hvg(noise)), 1)  # ln 1.5
    0.4
    """
    single = plain_graph(graph, "tail_rate")
    start = min(check_count("min_degree", min_degree, 0), single.n_nodes)
    return float(tail_rates(single.batch.degrees, start)[0])


def tail_rates(degrees: Array, start: int = TAIL_START, least_excess: float = 0.0) -> Floats:
    """The rate of each row. A summed excess of at least `least_excess` > 0 keeps it finite."""
    rates = np.empty(len(degrees))
    _fit_each(degrees, start, least_excess, rates)
    return rates


@kernel
def _fit_each(degrees: Array, start: int, least_excess: float, rates: Floats) -> None:
    for graph in range(len(degrees)):
        members = excess = 0
        for node in range(degrees.shape[1]):
            above = degrees[graph, node] - start
            members += above >= 0
            excess += max(above, 0)
        rates[graph] = math.log1p(members / max(excess, least_excess))
