"""Weka's ARFF: cases of one channel or, in a relational attribute, several; or a dated table."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.tables.layouts import table_contents
from tsvista.io.tables.wide import numbered_alike
from tsvista.io.text.directives import case_on_line, cases_contents, chosen_cells, numbers, sections
from tsvista.io.text.rows import Row, gathered
from tsvista.io.unpacking import File
from tsvista.series.cells.table import Table
from tsvista.series.tables.names import is_named
from tsvista.series.tables.recordings import Recording

_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\w*)\s*({_QUOTED}|[^\s%]*)")
_CELL = re.compile(rf"\s*({_QUOTED}|[^,%]*)\s*(,|%.*|$)")
_NUMERIC = ("numeric", "real", "integer")
# Java's letters for the fields of a date, longest first.
_DATE_FIELDS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM?": "%m", "dd?": "%d"}
_DATE_FIELDS |= {"HH?": "%H", "hh?": "%I", "mm?": "%M", "ss?": "%S", "S+": "%f", "a": "%p"}
_DATE_FIELDS |= {"EEEE": "%A", "E+": "%a", "[XZ]+": "%z", "z+": "%Z"}


def read(file: File, options: ReadOptions) -> Contents:
    header, lines = sections(file.text)
    names, kinds, forms = _attributes(header)
    rows = (Row(line, _cells(text, line, len(names))) for line, text in lines)
    if options.rows == "time" or (options.rows is None and "date" in kinds):
        columns = gathered(rows, len(names))
        for at in (at for at, kind in enumerate(kinds) if kind == "date" and forms[at]):
            columns[at] = _dates(columns[at], forms[at], names[at])
        return table_contents(
            Table(names, columns, lambda row: f"line {lines[row][0]}"), file, options
        )

    numeric = [at for at, kind in enumerate(kinds) if kind in _NUMERIC]
    steps = [at for at, kind in enumerate(kinds) if kind == "relational"][:1] or (
        numbered_alike(names, numeric)
        or [at for at in numeric if not is_named(names[at], "label", "case key", "key")]
    )
    if not steps:
        raise ValueError("it declares no numeric @attribute")
    label_at = Table(names, [], str).find_one(options.label, "label")
    if label_at is None and steps[-1] < len(names) - 1:
        label_at = len(names) - 1

    def recordings() -> Iterator[Recording]:
        for number, (line, cells) in enumerate(rows):
            label: Any = None if label_at is None or cells[label_at] == "?" else cells[label_at]
            if label is not None and label_at in numeric:
                label = float(numbers([label], line, options)[0])
            channels = [[cells[at] for at in steps]]
            if kinds[steps[0]] == "relational":
                channels = [channel.split(",") for channel in cells[steps[0]].split("\n")]
            chosen = chosen_cells(channels, line, options)
            yield case_on_line(str(number), chosen, line, options, label=label, is_padded=True)

    return cases_contents(len(lines), recordings(), are_named=False)


def _attributes(header: list[str]) -> tuple[list[str], ...]:
    """The name, the type and any form of date, of those outside a relational attribute."""
    attributes, is_inside = [], False
    for directive in header:
        if (match := _ATTRIBUTE.match(directive)) and not is_inside:
            attributes.append((_unquoted(match[1]), match[2].lower(), _unquoted(match[3])))
            is_inside = match[2].lower() == "relational"
        is_inside &= not directive.lower().startswith("@end")
    if not attributes:
        raise ValueError("it declares no @attribute")
    return tuple(map(list, zip(*attributes, strict=True)))


def _cells(text: str, line: int, width: int) -> list[str]:
    if text[0] == "{":
        raise ValueError(f"line {line} is sparse ARFF, which is not supported")
    cells = []
    for match in _CELL.finditer(text):
        cells.append(_unquoted(match[1].strip()))
        if match[2] != ",":
            break
    if len(cells) != width:
        raise ValueError(f"line {line} has {len(cells)} cells, but there are {width} attributes")
    return cells


def _unquoted(cell: str) -> str:
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return cell
    return re.sub(
        r"\\(.)", lambda it: {"n": "\n", "t": "\t", "r": "\r"}.get(it[1], it[1]), cell[1:-1]
    )


def _dates(cells: Any, form: str, name: str) -> Any:
    fields = "|".join(f"({letters})" for letters in _DATE_FIELDS)
    codes = list(_DATE_FIELDS.values())
    pattern = re.sub(
        f"{fields}|'([^']*)'", lambda it: [*codes, it[0][1:-1]][(it.lastindex or 0) - 1], form
    )
    texts = cells.to_pandas().replace("?", None)
    try:
        return pa.array(pd.to_datetime(texts, format=pattern, utc="%z" in pattern.lower()))
    except ValueError as error:
        reason = str(error).partition(". You")[0]
        raise ValueError(f"{name!r} is declared as dates like {form!r}, but {reason}") from None
