"""Writing a table of results as CSV, Parquet or JSON.

Rows are regrouped into blocks of a fixed size first, so the bytes depend on the rows alone and
not on the frames in which they arrived.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tsvista._runtime.checks import check_choice
from tsvista._runtime.files import PathLike, written_whole
from tsvista.io.write.text import as_text, encodable

_SUFFIXES = {"": "csv", ".csv": "csv", ".txt": "csv", ".tsv": "tsv", ".json": "json"}
_SUFFIXES |= {".parquet": "parquet", ".pq": "parquet"}
_WRITTEN_AS_TEXT = ("string", "empty", "mixed", "mixed-integer", "period")
_TEXT_BLOCK_CELLS = 250_000
_PARQUET_BLOCK_CELLS = 4_000_000


def write_table(frame: pd.DataFrame, path: PathLike | None, *, format: str | None = None) -> None:
    """Write a frame to `path`, or to standard output. Its index, unless it merely counts the
    rows, becomes the first columns.

    `format` is "csv", "tsv", "parquet" or "json"; by default the path's suffix says which.
    Floats read back exactly. In CSV, text that a spreadsheet would run as a formula gets an
    apostrophe in front.

    >>> write_table(pd.DataFrame({"case": ["=a", "b"], "x": [0.1, 2.0]}), None)
    case,x
    '=a,0.1
    b,2.0
    """
    write_tables([frame], path, format=format)


def write_tables(
    frames: Iterable[pd.DataFrame],
    path: PathLike | None,
    *,
    format: str | None = None,
    live: bool = False,
) -> None:
    """Write frames with the same columns as one table, whose bytes do not depend on the split.

    With `live`, each frame goes out before the next is drawn, as the reader of a pipe expects.
    Dates are then as fine as the rows so far need. A file still appears only when it is whole.
    """
    kind = table_format(path, format)
    cells = _PARQUET_BLOCK_CELLS if kind == "parquet" else _TEXT_BLOCK_CELLS
    blocks = _blocks(frames, cells, live)
    if path is not None:
        with written_whole(path) as draft, draft.open("wb") as file:
            _write(blocks, kind, file)
    elif hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        _write(blocks, kind, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    elif kind == "parquet":
        raise ValueError("Parquet cannot be written to this standard output; name a file")
    else:  # a notebook takes text only
        sys.stdout.writelines(piece.decode() for piece in as_text(blocks, kind))


def table_format(path: PathLike | None, format: str | None = None) -> str:
    """The format that will be written. Call it before a long job, to refuse a bad name early."""
    if format is not None:
        check_choice("format", format, dict.fromkeys(_SUFFIXES.values()))
        return format
    suffix = "" if path is None else Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise ValueError(f"{path}: a table is written as .csv, .tsv, .parquet or .json")
    return _SUFFIXES[suffix]


def _write(blocks: Iterator[pd.DataFrame], kind: str, file: Any) -> None:
    if kind != "parquet":
        for piece in as_text(blocks, kind):
            file.write(piece)
            file.flush()
        return
    from pyarrow.parquet import ParquetWriter

    block = next(blocks)
    first, tables = _arrow_table(block), map(_arrow_table, blocks)
    if block.attrs:  # where pandas keeps them
        first = first.replace_schema_metadata({"PANDAS_ATTRS": json.dumps(block.attrs)})
    with ParquetWriter(file, first.schema, use_dictionary=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table if table.schema == first.schema else table.cast(first.schema))


def _blocks(frames: Iterable[pd.DataFrame], cells: int, live: bool) -> Iterator[pd.DataFrame]:
    """The rows in blocks of one size, or as they come. There is at least one, if empty."""
    waiting: list[pd.DataFrame] = []
    count, first, has_yielded = 0, None, False
    for frame in frames:
        first = frame.iloc[:0] if first is None else first
        if not frame.columns.equals(first.columns):
            raise ValueError("the parts of a table must have the same columns")
        waiting += [frame] * bool(len(frame))
        count += len(frame)
        size = max(1, count if live else cells // (len(first.columns) + 1))
        if count >= size:
            joined, whole = pd.concat(waiting), count - count % size
            yield from (_flat(joined.iloc[at : at + size]) for at in range(0, whole, size))
            count, has_yielded = count % size, True
            waiting = [joined.iloc[whole:]] * bool(count)
    if first is None:
        raise ValueError("there is no table to write")
    if waiting or not has_yielded:
        yield _flat(pd.concat(waiting) if len(waiting) > 1 else (waiting or [first])[0])


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    counts_rows = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    return frame if counts_rows else frame.reset_index()


def _arrow_table(block: pd.DataFrame) -> Any:
    """Floats are taken out together: pandas needs longer to hand out a column than to copy it."""
    are_floats = (block.dtypes == np.dtype(float)).to_numpy()
    floats = iter(np.ascontiguousarray(block.iloc[:, are_floats].to_numpy().T))
    columns = [
        pa.array(next(floats), from_pandas=True) if is_float else _arrow_column(block.iloc[:, at])
        for at, is_float in enumerate(are_floats)
    ]
    return pa.table(columns, [encodable(str(name)) for name in block.columns]).combine_chunks()


def _arrow_column(column: pd.Series) -> Any:
    if column.dtype.kind != "O":
        return pa.array(column)
    cells = [None if pd.isna(cell) else cell for cell in column.tolist()]
    if pd.api.types.infer_dtype(cells) not in _WRITTEN_AS_TEXT:
        return pa.array(cells)
    return pa.array([it if it is None else encodable(str(it)) for it in cells], pa.string())
