"""What a paper on visibility graphs tabulates for each epoch, always finite."""

from dataclasses import dataclass

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.features.meanings import Meaning, of_graph
from tsvista.features.options import FeatureOptions
from tsvista.features.sets.base import Channels, FeatureSet, check_graph
from tsvista.graphs.graph import Graph
from tsvista.graphs.many.rows import RowGraphs
from tsvista.graphs.options import Sight, Weight
from tsvista.graphs.weights import check_weighing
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

_UNWEIGHTED = (
    "mean_degree",
    "degree_sd",
    "max_degree",
    "degree_entropy",
    "power_law_exponent",
    "assortativity",
    "transitivity",
)
_MEASURES = (
    *_UNWEIGHTED,
    "mean_strength",
    "clustering",
    "index_complexity",
    "path_length",
    "closeness",
    "efficiency",
    "diameter",
    "local_efficiency",
    "n_communities",
    "modularity",
)


@dataclass(frozen=True)
class Network(FeatureSet):
    """What a paper on visibility graphs tabulates for each epoch. An undefined measure is 0.

    Parameters
    ----------
    graph
        "hvg" or "nvg".
    weight
        As for `tsvista.nvg`. It must give no negative weights.
    penetrable
        How many points may block a line of sight.

    Examples
    --------
    >>> import tsvista as tv
    >>> weighted = tv.sets.Network(graph="nvg", weight="h_distance")
    >>> float(tv.feature_vector([3, 1, 2], weighted)["ch0__diameter"])
    2.0
    """

    graph: Sight = FeatureOptions.graph
    weight: Weight = None
    penetrable: int = FeatureOptions.penetrable

    def __post_init__(self) -> None:
        check_graph(self.graph, self.penetrable)
        check_weighing(None, self.weight, None, None)

    def channel_measures(self) -> dict[str, Meaning]:
        weights = dict.fromkeys((*_UNWEIGHTED, "index_complexity"))
        return {
            name: of_graph(name, self.graph, self.penetrable, weights.get(name, self.weight))
            for name in _MEASURES
        }

    def of_channels(self, channels: Channels) -> Floats:
        return network_features(
            channels.graphs(self.graph, self.penetrable, self.weight), channels.seed
        )

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return (1500 if (self.graph, self.weight) == ("hvg", None) else 10_000), 0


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
