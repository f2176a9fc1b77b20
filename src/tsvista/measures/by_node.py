"""The measures of nodes by name, for tables and pictures."""

from collections.abc import Callable

from tsvista import measures
from tsvista._runtime.arrays import Array
from tsvista.graphs.graph import Graph

_COUNTS = {"degree": "degrees", "in_degree": "in_degrees", "out_degree": "out_degrees"}
_FUNCTIONS = {"clustering": "local_clustering", "community": "communities"}


def node_measure(graph: Graph, name: str) -> Array:
    """A value for each node, with default options. The name is one of `NODE_MEASURES`."""
    if name in _COUNTS:
        return getattr(graph, _COUNTS[name])
    function: Callable[[Graph], Array] = getattr(measures, _FUNCTIONS.get(name, name))
    return function(graph)
