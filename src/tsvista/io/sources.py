"""Finding the files to read, and naming them, without opening any."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tsvista._base.files import PathLike

STANDARD_INPUT = "-"
SUFFIXES = (".csv", ".tsv", ".txt", ".npy", ".npz", ".ts", ".arff", ".xlsx", ".parquet")


@dataclass(frozen=True, slots=True)
class Source:
    """One file. Its cases are named after `name`, and take `label` unless they have their own."""

    path: str
    name: str
    label: str | None = None


def find_sources(paths: PathLike | Iterable[PathLike]) -> list[Source]:
    """List the given files in their order, and each given folder's files in sorted order."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    found = [source for path in map(os.fspath, given) for source in _sources(path)]
    counts = Counter(source.name for source in found)
    return [s if counts[s.name] == 1 else Source(s.path, s.path, s.label) for s in found]


def _sources(path: str) -> Iterator[Source]:
    if not Path(path).is_dir():
        yield Source(path, Path(path).stem)
        return
    for file in sorted(Path(path).rglob("*")):
        if file.suffix in SUFFIXES:
            inside = file.relative_to(path)
            label = inside.parts[0] if len(inside.parts) > 1 else None
            yield Source(str(file), inside.with_suffix("").as_posix(), label)
