"""A sheet of a workbook to a table, by way of the rows of text that a CSV file would hold."""

import io
import re
from typing import Any

from tsvista._runtime.wording import listed
from tsvista.io import limits
from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.tables.layouts import table_contents
from tsvista.io.text.footers import footer_size, refusing_a_second_table
from tsvista.io.text.headers import find_layout
from tsvista.io.text.rows import Row, body_rows, gathered, typical_of, without_empty_rows
from tsvista.io.unpacking import File, refusing_damage, zip_member
from tsvista.series.cells.table import Table

_THREE_DECIMALS = re.compile(r"-?\d{1,3}\.\d{3}")
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_MINOR_SHEET = 5
"""A sheet this many times shorter than the longest holds notes."""


def read(file: File, options: ReadOptions) -> Contents:
    """Read the chosen sheet, or else the first visible one that is long enough to be data."""
    for member in file.members:
        if member.startswith("xl/worksheets/") and member.endswith(".xml"):
            _refuse_vast_sheet(zip_member(file.content, member))
    merges = "content.xml" not in file.members  # the library knows none in OpenDocument
    sheet, notes = _sheet(
        file.content, None if options.sheet is None else str(options.sheet), merges
    )
    limits.check_size(sheet.height * sheet.width, limits.MAX_SHEET_CELLS, "cells in a sheet")
    first, last = options.lines or (1, None)
    rows = [
        it
        for it in _rows(sheet, merges)[:last]
        if it.line >= (first or 1) or it.line == options.header
    ]
    typical = [row.cells for row in typical_of(rows, lambda row: " ".join(row.cells).strip())]
    layout = find_layout(rows, typical, options)
    body, width = [row for row in rows if row.line >= layout.first_line], len(layout.names)
    size, footer_notes = footer_size((row.cells for row in body[:0:-1]), layout)
    # A row of errors comes without cells, and must stay a step of its own.
    body = list(body_rows((Row(n, cells or [""]) for n, cells in body[: len(body) - size]), width))
    notes += layout.notes + footer_notes
    with refusing_a_second_table(lambda: body, layout):
        columns = gathered(body, width)
        table = Table(layout.names, columns, lambda row: f"line {body[row].line}", notes)
        table.units = layout.units
        return table_contents(without_empty_rows(table), file, options)


def _rows(sheet: Any, merges: bool) -> list[Row]:
    """All rows from the first, with a cell that is merged down several of them in each."""
    with refusing_damage("a workbook"):
        cells = sheet.to_python()
        top, left = sheet.start or (0, 0)
        for (first, column), (last, _) in sheet.merged_cell_ranges if merges else ():
            if first >= top and left <= column < left + sheet.width:
                for row in cells[first - top + 1 : last - top + 1]:
                    row[column - left] = cells[first - top][column - left]
    return [Row(line, _texts(row)) for line, row in enumerate([[]] * top + cells, 1)]


def _sheet(content: bytes, wanted: str | None, merges: bool) -> tuple[Any, list[str]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with refusing_damage("a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        found = [it for it in book.sheets_metadata if it.typ == SheetTypeEnum.WorkSheet]
    names = [it.name for it in found]
    if wanted is None:
        chosen = [it.name for it in found if it.visible == SheetVisibleEnum.Visible]
    else:
        chosen = [name for name in names if name.casefold() == wanted.casefold()]
        chosen = chosen or [name for at, name in enumerate(names, 1) if str(at) == wanted]
    if not chosen:
        asked = "visible sheet" if wanted is None else f"sheet {wanted!r}"
        raise ValueError(f"it has no {asked}; sheet= can be {listed(names, 20)}")
    with refusing_damage("a workbook"):
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in chosen]
        sizes = [_rows_with_digits(sheet) for sheet in sheets] if len(sheets) > 1 else [1]
    sheet = next(it for it, n in zip(sheets, sizes, strict=True) if _MINOR_SHEET * n >= max(sizes))
    return sheet, [f"sheet {sheet.name!r} of {listed(names)}"] if len(names) > 1 else []


def _rows_with_digits(sheet: Any) -> int:
    """About how many rows are not prose."""
    rows = sheet.to_python(nrows=100)
    has_value = [any(re.match(r"\W*\d", str(cell)) for cell in row) for row in rows]
    return sum(has_value) * sheet.height // len(rows) if rows else 0


def _refuse_vast_sheet(xml: bytes) -> None:
    """The library fills the whole rectangle, so one stray cell far away could take all memory."""
    stated = _DIMENSION.search(xml, 0, 4096)
    if stated and _column_number(stated[1]) * int(stated[2]) <= limits.MAX_SHEET_CELLS:
        return
    columns, last_row = {b"A"}, 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    size = max(map(_column_number, columns)) * last_row
    limits.check_size(size, limits.MAX_SHEET_CELLS, "cells in a sheet, up to its farthest cell")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _texts(row: list[Any]) -> list[str]:
    cells = [_number_text(cell) if type(cell) is float else str(cell).strip() for cell in row]
    return cells if any(cells) else []


def _number_text(number: float) -> str:
    text = repr(number).removesuffix(".0")
    # A fourth decimal shows that this point, unlike a typed one, cannot separate thousands.
    return text + "0" if text[-4:-3] == "." and _THREE_DECIMALS.fullmatch(text) else text
