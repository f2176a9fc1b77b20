"""What happens to values before any graph is built: gaps, differences and log returns."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import MIN_COVERAGE, MISSING, TRANSFORMS, Missing, Transform
from tsvista._runtime.wording import counted, in_case, spelled
from tsvista.series.series import Series
from tsvista.series.times import positions_of
from tsvista.series.values.decimals import round_to_digits, without_rounding_noise

_MOST_NAMES_ADVISED = 8


def interpolated(channel: Floats, times: Floats | None = None) -> Floats:
    """Fill gaps along straight lines in time. A gap at either end takes the nearest value."""
    known = np.isfinite(channel)
    steps, gaps = np.flatnonzero(known), np.flatnonzero(~known)
    values = channel[steps]
    after = np.searchsorted(steps, gaps)
    left, right = values[np.maximum(after - 1, 0)], values[np.minimum(after, len(steps) - 1)]
    places = np.arange(len(channel)) if times is None else times
    line = np.interp(places[gaps], places[steps], values)
    line = without_rounding_noise(line, np.maximum(abs(left), abs(right)))
    filled = channel.copy()
    filled[gaps] = np.where(left == right, left, line)
    return filled


def differences(values: Floats) -> Floats:
    """Each value less the one before it. Steps that are equal on paper come out equal."""
    earlier, later = values[..., :-1], values[..., 1:]
    with np.errstate(over="ignore"):
        return without_rounding_noise(later - earlier, np.maximum(abs(earlier), abs(later)))


def log_returns(values: Floats) -> Floats:
    """The logarithm of each value over the one before it. Equal ratios come out equal."""
    with np.errstate(over="ignore", divide="ignore"):
        return np.log(round_to_digits(values[..., 1:] / values[..., :-1], 13))


def cleaned(
    series: Series,
    *,
    missing: Missing = "error",
    transform: Transform = None,
    min_length: int = 1,
    case: Any = None,
) -> Series:
    """Deal with the gaps, take differences or log returns, and check the length that is left."""
    check_choice("missing", missing, MISSING)
    if missing == "separate":
        raise ValueError("only features can measure channels apart; pass missing='drop'")
    check_choice("transform", transform, (None, *TRANSFORMS))
    where, length = in_case(case), series.length
    gappy = None if all_finite(series.values) else series
    if gappy is not None:
        series = _without_gaps(series, missing, where)
    if transform is not None:
        series = _transformed(series, transform, where)
    if series.length < min_length:
        left = f", of its {length}, left" if series.length < length else ""
        raise ValueError(
            f"{where}the series has {series.length} time step(s){left}, "
            f"but needs at least {min_length}"
        )
    return series if gappy is None else replace(series, with_gaps=gappy)


def all_finite(values: Floats) -> bool:
    """Whether there is no gap. Counting is quicker than `all` on a short series."""
    return np.count_nonzero(np.isfinite(values)) == values.size


def rows_left(left: int, length: int) -> str:
    """Words for what `missing="drop"` has done."""
    return f"{left:,} of {counted(length, 'row')} left after dropping gaps"


def warn_of_dropped(left: int, length: int) -> None:
    """Data in memory has no summary, so speak up if dropping has cost it much."""
    if left < MIN_COVERAGE * length:
        warnings.warn(rows_left(left, length), stacklevel=4)


def ways_past_gaps(series: Series) -> str:
    """The options that deal with this series' gaps, and what each would cost."""
    known = np.isfinite(series.values)
    left, length = int(known.all(axis=0).sum()), series.length
    whole = [name for name, row in zip(series.channels, known, strict=True) if row.all()]
    ways = [f"missing='drop' to keep {left:,} of {counted(length, 'row')}"] * (left > 1)
    has_ends = bool(known[:, [0, -1]].all())  # filling would make up values beyond the last known
    if has_ends or left >= MIN_COVERAGE * length or len(known) == 1:
        ways.insert(0 if has_ends else 1, "missing='interpolate' to fill the gaps")
    if whole and left < MIN_COVERAGE * length and len(whole) <= _MOST_NAMES_ADVISED:
        ways.append(f"{spelled(columns=whole)} for the channels without gaps")
    if len(known) > 1 and left < MIN_COVERAGE * length:
        ways.append("missing='separate' for features from the rows that each channel has")
    return f"pass {', or '.join(ways)}"


def _place(series: Series, wrong: Array) -> tuple[str, float]:
    """Name the earliest of the marked values."""
    step = int(wrong.any(axis=0).argmax())
    channel = int(wrong[:, step].argmax())
    label = series.labels[step]
    also = "" if str(label) == str(step) else f" ({label})"
    place = f"channel {series.channels[channel]!r} at position {step}{also}"
    return place, series.values[channel, step]


def _without_gaps(series: Series, missing: Missing, where: str) -> Series:
    gaps = ~np.isfinite(series.values)
    if missing == "error":
        place, value = _place(series, gaps)
        kind = "a missing value (NaN)" if np.isnan(value) else f"an infinite value ({value})"
        raise ValueError(f"{where}{kind} in {place}; {ways_past_gaps(series)}")
    if gaps.all(axis=1).any():
        name = series.channels[int(gaps.all(axis=1).argmax())]
        way_on = f"; pass {spelled(exclude=name)}" * (not gaps.all())
        raise ValueError(f"{where}every value of channel {name!r} is missing{way_on}")
    if missing == "drop":
        if gaps.any(axis=0).all():
            raise ValueError(f"{where}no row has all its values; {ways_past_gaps(series)}")
        return series.at(np.flatnonzero(~gaps.any(axis=0)))
    times = positions_of(series)
    return replace(series, values=frozen([interpolated(row, times) for row in series.values]))


def _transformed(series: Series, transform: Transform, where: str) -> Series:
    if transform == "diff":
        changes = differences(series.values)
    else:
        levels = series.levels
        if (levels <= 0).any():
            place, value = _place(series, levels <= 0)
            raise ValueError(f"{where}log returns need positive values, but {place} is {value:g}")
        changes = log_returns(levels)
    result = replace(series.at(slice(1, None)), values=frozen(changes), origins=(0,) * len(changes))
    if not np.isfinite(changes).all():
        raise ValueError(
            f"{where}the change in {_place(result, ~np.isfinite(changes))[0]} overflows"
        )
    return result
