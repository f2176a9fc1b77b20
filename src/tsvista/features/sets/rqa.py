"""Recurrence quantification of each channel, and its cross and joint forms for each pair."""

from dataclasses import replace

from tsvista._runtime.arrays import Floats, Ints
from tsvista.measures.states.rqa import RqaOptions, quantify, quantify_jointly

MEANINGS = {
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
CROSS_MEANINGS = {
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
JOINT_MEANINGS = {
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
DIRECTED = (
    "cross_laminarity",
    "cross_trapping_time",
    "cross_longest_vertical",
    "cross_vertical_entropy",
)
"""The columns that depend on the order of a pair."""


def min_length(options: RqaOptions) -> int:
    """Check the options, and give the fewest steps that a row needs."""
    return options.embedding.min_length()


def of_channels(rows: Floats, options: RqaOptions) -> Floats:
    """`tsvista.rqa` of each row, in the order of `MEANINGS`."""
    return quantify(rows, None, options)


def cross_of_pairs(rows: Floats, pairs: Ints, options: RqaOptions) -> Floats:
    """`tsvista.cross_rqa` of each pair with `theiler=0`, in the order of `CROSS_MEANINGS`."""
    return quantify(rows[pairs[:, 0]], rows[pairs[:, 1]], replace(options, theiler=0))


def joint_of_pairs(rows: Floats, pairs: Ints, options: RqaOptions) -> Floats:
    """`tsvista.joint_rqa` of each pair, in the order of `JOINT_MEANINGS`."""
    return quantify_jointly(rows, pairs, options)
