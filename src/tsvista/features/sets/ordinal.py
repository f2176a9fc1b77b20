"""Measures of each channel's ordinal patterns."""

from dataclasses import dataclass

from tsvista._runtime.arrays import Floats
from tsvista.features.meanings import Meaning
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.measures.states.ordinal import measure_patterns
from tsvista.series.states.patterns import pattern_embedding

_MEANINGS = {
    "permutation_entropy": "variety in the patterns of rises and falls",
    "statistical_complexity": "structure in the patterns of rises and falls",
    "transition_entropy": "uncertainty about the next pattern of rises and falls",
    "missing_patterns": "share of patterns of rises and falls that never occur",
}


@dataclass(frozen=True)
class Ordinal(FeatureSet):
    """The measures of `tsvista.ordinal_measures`.

    Parameters
    ----------
    dimension, time_delay
        As for that function.

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.feature_vector([1, 2, 3, 4], tv.sets.Ordinal(dimension=2))
    >>> float(features["ch0__missing_patterns"])
    0.5
    """

    dimension: int = 3
    time_delay: int = 1

    def __post_init__(self) -> None:
        pattern_embedding(self.dimension, self.time_delay)

    @property
    def min_length(self) -> int:
        return pattern_embedding(self.dimension, self.time_delay).min_length()

    def channel_measures(self) -> dict[str, Meaning]:
        return {
            name: Meaning(f"{text}, over {{scale}}", self.min_length, variant=repr(self))
            for name, text in _MEANINGS.items()
        }

    def of_channels(self, channels: Channels) -> Floats:
        return measure_patterns(channels.values, pattern_embedding(self.dimension, self.time_delay))

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 20, 0
