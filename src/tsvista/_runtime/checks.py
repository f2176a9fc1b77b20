"""Checks of options, with one wording for their errors."""

from collections.abc import Collection
from numbers import Integral
from typing import Any


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not among the choices."""
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_count(name: str, value: Any, minimum: int = 1) -> int:
    """Return a whole number of at least `minimum` as an int, and refuse anything else."""
    if type(value) is int and value >= minimum:  # asking `Integral` takes ten times as long
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}")
    return int(value)
