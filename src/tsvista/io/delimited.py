"""Delimited and aligned text to a table.

Arrow splits a regular body at full speed. Anything irregular (comments, short rows, line ends
inside quotes) goes through `csv`, which also finds the line of a cell when a message needs it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from tsvista.io import limits
from tsvista.io.contents import Table
from tsvista.io.layout import (
    Layout,
    Row,
    body_rows,
    find_layout,
    footer_size,
    gathered,
    is_comment,
    typical_of,
    without_empty_rows,
)
from tsvista.io.options import ReadOptions

SPACE = " "

_PREFERRED = "\t;|,"  # a comma comes last, since it may be a decimal mark
_FIELD = re.compile(r'(?:"[^"]*"|[^\t;|,])+')
_NO_SEPARATOR = "\x1f"
_NUMBER_CELL = re.compile(r'(?:^|[\t;|,]) *"?[-+$€£]?\.?\d')
_WORD_OR_DECIMAL = re.compile(r'[^,"]*|[-+]?(\d+|\d{1,3}(\.\d{3})+),\d+[^,."]*')
_QUOTED_LINES = re.compile(r'(?<=[\t;|,])"[^"\n]*+\n[^"]{0,500}+"(?![^\t;|,\n])')
_SAMPLE_CHARACTERS = 8192


def text_table(text: str, options: ReadOptions) -> Table:
    """Split text into columns."""
    if not text or text.isspace():
        raise ValueError("it is empty: it has no rows")
    lines = typical_of(_middle_lines(text), lambda line: line)
    separator = _separator(text, lines, options)
    typical = [_cells(line, separator) for line in lines]
    layout = find_layout(_head_rows(text, separator, typical), typical, options.header)
    width = len(layout.names)
    if separator == SPACE and width > max(map(len, typical)):
        raise ValueError(
            f"it has {width} names but {len(typical[-1])} columns; "
            "give the line of names with --header (0 for none)"
        )
    start = _start_of_line(text, layout.first_line)
    end, footer_notes = _end_of_body(text, start, separator, layout)

    def rows() -> Iterator[Row]:
        return body_rows(_rows(text, separator, start, end, layout.first_line, width), width)

    columns = _regular_columns(text[start:end], separator, width, lines)
    if columns is None:
        columns = gathered(rows(), width, may_be_short=separator != SPACE)
    is_usual = separator in (",", SPACE, _NO_SEPARATOR)
    named = [] if is_usual else ["tabs" if separator == "\t" else f"separator {separator!r}"]
    table = Table(
        layout.names,
        columns,
        lambda row: f"line {next(islice(rows(), row, None)).line}",
        named + layout.notes + footer_notes,
        separator,
    )
    return without_empty_rows(table)


def lines_of(text: str, start: int = 0, end: int | None = None) -> Iterator[str]:
    """Lines with their ends, without a second copy of the text."""
    end = len(text) if end is None else end
    while start < end:
        stop = text.find("\n", start, end) + 1 or end
        yield text[start:stop]
        start = stop


def _middle_lines(text: str) -> list[str]:
    """Lines from the middle of the text. A line end inside quotes ends none."""
    sample = text
    if len(text) > 2 * _SAMPLE_CHARACTERS:
        start = text.rfind("\n", 0, len(text) // 2) + 1
        eight_lines = sum(map(len, islice(lines_of(text, start), 8)))
        end = text.find("\n", start + max(_SAMPLE_CHARACTERS, eight_lines) - 1)
        sample = text[start : end if end > 0 else None]
    if '"' in sample:
        sample = _QUOTED_LINES.sub('"x"', sample)
    return sample.split("\n")


def _separator(text: str, lines: list[str], options: ReadOptions) -> str:
    if options.separator is not None:
        return {"tab": "\t", "\\t": "\t", "space": SPACE}.get(options.separator, options.separator)
    if declared := re.match(r'"?sep=([\t;|,:])', text):  # Excel's convention
        return declared[1]
    if not lines:
        return ","
    limits.check_size(max(map(lines[-1].count, _PREFERRED)), limits.MAX_COLUMNS, "columns")
    # Titles, totals and short rows mislead the sniffer, so it sees the commonest outline alone.
    outlines = Counter(_FIELD.sub("x", line.strip()) for line in reversed(lines))
    outline = outlines.most_common(1)[0][0][:200]
    candidates = "".join(it for it in _PREFERRED if it in outline)
    if len(candidates) > 1:
        names = _line_of_names(text)
        candidates = "".join(it for it in candidates if it in names) or candidates
    separator = _sniffed(outline, candidates) if candidates else SPACE
    if separator == "," and not _has_decimal_commas_only(text, lines, options):
        return ","
    if separator not in (SPACE, ","):
        return separator
    if all(len(line.split()) == 1 for line in lines) or _is_one_named_column(text, lines):
        return _NO_SEPARATOR if any("," in _FIELD.sub("", line) for line in lines) else ","
    return SPACE


@lru_cache(maxsize=64)
def _sniffed(outline: str, candidates: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(candidates)
    return sniffer.sniff(outline, candidates).delimiter


def _line_of_names(text: str) -> str:
    """The last line above the first in which a cell begins with a number."""
    last = ""
    for line in islice(lines_of(text), limits.MAX_TITLE_LINES):
        if not is_comment([line]):
            if _NUMBER_CELL.search(line):
                break
            last = line if line.strip() else last
    return last


def _has_decimal_commas_only(text: str, lines: list[str], options: ReadOptions) -> bool:
    """Whether `25,3` stands under a single name, so that its comma separates nothing."""
    words = lines[-1].split()
    if not all(map(_WORD_OR_DECIMAL.fullmatch, words + lines[0].split())):
        return False
    names = _line_of_names(text)
    fits_names = bool(names) and "," not in names and len(words) in (1, len(names.split()))
    return options.decimal == "," or fits_names


def _is_one_named_column(text: str, lines: list[str]) -> bool:
    """Whether the spaces in `1 234.5` or `25 kg` separate nothing."""
    pattern = re.compile(r"[-+]?\d{1,3}( \d{3})*(\.\d+)?|\S+ [^\d\s]+")
    is_one_name = len(_line_of_names(text).split()) == 1
    return is_one_name and all(pattern.fullmatch(line.strip()) for line in lines)


def _rows(
    text: str, separator: str, start: int, end: int, first_line: int, width: int = 0
) -> Iterator[Row]:
    lines: Iterator[str] = lines_of(text, start, end)
    if separator == SPACE:
        lines = (line.replace("\t", SPACE).strip() + "\n" for line in lines)
    # A quote in a comment opens nothing.
    lines = (line.replace('"', "") if line[0] == "#" else line for line in lines)
    lines = (line if line.strip(SPACE) not in ("\n", "") else "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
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
        raise ValueError(f"line {line} cannot be split into cells: {error}") from None


def _refuse_open_quote(cells: list[str], separator: str, width: int, line: int) -> None:
    for cell in cells:
        for later in cell.split("\n")[1:]:
            if later.count(separator) >= width - 1 and re.search(r"\d", later):
                raise ValueError(f"a quote on line {line} is not closed, and swallows later rows")


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line and "#" not in line:
        cells = line.split() if separator == SPACE else line.split(separator)
        return [cell.strip() for cell in cells] if line.strip() else []
    return next(_rows(line, separator, 0, len(line), 1)).cells


def _head_rows(text: str, separator: str, typical: list[list[str]]) -> Iterator[Row]:
    """The rows from the top. In aligned text, a name may hold single spaces."""
    widths = set(map(len, typical))
    lines = enumerate(lines_of(text), 1)
    for row in _rows(text, separator, 0, len(text), 1):
        if separator == SPACE and len(row.cells) not in widths:
            line = next(line for number, line in lines if number == row.line)
            for gap in (r"\s{2,}", r"\s++(?![(\[])"):
                if len(cells := re.split(gap, line.strip())) in widths:
                    row = Row(row.line, cells)
        if not (row.line == 1 and text.startswith(("sep=", '"sep='))):
            yield row


def _start_of_line(text: str, line: int) -> int:
    return sum(map(len, islice(lines_of(text), line - 1)))


def _end_of_body(text: str, start: int, separator: str, layout: Layout) -> tuple[int, list[str]]:
    """Where the rows end, above any blank lines, notes and totals."""
    ends = [len(text) - text.endswith("\n")]

    def upwards() -> Iterator[list[str]]:
        while (before := text.rfind("\n", start, ends[-1])) >= 0:
            line = text[before + 1 : ends[-1]]
            if line.count('"') % 2 or line == '""':  # inside quotes, or a gap in a lone column
                return
            ends.append(before)
            yield _cells(line, separator)

    size, notes = footer_size(upwards(), layout)
    return ends[size], notes


def _regular_columns(body: str, separator: str, width: int, lines: list[str]) -> list[Any] | None:
    """The columns, or None if the body is irregular."""
    if any(mark in body and re.search(rf"\n[ \t]*{mark}", body) for mark in ("#", "%")):
        return None
    has_quotes = '"' in body
    if separator == SPACE:
        if has_quotes:
            return None
        if "\t" not in body and all(line.count(SPACE) == width - 1 for line in lines):
            columns = _split_by_arrow(body, separator, width, lines)
            if columns is not None and not any(column.null_count for column in columns):
                return columns
        return _split_at_spaces(body, width)
    is_padded = any(
        f"{separator} " in line or f" {separator}" in line or line[0] == SPACE for line in lines
    )
    if has_quotes and f'{separator} "' in body:
        return None
    columns = _split_by_arrow(body, separator, width, lines)
    if columns is None or (has_quotes and len(columns[0]) != body.count("\n") + 1):
        return None
    if is_padded:
        trimmed = map(pc.ascii_trim_whitespace, columns)
        return [pc.if_else(pc.equal(column, ""), None, column) for column in trimmed]
    return columns


def _split_by_arrow(body: str, separator: str, width: int, lines: list[str]) -> list[Any] | None:
    block_size = min(max(2**20, 256 * max(map(len, lines))), 2**30)
    try:
        data = pa.BufferReader(body.encode())
        return arrow_csv.read_csv(data, *_arrow_options(separator, width, block_size)).columns
    except (pa.ArrowInvalid, UnicodeError):
        return None


@lru_cache(maxsize=8)
def _arrow_options(separator: str, width: int, block_size: int) -> tuple[Any, Any, Any]:
    names = list(map(str, range(width)))
    return (
        # Arrow's own threads would not survive a fork, and callers already read files in parallel.
        arrow_csv.ReadOptions(column_names=names, block_size=block_size, use_threads=False),
        arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=width > 1),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )


def _split_at_spaces(body: str, width: int) -> list[Any] | None:
    lines = pc.split_pattern(pa.array([body], pa.large_string()), "\n").flatten()
    cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    if width == 1 or (pc.list_value_length(cells).to_numpy() != width).any():
        return None
    flat = cells.flatten()
    return [flat.take(np.arange(at, len(flat), width)) for at in range(width)]
