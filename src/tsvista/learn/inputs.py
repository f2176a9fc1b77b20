"""What scikit-learn calls X, as a collection."""

from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from tsvista._runtime.arrays import Array
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import min_length
from tsvista.series.collection import (
    Collection,
    Prepare,
    as_collection,
    has_channels_first,
    is_long_frame,
)
from tsvista.series.foreign import is_foreign
from tsvista.series.frames import is_frame
from tsvista.series.options import GUESS, TableOptions
from tsvista.series.values.numbers import as_array


def cases_for(
    estimator: Any,
    X: Any,
    options: FeatureOptions,
    table: TableOptions = GUESS,
    *,
    reset: bool,
    prepare: Prepare | None = None,
) -> Collection:
    """Only (cases, time) input is held to the length seen in `fit`, which is when to `reset`."""
    shortest, time_axis = min_length(options), estimator.time_axis
    for stale in ("channels_", "n_features_in_", "feature_names_in_") * reset:
        vars(estimator).pop(stale, None)
    is_array = (hasattr(X, "__array__") or is_frame(X)) and not is_foreign(X)
    if is_array and not is_long_frame(X, table):
        cases = as_array(X)
        if cases.ndim == 2 and time_axis is None:  # to scikit-learn, rows are always cases
            time_axis = -1
            if reset or hasattr(estimator, "n_features_in_"):
                given = X if is_frame(X) else cases
                validate_data(estimator, given, reset=reset, skip_check_array=True)
        _check_shape(cases, shortest if time_axis == -1 else 0)
        X = cases
    if time_axis is None and not reset and has_channels_first(X, len(estimator.channels_)):
        time_axis = -1
    return as_collection(
        X,
        table=table,
        time_axis=time_axis,
        missing=options.missing,
        transform=options.transform,
        min_length=shortest,
        prepare=prepare,
    )


def as_rows(X: Any) -> Any:
    """Equally long lists of numbers as an array, which a model's `fit` must take them for."""
    is_nested = isinstance(X, list) and all(isinstance(row, list) and row for row in X)
    is_even = is_nested and len({len(row) for row in X}) == 1
    return as_array(X) if is_even and all(np.isscalar(row[0]) for row in X) else X


def _check_shape(cases: Array, shortest: int) -> None:
    """Refusals in the words that scikit-learn's users, and its checks, look for."""
    if cases.ndim == 1 and cases.dtype != object:
        raise ValueError("X is one series. Reshape your data to (cases, time), or pass [X]")
    if cases.ndim == 2 and cases.shape[1] < shortest and cases.dtype.kind != "c":
        raise ValueError(
            f"X has {cases.shape[1]} feature(s) (shape={cases.shape}) while a minimum of "
            f"{shortest} is required: each row is a series, and each column a time step"
        )
