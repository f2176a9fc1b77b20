"""The set `irreversibility`."""

from dataclasses import dataclass

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.checks import check_count
from tsvista.features.meanings import Meaning, in_graph
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.graphs.many.rows import row_graphs
from tsvista.measures.time_reversal import asymmetries, irreversibilities

_PREFIXES = {"hvg": "", "nvg": "natural_"}
_TEXT = "difference between the series and itself run backwards"
_ASYMMETRIES = {
    "degree_asymmetry": "difference between how many earlier and how many later points are seen",
    "clustering_asymmetry": "difference in how earlier and later points seen see each other",
}
_DIGITS = 12


@dataclass(frozen=True)
class Irreversibility(FeatureSet):
    """How unlike a series looks forwards and backwards, in its horizontal and natural graphs.

    Parameters
    ----------
    scales
        Coarser time scales, in steps. At each, the means of blocks of so many steps are measured
        too. A scale that leaves under two blocks gives an empty cell.

    References
    ----------
    Lacasa and others (2012), for the divergence; Donges, Donner and Kurths (2013), for the
    asymmetries of degree and clustering.

    Examples
    --------
    >>> import tsvista as tv
    >>> sawtooth = [1, 2, 3, 4, 5] * 20
    >>> features = tv.feature_vector(sawtooth, tv.sets.Irreversibility())
    >>> float(features["ch0__irreversibility"].round(2))
    1.69
    """

    scales: tuple[int, ...] = (2, 4, 8)

    def __post_init__(self) -> None:
        scales = (check_count("a scale", it) for it in np.atleast_1d(self.scales).tolist())
        object.__setattr__(self, "scales", tuple(sorted(set(scales) - {1})))

    def channel_measures(self) -> dict[str, Meaning]:
        found: dict[str, Meaning] = {}
        for graph, prefix in _PREFIXES.items():
            own = {"irreversibility": _TEXT} | _ASYMMETRIES
            found |= {prefix + name: Meaning(text + in_graph(graph)) for name, text in own.items()}
        for scale in self.scales:
            for graph, prefix in _PREFIXES.items():
                text = f"{_TEXT}, in means over {{scale}}{in_graph(graph)}"
                found[f"{prefix}irreversibility_{scale}"] = Meaning(text, scale)
        return found

    def of_channels(self, channels: Channels) -> Floats:
        columns = []
        for graphs in map(channels.graphs, _PREFIXES):
            columns += [irreversibilities(graphs.lists, graphs.n_nodes), asymmetries(graphs.batch)]
        for scale in self.scales:
            if (count := channels.values.shape[1] // scale) < 2:
                columns += [np.full((len(channels.values), 2), np.nan)]
                continue
            sums = _block_sums(channels.values, scale, count)
            times = None if channels.times is None else channels.times[::scale][:count]
            for graph in ("hvg", "nvg"):
                columns.append(irreversibilities(row_graphs(sums, graph, times=times).lists, count))
        return np.column_stack(columns)

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 300, 0


def _block_sums(rows: Floats, scale: int, count: int) -> Floats:
    """In whole multiples of a small decimal unit, so that sums equal on paper stay tied."""
    with np.errstate(divide="ignore"):
        digits = np.floor(np.log10(abs(rows).max(axis=1, keepdims=True)))
    blocks = rows[:, : count * scale] * 10.0 ** np.clip(_DIGITS - 1 - digits, -300, 300)
    return np.rint(sum(blocks[:, at::scale] for at in range(scale)))
