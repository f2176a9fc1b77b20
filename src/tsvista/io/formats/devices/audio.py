"""WAV by SciPy, and FLAC by soundfile. Whole numbers stay whole, and 24 bits are the top of 32."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista.io.contents import Contents
from tsvista.io.formats.devices.contents import device_contents
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import File, extra, refusing_damage
from tsvista.series.devices.device import Device, signals_of
from tsvista.series.values.numbers import to_floats

Sound = tuple[float, int, Callable[[int, int], Array]]
"""The rate, the length, and what gives the (time, channels) from one step up to another."""


def read(file: File, options: ReadOptions) -> Contents:
    kind = "FLAC" if file.head.startswith(b"fLaC") else "WAV"
    rate, length, frames = _flac(file) if kind == "FLAC" else _wav(file)

    def load(signals: Any, start: int, stop: int) -> Any:
        with refusing_damage(f"{kind}, since it is damaged or cut short"):
            some = frames(start, stop).reshape(stop - start, -1)
        return to_floats(some.T[[it.number for it in signals]], "it")[0]

    if not length:
        raise ValueError("it has a header, but no data")
    with refusing_damage(f"{kind}, since it is damaged or cut short"):
        count = frames(length - 1, length).size
    return device_contents(
        kind, Device(signals_of([("", "", rate, length)] * count), load), options
    )


def _wav(file: File) -> Sound:
    from scipy.io import wavfile

    stated = int.from_bytes(file.head[4:8], "big" if file.head.startswith(b"RIFX") else "little")
    if file.size + 8 < stated < 2**31 - 2**16:  # one that was piped out states the greatest size
        raise ValueError(f"it is cut short: it has {file.size:,} of {stated + 8:,} bytes")
    if file.is_large:
        with suppress(ValueError):  # 24 bits cannot be mapped
            rate, mapped = wavfile.read(file.path, mmap=True)
            # Mapping the file anew for each stretch lets go of the pages that have been read.
            return rate, len(mapped), lambda a, b: np.array(wavfile.read(file.path, True)[1][a:b])
    with refusing_damage("WAV"):
        rate, values = wavfile.read(io.BytesIO(file.content))
    return rate, len(values), lambda start, stop: values[start:stop]


def _flac(file: File) -> Sound:
    soundfile = extra("soundfile", "flac")

    def source() -> Any:
        return file.path if file.is_large else io.BytesIO(file.content)

    with refusing_damage("FLAC"):
        info = soundfile.info(source())
    kind = "int32" if info.subtype == "PCM_24" else "int16"
    return (
        info.samplerate,
        info.frames,
        lambda start, stop: soundfile.read(source(), start=start, stop=stop, dtype=kind)[0],
    )
