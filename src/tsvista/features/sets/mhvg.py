"""The features of Silva, Silva, Ribeiro and Silva: 4 for each channel and 13 for each pair."""

from functools import partial

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.compile import kernel
from tsvista.features.options import FeatureOptions
from tsvista.features.sets import Channels, FeatureSet
from tsvista.graphs.adjacency import CsrAdjacency, link, link_pairs
from tsvista.graphs.multilayer import HORIZONTAL, Visibility
from tsvista.graphs.scaling import scaled
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.distances.sampled_paths import estimated_path_lengths
from tsvista.measures.layers.degrees import divergence_of_degrees, mean_ratio
from tsvista.measures.partitions.louvain import louvain_labels
from tsvista.measures.partitions.modularity import modularity_of

OF_A_GRAPH = ("mean_degree", "path_length", "n_communities", "modularity")
_BETWEEN_LAYERS = (
    "{a}__{b}__ratio_degree",
    "{b}__{a}__ratio_degree",
    *(f"{{a}}__{{b}}__{kind}_jsd" for kind in ("intra", "inter", "all")),
)


def feature_set(options: FeatureOptions, visibility: Visibility = HORIZONTAL) -> FeatureSet:
    names = OF_A_GRAPH + ("path_length_error",) * (options.path_sources is not None)
    of_a_pair = (f"{{a}}__{{b}}__{graph}_{name}" for graph in ("inter", "all") for name in names)
    return FeatureSet(
        names,
        partial(_of_channels, visibility, options),
        (*of_a_pair, *_BETWEEN_LAYERS),
        partial(_of_pairs, visibility, options),
        scales_pairs=True,
    )


def _of_channels(visibility: Visibility, options: FeatureOptions, rows: Channels) -> Floats:
    return _of_graphs(link(visibility.layer_edges(rows.values), rows.values.shape[1]), options)


def _of_pairs(
    visibility: Visibility, options: FeatureOptions, rows: Channels, pairs: Ints
) -> Floats:
    graphs = link_pairs(
        visibility.cross_edges(scaled(rows.values, options.scale, rows.origins), pairs),
        visibility.layer_edges(rows.values),
        pairs,
        rows.values.shape[1],
    )
    measured, compared = _of_graphs(graphs, options), np.empty((len(pairs), len(_BETWEEN_LAYERS)))
    _compare_layers(graphs.starts, compared)
    return np.concatenate([measured[: len(pairs)], measured[len(pairs) :], compared], axis=1)


def _of_graphs(graphs: CsrAdjacency, options: FeatureOptions) -> Floats:
    table = np.empty((len(graphs.starts), len(OF_A_GRAPH) + (options.path_sources is not None)))
    if options.path_sources is None:
        table[:, 1] = mean_path_lengths(graphs)
    else:
        table[:, 1], table[:, -1] = estimated_path_lengths(
            graphs, options.path_sources, options.rng
        )
    _describe_partitions(*graphs, louvain_labels(graphs, options.rng), table)
    return table


@kernel
def _describe_partitions(starts: Array, targets: Array, labels: Ints, table: Floats) -> None:
    for graph in range(len(table)):
        highest = 0
        for label in labels[graph]:
            highest = max(highest, label)
        table[graph, 0] = (starts[graph, -1] - starts[graph, 0]) / labels.shape[1]
        table[graph, 2] = highest + 1
        table[graph, 3] = modularity_of(starts, targets, graph, labels[graph])


@kernel
def _compare_layers(starts: Array, table: Floats) -> None:
    """Rows of `degrees` are intra, inter and all-layer, each for the first layer and the second."""
    degrees = np.empty((6, starts.shape[1] // 2), np.int64)
    for pair in range(len(table)):
        inter, both = starts[pair], starts[len(table) + pair]
        for node in range(len(inter) - 1):
            crossing, total = inter[node + 1] - inter[node], both[node + 1] - both[node]
            layer, t = node & 1, node >> 1
            degrees[layer, t] = total - crossing
            degrees[2 + layer, t], degrees[4 + layer, t] = crossing, total
        for layer in range(2):
            table[pair, layer] = mean_ratio(degrees[2 + layer], degrees[layer])
        for kind in range(3):
            table[pair, 2 + kind] = divergence_of_degrees(degrees[2 * kind], degrees[2 * kind + 1])
