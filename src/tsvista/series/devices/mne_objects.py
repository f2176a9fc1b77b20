"""MNE's `Raw` and `Epochs`, without importing MNE."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats, frozen
from tsvista.series.devices.annotations import Annotation
from tsvista.series.devices.device import Device, Signal, seconds_index, signals_of
from tsvista.series.series import Series

_UNITS = {107: "V", 112: "T", 201: "T/m", 6: "M", 114: "°C", 110: "S"}  # the codes of FIF
_BREAKS = ("New Segment/", "boundary", "BAD boundary", "EDGE boundary")
_SKIPPED = "BAD_ACQ_SKIP"


def device_of(raw: Any) -> Device:
    """A `Raw` in MNE's own units. What the recorder skipped is a gap."""
    rate = raw.info["sfreq"]
    skipped = [it for it in annotations_of(raw) if it.label == _SKIPPED]

    def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
        values = raw.get_data([it.number for it in signals], start, stop, verbose="error")
        for it in skipped:
            values[:, slice(*(max(round(time * rate) - start, 0) for time in it[:2]))] = np.nan
        return values

    described = zip(raw.ch_names, _units_of(raw), strict=True)
    return Device(signals_of((name, unit, rate, raw.n_times) for name, unit in described), load)


def annotations_of(raw: Any) -> list[Annotation]:
    """In seconds from the first sample."""
    found = raw.annotations
    starts = (found.onset - raw.first_time).tolist()
    described = zip(starts, found.duration.tolist(), found.description, strict=True)
    return [Annotation(start, start + length, str(text)) for start, length, text in described]


def breaks_of(raw: Any) -> list[float]:
    """The times at which stretches were joined that did not follow each other."""
    times = {it.start for it in annotations_of(raw) if it.label in _BREAKS}
    return sorted(it for it in times if 0 < round(it * raw.info["sfreq"]) < raw.n_times)


def triggers_of(data: Any) -> list[str]:
    """The channels that hold events, and no signal."""
    kinds = zip(data.ch_names, data.get_channel_types(), strict=True)
    return [name for name, kind in kinds if kind in ("stim", "syst", "chpi", "ias", "exci")]


def raw_series(raw: Any) -> Series:
    """All of a `Raw` but its triggers."""
    if breaks := breaks_of(raw):
        raise ValueError(
            f"the recording is joined from separate stretches, first at {breaks[0]:g} s; pass "
            "each alone, as raw.copy().crop() gives it"
        )
    triggers = triggers_of(raw)
    kept = [at for at, name in enumerate(raw.ch_names) if name not in triggers]
    return device_of(raw).series().pick(kept).at(slice(None))


def epochs_series(epochs: Any) -> list[Series]:
    """Each epoch without its triggers, labelled by its event."""
    triggers, rate = triggers_of(epochs), epochs.info["sfreq"]
    kept = [at for at, name in enumerate(epochs.ch_names) if name not in triggers]
    names, units = (tuple(it[at] for at in kept) for it in (epochs.ch_names, _units_of(epochs)))
    values = epochs.get_data(kept, verbose="error")  # which may drop some, so the events come after
    index = seconds_index(np.arange(values.shape[2]), rate, epochs.tmin)
    labels = {code: name for name, code in epochs.event_id.items()}
    return [
        Series(frozen(it), names, (0,) * len(kept), index, True, units, labels[code], rate=rate)
        for it, code in zip(values, epochs.events[:, 2], strict=True)
    ]


def _units_of(data: Any) -> list[str]:
    return [_UNITS.get(int(channel["unit"]), "") for channel in data.info["chs"]]
