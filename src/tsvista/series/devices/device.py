"""A recording that is read only where it is asked for."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.wording import spelled
from tsvista.series.series import Series, check_length

SECONDS = "seconds"


class Signal(NamedTuple):
    """One channel."""

    number: int
    """Its place in the source."""
    name: str
    unit: str
    rate: float
    length: int


@dataclass(frozen=True)
class Device:
    """Signals that begin together. `load` gives some of one rate, from a step up to another."""

    signals: tuple[Signal, ...]
    load: Callable[[Sequence[Signal], int, int], Floats]
    onset: float = 0
    """The time of the first sample, in seconds."""

    def between(self, start: float, stop: float, onset: float) -> "Device":
        """The stretch between so many seconds into the source, which began at `onset`."""

        def load(signals: Sequence[Signal], first: int, last: int) -> Floats:
            offset = round(start * signals[0].rate)
            return self.load(signals, first + offset, last + offset)

        signals = (
            it._replace(length=round(min(stop * it.rate, it.length)) - round(start * it.rate))
            for it in self.signals
        )
        return Device(tuple(signals), load, onset)

    def series(self, **known: Any) -> "StoredSeries":
        """With the fields of a `Series` that are `known` besides."""
        fastest = max(self.signals, key=lambda it: it.rate)
        return StoredSeries(
            _Unread((len(self.signals), fastest.length)),  # type: ignore[arg-type]
            tuple(it.name for it in self.signals),
            (0,) * len(self.signals),
            units=tuple(it.unit for it in self.signals),
            rate=fastest.rate,
            device=self,
            **known,
        )


class _Unread(NamedTuple):
    shape: tuple[int, int]
    nbytes: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredSeries(Series):
    """It has no values until `at` reads some. Its rate and its steps are the fastest signal's."""

    device: Device

    @property
    def has_one_rate(self) -> bool:
        return len({it.rate for it in self.device.signals}) == 1

    def labels_at(self, steps: slice | Array) -> Any:
        return seconds_index(super().labels_at(steps), self.rate or 1, self.device.onset)

    def pick(self, positions: Sequence[int]) -> "StoredSeries":
        signals = tuple(self.device.signals[at] for at in positions)
        return replace(self.device, signals=signals).series(label=self.label, subject=self.subject)

    def by_rate(self) -> list["StoredSeries"]:
        """The channels of each rate, the fastest first."""
        rates = [it.rate for it in self.device.signals]
        return [
            self.pick([at for at, it in enumerate(rates) if it == rate])
            for rate in sorted(set(rates), reverse=True)
        ]

    def at(self, steps: slice | Array) -> Series:
        assert isinstance(steps, slice)
        if not self.has_one_rate:
            raise self.unequal_rates()
        start, stop, _ = steps.indices(self.length)
        check_length(stop - start)
        return Series(
            frozen(self.device.load(self.device.signals, start, stop)),
            self.channels,
            self.origins,
            self.labels_at(steps),
            is_timed=True,
            units=self.units if any(self.units or ()) else None,
            label=None if self.label_changes and stop - start < self.length else self.label,
            subject=self.subject,
            rate=self.rate,
        )

    def unequal_rates(self, other_way: str = "") -> ValueError:
        groups = self.by_rate()
        rates = ", ".join(f"{it.channels[0]!r} at {it.rate:g} Hz" for it in groups)
        most = max(groups, key=lambda it: len(it.channels))
        chosen = spelled(columns=list(most.channels)) if len(most.channels) < 9 else "columns="
        return ValueError(
            f"its channels have different rates ({rates}); pass resample={most.rate:.10g} to pair "
            f"them, or {chosen} for those of one rate{other_way}"
        )


def loaded(series: Series) -> Series:
    """The series with all its values in memory."""
    return series.at(slice(None)) if isinstance(series, StoredSeries) else series


def seconds_index(steps: Array, rate: float, onset: float = 0) -> pd.Index:
    """The times of these steps."""
    return pd.Index(onset + steps / rate, name=SECONDS)


def signals_of(channels: Iterable[tuple[str, str, float, int]]) -> tuple[Signal, ...]:
    """From each one's name, unit, rate and length. Equal names get -0, -1 and so on, as in MNE."""
    listed: list[Any] = [(name or f"ch{at}", *rest) for at, (name, *rest) in enumerate(channels)]
    counts, seen = Counter(it[0] for it in listed), Counter[Any]()
    signals = []
    for at, (name, unit, rate, length) in enumerate(listed):
        own = f"{name}-{seen[name]}" if counts[name] > 1 else name
        seen[name] += 1
        if not 0 < rate < np.inf:
            raise ValueError(f"channel {own!r} has a rate of {rate} Hz")
        signals.append(Signal(at, own, unit or "", float(f"{rate:.12g}"), int(length)))
    return tuple(signals)
