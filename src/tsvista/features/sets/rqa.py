"""Recurrence quantification of each channel, and its cross and joint forms for each pair."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.measures.states.rqa import RqaOptions, quantify, quantify_jointly

_MEANINGS = {
    "recurrence_rate": "share of pairs of states that are alike",
    "determinism": "share of recurrences that last for several steps",
    "mean_diagonal": "mean length of stretches that repeat",
    "longest_diagonal": "length of the longest stretch that repeats",
    "diagonal_entropy": "variety in the lengths of stretches that repeat",
    "laminarity": "share of recurrences in which the series lingers",
    "trapping_time": "mean time spent lingering near one state",
    "longest_vertical": "length of the longest stay near one state",
    "vertical_entropy": "variety in the lengths of stays near one state",
    "threshold": "distance within which states count as alike",
}
_CROSS_MEANINGS = {
    "cross_recurrence_rate": "share of pairs of states, one from each channel, that are alike",
    "cross_determinism": "share of matches between the channels that last for several steps",
    "cross_mean_diagonal": "mean length of stretches that both channels run through",
    "cross_longest_diagonal": "length of the longest stretch that both channels run through",
    "cross_diagonal_entropy": "variety in the lengths of stretches that both channels run through",
    "cross_laminarity": "share of matches in which the first channel lingers",
    "cross_trapping_time": "mean time that the first channel stays near a state of the second",
    "cross_longest_vertical": "length of the first channel's longest stay near the second",
    "cross_vertical_entropy": "variety in the first channel's stays near a state of the second",
    "cross_threshold": "distance within which the two channels' states count as alike",
}
_JOINT_MEANINGS = {
    "joint_recurrence_rate": "share of pairs of times at which both channels recur",
    "joint_determinism": "share of simultaneous recurrences that last for several steps",
    "joint_mean_diagonal": "mean length of stretches that repeat in both channels",
    "joint_longest_diagonal": "length of the longest stretch that repeats in both channels",
    "joint_diagonal_entropy": "variety in the lengths of stretches that repeat in both channels",
    "joint_laminarity": "share of simultaneous recurrences in which both channels linger",
    "joint_trapping_time": "mean time for which both channels linger",
    "joint_longest_vertical": "length of the longest time for which both channels linger",
    "joint_vertical_entropy": "variety in the times for which both channels linger",
}
_DIRECTED = (
    "cross_laminarity",
    "cross_trapping_time",
    "cross_longest_vertical",
    "cross_vertical_entropy",
)
"""The columns that depend on the order of a pair."""


@dataclass(frozen=True)
class Rqa(RqaOptions, FeatureSet):
    """The measures of `tsvista.rqa`; and with `pairs=`, those of `cross_rqa` and `joint_rqa` too.

    Parameters
    ----------
    dimension, time_delay, threshold, percentage, metric, theiler, min_diagonal, min_vertical
        As for `tsvista.rqa`. Cross recurrence has no Theiler window.
    standardize
        As there. Cross recurrence of channels in different units needs it.

    Examples
    --------
    >>> import tsvista as tv
    >>> features = tv.feature_vector([1, 5, 9, 1, 5, 9, 1, 5], tv.sets.Rqa(threshold=0.5))
    >>> float(features["ch0__determinism"])
    1.0
    """

    default_pairs: ClassVar[str] = "none"

    @property
    def min_length(self) -> int:
        return self.embedding.min_length()

    def channel_measures(self) -> dict[str, Meaning]:
        return {
            name: Meaning(text, self.min_length, variant=repr(self))
            for name, text in _MEANINGS.items()
        }

    def pair_measures(self) -> dict[str, Meaning]:
        return {
            name: Meaning(
                text,
                self.min_length,
                swap="neither" if name in _DIRECTED else "equal",
                variant=repr(self),
            )
            for name, text in (_CROSS_MEANINGS | _JOINT_MEANINGS).items()
        }

    def of_channels(self, channels: Channels) -> Floats:
        return quantify(channels.values, None, self)

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        first, second = channels.values[pairs.T]
        if not self.standardize:
            second += np.diff(channels.offsets[pairs])
        cross = quantify(first, second, replace(self, theiler=0))
        return np.hstack([cross, quantify_jointly(channels.values, pairs, self)])

    def nanoseconds(self, length: int) -> tuple[float, float]:
        return 0.5 * length, 2.0 * length
