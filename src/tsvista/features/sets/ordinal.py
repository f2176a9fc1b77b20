"""Measures of each channel's ordinal patterns."""

from dataclasses import dataclass

from tsvista._runtime.arrays import Floats
from tsvista.measures.states.ordinal import measure_patterns
from tsvista.series.states.patterns import pattern_embedding

MEANINGS = {
    "permutation_entropy": "variety in the patterns of rises and falls",
    "statistical_complexity": "structure in the patterns of rises and falls",
    "transition_entropy": "uncertainty about the next pattern of rises and falls",
    "missing_patterns": "share of patterns of rises and falls that never occur",
}


@dataclass(frozen=True)
class OrdinalOptions:
    """The options of `tsvista.ordinal_measures`."""

    dimension: int = 3
    time_delay: int = 1


def min_length(options: OrdinalOptions) -> int:
    """Check the options, and give the fewest steps that a row needs."""
    return pattern_embedding(options.dimension, options.time_delay).min_length()


def of_channels(rows: Floats, options: OrdinalOptions) -> Floats:
    """`tsvista.ordinal_measures` of each row, in the order of `MEANINGS`."""
    return measure_patterns(rows, pattern_embedding(options.dimension, options.time_delay))
