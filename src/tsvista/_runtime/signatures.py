"""Public functions spell out every option, and hand them on as dataclasses."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class UnknownOptionError(TypeError, ValueError):
    """Bad input, and also what Python would raise."""


def among(arguments: Mapping[str, Any], group: type[Result], **others: Any) -> Result:
    """Build a dataclass from those of a function's arguments that are its fields."""
    names = (field.name for field in fields(group))  # type: ignore[arg-type]
    return group(**{name: arguments[name] for name in names if name in arguments} | others)


def unknown_option(name: str, known: list[str], owner: str) -> UnknownOptionError:
    """The error for an option that does not exist, with the nearest that does."""
    nearest = get_close_matches(name, known, 1)
    hint = f"did you mean {nearest[0]}=?" if nearest else f"it has: {', '.join(known) or 'none'}"
    return UnknownOptionError(f"{owner} has no option {name!r}; {hint}")


def naming_the_nearest(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Answer a misspelt option with the nearest right one. The signature stays as it is."""
    known = list(signature(function).parameters)

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name in kwargs:
            if name not in known:
                raise unknown_option(name, known, function.__name__)
        return function(*args, **kwargs)

    return checked
