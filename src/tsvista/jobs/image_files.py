"""From files to a data set of images, in bounded memory."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import tsvista
from tsvista._base.checks import check_choice
from tsvista._base.files import PathLike, refuse_overwriting
from tsvista._base.series import listed
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source, find_sources
from tsvista.io.writing import write_tables
from tsvista.jobs import image_folder as folder
from tsvista.jobs.engine import Glimpse, Report
from tsvista.jobs.file_job import FileJob, file_job
from tsvista.jobs.image_recipe import BLACK, LARGEST_DEFAULT_SIZE, MAX_VALUES_PER_IMAGE, Recipe
from tsvista.jobs.image_windows import Cutting
from tsvista.jobs.image_work import Entry, ImageWork

Images: TypeAlias = Iterator[tuple[str, Entry, memoryview | None]]
Rows: TypeAlias = Iterator[tuple[Any, ...]]

_ROWS_PER_FRAME = 2000


def write_images(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    kind: str = "gasf",
    *,
    format: str | None = None,
    window: int | None = None,
    step: int | None = None,
    split: float | Sequence[float] = (),
    split_at: str | Sequence[str] = (),
    gap: int = 0,
    read: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    client: Any = None,
    progress: bool = False,
    tell: Callable[[str], None] = lambda line: None,
    **options: Any,
) -> Report:
    """Do what `tsvista images` does: write files and folders as PNG class folders or one array.

    The other options are `size`, `n_bins`, `data_range`, `dimension`, `time_delay` and
    `percentage`. `read`, `client` and `tell` are those of `write_features`. The report's rows are
    the images.

    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "a.csv").write_text("x\\n3\\n1\\n2\\n5\\n4\\n0\\n")
    >>> write_images(folder / "a.csv", folder / "images", window=3)
    Report(n_rows=2, n_files=1, failures=[])
    """
    target, recipe = Path(output), Recipe(kind, **options)
    shares, times = np.atleast_1d(split).tolist(), np.atleast_1d(split_at).tolist()
    cutting = Cutting(window, step, tuple(shares), tuple(map(str, times)), gap)
    formats = ("npy",) if target.suffix.lower() == ".npy" else ("png", "npy")
    format = format or formats[0]
    check_choice(f"the format of {target}", format, formats)
    asked: Any = ReadOptions(**(read or {}))
    by_window: dict[str, Any] = {"missing": "keep", "transform": None, "step_labels": True}
    reading = asked if window is None else replace(asked, **by_window)
    folder.check_output(target)
    sources = _sources(paths, target)
    with file_job(sources, target, "", n_jobs, client) as job:
        if (seen := job.glimpse(reading, True, tell)) is not None:
            length = seen.length if window is None else window - (asked.transform is not None)
            recipe = _sized(recipe, length, seen, is_window=window is not None)
            work = ImageWork(
                reading,
                True,
                recipe,
                cutting,
                seen.channels,
                format,
                asked.missing,
                asked.transform,
            )
            job.run(work, "Images", progress, tell)
            if job.finished:
                tell(f"wrote {target}: {_finish(job, work, sources, target)}")
        return job.report()


def _sources(paths: PathLike | Iterable[PathLike], target: Path) -> list[Source]:
    """The inputs. An earlier set at the output is none of them, even inside a given folder."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    is_array = target.suffix.lower() == ".npy"
    outputs = list(folder.companions(target).values()) if is_array else [target]
    for output in outputs:
        refuse_overwriting(output, given)
        for path in given:
            if Path(path).resolve().is_relative_to(output.resolve()):
                raise ValueError(f"the input {path} lies in {output}; name another output")
    sources = find_sources(given)
    if is_array and not all(output.exists() for output in outputs):
        refuse_overwriting(target, (source.path for source in sources))
    elif places := [output.resolve() for output in outputs if output.exists()]:
        sources = [
            source
            for source in sources
            if not any(map(Path(source.path).resolve().is_relative_to, places))
        ]
    if not sources:
        raise ValueError(f"there is no data file but those of the image set {target}")
    return sources


def _sized(recipe: Recipe, length: int, seen: Glimpse, *, is_window: bool) -> Recipe:
    if is_window and length < recipe.min_length:
        raise ValueError(f"the window must leave at least {recipe.min_length:,} time step(s)")
    size = recipe.size or min(max(length - recipe.min_length + 1, 1), LARGEST_DEFAULT_SIZE)
    values = len(seen.channels) * len(recipe.planes) * size**2
    if values > MAX_VALUES_PER_IMAGE:
        raise ValueError(
            f"an image of {len(seen.channels):,} channel(s) at {size:,} pixels has {values:,} "
            f"values, over the limit of {MAX_VALUES_PER_IMAGE:,}; pass a smaller --size, "
            "or fewer --columns"
        )
    return replace(recipe, size=size)


def _finish(job: FileJob, work: ImageWork, sources: list[Source], target: Path) -> str:
    """Write the outcomes in the files' order, and say what was written."""
    kept: Counter[tuple[str | None, str | None]] = Counter()
    skipped: Counter[str] = Counter()
    for facts in job.facts():
        for entry in map(Entry._make, facts["entries"]):
            if entry.skipped is None:
                kept[entry.split, entry.label] += 1
            else:
                skipped[entry.skipped] += 1
    job.n_rows = kept.total()
    reasons = "; ".join(f"{count:,}: {reason}" for reason, count in skipped.most_common(3))
    if not kept:
        failed = "".join(f"; and {reason}" for _, reason in job.report().failures[:1])
        raise ValueError(f"no image to write: every window was skipped ({reasons}){failed}")
    _warn_of_lacking(kept, work)
    with folder.set_written_whole(target) as draft:
        write = _png_rows if work.format == "png" else _array_rows
        write_tables(
            _frames(write(_images(job, sources), job.n_rows, work, draft), work),
            draft / folder.MANIFEST,
        )
        (draft / folder.SETTINGS).write_text(json.dumps(_settings(work), indent=2) + "\n")
    sides = [
        f"{sum(n for (at, _), n in kept.items() if at == side):,} {side}"
        for side in work.cutting.sides
    ]
    classes = len({label for _, label in kept} - {None})
    return (
        f"{job.n_rows:,} image(s)"
        + (f" ({', '.join(sides)})" if sides else "")
        + f" of {len(work.channels):,} channel(s) at {work.recipe.size} pixels"
        + (f" in {classes:,} classes" if classes > 1 else "")
        + (f"; skipped {skipped.total():,} window(s) ({reasons})" if skipped else "")
    )


def _warn_of_lacking(kept: Counter[tuple[str | None, str | None]], work: ImageWork) -> None:
    labels = dict.fromkeys(label for _, label in kept)
    for side in work.cutting.sides:
        lacking = [label for label in labels if (side, label) not in kept]
        if len(lacking) == len(labels):
            warnings.warn(f"no whole window lies on the {side} side of the split", stacklevel=4)
        elif lacking:
            advice = ", so ImageFolder numbers its classes differently; go by their names"
            advice *= work.format == "png"
            warnings.warn(
                f"the {side} side has no image of {listed(lacking)}{advice}", stacklevel=4
            )


def _images(job: FileJob, sources: list[Source]) -> Images:
    """Each entry in order, with its file's path and its image's bytes."""
    paths = {source.name: source.path for source in sources}  # as given, also on a cluster
    for file, outcomes in zip(job.finished, job.outcomes(), strict=True):
        for facts, payload in outcomes:
            sizes, rest = iter(facts["sizes"]), memoryview(payload)
            for entry in map(Entry._make, facts["entries"]):
                size = next(sizes) if entry.skipped is None else 0
                yield paths[file.source.name], entry, rest[:size] if size else None
                rest = rest[size:]


def _png_rows(images: Images, count: int, work: ImageWork, draft: Path) -> Rows:
    classes, made, number = folder.ClassFolders(), set(), 0
    digits = max(6, len(str(count)))
    for source, entry, image in images:
        path = None
        if image is not None:
            place = "/".join(filter(None, (entry.split, classes.name(entry.label))))
            if place not in made:
                (draft / place).mkdir(parents=True)
                made.add(place)
            # A spreadsheet would read a path that starts with a minus as a formula.
            path = "./" * place.startswith("-") + f"{place}/{number:0{digits}}.png"
            (draft / path).write_bytes(image)
            number += 1
        yield path, source, *entry


def _array_rows(images: Images, count: int, work: ImageWork, draft: Path) -> Rows:
    header = {"descr": "<f4", "fortran_order": False, "shape": (count, *work.image_shape)}
    numbers = map(str, range(count))
    with (draft / folder.ARRAY).open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for source, entry, image in images:
            if image is not None:
                file.write(image)
            yield None if image is None else next(numbers), source, *entry


def _frames(rows: Rows, work: ImageWork) -> Iterator[pd.DataFrame]:
    columns = ["image" if work.format == "png" else "index", "source", *Entry._fields]
    while some := list(islice(rows, _ROWS_PER_FRAME)):
        frame = pd.DataFrame(some, columns=columns, dtype=object)
        yield frame if work.cutting.sides else frame.drop(columns="split")


def _settings(work: ImageWork) -> dict[str, Any]:
    return {
        "made_by": f"tsvista {tsvista.__version__}",
        "channels": work.channels,
        "planes": {plane: {"black": BLACK[plane], "white": 1} for plane in work.recipe.planes},
        **asdict(work.recipe),
        **asdict(work.cutting),
        "missing": work.missing,
        "transform": work.transform,
    }
