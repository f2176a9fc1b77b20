"""Choosing a file's reader, by what the file holds and not by its name."""

from pathlib import Path

from tsvista._runtime.wording import listed
from tsvista.io.contents import Contents, Table
from tsvista.io.formats.archives import archive_kind, arff_contents, ts_contents
from tsvista.io.formats.numpy_files import NPY, Expected, npy_contents, npz_contents
from tsvista.io.formats.parquet import parquet_table
from tsvista.io.formats.workbooks import workbook_table
from tsvista.io.options import ReadOptions
from tsvista.io.own_outputs import names_features
from tsvista.io.tables.long import table_contents
from tsvista.io.tables.wide import rows_are_cases, wide_contents
from tsvista.io.text.delimited import text_table
from tsvista.io.unpacking import ZIP, as_utf8, content_of, zip_member, zip_members

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1"
_UNSUPPORTED = (".json", ".jsonl", ".xml", ".html", ".pkl", ".pickle", ".mat", ".edf", ".h5")
_TABLE_OPTIONS = ("id", "channel")
_LARGEST_LOADED_ARRAY = 2**22


def contents_of(path: str, options: ReadOptions, expected: Expected) -> Contents:
    found = _opened(path, options, expected)
    if isinstance(found, Contents):
        for name in _TABLE_OPTIONS:
            if getattr(options, name):
                raise ValueError(f"it is no table, so it has no column for --{name}")
        return found
    if expected == "one of many" and names_features(found.names):
        raise ValueError("it is a table of features, not a recording; move it out of the folder")
    if options.rows in ("cases", "channels") or (
        options.rows is None and rows_are_cases(found, Path(path).name, options)
    ):
        return wide_contents(found, options)
    return table_contents(found, options)


def holds_features(path: str) -> bool:
    """Whether a file is a table that `tsvista features` wrote."""
    try:
        found = _opened(path, ReadOptions(), "either")
    except ValueError:
        return False
    return isinstance(found, Table) and names_features(found.names)


def _opened(path: str, options: ReadOptions, expected: Expected) -> Contents | Table:
    suffix = Path(path).suffix.lower()
    if suffix in _UNSUPPORTED:
        raise ValueError(f"{suffix} files are not read; save the data as CSV, Parquet or .npy")
    if suffix == ".npy" and Path(path).stat().st_size > _LARGEST_LOADED_ARRAY:
        return npy_contents(path, options, expected)
    content = content_of(path)
    if content.startswith(ZIP) and len(members := zip_members(content)) == 1:
        content = content if members[0].endswith(".npy") else zip_member(content, members[0])
    if content.startswith(NPY):
        return npy_contents(content, options, expected)
    if content.startswith(_PARQUET):
        return parquet_table(content)
    if content.startswith(_OLD_WORKBOOK):
        return workbook_table(content, [], options)
    if content.startswith(ZIP):
        return _zipped(content, options, expected)

    content, notes = as_utf8(content, options.encoding)
    reader = {"ts": ts_contents, "arff": arff_contents}.get(archive_kind(content) or suffix[1:])
    found = (reader or text_table)(content, options)
    found.notes.extend(notes)
    return found


def _zipped(content: bytes, options: ReadOptions, expected: Expected) -> Contents | Table:
    members = zip_members(content)
    if "content.xml" in members or any(member.startswith("xl/") for member in members):
        return workbook_table(content, members, options)
    if members and all(member.endswith(".npy") for member in members):
        return npz_contents(content, options, expected)
    raise ValueError(f"it is a zip archive of {listed(members)}; unpack it, and read the folder")
