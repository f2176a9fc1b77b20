"""From files to one table of features, in bounded memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.checks import check_count
from tsvista._runtime.files import PathLike, refuse_overwriting, remove_drafts
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import resolved
from tsvista.features.rolling import count_empty, warn_of_empty
from tsvista.graphs.scaling import warn_of_constant
from tsvista.io.cases import holds_features
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source, find_sources
from tsvista.io.write.tables import table_format, write_tables
from tsvista.jobs.engine.file_job import FileJob, Report, file_job
from tsvista.jobs.engine.tasks import Glimpse
from tsvista.jobs.features.work import FeatureWork, FinishedRows
from tsvista.series.cleaning import rows_left
from tsvista.series.times import Duration
from tsvista.series.windows import Windows

_CELLS_PER_FRAME = 100_000


def write_features(
    paths: PathLike | Iterable[PathLike],
    output: PathLike | None,
    feature_set: str = "mhvg",
    *,
    window: int | None = None,
    step: int = 1,
    min_coverage: float = Windows.min_coverage,
    max_gap: float | Duration | None = None,
    read: Mapping[str, Any] | None = None,
    format: str | None = None,
    n_jobs: int | None = -1,
    client: Any = None,
    progress: bool = False,
    tell: Callable[[str], None] = lambda line: None,
    **options: Any,
) -> Report:
    """Do what `tsvista features` does: write the features of files and folders as one table.

    The job streams, and goes on where an earlier call stopped. A file that fails is left out
    and listed in the report's `failures`. `read` holds options of `tsvista.read`, `tell` is given
    the lines on what was read, and the other options are those of `feature_vector`. With a Dask
    `client`, the workers read the files themselves.

    >>> import pathlib, tempfile, tsvista as tv
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "a.csv").write_text("x,y\\n3,1\\n1,0\\n2,3\\n5,2\\n")
    >>> tv.write_features(folder / "a.csv", folder / "features.parquet")
    Report(n_rows=1, n_files=1, failures=[])
    """
    cleaning: dict[str, Any] = {k: v for k, v in options.items() if k in ("missing", "transform")}
    reading = ReadOptions(**dict(read or {}) | cleaning)
    cleaning = {"missing": reading.missing, "transform": reading.transform}
    windows = None if window is None else Windows(window, step, min_coverage, max_gap)
    coverage = min_coverage if windows else 0
    chosen = resolved(FeatureOptions(feature_set, min_coverage=coverage, **options | cleaning))
    if window is None and (check_count("step", step) > 1 or max_gap is not None):
        raise ValueError("step= and max_gap= need a window=")
    kind, sources = table_format(output, format), find_sources(paths)
    is_file = output is not None and (Path(output).is_file() or not Path(output).exists())
    if output is not None:
        if Path(output).is_dir():
            raise ValueError(f"{output} is a folder; name a file to write")
        sources = [
            source for source in sources if not _is_earlier_output(source, output)
        ] or sources
        refuse_overwriting(output, (source.path for source in sources))
    target = Path(output) if output is not None and is_file else None

    def work_for(seen: Glimpse) -> FeatureWork:
        work = FeatureWork(reading, windows is None, seen.channels, chosen, windows)
        if len(work.plan.pairs) > 1:
            tell(f"{len(work.plan.pairs):,} channel pairs, {len(work.plan.columns):,} columns")
        n_cases = seen.n_cases * len(sources)
        work.plan.announce(n_cases, n_cases * seen.length, in_memory=False)
        return work

    name = repr((chosen, reading, windows))
    with file_job(sources, target, name, n_jobs, client, progress, tell) as job:
        work = job.run("Features", reading, windows is None, work_for)
        if work is not None and job.may_write(target):
            if target is not None:
                remove_drafts(target)
            write_tables(_frames(job, work), output, format=kind)
        return job.report()


def _is_earlier_output(source: Source, output: PathLike) -> bool:
    """Whether this is the table that an earlier run wrote into an input folder."""
    path = Path(source.path)
    is_output = path.name == Path(output).name and path.resolve() == Path(output).resolve()
    return is_output and not source.is_alone and holds_features(source)


def _frames(job: FileJob, work: FeatureWork) -> Iterator[pd.DataFrame]:
    has_labels, has_sides, time_types = False, False, set()
    constant: dict[str, None] = {}
    totals: Counter[str] = Counter()
    for facts in job.facts():
        has_labels |= any(label is not None for label in facts["labels"])
        has_sides |= any(facts["sides"])
        time_types.add(facts.get("time_type"))
        if facts["is_last_share"]:
            totals.update({it: facts[it] for it in ("n_steps", "n_dropped", "n_mixed")})
            totals.update(n_cases=len(facts["names"]), n_rows=facts["shape"][0])
        for case, channel in facts["constant"]:
            constant[f"channel {channel!r} of case {case!r}"] = None
    warn_of_constant(list(constant))
    if totals["n_dropped"] and totals["n_cases"] > 1:
        job.tell(f"in all, {rows_left(totals['n_steps'], totals['n_steps'] + totals['n_dropped'])}")
    if not totals["n_rows"]:
        raise ValueError("the label changes within every window; pass a shorter window=")
    if totals["n_mixed"]:
        job.tell(f"skipped {totals['n_mixed']:,} window(s) that have no one label throughout")
    rows = chain.from_iterable(map(work.rows, job.outcomes()))
    n_empty = 0
    for some in _gathered(rows):
        names = {"case": [name for part in some for name in part.names]}
        if has_labels:
            names["label"] = [label or "" for part in some for label in part.labels]
        if has_sides:
            names["split"] = [side or "" for part in some for side in part.sides]
        frame = pd.DataFrame(names)
        if work.windows is not None:
            ends = [
                part.ends if len(time_types) == 1 else part.ends.astype(str)
                for part in some
                if part.ends is not None
            ]
            frame["end"] = pd.concat(ends, ignore_index=True)["end"]
        values = np.concatenate([part.values for part in some])
        job.n_rows += len(values)
        n_empty += count_empty(values)
        yield pd.concat([frame, pd.DataFrame(values, columns=work.plan.columns)], axis=1)
    warn_of_empty(n_empty)


def _gathered(rows: Iterable[FinishedRows]) -> Iterator[list[FinishedRows]]:
    some, cells = [], 0
    for part in rows:
        some.append(part)
        cells += part.values.size
        if cells >= _CELLS_PER_FRAME:
            yield some
            some, cells = [], 0
    if some:
        yield some
