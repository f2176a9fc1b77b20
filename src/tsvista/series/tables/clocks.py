"""Finding the columns that may tell time, and those that only count.

A column whose name suggests time is taken for time if its values run as a clock does, in the
rows' order or as a shuffled grid. Whatever its name, so is a column of dates, and one that stands
before all channels and could be nothing but an axis. Where name and values disagree and nothing
else gives the order, the table is refused.
"""

from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.wording import spelled
from tsvista.series.cells.date_forms import month_number
from tsvista.series.cells.dates import kind_of_times, times_in
from tsvista.series.cells.numbers import Numbers
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.tables.names import CALENDAR, calendar_part, hints, is_named, may_be_time_name
from tsvista.series.tables.number_times import are_dates, prove_to_be_dates
from tsvista.series.values import patterns
from tsvista.series.values.patterns import SHORTEST_PROOF

DATES, NUMBERS, AGE, COUNTER = "dates", "numbers", "age", "counter"

_UNNAMED_DATES = (
    ("year", "month", "day", "hour", "minute", "second"),
    ("year", "day of year", "hour", "minute", "second"),
)
_MOST_DATE_PARTS = 7
_LEAST_MODULUS = 8
_STEP_NAMES = ("t", "s", "h", "min", "temps", "tempo", "step", "sample", "frame")
_INDEX_NAMES = ("unnamed: 0", "unnamed: 0 1", "index")
_LARGEST_DATE_PART = 2400  # hours and minutes in one number


class Clock(NamedTuple):
    kind: str
    """DATES, NUMBERS, AGE, COUNTER, or a part of the calendar."""
    why: str
    is_sure: bool = True
    """If not, it stays a channel unless it is needed to tell rows apart."""


class ClockFinder:
    """Judges the candidate columns by the rows of one series. Durations join `numbers`."""

    def __init__(
        self, table: Table, numbers: dict[int, Numbers], channels: set[int], options: TableOptions
    ) -> None:
        self.table, self.numbers, self.channels, self.options = table, numbers, channels, options
        self.rows: Ints | slice = slice(None)
        self.found: dict[int, Clock] = {}
        self.has_dates = False
        self._known: dict[int, Array] = {}

    def among(self, columns: list[int], rows: Ints | slice) -> dict[int, Clock]:
        """The clocks and counters, by position. None of `self.channels` is one."""
        self.rows, self.found, self._known = rows, {}, {}
        self._find_dates(columns)
        self.has_dates = bool(self.found)
        numeric = [at for at in columns if at in self.numbers and at not in self.found]
        numeric = [at for at in numeric if len(self._values(at))]
        if len(numeric) == 1 and not self.found:
            is_time = is_named(self.table.names[numeric[0]], "time", "clock")
            if not (is_time and patterns.is_monotonic(self._values(numeric[0]))):
                return {}  # a lone column is what was measured
        open_ = [at for at in numeric if at not in self.channels]
        for at in sorted(open_, key=lambda at: is_named(self.table.names[at], "age")):
            self._note(at, self._by_name(at))
        for place, at in enumerate(takewhile(lambda at: at not in self.channels, numeric), 1):
            if at not in self.found or self.found[at].kind == "year":
                self._by_place(at, numeric[place:])
            if at not in self.found and self._may_be_channel(at):
                break
        for at in open_:
            if at not in self.found:
                self._note(at, self._anywhere(at))
        return dict(sorted(self.found.items()))

    def _note(self, at: int, clock: Clock | None) -> None:
        if clock is not None and at not in self.channels:
            self.found[at] = clock

    def _values(self, at: int) -> Array:
        if at not in self._known:
            self._known[at] = patterns.known(self.numbers[at].values[self.rows])
        return self._known[at]

    def _has_clock(self) -> bool:
        kinds = [clock.kind for clock in self.found.values() if clock.is_sure]
        is_given = (self.options.time and not self.options.keeps_order) or self.options.age
        return bool(is_given) or any(it != COUNTER for it in kinds)

    def _may_be_channel(self, at: int) -> bool:
        is_key = is_named(self.table.names[at], "label", "channel key", "case key", "key")
        values = self._values(at)
        return not (
            is_key or at in self.table.index or (values[-1] == values[0] and not np.ptp(values))
        )

    def _find_dates(self, columns: list[int]) -> None:
        table, numbers = self.table, self.numbers
        others = [at for at in columns if at not in numbers or numbers[at].bad_row is not None]
        kinds = {at: kind_of_times(table.columns[at], self.options) for at in others}
        for at, kind in kinds.items():
            name, cells = table.names[at], table.columns[at]
            stands_alone = "date" not in kinds.values() and not is_named(name, "time")
            may_be_measured = kind == "duration" or stands_alone or at in self.channels
            if kind in ("duration", "time of day") and may_be_measured and self._is_measured(at):
                continue
            if kind is not None:
                self._note(at, Clock(DATES, f"it holds a {kind} in each row"))
            elif at not in numbers and is_named(name, "time") and cells.null_count < len(cells):
                self._note(
                    at, Clock(DATES, "its name says so")
                )  # reading it will say what is wrong
            elif hints(name).words == "month" and (months := _month_numbers(cells)) is not None:
                numbers[at] = Numbers(months)

    def _is_measured(self, at: int) -> bool:
        """Whether durations are laps and not a clock's readings. They then become seconds."""
        with suppress(ValueError):  # a bad cell matters only if the column is used
            seconds = times_in(self.table, at, self.options).values / np.timedelta64(1, "s")
            values = patterns.known(seconds[self.rows])
            is_clock = at in self.table.index or patterns.runs(values) or patterns.is_grid(values)
            if at in self.channels or not is_clock:
                self.numbers[at] = Numbers(seconds)
                return True
        return False

    def _by_name(self, at: int) -> Clock | None:
        name = self.table.names[at]
        kinds = hints(name).kinds
        if not kinds and name != "T":
            return None
        values = self._values(at)
        if "age" in kinds and patterns.is_monotonic(values) and values[0] != values[-1]:
            return self._age(at, values)
        if "before present" in kinds and np.ptp(values):
            return self._age(at, values)
        if "calendar" in kinds and (part := self._calendar_part(name, values)):
            return part
        if name == "T" and self.has_dates:  # a temperature, even if it is ramped
            return None
        if "counter" in kinds or name == "T":
            if not (patterns.ticks(values) or _is_shuffled_grid(values)):
                return None
            is_count = patterns.is_whole(values) and hints(name).words not in _STEP_NAMES
            return Clock(
                COUNTER if is_count else NUMBERS, "its name suggests so, and its steps are even"
            )
        if not may_be_time_name(name) and "calendar" not in kinds:
            return None
        if are_dates(values, name):
            return Clock(NUMBERS, "its name suggests so, and its numbers are dates")
        # Beside a clock, a `cpu_time` that merely grows is a total.
        is_total = self._has_clock() and hints(name).words.endswith(" time")
        if may_be_time_name(name) and (patterns.ticks if is_total else patterns.runs)(values):
            return Clock(NUMBERS, "its name suggests so, and its values run one way")
        if may_be_time_name(name) and patterns.is_grid(values):
            return Clock(NUMBERS, "its name suggests so, and it is evenly spaced")
        if "time" in kinds and (self.has_dates or len(values) == 1):
            return Clock(NUMBERS, "its name says so", is_sure=len(values) == 1)
        return None

    def _calendar_part(self, name: str, values: Array) -> Clock | None:
        parts = {clock.kind for clock in self.found.values()}
        part = calendar_part(name, parts | ({"day"} if self.has_dates else set()))
        if part is None or not patterns.is_whole(values):
            return None
        coarser, lowest, highest = CALENDAR[part][2:]
        if values.min() < lowest or values.max() > highest:
            return None
        if part == "year" and patterns.are_years(values):
            return Clock(part, "its name suggests so, and its values are years")
        if "year" in parts and coarser in parts | {"day"} and not self.has_dates:
            return Clock(part, "it is named as part of a date")
        follows, is_constant = self.has_dates or coarser in parts, not np.ptp(values)
        if patterns.runs(values) or patterns.is_grid(values) or (follows and is_constant):
            return Clock(part, "its name suggests so, and it runs as a calendar does")
        return Clock(part, "it is named as part of a date", is_sure=False) if follows else None

    def _age(self, at: int, values: Array) -> Clock | None:
        table, name = self.table, self.table.names[at]
        ages = [it for it, other in enumerate(table.names) if is_named(other, "age")]
        ages = [it for it in ages if "depth" not in hints(table.names[it]).words]
        if at not in ages or self._has_clock() or self.options.keeps_order:
            is_axis = ages and (not self.has_dates or at in ages)
            return Clock(COUNTER, "it runs with the time") if is_axis else None
        if is_named(name, "before present") and np.median(values) > 0:
            return Clock(AGE, "it is named as an age before present")
        raise ValueError(
            f"column {table.title(at)} could count backwards or forwards in time; pass "
            f"{spelled(age=table.key(at))} if larger is earlier, or {spelled(time=table.key(at))}"
        )

    def _by_place(self, at: int, later: list[int]) -> None:
        """Judge a column that stands before every channel."""
        values, name = self._values(at), self.table.names[at]
        if self._is_index(at) or not len(values):
            return
        if patterns.are_years(values) and not self.has_dates:
            self.found |= self._unnamed_date(at, later)
        if at in self.found or not later or len(values) < (SHORTEST_PROOF if name else 4):
            return
        is_sorted = patterns.is_monotonic(values)
        is_even = is_sorted and patterns.steady_step(values, 0.9 if name else 2 / 3)
        if is_even and patterns.are_years(values):
            self.found[at] = Clock(NUMBERS, "it holds evenly spaced years")
        elif is_sorted and name and patterns.counts(values):
            self.found[at] = Clock(COUNTER, "it counts the rows")
        elif self._has_clock() and not (is_even and not name):
            return
        elif prove_to_be_dates(values):
            self.found[at] = Clock(NUMBERS, "its numbers are dates in order")
        elif is_even or (is_sorted and not name and _is_long_and_distinct(values)):
            self.found[at] = Clock(NUMBERS, "it comes first, and runs one way")
        elif _is_shuffled_grid(values) and not any(
            _is_shuffled_grid(self._values(it)) for it in later
        ):
            self.found[at] = self._in_doubt(at)

    def _is_index(self, at: int) -> bool:
        """Whether a column is a data frame's index, as it is or as it was saved."""
        names = self.table.names
        is_saved = hints(names[at]).words in _INDEX_NAMES or (
            at == 0 and any(names) and not names[0]
        )
        return at in self.table.index or is_saved

    def _anywhere(self, at: int) -> Clock | None:
        name, values = self.table.names[at], self._values(at)
        if self._is_index(at):
            return self._of_index(at)
        if patterns.counts(values):
            wraps = not patterns.is_monotonic(values) and np.ptp(values) >= _LEAST_MODULUS - 1
            if wraps or not name:
                return Clock(COUNTER, "it counts in ones")
        if self._has_clock():
            return None
        if at < 3 and prove_to_be_dates(self._values(at)):
            return Clock(NUMBERS, "its numbers are dates in order")
        return self._shuffled_times(at) if is_named(name, "time", "clock") else None

    def _of_index(self, at: int) -> Clock | None:
        name, values = self.table.names[at], self._values(at)
        if hints(name).words == "index" and at not in self.table.index:  # or a stock's
            is_row_number = patterns.is_whole(values) and patterns.is_monotonic(values)
            return Clock(COUNTER, "it numbers the rows") if is_row_number else None
        is_axis = bool(hints(name).words not in ("", *_INDEX_NAMES) and not hints(name).kinds)
        is_axis |= not patterns.is_whole(values) or patterns.are_years(values)
        if (is_axis and patterns.is_distinct(values)) or are_dates(values, ""):
            return Clock(NUMBERS, "it is the index")
        return Clock(COUNTER, "it numbers the rows")

    def _shuffled_times(self, at: int) -> Clock | None:
        """Uneven times in no order look much like measured durations."""
        values, is_time = self._values(at), is_named(self.table.names[at], "time")
        if self.found or not patterns.is_spread_evenly(values):
            return None
        signs = [patterns.is_distinct(values), patterns.starts_near_zero(values)]
        if is_time and all(signs):
            return Clock(NUMBERS, "its name says so, and it is spread as times are")
        if any(signs) if is_time else all(signs) and len(values) >= 2 * SHORTEST_PROOF:
            return self._in_doubt(at)
        return None

    def _unnamed_date(self, year: int, later: list[int]) -> dict[int, Clock]:
        """A year, and the fewest columns after it that tell all rows apart, or nearly all."""

        def is_part(at: int) -> bool:
            values = self.numbers[at].values[self.rows]
            is_small = values.min() >= 0 and values.max() <= _LARGEST_DATE_PART
            return bool(is_small and patterns.is_whole(values))

        positions = list(takewhile(is_part, [year, *later[: _MOST_DATE_PARTS - 1]]))[: len(later)]
        columns = [self.numbers[at].values[self.rows] for at in positions]
        if len(columns) < 2 or 2 * len(np.unique(columns[0])) > len(columns[0]):
            return {}
        stamps = [columns[0].astype(np.int64)]
        for column in columns[1:]:
            longer = stamps[-1] * 10_000 + column.astype(np.int64)
            stamps.append(np.unique(longer, return_inverse=True)[1])
        distinct = np.array([(it.max() + 1) / len(it) for it in stamps[1:]])
        if distinct[-1] < 0.9:
            return {}
        count = 2 + int(distinct.argmax())
        is_sorted = distinct[-1] == 1 and patterns.is_monotonic(stamps[count - 1])
        kinds = _fitting_parts(columns[:count]) or (NUMBERS,) * count * is_sorted
        why = "it is part of a date that begins with a year"
        parts = zip(positions, kinds, strict=False)
        return {at: self.found.get(at, Clock(kind, why)) for at, kind in parts}

    def _in_doubt(self, at: int) -> Clock:
        if self.options.keeps_order:
            return Clock(NUMBERS, "it may be times out of order")
        table = self.table
        channels = [table.key(it) for it in self.numbers if it not in (*self.found, *table.index)]
        raise ValueError(
            f"column {table.title(at)} could be times out of order, or a measurement; pass "
            f"{spelled(time=table.key(at))} to sort by it, or "
            f"{spelled(columns=channels)} to measure it"
        )


def _is_long_and_distinct(values: Array) -> bool:
    return len(values) >= SHORTEST_PROOF and bool((values[1:] != values[:-1]).all())


def _is_shuffled_grid(values: Array) -> bool:
    first = values[:200]  # these spare most measurements the sorting
    if len(first) < SHORTEST_PROOF or 2 * len(set(first.tolist())) < len(first):
        return False
    is_plausible = patterns.is_spread_evenly(first) and not patterns.is_monotonic(values)
    return is_plausible and patterns.is_grid(values)


def _fitting_parts(columns: list[Array]) -> tuple[str, ...]:
    for parts in _UNNAMED_DATES:
        ranges = [CALENDAR[part][3:] for part in parts]
        pairs = zip(columns, ranges, strict=False)
        if len(columns) <= len(parts) and all(
            a <= it.min() <= it.max() <= b for it, (a, b) in pairs
        ):
            return parts[: len(columns)]
    return ()


def _month_numbers(cells: Any) -> Array | None:
    names = pc.unique(cells)
    months = [month_number(str(name).strip()) for name in names[:100].to_pylist()]
    if len(names) > 100 or not all(months):
        return None
    return np.array(months, float)[pc.index_in(cells, names).to_numpy()]
