"""Which graphs a measure that counts plain edges may be given."""

from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph, as_graph


def plain_graph(graph: Graph | MultilayerGraph, measure: str) -> Graph:
    """The graph, or all its layers as one. Weights and direction are refused, never dropped."""
    single = as_graph(graph)
    if single.directed or single.weights is not None:
        has = "is directed" if single.directed else "has weights"
        raise ValueError(
            f"{measure} counts undirected, unweighted edges, but this graph {has}; "
            "pass graph.plain() to measure its edges alone"
        )
    return single
