"""The folder of an image set: safe names within it, and putting it in place whole."""

import csv
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tsvista.io.own_outputs import ARRAY, MANIFEST, SETTINGS, companions, is_image_settings

_UNSAFE = re.compile(r"[^\w.+\- ]|^[.+ ]|[. ]$")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_LONGEST_NAME = 60  # characters, of up to four bytes each
_LITTER = (".DS_Store", "Thumbs.db")


class ClassFolders:
    """A folder's name for each label: one harmless step of a path, on any file system.

    No two labels share a folder, also where the file system ignores case.
    """

    def __init__(self) -> None:
        self._names: dict[str | None, str] = {}
        self._taken = {MANIFEST, SETTINGS}

    def name(self, label: str | None) -> str:
        if label not in self._names:
            text = unicodedata.normalize("NFC", label or "unlabelled")[:_LONGEST_NAME]
            stem = "_" * bool(_DEVICE.match(text)) + _UNSAFE.sub("_", text)
            name, count = stem, 1
            while name.casefold() in self._taken:
                count += 1
                name = f"{stem}~{count}"
            self._taken.add(name.casefold())
            self._names[label] = name
        return self._names[label]


def check_output(output: Path) -> None:
    """Refuse an output that holds anything but an earlier image set."""
    if output.suffix.lower() == ".npy":
        files = companions(output)
        for name, path in files.items():
            is_ours = name == ARRAY or is_image_settings(files[SETTINGS])
            if path.exists() and not (path.is_file() and is_ours):
                raise ValueError(f"{path} is in the way; name another output")
    elif output.exists() and not output.is_dir():
        raise ValueError(f"{output} is a file; name a folder, or an .npy file")
    elif output.exists():
        ours = _listed_files(output)
        for folder, folders, names in os.walk(output):
            links = [name for name in folders if Path(folder, name).is_symlink()]
            for path in (Path(folder, name).relative_to(output) for name in names + links):
                if path.name not in _LITTER and _comparable(path) not in ours:
                    raise ValueError(
                        f"{output} holds {path}, which is no part of an image set; "
                        "name a new or empty folder"
                    )


@contextmanager
def set_written_whole(output: Path) -> Iterator[Path]:
    """Yield a draft folder, and move what it holds into place on success.

    Only the one run that may write `output` may ask.
    """
    target = output.resolve()
    draft = target.with_name(f".{target.name}.tsvista-draft")
    shutil.rmtree(draft, ignore_errors=True)  # of a run that was killed
    (draft / "new").mkdir(parents=True)
    try:
        yield draft / "new"
        check_output(output)
        if output.suffix.lower() == ".npy":
            for name, path in companions(output).items():
                (draft / "new" / name).replace(path.resolve())
        elif os.path.ismount(target) or Path.cwd().is_relative_to(
            target
        ):  # it must stay where it is
            (draft / "old").mkdir()
            _move(_contents(target)[::-1], draft / "old")
            _move(_contents(draft / "new"), target)
        else:
            if target.exists():
                shutil.copymode(target, draft / "new")
                target.rename(draft / "old")
            (draft / "new").rename(target)
    finally:
        if (draft / "old").exists() and not target.exists():
            (draft / "old").rename(target)
        shutil.rmtree(draft, ignore_errors=True)


def _contents(folder: Path) -> list[Path]:
    """The settings and the manifest first, so that a half-moved set is still known as ours."""
    return sorted(folder.iterdir(), key=lambda path: (path.name != SETTINGS, path.name != MANIFEST))


def _move(paths: list[Path], destination: Path) -> None:
    for path in paths:
        shutil.move(path, destination / path.name)


def _listed_files(folder: Path) -> set[str]:
    if not is_image_settings(folder / SETTINGS):
        return set()
    if not (folder / MANIFEST).is_file():
        return {SETTINGS}
    with (folder / MANIFEST).open(encoding="utf-8", errors="replace", newline="") as manifest:
        rows = csv.reader(manifest)
        is_array = next(rows, [])[:1] == ["index"]
        images = {ARRAY} if is_array else {_comparable(Path(row[0])) for row in rows if row}
    return images | {MANIFEST, SETTINGS}


def _comparable(path: Path) -> str:
    return unicodedata.normalize("NFC", path.as_posix())  # macOS may take accents apart
