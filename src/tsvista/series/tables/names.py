"""What a column's name suggests. A name alone settles nothing: the values must agree."""

import re
from functools import lru_cache
from typing import NamedTuple

# Coarsest first: names, names that count only after the coarser part, that part, and the range.
CALENDAR = {
    "year": ("year|yyyy|yr|yy|jahr|année|año|ano", "", "", 0, 9999),
    "quarter": ("quarter|qtr", "q", "year", 1, 4),
    "month": ("month|monat|mois|mes", "mon|mnth|mo|mm|mn", "year", 1, 12),
    "week": ("week", "wk", "year", 0, 53),
    "day of year": ("doy|day of year|dayofyear|yday", "jday", "year", 1, 366),
    "day": ("day", "tag|jour|día|dia|dy|dd|da", "month", 1, 31),
    "weekday": ("weekday|day of week|dayofweek", "dow", "day", 0, 7),
    "hour": ("hour", "stunde|heure|hr|hh", "day", 0, 24),
    "minute": ("minute", "min|mm|mi|mn", "hour", 0, 59),
    "second": ("", "second|sec|ss", "minute", 0, 60),
}
_SECONDS = {
    "ns|nanoseconds": 1e-9,
    "[µμu]s|micros|microseconds": 1e-6,
    "ms|msecs?|millis|milliseconds": 1e-3,
    "s|secs?|seconds?": 1.0,
    "mins?|minutes?": 60.0,
    "h|hours?": 3600.0,
    "days?": 86_400.0,
}
_UNIT = "|".join([*_SECONDS, "years|utc|gmt"])
_TIME = (
    r"((unix|epoch|utc|gmt|local) ?)?"
    r"(times?|dates?|date ?time|time ?stamps?|time ?steps?|zeit|uhrzeit|zeitstempel|datum|fecha"
    r"|tiempo|horodatage|дата|время|日期|时间|時間|日付|日時|時刻)"
    rf"( ({_UNIT}|local|unix|epoch))?"
)
_PATTERNS = {
    "time": _TIME,
    "clock": rf"(t|ts|dt|ds|timer|epoch|unix|elapsed|clock|period|m?jd|hora|ticks?)( ({_UNIT}))?",
    "counter": r"[ijknsh#]|min|temps|tempo|id|no|nr|num|number|obs|observation|line|level 0|cycle"
    r"|(.* )?(n?seq|sequence|counter|cnt|index|idx)"
    r"|(row|step|sample|frame|record|packet|s) ?(n|no|nr|num|number|id|names?|#)?",
    "duration": rf"{_UNIT}|week|month|(.* )?(time|date|datetime|timestamp|elapsed|datum|zeit"
    r"|year|yr)( .*)?",
    "label": r"(.* )?(label|class|flag)|is .*|target|category|activity( id)?|(sleep )?stage"
    r"|anomal(y|ous)|outlier|fault|failure|attack|change ?point|seizure",
    "channel key": r"(sensor|channel|variable|signal|metric|parameter|electrode)( id| name)?",
    "case key": r"id|(subject|participant|patient|user|case|series|station|site|device|ticker"
    r"|symbol|unique|item|recording|unit|engine|machine|instance)( ?id| name| nr?| no| number)?",
    "key": r".* id|(trial|session|run|block|epoch|group|fold)( no| number)?",
    "age": r"(.* )?(ages?|depth)( .*)?",
}
_BEFORE_PRESENT = re.compile(
    r"\b(age|time|years?|k?yrs?|ka|cal)\b.*\b(b ?p|b2k|ago|before present)\b"
)


class Hints(NamedTuple):
    """The name in plain words, and which of the patterns above it fits."""

    words: str
    kinds: frozenset[str]


@lru_cache(maxsize=4096)
def hints(name: str) -> Hints:
    """The words leave out a unit in brackets: those of `openTime_UTC (s)` are `open time utc`."""
    words = _words(re.sub(r"(?<=.)[(\[].*", "", name))
    kinds = {kind for kind, pattern in _PATTERNS.items() if re.fullmatch(pattern, words)}
    if re.search(r"(?<![A-Za-z])(ka|kyrs?|Ma|Myrs?)(?![A-Za-z])", name):
        kinds.add("age")
    if _BEFORE_PRESENT.search(_words(name)):
        kinds |= {"age", "before present"}
    if words and any(words in f"{a}|{b}".split("|") for a, b, *_ in CALENDAR.values()):
        kinds.add("calendar")
    return Hints(words, frozenset(kinds))


def is_named(name: str, *kinds: str) -> bool:
    """Whether a name suggests any of these kinds of column."""
    return not hints(name).kinds.isdisjoint(kinds)


def may_be_time_name(name: str) -> bool:
    """Whether a column of this name holds time if its values run as a clock does."""
    return is_named(name, "time", "clock", "duration")


def calendar_part(name: str, found: set[str]) -> str | None:
    """The part of a date that a name stands for, given the coarser parts that there are."""
    words = hints(name).words
    for part, (sure, other, coarser, _, _) in CALENDAR.items():
        follows = coarser in found and words in other.split("|")
        if part not in found - {"day"} and words and (follows or words in sure.split("|")):
            return part
    return None


@lru_cache(maxsize=64)
def seconds_in_unit(name: str) -> float | None:
    """The unit that the name of a time column states, as in `Time (ms)`."""
    words = _words(name).split()
    found = (size for it, size in _SECONDS.items() for word in words if re.fullmatch(it, word))
    return next(found, None)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID$|BP)", " ", name[:200]).lower()
    return " ".join(re.sub(r"[_./<>'()\[\]-]", " ", spaced).split())
