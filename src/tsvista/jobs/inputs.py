"""The files of a job: telling when one has changed, and reading it where the work is done."""

import hashlib
import secrets
import stat
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tsvista
from tsvista.io.options import ReadOptions
from tsvista.io.reading import Case, read_cases
from tsvista.io.sources import STANDARD_INPUT, Source
from tsvista.jobs.store import digest

_MOST_FILES_HELD = 2


class Input(NamedTuple):
    """A file as it was when the job began. A pipe has no stamp, and can be read only once."""

    source: Source
    stamp: tuple[int, ...] | None
    key: str


def stamped(source: Source, *, remote: bool) -> Input:
    """Note a file's size and times. Remote workers are given its absolute path."""
    stamp = _stamp(source.path)
    if stamp is None:
        if remote:
            raise ValueError("workers read the files themselves, so they cannot read from a pipe")
        return Input(source, None, secrets.token_hex(16))
    absolute = replace(source, path=str(Path(source.path).absolute()))
    return Input(absolute if remote else source, stamp, digest(repr((absolute, stamp))))


@cache
def code_version() -> str:
    """The version, with a digest of the code, which also tells apart two builds of one version."""
    code = hashlib.sha256()
    for path in sorted(Path(tsvista.__file__).parent.rglob("*.py")):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{tsvista.__version__}+{code.hexdigest()[:8]}"


class HeldFiles:
    """The last files that were split into parts, so that each process reads such a file once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[tuple[Input, ReadOptions, bool], Sequence[Case]] = {}

    def cases(
        self, file: Input, options: ReadOptions, *, clean: bool, shared: bool
    ) -> Sequence[Case]:
        """The file's cases. With `shared`, other threads may want them now, so only one reads."""
        key = (file, options, clean)
        if not shared:
            return self._held.get(key) or _read(*key)
        with self._lock:
            if key not in self._held:
                self._hold(key, _read(*key))
            return self._held[key]

    def keep(
        self, file: Input, options: ReadOptions, cases: Sequence[Case], *, clean: bool
    ) -> None:
        with self._lock:
            self._hold((file, options, clean), cases)

    def release(self) -> None:
        self._held = {}

    def _hold(self, key: tuple[Input, ReadOptions, bool], cases: Sequence[Case]) -> None:
        self._held[key] = cases
        for old in [key for key in self._held if key[0].stamp is not None][:-_MOST_FILES_HELD]:
            del self._held[old]


HELD = HeldFiles()


def _read(file: Input, options: ReadOptions, clean: bool) -> Sequence[Case]:
    cases = list(read_cases(file.source, options, clean=clean))
    if _stamp(file.source.path) != file.stamp:
        raise ValueError("it changed while the job ran")
    return cases


def _stamp(path: str) -> tuple[int, ...] | None:
    if path == STANDARD_INPUT:
        return None
    try:
        status = Path(path).stat()
    except OSError:
        return ()  # reading it will say why
    is_file = stat.S_ISREG(status.st_mode)
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if is_file else None
