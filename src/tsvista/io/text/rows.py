"""Rows of text cells, from a text file or a sheet: what they hold, and turning them to columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from tsvista._runtime.arrays import Ints
from tsvista.series.cells.date_forms import date_form
from tsvista.series.cells.numbers import is_number
from tsvista.series.cells.shapes import is_gap, shape_of
from tsvista.series.cells.table import Table
from tsvista.series.series import is_too_sparse

NUMBER, DATE, GAP, TEXT = "number", "date", "gap", "text"
DIGIT = re.compile(r"\d")
_COMMENT = re.compile(r"#(?!N/A|NA\b|NV\b|[A-Z/0]+[!?]|\d)|%( |%|$)|```")
_TYPICAL_ROWS = 8
_CELLS_PER_BATCH = 200_000

Item = TypeVar("Item")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Trimmed. A blank line has none."""


def is_comment(cells: list[str]) -> bool:
    return bool(cells) and (cells[0] != "#" or len(cells) == 1) and bool(_COMMENT.match(cells[0]))


def kind_of(cell: str) -> str:
    return _kind_of_shape(shape_of(cell[:500]))


def kinds_in(cells: list[str], kinds: dict[int, str]) -> list[str]:
    return [kind_of(cells[at]) if at < len(cells) else GAP for at in kinds]


def value_kinds(typical: list[list[str]]) -> dict[int, str]:
    kinds = {}
    for at, cells in enumerate(zip(*typical, strict=True)):
        found = [kind_of(cell) for cell in cells]
        numbers, dates = found.count(NUMBER), found.count(DATE)
        if numbers + dates >= max(found.count(TEXT), 1):
            kinds[at] = NUMBER if numbers >= dates else DATE
    return kinds


def typical_of(rows: Sequence[Item], text_of: Callable[[Item], str]) -> list[Item]:
    """A few rows with digits in them, from the later half, where no title is."""
    step = max(1, len(rows) // (2 * _TYPICAL_ROWS))
    for candidates in (rows[len(rows) // 2 :: step], rows):
        texts = ((row, text_of(row)) for row in candidates)
        found = [row for row, text in texts if DIGIT.search(text) and not _COMMENT.match(text)]
        if len(found) >= _TYPICAL_ROWS - 1:
            break
    # A legend below the table has digits too, but far fewer.
    rich = [row for row in found if 4 * len(DIGIT.findall(text := text_of(row)[:200])) > len(text)]
    found = rich if 3 * len(rich) >= len(found) and len(rich) > 3 else found
    return found[-_TYPICAL_ROWS - 1 :] if len(found) < 4 else found[len(found) // 4 :][-12:]


def body_rows(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """The rows that count. A blank line is nothing, except in a single column: there, a gap."""
    return (row for row in rows if (row.cells or width == 1) and not is_comment(row.cells))


def gathered(
    rows: Iterable[Row], width: int, may_be_short: bool = True, may_be_long: bool = False
) -> list[Any]:
    """Turn rows into columns of text. Cells that a short row lacks are empty."""
    chunks: list[list[Any]] = [[] for _ in range(width)]
    rows, given, held = iter(rows), 0, 0
    while batch := list(islice(rows, max(_CELLS_PER_BATCH // width, 16))):
        given, held = given + sum(len(row.cells) + 1 for row in batch), held + width * len(batch)
        if is_too_sparse(given, held):
            raise ValueError(f"it has {width:,} names, but its rows have hardly any of those cells")
        for line, cells in batch:
            if len(cells) > width and not may_be_long and any(cells[width:]):
                way_on = "name the separator=, or pass header= and columns= to read it all the same"
            elif len(cells) < width and not (may_be_short or width == 1):
                way_on = "if it is fixed-width text whose cells touch or are blank, save it as CSV"
            else:
                continue
            raise ValueError(
                f"line {line} has {len(cells)} cells, but the table has {width} columns; correct "
                f"it, say where the table lies with lines=, or {way_on}"
            )
        columns = zip_longest([""] * width, *(row.cells for row in batch))
        for chunk, column in zip(chunks, columns, strict=False):
            chunk.append(pa.array([cell or None for cell in column[1:]], pa.string()))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks]


def filled_rows(columns: list[Any]) -> Ints | None:
    """The rows that have any cell filled in; None if all have, or if there is only one column."""
    if len(columns) == 1 or not all(column.null_count for column in columns):
        return None
    is_filled = np.zeros(len(columns[0]), bool)
    for column in columns:
        is_filled |= column.is_valid().to_numpy(zero_copy_only=False)
    return None if is_filled.all() else np.flatnonzero(is_filled)


def without_empty_rows(table: Table) -> Table:
    """Take out the rows in which every cell is empty."""
    if (filled := filled_rows(table.columns)) is None:
        return table
    return replace(table, columns=[column.take(filled) for column in table.columns], filled=filled)


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> str:
    if is_gap(shape):
        return GAP
    return NUMBER if is_number(shape) else DATE if date_form(shape) else TEXT
