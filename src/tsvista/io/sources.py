"""Finding the files to read, and naming them, without reading any."""

import glob
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from tsvista._runtime.files import PathLike
from tsvista.io import limits
from tsvista.io.companions import belonging_to_others, companions_of, record_of
from tsvista.io.formats.registry import JSON, SUFFIX
from tsvista.io.own_outputs import files_of_array_sets, is_own_folder

STANDARD_INPUT = "-"
SIDES = ("train", "val", "test")
DATA_NAME = re.compile(r"(?i)(?:(.*)_)?(?:x|data)(?:_?(train|test|valid|val)|_(.*))?")
LABEL_NAME = re.compile(
    r"(?i)(?:(.*)_)?(?:y|labels?|targets?|class|classes)(?:_?(train|test|valid|val)|_(.*))?"
)

_NOT_DATA = re.compile(
    r"[.~]|__MACOSX$|(readme|licen[sc]e|changelog)(\.\w+|.*\.txt)$", re.IGNORECASE
)
_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SIDES |= dict.fromkeys(("val", "valid", "validation"), "val")
_PART = re.compile(r"part[-._]\d.*|[0-9a-f]{32}-\d+\.parquet|[^=]+=.*")
_DIGITS = re.compile(r"[0-9]+")


@dataclass(frozen=True, slots=True)
class Source:
    """One file. Its cases are named after `name`, and take `label` unless they have their own."""

    path: str
    name: str
    label: str | None = None
    is_alone: bool = False
    """Whether it is the only file and was named itself, so that its cases need no prefix."""
    side: str | None = None
    """Which of "train", "val" and "test" its folder or its name puts it in."""
    labels_path: str | None = None
    member: str | None = None
    """Its name inside the zip archive at `path`."""
    content: bytes | None = field(default=None, repr=False)
    """Its bytes, if they have been read already."""

    @property
    def title(self) -> str:
        """Its name for a message."""
        if self.path == STANDARD_INPUT:
            return "standard input"
        return self.path if self.member is None else f"{self.path}/{self.member}"


def find_sources(paths: PathLike | Iterable[PathLike]) -> list[Source]:
    """List the given files in their order, and each given folder's files in sorted order.

    A file in a subfolder takes the subfolder's name as its label.
    """
    given = [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]
    given = [match for path in given for match in _expanded(path)]
    heads = {path: record_of(path) for path in given}
    given = [path for path in given if heads[path] == path]
    kept = set(map(Path, given))
    records = [it for it in dict.fromkeys(heads.values()) if Path(it) not in kept]
    given = _without_companions(given + records)
    if not given:
        raise ValueError("no file was given")
    found: list[Source] = []
    for path in given:
        is_folder = path != STANDARD_INPUT and Path(path).is_dir()
        if is_folder and not parts_of_dataset(path):
            found += _in_folder(path, is_one_of_several=len(given) > 1)
        elif members := _members(path):
            found += _in_archive(path, members, (Path(path).stem,) * (len(given) > 1))
        elif path == STANDARD_INPUT or Path(path).exists():
            own = (Path(path).resolve() if is_folder else Path(path)).name
            name = "stdin" if path == STANDARD_INPUT else without_suffix(own)
            found.append(Source(path, _as_text(name), is_alone=len(given) == 1))
        else:
            raise NoSuchFileError(f"{path}: there is no such file or folder")
    return _named_apart(_labelled(_with_label_files(found)))


def _expanded(path: str) -> list[str]:
    """Windows' shells, and Python, leave `~` and wildcards as they are typed."""
    if not (path.startswith("~") or glob.has_magic(path)) or os.path.lexists(path):
        return [path]
    return sorted(glob.glob(os.path.expanduser(path), recursive=True)) or [path]  # noqa: PTH111, PTH207


def files_of(source: Source) -> list[str]:
    """Every file that reading a source will open."""
    is_folder = source.path != STANDARD_INPUT and Path(source.path).is_dir()
    own = parts_of_dataset(source.path) if is_folder else [source.path]
    own += map(str, companions_of(Path(source.path)))
    return own + ([source.labels_path] if source.labels_path else [])


def parts_of_dataset(folder: str) -> list[str]:
    """The files of a folder, in order, if it is one Parquet table cut into parts."""
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not entry.name.startswith((".", "_"))]
    parts = []
    for entry in sorted(entries, key=lambda entry: _natural_order(entry.name)):
        is_part = _PART.fullmatch(entry.name) or "=" in Path(folder).name
        if is_part and entry.is_dir() and (inside := parts_of_dataset(entry.path)):
            parts += inside
        elif is_part and entry.name.endswith(".parquet") and "=" not in entry.name:
            parts.append(entry.path)
        else:
            return []
    return parts


def stem_of(name: str, pattern: re.Pattern[str]) -> str:
    """The `train` of `X_train`."""
    match = pattern.fullmatch(name)
    return "_".join(filter(None, match.groups())) if match else ""


def side_of(name: str) -> str | None:
    """The side of a split that the name of a folder or an array stands for."""
    return _SIDES.get(name.lower())


class NoSuchFileError(FileNotFoundError, ValueError):
    """Bad input, and also what `open` would raise."""


def without_suffix(name: str) -> str:
    """A file's name as that of a case."""
    return SUFFIX.sub("", name) or name


def _as_text(name: str) -> str:
    """A file's name with any bytes that are not UTF-8 spelled out, so that it can be written."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _with_label_files(sources: list[Source]) -> list[Source]:
    """Take `y_train.npy` for the labels of `X_train.npy` beside it."""

    def key(source: Source, pattern: re.Pattern[str]) -> tuple[Path, str] | None:
        path = Path(source.path)
        is_named_so = path.suffix == ".npy" and pattern.fullmatch(path.stem)
        return (path.parent, stem_of(path.stem, pattern)) if is_named_so else None

    arrays = [it for it in sources if it.path.endswith(".npy")]
    labels = {key(it, LABEL_NAME): it.path for it in arrays}
    pairs = {it.path: labels[k] for it in arrays if (k := key(it, DATA_NAME)) and k in labels}
    taken = set(pairs.values())
    return [replace(it, labels_path=pairs.get(it.path)) for it in sources if it.path not in taken]


def _labelled(sources: list[Source]) -> list[Source]:
    """Label each file by its first folder that is no split. Beside a class, `test` is a class."""
    places = [tuple(source.name.split("/")[:-1]) for source in sources]
    labels = dict.fromkeys(places, "")
    holding_classes = set()
    for place in labels:
        if (
            at := next((at for at, it in enumerate(place) if it.lower() not in _SIDES), None)
        ) is not None:
            labels[place] = place[at]
            holding_classes.add(place[:at])
    for place in labels:
        if place and not labels[place] and place[:-1] in holding_classes:
            labels[place] = place[-1]
    is_split = any(side_of(part) == "train" for it in sources for part in it.name.split("/"))
    return [
        replace(it, label=labels[place] or None, side=_side(it.name, labels[place], is_split))
        for it, place in zip(sources, places, strict=True)
    ]


def _side(name: str, label: str, is_split: bool) -> str | None:
    """The side that a file's folder or its own name says, as in `GunPoint_TRAIN` or `X_test`.

    A file called `test` is a side only beside a `train`.
    """
    *folders, own = name.split("/")
    ending = re.search(r"_(TRAIN|TEST)$", own)
    names = [it for it in folders if it != label] + [
        ending[1] if ending else own * is_split,
        stem_of(own, DATA_NAME),
    ]
    return next(filter(None, map(side_of, names)), None)


def _in_folder(folder: str, is_one_of_several: bool) -> list[Source]:
    # Several folders are each a class, or a split, as if their parent had been given.
    top = (Path(folder).resolve().name,) if is_one_of_several else ()
    files = list(_files(folder, (), set()))
    kept, sources = set(_without_companions(_without_json([path for path, _, _ in files]))), []
    for path, inside, name in (it for it in files if it[0] in kept):
        place = (*top, *inside, without_suffix(name))
        members = _members(path)
        sources += _in_archive(path, members, place) or [Source(path, _as_text("/".join(place)))]
    if not sources:
        raise ValueError(f"{folder}: the folder holds no data file, such as .csv, .xlsx or .npy")
    return sources


def _without_companions(paths: list[str]) -> list[str]:
    others = belonging_to_others(paths)
    return [it for it in paths if Path(it) not in others] if others else paths


def _without_json(names: list[str]) -> list[str]:
    """Beside other files, JSON is what describes them."""
    return [it for it in names if not it.lower().endswith(JSON)] or names


def open_archive(path: str) -> zipfile.ZipFile:
    """The last archive stays open: its list of files takes longer to read than any of them."""
    status = Path(path).stat()
    return _archive(Path(path).absolute(), (status.st_size, status.st_mtime_ns, os.getpid()))


@lru_cache(maxsize=1)
def _archive(path: Path, _stamp: tuple[int, ...]) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _members(path: str) -> list[str]:
    """The files of data in a zip archive that stands for a folder."""
    if not (path.lower().endswith(".zip") and Path(path).is_file() and zipfile.is_zipfile(path)):
        return []
    try:
        entries = [it for it in open_archive(path).infolist() if not it.is_dir()]
    except zipfile.BadZipFile:  # reading it will say so
        return []
    names = [it.filename for it in entries if not it.filename.startswith("__MACOSX")]
    if len(names) < 2 or all(it.endswith(".npy") and "/" not in it for it in names):
        return []
    limit = max(limits.SMALL_BYTES, limits.MAX_EXPANSION * Path(path).stat().st_size)
    if sum(it.file_size for it in entries) > limit:
        raise ValueError(f"{path}: it holds more than the limit of {limit:,} bytes when unpacked")
    data = [
        it for it in names if SUFFIX.search(it) and not any(map(_NOT_DATA.match, it.split("/")))
    ]
    return sorted(_without_json(data), key=_natural_order)


def _in_archive(path: str, members: list[str], top: tuple[str, ...]) -> list[Source]:
    """A folder that holds all the rest is the archive itself, and no class."""
    places = [tuple(without_suffix(it).split("/")) for it in members]
    depth = len(os.path.commonprefix([place[:-1] for place in places]))  # noqa: RUF071
    return [
        Source(path, "/".join(top + place[depth:]), member=member)
        for place, member in zip(places, members, strict=True)
    ]


def _files(
    folder: str, inside: tuple[str, ...], parents: set[Path]
) -> Iterator[tuple[str, tuple[str, ...], str]]:
    real = Path(folder).resolve()
    if real in parents:  # a link that leads back up
        return
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not _NOT_DATA.match(entry.name)]
    ours = files_of_array_sets(folder, [entry.name for entry in entries])
    for entry in sorted(entries, key=lambda entry: _natural_order(entry.name)):
        if entry.is_dir() and parts_of_dataset(entry.path):
            yield entry.path, inside, entry.name
        elif entry.is_dir():
            if not is_own_folder(entry.path):
                yield from _files(entry.path, (*inside, entry.name), parents | {real})
        elif SUFFIX.search(entry.name) and entry.name not in ours:
            yield entry.path, inside, entry.name


def _natural_order(name: str) -> tuple[str, str]:
    """Sorts `run2` before `run10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name), name


def _named_apart(sources: list[Source]) -> list[Source]:
    """If any names clash, name those files by their paths below the folder that they share."""
    counts = Counter(source.name for source in sources)
    if len(counts) == len(sources):
        return sources
    paths = {
        it.title: Path(os.path.normpath(Path(it.path, it.member or "").absolute()))
        for it in sources
        if counts[it.name] > 1
    }
    depth = len(os.path.commonprefix([path.parent.parts for path in paths.values()]))  # noqa: RUF071
    long = {given: _as_text(Path(*path.parts[depth:]).as_posix()) for given, path in paths.items()}
    short = {given: without_suffix(name) for given, name in long.items()}
    for names in (short, long):
        renamed = [replace(it, name=names.get(it.title, it.name)) for it in sources]
        name, count = Counter(source.name for source in renamed).most_common(1)[0]
        if count == 1:
            return renamed
    raise ValueError(f"{name} is given twice")
