"""Writing a file so that it appears whole or not at all."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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
        for source in map(Path, inputs):
            if source.exists() and source.samefile(output):
                raise ValueError(f"{output} is an input file; name another output")
