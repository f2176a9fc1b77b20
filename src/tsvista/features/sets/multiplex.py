"""The set `multiplex`."""

from dataclasses import dataclass

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning, in_graph
from tsvista.features.sets.base import Channels, FeatureSet, check_graph
from tsvista.graphs.options import Sight
from tsvista.measures.layers.similarity import informations, overlaps

_MEANINGS = {
    "edge_overlap": "share of lines of sight that the two channels have in common",
    "mutual_information": "agreement on which points in time see many others",
}


@dataclass(frozen=True)
class Multiplex(FeatureSet):
    """How alike two channels' own visibility graphs are: their edge overlap and mutual information.

    Parameters
    ----------
    graph
        "hvg" or "nvg".

    References
    ----------
    Lacasa, Nicosia and Latora (2015).

    Examples
    --------
    >>> import tsvista as tv
    >>> pair = {"x": [3, 1, 2, 4], "y": [1, 2, 3, 4]}
    >>> float(tv.feature_vector(pair, tv.sets.Multiplex())["x__y__edge_overlap"])
    0.8
    """

    graph: Sight = "hvg"

    def __post_init__(self) -> None:
        check_graph(self.graph)

    def pair_measures(self) -> dict[str, Meaning]:
        return {
            name: Meaning(it + in_graph(self.graph), swap="equal") for name, it in _MEANINGS.items()
        }

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        graphs = channels.graphs(self.graph)
        return np.column_stack(
            [overlaps(graphs.lists, graphs.n_nodes, pairs), informations(graphs.degrees, pairs)]
        )

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 0, 15
