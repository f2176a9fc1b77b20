"""Recurrence matrices that are never stored: the series behind them, and one row as bits."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import METRICS, Metric
from tsvista._runtime.kernels.compile import step
from tsvista._runtime.kernels.integers import signed
from tsvista.series.states.distances import WORD, Space, cells_below
from tsvista.series.states.embedding import Embedding
from tsvista.series.states.rules import MANHATTAN, safe_units

_BRIEF_TERMS = 2**28


class Shape(NamedTuple):
    """The rows and columns of a matrix. Of a symmetric one, kernels walk the upper triangle."""

    n_rows: int
    n_columns: int
    is_symmetric: int

    @property
    def n_cells(self) -> int:
        return self.n_rows * self.n_columns


class Matrices(NamedTuple):
    """In matrix k, cell (i, j) compares state i of `xs[k]` with state j of `ys[k]`.

    Both are measured in `units[k]`, and end in a word of infinite values, which recur with nothing.
    """

    xs: Floats
    ys: Floats
    space: Space
    shape: Shape
    units: Floats

    @property
    def are_brief(self) -> bool:
        """Whether a few walks through all of them take well under a second."""
        return len(self.xs) * self.shape.n_cells * (self.space.dimension + 4) < _BRIEF_TERMS

    def pick(self, places: Ints | slice) -> "Matrices":
        """These matrices alone, in this order."""
        xs, ys = frozen(self.xs[places]), frozen(self.ys[places])
        return self._replace(xs=xs, ys=ys, units=self.units[places])


def matrices_of(
    rows: Floats, others: Floats | None, embedding: Embedding, metric: Metric, standardize: bool
) -> Matrices:
    """The matrix of each row with itself, or with the row of `others` beside it."""
    check_choice("metric", metric, METRICS)
    check_choice("standardize", standardize, (False, True))
    sides = [rows] if others is None else [rows, others]
    lags = embedding.lags(min(side.shape[1] for side in sides))
    if standardize:
        sides = [standardized(side) for side in sides]
    units = safe_units(np.maximum.reduce([np.abs(side).max(axis=1) for side in sides]))
    padded = [_padded(side, units) for side in sides]
    space = Space(len(lags), lags.step, METRICS.index(metric) if len(lags) > 1 else MANHATTAN)
    shape = Shape(rows.shape[1] - lags[-1], sides[-1].shape[1] - lags[-1], int(others is None))
    return Matrices(padded[0], padded[-1], space, shape, units)


@step
def first_word(i: int, shape: Shape) -> int:
    """Where a walk along row i starts."""
    return i // WORD * shape.is_symmetric


@step
def word_count(shape: Shape) -> int:
    """The words of a row, with room for a cell after the last."""
    return shape.n_columns // WORD + 1


@step
def open_row(row: Ints, i: int, shape: Shape) -> None:
    """Set the cells of row i that a walk covers: of a symmetric matrix, those past the diagonal."""
    for word in range(first_word(i, shape), len(row)):
        row[word] = -1
    if shape.is_symmetric:
        row[i // WORD] = signed(-2) << i % WORD


@step
def keep_recurrent(
    row: Ints, x: Floats, i: int, y: Floats, space: Space, shape: Shape, limit: float
) -> None:
    """Clear the cells of row i whose key is not below the limit."""
    for word in range(first_word(i, shape), len(row)):
        row[word] &= cells_below(x, i, y, word, space, limit, limit)[0]


def standardized(rows: Floats) -> Floats:
    """Each row with mean 0 and variance 1."""
    scaled = rows / safe_units(np.abs(rows).max(axis=1, keepdims=True))
    offsets = np.ascontiguousarray(scaled - scaled[:, :1])  # a constant becomes exactly 0
    spreads = offsets.std(axis=1, keepdims=True)
    return (offsets - offsets.mean(axis=1, keepdims=True)) / np.where(spreads > 0, spreads, 1)


def _padded(rows: Floats, units: Floats) -> Floats:
    padded = np.full((len(rows), rows.shape[1] + WORD), np.inf)
    np.divide(rows, units[:, np.newaxis], out=padded[:, :-WORD])
    return frozen(padded)
