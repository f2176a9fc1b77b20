"""Many checked series with the same channels, from whatever form the user holds them in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from array_api_compat import array_namespace

from tsvista._runtime.arrays import Floats, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import Missing, Transform
from tsvista._runtime.wording import in_case, listed, spelled
from tsvista.series.cleaning import cleaned, warn_of_dropped
from tsvista.series.foreign import foreign_series, is_foreign
from tsvista.series.forms import refuse_tall, with_gaps
from tsvista.series.frames import frame_series, is_frame, panel_levels
from tsvista.series.options import GUESS, TableOptions
from tsvista.series.series import Series, default_names
from tsvista.series.times import common_rate, rate_of
from tsvista.series.values.numbers import as_array, is_plain, to_floats

UNNAMED = default_names(1)
Prepare: TypeAlias = Callable[[Series, Any], Series]
_FEW_COLUMNS, _MANY_ROWS = 3, 50


@dataclass(frozen=True, eq=False)
class Collection:
    """Cases as one (cases, channels, time) array where they came as one, and else as series."""

    names: Sequence[Any]
    channels: tuple[str, ...]
    cases: Floats | list[Series]

    @property
    def rate(self) -> float | None:
        """The samples in a second, if a sample of the cases agrees on that."""
        some = self.cases[:: len(self.cases) // 8 + 1] if isinstance(self.cases, list) else []
        return common_rate(map(rate_of, some))


def as_collection(
    data: Any,
    *,
    table: TableOptions = GUESS,
    time_axis: int | None = None,
    missing: Missing = "error",
    transform: Transform = None,
    min_length: int = 1,
    prepare: Prepare | None = None,
) -> Collection:
    """Check every case, deal with its gaps, and put its channels in the first case's order.

    With `missing="separate"` the gaps stay, and nothing is transformed. Before that, each case goes
    through `prepare`, unless all are one array.
    """
    if isinstance(data, Collection):
        return data
    table = replace(table, missing=missing)
    names, cases = _named_cases(data, table)
    if not len(cases):
        raise ValueError("the collection is empty: it has no cases")
    cases = time_last(cases, time_axis)
    of_case = replace(table, id=())

    lengths: dict[int, int] = {}

    def checked(at: int) -> Series:
        series = with_gaps(cases[at], table=of_case, time_axis=-1, case=names[at])
        if prepare is not None and isinstance(cases, list):
            series = prepare(series, names[at])
        lengths[at] = series.length - (transform is not None)
        if missing == "separate":
            return series
        return cleaned(
            series, missing=missing, transform=transform, min_length=min_length, case=names[at]
        )

    first = checked(0)
    is_whole_array = isinstance(cases, np.ndarray) and is_plain(cases) and not table.names_columns
    if is_whole_array and transform is None:
        values = to_floats(cases, "the collection")[0]
        if np.isfinite(values).all():
            shape = (len(cases), len(first.channels), first.length)
            return Collection(names, first.channels, frozen(values.reshape(shape)))
    series = [first, *map(checked, range(1, len(cases)))]
    warn_of_dropped(sum(each.length for each in series), sum(lengths.values()))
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


def time_last(cases: Any, time_axis: int | None) -> Any:
    """An array of cases, or a list of them, with time on the last axis.

    Without `time_axis`, what would have more channels than steps is refused, and so is a tall
    array of very few columns: those are nearly always time running down the rows.
    """
    check_choice("time_axis", time_axis, (None, 0, 1, 2, -1, -2))
    if not isinstance(cases, list) and cases.ndim > 1:
        shape = tuple(cases.shape)
        if time_axis is not None:
            if time_axis >= len(shape):
                raise ValueError(f"an array of shape {shape} has no axis time_axis={time_axis}")
            is_last = time_axis % len(shape) == len(shape) - 1
            return cases if is_last else array_namespace(cases).moveaxis(cases, time_axis, -1)
        is_tall = shape[-1] == 1 or (shape[-1] <= _FEW_COLUMNS and shape[0] >= _MANY_ROWS)
        if shape[-2] > shape[-1] > 0 and (len(shape) > 2 or is_tall):
            refuse_tall(shape, len(shape) - 2, noun="channels" if len(shape) > 2 else "series")
        return cases
    plain = (
        case for case in cases if not is_frame(case) and not isinstance(case, Series | Mapping)
    )
    shapes = [_shape_of(case) for case in plain]
    if time_axis is None and shapes and all(len(it) == 2 and it[0] > it[1] > 0 for it in shapes):
        refuse_tall(shapes[0], 1, "in the list, ")
    if time_axis in (None, 2, -1) or not any(len(shape) == 2 for shape in shapes):
        return cases
    return [case if is_frame(case) else _transposed(case) for case in cases]


def has_channels_first(cases: Any, n_channels: int) -> bool:
    """Whether the first of these cases is an array with this many rows."""
    is_listed = isinstance(cases, list | tuple | np.ndarray) and len(cases) > 0
    return is_listed and _shape_of(cases[0])[:-1] == (n_channels,)


def _shape_of(case: Any) -> tuple[int, ...]:
    if isinstance(case, list | tuple) and case and hasattr(case[0], "__len__"):
        return len(case), len(case[0])
    return tuple(getattr(case, "shape", ()))


def _transposed(case: Any) -> Any:
    return (case if hasattr(case, "shape") else as_array(case)).T


def is_named_for_case(channels: tuple[str, ...], case: Any) -> bool:
    """Whether a lone channel has its case's name, as a ticker does, and not that of a quantity."""
    return channels == (str(case).rpartition("/")[2],)


def matched(series: Series, channels: tuple[str, ...], case: Any) -> Series:
    """The series with its channels in the given order, which must name them all."""
    if series.channels == channels:
        return series
    return replace(series.pick(channel_order(series.channels, channels, case)), channels=channels)


def channel_order(found: tuple[str, ...], channels: tuple[str, ...], case: Any) -> list[int]:
    """Where each of the channels is among those of a case."""
    if channels == UNNAMED and is_named_for_case(found, case):
        return [0]
    places = {name: at for at, name in enumerate(found)}
    if places.keys() != set(channels):
        shared = [name for name in channels if name in places]
        way_on = f"; pass {spelled(columns=shared)}" if 0 < len(shared) <= 8 else ""
        raise ValueError(
            f"{in_case(case)}all cases need the same channels, but beside the others this one "
            f"{difference(channels, found)}{way_on}"
        )
    return [places[name] for name in channels]


def with_channels(collection: Collection, channels: tuple[str, ...]) -> Collection:
    """The cases with the fitted channels, in their order. Unnamed ones go by position."""
    given, cases = collection.channels, collection.cases
    is_unnamed = len(given) == len(channels) and default_names(len(given)) in (given, channels)
    if set(given) == set(channels) and given != channels:
        cases = [matched(with_gaps(case, time_axis=-1), channels, None) for case in cases]
    elif given != channels and not is_unnamed:
        raise ValueError(f"beside the channels that fit saw, X {difference(channels, given)}")
    return Collection(collection.names, channels, cases)


def difference(expected: Sequence[str], found: Sequence[str]) -> str:
    """Such as "lacks 'b' and adds 'c'"."""
    lacks = [name for name in expected if name not in found]
    adds = [name for name in found if name not in expected]
    faults = (("lacks", lacks), ("adds", adds))
    return " and ".join(f"{verb} {listed(names)}" for verb, names in faults if names)


def is_long_frame(data: Any, table: TableOptions) -> bool:
    """Whether this is a frame whose rows are the time steps of several cases."""
    return is_frame(data) and bool(table.id or panel_levels(data))


def _named_cases(data: Any, table: TableOptions) -> tuple[Sequence[Any], Any]:
    if is_foreign(data):
        found = foreign_series(data, table, is_one=False)
        return [0 if it is None else it for it in found], list(found.values())
    if is_long_frame(data, table):
        found = dict(
            frame_series(data, table if table.id else replace(table, id=panel_levels(data)))
        )
        return list(found), list(found.values())
    if is_frame(data):
        raise ValueError(
            "a data frame is one series, not a collection: use tsvista.feature_vector, pass a list "
            "of frames, or name the column that tells its cases apart with id="
        )
    if table.id:
        raise ValueError("id= names a column of one long data frame, but this is no frame")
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
