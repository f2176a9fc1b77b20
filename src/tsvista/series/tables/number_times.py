"""Numbers that stand for dates: packed digits, spreadsheet days and Unix time."""

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista.series.cells.dates import Times, calendar_days
from tsvista.series.tables.names import hints
from tsvista.series.values.patterns import is_whole

_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_SPREADSHEET_DAYS = (10_000, 80_000)  # 1927 to 2119
_UNIX_SECONDS = (5e8, 4.2e9)  # 1985 to 2103
_UNIX_UNITS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_DATE_NAMES = ("datum", "fecha", "day", "month", "period", "")
_SHORTEST_PROOF = 5


def times_from_numbers(values: Array, name: str) -> Times:
    """Dates, if the numbers' size and the column's name show how they count; else numbers."""
    known = values[np.isfinite(values)] if values.dtype.kind == "f" else values
    if not len(known):
        return Times(values)
    lowest, highest, words = float(known.min()), float(known.max()), hints(name).words
    is_integer = len(known) == len(values) and is_whole(known) and max(-lowest, highest) < 2**63
    is_date = "date" in words or words in _DATE_NAMES
    if is_integer and (is_date or lowest > 1e7) and (dates := _packed(values, lowest, highest)):
        return dates
    if name and is_date and _SPREADSHEET_DAYS[0] <= lowest and highest <= _SPREADSHEET_DAYS[1]:
        ticks = np.rint(values * 86_400e3).astype("m8[ms]")
        return Times(_SPREADSHEET_EPOCH + ticks, note="spreadsheet days")
    for unit, per_second in _UNIX_UNITS.items():
        if _UNIX_SECONDS[0] * per_second <= lowest and highest <= _UNIX_SECONDS[1] * per_second:
            if is_whole(known):
                ticks = values.astype(f"M8[{unit}]").astype("M8[ns]" if unit == "ns" else "M8[us]")
            else:
                ticks = np.rint(values * (10**6 / per_second)).astype("M8[us]")
            return Times(ticks, note=f"Unix time in {unit}")
    return Times(values.astype(np.int64) if is_integer else values)


def are_dates(values: Array, name: str) -> bool:
    """Whether numbers under a name for time have the size of dates."""
    return bool(values[0] >= _SPREADSHEET_DAYS[0]) and (
        times_from_numbers(values[:1000], name).values.dtype.kind == "M"
    )


def prove_to_be_dates(values: Array) -> bool:
    """Whether numbers are dates whatever their name: sorted, and packed or evenly spaced."""
    if len(values) < _SHORTEST_PROOF or not 1e7 < values[0] < 2**62 or not is_whole(values):
        return False
    if not ((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all()):
        return False
    times = times_from_numbers(values, "")
    if times.values.dtype.kind != "M":
        return False
    steps = np.diff(times.values.view(np.int64))
    return times.note == "packed digits" or bool(np.mean(steps == np.median(steps)) > 2 / 3)


def _packed(values: Array, lowest: float, highest: float) -> Times | None:
    """Dates written as 202401, 20240131, and so on to 20240131235959."""
    length = len(str(int(lowest)))
    unit = 10 ** (length - 4)
    first_year = 1600 if length <= 8 else 1950  # longer numbers below that are Unix time
    if length not in (6, 8, 10, 12, 14) or lowest < first_year * unit or highest >= 2200 * unit:
        return None
    rest = values.astype(np.int64) * 10 ** (14 - length)
    second, minute, hour, day, month = (rest // 100**place % 100 for place in range(5))
    days, exists = calendar_days(rest // 10**10, month, day + (length == 6))
    if not (exists & (hour <= 24) & (minute < 60) & (second <= 60)).all():
        return None
    seconds = days * 86_400 + hour * 3600 + minute * 60 + second
    return Times(seconds.astype("M8[s]").astype("M8[us]"), note="packed digits")
