"""How well models do on the cases that were held out of their training."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.features.plan import Plan
from tsvista.learn.models.ensemble import Ensemble, Table
from tsvista.learn.models.importance import importance
from tsvista.learn.models.validation import Design

_PLAIN = {f"{view}1_{it}" for view in ("level", "slope") for it in ("p12", "median", "p88")}
_DRAWS = 4000


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, which are not copied until they are asked for."""

    table: Any
    rows: Ints

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.table.shape[1]

    def __getitem__(self, rows: Ints, /) -> Floats:
        return self.table[self.rows[rows]]


class Score(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Assessment:
    """Each array has an entry for each of the tested `rows`."""

    rows: Ints
    truth: Array
    groups: Ints
    answers: Array
    plain_answers: Array
    """Those of a linear model of each channel's level, spread and changes."""
    classes: Array
    probabilities: Floats
    importances: dict[str, pd.Series]

    @property
    def chance(self) -> float:
        return 1 / len(np.unique(self.truth)) if len(self.classes) else 0

    @cached_property
    def scores(self) -> tuple[Score, Score]:
        """The model's, and the plain baseline's."""
        return self._score(self.answers), self._score(self.plain_answers)

    def _score(self, answers: Array) -> Score:
        """Balanced accuracy, or R². The interval is a Bayesian bootstrap of the groups."""
        rng, groups = np.random.default_rng(0), pd.factorize(self.groups)[0]
        groups %= _DRAWS // 4  # merging independent groups changes no variance
        weights = np.vstack(
            [np.ones(groups.max() + 1), rng.exponential(size=(_DRAWS, groups.max() + 1))]
        )
        if len(self.classes):
            value, lows, highs = self._accuracies(answers, groups, weights, rng)
        else:
            value, *lows = self._explained(answers, groups, weights)
            highs = lows
        low, high = np.nanquantile(lows, 0.025), np.nanquantile(highs, 0.975)
        return Score(float(value), min(low, value), max(high, value))

    def _accuracies(self, answers: Array, groups: Ints, weights: Floats, rng: Any) -> Any:
        """As in Clopper and Pearson's interval, each end allows for one more group."""
        hits = pd.crosstab(groups, self.truth, answers == self.truth, aggfunc="sum").fillna(0)
        totals = pd.crosstab(groups, self.truth).to_numpy()
        size = totals.sum(axis=0) / np.count_nonzero(totals, axis=0)
        right, count = weights @ hits.to_numpy(float), weights @ totals
        more = size * rng.gamma(1 / len(size), size=count.shape)
        lows, highs = (np.mean(it / (count + more), axis=1) for it in (right, right + more))
        return np.mean(right[0] / count[0]), lows, highs

    def _explained(self, answers: Array, groups: Ints, weights: Floats) -> Floats:
        y = self.truth - self.truth.mean()
        parts = (np.ones(len(y)), y, y**2, (answers - self.truth) ** 2)
        count, total, squares, errors = (weights @ np.bincount(groups, it) for it in parts)
        with np.errstate(all="ignore"):
            return 1 - errors / (squares - total**2 / count)


def assessed(
    fit: Callable[[Ints], Ensemble],
    table: Table,
    y: Array,
    design: Design,
    plan: Plan,
    keys: Mapping[str, Sequence[Hashable]],
) -> Assessment:
    """Fit each fold's rows, and test. `keys` are ways to group columns for their importance."""
    classes = np.unique(y) if y.dtype.kind != "f" else np.empty(0)
    columns = [at for at, it in enumerate(plan.features) if it.measure in _PLAIN and not it.partner]
    plain = np.asarray(table)[:, columns]
    answers, plain_answers, chances = [], [], []
    matters: dict[str, list[pd.Series]] = {name: [] for name in keys}
    for train, test in design.folds:
        ensemble = fit(train)
        scores = ensemble.scores(Rows(table, test))
        answers.append(ensemble.answers(scores))
        plain_answers.append(
            _baseline(len(train), bool(len(classes)))
            .fit(plain[train], y[train])
            .predict(plain[test])
        )
        chances.append(np.zeros((len(test), len(classes))))
        if len(classes):
            chances[-1][:, classes.searchsorted(ensemble.classes)] = softmax(scores, axis=1)
            test = test[np.isin(y[test], ensemble.classes)]
        for name, of_columns in keys.items() if len(test) > 1 else ():
            matters[name].append(importance(ensemble, Rows(table, test), y[test], of_columns))
    rows = np.concatenate([test for _, test in design.folds])
    return Assessment(
        rows,
        y[rows],
        design.groups[rows],
        np.concatenate(answers),
        np.concatenate(plain_answers),
        classes,
        np.vstack(chances),
        {name: pd.concat(found, axis=1).mean(axis=1) for name, found in matters.items() if found},
    )


def _baseline(n_cases: int, has_classes: bool) -> Any:
    ranks = QuantileTransformer(n_quantiles=min(n_cases, 200), subsample=None)
    linear = LogisticRegression(class_weight="balanced", max_iter=2000) if has_classes else Ridge()
    return make_pipeline(ranks, StandardScaler(), linear)
