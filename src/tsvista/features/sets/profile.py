"""The visibility profile, for classification and clustering.

Pairs default to a ring, each channel with the next, so that the width grows with the channels
and not with their square.
"""

from functools import partial

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning
from tsvista.features.options import FeatureOptions
from tsvista.features.profile import amplitude, coupling, shape
from tsvista.features.profile.views import standardised
from tsvista.features.profile.words import MEANINGS
from tsvista.features.sets import Channels, FeatureSet


def feature_set(options: FeatureOptions) -> FeatureSet:
    return FeatureSet(
        shape.COLUMNS + (amplitude.COLUMNS if options.amplitude else ()),
        partial(_of_channels, options.amplitude),
        coupling.COLUMNS,
        _of_pairs,
        min_length=1,
        default_pairs="ring",
    )


def meaning(measure: str) -> Meaning:
    """What a measure of a channel or of a pair means."""
    return MEANINGS[measure]


def _of_channels(with_amplitude: bool, rows: Channels) -> Floats:
    standard = standardised(_at_least_two(rows.values))
    counts = shape.shape_counts(standard)
    if with_amplitude:
        return np.concatenate([counts, amplitude.level_and_amplitude(standard, rows.origins)], 1)
    return counts


def _of_pairs(rows: Channels, pairs: Ints) -> Floats:
    return coupling.coupling_counts(_at_least_two(rows.values), pairs)


def _at_least_two(values: Floats) -> Floats:
    """A single point counts as a constant series."""
    return values if values.shape[1] > 1 else values.repeat(2, axis=1)
