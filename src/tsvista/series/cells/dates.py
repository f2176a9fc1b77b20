"""Columns of text to dates, with the order of day and month settled from the whole column."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array
from tsvista._runtime.threads import map_in_order
from tsvista._runtime.wording import spelled
from tsvista.series.cells.date_forms import DateForm, date_form, is_date
from tsvista.series.cells.shapes import (
    bytes_of,
    is_gap,
    is_text,
    sample_of,
    shape_of,
    shapes_of,
    translated,
)
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions
from tsvista.series.values.patterns import is_monotonic

_NOT_A_TIME = np.iinfo(np.int64).min
_DOTS_TO_COLONS = bytes.maketrans(b".", b":")
_CLEARLY_MORE_EVEN = 5

Fields = defaultdict[str, Array]


class Times(NamedTuple):
    """Dates as datetime64, times of day as timedelta64, or plain numbers."""

    values: Array
    zone: Any = None
    """The zone to show dates in, which are then held in UTC."""
    note: str = ""


def kind_of_times(cells: Any, options: TableOptions) -> str | None:
    """Whether most of a column's cells are each a "date", a "time of day" or a "duration"."""
    if pa.types.is_temporal(cells.type):
        if pa.types.is_duration(cells.type):
            return "duration"
        return "time of day" if pa.types.is_time(cells.type) else "date"
    if not is_text(cells):
        return None
    sample = cells[:3].to_pylist()
    if not all(cell and is_date(cell) for cell in sample):
        sample = sample_of(cells, options.na)
    forms = list(filter(None, (date_form(shape_of(cell)) for cell in sample)))
    if not 2 * len(forms) >= len(sample) > 0:
        return None
    if forms[0].has_day:
        return "date"
    return (
        "time of day" if "hour" in forms[0].spans and "days" not in forms[0].spans else "duration"
    )


def times_in(table: Table, position: int, options: TableOptions) -> Times:
    """Read a column of dates or times of day. Gaps become NaT."""
    cells = table.columns[position]
    if pa.types.is_temporal(cells.type):
        return _typed(cells)
    first = date_form(shape_of(cells[0].as_py() or ""))
    if first and "day" in first.spans and not first.month and len(first.spans["year"]) == 4:
        unit = "ns" if len(first.spans.get("fraction", ())) > 6 else "us"
        zone = "UTC" if first.zone or first.zone_sign else None
        try:
            cells[:1].cast(pa.timestamp(unit, zone))  # a failure costs time for every cell
            chunks = getattr(cells, "chunks", [cells])
            threads = pa.cpu_count() if len(chunks) > 4 else 1
            cast = partial(pc.cast, target_type=pa.timestamp(unit, zone))
            return _typed(pa.chunked_array(list(map_in_order(cast, chunks, threads))))
        except pa.ArrowInvalid:
            pass  # not all of it is ISO 8601
    return _Column(table, position, options).times()


def calendar_days(year: Array, month: Array, day: Array) -> tuple[Array, Array]:
    """The days since 1970, and which of the dates exist."""
    months = (year - 1970) * 12 + np.clip(month, 1, 12) - 1
    earliest = int(months.min())
    firsts = np.arange(earliest, months.max() + 2).astype("M8[M]").astype("M8[D]").astype(np.int64)
    months -= earliest
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= np.diff(firsts)[months])
    return firsts[months] + (day - 1), exists


def _typed(cells: Any) -> Times:
    if pa.types.is_time(cells.type):
        cells = cells.cast(pa.time64("ns")).cast(pa.int64()).cast(pa.duration("ns"))
    elif pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("us"))
    return Times(cells.to_numpy(zero_copy_only=False), getattr(cells.type, "tz", None))


class _Column:
    """The fields of a column's dates, gathered shape by shape."""

    def __init__(self, table: Table, position: int, options: TableOptions) -> None:
        self.table, self.position, self.order = table, position, options.date_order
        cells, shapes, self.codes = shapes_of(table.columns[position], options.na)
        if _is_dotted_clock(table.names[position], shapes):
            cells, shapes, self.codes = shapes_of(translated(cells, _DOTS_TO_COLONS), ())
        self.forms: dict[int, DateForm] = {}
        for code, shape in enumerate(shapes):
            if form := date_form(shape):
                self.forms[code] = form
            elif not is_gap(shape):
                raise self._error(self.codes == code, "is not a date or a time")
        self.is_known = self._where(lambda form: True)
        self.fields: Fields = defaultdict(lambda: np.zeros(len(cells), np.int32))
        data, starts = bytes_of(cells)
        for code, form in self.forms.items():
            rows = slice(None) if len(shapes) == 1 else np.flatnonzero(self.codes == code)
            self._gather(form, rows, data, starts[rows])

    def times(self) -> Times:
        if not self.forms:
            return Times(np.full(len(self.codes), np.datetime64("NaT", "us")))
        self._refuse_mixing(lambda form: form.has_day, "dates and bare times")
        self._refuse_mixing(lambda form: "first" in form.spans, "orders of year, month and day")
        self._refuse_mixing(lambda form: bool(form.zone or form.zone_sign), "zones and no zone")
        first = next(iter(self.forms.values()))
        seconds = self._seconds_into_day(first.has_day)
        zone = None
        if first.has_day and (offsets := self._zone_offsets()) is not None:
            seconds, zone = seconds - offsets, "UTC"
        note = ""
        if first.has_day:
            days, note = self._days(first, seconds)
            seconds = days * 86_400 + seconds
        is_fine = any(len(form.spans.get("fraction", ())) > 6 for form in self.forms.values())
        is_fine = is_fine and np.abs(seconds[self.is_known]).max() < 9e9
        ticks = seconds * (10**9 if is_fine else 10**6)
        if "fraction" in self.fields:
            ticks += self.fields["fraction"] // (1 if is_fine else 1000)
        ticks[~self.is_known] = _NOT_A_TIME
        kind = f"{'M' if first.has_day else 'm'}8[{'ns' if is_fine else 'us'}]"
        return Times(ticks.view(kind), zone, note)

    def _gather(self, form: DateForm, rows: Any, data: Array, starts: Array) -> None:
        found: dict[str, Any] = {"month": form.month or 1, "day": 1} if form.has_day else {}
        for name, span in form.spans.items():
            number = np.zeros(len(starts), np.int32)
            for offset in span:
                number *= 10
                number += data[offset:].take(starts) & 15
            found[name] = number * 10 ** (9 - len(span)) if name == "fraction" else number
        if "quarter" in found:
            found["month"] = 3 * found.pop("quarter") - 2
        if form.meridiem:
            hour = found["hour"]
            found["hour"] = np.where(hour > 12, hour, hour % 12 + 12 * (form.meridiem == "p"))
        for name, value in found.items():
            self.fields[name][rows] = value

    def _seconds_into_day(self, has_day: bool) -> Array:
        fields = self.fields
        if "hour" not in fields and "minute" not in fields:
            return np.zeros(len(self.codes), np.int64)
        wrong = fields["second"] > 60
        if "hour" in fields:
            wrong |= (fields["minute"] > 59) | (has_day & (fields["hour"] > 24))
        if wrong.any():
            raise self._error(wrong, "is not a time that exists")
        seconds = (fields["hour"] * 3600 + fields["minute"] * 60 + fields["second"]).astype("i8")
        return seconds + fields["days"].astype("i8") * 86_400 if "days" in fields else seconds

    def _zone_offsets(self) -> Array | None:
        """Seconds ahead of UTC. One named zone throughout changes no order, and is ignored."""
        zones = {form.zone for form in self.forms.values()}
        signed = any(form.zone_sign for form in self.forms.values())
        if not signed and len(zones) == 1 and not zones <= {"Z", "UTC", "GMT"}:
            return None
        if (unknown := self._where(lambda form: form.zone_hours is None)).any():
            raise self._error(unknown, "is in an unknown time zone")
        written = self.fields["zone_hour"] * 3600 + self.fields["zone_minute"] * 60
        signs = self._where(lambda form: form.zone_sign)
        return signs * written + self._where(lambda form: form.zone_hours) * 3600

    def _days(self, first: DateForm, seconds: Array) -> tuple[Array, str]:
        fields = self.fields
        is_short = self._where(lambda form: len(form.spans["year"]) == 2)
        if "first" not in first.spans:
            year = _with_century(fields["year"], is_short)
            days, exists = calendar_days(year, fields["month"], fields["day"])
            if "week" in fields:  # ISO weeks start on Monday, and the first holds 4 January
                days = days + 3 - (days + 6) % 7 + 7 * (fields["week"] - 1)
            if not exists[self.is_known].all():
                raise self._error(self.is_known & ~exists, "is not a date that exists")
            return days, ""

        names = {"day": ("year", "middle", "first"), "month": ("year", "first", "middle")}
        if self.order == "year" or is_short[self.is_known].all():
            names["year"] = ("first", "middle", "year")
        readings, faults = {}, []
        for order, (year_is, month_is, day_is) in names.items():
            if self.order in (None, order):
                year = _with_century(fields[year_is], is_short)
                days, exists = calendar_days(year, fields[month_is], fields[day_is])
                faults.append(self.is_known & ~exists)
                if not faults[-1].any():
                    readings[order] = days
        if not readings:
            raise self._error(min(faults, key=np.count_nonzero), "does not fit the other dates")
        order = self._likeliest(readings, seconds, first.mark)
        return readings[order], f"{order} first"

    def _likeliest(self, readings: dict[str, Array], seconds: Array, mark: str) -> str:
        """Of the orders in which every date exists, the one that is sorted or most even."""
        orders = list(readings)
        if len(orders) > 1:
            times = {order: (readings[order] * 86_400 + seconds)[self.is_known] for order in orders}
            orders = [order for order in orders if is_monotonic(times[order])] or orders
            spread = {order: _unevenness(times[order]) for order in orders}
            best = min(spread.values())
            orders = [order for order in orders if spread[order] < _CLEARLY_MORE_EVEN * best]
        if len(orders) > 1 and mark != "-" and "year" in orders:
            orders.remove("year")
        if mark == "." and "day" in orders:  # nobody puts the month first with dots
            return "day"
        differs = self.is_known & (readings[orders[0]] != readings[orders[-1]])
        if differs.any():
            choices = " or ".join(spelled(date_order=order) for order in orders)
            raise self._error(differs, f"could have its {' or its '.join(orders)} first", choices)
        return orders[0]

    def _where(self, property_of: Any) -> Array:
        """For each cell, a property of its form; zero or false for a gap."""
        properties = np.array([property_of(form) for form in self.forms.values()] or [False])
        by_code = np.zeros(self.codes.max() + 1, properties.dtype)
        by_code[list(self.forms)] = properties[: len(self.forms)]
        return by_code[self.codes]

    def _refuse_mixing(self, property_of: Any, what: str) -> None:
        if len({property_of(form) for form in self.forms.values()}) > 1:
            has = self._where(property_of)
            rarer = min(has, self.is_known & ~has, key=np.count_nonzero)
            raise self._error(rarer, f"is unlike the others: the column mixes {what}")

    def _error(self, wrong: Array, fault: str, way_on: str = "") -> ValueError:
        row, table = int(wrong.argmax()), self.table
        advice = f"pass {way_on}" if way_on else "correct it, or keep row order with time='none'"
        return ValueError(
            f"{table.cell(self.position, row)!r} in column {table.title(self.position)}, "
            f"{table.place(row)}, {fault}; {advice}"
        )


def _is_dotted_clock(name: str, shapes: list[str]) -> bool:
    """18.30.00 has the shape of a date, but not under the name `Time`."""
    is_clock_name = name.lower() in ("time", "hour", "zeit", "uhrzeit", "ora", "hora", "heure")
    return is_clock_name and set(shapes) <= {"", "0.00.00", "00.00.00"}


def _with_century(years: Array, is_short: Array) -> Array:
    """Complete two-digit years so that they lie close together, and end before 2050."""
    if not is_short.any():
        return years
    present = np.flatnonzero(np.bincount(years[is_short]))
    last = present[np.diff(present, append=present[0] + 100).argmax()]
    full = years + (2000 if last < 50 else 1900) - 100 * (years > last)
    return np.where(is_short, full, years)


def _unevenness(seconds: Array) -> float:
    steps = np.diff(np.unique(seconds))
    return float(steps.max() / np.median(steps)) if len(steps) else 1.0
