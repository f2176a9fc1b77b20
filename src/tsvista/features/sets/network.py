"""What a paper on visibility graphs tabulates for each epoch, always finite."""

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.graphs.graph import Graph
from tsvista.graphs.many.rows import RowGraphs
from tsvista.measures.accepted import nonnegative_graph
from tsvista.measures.centralities.closeness import closeness_from
from tsvista.measures.centralities.spectrum import index_complexity
from tsvista.measures.degrees import degree_entropies
from tsvista.measures.distances.efficiency import extent_from, extent_in
from tsvista.measures.distances.neighbourhoods import local_efficiency
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.distances.polygon import as_polygon
from tsvista.measures.distances.tallies import mean_of, tally_distances
from tsvista.measures.graphlets.orientation import orient
from tsvista.measures.graphlets.triangles import clustering, count_triangles
from tsvista.measures.mixing import assortativities
from tsvista.measures.partitions.louvain import communities
from tsvista.measures.partitions.modularity import modularity
from tsvista.measures.tails import power_law_slopes

MEANINGS = {
    "mean_degree": "number of points that a point sees, on average",
    "degree_sd": "variation in how many points each point sees",
    "max_degree": "number of points that the most prominent peak sees",
    "degree_entropy": "diversity in how many points each point sees",
    "power_law_exponent": "rarity of points that see many others",
    "assortativity": "tendency of prominent points to see each other",
    "transitivity": "share of points seen together that also see each other",
    "mean_strength": "total weight of a point's lines of sight, on average",
    "clustering": "tendency of the points that a point sees to see each other",
    "index_complexity": "complexity of the pattern of lines of sight",
    "path_length": "distance between two points along lines of sight, on average",
    "closeness": "nearness of a point to all others along lines of sight, on average",
    "efficiency": "ease of getting from any point to any other along lines of sight",
    "diameter": "distance between the two most remote points along lines of sight",
    "local_efficiency": "ease of getting between the points that a point sees, without it",
    "n_communities": "number of stretches that the signal falls into",
    "modularity": "separation between the stretches that the signal falls into",
}
"""The columns in order. Those before `mean_strength`, and `index_complexity`, read no weights."""


def network_features(graphs: RowGraphs, seed: int) -> Floats:
    """A row for each graph. Where a measure is undefined or infinite, its column is 0."""
    degrees = graphs.degrees
    triangles = count_triangles(orient(graphs.batch)).means
    of_each = [
        _of_graph(graph, seed, plain) for graph, plain in zip(graphs, triangles[:, 0], strict=True)
    ]
    table = np.column_stack(
        [
            2 * np.diff(graphs.lists.starts) / graphs.n_nodes,
            degrees.std(axis=1),
            degrees.max(axis=1),
            degree_entropies(degrees),
            power_law_slopes(degrees, 1),
            assortativities(graphs.batch),
            triangles[:, 1],
            of_each,
        ]
    )
    return np.where(np.isfinite(table), table, 0.0)


def _of_graph(graph: Graph, seed: int, plain_clustering: float) -> tuple[float, ...]:
    weights = nonnegative_graph(graph, "the set network").weights
    if polygon := as_polygon(graph):
        tally = np.zeros((graph.n_nodes, 4))
        path_length = mean_path_lengths(graph.csr(), tally)[0]
        extent = extent_in(*polygon, graph.n_nodes)
    else:
        tally = tally_distances(graph)
        path_length, extent = mean_of(tally), extent_from(tally)
    labels = communities(graph, seed)
    return (
        2 * (graph.n_edges if weights is None else weights.sum()) / graph.n_nodes,
        plain_clustering if weights is None else clustering(graph),
        index_complexity(graph if weights is None else graph.plain()),
        path_length,
        closeness_from(tally).mean(),
        *extent,
        local_efficiency(graph),
        labels.max() + 1,
        modularity(graph, labels),
    )
