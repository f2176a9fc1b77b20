"""Telling time from channels among columns of numbers, in frames and in files alike.

A few names always mean time. Many more may, such as `t`, `hours` or `sample`, and for those the
values decide: a `T` that goes up and down is a temperature, and `reaction_time` is a channel.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array

TIME, ROW_NUMBER = "time", "row number"

# Coarsest first: the name that is enough by itself, other names, and the range of values.
CALENDAR = {
    "year": ("year|yyyy|jahr|année|año|ano", "yr|yy", 0, 9999),
    "quarter": ("quarter|qtr", "q", 1, 4),
    "month": ("month|monat|mois|mes", "mon|mnth|mo|mm|mn", 1, 12),
    "week": ("week", "wk", 0, 53),
    "day of year": ("doy|day of year|dayofyear|yday", "jday", 1, 366),
    "day": ("day", "tag|jour|día|dia|dy|dd|da", 1, 31),
    "weekday": ("weekday|day of week|dayofweek", "dow", 0, 7),
    "hour": ("hour", "stunde|heure|hr|hh", 0, 24),
    "minute": ("minute", "min|mm|mi|mn", 0, 59),
    "second": ("", "second|sec|ss", 0, 60),
}
_COARSER = {
    "quarter": "year",
    "month": "year",
    "week": "year",
    "day of year": "year",
    "day": "month",
    "weekday": "day",
    "hour": "day",
    "minute": "hour",
    "second": "minute",
}
_UNIT = r"[mµμun]?s|m?secs?|(milli|micro|nano)?seconds|mins?|minutes|h|hours|days|years|utc|gmt"
_ALWAYS = re.compile(
    r"((unix|epoch|utc|gmt|local) ?)?"
    r"(times?|dates?|date ?time|time ?stamps?|time ?steps?|zeit|uhrzeit|zeitstempel|datum|fecha"
    r"|tiempo|horodatage|дата|время|日期|时间|時間|日付|日時|時刻)"
    rf"( ({_UNIT}|local|unix|epoch))?"
)
_PERHAPS = re.compile(
    rf"(t|ts|dt|ds|epoch|unix|elapsed|clock|period|m?jd|temps|tempo|hora|millis|micros|{_UNIT}"
    r"|second|minute|hour|day|week|month|year|yr|steps? (no|number|index)|step|sample|frame|tick)"
    rf"( ({_UNIT}))?|(.* )?(time|date|datetime|timestamp|elapsed|datum|zeit)( .*)?"
)
_COUNTER = re.compile(
    r"[ijkn#]|id|idx|no|nr|num|number|obs|observation|line|record|seq|sequence|counter|level 0"
    r"|(row|sample|frame|record|packet|s) ?(n|no|nr|num|number|id|idx|index|names?|counter|#)?"
)
_UNNAMED = re.compile(r"|unnamed:? 0( 0)?|index")


def words_of(name: Any) -> str:
    """A name in plain lower-case words, without its unit: `openTime_UTC (s)` is `open time utc`."""
    return _words(str(name))


def is_time_name(name: Any) -> bool:
    """Whether a column's name alone says that it holds time, as `Date` or `time (s)` does."""
    return _ALWAYS.fullmatch(words_of(name)) is not None


def may_be_time_name(name: Any) -> bool:
    """Whether a column of this name holds time if its values run as a clock does."""
    return is_time_name(name) or _PERHAPS.fullmatch(words_of(name)) is not None


def time_roles(names: Sequence[Any], columns: Sequence[Array], has_dates: bool) -> list[str | None]:
    """For each column of numbers: TIME, ROW_NUMBER, a key of CALENDAR, or None for a channel.

    `has_dates` says that another column holds dates or times.
    """
    roles: list[str | None] = []
    parts = {"day"} if has_dates else set()
    for name, values in zip(names, columns, strict=True):
        role = None
        if _is_of_interest(str(name)):
            known = values[np.isfinite(values)] if values.dtype.kind == "f" else values
            if known.size:
                role = _calendar_part(words_of(name), known, parts) or _role(
                    str(name), known, has_dates
                )
        if role in CALENDAR:
            parts.add(role)
        roles.append(role)
    if len(roles) == 1 and roles[0] == TIME and not has_dates and not is_monotonic(columns[0]):
        return [None]  # a lone column of times is what was measured
    return roles


def is_steady(values: Array) -> bool:
    """Whether most steps are about one and the same step, as a clock's or a counter's are."""
    steps = np.diff(values[:10_000].astype(np.float64))
    if len(steps) < 2:
        return False
    usual = np.median(steps)
    return bool(usual != 0 and np.mean(np.abs(steps - usual) <= 0.1 * abs(usual)) > 2 / 3)


def is_monotonic(values: Array) -> bool:
    """Whether the values never fall, or never rise."""
    earlier, later = values[:-1], values[1:]
    return not (later < earlier).any() or not (later > earlier).any()


def is_whole(values: Array) -> bool:
    """Whether all values but the gaps are whole numbers."""
    return values.dtype.kind != "f" or not (np.floor(values) < values).any()


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID$)", " ", name[:200]).lower()
    return " ".join(re.sub(r"(?<=.)[(\[].*|[_./<>'-]", " ", spaced).split())


@lru_cache(maxsize=4096)
def _is_of_interest(name: str) -> bool:
    patterns = [_ALWAYS, _PERHAPS, _COUNTER, _UNNAMED]
    return any(pattern.fullmatch(_words(name)) for pattern in patterns) or any(
        _words(name) in f"{sure}|{other}".split("|") for sure, other, _, _ in CALENDAR.values()
    )


def _calendar_part(words: str, values: Array, found: set[str]) -> str | None:
    for part, (sure, other, lowest, highest) in CALENDAR.items():
        follows = part not in found and (part == "year" or _COARSER[part] in found)
        named = words in sure.split("|") or (follows and words in other.split("|"))
        if words and named and lowest <= values.min() and values.max() <= highest:
            return part if is_whole(values) else None
    return None


def _role(name: str, values: Array, has_dates: bool) -> str | None:
    words = words_of(name)
    if _ALWAYS.fullmatch(words):
        return TIME
    if _UNNAMED.fullmatch(words):
        if is_whole(values) and (is_steady(values) or _is_distinct(values, words)):
            return ROW_NUMBER
        return TIME if is_steady(values) and is_monotonic(values) else None
    if name == "T" or words in ("s", "h", "min", "temps", "tempo", "step", "sample", "frame"):
        is_even = name != "T" or (not has_dates and _is_one_grid(values))
        is_time = _ticks(values) and is_even
        return TIME if is_time or (words == "step" and _is_shuffled_grid(values)) else None
    if _PERHAPS.fullmatch(words):
        # Beside dates, a `cpu_time` that merely grows is a total. Unix time is far larger.
        may_be_total = has_dates and words.endswith(" time") and values.min() < 1e8
        rises = is_monotonic(values) and values[0] != values[-1] and not may_be_total
        return TIME if rises or _ticks(values) or _is_shuffled_grid(values) else None
    counts = _COUNTER.fullmatch(words) and is_whole(values) and is_steady(values)
    return ROW_NUMBER if counts else None


def _ticks(values: Array) -> bool:
    """Whether the values are steady and, like a clock that is reset, turn back only in one jump."""
    steps = np.diff(values.astype(np.float64))
    against = steps * np.median(steps[:10_000]) < 0 if len(steps) else steps
    return is_steady(values) and not np.logical_and(against[1:], against[:-1]).any()


def _is_one_grid(values: Array) -> bool:
    steps = np.diff(np.unique(values).astype(np.float64))
    return len(steps) > 0 and bool(np.ptp(steps) < 1e-6)


def _is_distinct(values: Array, words: str) -> bool:
    """An index that filtering or sorting has disturbed. A stock's `index` is no such thing."""
    return (words != "index" or is_monotonic(values)) and len(np.unique(values)) == len(values)


def _is_shuffled_grid(values: Array) -> bool:
    distinct, counts = np.unique(values, return_counts=True)
    return len(distinct) >= 5 and counts.min() == counts.max() and is_steady(distinct)
