"""The set `topology`."""

from dataclasses import dataclass

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.features.meanings import Meaning, of_graph
from tsvista.features.options import FeatureOptions
from tsvista.features.sets.base import Channels, FeatureSet, check_graph
from tsvista.graphs.options import Sight
from tsvista.measures.covers.fractality import fractal_dimensions
from tsvista.measures.covers.greedy import Coverer
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.graphlets.motif_counts import MOTIFS, count_motifs
from tsvista.measures.graphlets.triangles import count_triangles
from tsvista.measures.mixing import assortativities
from tsvista.measures.tails import tail_rates

_MEASURES = (
    "mean_degree",
    "tail_rate",
    "clustering",
    "transitivity",
    "assortativity",
    "path_length",
    "fractal_dimension",
)
_MINIMA = Meaning("share of points that lie below both their neighbours")


@dataclass(frozen=True)
class Topology(FeatureSet):
    """Clustering, motifs, fractal dimension and more of each channel's graph, always finite.

    Parameters
    ----------
    graph
        "hvg" or "nvg".
    penetrable
        How many points may block a line of sight.

    References
    ----------
    Xie and Zhou (2011).

    Examples
    --------
    >>> import tsvista as tv
    >>> float(tv.feature_vector([3, 1, 2, 4], tv.sets.Topology(graph="nvg"))["ch0__motif_clique"])
    1.0
    """

    graph: Sight = FeatureOptions.graph
    penetrable: int = FeatureOptions.penetrable

    def __post_init__(self) -> None:
        check_graph(self.graph, self.penetrable)

    def channel_measures(self) -> dict[str, Meaning]:
        names = (*_MEASURES, *(f"motif_{name}" for name in self._motifs))
        return {name: of_graph(name, self.graph, self.penetrable) for name in names} | {
            "local_minima": _MINIMA
        }

    def of_channels(self, channels: Channels) -> Floats:
        y, graphs = channels.values, channels.graphs(self.graph, self.penetrable)
        coverer = Coverer(graphs.batch, graphs.csr)
        oriented = coverer.oriented
        triangles = count_triangles(oriented)
        counts = count_motifs(graphs.csr, oriented, triangles)[:, : len(self._motifs)]
        correlations = assortativities(graphs.batch)
        minima = np.count_nonzero((y[:, 1:-1] < y[:, :-2]) & (y[:, 1:-1] < y[:, 2:]), axis=1)
        return np.column_stack(
            [
                2 * np.diff(graphs.lists.starts) / graphs.n_nodes,
                tail_rates(oriented.degrees, least_excess=0.5),
                triangles.means,
                np.where(np.isnan(correlations), 0, correlations),
                mean_path_lengths(graphs.csr),
                fractal_dimensions(coverer),
                counts.astype(float)
                / np.maximum(counts.sum(axis=1, keepdims=True), 1).astype(float),
                minima / max(graphs.n_nodes - 2, 1),
            ]
        )

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 3000, 0

    @property
    def _motifs(self) -> tuple[str, ...]:
        """The plain horizontal graph has no clique of four."""
        return MOTIFS[:-1] if (self.graph, self.penetrable) == ("hvg", 0) else MOTIFS
