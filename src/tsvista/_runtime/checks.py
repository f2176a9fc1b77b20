"""Checks of options, with one wording for their errors."""

from collections.abc import Collection
from fractions import Fraction
from math import ceil
from numbers import Integral, Real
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


def count_or_share(name: str, value: Any, length: int) -> int:
    """A whole number as it is, and a float as that share of the length, rounded up."""
    if type(value) is float and value == 1:
        return length
    if isinstance(value, (int, Integral)):  # the first answers far sooner
        if not isinstance(value, bool) and int(value) >= 1:
            return int(value)
    elif isinstance(value, Real) and 0 < float(value) <= 1:
        # 0.07 of 100 is 7 and 5/7 of 7 is 5, wherever the float happens to have been rounded.
        return max(1, ceil(Fraction(str(value)) * length * (1 - Fraction(1, 2**51))))
    raise ValueError(
        f"{name} must be a whole number of at least 1, or a share of the length above 0 and "
        f"up to 1.0, not {value!r}"
    )


def check_rate(rate: Any, name: str = "rate") -> None:
    """Refuse a rate that is given, and is no positive number."""
    if rate is not None and not (isinstance(rate, Real) and 0 < float(rate) < float("inf")):
        raise ValueError(f"{name}= is a number of samples in a second, not {rate!r}")
