"""What the shape of a date or a time of day means: which of its digits are which field."""

import re
from functools import lru_cache
from typing import NamedTuple

from tsvista.series.cells.shapes import shape_of

_MONTHS = (
    "january januar janvier enero gennaio janeiro jänner",
    "february februar février febrero febbraio fevereiro",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_ZONE_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY, _YEAR = r"(?P<day>00?)(?:st|nd|rd|th|\.)?", r"(?P<year>0000|00)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_MERIDIEM = r"(?:\s?(?P<meridiem>[ap])\.?m\.?)"
_ZONE = (
    r"(?: ?(?P<zone>Z|(?-i:[A-Z]{2,4}T|UTC|MES?Z)))?"
    r"(?: ?(?P<sign>[-+])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?)?(?: ?[(\[][^()]*[)\]])?"
)
_SECONDS = r"(?P<second>00?)(?:[.,:](?P<fraction>0+))?"
_CLOCK = rf"(?P<hour>00?)(?:[:.h-](?P<minute>00?)(?:[:.-]{_SECONDS})?)?{_MERIDIEM}?{_ZONE}"
_PACKED_CLOCK = rf"(?P<hour>00)(?P<minute>00)(?:(?P<second>00)(?:\.(?P<fraction>0+))?)?{_ZONE}"
_DAYS = (
    r"(?P<year>0000)[-/.年] ?(?P<month>00?)[-/.月] ?(?P<day>00?)[日.]?",
    rf"(?P<first>00?)(?P<mark>[-/.]) ?(?P<middle>00?)(?P=mark) ?{_YEAR}",
    rf"{_DAY}[-/ ]?(?:de )?{_NAME}[-/ ,]*(?:de )?{_YEAR}",
    rf"{_NAME}[-/ ]+{_DAY}[-/ ,]+{_YEAR}",
    rf"(?P<year>0000)[-/ ]{_NAME}[-/ ]{_DAY}",
)
_PACKED_DAY = r"(?P<year>0000)(?P<month>00)(?P<day>00)"
_PATTERNS = (
    *(rf"{_WEEKDAY}{day}(?:(?:[T_:]|,? +(?:at |- )?){_CLOCK})?" for day in _DAYS),
    rf"{_PACKED_DAY}[T_ :-]{_PACKED_CLOCK}",
    rf"{_PACKED_DAY}[T_ ]{_CLOCK}",
    rf"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK} (?P<year>0000)",
    r"(?P<year>0000)(?:[-/年]|-?M)(?P<month>00?)月?",
    r"(?P<month>00?)[-/](?P<year>0000)",
    rf"{_NAME}[-/ ,]*(?P<year>0000)",
    rf"{_NAME}-(?P<year>00)",
    rf"(?P<year>0000)[-/ ]{_NAME}",
    r"(?P<year>0000)[-/ :]?Q(?P<quarter>0)",
    r"Q(?P<quarter>0)[-/ ]?(?P<year>0000)",
    r"(?P<year>0000)-?W(?P<week>00?)",
    r"(?P<minute>0{1,4}):(?P<second>00)[.,](?P<fraction>0+)",
    rf"(?:(?P<days>0{{1,5}}) days?,? )?(?P<hour>0{{1,4}}):(?P<minute>00)(?::{_SECONDS})?"
    rf"{_MERIDIEM}?{_ZONE}",
    rf"(?P<hour>00?){_MERIDIEM}",
)
_LONGEST_DATE = 80


class DateForm(NamedTuple):
    """One shape of date. `first` and `middle` are the day and the month, in an unknown order."""

    spans: dict[str, range]
    """The bytes that hold each field's digits."""
    month: int
    """The month, if it is given by name."""
    mark: str
    meridiem: str
    zone: str
    zone_sign: int

    @property
    def has_day(self) -> bool:
        return "year" in self.spans

    @property
    def zone_hours(self) -> int | None:
        """The offset of a zone that is given by name alone, if it is known."""
        return 0 if self.zone_sign or not self.zone else _ZONE_HOURS.get(self.zone)


def is_date(cell: str) -> bool:
    """Whether a cell has the shape of a date, a time of day or a duration."""
    return date_form(shape_of(cell)) is not None


def month_number(name: str) -> int:
    """The month, from 1, with this name or short name; 0 if there is no one such month."""
    start = name.lower().rstrip(".")
    months = [at for at, names in enumerate(_MONTHS, 1) if f" {start}" in f" {names}"]
    return months[0] if len(months) == 1 and len(start) >= 3 else 0


@lru_cache(maxsize=4096)
def date_form(shape: str) -> DateForm | None:
    if "0" not in shape or len(shape) > _LONGEST_DATE:
        return None
    for pattern in _PATTERNS:
        if match := re.fullmatch(pattern, shape, re.IGNORECASE):
            parts = {name: text for name, text in match.groupdict().items() if text}
            month = month_number(parts.get("name", ""))
            if "name" in parts and not month:
                continue
            starts = {name: len(shape[: match.start(name)].encode()) for name in parts}
            spans = {
                name: range(starts[name], starts[name] + min(len(text), 9))
                for name, text in parts.items()
                if text.isdigit()
            }
            sign = {"+": 1, "-": -1}.get(parts.get("sign", ""), 0)
            meridiem, zone = parts.get("meridiem", "").lower(), parts.get("zone", "").upper()
            return DateForm(spans, month, parts.get("mark", ""), meridiem, zone, sign)
    return None
