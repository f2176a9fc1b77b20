"""Comparing groups, feature by feature."""

import json
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.wording import listed
from tsvista.features.describing import records_of
from tsvista.learn.groups import rank_tests
from tsvista.learn.groups.units import Units, units_of


def compare(table: pd.DataFrame, groups: Any, subjects: Any = None) -> pd.DataFrame:
    """Which features differ between groups, by rank tests that count each subject once.

    A subject's rows in a group become their median. If most subjects are in several groups, the
    tests are paired.

    Parameters
    ----------
    table
        A row of features for each case.
    groups
        Each row's group, or the name of a column that holds it.
    subjects
        Each row's subject or recording, or such a column's name. By default the column `subject`
        or `case`, or the recordings that `read_collection` cut the epochs from; or else every row
        is independent.

    Returns
    -------
    pandas.DataFrame
        A row for each feature, the clearest first: its `effect` with a 95% interval from `low` to
        `high`; its `p`; the false discovery rate `q` of taking it and all above it; and the groups
        in which it is `highest` and `lowest`. With two groups, the effect runs from -1 to 1, and is
        positive if the later name is higher. With more, it runs from 0 to 1. A feature that never
        varies is no test, and has p = q = 1.

    References
    ----------
    Cliff (1993), for the effect; Benjamini and Hochberg (1995), for q.

    Examples
    --------
    >>> import numpy as np, tsvista as tv
    >>> noise = np.random.default_rng(0).normal(size=(16, 300))
    >>> table = tv.feature_table([*noise[:8], *noise[8:].cumsum(axis=1)])
    >>> found = tv.compare(table, ["noise"] * 8 + ["walk"] * 8)
    >>> found[["effect", "highest"]].head(1).to_dict("index")
    {'ch0__path_length': {'effect': 1.0, 'highest': 'walk'}}
    """
    if not isinstance(table, pd.DataFrame):
        table = pd.DataFrame(table)
    if subjects is None:
        named = [name for name in ("subject", "case") if name in table]
        known = json.loads(table.attrs.get("tsvista_subjects", "{}"))
        subjects = named[0] if named else [known.get(it, at) for at, it in enumerate(table.index)]
    keys = [it for it in (groups, subjects) if isinstance(it, str)]
    groups, subjects = (_column(table, it) for it in (groups, subjects))
    records = records_of(table)
    not_features = {*keys, *("case", "label", "split", "subject", "end") * bool(records.columns)}
    not_features |= records.columns.keys() - records.features.keys()
    features = table.select_dtypes("number").drop(columns=list(not_features), errors="ignore")
    if 0 in features.shape:
        raise ValueError("the table has no features")
    return compared(units_of(features.to_numpy(float), groups, subjects), features.columns)


def compared(units: Units, names: pd.Index) -> pd.DataFrame:
    """The table of `compare`."""
    values = units.values
    results, is_known = np.full((4, len(names)), np.nan), ~np.isnan(values)
    patterns, kinds = np.unique(
        np.packbits(is_known, axis=0), axis=1, return_index=True, return_inverse=True
    )[1:]
    for kind, first in enumerate(patterns):
        with np.errstate(all="ignore"):
            columns = kinds.ravel() == kind
            results[:, columns] = _tested(units, is_known[:, first], values[:, columns])
    found = pd.DataFrame(results.T, pd.Index(names, name="feature"), rank_tests.Tested._fields)
    varies = np.fmin.reduce(values) < np.fmax.reduce(values)
    is_test = varies & found["p"].notna().to_numpy()
    found["p"] = found["q"] = found["p"].where(is_test, 1.0).clip(upper=1)
    if is_test.any():
        found.loc[is_test, "q"] = false_discovery_control(found["p"][is_test])
    levels = _mean_ranks(units)
    found["highest"], found["lowest"] = units.names[levels.argmax(0)], units.names[levels.argmin(0)]
    return found.iloc[np.lexsort([-_separation(units), -found["effect"].abs(), found["p"]])]


def _tested(units: Units, rows: Array, values: Floats) -> Any:
    """On the units that have these features."""
    if units.is_paired:
        rows = rows & (np.bincount(units.subjects, rows) > 1)[units.subjects]
    values, groups, subjects = values[rows], units.groups[rows], units.subjects[rows]
    if (np.bincount(groups, minlength=2) > 1).sum() < 2:
        return np.nan
    if len(units.names) > 2:
        if units.is_paired:
            return rank_tests.repeated(values, groups, subjects)
        return rank_tests.several_groups(values, groups)
    first, second = values[groups == 0], values[groups == 1]
    if units.is_paired:
        return rank_tests.paired(np.where(second == first, 0, second - first))
    return rank_tests.two_groups(first, second)


def _mean_ranks(units: Units) -> Floats:
    """(groups, features). In a paired design, ranks are within each subject."""
    frame = pd.DataFrame(units.values)
    if units.is_paired and len(units.names) == 2:
        changes = frame[units.groups == 1].to_numpy() - frame[units.groups == 0].to_numpy()
        signed = np.nansum(pd.DataFrame(abs(changes)).rank() * np.sign(changes), axis=0)
        return np.array([-signed, signed])
    by_subject = frame.groupby(units.subjects)
    ranks = (
        by_subject.rank() - (by_subject.transform("count") + 1) / 2
        if units.is_paired
        else frame.rank()
    )
    return ranks.groupby(units.groups).mean().fillna(0).to_numpy()


def _separation(units: Units) -> Floats:
    """The spread of the groups' means over that of all values, for where ranks cannot tell."""
    frame = pd.DataFrame(units.values)
    frame -= frame.groupby(units.subjects).transform("mean") if units.is_paired else 0
    with np.errstate(all="ignore"):
        return (frame.groupby(units.groups).mean().std() / frame.std()).to_numpy()


def _column(table: pd.DataFrame, given: Any) -> Any:
    if isinstance(given, str) and given not in table:
        raise ValueError(f"the table has no column {given!r}; it has {listed(list(table))}")
    if (
        isinstance(given, pd.Series)
        and table.index.is_unique
        and set(given.index) == set(table.index)
    ):
        given = given.loc[table.index] if given.index.is_unique else given
    values = table[given] if isinstance(given, str) else given
    if values is None or len(values) != len(table):
        raise ValueError(f"groups= and subjects= need a value for each of the {len(table):,} rows")
    return values
