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

JSON = (".json", ".jsonl", ".ndjson")
_COMMENTS = rb"(?i)(?:\xef\xbb\xbf)?(?:\s|[#%][^\n]*+)*+"


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    recognises: "Callable[[File], object]"
    title: str = ""
    """If a file with such a suffix is never to be taken for text."""


def _is_workbook(file: "File") -> bool:
    is_zipped = any(it == "content.xml" or it.startswith("xl/") for it in file.members)
    return is_zipped or file.head.startswith(b"\xd0\xcf\x11\xe0")


def _is_numpy(file: "File") -> bool:
    are_arrays = [member.endswith(".npy") for member in file.members]
    return file.head.startswith(b"\x93NUMPY") or (bool(are_arrays) and all(are_arrays))


def _begins_with(pattern: bytes, suffix: str) -> "Callable[[File], object]":
    return lambda file: re.match(_COMMENTS + pattern, file.text) or file.suffix == suffix


def _starts(pattern: bytes) -> "Callable[[File], object]":
    return lambda file: re.match(pattern, file.head, re.DOTALL)


is_edf = _starts(rb"(0 {7}|\xffBIOSEMI).{160}\d\d.\d\d.\d\d[ \d]\d.[ \d]\d.")
FORMATS = (
    Format("parquet", (".parquet", ".pq"), lambda it: it.is_folder or it.head.startswith(b"PAR1")),
    Format("arrays", (".npy", ".npz"), _is_numpy),
    Format("devices.edf", (".edf", ".bdf"), is_edf, "EDF or BDF"),
    Format("devices.wfdb_records", (".hea",), lambda it: it.suffix == ".hea"),
    Format(
        "devices.mne_files",
        (".vhdr", ".set", ".fif"),
        lambda it: re.search(r"(?i)\.(vhdr|set|fif(\.gz)?)$", it.name),
    ),
    Format(
        "devices.audio", (".wav", ".flac"), _starts(rb"fLaC|(RIF[FX]|RF64).{4}WAVE"), "WAV or FLAC"
    ),
    Format(
        "hdf5",
        (".h5", ".hdf5", ".nc", ".nc4"),
        _starts(rb"CDF[\1\2]|(.{512})?\x89HDF"),
        "HDF5 or NetCDF",
    ),
    Format("matlab", (".mat",), lambda it: it.head.startswith(b"MATLAB") or it.suffix == ".mat"),
    Format("workbooks", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), _is_workbook),
    Format(
        "json_records", JSON, lambda it: re.match(rb'[\[\s]*\{\s*"', it.text) or it.suffix in JSON
    ),
    Format("tsf", (".tsf",), _begins_with(rb"(?:@[^\n]*+\s*+)*?@(frequency|horizon)\b", ".tsf")),
    Format("arff", (".arff",), _begins_with(rb"@relation\b", ".arff")),
    Format(
        "ts", (".ts",), _begins_with(rb"@(problemname|timestamps|univariate|classlabel)", ".ts")
    ),
    Format(
        "text", (".csv", ".tsv", ".tab", ".txt", ".dat", ".asc", ".lvm", ".rdb"), lambda _: True
    ),
)
_N_BINARY = [it.module for it in FORMATS].index("json_records")
_PACKED = r"\.(?:gz|bz2|xz|zst|zip)"
_KNOWN = "|".join(re.escape(suffix) for it in FORMATS for suffix in it.suffixes)
SUFFIX = re.compile(rf"(({_KNOWN})({_PACKED})?|{_PACKED})$", re.IGNORECASE)


def contents_of(file: "File", options: ReadOptions) -> "Contents":
    """Read a file with the first format that recognises it."""
    found = next((it for it in FORMATS[:_N_BINARY] if it.recognises(file)), None)
    if found is None and (
        named := [it for it in FORMATS if it.title and file.suffix in it.suffixes]
    ):
        raise ValueError(
            f"it is named {file.suffix}, but does not begin as {named[0].title} does; it is "
            "damaged, or needs the suffix of what it really is"
        )
    found = found or next(it for it in FORMATS[_N_BINARY:] if it.recognises(file))
    contents = import_module(f"{__package__}.{found.module}").read(file, options)
    contents.notes.extend(file.notes)
    return contents
