"""Writing GraphML, a column at a time and without a Python object for each edge."""

from collections.abc import Iterator
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array
from tsvista.io.write.text import joined_bytes

_ROWS_AT_ONCE = 1 << 16
_OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
)


def write_graphml(
    file: BinaryIO, nodes: pd.DataFrame, edges: dict[str, Array], directed: bool
) -> None:
    """Write the node table's rows as nodes 0, 1, and so on, and the edges' columns as edges."""
    of_nodes = {str(name): _typed(column) for name, column in nodes.items()}
    of_edges = {"weight": edges["weight"]} if "weight" in edges else {}
    keys = [*_keys("node", of_nodes), *_keys("edge", of_edges)]
    default = "directed" if directed else "undirected"
    file.write(f'{_OPENING}{"".join(keys)}<graph edgedefault="{default}">\n'.encode())
    _write_rows(file, ['<node id="', np.arange(len(nodes)), '">', *_data(of_nodes), "</node>\n"])
    ends = ['<edge source="', edges["source"], '" target="', edges["target"]]
    _write_rows(
        file, [*ends, '">', *_data(of_edges), "</edge>\n"] if of_edges else [*ends, '"/>\n']
    )
    file.write(b"</graph>\n</graphml>\n")


def _typed(column: pd.Series) -> Any:
    """Numbers as they are, and anything else as escaped text; dates in ISO 8601."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "if":
        return column.to_numpy(np.int64 if column.dtype.kind == "i" else np.float64)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    if isinstance(distinct, pd.DatetimeIndex):
        return pc.replace_substring(
            pa.array(distinct.astype(str).fillna("NaT").tolist()), " ", "T"
        ).take(codes)
    return pa.array([_as_text(label) for label in distinct], pa.large_string()).take(codes)


def _as_text(label: Any) -> str:
    """XML cannot hold most control characters, so they are shown as Python writes them."""
    allowed = (c if _fits_xml(c) else repr(c)[1:-1] for c in str(label))
    return escape("".join(allowed), {"\r": "&#13;"})


def _fits_xml(character: str) -> bool:
    code = ord(character)
    return (
        0x20 <= code < 0xD800 or character in "\t\n\r" or 0xE000 <= code < 0xFFFE or code > 0xFFFF
    )


def _keys(owner: str, columns: dict[str, Any]) -> Iterator[str]:
    for name, column in columns.items():
        numeric = isinstance(column, np.ndarray)
        kind = {"i": "long", "f": "double"}[column.dtype.kind] if numeric else "string"
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'


def _data(columns: dict[str, Any]) -> Iterator[Any]:
    for name, column in columns.items():
        yield from (f'<data key="{name}">', column, "</data>")


def _write_rows(file: BinaryIO, pieces: list[Any]) -> None:
    """Write a line for each row. A piece is a fixed text or a column; the second is a column."""
    for start in range(0, len(pieces[1]), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        texts = [piece if isinstance(piece, str) else _spelled(piece[rows]) for piece in pieces]
        file.write(joined_bytes(pc.binary_join_element_wise(*texts, ""), ""))


def _spelled(column: Any) -> Any:
    text = pc.cast(pa.array(column), pa.string())
    if isinstance(column, np.ndarray) and not np.isfinite(column).all():
        # GraphML's types are Java's, which knows only these spellings.
        return pc.replace_substring(pc.replace_substring(text, "inf", "Infinity"), "nan", "NaN")
    return text
