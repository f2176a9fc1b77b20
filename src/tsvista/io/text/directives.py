"""What the archives' text formats share: directives, then `@data`, then a case on each line."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import counted, spelled
from tsvista.io.contents import Contents, array_recording, in_channel
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import lines_of
from tsvista.series.cells.shapes import is_gap
from tsvista.series.cells.table import chosen_channels
from tsvista.series.series import default_names
from tsvista.series.tables.recordings import Recording


def sections(text: bytes) -> tuple[list[str], list[tuple[int, str]]]:
    """The directives, and the numbered lines of data."""
    numbered = ((number, line.strip()) for number, line in enumerate(lines_of(text), 1))
    lines = [(number, line) for number, line in numbered if line and line[0] not in "#%"]
    is_start = (line.partition("%")[0].strip().lower() == "@data" for _, line in lines)
    start = next((at for at, found in enumerate(is_start) if found), None)
    if start is None or start + 1 == len(lines):
        raise ValueError("it has no rows after a line that says @data")
    return [line for _, line in lines[:start]], lines[start + 1 :]


def chosen_cells(
    channels: list[list[Any]], line: int, options: ReadOptions
) -> dict[str, list[Any]]:
    """The chosen channels by name. Only they need be equally long."""
    names = default_names(len(channels))
    kept = {names[at]: channels[at] for at in chosen_channels(list(names), options)}
    lengths = list(map(len, kept.values()))
    if len(set(lengths)) > 1 or not lengths[0]:
        alike = [name for name, cells in kept.items() if len(cells) == max(lengths)]
        raise ValueError(
            f"the channels on line {line} have from {min(lengths)} to {max(lengths)} steps; "
            f"choose some that are equally long, such as {spelled(columns=alike)}"
        )
    return kept


def case_on_line(
    key: str, cells: dict[str, list[str]], line: int, options: ReadOptions, **known: Any
) -> Recording:
    """A recording from each channel's cells, without the gaps that pad a short case out."""
    values = numbers([cell for row in cells.values() for cell in row], line, options)
    values, names = values.reshape(len(cells), -1), tuple(cells)
    values = without_padding(values) if known.pop("is_padded", False) else values
    place = in_channel(names, f"line {line}, ")
    return array_recording(key, values, options, place, channels=names, **known)


def without_padding(values: Floats) -> Floats:
    """The archives fill a short case up with gaps, in all channels."""
    known = np.flatnonzero(~np.isnan(values).all(axis=0))
    return values[:, : known[-1] + 1] if len(known) else values


def cases_contents(count: int, recordings: Iterator[Recording], are_named: bool) -> Contents:
    """The contents of a file whose cases must all have as many channels as the first."""
    first = next(recordings)
    channels = len(first.series.channels)

    def alike() -> Iterator[Recording]:
        yield first
        for recording in recordings:
            if len(recording.series.channels) != channels:
                raise ValueError(
                    f"case {recording.key} has {len(recording.series.channels)} channel(s), "
                    f"but the first has {channels}"
                )
            yield recording

    size = f"{counted(count, 'case')}, {counted(channels, 'channel')}"
    return Contents([size], alike(), are_named)


def numbers(cells: list[str], line: int, options: ReadOptions) -> Floats:
    """The cells of one line as floats."""
    try:
        return pa.array(cells, pa.string()).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        trimmed = map(str.strip, cells)
        known = [None if is_gap(cell) or cell in options.na else cell for cell in trimmed]
    try:
        return pa.array(known, pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid as error:
        raise ValueError(f"line {line} has a value that is no number: {error!s:.100}") from None
