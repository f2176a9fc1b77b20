"""Fitting an ensemble to a table of features, with a member for each family of columns.

Members are weighed on cases that were held out of all that sees the targets, the columns' gains
included. Leaving one case out of the ridge regression alone would be free, but too hopeful.
"""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.seeds import Rng, as_seed
from tsvista.learn.models import blending
from tsvista.learn.models.ensemble import Ensemble, Table, nearest, ranks_of_rows, spans
from tsvista.learn.models.ranks import octiles, ranks
from tsvista.learn.models.ridge import MOST_LANDMARKS, Cases, fit_member

_CLASS_PENALTY = 0.01
_NUMBER_PENALTIES = (0.01, 0.1, 1)
_FOLDS = 5
_ENOUGH_HELD_OUT = 100  # cases of each stratum
_MOST_BINS = 8
_CASES_PER_BIN = 10
_SAMPLE_CELLS = 2**25
_LEAST_SAMPLE = 128
_SHAPES = ("profile", "patterns")
_USUAL_SHARE = 0.98
_MARGIN = 1.02


def fit_classes(
    table: Table,
    families: Sequence[str],
    y: Any,
    *,
    sample_weight: Any = None,
    class_weight: Any = None,
    groups: Any = None,
    rng: Rng = 0,
) -> Ensemble:
    """An ensemble whose scores are logits. `families` names the member of each column."""
    labels = checked_targets(y, table.shape[0], None)
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    weights = _checked_weights(sample_weight, len(codes))
    with np.errstate(divide="ignore"):  # balancing a class that has no weight
        of_class = compute_class_weight(
            class_weight, classes=classes, y=labels, sample_weight=weights
        )
    weights = _checked_weights(weights * np.nan_to_num(of_class, posinf=0)[codes], len(codes))
    if np.ptp(codes[weights > 0]) == 0:
        raise ValueError("y has only one class, or only one class has any weight")
    data = _prepare(table, families, np.eye(len(classes))[codes], codes, weights, groups, rng)
    strata, weights = data.cases.strata, data.cases.weights
    rows, scores, is_known = _held_out(data, [_CLASS_PENALTY])
    rows, scores = rows[is_known], scores[:, is_known]
    if groups is not None and not len(rows):
        warnings.warn(
            "no class has cases in two groups, so the probabilities are not calibrated",
            stacklevel=3,
        )
    shares = np.bincount(strata, minlength=len(classes)) / len(strata)
    priors = np.bincount(strata, weights, len(classes)) / len(strata) + np.finfo(float).tiny
    blend = blending.for_classes(scores, strata[rows], weights[rows], shares, priors)
    plain = np.array(classes.tolist()) if classes.dtype == object else classes
    return _ensemble(data, [_CLASS_PENALTY] * len(scores), *blend, plain)


def fit_numbers(
    table: Table,
    families: Sequence[str],
    y: Any,
    *,
    sample_weight: Any = None,
    groups: Any = None,
    rng: Rng = 0,
) -> Ensemble:
    """An ensemble whose one score is the number. `families` names the member of each column."""
    numbers = checked_targets(y, table.shape[0], float)
    weights = _checked_weights(sample_weight, len(numbers))
    counted, mean = numbers[weights > 0], np.average(numbers, weights=weights)
    unit = np.abs(counted - mean).max() or 1
    n_bins = min(max(len(counted) // _CASES_PER_BIN, 2), _MOST_BINS)
    middles = pd.Series(counted).rank().to_numpy() - 0.5
    bins = np.zeros(len(numbers), int)
    bins[weights > 0] = np.unique(middles * n_bins // len(counted), return_inverse=True)[1]
    targets = (numbers[:, np.newaxis] - mean) / unit
    data = _prepare(table, families, targets, bins, weights, groups, rng)
    rows, scores, _ = _held_out(data, _NUMBER_PENALTIES)
    targets, weights = data.cases.targets[rows], data.cases.weights[rows]
    best = (weights @ (scores - targets) ** 2).argmin(axis=1)
    blend = blending.for_numbers(scores[np.arange(len(best)), :, best], targets[:, 0], weights)
    penalties = [_NUMBER_PENALTIES[at] for at in best]
    return _ensemble(data, penalties, blend * unit, np.array([mean]), np.empty(0))


def checked_targets(y: Any, n_cases: int, dtype: Any) -> Array:
    """One finite target for each case."""
    if y is None:
        raise ValueError("the model requires y to be passed, but the target y is None")
    targets = column_or_1d(check_array(y, ensure_2d=False, dtype=dtype, input_name="y"), warn=True)
    if len(targets) != n_cases:
        raise ValueError(f"y has {len(targets):,} values, but X has {n_cases:,} cases")
    return targets


def _checked_weights(sample_weight: Any, n_cases: int) -> Floats:
    weights = np.ones(n_cases) if sample_weight is None else np.asarray(sample_weight, float)
    if weights.shape != (n_cases,):
        raise ValueError(f"sample_weight must hold a number for each of the {n_cases:,} cases")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("weights must be finite, not negative, and not all zero")
    return weights / weights.max()


class _Data(NamedTuple):
    """The cases that have weight, in the order of `_in_turns`, and the columns that vary."""

    cases: Cases
    groups: Ints | None
    columns: Ints
    octiles: Floats
    families: Array
    ends: Ints

    def by_member(self) -> list[Cases]:
        return [self.cases._replace(ranks=self.cases.ranks[:, span]) for span in spans(self.ends)]


def _prepare(
    table: Table,
    families: Sequence[str],
    targets: Floats,
    strata: Ints,
    weights: Floats,
    groups: Any,
    rng: Rng,
) -> _Data:
    rows = np.flatnonzero(weights)
    rows = rows[_in_turns(strata[rows], np.random.default_rng(as_seed(rng)))]
    if len(rows) < 2:
        raise ValueError("there is 1 sample to learn from, and at least two are needed")
    numbered = None if groups is None else _numbered(groups, rows, len(weights))
    size = min(max(_SAMPLE_CELLS // table.shape[1], _LEAST_SAMPLE), MOST_LANDMARKS)
    sample = table[rows[:size]]
    columns = np.flatnonzero(sample.min(axis=0) < sample.max(axis=0))
    if not len(columns):
        raise ValueError("all cases have the same features, so there is nothing to learn")
    members, names = pd.factorize(np.array(families, object)[columns])
    columns = columns[np.argsort(members, kind="stable")]
    sample = sample.take(columns, axis=1)
    knots = octiles(sample)
    found = np.vstack([ranks(sample, knots), ranks_of_rows(table, rows[size:], columns, knots)])
    cases = Cases(found, targets[rows], strata[rows], weights[rows] / weights[rows].mean())
    return _Data(cases, numbered, columns, knots, names.astype(str), np.bincount(members).cumsum())


def _in_turns(strata: Ints, rng: np.random.Generator) -> Ints:
    """A random order in which strata take turns, so that the first rows hold the rare ones too."""
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    turns = np.arange(len(order)) - np.searchsorted(strata[order], strata[order])
    return order[np.argsort(turns, kind="stable")]


def _numbered(groups: Any, rows: Ints, n_cases: int) -> Ints:
    given = pd.Series(list(groups) if np.iterable(groups) else [])
    if len(given) != n_cases or given.hasnans:
        raise ValueError(f"groups must name a group for each of the {n_cases:,} cases")
    numbers = pd.factorize(given.iloc[rows])[0]
    if not numbers.any():
        raise ValueError(
            "all cases are of one group, so none can be left out; "
            "group the windows of one recording by stretches of time"
        )
    return numbers


def _held_out(data: _Data, penalties: Sequence[float]) -> tuple[Ints, Floats, Array]:
    """Rows, their (members, rows, outputs) scores, and whether their strata were seen in fitting.

    Groups, or else cases, are dealt to the folds in turn, stratum by stratum.
    """
    strata = data.cases.strata
    groups = np.arange(len(strata)) if data.groups is None else data.groups
    typical = np.bincount(groups, strata) / np.bincount(groups)
    folds = np.argsort(np.argsort(typical, kind="stable"))[groups] % _FOLDS
    rows, scores, is_known = [], [], []
    for fold in np.unique(folds):
        held, kept = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        rows.append(held)
        is_known.append(np.isin(strata[held], strata[kept]))
        members = data.by_member()
        scores.append(
            [fit_member(it.at(kept), penalties).predict(it.ranks[held]) for it in members]
        )
        if data.groups is None and np.bincount(strata[folds <= fold]).min() >= _ENOUGH_HELD_OUT:
            break
    return np.concatenate(rows), np.concatenate(scores, axis=1), np.concatenate(is_known)


def _ensemble(
    data: _Data, penalties: list[float], weights: Floats, offsets: Floats, classes: Array
) -> Ensemble:
    members = [fit_member(it, [p]) for it, p in zip(data.by_member(), penalties, strict=True)]
    landmarks = data.cases.ranks[:MOST_LANDMARKS].copy()
    shapes = np.isin(data.families, _SHAPES).repeat(np.diff(data.ends, prepend=0))
    groups = np.arange(len(landmarks)) if data.groups is None else data.groups[: len(landmarks)]
    apart = nearest(landmarks[:, shapes], landmarks[:, shapes], groups)
    return Ensemble(
        columns=data.columns,
        octiles=data.octiles,
        gains=np.concatenate([member.gains for member in members]),
        landmarks=landmarks,
        families=data.families,
        ends=data.ends,
        decays=np.array([member.decay for member in members]),
        coefficients=np.array([member.coefficients for member in members]),
        weights=weights,
        offsets=offsets,
        classes=classes,
        shapes=shapes,
        reach=np.array(_MARGIN * np.quantile(apart, _USUAL_SHARE, method="higher")),
    )
