"""One member of an ensemble: ridge regression with a Gaussian kernel on ranks.

Each column counts by how well it explains the targets by itself. Weighted ranks are rounded to
whole numbers, so single precision gives their distances exactly, in any order and in any batch.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from threadpoolctl import ThreadpoolController

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.learn.models.ranks import HIGHEST

MOST_LANDMARKS = 2000
_EXACT_COLUMNS = 2**24 // HIGHEST**2
_MOST_EXPLAINED = 0.98
_ROWS_AT_ONCE = 2048
_JITTER = 1e-12
_CASES_FOR_THREADS = 1500


class Cases(NamedTuple):
    """Training cases. The first `MOST_LANDMARKS` of them stand for the kernel."""

    ranks: Array
    targets: Floats
    strata: Ints
    """The classes, or bins of a number, by which columns are judged."""
    weights: Floats

    def at(self, rows: Ints) -> "Cases":
        return Cases(self.ranks[rows], self.targets[rows], self.strata[rows], self.weights[rows])


class Member(NamedTuple):
    gains: Array
    """What each column is multiplied by: at most 1."""
    landmarks: Array
    decay: float
    coefficients: Floats
    """(landmarks, outputs)."""

    def distances(self, ranks: Array, columns: Array | slice = slice(None)) -> Floats:
        """The squared distances to the landmarks, along some of the columns."""
        return distances_between(ranks[:, columns], self.landmarks[:, columns], self.gains[columns])

    def scores(self, distances: Floats) -> Floats:
        """A case at a time: the last digits of a matrix product depend on the batch."""
        return np.vecdot(_kernel(distances, self.decay)[:, np.newaxis], self.coefficients.T.copy())

    def predict(self, ranks: Array) -> Floats:
        return np.vstack(
            [self.scores(self.distances(ranks[at])) for at in _blocks(len(ranks), _ROWS_AT_ONCE)]
        )


def blas_threads_for(n_cases: int) -> Any:
    """A context. On small matrices threads only wait for each other, and long if cores are busy."""
    return _pools().limit(limits=1 if n_cases < _CASES_FOR_THREADS else None, user_api="blas")


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


def fit_member(cases: Cases, penalties: Sequence[float]) -> Member:
    """A member whose outputs are those of the targets at each penalty in turn."""
    gains, landmarks = _gains(cases), cases.ranks[:MOST_LANDMARKS]
    distances = distances_between(landmarks, landmarks, gains)
    decay = 0.5 / max(distances.mean(), 1)
    kernel, weights = _kernel(distances, decay), cases.weights / cases.weights.mean()
    if len(landmarks) == len(cases.ranks):
        solved = [_solve(kernel.copy(), it / weights, cases.targets) for it in penalties]
    else:  # Nyström's method
        gram, moments = np.zeros_like(kernel), np.zeros((len(kernel), cases.targets.shape[1]))
        for at in _blocks(len(weights), _ROWS_AT_ONCE):
            roots = np.sqrt(weights[at, np.newaxis])
            block = roots * _kernel(distances_between(cases.ranks[at], landmarks, gains), decay)
            gram += block.T @ block
            moments += block.T @ (roots * cases.targets[at])
        jitter = _JITTER * gram.diagonal()
        solved = [_solve(gram + penalty * kernel, jitter, moments) for penalty in penalties]
    return Member(gains, landmarks, decay, np.hstack(solved))


def _gains(cases: Cases) -> Array:
    """The root of each column's variance between strata over that within them."""
    shares = (cases.weights / cases.weights.sum()).astype(np.float32)
    of_strata = shares * (cases.strata == np.unique(cases.strata)[:, np.newaxis])
    sizes, explained = of_strata.sum(axis=1) + 1e-30, []
    for at in _blocks(cases.ranks.shape[1], _EXACT_COLUMNS):
        ranks = cases.ranks[:, at].astype(np.float32)
        ranks -= shares @ ranks
        between = 1 / sizes @ (of_strata @ ranks) ** 2
        explained.append(between / (shares @ np.square(ranks, out=ranks) + 1e-3))
    share = np.clip(np.concatenate(explained), 1e-9, _MOST_EXPLAINED)
    gains = np.sqrt(share / (1 - share))
    return gains / gains.max()


def distances_between(ranks: Array, landmarks: Array, gains: Array) -> Floats:
    """Squared, and exact."""
    products = np.zeros((len(ranks), len(landmarks)))
    own, theirs = np.zeros(len(ranks)), np.zeros(len(landmarks))
    for at in _blocks(len(gains), _EXACT_COLUMNS):
        b = np.rint(landmarks[:, at] * gains[at])
        a = b if ranks is landmarks else np.rint(ranks[:, at] * gains[at])
        products += a @ b.T
        own += np.vecdot(a, a)
        theirs += np.vecdot(b, b)
    products *= -2
    products += theirs
    products += own[:, np.newaxis]
    return products


def _kernel(distances: Floats, decay: float) -> Floats:
    """The constant gives the regression an intercept."""
    kernel = distances * -decay
    np.exp(kernel, out=kernel)
    kernel += 1
    return kernel


def _solve(matrix: Floats, ridge: Floats, targets: Floats) -> Floats:
    matrix.flat[:: len(matrix) + 1] += ridge
    factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, targets, check_finite=False)


def _blocks(count: int, size: int) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, count, size))
