"""A fitted learner. Its fields are all of its state, and each is a plain array."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import softmax

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.learn.models.ranks import ranks
from tsvista.learn.models.ridge import MOST_LANDMARKS, Member, distances_between

_CELLS_AT_ONCE = 2**23


class Table(Protocol):
    """Finite features: an array, a memory map, or anything that makes the rows that it is asked."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: Ints, /) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Ensemble:
    """`vars(ensemble)` is what to save, and `Ensemble(**arrays)` restores it."""

    columns: Ints
    """Those of the table that varied in training, member by member."""
    octiles: Floats
    gains: Array
    landmarks: Array
    """The ranks of training cases, (landmarks, columns)."""
    families: Array
    """The name of each member."""
    ends: Ints
    """Where each member's columns end."""
    decays: Floats
    coefficients: Floats
    """(members, landmarks, outputs)."""
    weights: Floats
    offsets: Floats
    classes: Array
    """Empty for a regression."""
    shapes: Array
    """Which of `columns` tell the shape of a series, and not its level or size."""
    reach: Floats
    """Along those, the distance within which nearly every training case has another."""

    def members(self) -> Iterator[tuple[slice, Member]]:
        """Each member, with its place among `columns`."""
        for at, span in enumerate(spans(self.ends)):
            parts = self.gains[span], self.landmarks[:, span]
            yield span, Member(*parts, self.decays[at], self.coefficients[at])

    def ranks(self, table: Table, rows: Ints) -> Array:
        return ranks_of_rows(table, rows, self.columns, self.octiles)

    def scores(self, table: Table) -> Floats:
        """(cases, outputs): the logit of each class, or the one number that is predicted."""
        return self.scores_of(self.ranks(table, np.arange(table.shape[0])))

    def scores_of(self, ranks: Array) -> Floats:
        total = np.tile(self.offsets, (len(ranks), 1))
        for weight, (span, member) in zip(self.weights, self.members(), strict=True):
            total += weight * member.predict(ranks[:, span])
        return total

    def are_remote(self, ranks: Array) -> Array:
        """Whether each case is out of reach of all training cases."""
        return nearest(ranks[:, self.shapes], self.landmarks[:, self.shapes]) > self.reach

    def probabilities(self, table: Table) -> Floats:
        return softmax(self.scores(table), axis=1)

    def predict(self, table: Table) -> Array:
        return self.answers(self.scores(table))

    def answers(self, scores: Floats) -> Array:
        return self.classes[scores.argmax(axis=1)] if len(self.classes) else scores[:, 0]


def nearest(ranks: Array, landmarks: Array, groups: Ints | None = None) -> Floats:
    """Each case's distance to the nearest landmark; with their `groups`, to that of another."""
    found, gains = [], np.ones(ranks.shape[1], np.float32)
    for first in range(0, len(ranks), MOST_LANDMARKS):
        distances = distances_between(ranks[first : first + MOST_LANDMARKS], landmarks, gains)
        if groups is not None:
            distances[groups[:, np.newaxis] == groups] = np.inf
        found.append(np.sqrt(distances.min(axis=1)))
    return np.concatenate(found)


def spans(ends: Ints) -> list[slice]:
    """The slices that end at these places, from 0."""
    return list(map(slice, [0, *ends[:-1]], ends))


def ranks_of_rows(table: Table, rows: Ints, columns: Ints, octiles: Floats) -> Array:
    """Ask for a few rows at a time: a table takes over eight times the memory of its ranks."""
    found = np.empty((len(rows), len(columns)), np.int8)
    size = max(1, _CELLS_AT_ONCE // table.shape[1])
    for first in range(0, len(rows), size):
        some = table[rows[first : first + size]]
        found[first : first + size] = ranks(some.take(columns, axis=1), octiles)
    return found
