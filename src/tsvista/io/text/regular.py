"""Splitting rows of text that all have the same number of cells, at Arrow's speed."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from tsvista.io.text.dialects import SPACE
from tsvista.io.text.rows import filled_rows
from tsvista.series.cells.numbers import COMMONEST_GAPS
from tsvista.series.cells.shapes import is_text

_COMMENT = re.compile(rb"\n[ \t]*[#%]")
SMALL_BYTES = 2**16
"""Below this, the threads that Arrow's CSV reader starts cost more than the reading."""


def regular_columns(
    text: bytes, span: slice, separator: str, typical: list[str], types: list[Any]
) -> list[Any] | None:
    """The columns of a span of text, or None if its rows are irregular.

    A column comes as text, or in its likely type if that saves time and every cell fits it.
    """
    width = len(types)

    def has(part: bytes) -> bool:
        return text.find(part, span.start, span.stop) >= 0

    if (has(b"#") or has(b"%")) and _COMMENT.search(text, span.start, span.stop):
        return None
    body, has_quotes = pa.py_buffer(text)[span], has(b'"')
    is_small = len(body) <= SMALL_BYTES
    if separator == SPACE:
        if has_quotes:
            return None
        if not is_small and not has(b"\t") and all(it.count(SPACE) == width - 1 for it in typical):
            columns = _parsed(body, separator, typical, types)
            if columns is not None and not any(column.null_count for column in columns):
                return columns
        return _split(body, separator, width)
    if has_quotes and has(f'{separator} "'.encode()):
        return None
    if is_small and not has_quotes:
        columns = _split(body, separator, width)
    else:
        columns = _parsed(body, separator, typical, types)
    if columns is None:
        return None
    if has_quotes and len(columns[0]) != text.count(b"\n", span.start, span.stop) + 1:
        return None
    if any(
        f"{separator} " in it or f" {separator}" in it or it != it.strip(SPACE) for it in typical
    ):
        return [_trimmed(column) for column in columns]
    return columns


def _parsed(body: Any, separator: str, typical: list[str], types: list[Any]) -> list[Any] | None:
    as_text = [pa.string()] * len(types)
    if types != as_text:
        columns = _read_csv(body, separator, typical, types, COMMONEST_GAPS)
        # A row of words for gaps is not an empty row, and only its text can tell.
        if columns is not None and filled_rows(columns) is None:
            return columns
    return _read_csv(body, separator, typical, as_text, ())


def _read_csv(
    body: Any, separator: str, typical: list[str], types: list[Any], gaps: tuple[str, ...]
) -> list[Any] | None:
    names = list(map(str, range(len(types))))
    block_size = min(max(2**20, 256 * max(map(len, typical))), 2**30)
    is_large = len(body) > 2 * block_size  # smaller files are read side by side instead
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, block_size=block_size, use_threads=is_large),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=len(types) > 1),
            arrow_csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                null_values=["", *gaps],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        ).columns
    except pa.ArrowInvalid:
        return None


def _split(body: Any, separator: str, width: int) -> list[Any] | None:
    ends = pa.py_buffer(np.array([0, len(body)], np.int64))
    whole = pa.Array.from_buffers(pa.large_string(), 1, [None, ends, body])
    lines = pc.split_pattern(whole, "\n").values
    if separator == SPACE:
        cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    else:
        cells = pc.split_pattern(pc.ascii_rtrim(lines, "\r"), separator)
    if (np.diff(cells.offsets.to_numpy()) != width).any():
        return None
    count = len(lines)
    by_column = cells.values.take(np.arange(count * width).reshape(count, width).T.ravel())
    by_column = _empty_as_null(by_column)
    return [by_column.slice(count * at, count) for at in range(width)]


def _trimmed(cells: Any) -> Any:
    return _empty_as_null(pc.ascii_trim_whitespace(cells)) if is_text(cells) else cells


def _empty_as_null(cells: Any) -> Any:
    is_filled = pc.binary_length(cells).to_numpy(zero_copy_only=False) > 0
    return cells if is_filled.all() else pc.if_else(is_filled, cells, None)
