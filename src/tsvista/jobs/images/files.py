"""From files to a data set of images, in bounded memory."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tsvista._runtime.checks import check_choice
from tsvista._runtime.files import PathLike, refuse_overwriting
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista.io.options import read_options
from tsvista.io.own_outputs import companions
from tsvista.io.sources import Source, find_sources
from tsvista.jobs.engine.file_job import JobOptions, Report, file_job
from tsvista.jobs.engine.tasks import Glimpse
from tsvista.jobs.images import folder
from tsvista.jobs.images.manifest import write_set
from tsvista.jobs.images.recipe import LARGEST_DEFAULT_SIZE, MAX_VALUES_PER_IMAGE, Recipe
from tsvista.jobs.images.windows import Cutting
from tsvista.jobs.images.work import ImageWork
from tsvista.series.times import Duration
from tsvista.series.windows import Windows


@naming_the_nearest
def write_images(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    kind: str = "gasf",
    *,
    format: str | None = None,
    window: int | Duration | None = None,
    step: int | Duration | None = None,
    split: float | Sequence[float] = (),
    split_at: str | Sequence[str] = (),
    gap: int | Duration = 0,
    min_coverage: float = Windows.min_coverage,
    max_gap: float | Duration | None = None,
    read: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    client: Any = None,
    progress: bool = False,
    tell: Callable[[str], None] = lambda line: None,
    size: int | None = None,
    n_bins: int = Recipe.n_bins,
    data_range: tuple[float, float] | None = None,
    dimension: int = Recipe.dimension,
    time_delay: int = Recipe.time_delay,
    percentage: float | None = None,
) -> Report:
    """Do what `tsvista images` does: write files and folders as PNG class folders or one array.

    Parameters
    ----------
    paths, read, n_jobs, client, progress, tell
        As for `write_features`.
    output
        A folder, or an .npy file.
    kind
        "gasf", "gadf", "mtf", "rp", or "rgb" for the first three as colours.
    format
        "png" for class folders, or "npy" for one array.
    window, step, min_coverage, max_gap
        As for `rolling_features`, but by default windows do not overlap.
    split, split_at, gap
        The shares of each recording for training and validation, or the times at which validation
        and testing begin; and the steps or the duration left unused after each cut.
    size
        Pixels. By default the usual length, up to 224.
    n_bins, data_range, dimension, time_delay, percentage
        As for `mtf`, `gaf` and `recurrence_plot`.

    Returns
    -------
    Report
        As for `write_features`. Its rows are the images.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "a.csv").write_text("x\\n3\\n1\\n2\\n5\\n4\\n0\\n")
    >>> write_images(folder / "a.csv", folder / "images", window=3)
    Report(n_rows=2, n_files=1, failures=[])
    """
    target, recipe = Path(output), among(locals(), Recipe)
    shares, times = np.atleast_1d(split).tolist(), np.atleast_1d(split_at).tolist()
    cutting = Cutting(
        window, step, tuple(shares), tuple(map(str, times)), gap, min_coverage, max_gap
    )
    formats = ("npy",) if target.suffix.lower() == ".npy" else ("png", "npy")
    format = format or formats[0]
    check_choice(f"the format of {target}", format, formats)
    asked: Any = read_options(read)
    if asked.missing == "separate":
        raise ValueError("an image needs all its channels at each step; pass missing='drop'")
    by_window: dict[str, Any] = {"missing": "keep", "transform": None}
    reading = asked if window is None else replace(asked, **by_window)
    folder.check_output(target)
    sources = _sources(paths, target)

    def work_for(seen: Glimpse) -> ImageWork:
        length = seen.length
        if cutting.windows is not None:
            length = cutting.windows.roughly(length, seen.rate)[1] - (asked.transform is not None)
        sized = _sized(recipe, length, seen, is_window=window is not None)
        return ImageWork(
            reading,
            window is None,
            seen.channels,
            sized,
            cutting,
            format,
            asked.missing,
            asked.transform,
        )

    with file_job(sources, reading, target, "", JobOptions(n_jobs, client, progress, tell)) as job:
        work = job.run("Images", reading, window is None, work_for)
        if work is not None and job.may_write(target):
            tell(f"wrote {target}: {write_set(job, work, sources, target)}")
        return job.report()


def _sources(paths: PathLike | Iterable[PathLike], target: Path) -> list[Source]:
    """The inputs, none of which the set may replace."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    is_array = target.suffix.lower() == ".npy"
    outputs = list(companions(target).values()) if is_array else [target]
    for output in outputs:
        refuse_overwriting(output, given)
        for path in given:
            if Path(path).resolve().is_relative_to(output.resolve()):
                raise ValueError(f"the input {path} lies in {output}; name another output")
    sources = find_sources(given)
    refuse_overwriting(target, (source.path for source in sources))
    return sources


def _sized(recipe: Recipe, length: int, seen: Glimpse, *, is_window: bool) -> Recipe:
    if is_window and length < recipe.min_length:
        raise ValueError(f"the window must leave at least {recipe.min_length:,} time step(s)")
    size = recipe.size or min(max(length - recipe.min_length + 1, 1), LARGEST_DEFAULT_SIZE)
    values = len(seen.channels) * len(recipe.planes) * size**2
    if values > MAX_VALUES_PER_IMAGE:
        raise ValueError(
            f"an image of {len(seen.channels):,} channel(s) at {size:,} pixels has {values:,} "
            f"values, over the limit of {MAX_VALUES_PER_IMAGE:,}; pass a smaller size=, "
            "or fewer columns="
        )
    return replace(recipe, size=size)
