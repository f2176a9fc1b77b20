"""Which graphs a measure may be given."""

from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph, as_graph

_HEAVIEST = 1e200  # so that no sum of lengths overflows


def plain_graph(graph: Graph | MultilayerGraph, measure: str) -> Graph:
    """The graph, or all its layers as one. Weights and direction are refused, never dropped."""
    single = as_graph(graph)
    if not is_plain(single):
        has = "is directed" if single.directed else "has weights"
        raise ValueError(
            f"{measure} counts undirected, unweighted edges, but this graph {has}; "
            "pass graph.plain() to measure its edges alone"
        )
    return single


def nonnegative_graph(graph: Graph | MultilayerGraph, measure: str) -> Graph:
    """The graph, or all its layers as one, for a measure that reads lengths or strengths."""
    single = as_graph(graph)
    weights = single.weights
    if weights is None or not len(weights):
        return single
    if weights.min() < 0:
        raise ValueError(
            f"{measure} needs weights of 0 or more, but one is {weights.min():.6g}; use an "
            'absolute weight, such as weight="abs_angle" in place of weight="angle"'
        )
    if not weights.max() < _HEAVIEST:
        raise ValueError(
            f"{measure} needs weights below {_HEAVIEST:g}, but one is {weights.max():.6g}; "
            "use larger units"
        )
    return single


def is_plain(graph: Graph) -> bool:
    """Whether the graph has neither direction nor weights."""
    return not graph.directed and graph.weights is None


def timed_graph(graph: Graph | MultilayerGraph, measure: str) -> Graph:
    """A graph whose nodes are in order of time: one channel's steps, or any from elsewhere."""
    if isinstance(graph, MultilayerGraph) or (
        as_graph(graph).series.channels and (graph.n_layers > 1 or not graph.nodes_are_steps)
    ):
        raise ValueError(
            f"{measure} follows one channel through time, but got {graph!r}; "
            "pass tsvista.hvg(y), tsvista.nvg(y) or one layer, such as m.intra(0)"
        )
    return graph
