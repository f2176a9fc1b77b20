"""Permutation importance of groups of columns.

Squared distances are sums over columns, so shuffling a group between cases only shuffles its part
of them. All groups together then cost about as much as one prediction, and the kernels.
"""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.seeds import Rng, as_seed
from tsvista.learn.models.ensemble import Ensemble, Table

_SHUFFLES = 5
_MOST_CASES = 2000


def importance(
    ensemble: Ensemble, table: Table, y: Array, keys: Sequence[Hashable], rng: Rng = 0
) -> pd.Series:
    """What is lost when the columns with each key are shuffled, the largest first.

    For classes that is the mean margin of the true one, and for numbers R². Columns whose key is
    None belong to no group.
    """
    random = np.random.default_rng(as_seed(rng))
    rows = random.permutation(len(y))[:_MOST_CASES]
    merit = _margin(ensemble.classes, y[rows]) if len(ensemble.classes) else _explained(y[rows])
    orders = [random.permutation(len(rows)) for _ in range(_SHUFFLES)]
    groups, names = pd.factorize(pd.Series(keys, dtype=object))
    groups, ranks = groups[ensemble.columns], ensemble.ranks(table, rows)
    whole = np.tile(ensemble.offsets, (len(rows), 1))
    changes = np.zeros((len(names), _SHUFFLES, *whole.shape))
    for weight, (span, member) in zip(ensemble.weights, ensemble.members(), strict=True):
        distances = member.distances(ranks[:, span])
        scores = member.scores(distances)
        whole += weight * scores
        for group in set(groups[span]) - {-1}:
            part = member.distances(ranks[:, span], np.flatnonzero(groups[span] == group))
            rest = distances - part
            for change, order in zip(changes[group], orders, strict=True):
                change += weight * (member.scores(rest + part[order]) - scores)
    falls = [merit(whole) - np.mean([merit(whole + it) for it in group]) for group in changes]
    return pd.Series(falls, list(names), name="importance").sort_values(ascending=False)


def _margin(classes: Array, y: Array) -> Callable[[Floats], float]:
    truth = pd.Index(classes).get_indexer(y)
    if (truth < 0).any():
        raise ValueError("y must hold a class that was seen in fit for each case")
    is_true = truth[:, np.newaxis] == np.arange(len(classes))
    return lambda logits: np.mean(logits[is_true] - np.where(is_true, -np.inf, logits).max(axis=1))


def _explained(y: Array) -> Callable[[Floats], float]:
    numbers = y.astype(float)
    return lambda scores: 1 - np.mean((scores[:, 0] - numbers) ** 2) / (numbers.var() or 1)
