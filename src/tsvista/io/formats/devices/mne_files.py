"""BrainVision, EEGLAB and FIF, by MNE."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import counted
from tsvista.io.contents import Contents, in_channel
from tsvista.io.formats.devices.contents import device_contents
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import File, extra, refusing_damage
from tsvista.series.cells.table import chosen_channels
from tsvista.series.devices import mne_objects
from tsvista.series.devices.device import Device, Signal
from tsvista.series.series import Series
from tsvista.series.tables.recordings import Recording
from tsvista.series.values.decimals import round_to_digits

_KINDS = {".vhdr": "BrainVision", ".set": "EEGLAB"}


def read(file: File, options: ReadOptions) -> Contents:
    mne, path, kind = extra("mne", "mne"), file.with_companions(), _KINDS.get(file.suffix, "FIF")
    with refusing_damage(kind), warnings.catch_warnings(action="ignore"):
        try:
            raw = mne.io.read_raw(path, verbose="error")
        except (TypeError, ValueError) as error:  # as MNE answers a file of epochs
            if not re.search("trials is|No raw data", str(error)):
                raise
            read_epochs = mne.read_epochs_eeglab if kind == "EEGLAB" else mne.read_epochs
            return _epochs(read_epochs(path, verbose="error"), kind, options)
    device = mne_objects.device_of(raw)
    with refusing_damage(f"{kind}, since it is damaged or cut short"):
        device.load(device.signals, raw.n_times - 1, raw.n_times)
        if kind == "BrainVision":
            _check_length(file, raw)
    if kind != "FIF":
        device = _in_own_units(device, *_own_units(file, raw, kind))
    breaks = [(it, it) for it in mne_objects.breaks_of(raw)]
    annotations = partial(mne_objects.annotations_of, raw)
    return device_contents(kind, device, options, annotations, breaks, mne_objects.triggers_of(raw))


def _own_units(file: File, data: Any, kind: str) -> tuple[list[str], Floats]:
    """The file's units, and what MNE has multiplied by to get volts and the like."""
    if kind == "EEGLAB":
        return ["µV"] * len(data.ch_names), np.full(len(data.ch_names), 1e-6)
    entries = re.findall(rb"(?m)^Ch\d+=([^\r\n]*)", file.text)[: len(data.ch_names)]
    units = [[*it.decode().split(","), "", "", ""][3].strip() or "µV" for it in entries]
    return units, np.array([channel["range"] for channel in data.info["chs"]])


def _in_own_units(device: Device, units: list[str], factors: Floats) -> Device:
    def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
        own = factors[[it.number for it in signals], np.newaxis]
        return round_to_digits(device.load(signals, start, stop) / own, 12)

    return Device(tuple(it._replace(unit=units[it.number]) for it in device.signals), load)


def _check_length(file: File, raw: Any) -> None:
    """MNE takes the length from the size of the data, and drops the markers that lie beyond."""
    stated = re.search(rb"(?m)^DataPoints=(\d+)", file.content)
    marks = b"".join(it.read_bytes() for it in file.companions if it.suffix.lower() == ".vmrk")
    places = re.findall(rb"(?m)^Mk\d+=[^,]*,[^,]*,(\d+)", marks) + ((stated and [stated[1]]) or [])
    if (last := max(map(int, places), default=0)) > raw.n_times + 1:
        raise ValueError(f"it has {raw.n_times:,} samples, but speaks of sample {last:,}")


def _epochs(epochs: Any, kind: str, options: ReadOptions) -> Contents:
    def recording(at: int, series: Series) -> Recording:
        if kind == "EEGLAB":
            values = round_to_digits(series.values * 1e6, 12)
            series = replace(series, values=values, units=("µV",) * len(values))
        series = series.pick(chosen_channels(list(series.channels), options))
        return Recording(at, series, in_channel(series.channels))

    cases = mne_objects.epochs_series(epochs)
    size = f"{counted(len(cases), 'epoch')} of {counted(len(cases[0].channels), 'channel')}"
    notes = [f"{kind}, {size} at {cases[0].rate:g} Hz"]
    return Contents(notes, [recording(*it) for it in enumerate(cases)], are_segments=True)
