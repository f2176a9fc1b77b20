"""The independent units of a comparison: each subject's median in each group."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista.learn.models.ensemble import Table


class Units(NamedTuple):
    values: Floats
    """(units, features)."""
    groups: Ints
    subjects: Ints
    names: Array
    """Those of the groups."""
    whose: Array
    """The name of each unit's subject."""
    is_paired: bool
    n_left_out: int
    """The units that do not fit the design."""


def units_of(table: Table, groups: Any, subjects: Any) -> Units:
    """The design is paired if most subjects are in several groups, and the rest are left out.

    Otherwise a subject that is in several counts only in the one where it has the most rows.
    """
    codes, names = pd.factorize(pd.Series(list(groups)), sort=True)
    whose, people = pd.factorize(pd.Series(list(subjects)))
    if (codes < 0).any() or (whose < 0).any():
        raise ValueError("every row needs a group and a subject, but some are empty")
    if len(names) < 2:
        raise ValueError(f"all rows are of the group {names[0]!r}, so there is nothing to compare")
    rows = pd.DataFrame({"subject": whose, "group": codes}).groupby(["subject", "group"]).indices
    units = pd.DataFrame(list(rows), columns=["subject", "group"]).assign(
        n=list(map(len, rows.values()))
    )
    is_repeated = units["subject"].duplicated(keep=False)
    is_paired = 2 * units["subject"][is_repeated].nunique() >= units["subject"].nunique()
    kept = units[is_repeated] if is_paired else units.loc[units.groupby("subject")["n"].idxmax()]
    counts = np.bincount(kept["group"], minlength=len(names))
    if counts.min() < 2:
        raise ValueError(
            f"the group {names[counts.argmin()]!r} has {counts.min()} independent subject(s) or "
            "recording(s), but a comparison needs several; the epochs of one count as one"
        )
    values = np.array(
        [_median(table[rows[key]]) for key in zip(kept["subject"], kept["group"], strict=True)]
    )
    places = kept["group"].to_numpy(), pd.factorize(kept["subject"])[0]
    return Units(
        values,
        *places,
        np.asarray(names),
        np.asarray(people)[kept["subject"]],
        bool(is_paired),
        len(units) - len(kept),
    )


def _median(rows: Floats) -> Floats:
    """Of the values that there are."""
    ordered, count = np.sort(rows, axis=0), (rows == rows).sum(axis=0, keepdims=True)
    low, high = (np.take_along_axis(ordered, it, 0)[0] for it in ((count - 1) // 2, count // 2))
    return low if len(rows) == 1 else low / 2 + high / 2
