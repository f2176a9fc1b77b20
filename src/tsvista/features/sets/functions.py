"""A user's own function of a channel, or of a pair, as a feature set."""

import inspect
import re
import secrets
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista.features.meanings import Meaning, Swap
from tsvista.features.sets.base import Channels, FeatureSet

_TRIAL_LENGTH = 1024


@dataclass(frozen=True)
class OfChannel(FeatureSet):
    """Your own function of one channel's values, as a set. Passing the bare function does the same.

    Parameters
    ----------
    function
        Takes an array, and returns a number or a dict of numbers. The column of a number bears the
        function's name, and those of a dict its keys.
    names
        The keys of its dict. By default they are learned by trying it once on made-up values.
    meaning
        Plain words for reports. By default, the first line of its docstring.

    Examples
    --------
    >>> import numpy as np, tsvista as tv
    >>> tv.feature_vector({"x": [3, 1, 8]}, tv.sets.OfChannel(np.ptp)).to_dict()
    {'x__ptp': 7.0}
    """

    function: Callable[..., Any]
    names: Sequence[str] | None = None
    meaning: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(8), init=False, compare=False)
    """No job takes up kept work of a function that may have changed since."""

    def __post_init__(self) -> None:
        names = self._tried_names() if self.names is None else self.names
        object.__setattr__(self, "names", tuple(map(str, names)))

    @property
    def name(self) -> str:
        named = getattr(self.function, "func", self.function)
        return _plain(getattr(named, "__name__", type(named).__name__))

    @property
    def min_length(self) -> int:
        return 1

    def channel_measures(self) -> dict[str, Meaning]:
        return self._measures(None)

    def of_channels(self, channels: Channels) -> Floats:
        return self._table(channels, np.arange(len(channels.values))[:, np.newaxis])

    def _arity(self) -> int:
        return 1

    def _tried_names(self) -> Sequence[str]:
        trial = np.random.default_rng(0).uniform(1, 2, (self._arity(), _TRIAL_LENGTH))
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return list(self.function(*trial).keys())
        return ()

    def _measures(self, swap: Swap | None) -> dict[str, Meaning]:
        own = inspect.getdoc(getattr(self.function, "func", self.function)) or ""
        text = self.meaning or own.partition("\n")[0].rstrip(".") or f"value of {self.name}"
        texts = {_plain(key): f"{key} of: {text}" for key in self.names or ()} or {self.name: text}
        variant = str(id(self.function))
        return {key: Meaning(it, None, swap=swap, variant=variant) for key, it in texts.items()}

    def _table(self, channels: Channels, units: Ints) -> Floats:
        table = np.empty((len(units), len(self.names or ()) or 1))
        for row, unit in zip(table, units, strict=True):
            result = self.function(*channels.values[unit] + channels.origins[unit, np.newaxis])
            keys = {str(key): key for key in result.keys()} if hasattr(result, "keys") else {}  # noqa: SIM118
            if keys.keys() != set(self.names or ()):
                raise ValueError(
                    f"{self.name} must always return a number, or a dict with the same keys, but "
                    f"gave {list(keys) or 'a number'} after {self.names or 'a number'}; "
                    f"name them with tsvista.sets.{type(self).__name__}(function, names)"
                )
            numbers = [result[keys[name]] for name in self.names or ()] or [result]
            if any(
                np.size(it) != 1 or np.iscomplexobj(it) or isinstance(it, str) for it in numbers
            ):
                raise ValueError(f"{self.name} must return real numbers, not {result!r:.60}")
            row[:] = [np.nan if it is None else float(np.ravel(it)[0]) for it in numbers]
        return table


@dataclass(frozen=True)
class OfPair(OfChannel):
    """Your own function of two channels' values, as a set. A bare function of two arrays is one.

    Parameters
    ----------
    function, names, meaning
        As for `OfChannel`, but the function takes two arrays.
    symmetric
        Whether the order of the two is all the same. Otherwise a matrix of pairs is left half
        empty, and pooling measures both orders.

    Examples
    --------
    >>> import numpy as np, tsvista as tv
    >>> def gap(a, b):
    ...     return np.abs(a - b).max()
    >>> tv.feature_vector({"x": [3, 1], "y": [1, 8]}, tv.sets.OfPair(gap, symmetric=True)).to_dict()
    {'x__y__gap': 7.0}
    """

    symmetric: bool = False

    def channel_measures(self) -> dict[str, Meaning]:
        return {}

    def pair_measures(self) -> dict[str, Meaning]:
        return self._measures("equal" if self.symmetric else "neither")

    def of_pairs(self, channels: Channels, pairs: Ints) -> Floats:
        return self._table(channels, pairs)

    def _arity(self) -> int:
        return 2


def set_of(function: Callable[..., Any]) -> FeatureSet:
    """A function that needs two arguments is one of a pair."""
    with suppress(ValueError, TypeError):  # some built-in functions have no signature
        needed = [
            it
            for it in inspect.signature(function).parameters.values()
            if it.default is it.empty and it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD)
        ]
        if len(needed) == 2:
            return OfPair(function)
    return OfChannel(function)


def _plain(name: str) -> str:
    return re.sub("_+", "_", name).strip("_<>")
