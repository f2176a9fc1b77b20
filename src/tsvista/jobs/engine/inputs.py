"""The files and the code of a job, and telling when they have changed."""

import hashlib
import secrets
import stat
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tsvista
from tsvista.io.annotations import all_files_of
from tsvista.io.options import ReadOptions
from tsvista.io.sources import STANDARD_INPUT, Source
from tsvista.jobs.engine.checkpoint import digest


class Input(NamedTuple):
    """A file as it was when the job began. A pipe has no stamp, and can be read only once."""

    source: Source
    stamp: tuple[int, ...] | None
    key: str
    paths: tuple[str, ...] = ()
    """All that reading it opens."""


def stamped(source: Source, reading: ReadOptions, *, remote: bool) -> Input:
    """Note a file's size and times. Remote workers are given its absolute path."""
    paths = tuple(
        it if it == STANDARD_INPUT else str(Path(it).absolute())
        for it in all_files_of(source, reading)
    )
    stamp = _stamp_of(paths)
    if stamp is None:
        if remote:
            raise ValueError("workers read the files themselves, so they cannot read from a pipe")
        return Input(source, None, secrets.token_hex(16))
    labels = source.labels_path and str(Path(source.labels_path).absolute())
    absolute = replace(source, path=str(Path(source.path).absolute()), labels_path=labels)
    return Input(absolute if remote else source, stamp, digest(repr((absolute, stamp))), paths)


def code_version() -> str:
    """The version, with a digest of the code, which also tells apart two builds of one version."""
    return f"{tsvista.__version__}+{_code_digest()}"


@cache
def _code_digest() -> str:
    code = hashlib.sha256()
    for path in sorted(Path(tsvista.__file__).parent.rglob("*.py")):
        code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return code.hexdigest()[:8]


def check_unchanged(file: Input) -> None:
    """Refuse what was read from a file that is no longer as it was stamped."""
    if file.paths and _stamp_of(file.paths) != file.stamp:
        raise ValueError("it changed while the job ran")


def _stamp_of(paths: tuple[str, ...]) -> tuple[int, ...] | None:
    stamps = list(map(_stamp, paths))
    return None if None in stamps else tuple(it for stamp in stamps for it in stamp or ())


def _stamp(path: str) -> tuple[int, ...] | None:
    if path == STANDARD_INPUT:
        return None
    try:
        status = Path(path).stat()
    except OSError:
        return ()  # reading it will say why
    is_file = stat.S_ISREG(status.st_mode)
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if is_file else None
