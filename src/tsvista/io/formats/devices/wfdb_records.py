"""PhysioNet's WFDB records: a header, and the files of signals that it names."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista.io.contents import Contents
from tsvista.io.formats.devices.contents import device_contents
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import File, extra, refusing_damage
from tsvista.series.devices.annotations import Annotation
from tsvista.series.devices.device import Device, Signal, signals_of


def read(file: File, options: ReadOptions) -> Contents:
    wfdb, path = extra("wfdb", "wfdb"), file.with_companions()
    with refusing_damage("a WFDB record"):
        count = wfdb.read_header(path).n_frames
    with refusing_damage("a WFDB record, since its signals are damaged or cut short"):
        last = {"start": count - 1, "stop": count} if count else {}
        record = wfdb.read_record(path, layout="expanded", **last)
    count, sizes = count or record.signals.n_frames, record.signals.samples_per_frame
    described = [
        (it.name, it.units, record.metadata.fs * size, count * size)
        for it, size in zip(record.metadata.signals, sizes, strict=True)
    ]

    def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
        size, channels = sizes[signals[0].number], [it.number for it in signals]
        frames = {"start": start // size, "stop": -(-stop // size)} if last else {}
        with refusing_damage("a WFDB record"):
            found = wfdb.read_record(path, layout="expanded", channels=channels, **frames)
        return np.array(found.signals.values)[:, start % size if last else start :][
            :, : stop - start
        ]

    return device_contents("WFDB", Device(signals_of(described), load), options)


def marks_in(path: Path) -> list[Annotation]:
    """Beats by their symbols, and changes of rhythm as "(AFIB" and the like."""
    wfdb = extra("wfdb", "wfdb")
    with refusing_damage("WFDB annotations"):
        found = wfdb.read_annotations(path.absolute())
        times = (found.sample / found.fs).tolist()
    notes = [note.strip("\0 ") for note in found.aux_note]
    marks = zip(times, found.symbol, notes, strict=True)
    return [Annotation(time, time, note if it == "+" and note else it) for time, it, note in marks]
