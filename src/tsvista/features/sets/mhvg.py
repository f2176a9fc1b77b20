"""The features of Silva, Silva, Ribeiro and Silva: 4 for each channel and 13 for each pair."""

from functools import partial

import numpy as np

from tsvista._base.arrays import Floats, Ints
from tsvista.features.options import FeatureOptions
from tsvista.features.sets import FeatureSet, Rows
from tsvista.graphs.multilayer import HORIZONTAL, Visibility
from tsvista.graphs.neighbours import Neighbours, Part, link
from tsvista.graphs.scaling import scaled
from tsvista.measures.degrees import degree_divergences
from tsvista.measures.louvain import louvain_labels, modularities
from tsvista.measures.path_length import mean_path_lengths
from tsvista.measures.sampled_paths import estimated_path_lengths

_OF_A_GRAPH = ("mean_degree", "path_length", "n_communities", "modularity")
_BETWEEN_LAYERS = (
    "{a}__{b}__ratio_degree",
    "{b}__{a}__ratio_degree",
    *(f"{{a}}__{{b}}__{kind}_jsd" for kind in ("intra", "inter", "all")),
)


def feature_set(options: FeatureOptions, visibility: Visibility = HORIZONTAL) -> FeatureSet:
    names = _OF_A_GRAPH + ("path_length_error",) * (options.path_sources is not None)
    of_a_pair = (f"{{a}}__{{b}}__{graph}_{name}" for graph in ("inter", "all") for name in names)
    return FeatureSet(
        names,
        partial(_of_channels, visibility, options),
        (*of_a_pair, *_BETWEEN_LAYERS),
        partial(_of_pairs, visibility, options),
        scales_pairs=True,
    )


def _of_channels(visibility: Visibility, options: FeatureOptions, rows: Rows) -> Floats:
    n_rows, length = rows.values.shape
    layers = link([Part(visibility.layer_edges(rows.values), np.arange(n_rows))], length)
    return np.array(_of_graphs(layers, options)).T


def _of_pairs(visibility: Visibility, options: FeatureOptions, rows: Rows, pairs: Ints) -> Floats:
    length = rows.values.shape[1]
    own = visibility.layer_edges(rows.values)
    edges = visibility.cross_edges(scaled(rows.values, options.scale, rows.origins), pairs)
    cross = Part(edges, np.arange(len(pairs)))
    inter = link([cross], length, 2)
    columns, inter_degrees = _of_graphs(inter, options), _degrees_by_layer(inter)
    both = link([Part(own, pairs[:, 0]), Part(own, pairs[:, 1], length), cross], length, 2)
    del own, edges, cross, inter  # the measures need their memory on long series
    columns += _of_graphs(both, options)
    all_degrees = _degrees_by_layer(both)
    intra_degrees = all_degrees - inter_degrees
    columns += list((inter_degrees / intra_degrees).mean(axis=2).T)
    degrees = np.concatenate([intra_degrees, inter_degrees, all_degrees])
    columns += list(degree_divergences(degrees).reshape(3, -1))
    return np.array(columns).T


def _of_graphs(graphs: Neighbours, options: FeatureOptions) -> list[Floats]:
    if options.path_sources is None:
        paths = [mean_path_lengths(graphs)]
    else:
        paths = list(estimated_path_lengths(graphs, options.path_sources, options.rng))
    labels = louvain_labels(graphs, options.rng)
    mean_degrees = (graphs.starts[:, -1] - graphs.starts[:, 0]) / labels.shape[1]
    return [
        mean_degrees,
        paths[0],
        labels.max(axis=1) + 1.0,
        modularities(graphs, labels),
        *paths[1:],
    ]


def _degrees_by_layer(graphs: Neighbours) -> Ints:
    by_time = graphs.degrees.reshape(len(graphs.starts), -1, 2)
    return np.ascontiguousarray(by_time.transpose(0, 2, 1))
