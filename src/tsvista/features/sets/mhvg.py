"""The features of Silva, Silva, Ribeiro and Silva: 4 for each channel and 13 for each pair."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import SCALES, Scale
from tsvista._runtime.compile import kernel
from tsvista.features.meanings import Meaning, in_graph, of_graph
from tsvista.features.options import FeatureOptions
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.graphs.adjacency import CsrAdjacency, link_pairs
from tsvista.graphs.edges.horizontal import cross_horizontal_edges
from tsvista.graphs.edges.natural import cross_natural_edges
from tsvista.graphs.scaling import scaled
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.distances.sampled_paths import estimated_path_lengths
from tsvista.measures.layers.degrees import divergence_of_degrees, mean_ratio
from tsvista.measures.partitions.louvain import louvain_labels
from tsvista.measures.partitions.modularity import modularity_of

_OF_A_GRAPH = ("mean_degree", "path_length", "n_communities", "modularity")
_EDGES = {
    "intra": "within each channel",
    "inter": "from one channel to the other",
    "all": "within and between the two channels",
}
_RATIO = "number of points that a point sees in the other channel, for each in its own"
_N_COMPARISONS = 5


@dataclass(frozen=True)
class Mhvg(FeatureSet):
    """The features of the multilayer horizontal visibility graph: 4 a channel, and 13 a pair.

    Parameters
    ----------
    scale
        How channels are made comparable for cross edges: "minmax" as in the paper, "rank", which
        one outlier cannot move, or None for raw values.
    path_sources
        Estimate each path length from so many nodes, and add its standard error.

    References
    ----------
    Silva, Silva, Ribeiro and Silva. Multilayer horizontal visibility graphs for multivariate time
    series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> len(tv.feature_vector([[3, 1, 2, 4], [1, 0, 3, 2]], tv.sets.Mhvg(scale="rank")))
    21
    """

    _graph: ClassVar[str] = "hvg"

    scale: Scale = FeatureOptions.scale
    path_sources: int | None = None

    def __post_init__(self) -> None:
        check_choice("scale", self.scale, (*SCALES, None))
        if self.path_sources is not None:
            check_count("path_sources", self.path_sources, 2)

    @property
    def scales_by_range(self) -> bool:
        return self.scale == "minmax"

    def channel_measures(self) -> dict[str, Meaning]:
        found = {name: of_graph(name, self._graph) for name in _OF_A_GRAPH}
        for name in ("path_length", "path_length_error") * (self.path_sources is not None):
            found[name] = of_graph(name, self._graph)._replace(variant=str(self.path_sources))
        return found

    def pair_measures(self) -> dict[str, Meaning]:
        own = self.channel_measures()
        texts = {
            f"{edges}_{name}": f"{own[name].text}, {_EDGES[edges]}"
            for edges in ("inter", "all")
            for name in own
        }
        texts["ratio_degree"] = _RATIO + in_graph(self._graph)
        for edges, words in _EDGES.items():
            text = f"difference between the channels in how many points are seen {words}"
            texts[f"{edges}_jsd"] = text + in_graph(self._graph)
        return {
            name: Meaning(
                text, swap="both" if name == "ratio_degree" else "equal", variant=repr(self)
            )
            for name, text in texts.items()
        }

    def of_channels(self, channels: Channels) -> Floats:
        return self._of_graphs(channels.graphs(self._graph).csr, channels.seed)

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        rows = scaled(channels.values, self.scale, channels.offsets)
        if self._graph == "hvg":
            cross = cross_horizontal_edges(rows, pairs)
        else:
            cross = cross_natural_edges(rows, pairs, channels.times)
        graphs = link_pairs(
            cross, channels.graphs(self._graph).lists, pairs, channels.values.shape[1]
        )
        measured, compared = (
            self._of_graphs(graphs, channels.seed),
            np.empty((len(pairs), _N_COMPARISONS)),
        )
        _compare_layers(graphs.starts, compared)
        return np.concatenate([measured[: len(pairs)], measured[len(pairs) :], compared], axis=1)

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return (400, 2500) if self._graph == "hvg" else (3000, 20_000)

    def _of_graphs(self, graphs: CsrAdjacency, seed: int) -> Floats:
        table = np.empty((len(graphs.starts), len(_OF_A_GRAPH) + (self.path_sources is not None)))
        if self.path_sources is None:
            table[:, 1] = mean_path_lengths(graphs)
        else:
            table[:, 1], table[:, -1] = estimated_path_lengths(graphs, self.path_sources, seed)
        _describe_partitions(*graphs, louvain_labels(graphs, seed), table)
        return table


@dataclass(frozen=True)
class Mnvg(Mhvg):
    """The measures of `Mhvg`, on natural and cross-natural visibility graphs.

    Parameters
    ----------
    scale, path_sources
        As for `Mhvg`.

    Examples
    --------
    >>> import tsvista as tv
    >>> float(tv.feature_vector([3, 1, 2, 4], tv.sets.Mnvg())["ch0__mean_degree"])
    3.0
    """

    _graph: ClassVar[str] = "nvg"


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
