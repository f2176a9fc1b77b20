"""Spelling a table out as CSV or JSON, with Arrow's kernels for its numbers and rows.

Arrow's own CSV writer quotes every text or none, and writes 2.0 as 2, which changes its type.
"""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array

_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_DATE_UNITS = ("D", "s", "ms", "us", "ns")


def encodable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="backslashreplace").decode()


def joined_bytes(texts: Any, between: str) -> bytes:
    """An Arrow array of texts as one, in UTF-8."""
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), between)
    return whole[0].as_buffer().to_pybytes()


def as_text(blocks: Iterator[pd.DataFrame], kind: str) -> Iterator[bytes]:
    """The pieces of a "csv", "tsv" or "json" file. A block is out before the next is drawn."""
    is_json, separator = kind == "json", "\t" if kind == "tsv" else ","
    date_units: dict[int, str] = {}
    lead = b"[\n{"
    for number, block in enumerate(blocks):
        names = [_cell(str(name), is_json) for name in block.columns]
        if number == 0 and not is_json:
            yield f"{separator.join(names)}\n".encode()
        if block.empty:
            continue
        keys = [f"{name}:" for name in names] if is_json else None
        runs = []
        for dtype, run in groupby(enumerate(block.dtypes), key=lambda item: item[1]):
            positions = [at for at, _ in run]
            if isinstance(dtype, np.dtype) and dtype.kind in "fiu":
                cells = _number_texts(
                    block.iloc[:, positions[0] : positions[-1] + 1].to_numpy().ravel(), is_json
                )
                runs.append(_joined(cells, positions, keys, separator))
                continue
            for at in positions:
                column = block.iloc[:, at].array
                if dtype.kind == "M":
                    values, date_units[at] = _date_texts(column, date_units.get(at, "D"))
                else:
                    values = column.tolist()
                cells = pa.array([_cell(it, is_json) for it in values], pa.string())
                runs.append(_joined(cells, [at], keys, separator))
        lines = pc.binary_join_element_wise(*runs, separator) if runs[1:] else runs[0]
        if is_json:
            yield lead + joined_bytes(lines, "},\n{") + b"}"
            lead = b",\n{"
            continue
        if len(names) == 1:  # readers skip a blank line
            lines = pc.if_else(pc.equal(lines, ""), '""', lines)
        yield joined_bytes(lines, "\n") + b"\n"
    if is_json:
        yield b"[]\n" if lead.startswith(b"[") else b"\n]\n"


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


def _date_texts(column: Any, coarsest: str) -> tuple[list[str | None], str]:
    """ISO dates, no finer than these and the earlier blocks need."""
    dates = pd.DatetimeIndex(column)
    has_zone = dates.tz is not None
    local = (dates.tz_localize(None) if has_zone else dates).to_numpy()
    known = local[~np.isnat(local)]
    units = _DATE_UNITS[max(_DATE_UNITS.index(coarsest), has_zone) :]
    unit: Any = next(it for it in units if (known == known.astype(f"M8[{it}]")).all())
    offsets = [""] * len(local)
    if has_zone:
        ahead = (local - dates.tz_convert(None).to_numpy()).astype("m8[m]").astype(int).tolist()
        offsets = [f"{'-' if it < 0 else '+'}{abs(it) // 60:02}:{abs(it) % 60:02}" for it in ahead]
    texts = zip(np.datetime_as_string(local, unit).tolist(), offsets, strict=True)
    return [None if it == "NaT" else it.replace("T", " ") + offset for it, offset in texts], unit


def _cell(value: Any, is_json: bool) -> str:
    if not isinstance(value, str):
        value = value.item() if isinstance(value, np.number | np.bool_) else value
        if pd.isna(value) is True or (is_json and value in (np.inf, -np.inf)):
            return "null" if is_json else ""
        if isinstance(value, int | float):
            return json.dumps(value) if is_json else repr(value)
    text = encodable(str(value))
    if is_json:
        return json.dumps(text, ensure_ascii=False)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
