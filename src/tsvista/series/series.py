"""The checked form that every series is held in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.wording import listed

MAX_LENGTH = 100_000_000
MAX_SPARSENESS = 100


class Spans(NamedTuple):
    """Labels that each hold from one step up to another. They are in order, and do not overlap."""

    starts: Ints
    stops: Ints
    labels: list[Any]

    def holding(self, starts: Ints, stops: Ints) -> Ints:
        """For each window, the span that holds all of it, or -1."""
        spans = np.searchsorted(self.starts, starts, side="right") - 1
        return np.where((spans >= 0) & (stops <= self.stops[spans]), spans, -1)


@dataclass(frozen=True, eq=False)
class Series:
    """Channels of equal length, as a read-only (channels, time) float64 array."""

    values: Floats
    channels: tuple[str, ...]
    origins: tuple[int, ...]
    """What was subtracted from each channel: 0, except for integers beyond 2**53."""
    index: Any = None
    """A label for each time step (an array or a pandas index); None counts them from 0."""
    is_timed: bool = False
    """Whether the index holds times, which then never fall, and not mere names of rows."""
    units: tuple[str, ...] | None = None
    label: Any = None
    """Its class or target, `Spans` if that changes with time, or None."""
    subject: str | None = None
    """Whom it is of, where several cases may be of one."""
    rate: float | None = None
    """Samples in a second, if the source says. Otherwise the index may."""
    with_gaps: "Series | None" = None
    """What it was before its gaps were dealt with, if it had any."""

    @property
    def length(self) -> int:
        return self.values.shape[1]

    @property
    def labels(self) -> Any:
        return np.arange(self.length) if self.index is None else self.index

    def labels_at(self, steps: slice | Array) -> Any:
        """The labels of some steps."""
        if self.index is not None:
            return self.index[steps]
        return np.arange(*steps.indices(self.length)) if isinstance(steps, slice) else steps

    @property
    def label_changes(self) -> bool:
        return isinstance(self.label, Spans)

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
        return replace(
            self,
            values=frozen(self.values.take(positions, axis=0)),
            channels=tuple(self.channels[at] for at in positions),
            origins=tuple(self.origins[at] for at in positions),
            with_gaps=self.with_gaps and self.with_gaps.pick(positions),
            units=self.units and tuple(self.units[at] for at in positions),
        )

    def copy(self) -> "Series":
        """The series with values of its own, which later changes to the input cannot reach."""
        return replace(self, values=frozen(self.values.copy()))

    def at(self, steps: slice | Array) -> "Series":
        """The series at these time steps alone."""
        label = None if self.label_changes else self.label
        index = self.labels_at(steps)
        return replace(
            self, values=frozen(self.values[:, steps]), index=index, label=label, with_gaps=None
        )


def check_length(length: int, where: str = "") -> None:
    """Refuse a series that is too long."""
    if length > MAX_LENGTH:
        raise ValueError(f"{where}{length:,} time steps exceed the limit of {MAX_LENGTH:,}")


def is_too_sparse(given: int, held: int) -> bool:
    """Whether so few values would be padded out with gaps to so many."""
    return held > max(MAX_SPARSENESS * given, 1_000_000)


@lru_cache(maxsize=16)
def default_names(count: int) -> tuple[str, ...]:
    """The names of unnamed channels."""
    return tuple(f"ch{position}" for position in range(count))
