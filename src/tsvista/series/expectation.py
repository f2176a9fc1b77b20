"""Holding series to the channels, rate and units of those with which they are compared."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, frozen
from tsvista._runtime.wording import in_case
from tsvista.series.collection import difference, is_named_for_case
from tsvista.series.devices.device import Signal, StoredSeries
from tsvista.series.series import Series, default_names
from tsvista.series.times import is_even, is_same_rate, rate_of, seconds_of
from tsvista.series.values.decimals import round_to_digits

_POWERS = {"f": -15, "p": -12, "n": -9, "u": -6, "m": -3, "c": -2, "": 0, "h": 2, "k": 3, "M": 6}
_UNIT = re.compile(rf"([{''.join(_POWERS)}]??)(V|A|T|T/m|S|Pa|W|N|g|m|m/s|m/s2|s|Hz|Ohm|bar|J)")
_UNEVEN_RATES = 1.5
_STAMPS = 1000


class Expectation(NamedTuple):
    """What is not known of a series, its rate or a unit, is taken to be as expected."""

    channels: tuple[str, ...]
    rate: float | None = None
    units: tuple[str, ...] | None = None

    def met_by(self, series: Series, case: Any = None) -> Series:
        """The series with these channels alone, in these units; or a refusal."""
        try:
            series = self._with_channels(series, case)
            if isinstance(series, StoredSeries) and not series.has_one_rate:
                return series
            rate = rate_of(series)
            if self.rate and rate and not _fits(series, rate, self.rate):
                raise ValueError(
                    f"its rate is {rate:g} Hz, where {self.rate:g} Hz is expected; read it with "
                    f"resample={self.rate:.10g}"
                )
            series = series if rate else replace(series, rate=self.rate)
            return self._in_units(series)
        except ValueError as error:
            raise ValueError(f"{in_case(case)}{error}") from None

    def _with_channels(self, series: Series, case: Any) -> Series:
        found, wanted = series.channels, self.channels
        if set(wanted) <= set(found) and (found == wanted or found != default_names(len(found))):
            return series.pick([found.index(name) for name in wanted])
        is_unnamed = default_names(len(wanted)) in (found, wanted) or is_named_for_case(found, case)
        if len(found) != len(wanted) or not is_unnamed:
            raise ValueError(
                f"beside the channels that are expected, it {difference(wanted, found)}"
            )
        return replace(series, channels=wanted)

    def _in_units(self, series: Series) -> Series:
        if not (self.units and series.units) or series.units == self.units:
            return series
        described = zip(self.channels, series.units, self.units, strict=True)
        factors = np.array([_factor(*it) for it in described])

        def converted(values: Floats, own: Floats) -> Floats:
            own = own[:, np.newaxis]
            return frozen(np.where(own == 1, values, round_to_digits(values * own, 13)))

        if not isinstance(series, StoredSeries):
            values, origins = converted(series.levels, factors), (0,) * len(factors)
            return replace(series, values=values, origins=origins, units=self.units)
        device = series.device

        def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
            own = factors[[device.signals.index(it) for it in signals]]
            return converted(device.load(signals, start, stop), own)

        return replace(series, device=replace(device, load=load), units=self.units)


def _fits(series: Series, rate: float, expected: float) -> bool:
    """Uneven times tell their rate only roughly."""
    if is_same_rate(rate, expected) or series.rate:
        return is_same_rate(rate, expected)
    times = seconds_of(series.at(slice(_STAMPS)))
    is_near = 1 / _UNEVEN_RATES < rate / expected < _UNEVEN_RATES
    return is_near and times is not None and not is_even(times, rate)


def _factor(channel: str, unit: str, expected: str) -> float:
    own, other = (
        re.sub("[µμ]", "u", it).replace("²", "2").replace("^", "") for it in (unit, expected)
    )
    found, wanted = _UNIT.fullmatch(own), _UNIT.fullmatch(other)
    if found and wanted and found[2] == wanted[2]:
        return 10.0 ** (_POWERS[found[1]] - _POWERS[wanted[1]])
    if own and other and own.casefold() != other.casefold():
        raise ValueError(f"channel {channel!r} is in {unit}, where {expected} is expected")
    return 1
