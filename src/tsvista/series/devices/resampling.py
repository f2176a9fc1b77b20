"""Bringing signals to one rate. Any stretch of the result is the same however it is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.series.devices.device import Device, Signal, StoredSeries, signals_of
from tsvista.series.series import Series
from tsvista.series.times import is_even, rate_of, seconds_of
from tsvista.series.values.decimals import round_to_digits

_MOST_PHASES = 100_000
_MOST_FOLD = 10_000
_REACH = 10
"""The filter's half width, in samples of the slower of the two rates."""


def resampled(series: Series, rate: float) -> StoredSeries:
    """Each channel at this rate, low-pass filtered first so that nothing is aliased."""
    device = series.device if isinstance(series, StoredSeries) else _device_of(series)
    sources = {it.number: it for it in device.signals}

    def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
        values, own = np.empty((len(signals), stop - start)), [sources[it.number] for it in signals]
        for each in {it.rate for it in own}:
            rows = [at for at, it in enumerate(own) if it.rate == each]
            values[rows] = _stretch(device, [own[at] for at in rows], rate, start, stop)
        return values

    length = min(int(it.length * _ratio(rate, it.rate)) for it in device.signals)
    if not length:
        raise ValueError(f"resample={rate:g} leaves no sample")
    signals = tuple(it._replace(rate=float(rate), length=length) for it in device.signals)
    if series.label_changes:
        scale = rate / device.signals[0].rate
        starts, stops = (np.ceil(it * scale).astype(int) for it in series.label[:2])
        series = replace(series, label=series.label._replace(starts=starts, stops=stops))
    return Device(signals, load, device.onset).series(label=series.label, subject=series.subject)


def _device_of(series: Series) -> Device:
    rate, times = rate_of(series), seconds_of(series)
    if rate is None:
        raise ValueError("resample= needs to know how many samples make a second; pass rate=")
    if times is not None and not is_even(times, rate):
        raise ValueError("resample= needs evenly spaced times; these have holes or jitter")
    units, values = series.units or [""] * len(series.channels), series.levels
    described = zip(series.channels, units, strict=True)
    signals = signals_of((name, unit, rate, series.length) for name, unit in described)
    return Device(signals, lambda some, start, stop: values[[it.number for it in some], start:stop])


def _ratio(new: float, old: float) -> Fraction:
    if not 1 / _MOST_FOLD <= new / old <= _MOST_FOLD:
        raise ValueError(f"resample={new:g} is over {_MOST_FOLD:,} times off the rate of {old:g}")
    return Fraction(new / old).limit_denominator(int(_MOST_PHASES * min(1, old / new)))


def _stretch(device: Device, signals: list[Signal], rate: float, start: int, stop: int) -> Floats:
    from scipy.signal import resample_poly

    up, down = _ratio(rate, signals[0].rate).as_integer_ratio()
    if up == down:
        return device.load(signals, start, stop)
    margin = _REACH * max(up, down) // up + 2
    turns = max(start * down // up - margin, 0) // down  # so that the filter's phases line up
    values = device.load(signals, turns * down, min(stop * down // up + margin, signals[0].length))
    values = resample_poly(values, up, down, axis=1, window=_taps(up, down), padtype="edge")
    return round_to_digits(values[:, start - turns * up : stop - turns * up], 12)  # flat stays flat


@lru_cache(maxsize=8)
def _taps(up: int, down: int) -> Floats:
    """SciPy's own filter, with each phase scaled to a gain of 1: else an offset would ripple."""
    from scipy.signal import firwin

    taps = firwin(2 * _REACH * max(up, down) + 1, 1 / max(up, down), window=("kaiser", 5.0))
    phases = np.arange(len(taps)) % up
    return taps / (up * np.bincount(phases, taps)[phases])
