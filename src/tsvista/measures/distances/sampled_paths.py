"""The mean path length estimated from a sample of sources, for graphs too large to search whole."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.checks import check_count
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index
from tsvista._runtime.seeds import Rng, as_seed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.accepted import plain_graph


class Estimate(NamedTuple):
    """An estimate, and the standard deviation that it has over samples."""

    value: float
    standard_error: float


def estimate_path_length(
    graph: Graph | MultilayerGraph, n_sources: int = 200, rng: Rng = 0
) -> Estimate:
    """Estimate `mean_path_length` from the distances of `n_sources` random nodes to all others.

    The time is that of so many searches, whatever the graph's shape.

    Parameters
    ----------
    graph
        Without weights or direction. A multilayer graph is measured as one graph.
    n_sources
        At least 2. With as many as there are nodes, the result is exact.
    rng
        The seed of the sample.

    Returns
    -------
    Estimate
        The `value` and its `standard_error`, as a named tuple.

    Examples
    --------
    >>> import tsvista as tv
    >>> value, error = tv.measures.estimate_path_length(tv.hvg(range(2999)))
    >>> abs(value - 1000) < 3 * error < 50
    True
    """
    neighbours = plain_graph(graph, "estimate_path_length").csr(by_time=True)
    values, errors = estimated_path_lengths(neighbours, n_sources, as_seed(rng))
    return Estimate(float(values[0]), float(errors[0]))


def estimated_path_lengths(
    graphs: CsrAdjacency, n_sources: int, seed: int
) -> tuple[Floats, Floats]:
    """The estimate and its standard error for each graph of a batch."""
    n_nodes = graphs.starts.shape[1] - 1
    count = min(check_count("the number of sources", n_sources, 2), n_nodes)
    sources = frozen(np.random.default_rng(seed).choice(n_nodes, count, replace=False))
    sums = np.zeros((2, len(graphs.starts), count))
    scratch = np.zeros((2, n_nodes + 1), np.uint32)
    run_stoppable(
        _search_from, *graphs, sources, *scratch, sums, brief=count * len(graphs.targets) < 2**26
    )
    distances, reached = sums
    # A ratio of two means, since sources in different parts reach different numbers of nodes.
    with np.errstate(invalid="ignore", divide="ignore"):
        values = distances.sum(axis=1) / reached.sum(axis=1)
        variance = ((distances - values[:, np.newaxis] * reached) ** 2).sum(axis=1) / (count - 1)
        return values, np.sqrt(variance * (1 / count - 1 / n_nodes)) / reached.mean(axis=1)


@kernel
def _search_from(
    starts: Array,
    targets: Array,
    sources: Ints,
    queue: Array,
    seen: Array,
    sums: Floats,
    stop: Array,
) -> None:
    for graph in range(len(starts)):
        for at in range(len(sources)):
            if stop[0]:
                return
            queue[0], seen[sources[at]] = sources[at], 1
            head, tail, distance = 0, 1, 0
            while head < tail:
                level_end, distance = tail, distance + 1
                for v in queue[head:level_end]:
                    for edge in range(starts[graph, v], starts[graph, v + 1]):
                        u = queue[as_index(tail)] = targets[edge]
                        tail += seen[u] == 0
                        seen[u] = 1
                sums[0, graph, at] += distance * (tail - level_end)
                head = level_end
            sums[1, graph, at] = tail - 1
            for v in queue[:tail]:
                seen[v] = 0
