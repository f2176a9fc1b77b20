"""Choosing the cases that are held out, so that nothing of them is known in training."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.wording import listed

FOLDS = 5
_GAP_SHARE = 0.02
_STRETCHES = 20


class Design(NamedTuple):
    folds: list[tuple[Ints, Ints]]
    """The rows to train on, and those to test on."""
    groups: Ints
    """For each row, a number that it shares with all that are not independent of it."""
    final: Ints
    """The rows that the saved model is trained on."""
    words: str
    caution: str = ""


def subjects_of(keys: pd.DataFrame) -> pd.Series:
    """Each row's subject or, where it has none, its case."""
    whose = keys.get("subject", keys["case"])
    return whose.where(whose != "", keys["case"])


def design_for(keys: pd.DataFrame, y: Array, by_time: bool, seed: int) -> Design:
    """`keys` has each row's `case`, `first_step` and `last_step`, and any `subject` and `split`.

    `y` holds classes, or floats to predict.
    """
    has_classes = y.dtype.kind != "f"
    design = _design(keys, y if has_classes else None, by_time, seed)
    folds = [(train, test) for train, test in design.folds if len(np.unique(y[train])) > 1]
    tested = np.unique(np.concatenate([y[:0], *(y[test] for _, test in folds)]))
    untested = listed(np.setdiff1d(y, tested).tolist())
    if len(tested) < 2:
        raise ValueError(
            f"nothing can be validated: no case of {untested} can be tested while others of it "
            "are trained on. Each class needs several recordings, or stretches far apart in time"
        )
    notes = [f"{len(design.folds) - len(folds)} fold(s) had one label to learn, and were left out."]
    notes *= len(folds) < len(design.folds)
    notes += [f"No case of {untested} was tested."] * (has_classes and bool(untested))
    return design._replace(folds=folds, caution=" ".join([*notes, design.caution]).strip())


def _design(keys: pd.DataFrame, classes: Array | None, by_time: bool, seed: int) -> Design:
    everything, has_windows = np.arange(len(keys)), bool(keys["case"].duplicated().any())
    whose = subjects_of(keys)
    unit = "subject" if not whose.equals(keys["case"]) else "recording" if has_windows else "case"
    if whose.nunique() == 1 and unit == "subject":
        whose, unit = keys["case"], "recording" if has_windows else "case"
    groups = pd.factorize(whose)[0]
    sides = keys["split"].to_numpy() if "split" in keys else np.full(len(keys), "")
    held_side = "test" if "test" in sides else "val"
    if held_side in sides and (sides != held_side).any() and not by_time:
        return _by_sides(sides == held_side, groups, unit, held_side)
    if has_windows and (by_time or not groups.any()):
        return _by_time(keys)
    if by_time:
        raise ValueError("by_time= splits recordings into stretches of windows; pass window=")
    spread = pd.Series(groups).groupby(0 * groups if classes is None else classes).nunique()
    if (spread > 1).sum() < (1 if classes is None else 2):
        way_on = "; pass by_time=True to test on other stretches of the same ones" * has_windows
        raise ValueError(
            f"too few classes have several {unit}s, so no test can tell a class from the {unit} "
            f"that it was seen in{way_on}"
        )
    count = min(FOLDS, groups.max() + 1)
    folds = list(_splits(count, classes, groups, seed))
    words = f"{len(folds)}-fold cross-validation over {groups.max() + 1:,} {unit}s"
    if unit != "case":
        words += f": all of a {unit} was either trained on or tested, never both"
    caution = (
        f"Each {unit} was taken to be of a different subject. If some share one, name it with "
        "--subject or --subject-pattern, or the scores are too high for new subjects."
    )
    return Design(folds, groups, everything, f"{words}.", caution * (unit != "subject"))


def _splits(count: int, classes: Array | None, groups: Ints, seed: int) -> Any:
    """Groups are numbered at random first: shuffling within scikit-learn would undo the strata."""
    shuffled = np.random.default_rng(seed).permutation(groups.max() + 1)[groups]
    if classes is not None:
        count = min(count, pd.Series(classes).value_counts().max())
    with warnings.catch_warnings(action="ignore"):  # of classes with fewer cases than folds
        kind = GroupKFold if classes is None else StratifiedGroupKFold
        return [it for it in kind(count).split(groups, classes, shuffled) if len(it[1])]


def _by_sides(is_test: Array, groups: Ints, unit: str, side: str) -> Design:
    train, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    words = (
        f"The data's own split: trained on {len(train):,} cases, and tested on the {len(test):,} "
        f"of its {side} side. The saved model is that one, and has not seen them."
    )
    shared = len(np.intersect1d(groups[train], groups[test]))
    caution = f"{shared:,} {unit}(s) are on both sides, so the scores are too high for new ones."
    return Design([(train, test)], groups, train, words, caution * bool(shared))


def _by_time(keys: pd.DataFrame) -> Design:
    """Each recording in stretches. No window near a tested stretch is trained on."""
    by_case, first, last = keys.groupby("case", sort=False), keys["first_step"], keys["last_step"]
    places = (by_case.cumcount() / by_case["case"].transform("size")).to_numpy()
    extent = by_case["last_step"].transform("max") - by_case["first_step"].transform("min")
    gap = np.maximum(last - first + 1, _GAP_SHARE * extent)
    folds: list[tuple[Ints, Ints]] = []
    for is_test in (np.floor(places * FOLDS) == fold for fold in range(FOLDS)):
        begins = first.where(is_test).groupby(keys["case"]).transform("min")
        ends = last.where(is_test).groupby(keys["case"]).transform("max")
        is_near = ((last >= begins - gap) & (first <= ends + gap)).to_numpy()
        if is_test.any() and not is_near.all():
            folds.append((np.flatnonzero(~is_near), np.flatnonzero(is_test)))
    if not folds:
        raise ValueError("the recording is too short to be split in time; pass a shorter window=")
    groups = by_case.ngroup().to_numpy() * _STRETCHES + (places * _STRETCHES).astype(int)
    words = (
        f"Split in time: each of {len(folds)} stretches was tested in turn, with a gap of at least "
        f"{int(gap.min()):,} steps on either side that was not trained on."
    )
    caution = "The scores hold for more of the same recordings, and not for new ones."
    return Design(folds, pd.factorize(groups)[0], np.arange(len(keys)), words, caution)
