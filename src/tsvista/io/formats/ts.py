"""The .ts files of sktime and aeon: channels separated by colons, with the label after the last."""

import re
from collections.abc import Iterator
from typing import Any

from tsvista._runtime.wording import counted
from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.tables.wide import in_time_order
from tsvista.io.text.directives import case_on_line, cases_contents, chosen_cells, numbers, sections
from tsvista.io.unpacking import File
from tsvista.series.tables.recordings import Recording

_STAMPED_VALUE = re.compile(r"\(([^(),]*),([^(),]*)\)")


def read(file: File, options: ReadOptions) -> Contents:
    header, lines = sections(file.text)
    settings = {words[0]: words[1:] for words in (line.lower().split() for line in header)}
    flags = {name for name, words in settings.items() if words[:1] == ["true"]}
    declared = set(settings["@classlabel"][1:]) if "@classlabel" in flags else set()
    stated = "".join(settings.get("@serieslength", [])[:1]) if "@equallength" in flags else ""

    def split_label(text: str, line: int) -> tuple[str, Any]:
        if not flags & {"@classlabel", "@targetlabel"}:
            return text.rstrip(": "), None
        text, _, label = (part.strip() for part in text.rpartition(":"))
        is_declared = not declared or set(label.lower().split()) <= declared
        if not (text and label and is_declared) or "," in label:
            raise ValueError(f"line {line} ends in {label[:30]!r}, not in a declared label")
        return text, float(numbers([label], line, options)[0]) if "@targetlabel" in flags else label

    def recordings() -> Iterator[Recording]:
        for number, (line, whole) in enumerate(lines):
            (text, label), index = split_label(whole, line), None
            if "@timestamps" in flags:
                cells, index = _stamped_cells(text, line, options)
            else:
                cells = chosen_cells([it.split(",") for it in text.split(":")], line, options)
            length = len(next(iter(cells.values())))
            if stated.isdecimal() and int(stated) != length and not options.columns:
                raise ValueError(
                    f"line {line} has {counted(length, 'step')}, but @seriesLength is {stated}"
                )
            known = {"label": label, "index": index, "is_timed": index is not None}
            yield case_on_line(str(number), cells, line, options, **known)

    return cases_contents(len(lines), recordings(), are_named=False)


def _stamped_cells(text: str, line: int, options: ReadOptions) -> tuple[dict[str, list[str]], Any]:
    """The values of `(time, value)` pairs in time order, and the times."""
    channels = re.split(r"(?<=\))\s*:", text)
    if any(_STAMPED_VALUE.sub("", channel).strip(", \t") for channel in channels):
        raise ValueError(f"line {line} has something other than (time, value) pairs")
    cells, indexes = {}, []
    pairs = chosen_cells(list(map(_STAMPED_VALUE.findall, channels)), line, options)
    for name, stamped in pairs.items():
        order, index = in_time_order([time for time, _ in stamped], f"line {line}", options)
        cells[name] = [stamped[at][1] for at in order]
        indexes.append(index)
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(f"the channels on line {line} are not measured at the same times")
    return cells, indexes[0]
