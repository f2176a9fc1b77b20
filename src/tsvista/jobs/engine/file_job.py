"""One run of a job over files: its inputs, its workers and its kept work, from start to report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tsvista._runtime.progress import progress_bar
from tsvista._runtime.threads import Workers, workers
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source
from tsvista.jobs.engine import dispatch
from tsvista.jobs.engine.checkpoint import Checkpoint, Outcome, checkpoint_for
from tsvista.jobs.engine.dispatch import Failure, Glimpse, Report, Work
from tsvista.jobs.engine.held_files import HELD
from tsvista.jobs.engine.inputs import Input, stamped
from tsvista.series.collection import UNNAMED, is_named_for_case


@dataclass
class FileJob:
    files: list[Input]
    checkpoint: Checkpoint
    workers: Workers
    finished: list[Input] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    n_rows: int = 0

    def glimpse(
        self, reading: ReadOptions, clean: bool, tell: Callable[[str], None]
    ) -> Glimpse | None:
        """Look at the first readable file and say what it holds. None if there is no such file."""
        seen = dispatch.glimpse(self.files, reading, clean, self.workers)
        if isinstance(seen, Glimpse):
            more = len(self.files) - 1
            tell(seen.summary + (f"; and {more:,} more file(s)" if more else ""))
            names_differ = not all(
                is_named_for_case(seen.channels, it.source.name) for it in self.files
            )
            if is_named_for_case(seen.channels, seen.case) and names_differ:
                return seen._replace(channels=UNNAMED)
            return seen
        self.failures = seen
        return None

    def run(self, work: Work, title: str, progress: bool, tell: Callable[[str], None]) -> None:
        """Do what no earlier run has done."""
        self.checkpoint.belong_to(repr(work))
        if any(self.checkpoint.parts_done(file.key)[0] for file in self.files):
            tell("going on from where an earlier run stopped")
        with progress_bar(title, len(self.files), progress) as advance:
            failed = dispatch.run(work, self.files, self.checkpoint, self.workers, advance)
        self.finished = [file for file in self.files if file.key not in failed]
        self.failures = [failed[file.key] for file in self.files if file.key in failed]

    def facts(self) -> Iterator[dict[str, Any]]:
        """The facts of every part of every finished file."""
        for file in self.finished:
            yield from self.checkpoint.facts(file.key)

    def outcomes(self) -> Iterator[Iterator[Outcome]]:
        """For each finished file, its outcomes."""
        return (self.checkpoint.outcomes(file.key) for file in self.finished)

    def report(self) -> Report:
        """End the job. If files failed its work is kept, so that mending them costs little."""
        self.checkpoint.is_needed = bool(self.failures)
        return Report(self.n_rows, len(self.files), self.failures)


@contextmanager
def file_job(
    sources: Sequence[Source], output: Path | None, name: str, n_jobs: int | None, client: Any
) -> Iterator[FileJob]:
    """Begin a job. Without an output file, its first path and `name` identify its kept work."""
    files = [stamped(source, remote=client is not None) for source in sources]
    identity = f"{Path(sources[0].path).absolute()} {name}"
    try:
        with checkpoint_for(output, identity) as checkpoint, workers(n_jobs, client) as pool:
            yield FileJob(files, checkpoint, pool)
    finally:
        HELD.release()
