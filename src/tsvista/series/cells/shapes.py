"""The shapes of text cells: what is left when every digit is written as 0.

A million numbers or dates come in a handful of shapes. Python decides what each shape means, and
array operations then apply that to all of its cells, so that no cell goes unchecked.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array, Ints

GAP_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "nil", "missing", "<na>"}
    | {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞", "\\n"}
    | {".", "..", "?", "-", "--", "---", "–", "—"}
    | {"#n/a", "#na", "#nv", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "#null!"}
)

_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_SAMPLE_SIZE = 200


class Shapes(NamedTuple):
    """A column of text, sorted by shape."""

    cells: Any
    """Trimmed, in one piece, with empty text for gaps."""
    shapes: list[str]
    codes: Ints
    """Each cell's place in `shapes`."""


def shape_of(cell: str) -> str:
    return cell.encode(errors="replace").translate(_ZEROS).decode()


def is_gap(cell: str) -> bool:
    return cell.lower() in GAP_WORDS


def is_text(cells: Any) -> bool:
    return pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)


def sample_of(cells: Any, na: tuple[str, ...]) -> list[str]:
    """Some trimmed cells from all over a column, other than gaps."""
    cells = cells.drop_null() if cells.null_count else cells
    if len(cells) > _SAMPLE_SIZE:
        cells = [cells[at] for at in np.linspace(0, len(cells) - 1, _SAMPLE_SIZE, dtype=int)]
    trimmed = (cell.as_py().strip() for cell in cells)
    return [cell for cell in trimmed if not is_gap(cell) and cell not in na]


def shapes_of(cells: Any, na: tuple[str, ...]) -> Shapes:
    """Sort a column's cells by shape. The user's gap markers take the empty shape."""
    cells = pc.utf8_trim_whitespace(in_one_piece(cells).fill_null(""))
    if na:
        cells = pc.if_else(pc.is_in(cells, pa.array(na, cells.type)), "", cells)
    encoded = translated(cells, _ZEROS).dictionary_encode()
    return Shapes(cells, encoded.dictionary.to_pylist(), encoded.indices.to_numpy())


def in_one_piece(cells: Any) -> Any:
    """A column of text as one array, with 64-bit offsets."""
    cells = cells.cast(pa.large_string())
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def translated(cells: Any, table: bytes) -> Any:
    """Replace ASCII characters one for one in an array of text."""
    validity, offsets, data = cells.buffers()
    changed = pa.py_buffer(data.to_pybytes().translate(table) if data else b"")
    return pa.Array.from_buffers(
        cells.type, len(cells), [validity, offsets, changed], offset=cells.offset
    )


def bytes_of(cells: Any) -> tuple[Array, Ints]:
    """The bytes of an array from `in_one_piece`, and where each cell starts among them."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int64, len(cells), 8 * cells.offset)
    return np.frombuffer(data or b"", np.uint8), starts
