"""How fast the degree distribution falls."""

import math
from typing import Literal

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.kernels.compile import kernel
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph, as_graph
from tsvista.measures.accepted import plain_graph
from tsvista.measures.degrees import nodes_by_degree

TAIL_START = 5


def tail_rate(graph: Graph | MultilayerGraph, min_degree: int = TAIL_START) -> float:
    """The rate λ of P(k) ~ exp(-λk), by maximum likelihood.

    Parameters
    ----------
    graph
        Weights and direction are refused.
    min_degree
        Where the tail starts.

    Returns
    -------
    float
        NaN if no node reaches `min_degree`, and infinite if none passes it.

    References
    ----------
    Xie and Zhou (2011). Horizontal visibility graphs transformed from fractional Brownian motions:
    topological properties versus Hurst index.

    Examples
    --------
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


def power_law_exponent(
    graph: Graph | MultilayerGraph,
    method: Literal["least_squares", "likelihood"] = "least_squares",
    min_degree: int | None = None,
) -> float:
    """The exponent γ of P(k) ~ k^-γ, also called the power of scale-freeness.

    Parameters
    ----------
    graph
        Degrees count edges, whatever their weight or direction.
    method : "least_squares" or "likelihood"
        The slope of log P(k) against log(1 / k) over the degrees that occur, as in the papers
        on EEG; or the maximum-likelihood estimate of the discrete law.
    min_degree
        Where the law starts; by default at the least degree above 0. The likelihood is very
        sensitive to it: choose it beyond the distribution's peak.

    Returns
    -------
    float
        NaN unless two degrees occur from `min_degree` up.

    References
    ----------
    Ahmadlou, Adeli and Adeli.

    Examples
    --------
    >>> import tsvista as tv
    >>> star = tv.Graph.from_edges([(0, 1), (0, 2), (0, 3)], 4)
    >>> round(tv.measures.power_law_exponent(star), 6)  # a third as many have thrice the degree
    1.0
    """
    check_choice("method", method, ("least_squares", "likelihood"))
    degrees = as_graph(graph).batch.degrees
    start = 1 if min_degree is None else min(check_count("min_degree", min_degree), 2**62)
    if method == "least_squares":
        return float(power_law_slopes(degrees, start)[0])
    counts = nodes_by_degree(degrees[0])
    occurring = start + np.flatnonzero(counts[start:])
    if len(occurring) < 2:
        return math.nan
    start = int(occurring[0]) if min_degree is None else start
    mean_log = (counts[occurring] * np.log(occurring / start)).sum() / counts[occurring].sum()
    return _likeliest_exponent(start, mean_log)


@kernel
def power_law_slopes(degrees: Ints, start: int) -> Floats:
    """The least-squares exponent of each row."""
    slopes = np.empty(len(degrees))
    for graph in range(len(degrees)):
        counts = nodes_by_degree(degrees[graph])
        n_points = mean_x = mean_y = squares = products = 0.0
        for k in range(start, len(counts)):
            if counts[k]:  # Welford's updates, in which no digits cancel
                x, y, n_points = -math.log(k), math.log(counts[k]), n_points + 1
                lead = x - mean_x
                mean_x, mean_y = mean_x + lead / n_points, mean_y + (y - mean_y) / n_points
                squares, products = squares + lead * (x - mean_x), products + lead * (y - mean_y)
        slopes[graph] = products / squares
    return slopes


def _likeliest_exponent(start: int, mean_log: float) -> float:
    """`mean_log` is that of k / start. The answer is below the continuous law's estimate."""
    from scipy.optimize import minimize_scalar
    from scipy.special import zeta

    def surprise(exponent: float) -> float:
        if exponent * math.log(start) < 600:
            return math.log(zeta(exponent, start) * start**exponent) + exponent * mean_log
        steep = (1 + np.arange(start) / start) ** -exponent  # zeta underflows; the sum is short
        return math.log(steep.sum()) + exponent * mean_log

    highest = 2 + min(1 / mean_log, 100.0 * start)
    return float(minimize_scalar(surprise, bounds=(1, highest), options={"xatol": 1e-9}).x)
