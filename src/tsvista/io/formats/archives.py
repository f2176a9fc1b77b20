"""The .ts and .arff files of the UEA and UCR archives, which hold a case on each line."""

import csv
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import counted
from tsvista.io.contents import Contents, Recording, Table
from tsvista.io.formats.numpy_files import array_recording
from tsvista.io.options import ReadOptions
from tsvista.io.shapes import is_gap
from tsvista.io.text.rows import Row, gathered
from tsvista.io.unpacking import lines_of

_FIRST_DIRECTIVE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|[#%][^\n]*+)*+"
    rb"@(relation|problemname|timestamps|univariate|classlabel)\b",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|\S+)\s*(.*)""", re.IGNORECASE)
_STAMPED_VALUE = re.compile(r"\(([^(),]*),([^(),]*)\)")
_NUMERIC = ("numeric", "real", "integer")

Lines = list[tuple[int, str]]


def archive_kind(text: bytes) -> str | None:
    """Whether the text is "ts" or "arff", going by its first directive."""
    match = _FIRST_DIRECTIVE.match(text)
    return None if match is None else "arff" if match[1].lower() == b"relation" else "ts"


def ts_contents(content: bytes, options: ReadOptions) -> Contents:
    """Read channels separated by colons, with the label after the last."""
    header, lines = _sections(content)
    settings = {words[0]: words[1:] for words in (line.lower().split() for line in header)}

    def is_set(name: str) -> bool:
        return settings.get(name, [])[:1] == ["true"]

    has_label = is_set("@classlabel") or is_set("@targetlabel")
    classes = set(settings["@classlabel"][1:]) if is_set("@classlabel") else set()

    def recordings() -> Iterator[Recording]:
        for number, (line, text) in enumerate(lines):
            label: Any = None
            if has_label:
                text, _, label = (part.strip() for part in text.rpartition(":"))
                if (
                    not text
                    or not label
                    or "," in label
                    or (classes and label.lower() not in classes)
                ):
                    raise ValueError(f"line {line} ends in {label[:30]!r}, not in a declared label")
                if is_set("@targetlabel"):
                    label = float(_numbers([label], line, options)[0])
            if is_set("@timestamps"):
                channels = _stamped_channels(text, line)
            else:
                channels = [channel.split(",") for channel in text.split(":")]
            values = _channels(channels, line, options)
            stated = settings.get("@serieslength", [""])[:1] if is_set("@equallength") else []
            if stated and stated[0].isdecimal() and int(stated[0]) != values.shape[1]:
                raise ValueError(
                    f"line {line} has {counted(values.shape[1], 'step')}, "
                    f"but @seriesLength is {stated[0]}"
                )
            yield array_recording(str(number), label, values, options, f"line {line}, ")

    return _contents(len(lines), recordings())


def arff_contents(content: bytes, options: ReadOptions) -> Contents | Table:
    """Read cases, of one channel or (in a relational attribute) several, or a dated table."""
    header, lines = _sections(content)
    attributes, is_inside = [], False
    for directive in header:
        if (match := _ATTRIBUTE.match(directive)) and not is_inside:
            attributes.append((match[1].strip("'\""), match[2].lower()))
            is_inside = match[2].lower().startswith("relational")
        is_inside &= not directive.lower().startswith("@end")
    if not attributes:
        raise ValueError("it declares no @attribute")
    names, kinds = map(list, zip(*attributes, strict=True))
    rows = (Row(line, _arff_cells(text, line, len(names))) for line, text in lines)
    if options.rows == "time" or (options.rows is None and any(k[:4] == "date" for k in kinds)):
        return Table(names, gathered(rows, len(names)), lambda row: f"line {lines[row][0]}")

    is_target = names[-1].lower() in ("target", "class", "label")
    has_label = len(names) > 1 and (is_target or not kinds[-1].startswith(_NUMERIC))
    relational = [at for at, kind in enumerate(kinds) if kind.startswith("relational")]
    numeric = [
        at for at, it in enumerate(kinds[: len(kinds) - has_label]) if it.startswith(_NUMERIC)
    ]
    if not relational and not numeric:
        raise ValueError("it declares no numeric @attribute")

    def recordings() -> Iterator[Recording]:
        for number, (line, cells) in enumerate(rows):
            label: Any = cells[-1] if has_label and cells[-1] != "?" else None
            if label is not None and kinds[-1].startswith(_NUMERIC):
                label = float(_numbers([label], line, options)[0])
            if relational:
                channels = [channel.split(",") for channel in cells[relational[0]].split("\\n")]
            else:
                channels = [[cells[at] for at in numeric]]
            values = without_padding(_channels(channels, line, options))
            yield array_recording(str(number), label, values, options, f"line {line}, ")

    return _contents(len(lines), recordings())


def without_padding(values: Floats) -> Floats:
    """The archives fill a short case up with gaps, in all channels."""
    known = np.flatnonzero(~np.isnan(values).all(axis=0))
    return values[:, : known[-1] + 1] if len(known) else values


def _contents(count: int, recordings: Iterator[Recording]) -> Contents:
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

    return Contents([f"{counted(count, 'case')}, {counted(channels, 'channel')}"], alike())


def _sections(content: bytes) -> tuple[list[str], Lines]:
    """The directives, and the numbered lines of data."""
    numbered = ((number, line.strip()) for number, line in enumerate(lines_of(content), 1))
    lines = [(number, line) for number, line in numbered if line and line[0] not in "#%"]
    start = next((at for at, (_, line) in enumerate(lines) if line.lower() == "@data"), None)
    if start is None or start + 1 == len(lines):
        raise ValueError("it has no rows after a line that says @data")
    return [line for _, line in lines[:start]], lines[start + 1 :]


def _arff_cells(text: str, line: int, width: int) -> list[str]:
    if text[0] == "{":
        raise ValueError(f"line {line} is sparse ARFF, which is not supported")
    cells = []
    if text[0] in "'\"":  # a relational attribute may be longer than `csv` allows a cell to be
        first, _, text = text[1:].partition(text[0])
        cells, text = [first], text.strip().removeprefix(",")
    try:
        quote = '"' if '"' in text and "'" not in text.partition('"')[0] else "'"
        others = next(csv.reader([text], quotechar=quote, skipinitialspace=True), [])
    except csv.Error as error:
        raise ValueError(f"line {line} cannot be split into cells: {error}") from None
    cells += [cell.strip() for cell in others]
    if len(cells) != width:
        raise ValueError(f"line {line} has {len(cells)} cells, but there are {width} attributes")
    return cells


def _stamped_channels(text: str, line: int) -> list[list[str]]:
    """The values of `(time, value)` pairs in time order. Times are numbers or ISO dates."""
    channels, all_times = [], []
    for channel in re.split(r"(?<=\))\s*:", text):
        if _STAMPED_VALUE.sub("", channel).strip(", \t"):
            raise ValueError(f"line {line} has something other than (time, value) pairs")
        pairs: list[tuple[Any, str]] = _STAMPED_VALUE.findall(channel)
        try:
            pairs = [(float(time), value) for time, value in pairs]
        except ValueError:
            pairs = [(time.strip(), value) for time, value in pairs]
        pairs.sort(key=lambda pair: pair[0])
        all_times.append([time for time, _ in pairs])
        channels.append([value for _, value in pairs])
    if any(times != all_times[0] for times in all_times):
        raise ValueError(f"the channels on line {line} are not measured at the same times")
    return channels


def _channels(channels: list[list[str]], line: int, options: ReadOptions) -> Floats:
    if len(lengths := sorted(set(map(len, channels)))) > 1 or not lengths[0]:
        raise ValueError(
            f"the channels on line {line} have from {lengths[0]} to {lengths[-1]} steps"
        )
    cells = [cell for channel in channels for cell in channel]
    return _numbers(cells, line, options).reshape(len(channels), -1)


def _numbers(cells: list[str], line: int, options: ReadOptions) -> Floats:
    try:
        return pa.array(cells, pa.string()).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        trimmed = map(str.strip, cells)
        known = [None if is_gap(cell) or cell in options.na else cell for cell in trimmed]
    try:
        return pc.cast(pa.array(known, pa.string()), pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid as error:
        raise ValueError(f"line {line} has a value that is no number: {error!s:.100}") from None
