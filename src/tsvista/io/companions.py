"""The files that belong to a recording: its signals, its markers and its annotations."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

_HEADS = (".hea", ".vhdr", ".set")
_RECORDINGS = re.compile(r"(?i).+\.([eb]df|hea|vhdr|set|fif|wav|flac)(\.gz)?")
_ENDING = re.compile(r"(?i)([-_](eeg|ieeg|meg|raw)|(?P<psg>\w[-_]psg))?(\.\w+)(\.gz)?$")
_NOTES = r"[-_. ](hypnogram|hypno|annotations?|events|labels|stages)\.([eb]df|csv|tsv|txt)"
_ANNOTATIONS = re.compile(rf"(?i)(.+?)({_NOTES}|\.atr)")
_ABOUT = re.compile(r"(?i)(.*_(channels|electrodes|scans|sessions)|participants)\.tsv|RECORDS\.txt")
_HEADER_BYTES = 2**22


def companions_of(path: Path) -> list[Path]:
    """The other files of a record of several, whether they are there or not."""
    suffix = path.suffix.lower()
    if suffix not in _HEADS or not path.is_file():
        return []
    if suffix == ".set":
        return [it for it in [path.with_suffix(".fdt")] if it.exists()]
    with path.open("rb") as file:
        text = os.fsdecode(file.read(_HEADER_BYTES))
    if suffix == ".vhdr":
        names = re.findall(r"(?m)^(?:Data|Marker)File=([^\r\n]+)", text)
        return [path.parent / it.replace("$b", path.stem) for it in names]
    record, *names = re.findall(r"(?m)^[ \t]*([^#\s]+)[ \t]+\d", text) or [""]
    files = [path.parent / it for it in dict.fromkeys(names) if it != "~"]
    if "/" not in record:
        return files
    heads = [it.with_name(f"{it.name}.hea") for it in files if it.name != path.stem]  # segments
    return [*heads, *(it for head in heads for it in _signal_files(head))]


def _signal_files(head: Path) -> list[Path]:
    lines = head.read_text("latin-1").splitlines() if head.is_file() else []
    names = [it.split()[0] for it in lines if it.split() and not it.lstrip().startswith("#")]
    return [head.parent / it for it in dict.fromkeys(names[1:]) if it != "~"]


def annotations_beside(path: Path) -> list[Path]:
    """The hypnograms, `.atr` files and tables of events that are named after a recording."""
    if not path.is_file():
        return []
    index = _annotation_files(path.parent.absolute(), path.parent.stat().st_mtime_ns)
    ending = _ENDING.search(path.name)
    stem = path.name[: ending.start()] if ending else path.name
    if ending and ending["psg"]:  # Sleep-EDF's last letter stands for the scorer
        return [
            path.parent / it for key, found in index.items() if key[:-1] == stem for it in found
        ]
    return [path.parent / it for key in {stem, path.stem} for it in index.get(key, ())]


def names_annotations(name: str) -> bool:
    """Whether a file is named as a recording's annotations are."""
    return bool(_ANNOTATIONS.fullmatch(name))


def record_of(path: str) -> str:
    """The header of the record that a file such as `100.dat` or `run.eeg` belongs to; or itself."""
    given = Path(path)
    if given.suffix.lower() in (".dat", ".mat", ".atr", ".eeg", ".vmrk", ".fdt"):
        for head in map(given.with_suffix, _HEADS):
            if head.is_file() and given in [*companions_of(head), *annotations_beside(head)]:
                return str(head)
    return path


def belonging_to_others(paths: Iterable[str]) -> set[Path]:
    """Those files that, beside these, are no recordings of their own."""
    given = set(map(Path, paths))
    recordings = {it for it in given if _RECORDINGS.fullmatch(it.name)}
    if not recordings:
        return set()
    own = (it for path in recordings for it in [*companions_of(path), *annotations_beside(path)])
    later_parts = (
        it for it in recordings if it != (first := _first_part(it)) and first in recordings
    )
    return {*own, *later_parts, *(it for it in given if _ABOUT.fullmatch(it.name))}


def _first_part(path: Path) -> Path:
    """MNE cuts a large file into `run.fif`, `run-1.fif` and so on, and opens them by the first."""
    is_large = path.suffix == ".fif" and re.search(r"(raw|meg|eeg|sss)-\d+$", path.stem)
    return path.with_stem(path.stem.rpartition("-")[0]) if is_large else path


@lru_cache(maxsize=8)
def _annotation_files(folder: Path, _changed_at: int) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in sorted(it.name for it in folder.iterdir()):
        if match := _ANNOTATIONS.fullmatch(name):
            found.setdefault(match[1], []).append(name)
    return found
