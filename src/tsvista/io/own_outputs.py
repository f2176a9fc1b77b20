"""Recognising what tsvista has written, so that it may be replaced and is never taken for data."""

import json
import re
from html import unescape
from pathlib import Path

from tsvista._runtime.files import PathLike

PAGE = "report.html"
_OWN_FILES = re.compile(r'<meta name="tsvista-files" content="([^"]*)">')

MANIFEST, SETTINGS, ARRAY = "manifest.csv", "settings.json", "images.npy"


class FeatureTableError(ValueError):
    """A table that `tsvista features` wrote, among files that are taken for recordings."""


def companions(array: Path) -> dict[str, Path]:
    """Where each file of a set goes, if the output names the array and not a folder."""
    return {ARRAY: array} | {name: array.with_suffix(f".{name}") for name in (SETTINGS, MANIFEST)}


def is_image_settings(settings: Path) -> bool:
    """Whether this file holds the settings of an image set."""
    try:
        return json.loads(settings.read_bytes())["made_by"].startswith("tsvista ")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def report_files(folder: PathLike, page: str = PAGE) -> list[str]:
    """The files that earlier reports wrote into the folder."""
    if not Path(folder, page).is_file():
        return []
    with Path(folder, page).open(encoding="utf-8", errors="replace") as text:
        listed = _OWN_FILES.search(text.read(8192))
    return [page, *json.loads(unescape(listed[1]))] if listed else []


def files_of_array_sets(folder: str, names: list[str]) -> set[str]:
    """Of a folder's entries, those that belong to an image set written as one array."""
    has_settings = any(name.endswith(SETTINGS) for name in names)
    sets = [
        companions(Path(folder, name))
        for name in names
        if has_settings and name[-4:].lower() == ".npy"
    ]
    ours = [
        files
        for files in sets
        if is_image_settings(files[SETTINGS]) and _holds_images(files[ARRAY])
    ]
    return {path.name for files in ours for path in files.values()}


def is_own_folder(folder: str) -> bool:
    """Whether a report or an image set was written here."""
    return is_image_settings(Path(folder, SETTINGS)) or bool(report_files(folder))


def names_features(names: list[str]) -> bool:
    """Whether a table with these columns is one that `tsvista features` wrote."""
    return names[0] == "case" and all("__" in name for name in names[5:] or names[-1:])


def _holds_images(array: Path) -> bool:
    """No recording has four axes, so data that has taken the array's place is never passed over."""
    import numpy as np

    try:
        return np.load(array, mmap_mode="r", allow_pickle=False).ndim == 4
    except (OSError, ValueError, EOFError, AttributeError):  # no array, or an archive of them
        return False
