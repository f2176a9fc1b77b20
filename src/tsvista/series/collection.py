"""Many checked series with the same channels, from whatever form the user holds them in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats, frozen
from tsvista._runtime.choices import Missing, Transform
from tsvista._runtime.wording import listed
from tsvista.series.forms import as_series
from tsvista.series.frames import is_frame
from tsvista.series.numbers import as_array, is_plain, to_floats
from tsvista.series.series import Series, default_names

UNNAMED = default_names(1)


@dataclass(frozen=True, eq=False)
class Collection:
    """Cases as one (cases, channels, time) array where they came as one, and else as series."""

    names: Sequence[Any]
    channels: tuple[str, ...]
    cases: Floats | list[Series]


def as_collection(
    data: Any, *, missing: Missing = "error", transform: Transform = None, min_length: int = 1
) -> Collection:
    """Check every case, deal with its gaps, and put its channels in the first case's order."""
    names, cases = _named_cases(data)
    if not len(cases):
        raise ValueError("the collection is empty: it has no cases")

    def checked(at: int) -> Series:
        return as_series(
            cases[at],
            time_axis=-1,
            missing=missing,
            transform=transform,
            min_length=min_length,
            case=names[at],
        )

    first = checked(0)
    if isinstance(cases, np.ndarray) and is_plain(cases) and transform is None:
        values = to_floats(cases, "the collection")[0]
        if np.isfinite(values).all():
            shape = (len(cases), len(first.channels), first.length)
            return Collection(names, first.channels, frozen(values.reshape(shape)))
    series = [first, *map(checked, range(1, len(cases)))]
    channels = first.channels
    if any(each.channels != channels for each in series):
        if all(np.ndim(case) == 1 for case in cases):  # columns, each named for its case
            series = [replace(each, channels=UNNAMED) for each in series]
        channels = UNNAMED if is_named_for_case(channels, names[0]) else series[0].channels
    return Collection(
        names,
        channels,
        [matched(each, channels, name) for name, each in zip(names, series, strict=True)],
    )


def is_named_for_case(channels: tuple[str, ...], case: Any) -> bool:
    """Whether a lone channel has its case's name, as a ticker does, and not that of a quantity."""
    return channels == (str(case).rpartition("/")[2],)


def matched(series: Series, channels: tuple[str, ...], case: Any) -> Series:
    """The series with its channels in the given order, which must name them all."""
    if series.channels == channels:
        return series
    if channels == UNNAMED and is_named_for_case(series.channels, case):
        return replace(series, channels=UNNAMED)
    if set(series.channels) != set(channels):
        lacks = [name for name in channels if name not in series.channels]
        adds = [name for name in series.channels if name not in channels]
        faults = [
            f"{verb} {listed(names)}" for verb, names in (("lacks", lacks), ("adds", adds)) if names
        ]
        raise ValueError(
            f"case {case!r}: all cases need the same channels, but beside the first case "
            f"this one {' and '.join(faults)}; choose those that all have (--columns)"
        )
    return series.pick([series.channels.index(name) for name in channels])


def _named_cases(data: Any) -> tuple[Sequence[Any], Any]:
    if is_frame(data):
        raise ValueError(
            "a data frame is one series, not a collection: use tsvista.feature_vector, "
            "or pass a list of frames"
        )
    if isinstance(data, Mapping) and not hasattr(data, "toarray"):  # a sparse array may be a dict
        return list(data), list(data.values())
    if hasattr(data, "__array__") or hasattr(data, "toarray"):
        cases = as_array(data)
        if cases.ndim not in (2, 3) and not (cases.ndim == 1 and cases.dtype == object):
            raise ValueError(
                f"a collection is (cases, time) or (cases, channels, time), but its shape is "
                f"{cases.shape}; for one series use tsvista.feature_vector"
            )
        return (list(data.index) if hasattr(data, "iloc") else range(len(cases))), cases
    if isinstance(data, str | bytes) or not hasattr(data, "__iter__"):
        raise ValueError(f"expected series, not {data!r:.60}; tsvista.read_collection opens files")
    listing = list(data)
    if listing and np.isscalar(listing[0]):
        raise ValueError("expected a list of series; for one series use tsvista.feature_vector")
    return range(len(listing)), listing
