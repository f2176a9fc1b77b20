"""EDF, EDF+ and BDF, by edfio.

A file is a header and then records of one size. edfio is handed the header with a few records at
a time, since it would load all of a BDF file, and keep every page that it has mapped of an EDF.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import time
from typing import Any

import edfio
import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.io.contents import Contents
from tsvista.io.formats.devices.contents import device_contents
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import File, refusing_damage
from tsvista.series.devices.annotations import Annotation
from tsvista.series.devices.device import Device, Signal, signals_of

_BYTES_AT_ONCE = 2**23


def read(file: File, options: ReadOptions) -> Contents:
    records = Records(file)
    if not records.count:
        raise ValueError("it has a header, but no data")
    with refusing_damage(records.kind):
        first = records.between(0, 1)
        sizes = [it.samples_per_data_record for it in first.signals]
        described = [
            (it.label, it.physical_dimension, it.sampling_frequency, size * records.count)
            for it, size in zip(first.signals, sizes, strict=True)
        ]
        breaks = records.breaks(first.data_record_duration) if first.reserved[3:5] == "+D" else []

    def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
        size, values = sizes[signals[0].number], np.empty((len(signals), stop - start))
        for run in records.runs(start // size, -(-stop // size)):
            found, offset = records.between(run.start, run.stop).signals, run.start * size
            low, high = max(start, offset), min(stop, run.stop * size)
            for row, it in zip(values, signals, strict=True):
                row[low - start : high - start] = found[it.number].data[
                    low - offset : high - offset
                ]
        return values

    device = Device(signals_of(described), load)
    contents = device_contents(records.kind, device, options, records.annotations, breaks)
    return contents._replace(clock=records.clock)


class Records:
    """Where the records of a file lie. The offsets are those of the format's specification."""

    def __init__(self, file: File) -> None:
        self._file, self._width = file, 3 if file.head.startswith(b"\xff") else 2
        self.kind = "BDF" if self._width == 3 else "EDF"
        with refusing_damage(f"{self.kind}, since its header is damaged or cut short"):
            promised, count = int(file.head[236:244]), int(file.head[252:256])
            self._header = file.part(0, 256 * (count + 1))
            fields = range(256 + 216 * count, 256 + 224 * count, 8)
            self._ends = np.cumsum([0, *(int(self._header[at : at + 8]) for at in fields)])
            self._size = int(self._ends[-1]) * self._width
            held = max(file.size - len(self._header), 0) // self._size
        if held < promised:
            raise ValueError(
                f"it is cut short: its header promises {promised:,} records, and it holds {held:,}"
            )
        self.count = promised if promised > 0 else held  # a recorder that died has left -1
        labels = [self._header[256 + 16 * at :][:15] for at in range(count)]
        self._notes = [at for at, it in enumerate(labels) if it.endswith(b"DF Annotations")]

    def runs(self, start: int, stop: int) -> Iterator[range]:
        size = max(1, _BYTES_AT_ONCE // self._size)
        return (range(at, min(at + size, stop)) for at in range(start, stop, size))

    def between(self, start: int, stop: int) -> Any:
        header = self._header[:236] + f"{stop - start:<8}".encode() + self._header[244:]
        reader = edfio.read_bdf if self.kind == "BDF" else edfio.read_edf
        return reader(header + self._bytes(start, stop), header_encoding="latin-1")

    def clock(self) -> time:
        """When the recording began."""
        with refusing_damage(self.kind):
            return self.between(0, 1).starttime

    def annotations(self) -> list[Annotation]:
        found = []
        with refusing_damage(f"{self.kind}+ with annotations"):
            for run in self.runs(0, self.count if self._notes else 0):
                # edfio counts from the first record that it is given.
                offset = (
                    self._onsets(range(run.start, run.start + 1))[0] - self._onsets(range(1))[0]
                )
                for onset, duration, text in self.between(run.start, run.stop).annotations:
                    start = round(onset + offset, 9)
                    found.append(Annotation(start, start + (duration or 0), text))
        return found

    def breaks(self, duration: float) -> list[tuple[float, float]]:
        onsets = np.concatenate([self._onsets(run) for run in self.runs(0, self.count)])
        places = np.flatnonzero(abs(np.diff(onsets) - duration) > 1e-4) + 1
        return [(at * duration, float(onsets[at] - onsets[0])) for at in places.tolist()]

    def _onsets(self, run: range) -> list[float]:
        """Each record's first annotation is the time at which it begins."""
        content, stamp = self._bytes(run.start, run.stop), re.compile(rb"[-+][\d.]+")
        starts = range(int(self._ends[self._notes[0]]) * self._width, len(content), self._size)
        return [float(stamp.match(content, at)[0]) for at in starts]  # type: ignore[index]

    def _bytes(self, start: int, stop: int) -> bytes:
        return self._file.part(len(self._header) + start * self._size, (stop - start) * self._size)
