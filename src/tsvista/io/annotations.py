"""Finding and reading the annotations of a recording."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from tsvista._runtime.wording import listed, spelled
from tsvista.io.companions import annotations_beside, names_annotations
from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source, files_of, without_suffix
from tsvista.io.unpacking import File
from tsvista.series.cells.dates import kind_of_times, times_in
from tsvista.series.cells.numbers import check_numbers, numbers_in
from tsvista.series.cells.table import Table
from tsvista.series.devices.annotations import Annotation
from tsvista.series.tables.names import hints, seconds_in_unit

_COLUMNS = [
    ("start", r"(start|onset|begin|from)(time)?( .*)?"),
    ("end", r"(end|stop|finish|offset|to|until)(time)?( .*)?"),
    ("duration", r"(dur|duration|length)( .*)?"),
    ("label", r"description|trial type|(sleep )?stage|annotation|class|event|activity|state"),
    ("label", r"label"),
    ("whose", r"id|(subject|participant|patient|recording|record|case|file) ?(id|name)?"),
    ("recording", r"recording|case|record|file ?(name)?"),
]
"""A later line goes before an earlier one of the same role."""
_DAY = 86_400


def all_files_of(source: Source, options: ReadOptions) -> list[str]:
    """Every file that reading a source with these options will open."""
    if isinstance(options.annotations, str):
        return [*files_of(source), options.annotations]
    beside = annotations_beside(Path(source.path)) if options.annotations else []
    return [*files_of(source), *map(str, beside)]


def without_annotations(sources: Sequence[Source], options: ReadOptions) -> list[Source]:
    """A table of annotations that lies among the recordings is none of them."""
    if isinstance(options.annotations, str):
        tables = {Path(options.annotations)}
    elif options.annotations:
        if packed := [it for it in sources if it.member and names_annotations(it.member)]:
            raise ValueError(f"{packed[0].title}: annotations cannot be read from a zip; unpack it")
        tables = {table for it in sources for table in annotations_beside(Path(it.path))}
    else:
        return list(sources)
    tables = {it.resolve() for it in tables}
    return [it for it in sources if Path(it.path).resolve() not in tables] or list(sources)


def _annotation_file(source: Source, options: ReadOptions) -> Path | None:
    """The file that is to label a recording, unless that has annotations of its own."""
    if not isinstance(options.annotations, bool):
        return Path(options.annotations)
    beside = annotations_beside(Path(source.path)) if options.annotations else []
    if len(beside) > 1:
        ways = " or ".join(spelled(annotations=str(it)) for it in sorted(beside))
        raise ValueError(f"several files of annotations are named after it; pass {ways}")
    return beside[0] if beside and source.member is None else None


def annotations_for(contents: Contents, source: Source, options: ReadOptions) -> list[Annotation]:
    """Those in the file that is named or lies beside the recording, or else its own."""
    path = _annotation_file(source, options)
    if path is None:
        return contents.annotations() if contents.annotations else []
    try:
        return _read(path, contents, source, options)
    except (ValueError, OSError) as error:
        raise ValueError(f"its annotations, {path.name}: {error}") from None


def labelling(annotations: list[Annotation]) -> list[Annotation]:
    """Among WFDB's marks, changes of rhythm label stretches of time, and single beats do not."""
    if not annotations:
        raise ValueError(
            "it has no annotations, and none lie beside it; name a table of start, end and label "
            "with annotations="
        )
    rhythms = [it for it in annotations if it.start == it.end and re.fullmatch(r"\(\w+", it.label)]
    return [it._replace(label=it.label[1:]) for it in rhythms] or annotations


def _read(path: Path, contents: Contents, source: Source, options: ReadOptions) -> list[Annotation]:
    from tsvista.io.formats.devices import edf, wfdb_records
    from tsvista.io.formats.registry import is_edf
    from tsvista.io.text.delimited import text_table

    file = File(str(path))
    if is_edf(file):
        records, lag = edf.Records(file), 0.0
        if contents.clock is not None:  # dates are often made up, to hide who it was
            own, other = (
                datetime.combine(date.min, it()) for it in (contents.clock, records.clock)
            )
            lag = ((other - own).total_seconds() + _DAY / 2) % _DAY - _DAY / 2
        return [Annotation(it.start + lag, it.end + lag, it.label) for it in records.annotations()]
    if file.suffix == ".atr" or (path.with_suffix(".hea").exists() and b"\0" in file.head):
        return wfdb_records.marks_in(path)
    with text_table(file.text, ReadOptions(date_order=options.date_order)) as table:
        return _of_table(table, source, options)


def _of_table(table: Table, source: Source, options: ReadOptions) -> list[Annotation]:
    found = _roles(table, ReadOptions(date_order=options.date_order))
    starts = ends = _times(table, found["start"], options)
    if "end" in found:
        ends = _times(table, found["end"], options)
    elif "duration" in found:
        lengths = _times(table, found["duration"], options).fillna(0)
        ends = starts + (pd.to_timedelta(lengths, "s") if starts.dtype.kind == "M" else lengths)
    if starts.dtype.kind != ends.dtype.kind or not (is_sound := starts <= ends).all():
        row = 0 if starts.dtype.kind != ends.dtype.kind else int(is_sound.argmin())
        raise ValueError(f"{table.place(row)} lacks a time, or ends before it starts")
    rows: Sequence[int] = range(table.length)
    is_shared = isinstance(options.annotations, str)
    if (whose := found.get("recording", found.get("whose") if is_shared else None)) is not None:
        names = {source.name, source.name.rpartition("/")[2]}
        rows = [row for row in rows if without_suffix(table.cell(whose, row)) in names]
        if not rows:
            raise ValueError(
                f"no row of column {table.title(whose)} is {min(names, key=len)!r}; add its rows "
                "or, if that column names no recordings, remove it"
            )
    labels = {row: table.cell(found["label"], row) for row in rows}
    return [
        Annotation(starts[row], ends[row], label)
        for row, label in labels.items()
        if label not in ("", "n/a")
    ]


def _roles(table: Table, options: ReadOptions) -> dict[str, int]:
    words = [hints(name).words for name in table.names]
    found = {
        role: at
        for role, pattern in _COLUMNS
        for at in reversed(range(len(words)))
        if re.fullmatch(pattern, words[at])
    }
    if not any(words) and len(words) == 3:
        found = {"start": 0, "end": 1, "label": 2}
    spare = sorted(set(range(len(words))) - set(found.values()))
    if len(spare) == 1 and "label" not in found:
        found["label"] = spare.pop()
    if not {"start", "label"} <= found.keys():
        raise ValueError(
            f"it needs the columns start, end (or duration) and label, not {listed(table.names)}"
        )
    if not found.keys() & {"end", "duration"}:
        for at in spare:
            if at in numbers_in(table, [at], options)[0] or kind_of_times(
                table.columns[at], options
            ):
                raise ValueError(
                    f"it has no column end or duration; if {table.title(at)} is one, name it so, "
                    "and if not, remove it"
                )
    return found


def _times(table: Table, position: int, options: ReadOptions) -> Any:
    """As dates, or in seconds."""
    if re.search(r"(?i)sample|frame", table.names[position]):
        raise ValueError(
            f"column {table.title(position)} counts samples; name it start, end or duration, and "
            "give seconds if the recording has a rate"
        )
    if table.length and re.fullmatch(r"\d+:\d\d", cell := table.cell(position, table.length - 1)):
        raise ValueError(f"{cell!r} could be hours or minutes; write times as 01:20:00 or 00:01:20")
    plain = ReadOptions(date_order=options.date_order)
    if kind_of_times(table.columns[position], plain):
        values, zone, _ = times_in(table, position, plain)
        times = pd.Index(values)
        if values.dtype.kind == "m":
            return times.total_seconds()  # type: ignore[attr-defined]
        return times.tz_localize("UTC") if zone else times  # type: ignore[attr-defined]
    numbers = numbers_in(table, [position], plain)[0].get(position)
    if numbers is None:
        raise ValueError(f"column {table.title(position)} holds no times")
    check_numbers(table, position, numbers)
    return pd.Index(numbers.values * (seconds_in_unit(table.names[position]) or 1.0))
