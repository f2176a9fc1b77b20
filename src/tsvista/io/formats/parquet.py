"""A Parquet file to a table."""

from typing import Any

import pyarrow as pa

from tsvista.io import limits
from tsvista.io.contents import Table
from tsvista.io.unpacking import refusing_damage


def parquet_table(content: bytes) -> Table:
    from pyarrow.parquet import ParquetFile

    with refusing_damage("Parquet"):
        file = ParquetFile(pa.BufferReader(content))
        rows, width = file.metadata.num_rows, file.metadata.num_columns
    limits.check_size(width, limits.MAX_COLUMNS, "columns")
    limits.check_size(rows * width, limits.MAX_CELLS, "cells")
    with refusing_damage("Parquet"):
        table = file.read(use_threads=False)
        table.validate(full=True)
        # pandas stores its index in the last columns.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(range(table.num_columns), key=lambda at: table.field(at).name not in index)
        names = [table.field(at).name for at in order]
        columns = [_plain(table.column(at)) for at in order]
    return typed_table(["" if it.startswith("__index_level_") else it for it in names], columns)


def typed_table(names: list[str], columns: list[Any]) -> Table:
    """A table whose columns have types, and whose rows are on no line."""
    if not columns or not len(columns[0]):
        raise ValueError("it has no rows")
    return Table(names, columns, lambda row: f"row {row + 1}")


def _plain(column: Any) -> Any:
    """A column as numbers, times or text. What is none of these is left empty."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if getattr(kind, "extension_name", "") == "pandas.period":
        return pa.array(column.to_pandas().dt.to_timestamp())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_temporal(kind):
        return column
    is_text = str(kind) in ("string", "large_string", "string_view")
    if is_text or pa.types.is_decimal(kind) or pa.types.is_boolean(kind):
        return column.cast(pa.large_string())
    return pa.nulls(len(column), pa.string())
