"""Pieces of messages."""

from collections.abc import Sequence
from typing import Any


def listed(names: Sequence[Any], most: int = 8) -> str:
    """Names for a message, cut short if there are many."""
    return ", ".join(map(repr, names[:most])) + (", ..." if len(names) > most else "")


def in_case(case: Any) -> str:
    """What a message starts with, if it is about one case of several."""
    return "" if case is None else f"case {case!r}: "


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_units(n_bytes: float) -> str:
    """A size for a message, such as `8.0 TB`."""
    for unit, size in (("TB", 10**12), ("GB", 10**9)):
        if n_bytes >= size:
            return f"{n_bytes / size:,.1f} {unit}"
    return f"{n_bytes / 10**6:,.1f} MB"


def spelled(**options: Any) -> str:
    """Options as they are typed in Python. The command turns this spelling into its flags."""
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def in_time(seconds: float, digits: int = 3) -> str:
    """A duration for a message, such as `16 ms` or `3 hours`."""
    units = {
        "year": 365.25 * 86_400,
        "day": 86_400,
        "hour": 3600,
        "min": 60,
        "s": 1,
        "ms": 1e-3,
        "µs": 1e-6,
    }
    unit = next((name for name, size in units.items() if seconds >= 0.9995 * size), "µs")
    amount = float(f"{seconds / units[unit]:.{digits}g}")
    return f"{amount:g} {unit}{'s' * (len(unit) > 2 and unit != 'min' and amount != 1)}"
