"""One run of a job over files: its inputs, its workers and its kept work, from start to report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tsvista._runtime.progress import progress_bar
from tsvista._runtime.threads import Workers, workers
from tsvista.io.annotations import without_annotations
from tsvista.io.options import ReadOptions
from tsvista.io.reading import holds_details, set_aside
from tsvista.io.sources import Source
from tsvista.jobs.engine.checkpoint import Checkpoint, Outcome, checkpoint_for
from tsvista.jobs.engine.dispatch import Dispatch
from tsvista.jobs.engine.held_files import HELD
from tsvista.jobs.engine.inputs import Input, stamped
from tsvista.jobs.engine.survey import survey, usual
from tsvista.jobs.engine.tasks import Fault, Glimpse, Work

SomeWork = TypeVar("SomeWork", bound=Work)


class Failure(NamedTuple):
    """A file that was left out, and why."""

    path: str
    reason: str


class Report(NamedTuple):
    """What a job over files did. It has no rows if it wrote nothing.

    >>> Report(n_rows=40, n_files=41, failures=[Failure("b.csv", "it has no rows")]).n_rows
    40
    """

    n_rows: int
    n_files: int
    failures: list[Failure]


@dataclass(frozen=True)
class JobOptions:
    """Where a job runs, and who is told of it."""

    n_jobs: int | None = -1
    client: Any = None
    progress: bool = False
    tell: Callable[[str], None] = lambda line: None


@dataclass
class FileJob:
    files: list[Input]
    checkpoint: Checkpoint
    workers: Workers
    progress: bool
    tell: Callable[[str], None]
    finished: list[Input] = field(default_factory=list)
    faults: dict[str, Fault] = field(default_factory=dict)
    n_rows: int = 0

    def run(
        self, title: str, reading: ReadOptions, clean: bool, work_for: Callable[[Glimpse], SomeWork]
    ) -> SomeWork | None:
        """Do, for the channels that most files have, what no earlier run has done.

        Returns the work, unless no file was finished.
        """
        seen = survey(self.files, reading, clean, self.workers)
        if not isinstance(seen, Glimpse):
            self.faults = seen
            return None
        work = self._run_for(seen, title, work_for)
        if odd := [fault.found for fault in self.faults.values() if fault.found]:
            other, count = usual(odd)
            if count > len(self.files) - len(odd):  # the sample has misled
                work = self._run_for(other, title, work_for)
        for file in self.files:
            found = self.faults[file.key].found if file.key in self.faults else None
            if found and holds_details(found.channels, found.length, work.channels):
                self.tell(set_aside(file.source.title))
                del self.faults[file.key]
        return work if self.finished else None

    def may_write(self, output: Path | None) -> bool:
        """An earlier result is never replaced by that of a job that mostly failed."""
        if output is None or len(self.faults) <= len(self.finished) or not output.exists():
            return True
        if output.is_dir() and not any(output.iterdir()):
            return True
        self.tell(f"most files failed, so {output} is left as it was")
        return False

    def facts(self) -> Iterator[dict[str, Any]]:
        """The facts of every part of every finished file."""
        for file in self.finished:
            yield from self.checkpoint.facts(file.key)

    def outcomes(self) -> Iterator[Iterator[Outcome]]:
        """For each finished file, its outcomes."""
        return (self.checkpoint.outcomes(file.key) for file in self.finished)

    def report(self) -> Report:
        """End the job. If files failed its work is kept, so that mending them costs little."""
        self.checkpoint.is_needed = bool(self.faults)
        failed = (it for it in self.files if it.key in self.faults)
        failures = [Failure(it.source.title, self.faults[it.key].reason) for it in failed]
        return Report(self.n_rows, len(self.files), failures)

    def _run_for(
        self, seen: Glimpse, title: str, work_for: Callable[[Glimpse], SomeWork]
    ) -> SomeWork:
        more = len(self.files) - 1
        self.tell(seen.summary + (f"; and {more:,} more file(s)" if more else ""))
        work = work_for(seen)
        self.checkpoint.belong_to(repr(work))
        dispatch = Dispatch(work, self.files, self.checkpoint)
        if dispatch.left < len(self.files):
            self.tell("going on from where an earlier run stopped")
        with progress_bar(title, dispatch.left, self.progress) as advance:
            self.faults = dispatch.run(self.workers, advance)
        self.finished = [file for file in self.files if file.key not in self.faults]
        return work


@contextmanager
def file_job(
    sources: Sequence[Source],
    reading: ReadOptions,
    output: Path | None,
    name: str,
    options: JobOptions,
) -> Iterator[FileJob]:
    """Begin a job. Without an output file, its first path and `name` identify its kept work."""
    files = [
        stamped(source, reading, remote=options.client is not None)
        for source in without_annotations(sources, reading)
    ]
    identity = f"{Path(sources[0].path).absolute()} {name}"
    try:
        with (
            checkpoint_for(output, identity) as checkpoint,
            workers(options.n_jobs, options.client) as pool,
        ):
            yield FileJob(files, checkpoint, pool, options.progress, options.tell)
    finally:
        HELD.release()
