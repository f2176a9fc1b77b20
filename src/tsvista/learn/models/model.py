"""A model, whether an estimator or a command has made it: all that is needed to predict."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Plan, plan_for
from tsvista.learn.models.ensemble import Ensemble, Table
from tsvista.learn.models.ridge import blas_threads_for
from tsvista.series.expectation import Expectation

SETS = "profile,scales"
NEW_SHAPE = "its shape is new, as at another rate"
_SIZE_MARGIN = 5
_LENGTH_MARGIN = 1.9
_ROUGHNESS_MARGIN = 1.1
_WATCHED = ("level_min", "level_max", "bend1_p12", "bend1_p88", "slope1_p12", "slope1_p88")


class Verdicts(NamedTuple):
    """What a model makes of some cases."""

    scores: Floats
    answers: Array
    reasons: Array
    """Why each is unlike the training cases, or an empty text."""

    @property
    def probabilities(self) -> Floats:
        return softmax(self.scores, axis=1)


@dataclass(frozen=True, eq=False)
class Model:
    ensemble: Ensemble
    options: FeatureOptions
    expected: Expectation
    sizes: Floats
    """(3, channels): in training, the least range above 0, the greatest, and the least of all."""
    roughness: Floats
    """The least and the greatest in training."""
    lengths: tuple[int, int]
    """Those of the shortest and the longest training case."""
    reading: dict[str, Any] = field(default_factory=dict)
    """The options with which a command read the training files."""
    windows: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def plan(self) -> Plan:
        return plan_for(self.options, self.expected.channels)

    @classmethod
    def fitted(
        cls,
        fit: Callable[[Table, list[str]], Ensemble],
        table: Table,
        plan: Plan,
        expected: Expectation,
        lengths: Ints,
    ) -> "Model":
        """`fit` is given the table, and the family of each column."""
        watched = _Watched(table, plan)
        with blas_threads_for(table.shape[0]):
            ensemble = fit(watched, [column.meaning.family for column in plan.features])
        ranges = watched.ranges[watched.is_seen]
        least = np.where(ranges > 0, ranges, np.inf).min(axis=0)
        sizes = np.array([least, ranges.max(axis=0), ranges.min(axis=0)])
        roughness = np.array([it.reduce(watched.roughness) for it in (np.fmin, np.fmax)])
        extremes = int(lengths.min()), int(lengths.max())
        return cls(ensemble, plan.options, expected, sizes, roughness, extremes)

    def verdicts(self, table: Table, lengths: Ints) -> Verdicts:
        """For the rows of features of cases that are so many steps long."""
        watched, ensemble = _Watched(table, self.plan), self.ensemble
        ranks = ensemble.ranks(watched, np.arange(table.shape[0]))
        scores, ranges, (least, most, flattest) = (
            ensemble.scores_of(ranks),
            watched.ranges,
            self.sizes,
        )
        shortest, longest = self.lengths
        oddities = {
            "a channel is flat": ((ranges == 0) & (flattest > 0)).any(axis=1),
            "it is far larger or smaller, as in another unit": (
                (ranges / _SIZE_MARGIN > most) | ((ranges > 0) & (ranges < least / _SIZE_MARGIN))
            ).any(axis=1),
            "it is far longer or shorter": (lengths > _LENGTH_MARGIN * longest)
            | (_LENGTH_MARGIN * lengths < shortest),
            NEW_SHAPE: ensemble.are_remote(ranks)
            | (watched.roughness * _ROUGHNESS_MARGIN < self.roughness[0])
            | (watched.roughness / _ROUGHNESS_MARGIN > self.roughness[1]),
        }
        reasons = np.select(list(oddities.values()), list(oddities), "")
        return Verdicts(scores, ensemble.answers(scores), reasons)


def unusual_note(reasons: dict[str, int], n_cases: int) -> str:
    """Words for the counts of `Verdicts.reasons`."""
    found = {reason: count for reason, count in reasons.items() if reason}
    why = "; ".join(f"{reason} ({count:,})" for reason, count in found.items())
    return (
        f"{sum(found.values()):,} of {n_cases:,} cases are unlike any that the model was trained "
        f"on, so their predictions are guesses: {why}"
    )


class _Watched:
    """A table that notes two things of its rows as they go by.

    Each channel's range, unless the model is blind to amplitude; and the spread of the bends over
    that of the slopes, which another rate changes in all channels alike.
    """

    def __init__(self, table: Table, plan: Plan) -> None:
        self._table, self.shape = table, table.shape
        own = [(at, it.measure) for at, it in enumerate(plan.features) if it.partner is None]
        self._columns = [[at for at, measure in own if measure == name] for name in _WATCHED]
        self.ranges = np.zeros((table.shape[0], len(self._columns[0])))
        self.roughness = np.full(table.shape[0], np.nan)
        self.is_seen = np.zeros(table.shape[0], bool)

    def __getitem__(self, rows: Ints, /) -> Floats:
        values = self._table[rows]
        halves = [values[:, columns] / 2 for columns in self._columns]
        self.ranges[rows], bends, slopes = map(np.subtract, halves[1::2], halves[::2])
        with np.errstate(all="ignore"):
            self.roughness[rows] = np.median(bends / slopes, axis=1)
        self.is_seen[rows] = True
        return values
