"""The set `motifs`."""

from dataclasses import dataclass
from itertools import combinations

from tsvista._runtime.arrays import Floats
from tsvista.features.meanings import Meaning, in_graph
from tsvista.features.sets.base import Channels, FeatureSet, check_graph
from tsvista.graphs.options import Sight
from tsvista.measures.graphlets.sequential import motif_names, motif_shares


@dataclass(frozen=True)
class Motifs(FeatureSet):
    """The shares of the sequential motifs, as `tsvista.measures.sequential_motifs` gives them.

    Motifs that the graph cannot have are left out.

    Parameters
    ----------
    size
        The consecutive steps of a motif, from 3 to 6.
    graph
        "hvg" or "nvg".

    References
    ----------
    Iacovacci and Lacasa (2016).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.feature_vector([3, 1, 2, 4, 5, 6], tv.sets.Motifs(size=3)).to_dict()
    {'ch0__motif3_path': 0.75, 'ch0__motif3_02': 0.25}
    """

    size: int = 4
    graph: Sight = "hvg"

    def __post_init__(self) -> None:
        check_graph(self.graph)
        motif_names(self.size)

    @property
    def min_length(self) -> int:
        return self.size

    def channel_measures(self) -> dict[str, Meaning]:
        found = {}
        for chords in self._possible().values():
            sights = " and ".join(f"point {i + 1} sees point {j + 1}" for i, j in chords)
            sights = sights or "only neighbours see each other"
            text = f"share of stretches of {{scale}} in which {sights}"
            name = "_".join(f"{i}{j}" for i, j in chords) or "path"
            found[f"motif{self.size}_{name}"] = Meaning(text + in_graph(self.graph), self.size)
        return found

    def of_channels(self, channels: Channels) -> Floats:
        graphs = channels.graphs(self.graph)
        return motif_shares(graphs.lists, graphs.n_nodes, self.size)[:, list(self._possible())]

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 30, 0

    def _possible(self) -> dict[int, list[tuple[int, int]]]:
        """Horizontal edges never cross. Where natural ones do, their outer ends see each other."""
        found = {}
        for at, name in enumerate(motif_names(self.size)):
            chords = [(int(it[0]), int(it[2])) for it in name.split() if it != "path"]
            outer = [(a, d) for (a, c), (b, d) in combinations(chords, 2) if a < b < c < d]
            if not outer or (self.graph == "nvg" and set(outer) <= set(chords)):
                found[at] = chords
        return found
