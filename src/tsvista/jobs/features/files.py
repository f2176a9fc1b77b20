"""From files to one table of features, in bounded memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tsvista._runtime.choices import Missing, Scale, SurrogateName, Transform
from tsvista._runtime.files import PathLike, refuse_overwriting, remove_drafts
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista.features.options import Bands, FeatureOptions, Pairs, Ties
from tsvista.graphs.options import Sight, Weight
from tsvista.io.annotations import all_files_of
from tsvista.io.cases import holds_features
from tsvista.io.options import ReadOptions, read_options
from tsvista.io.sources import Source, find_sources
from tsvista.io.write.tables import table_format, write_tables
from tsvista.jobs.engine.file_job import JobOptions, Report
from tsvista.jobs.features.tables import Study, feature_job
from tsvista.series.times import Duration
from tsvista.series.windows import Windows, windows_of


@naming_the_nearest
def write_features(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None,
    feature_set: Any = FeatureOptions.feature_set,
    *,
    read: Mapping[str, Any] | None = None,
    window: int | Duration | None = None,
    step: int | Duration | None = None,
    min_coverage: float = Windows.min_coverage,
    max_gap: float | Duration | None = None,
    missing: Missing = FeatureOptions.missing,
    transform: Transform = None,
    pairs: Pairs = None,
    pool: bool = False,
    ties: Ties = FeatureOptions.ties,
    use_times: bool = False,
    bands: Bands = None,
    rate: float | None = None,
    surrogates: SurrogateName | None = None,
    n_surrogates: int = FeatureOptions.n_surrogates,
    rng: Rng = FeatureOptions.rng,
    scale: Scale = FeatureOptions.scale,
    amplitude: bool = FeatureOptions.amplitude,
    path_sources: int | None = None,
    graph: Sight = FeatureOptions.graph,
    weight: Weight = None,
    penetrable: int = FeatureOptions.penetrable,
    format: str | None = None,
    n_jobs: int | None = JobOptions.n_jobs,
    client: Any = None,
    progress: bool = False,
    tell: Callable[[str], None] = JobOptions.tell,
) -> Report:
    """Do what `tsvista features` does: write the features of files and folders as one table.

    The job streams, and goes on where an earlier call stopped. A file that fails is left out.

    Parameters
    ----------
    paths
        Files and folders, as for `read_collection`.
    output
        A .csv, .tsv, .parquet or .json file, or None for standard output.
    read
        Options of `read_collection`.
    window, step, min_coverage, max_gap
        As for `rolling_features`. Without a window, each case gives one row.
    feature_set, missing, transform, pairs, pool, ties, use_times, bands, rate, surrogates
        As for `feature_vector`.
    n_surrogates, rng, scale, amplitude, path_sources, graph, weight, penetrable, n_jobs, progress
        As for `feature_vector`.
    format
        "csv", "tsv", "parquet" or "json", if the output's name does not say.
    client
        A Dask client, whose workers read the files themselves.
    tell
        Is given each line on what was read and skipped.

    Returns
    -------
    Report
        The numbers of rows and of files, and the `failures` with their paths and reasons.

    Examples
    --------
    >>> import pathlib, tsvista as tv
    >>> _ = pathlib.Path("a.csv").write_text("x,y\\n3,1\\n1,0\\n2,3\\n5,2\\n")
    >>> tv.write_features("a.csv", "features.parquet")
    Report(n_rows=1, n_files=1, failures=[])
    """
    features, running = among(locals(), FeatureOptions, min_coverage=0), among(locals(), JobOptions)
    reading = read_options(read, missing=missing, transform=transform, rate=rate)
    study = Study(reading, features, windows_of(window, step, min_coverage, max_gap))
    return write_study(find_sources(paths), study, output, format, running)


def write_study(
    sources: list[Source],
    study: Study,
    output: PathLike | None,
    format: str | None,
    running: JobOptions,
    then: Callable[[pd.DataFrame], None] | None = None,
    show_one: Callable[[pd.DataFrame], None] | None = None,
) -> Report:
    """Write the table and, if asked to, hand it on whole. `show_one` takes over a single row."""
    kind, study = table_format(output, format), study.resolved()
    sources, target = checked_output(sources, study.reading, output)
    with feature_job(sources, study, target, running) as rows:
        if rows.work is not None and rows.job.may_write(target):
            if target is not None:
                remove_drafts(target)
            frames = rows.frames() if then is None else list(rows.frames())
            if show_one is not None and rows.notes["n_rows"] == 1:
                show_one(next(iter(frames)))
            else:
                write_tables(frames, output, format=kind)
            if then is not None:
                then(pd.concat(frames, ignore_index=True))
        return rows.job.report()


def checked_output(
    sources: Sequence[Source], reading: ReadOptions, output: PathLike | None
) -> tuple[list[Source], Path | None]:
    """The inputs without an earlier run's table, and the output if it is a plain file."""
    if output is None:
        return list(sources), None
    if Path(output).is_dir():
        raise ValueError(f"{output} is a folder; name a file to write")
    kept = [source for source in sources if not _is_earlier_output(source, output)] or list(sources)
    refuse_overwriting(output, (path for source in kept for path in all_files_of(source, reading)))
    return kept, Path(output) if Path(output).is_file() or not Path(output).exists() else None


def _is_earlier_output(source: Source, output: PathLike) -> bool:
    """Whether this is the table that an earlier run wrote into an input folder."""
    path = Path(source.path)
    is_output = path.name == Path(output).name and path.resolve() == Path(output).resolve()
    return is_output and not source.is_alone and holds_features(source)
