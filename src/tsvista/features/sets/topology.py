"""The measures of Xie and Zhou on each channel's horizontal visibility graph, always finite."""

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.features.options import FeatureOptions
from tsvista.features.sets import Channels, FeatureSet
from tsvista.graphs.adjacency import link
from tsvista.graphs.batches import with_degrees
from tsvista.graphs.edges.horizontal import horizontal_edges
from tsvista.measures.covers.fractality import fractal_dimensions
from tsvista.measures.covers.greedy import Coverer
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.graphlets.motif_counts import MOTIFS, count_motifs
from tsvista.measures.graphlets.triangles import count_triangles
from tsvista.measures.mixing import assortativities
from tsvista.measures.tails import tail_rates

_POSSIBLE_MOTIFS = MOTIFS[:-1]  # these graphs have no clique of four
_COLUMNS = (
    "mean_degree",
    "tail_rate",
    "clustering",
    "transitivity",
    "assortativity",
    "path_length",
    "fractal_dimension",
    *(f"motif_{name}" for name in _POSSIBLE_MOTIFS),
    "local_minima",
)


def feature_set(options: FeatureOptions) -> FeatureSet:
    return FeatureSet(_COLUMNS, _of_channels)


def _of_channels(rows: Channels) -> Floats:
    y = rows.values
    length = y.shape[1]
    lists = horizontal_edges(y)
    batch, neighbours = with_degrees(lists, length), link(lists, length)
    coverer = Coverer(batch, neighbours)
    oriented = coverer.oriented
    triangles = count_triangles(oriented)
    counts = count_motifs(neighbours, oriented, triangles)[:, : len(_POSSIBLE_MOTIFS)]
    correlations = assortativities(batch)
    minima = np.count_nonzero((y[:, 1:-1] < y[:, :-2]) & (y[:, 1:-1] < y[:, 2:]), axis=1)
    return np.column_stack(
        [
            2 * np.diff(lists.starts) / length,
            tail_rates(oriented.degrees, least_excess=0.5),
            triangles.means,
            np.where(np.isnan(correlations), 0, correlations),
            mean_path_lengths(neighbours),
            fractal_dimensions(coverer),
            counts.astype(float) / np.maximum(counts.sum(axis=1, keepdims=True), 1).astype(float),
            minima / max(length - 2, 1),
        ]
    )
