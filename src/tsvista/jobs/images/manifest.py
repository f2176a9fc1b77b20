"""Writing a job's finished images, with their manifest and settings."""

import json
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from statistics import median_high
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import tsvista
from tsvista._runtime.wording import listed, spelled
from tsvista.io.own_outputs import ARRAY, MANIFEST, SETTINGS
from tsvista.io.sources import SIDES, Source
from tsvista.io.write.tables import write_tables
from tsvista.jobs.engine.file_job import FileJob
from tsvista.jobs.images import folder
from tsvista.jobs.images.recipe import BLACK
from tsvista.jobs.images.work import Entry, ImageWork

Images: TypeAlias = Iterator[tuple[str, Entry, memoryview | None]]
ManifestRows: TypeAlias = Iterator[tuple[Any, ...]]
_ROWS_PER_FRAME = 2000


def write_set(job: FileJob, work: ImageWork, sources: list[Source], target: Path) -> str:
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
    clipped = _clipped_share(job, work)
    sides = work.cutting.sides or tuple(it for it in SIDES if any(it == side for side, _ in kept))
    _warn_of_lacking(kept, sides, work)
    _warn_of_short(job, work)
    with folder.set_written_whole(target) as draft:
        write = _png_rows if work.format == "png" else _array_rows
        write_tables(
            _frames(write(_images(job, sources), job.n_rows, work, draft), work, bool(sides)),
            draft / MANIFEST,
        )
        (draft / SETTINGS).write_text(json.dumps(_settings(work), indent=2, default=str) + "\n")
    sizes = [f"{sum(n for (at, _), n in kept.items() if at == side):,} {side}" for side in sides]
    classes = len({label for _, label in kept} - {None})
    return (
        f"{job.n_rows:,} image(s)"
        + (f" ({', '.join(sizes)})" if sides else "")
        + f" of {len(work.channels):,} channel(s) at {work.recipe.size} pixels"
        + (f" in {classes:,} classes" if classes > 1 else "")
        + (f"; skipped {skipped.total():,} window(s) ({reasons})" if skipped else "")
        + (f"; {100 * clipped:.2g}% of the values were clipped to the range" if clipped else "")
    )


def _clipped_share(job: FileJob, work: ImageWork) -> float:
    """The share of the values that lie outside the range. A channel with none inside is refused."""
    parts = [facts["range"] for facts in job.facts() if "range" in facts]
    if not parts:
        return 0
    counts, insides, lows, highs = zip(*parts, strict=True)
    inside = np.sum(insides, axis=0)
    if missed := [name for name, count in zip(work.channels, inside, strict=True) if not count]:
        raise ValueError(
            f"no value of {listed(missed)} lies in the range, so the images would be blank; pass "
            f"{spelled(data_range=(min(lows), max(highs)))}, which holds all values"
        )
    return 1 - inside.mean() / sum(counts)


def _warn_of_lacking(
    kept: Counter[tuple[str | None, str | None]], sides: tuple[str, ...], work: ImageWork
) -> None:
    labels = dict.fromkeys(label for _, label in kept)
    for side in sides:
        lacking = [label for label in labels if (side, label) not in kept]
        if len(lacking) == len(labels):
            warnings.warn(f"no whole window lies on the {side} side of the split", stacklevel=4)
        elif lacking:
            advice = ", so ImageFolder numbers its classes differently; go by their names"
            advice *= work.format == "png"
            warnings.warn(
                f"the {side} side has no image of {listed(lacking)}{advice}", stacklevel=4
            )


def _warn_of_short(job: FileJob, work: ImageWork) -> None:
    """Name the few recordings that are far shorter than the others, as truncated files are."""
    entries = (Entry._make(entry) for facts in job.facts() for entry in facts["entries"])
    lengths = {} if work.cutting.window else {it.case: it.last_step + 1 for it in entries}
    usual = median_high(lengths.values()) if lengths else 0
    if short := [case for case, length in lengths.items() if 4 * length < usual]:
        warnings.warn(f"far shorter than the usual {usual:,} steps: {listed(short)}", stacklevel=4)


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


def _png_rows(images: Images, count: int, work: ImageWork, draft: Path) -> ManifestRows:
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


def _array_rows(images: Images, count: int, work: ImageWork, draft: Path) -> ManifestRows:
    header = {"descr": "<f4", "fortran_order": False, "shape": (count, *work.image_shape)}
    numbers = map(str, range(count))
    with (draft / ARRAY).open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for source, entry, image in images:
            if image is not None:
                file.write(image)
            yield None if image is None else next(numbers), source, *entry


def _frames(rows: ManifestRows, work: ImageWork, has_sides: bool) -> Iterator[pd.DataFrame]:
    columns = ["image" if work.format == "png" else "index", "source", *Entry._fields]
    while some := list(islice(rows, _ROWS_PER_FRAME)):
        frame = pd.DataFrame(some, columns=columns, dtype=object)
        yield frame if has_sides else frame.drop(columns="split")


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
