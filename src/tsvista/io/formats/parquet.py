"""A Parquet file, or a folder of them that is one partitioned table."""

from typing import Any

import numpy as np
import pyarrow as pa

from tsvista.io import limits
from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.sources import parts_of_dataset
from tsvista.io.tables.layouts import table_contents
from tsvista.io.unpacking import File, refusing_damage
from tsvista.series.cells.table import Table, plain_column


def read(file: File, options: ReadOptions) -> Contents:
    stored = _dataset(file.path) if file.is_folder else _one_file(file.content)
    with refusing_damage("Parquet"):
        stored.validate(full=True)
        # pandas stores its index in the last columns or, if it is a range, in the metadata alone.
        levels = (stored.schema.pandas_metadata or {}).get("index_columns", [])
        order = sorted(
            range(stored.num_columns), key=lambda at: stored.field(at).name not in levels
        )
        names = [stored.field(at).name for at in order]
        columns = [plain_column(stored.column(at)) for at in order]
        index = [at for at, name in enumerate(names) if name in levels]
        names = ["" if at in index and it.startswith("__") else it for at, it in enumerate(names)]
        for level in (it for it in levels if isinstance(it, dict) and (it["start"] or it["name"])):
            if len(steps := range(level["start"], level["stop"], level["step"])) == len(stored):
                index, names = [len(names)], [*names, str(level["name"] or "")]
                columns.append(pa.array(np.arange(steps.start, steps.stop, steps.step)))
    return table_contents(typed_table(names, columns, tuple(index)), file, options)


def typed_table(names: list[str], columns: list[Any], index: tuple[int, ...] = ()) -> Table:
    """A table whose columns have types, and whose rows are on no line."""
    if not columns or not len(columns[0]):
        raise ValueError("it has no rows")
    return Table(names, columns, lambda row: f"row {row + 1}", index=index)


def _one_file(content: bytes) -> Any:
    from pyarrow.parquet import ParquetFile

    with refusing_damage("Parquet"):
        file = ParquetFile(pa.BufferReader(content))
        rows, width = file.metadata.num_rows, file.metadata.num_columns
    _check_size(rows, width)
    with refusing_damage("Parquet"):
        return file.read(use_threads=False)


def _dataset(folder: str) -> Any:
    from pyarrow.dataset import dataset

    with refusing_damage("a Parquet data set"):
        parts = dataset(parts_of_dataset(folder), partitioning="hive", partition_base_dir=folder)
        rows = parts.count_rows()
    _check_size(rows, len(parts.schema))
    with refusing_damage("a Parquet data set"):
        return parts.to_table()


def _check_size(rows: int, width: int) -> None:
    limits.check_size(width, limits.MAX_COLUMNS, "columns")
    limits.check_size(rows * width, limits.MAX_CELLS, "cells")
