"""Which columns of a table are clustered, and the labels that its rows are compared with."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.wording import listed
from tsvista.features.describing import records_of
from tsvista.series.frames import is_frame
from tsvista.series.values.numbers import as_array, to_floats

Selection: TypeAlias = str | Sequence[Any] | None

OF_A_GRAPH = ("mean_degree", "path_length", "n_communities", "modularity")
GROUPS = {
    "intra": OF_A_GRAPH,
    "inter": tuple(f"inter_{measure}" for measure in OF_A_GRAPH),
    "all-layer": tuple(f"all_{measure}" for measure in OF_A_GRAPH),
    "relational": ("ratio_degree", "intra_jsd", "inter_jsd", "all_jsd"),
}
"""The MHVG paper's groups of features, by their measures."""


def as_table(table: Any) -> pd.DataFrame:
    """A pandas, polars or Arrow table, or a (cases, features) array, as a pandas table."""
    if is_frame(table):
        frame = table if isinstance(table, pd.DataFrame) else table.to_pandas()
    else:
        try:
            array = as_array(table)
        except ValueError:
            array = np.empty(0)
        if array.ndim != 2:
            raise ValueError(
                "expected a table with a row for each case and a column for each feature; "
                "tsvista.feature_table makes one from series"
            )
        frame = pd.DataFrame(array, columns=[f"x{at}" for at in range(array.shape[1])])
    if frame.empty:
        raise ValueError(f"the table is empty: its shape is {frame.shape}")
    if frame.columns.has_duplicates:
        raise ValueError(f"two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    return frame


def feature_columns(table: pd.DataFrame, features: Selection = None) -> pd.DataFrame:
    """The chosen groups and columns, as floats. By default, all that do not identify a case."""
    if features is None:
        names = _default_columns(table)
    else:
        names = select(table, [features] if isinstance(features, str) else features)
    chosen = table if len(names) == table.shape[1] else table[names]
    floats = pd.DataFrame(_floats(chosen), chosen.index, chosen.columns, copy=False)
    floats.attrs = table.attrs
    return floats


def select(table: pd.DataFrame, wanted: Iterable[Any]) -> list[Any]:
    """The columns that are named, or that belong to a named group, in their own order."""
    columns, chosen = list(table.columns), set()
    known = set(columns)
    for name in wanted:
        if name in known:
            chosen.add(name)
        elif name not in GROUPS:
            raise ValueError(f"{name!r} is neither a column nor a group ({listed(list(GROUPS))})")
        elif members := _members(table, GROUPS[name]):
            chosen |= members
        else:
            raise ValueError(
                f"the table has no {name} features: the groups divide the set 'mhvg', and all "
                "but 'intra' need two channels"
            )
    if not chosen:
        raise ValueError("features must name at least one column or group")
    return [column for column in columns if column in chosen]


def _members(table: pd.DataFrame, measures: Sequence[str]) -> set[Any]:
    features = records_of(table).features.items()
    return {name for name, it in features if it.set in ("mhvg", "mnvg") and it.measure in measures}


def labels_for(cases: pd.Index, labels: Any, name: str = "truth") -> Array:
    """A label for each case: matched by name from a mapping or a pandas Series, else by position.

    A Series that only counts its rows from 0 names no cases, unless the table's index does too.
    """
    if isinstance(labels, Mapping):
        labels = pd.Series(labels)
    if isinstance(labels, pd.Series) and not labels.index.equals(cases):
        is_named = cases.isin(labels.index)
        if is_named.all() and labels.index.is_unique:
            if isinstance(cases, pd.RangeIndex) and not labels.index.is_monotonic_increasing:
                raise ValueError(
                    f"{name} has a shuffled index, but the table only counts its rows; pass "
                    f"{name}.to_numpy() to match by position, or {name}.sort_index() by index"
                )
            labels = labels.reindex(cases)
        elif not isinstance(labels.index, pd.RangeIndex) and not isinstance(cases, pd.RangeIndex):
            raise ValueError(f"{name} must label the case {cases[is_named.argmin()]!r} once")
    values = labels if isinstance(labels, np.ndarray) else np.array(labels, dtype=object)
    if values.shape not in ((len(cases),), (len(cases), 1)):
        raise ValueError(
            f"{name} must hold a label for each of the {len(cases):,} cases, "
            f"but has shape {values.shape}"
        )
    if (unknown := pd.isna(values.ravel())).any():
        raise ValueError(f"{name} has no label for the case {cases.tolist()[unknown.argmax()]!r}")
    return values.flatten()


def _default_columns(table: pd.DataFrame) -> list[Any]:
    """In tsvista's tables only features contain `__`; in any other, every column is a feature."""
    records = records_of(table)
    named, names = list(records.columns), list(records.features)
    if not named:
        return list(table.columns)
    if len(named) < table.shape[1] and (
        numbers := list(table.drop(columns=named).select_dtypes("number").columns)
    ):
        warnings.warn(
            f"{listed(numbers)}: left out, since only names with '__' are taken as features; "
            "features= names the columns to use",
            stacklevel=4,
        )
    return names


def _floats(table: pd.DataFrame) -> Floats:
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in set(table.dtypes)):
        return table.to_numpy(float)
    columns = [to_floats(column.to_numpy(), f"column {name!r}") for name, column in table.items()]
    return np.column_stack([values + float(origin) for values, origin in columns])
