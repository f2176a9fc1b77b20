"""Users' values to float64, without losing their order."""

from numbers import Integral
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista.series.values.decimals import widen

_LARGEST_EXACT_INTEGER = 2**53


def as_array(data: Any) -> Array:
    """Return the data as a NumPy array, in which masked entries are gaps."""
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.nan, data.data)
    if hasattr(data, "toarray"):
        raise ValueError("sparse input is not supported; pass .toarray()")
    array = np.asarray(data)
    if isinstance(data, np.ndarray):
        return array
    if array.dtype.kind in "US":
        return np.asarray(data, dtype=object)  # one text among numbers made them all text
    if array.dtype == object and hasattr(data, "iloc") and array.ndim == 2:
        return np.column_stack([as_array(column) for _, column in data.items()])  # nullable types
    is_column = array.ndim == 1 and (isinstance(data, list | tuple) or hasattr(data, "to_list"))
    if is_column and array.dtype == float and (np.abs(array) >= _LARGEST_EXACT_INTEGER).any():
        return np.array(list(data), dtype=object)  # a gap may have turned integers into floats
    return array


def reads_as_number(text: str | bytes) -> bool:
    """Whether a text is a number as Python writes them."""
    try:
        float(text)
    except ValueError:
        return False
    return True


def is_plain(values: Array) -> bool:
    """Whether `to_floats` converts these values without an origin or an error."""
    if values.dtype.kind in "iu" and values.dtype.itemsize == 8 and values.size:
        if 0 <= np.bitwise_or.reduce(values, axis=None) <= _LARGEST_EXACT_INTEGER:
            return True  # one pass settles it for counts, which are never negative
        return max(-int(values.min()), int(values.max())) <= _LARGEST_EXACT_INTEGER
    return values.dtype.kind in "biuf"


def to_floats(values: Array, place: str) -> tuple[Floats, int]:
    """Return floats, and the origin that was subtracted from integers too large for float64.

    Values that are not plain must be one channel, which `place` names in errors.
    """
    if is_plain(values):
        if values.dtype.kind == "f" and values.dtype.itemsize < 8:
            return widen(values), 0
        return values.astype(np.float64, copy=False), 0
    if values.dtype.kind == "c":
        raise ValueError(f"{place} is complex. Complex data not supported: pass abs() or .real")
    if values.dtype.kind in "mM":
        raise ValueError(f"{place} holds dates or times, not numbers")
    if values.dtype.kind in "iu":
        return _from_integers(values, place)
    cells = values.tolist()
    if texts := [at for at, cell in enumerate(cells) if isinstance(cell, str | bytes)]:
        # One bad cell makes a whole column text, so blame that cell.
        at = next((at for at in texts if not reads_as_number(cells[at])), texts[0])
        raise ValueError(f"{place} has the text {cells[at]!r} at position {at}, not a number")
    floats, origin = np.array([_to_float(cell, place, at) for at, cell in enumerate(cells)]), 0
    known = values[np.isfinite(floats)]
    if len(known) and all(isinstance(value, Integral) for value in known):
        floats[np.isfinite(floats)], origin = _from_integers(known, place)
    return floats, origin


def _from_integers(values: Array, place: str) -> tuple[Floats, int]:
    if max(-int(values.min()), int(values.max())) <= _LARGEST_EXACT_INTEGER:
        return values.astype(np.float64), 0
    origin = int(values.min())
    shifted = values - values.min()
    floats = (shifted.view(np.uint64) if values.dtype.kind == "i" else shifted).astype(np.float64)
    if floats.max() > _LARGEST_EXACT_INTEGER and len(np.unique(floats)) < len(np.unique(values)):
        raise ValueError(
            f"{place} holds integers that span more than 2**53 and that float64 cannot tell "
            "apart; pass their ranks, or convert them to floats yourself"
        )
    return floats, origin


def _to_float(value: Any, place: str, position: int) -> float:
    if value is None or type(value).__name__ == "NAType":
        return np.nan
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumberError(f"{place} has {value!r:.40} at position {position}: {error}") from None


class NotNumberError(ValueError, TypeError):
    """An object that is no number. scikit-learn expects a TypeError for it."""
