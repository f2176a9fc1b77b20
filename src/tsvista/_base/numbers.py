"""Users' values to float64, without losing their order."""

from numbers import Integral
from typing import Any

import numpy as np

from tsvista._base.arrays import Array, Floats
from tsvista._base.decimals import widen

_LARGEST_EXACT_INTEGER = 2**53


def as_array(data: Any) -> Array:
    """Return the data as a NumPy array, in which masked entries are gaps."""
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.nan, data.data)
    if hasattr(data, "toarray"):
        raise ValueError("sparse input is not supported; pass .toarray()")
    array = np.asarray(data)
    if array.dtype.kind in "US" and not isinstance(data, np.ndarray):
        return np.asarray(data, dtype=object)  # one text among numbers made them all text
    return array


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
    if values.dtype.kind in "iu" or all(isinstance(value, Integral) for value in values):
        return _from_integers(values, place)
    return np.array([_to_float(value, place, at) for at, value in enumerate(values.tolist())]), 0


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
    if isinstance(value, str | bytes):
        raise ValueError(f"{place} has the text {value!r} at position {position}, not a number")
    try:
        return float(value)
    except (TypeError, ValueError) as error:
        raise NotNumberError(f"{place} has {value!r:.40} at position {position}: {error}") from None


class NotNumberError(ValueError, TypeError):
    """An object that is no number. scikit-learn expects a TypeError for it."""
