"""Level, slope, bend and patterns at many time scales, for classification and regression.

The scales are the same for every series, so a column means the same in every table.
"""

from functools import partial

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning
from tsvista.features.options import FeatureOptions
from tsvista.features.profile.views import standardised
from tsvista.features.scales import channels, pairs
from tsvista.features.sets import Channels, FeatureSet


def feature_set(options: FeatureOptions) -> FeatureSet:
    return FeatureSet(
        tuple(channels.MEANINGS),
        partial(_of_channels, options.amplitude),
        _PAIR_COLUMNS,
        _of_pairs,
        min_length=1,
        default_pairs="ring",
    )


def meaning(measure: str) -> Meaning:
    """What a measure of a channel or of a pair means."""
    return channels.MEANINGS.get(measure) or pairs.MEANINGS[measure]


_PAIR_COLUMNS = tuple(f"{{a}}__{{b}}__{measure}" for measure in pairs.MEANINGS)


def _of_channels(with_amplitude: bool, rows: Channels) -> Floats:
    if with_amplitude:
        return channels.of_channels(rows.values, rows.origins)
    return channels.of_channels(standardised(rows.values).values, np.zeros(len(rows.values)))


def _of_pairs(rows: Channels, chosen: Ints) -> Floats:
    return pairs.of_pairs(rows.values, chosen)
