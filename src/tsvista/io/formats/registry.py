"""The formats that are read. A file's content chooses among them, and a folder's walk goes by their
suffixes. Each names a module here that defines `read(file, options)`. This one loads no NumPy.
"""

import re
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from tsvista.io.options import ReadOptions

if TYPE_CHECKING:
    from tsvista.io.contents import Contents
    from tsvista.io.unpacking import File

_COMMENTS = rb"(?i)(?:\xef\xbb\xbf)?(?:\s|[#%][^\n]*+)*+"


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    recognises: "Callable[[File], object]"


def _is_workbook(file: "File") -> bool:
    is_zipped = any(it == "content.xml" or it.startswith("xl/") for it in file.members)
    return is_zipped or file.head.startswith(b"\xd0\xcf\x11\xe0")


def _is_numpy(file: "File") -> bool:
    are_arrays = [member.endswith(".npy") for member in file.members]
    return file.head.startswith(b"\x93NUMPY") or (bool(are_arrays) and all(are_arrays))


def _begins_with(pattern: bytes, suffix: str) -> "Callable[[File], object]":
    return lambda file: re.match(_COMMENTS + pattern, file.text) or file.suffix == suffix


FORMATS = (
    Format("parquet", (".parquet", ".pq"), lambda it: it.is_folder or it.head.startswith(b"PAR1")),
    Format("arrays", (".npy", ".npz"), _is_numpy),
    Format("workbooks", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), _is_workbook),
    Format("tsf", (".tsf",), _begins_with(rb"(?:@[^\n]*+\s*+)*?@(frequency|horizon)\b", ".tsf")),
    Format("arff", (".arff",), _begins_with(rb"@relation\b", ".arff")),
    Format(
        "ts", (".ts",), _begins_with(rb"@(problemname|timestamps|univariate|classlabel)", ".ts")
    ),
    Format(
        "text", (".csv", ".tsv", ".tab", ".txt", ".dat", ".asc", ".lvm", ".rdb"), lambda _: True
    ),
)
_PACKED = r"\.(?:gz|bz2|xz|zst|zip)"
_KNOWN = "|".join(re.escape(suffix) for it in FORMATS for suffix in it.suffixes)
SUFFIX = re.compile(rf"(({_KNOWN})({_PACKED})?|{_PACKED})$", re.IGNORECASE)


def contents_of(file: "File", options: ReadOptions) -> "Contents":
    """Read a file with the first format that recognises it."""
    found = next(it for it in FORMATS if it.recognises(file))
    contents = import_module(f"{__package__}.{found.module}").read(file, options)
    contents.notes.extend(file.notes)
    return contents
