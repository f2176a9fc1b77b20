"""The features of Silva, Silva, Ribeiro and Silva: 4 for each channel and 13 for each pair."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import SCALES, Scale
from tsvista._runtime.kernels.compile import kernel
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.threads import share_out
from tsvista.features.meanings import Meaning, in_graph, of_graph
from tsvista.features.options import FeatureOptions
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.graphs.edges.horizontal import cross_horizontal_edges
from tsvista.graphs.edges.natural import cross_natural_edges
from tsvista.graphs.scaling import scaled
from tsvista.graphs.storage.adjacency import CsrAdjacency, link_pairs
from tsvista.measures.distances.path_length import mean_path_lengths
from tsvista.measures.distances.sampled_paths import estimated_path_lengths
from tsvista.measures.layers.degrees import divergence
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
_NODES_WORTH_A_THREAD = 4096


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
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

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
            np.zeros((len(pairs), _N_COMPARISONS)),
        )
        counts = np.zeros((2, np.diff(graphs.starts).max() + 1))
        _compare_layers(graphs.starts, counts, compared)
        return np.concatenate([measured[: len(pairs)], measured[len(pairs) :], compared], axis=1)

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return (400, 2500) if self._graph == "hvg" else (3000, 20_000)

    def _of_graphs(self, graphs: CsrAdjacency, seed: int) -> Floats:
        table = np.empty((len(graphs.starts), len(_OF_A_GRAPH) + (self.path_sources is not None)))
        measures = (self._fill_paths, _fill_communities)
        if graphs.starts.shape[1] <= _NODES_WORTH_A_THREAD:
            for measure in measures:
                measure(graphs, seed, table)
            return table
        rows = [slice(at, at + 1) for at in reversed(range(len(table)))]  # all-layer graphs first
        share_out(
            [
                partial(measure, graphs.chosen(row), seed, table[row])
                for measure in measures
                for row in rows
            ]
        )
        return table

    def _fill_paths(self, graphs: CsrAdjacency, seed: int, table: Floats) -> None:
        if self.path_sources is None:
            table[:, 1] = mean_path_lengths(graphs)
        else:
            table[:, 1], table[:, -1] = estimated_path_lengths(graphs, self.path_sources, seed)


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


def _fill_communities(graphs: CsrAdjacency, seed: int, table: Floats) -> None:
    labels = louvain_labels(graphs, seed)
    n_communities = table[:, 2] = labels.max(axis=1) + 1
    _describe(*graphs, labels, np.zeros((len(table), n_communities.max()), np.int64), table)


@kernel
def _describe(starts: Array, targets: Array, labels: Ints, totals: Ints, table: Floats) -> None:
    for graph in range(len(table)):
        start = starts[graph]
        table[graph, 0] = (start[-1] - start[0]) / labels.shape[1]
        table[graph, 3] = modularity_of(start, targets, labels[graph], totals[graph])


@kernel
def _compare_layers(starts: Array, counts: Floats, table: Floats) -> None:
    """Fill the two ratios, and the divergences of the intra, inter and all-layer degrees."""
    n_steps = starts.shape[1] // 2
    for pair in range(len(table)):
        inter, both, row = starts[pair], starts[len(table) + pair], table[pair]
        for kind in range(3):
            highest = 0
            for node in range(2 * n_steps):
                crossing = signed(inter[node + 1]) - inter[node]
                total = signed(both[node + 1]) - both[node]
                degree = total - crossing if kind == 0 else crossing if kind == 1 else total
                counts[node & 1, as_index(degree)] += 1
                highest = max(highest, degree)
                if kind == 0:
                    row[node & 1] += crossing / degree
            row[2 + kind] = divergence(counts, highest + 1, float(n_steps))
            for degree in range(highest + 1):
                counts[0, degree] = counts[1, degree] = 0
        row[0], row[1] = row[0] / n_steps, row[1] / n_steps
