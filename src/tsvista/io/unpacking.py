"""From a path to bytes, and from bytes to text."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from charset_normalizer import from_bytes

from tsvista._runtime.wording import listed
from tsvista.io import limits
from tsvista.io.companions import companions_of
from tsvista.io.sources import STANDARD_INPUT, open_archive

Expected = Literal["series", "collection", "one of many", "either"]
"""What the caller takes a file for, which settles what a 2-D array is."""

_ZIP = b"PK\x03\x04"
_LARGEST_LOADED = 2**22
_UNPACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda packed: pa.CompressedInputStream(packed, "zstd"),
}
# A table has too few letters to tell legacy code pages apart: among all, "°C" passes for Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_LONE_CR = re.compile(rb"\r[^\n]")
_HEAD_BYTES = 2**16
_BLOCK = 2**24


@dataclass
class File:
    """A file or standard input, which is loaded and decoded only when a format asks for that."""

    path: str
    expected: Expected = "either"
    encoding: str | None = None
    labels: str | None = None
    """The path of a file that holds the labels of this one's cases."""
    member: str | None = None
    """Its name inside the zip archive at `path`."""
    given: bytes | None = None
    """Its bytes, if they have been read already."""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        path = Path(self.member or self.path)
        self.name: str = path.name
        self.suffix: str = path.suffix.lower()
        is_own = self.path != STANDARD_INPUT and self.member is None
        self.is_folder: bool = is_own and path.is_dir()
        self.is_large = is_own and path.is_file() and path.stat().st_size > _LARGEST_LOADED

    @property
    def size(self) -> int:
        return Path(self.path).stat().st_size if self.head and self.is_large else len(self.content)

    def part(self, start: int, size: int) -> bytes:
        """Some bytes of the content. A large plain file is not loaded for them."""
        if not (self.head and self.is_large):
            return self.content[start : start + size]
        with Path(self.path).open("rb") as file:
            file.seek(start)
            return file.read(size)

    @cached_property
    def companions(self) -> list[Path]:
        return companions_of(Path(self.path))

    def with_companions(self) -> Path:
        """The path for a library that opens a record's files itself, once all are there."""
        if self.member is not None or self.path == STANDARD_INPUT:
            raise ValueError(f"a {self.suffix} file is read only from a folder; unpack it")
        if lost := [it.name for it in self.companions if not it.is_file()]:
            raise ValueError(f"it needs {listed(lost)} beside it, which is missing")
        return Path(self.path).absolute()

    @cached_property
    def head(self) -> bytes:
        """The first bytes of the content. A large plain file is not loaded for them."""
        if self.is_large:
            with Path(self.path).open("rb") as file:
                head = file.read(_HEAD_BYTES)
            if not head.startswith((_ZIP, *_UNPACKERS)):
                return head
            self.is_large = False
        return self.content[:_HEAD_BYTES]

    @cached_property
    def content(self) -> bytes:
        """Decompressed, and taken out of a zip archive that holds nothing else."""
        content = _decompressed(self._stored())
        if content.startswith(_ZIP) and len(members := _zip_members(content)) == 1:
            return content if members[0].endswith(".npy") else zip_member(content, members[0])
        return content

    def _stored(self) -> bytes:
        if self.member is not None:
            with refusing_damage("a zip archive"):
                archive = open_archive(self.path)
            limits.check_size(archive.getinfo(self.member).file_size, limits.MAX_BYTES, "bytes")
            with refusing_damage("a zip archive"):
                return archive.read(self.member)
        return _bytes_of(self.path) if self.given is None else self.given

    @cached_property
    def members(self) -> list[str]:
        """The files in it, if it is a zip archive."""
        return _zip_members(self.content) if self.head.startswith(_ZIP) else []

    @cached_property
    def text(self) -> bytes:
        """As UTF-8 whose lines end in LF or CR LF."""
        if self.head.startswith(_ZIP):
            raise ValueError(f"it is a zip archive of {listed(self.members)}; unpack it")
        text, notes = _as_utf8(self.content, self.encoding)
        self.notes += notes
        return text


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Turn whatever a format's library raises on a broken file into one kind of error."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        reason = str(error).partition("\n")[0][:200] or type(error).__name__
        raise ValueError(f"it cannot be read as {kind}: {reason}") from error


def extra(module: str, name: str) -> Any:
    """Import what one of the package's extras brings."""
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtraError(
            f"reading it needs {module}: pip install 'tsvista[{name}]'"
        ) from None


class MissingExtraError(ImportError, ValueError):
    """Input that cannot be read, and also what `import` would raise."""


def _bytes_of(path: str) -> bytes:
    if path == STANDARD_INPUT:
        content = _at_most(sys.stdin.buffer, limits.MAX_BYTES)
    else:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check_size(size, limits.MAX_BYTES, "bytes")
            content = file.read() if size else _at_most(file, limits.MAX_BYTES)
    return content


def _decompressed(content: bytes) -> bytes:
    limits.check_size(len(content), limits.MAX_BYTES, "bytes")
    for signature, unpacker in _UNPACKERS.items():
        if content.startswith(signature):
            limit = limits.unpacked_limit(len(content))
            with refusing_damage("a compressed file"), unpacker(io.BytesIO(content)) as stream:
                content = _at_most(stream, limit)
            limits.check_size(len(content), limit, "bytes when unpacked")
            break
    return content


def _zip_members(content: bytes) -> list[str]:
    """The files in a zip archive, which must not unpack to more than the limit."""
    with refusing_damage("a zip archive"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
    size = sum(member.file_size for member in members)
    limits.check_size(size, limits.unpacked_limit(len(content)), "bytes when unpacked")
    names = [member.filename for member in members]
    return [name for name in names if not name.endswith("/") and not name.startswith("__MACOSX")]


def zip_member(content: bytes, name: str) -> bytes:
    """The bytes of one file in a zip archive."""
    with refusing_damage("a zip archive"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name)


def _as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text, and a note on any other encoding than UTF-8."""
    # Most of a large table is ASCII, which needs no decoding.
    cut = content.find(b"\n", _HEAD_BYTES) + 1
    rest = np.frombuffer(content, np.int8)[cut:]
    head = content[:cut] if cut and len(rest) and rest.min() > 0 else content
    text, encoding = _decoded(head, encoding)
    if encoding != "utf_8":
        content = text.encode(errors="replace") + content[len(head) :]
    if _LONE_CR.search(content, 0, _HEAD_BYTES):
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content, [] if encoding == "utf_8" else [f"encoding {encoding}"]


def lines_of(text: bytes, start: int = 0, end: int | None = None) -> Iterator[str]:
    """The lines of a file's text, without their ends."""
    end = len(text) if end is None else end
    while start < end:
        stop = text.find(b"\n", start, end) + 1 or end
        yield text[start:stop].decode().rstrip("\r\n").lstrip("\ufeff")
        start = stop


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is None:
        matches = from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
        )
        # The library ranks by how much like prose a reading looks, but valid UTF-8 is no accident.
        match = min(matches, key=lambda it: ("\0" in str(it), it.encoding != "utf_8"), default=None)
        text, encoding = (str(match), match.encoding) if match else ("\0", "")
    else:
        try:
            text = content.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"encoding={encoding!r} does not fit: {error}") from None
    if "\0" in text:
        raise ValueError(
            "it is neither text nor of a known format. Name a record of several files by its "
            "header (.hea, .vhdr or .set); if it is text, name its encoding with encoding="
        )
    return text, encoding


def _at_most(stream: Any, limit: int) -> bytes:
    """Read a stream to its end, or to just past the limit."""
    gathered = io.BytesIO()
    while gathered.tell() <= limit and (block := stream.read(_BLOCK)):
        gathered.write(block)
    return gathered.getvalue()
