"""Writing a file so that it appears whole or not at all."""

import glob
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Yield a draft's path, with the same suffixes, and move the draft into place on success."""
    target = Path(path)
    if target.is_dir():
        raise ValueError(f"{target} is a folder; name a file to write")
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{secrets.token_hex(4)}.{target.name}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno is not None and error.filename is None:
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: PathLike) -> None:
    """Remove the drafts that a killed run left. Only the one run that may write `path` may ask."""
    target = Path(path).resolve()
    for draft in target.parent.glob(f".draft-????????.{glob.escape(target.name)}"):
        draft.unlink()


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that is one of the inputs, under any of its names."""
    if Path(output).exists():
        for source in inputs:
            with suppress(OSError):  # "-" is standard input, which a shell may have opened on it
                status = os.fstat(0) if os.fspath(source) == "-" else Path(source).stat()
                if stat.S_ISREG(status.st_mode) and os.path.samestat(status, Path(output).stat()):
                    raise ValueError(f"{output} is an input file; name another output")
