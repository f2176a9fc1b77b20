"""The checked form that every series is held in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.wording import listed

MAX_LENGTH = 100_000_000


@dataclass(frozen=True, eq=False)
class Series:
    """Channels of equal length, as a read-only (channels, time) float64 array."""

    values: Floats
    channels: tuple[str, ...]
    origins: tuple[int, ...]
    """What was subtracted from each channel: 0, except for integers beyond 2**53."""
    index: Any = None
    """A label for each time step (an array or a pandas index); None counts them from 0."""

    @property
    def length(self) -> int:
        return self.values.shape[1]

    @property
    def labels(self) -> Any:
        return np.arange(self.length) if self.index is None else self.index

    @property
    def levels(self) -> Floats:
        """The values with their origins added back, which rounds integers beyond 2**53."""
        if not any(self.origins):
            return self.values
        return self.values + np.array(self.origins, dtype=float)[:, np.newaxis]

    def position(self, channel: str | int) -> int:
        """Find a channel by name or position."""
        if channel in self.channels:
            return self.channels.index(channel)
        if isinstance(channel, int | np.integer) and -len(self.channels) <= channel < len(
            self.channels
        ):
            return int(channel) % len(self.channels)
        raise ValueError(f"there is no channel {channel!r}; there are {listed(self.channels)}")

    def pick(self, positions: Sequence[int]) -> "Series":
        """The series of these channels alone."""
        if list(positions) == list(range(len(self.channels))):
            return self
        return Series(
            frozen(self.values.take(positions, axis=0)),
            tuple(self.channels[at] for at in positions),
            tuple(self.origins[at] for at in positions),
            self.index,
        )

    def copy(self) -> "Series":
        """The series with values of its own, which later changes to the input cannot reach."""
        return Series(frozen(self.values.copy()), self.channels, self.origins, self.index)

    def at(self, steps: slice | Array) -> "Series":
        """The series at these time steps alone."""
        return replace(self, values=frozen(self.values[:, steps]), index=self.labels[steps])


def check_length(length: int, where: str = "") -> None:
    """Refuse a series that is too long."""
    if length > MAX_LENGTH:
        raise ValueError(f"{where}{length:,} time steps exceed the limit of {MAX_LENGTH:,}")


@lru_cache(maxsize=16)
def default_names(count: int) -> tuple[str, ...]:
    """The names of unnamed channels."""
    return tuple(f"ch{position}" for position in range(count))
