"""Writing a table of results as CSV, Parquet or JSON."""

import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from tsvista._base.files import PathLike, written_whole


def write_table(frame: pd.DataFrame, path: PathLike | None, *, format: str | None = None) -> None:
    """Write a frame to `path`, or to standard output. A named index becomes the first columns.

    `format` is "csv", "parquet" or "json"; by default the path's suffix says which.
    """
    write_tables([frame], path, format=format)


def write_tables(
    frames: Iterable[pd.DataFrame], path: PathLike | None, *, format: str | None = None
) -> None:
    """Write frames with the same columns as one table, whose bytes do not depend on the split."""
    kind = table_format(path, format)
    frame = pd.concat(frames)
    frame = frame.reset_index(drop=not any(frame.index.names))
    if path is None:
        frame.to_csv(sys.stdout, index=False)
        return
    with written_whole(path) as draft:
        if kind == "json":
            frame.to_json(draft, orient="records", double_precision=15)
        else:
            getattr(frame, f"to_{kind}")(draft, index=False)


def table_format(path: PathLike | None, format: str | None = None) -> str:
    """The format that will be written. Call it before a long job, to refuse a bad name early."""
    return format or (Path(path).suffix[1:] if path else "csv")
