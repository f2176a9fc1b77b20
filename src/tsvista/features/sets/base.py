"""What a feature set is, and what it is given to measure."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import Transform
from tsvista.features.meanings import Meaning
from tsvista.graphs.many.rows import RowGraphs, row_graphs
from tsvista.graphs.options import SIGHTS
from tsvista.series.filters import band_passed


@dataclass(frozen=True, eq=False)
class Channels:
    """Equally long channels of any number of cases. The sets that measure them share graphs."""

    values: Floats
    origins: Floats
    """Row r stands for `values[r] + origins[r]`."""
    offsets: Floats
    """Each origin less the least of its case, which is exact where that matters."""
    seed: int = 0
    times: Floats | None = None
    rate: float | None = None
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)

    def graphs(self, kind: Any = "hvg", penetrable: int = 0, weight: Any = None) -> RowGraphs:
        key = (kind, penetrable, weight)
        if key not in self._derived:
            self._derived[key] = row_graphs(
                self.values, kind, penetrable=penetrable, weight=weight, times=self.times
            )
        return self._derived[key]

    def in_band(self, band: tuple[float, float]) -> "Channels":
        if band not in self._derived:
            zeros = np.zeros(len(self.values))
            passed = band_passed(self.values, band, self.rate)
            self._derived[band] = replace(self, values=passed, origins=zeros, offsets=zeros)
        return self._derived[band]


@dataclass(frozen=True)
class FeatureSet:
    """Measures, and the methods that take them for a batch of channels or of pairs.

    A row of their results must not depend on what else is in the batch.
    """

    default_pairs: ClassVar[str] = "all"

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    def min_length(self) -> int:
        return 2

    @property
    def scales_by_range(self) -> bool:
        """Whether a constant channel becomes 0 in its pairs, which deserves a warning."""
        return False

    def channel_measures(self) -> dict[str, Meaning]:
        return {}

    def pair_measures(self) -> dict[str, Meaning]:
        return {}

    def of_channels(self, channels: Channels) -> Floats:
        raise NotImplementedError

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        raise NotImplementedError

    def nanoseconds(self, length: int) -> tuple[float, float]:
        """Roughly what a step of one channel, and of one pair, costs. Work is cut up by this."""
        return 500, 500

    def after(self, transform: Transform) -> Self:
        """The set for series that have been so transformed."""
        return self


def check_graph(graph: Any, penetrable: Any = 0) -> None:
    """Refuse options that name no visibility graph."""
    check_choice("graph", graph, SIGHTS)
    check_count("penetrable", penetrable, 0)
