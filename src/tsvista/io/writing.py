"""Writing a table of results as CSV, Parquet or JSON.

Rows are regrouped into blocks of a fixed size first, so the bytes depend on the rows alone and
not on the frames in which they arrived.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._base.arrays import Array
from tsvista._base.checks import check_choice
from tsvista._base.files import PathLike, written_whole

_SUFFIXES = {"": "csv", ".csv": "csv", ".txt": "csv", ".tsv": "tsv", ".json": "json"}
_SUFFIXES |= {".parquet": "parquet", ".pq": "parquet"}
_TEXT_BLOCK_CELLS = 250_000
_PARQUET_BLOCK_CELLS = 4_000_000
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_DATE_UNITS = ("D", "s", "ms", "us", "ns")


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
    frames: Iterable[pd.DataFrame], path: PathLike | None, *, format: str | None = None
) -> None:
    """Write frames with the same columns as one table, whose bytes do not depend on the split."""
    kind = table_format(path, format)
    blocks = _blocks(frames, _PARQUET_BLOCK_CELLS if kind == "parquet" else _TEXT_BLOCK_CELLS)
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
        sys.stdout.writelines(_text(blocks, kind))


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
        file.writelines(piece.encode() for piece in _text(blocks, kind))
        return
    from pyarrow.parquet import ParquetWriter

    tables = map(_arrow_table, blocks)
    first = next(tables)
    with ParquetWriter(file, first.schema, use_dictionary=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(first.schema))


def _blocks(frames: Iterable[pd.DataFrame], cells: int) -> Iterator[pd.DataFrame]:
    """The rows in blocks of one size. There is at least one block, which may be empty."""
    waiting: list[pd.DataFrame] = []
    count, first, has_yielded = 0, None, False
    for frame in frames:
        first = frame.iloc[:0] if first is None else first
        if not frame.columns.equals(first.columns):
            raise ValueError("the parts of a table must have the same columns")
        waiting += [frame] * bool(len(frame))
        count += len(frame)
        size = max(1, cells // (len(first.columns) + 1))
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


def _encodable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="backslashreplace").decode()


def _arrow_table(block: pd.DataFrame) -> Any:
    columns = []
    for _, column in block.items():
        if column.dtype.kind == "O":
            cells = [None if pd.isna(cell) else cell for cell in column.tolist()]
            if pd.api.types.infer_dtype(cells) in (
                "string",
                "empty",
                "mixed",
                "mixed-integer",
                "period",
            ):
                cells = [cell if cell is None else _encodable(str(cell)) for cell in cells]
                columns.append(pa.array(cells, pa.string()))
            else:
                columns.append(pa.array(cells))
        else:
            columns.append(pa.array(column))
    return pa.table(columns, [_encodable(str(name)) for name in block.columns]).combine_chunks()


def _text(blocks: Iterator[pd.DataFrame], kind: str) -> Iterator[str]:
    is_json, separator = kind == "json", "\t" if kind == "tsv" else ","
    date_units: dict[int, str] = {}
    lead = "[\n{" if is_json else ""
    for number, block in enumerate(blocks):
        names = [_cell(str(name), is_json) for name in block.columns]
        if number == 0 and not is_json:
            yield separator.join(names) + "\n"
        if block.empty:
            continue
        keys = [f"{name}:" for name in names] if is_json else None
        runs = []
        for dtype, run in groupby(enumerate(block.dtypes), key=lambda item: item[1]):
            positions = [at for at, _ in run]
            if isinstance(dtype, np.dtype) and dtype.kind in "fiu":
                cells = _number_texts(block.iloc[:, positions].to_numpy().ravel(), is_json)
                runs.append(_joined(cells, positions, keys, separator))
                continue
            for at in positions:
                values = block.iloc[:, at]
                if dtype.kind == "M":
                    values, date_units[at] = _date_texts(values, date_units.get(at, "D"))
                cells = pa.array([_cell(it, is_json) for it in values.tolist()], pa.string())
                runs.append(_joined(cells, [at], keys, separator))
        lines = pc.binary_join_element_wise(*runs, separator).to_pylist()
        if is_json:
            yield lead + "},\n{".join(lines)
            lead = "},\n{"
        else:
            yield "\n".join(line or '""' for line in lines) + "\n"
    if is_json:
        yield "[]\n" if lead[0] == "[" else "}\n]\n"


def _joined(cells: Any, positions: list[int], keys: list[str] | None, separator: str) -> Any:
    """Each row's text for some columns, from their cells in row order."""
    width = len(positions)
    if keys is not None:
        repeated = pa.array(keys).take(np.tile(positions, len(cells) // width))
        cells = pc.binary_join_element_wise(repeated, cells, "")
    starts = np.arange(0, len(cells) + 1, width, dtype=np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(starts, cells), separator)


def _number_texts(values: Array, is_json: bool) -> Any:
    """The shortest decimals that read back as the same numbers."""
    texts = pa.array(values.astype(np.float32) if values.dtype == np.float16 else values).cast(
        pa.string()
    )
    if values.dtype.kind != "f":
        return texts
    is_whole = (values == np.rint(values)) & np.isfinite(values)
    if is_whole.any():  # 2.0, so that the column reads back as floats
        lacks_point = pc.and_not(is_whole, pc.match_substring(texts, "e"))
        texts = pc.binary_join_element_wise(texts, pc.if_else(lacks_point, ".0", ""), "")
    is_gap = ~np.isfinite(values) if is_json else np.isnan(values)
    return pc.if_else(is_gap, "null" if is_json else "", texts) if is_gap.any() else texts


def _date_texts(column: pd.Series, coarsest: str) -> tuple[pd.Series, str]:
    """ISO dates, no finer than these and the earlier blocks need."""
    has_zone = column.dt.tz is not None
    local = column.dt.tz_localize(None).to_numpy()
    known = local[~np.isnat(local)]
    units = _DATE_UNITS[max(_DATE_UNITS.index(coarsest), has_zone) :]
    unit: Any = next(it for it in units if (known == known.astype(f"M8[{it}]")).all())
    texts = pd.Series(np.datetime_as_string(local, unit), dtype=object).str.replace("T", " ")
    if has_zone:
        ahead = (local - column.dt.tz_convert(None).to_numpy()).astype("m8[m]").astype(int)
        texts += [
            f"{'-' if it < 0 else '+'}{abs(it) // 60:02}:{abs(it) % 60:02}" for it in ahead.tolist()
        ]
    return texts.where(~np.isnat(local), None), unit


def _cell(value: Any, is_json: bool) -> str:
    if not isinstance(value, str):
        value = value.item() if isinstance(value, np.number | np.bool_) else value
        if pd.isna(value) is True or (is_json and value in (np.inf, -np.inf)):
            return "null" if is_json else ""
        if isinstance(value, int | float):
            return json.dumps(value) if is_json else repr(value)
    text = _encodable(str(value))
    if is_json:
        return json.dumps(text, ensure_ascii=False)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
