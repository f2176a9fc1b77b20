"""The wide sets for machine learning.

Their pairs default to a ring, each channel with the next, so that the width grows with the channels
and not with their square.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning
from tsvista.features.profile import amplitude, coupling, shape, words
from tsvista.features.profile.views import standardised
from tsvista.features.scales import channels as by_scale
from tsvista.features.scales import pairs as pairs_by_scale
from tsvista.features.sets.base import Channels, FeatureSet


@dataclass(frozen=True)
class _Wide(FeatureSet):
    default_pairs: ClassVar[str] = "ring"

    amplitude: bool = True

    @property
    def min_length(self) -> int:
        return 1


@dataclass(frozen=True)
class Profile(_Wide):
    """The visibility profile: counts on the graphs of many views of a series.

    Parameters
    ----------
    amplitude
        False leaves out the columns that see a channel's level and unit.

    Examples
    --------
    >>> import tsvista as tv
    >>> len(tv.feature_vector([3, 1, 2, 4], tv.sets.Profile()))
    714
    """

    def channel_measures(self) -> dict[str, Meaning]:
        names = shape.COLUMNS + (amplitude.COLUMNS if self.amplitude else ())
        return {name: words.MEANINGS[name] for name in names}

    def pair_measures(self) -> dict[str, Meaning]:
        return {name: words.MEANINGS[name] for name in coupling.COLUMNS}

    def of_channels(self, channels: Channels) -> Floats:
        standard = standardised(_at_least_two(channels.values))
        counts = shape.shape_counts(standard)
        if not self.amplitude:
            return counts
        return np.concatenate(
            [counts, amplitude.level_and_amplitude(standard, channels.origins)], 1
        )

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        return coupling.coupling_counts(_at_least_two(channels.values), pairs)


@dataclass(frozen=True)
class Scales(_Wide):
    """Level, slope, bend and patterns at many time scales, which are the same for every series.

    Parameters
    ----------
    amplitude
        False measures each channel less its median and over its spread.

    Examples
    --------
    >>> import tsvista as tv
    >>> float(tv.feature_vector([3, 1, 2, 4], tv.sets.Scales())["ch0__level1_max"])
    4.0
    """

    def channel_measures(self) -> dict[str, Meaning]:
        if self.amplitude:
            return by_scale.MEANINGS
        return {name: it._replace(variant="relative") for name, it in by_scale.MEANINGS.items()}

    def pair_measures(self) -> dict[str, Meaning]:
        return pairs_by_scale.MEANINGS

    def of_channels(self, channels: Channels) -> Floats:
        if self.amplitude:
            return by_scale.of_channels(channels.values, channels.origins)
        return by_scale.of_channels(standardised(channels.values).values, 0 * channels.origins)

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        return pairs_by_scale.of_pairs(channels.values, pairs)


def _at_least_two(values: Floats) -> Floats:
    """A single point counts as a constant series."""
    return values if values.shape[1] > 1 else values.repeat(2, axis=1)
