"""Delimited and aligned text to a table.

Arrow splits a regular body at full speed. Anything irregular (comments, short rows, line ends
inside quotes) goes through `csv`, which also finds the line of a cell when a message needs it.
"""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count, islice, takewhile

import pyarrow as pa

from tsvista.io.options import ReadOptions
from tsvista.io.text.dialects import (
    NO_SEPARATOR,
    SPACE,
    declares_separator,
    has_spaces_in_cells,
    separator_of,
    typical_lines,
)
from tsvista.io.text.footers import footer_size, refusing_a_second_table
from tsvista.io.text.headers import Layout, find_layout
from tsvista.io.text.regular import SMALL_BYTES, regular_columns
from tsvista.io.text.rows import Row, body_rows, gathered, without_empty_rows
from tsvista.io.unpacking import lines_of
from tsvista.series.cells.numbers import likely_type
from tsvista.series.cells.table import Table

_GAPS_BETWEEN_NAMES = (r"\s{2,}", r"\s++(?![(\[])")


@contextmanager
def text_table(text: bytes, options: ReadOptions) -> Iterator[Table]:
    """Split UTF-8 text into columns. A refusal of those may be turned into a better one."""
    text, numbers = _chosen_lines(text, options)
    lines = typical_lines(text)
    if not lines:
        raise ValueError("it has no rows of numbers")
    separator = separator_of(text, lines, options)
    if separator == SPACE and has_spaces_in_cells(lines):
        text = re.sub(rb"(?m)(?<=\S) {2,}+(?=\S)", b"\t", text)
        lines, separator = typical_lines(text), "\t"
    typical = [_cells(line, separator) for line in lines]
    layout = find_layout(
        (Row(numbers(line), cells) for line, cells in _head_rows(text, separator, typical)),
        typical,
        options,
    )._replace(is_aligned=separator == SPACE)
    width = len(layout.names)
    if separator == SPACE and width > max(map(len, typical)):
        raise ValueError(
            f"it has {width} names but {len(typical[-1])} columns; "
            "give the line of names with header= (0 for none)"
        )
    start = len(BOM_UTF8) * text.startswith(BOM_UTF8)
    for _ in takewhile(lambda line: numbers(line) < layout.first_line, count(1)):
        start = text.index(b"\n", start) + 1
    end, footer_notes = _end_of_body(text, start, separator, layout)

    def rows() -> Iterator[Row]:
        found = _rows(lines_of(text, start, end), separator, layout.first_line, width)
        return body_rows(found, width)

    types = [pa.string()] * width
    # Names of cases and classes, such as 007 or NA, must stay as they are written.
    has_keys = options.id or options.label or options.channel or options.rows
    if end - start > SMALL_BYTES and not has_keys and options.decimal != ",":
        may_have_commas = separator != "," or any('"' in line for line in lines)
        samples = zip(*((cells + [""] * width)[:width] for cells in typical), strict=True)
        types = [likely_type(cells, may_have_commas) for cells in samples]
    is_usual = separator in (",", SPACE, NO_SEPARATOR)
    named = [] if is_usual else ["tabs" if separator == "\t" else f"separator {separator!r}"]
    with refusing_a_second_table(rows, layout):
        columns = regular_columns(text, slice(start, end), separator, lines, types)
        if columns is None:
            is_told = options.header is not None and bool(options.columns)
            columns = gathered(rows(), width, separator != SPACE, may_be_long=is_told)
        table = Table(
            layout.names,
            columns,
            lambda row: f"line {next(islice(rows(), row, None)).line}",
            named + layout.notes + footer_notes,
            separator,
            units=layout.units,
        )
        yield without_empty_rows(table)


def _chosen_lines(text: bytes, options: ReadOptions) -> tuple[bytes, Callable[[int], int]]:
    """The table's lines, below any line of names, and each one's number in the file."""
    if options.lines is None:
        return text, lambda line: line
    (first, last), header = options.lines, options.header
    assert first is not None
    lines = text.split(b"\n", -1 if last is None else last)
    if header and header < first:
        kept = lines[header - 1 : header] + lines[first - 1 : last]
        return b"\n".join(kept), lambda line: header if line == 1 else line + first - 2
    return b"\n".join(lines[first - 1 : last]), lambda line: line + first - 1


def _rows(lines: Iterable[str], separator: str, first_line: int, width: int = 0) -> Iterator[Row]:
    def tidied(line: str) -> str:
        line = line.replace("\t", SPACE).strip(SPACE) if separator == SPACE else line.rstrip(SPACE)
        return (line.replace('"', "") if line[:1] == "#" else line) + "\n"  # no quotes in comments

    reader = csv.reader(map(tidied, lines), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            last_line = first_line + reader.line_num - 1
            if last_line > line and width:
                _refuse_open_quote(cells, separator, width, line)
            cells = [cell.strip() for cell in cells]
            if separator == SPACE and cells[:1] == ["#"]:
                cells[:2] = [SPACE.join(cells[:2]) + SPACE]
            yield Row(line, cells)
            line = last_line + 1
    except csv.Error as error:
        reason = str(error).partition(" - ")[0]
        raise ValueError(f"line {line} cannot be split into cells: {reason}") from None


def _refuse_open_quote(cells: list[str], separator: str, width: int, line: int) -> None:
    for cell in cells:
        for later in cell.split("\n")[1:]:
            if later.count(separator) >= width - 1 and re.search(r"\d", later):
                raise ValueError(f"a quote on line {line} is not closed, and swallows later rows")


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line and "#" not in line:
        cells = line.split() if separator == SPACE else line.split(separator)
        return [cell.strip() for cell in cells] if line.strip() else []
    return next(_rows([line], separator, 1)).cells


def _head_rows(text: bytes, separator: str, typical: list[list[str]]) -> Iterator[Row]:
    """The rows from the top. In aligned text, a name may hold single spaces."""
    widths = set(map(len, typical))
    lines = enumerate(lines_of(text), 1)
    for row in islice(_rows(lines_of(text), separator, 1), declares_separator(text), None):
        if separator == SPACE and len(row.cells) not in widths:
            line = next(line for number, line in lines if number == row.line).strip()
            splits = (re.split(gap, line) for gap in _GAPS_BETWEEN_NAMES if line)
            row = Row(row.line, next((it for it in splits if len(it) in widths), row.cells))
        yield row


def _end_of_body(text: bytes, start: int, separator: str, layout: Layout) -> tuple[int, list[str]]:
    """Where the rows end, above any blank lines, notes and totals."""
    ends = [len(text) - text.endswith(b"\n")]

    def upwards() -> Iterator[list[str]]:
        while (before := text.rfind(b"\n", start, ends[-1])) >= 0:
            line = text[before + 1 : ends[-1]].decode().rstrip("\r")
            if line.count('"') % 2 or line == '""':  # inside quotes, or a gap in a lone column
                return
            ends.append(before)
            yield _cells(line, separator)

    size, notes = footer_size(upwards(), layout)
    return ends[size], notes
