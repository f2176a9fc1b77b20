"""The options and the ending that long jobs over files share."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tsvista.cli.messages import say
from tsvista.cli.option_groups import option

if TYPE_CHECKING:
    from tsvista.jobs.engine.file_job import JobOptions, Report

Jobs = Annotated[
    int, typer.Option("--jobs", "-j", help="Threads; -1 is all cores.", rich_help_panel="Running")
]
TableOutput = Annotated[
    Path | None,
    option(
        None,
        "A .csv, .parquet or .json file; else standard output.",
        "--output",
        "-o",
        metavar="FILE",
    ),
]


@dataclasses.dataclass(frozen=True)
class RunOptions:
    """Give a command a parameter of this type, and it takes all of these options."""

    jobs: Jobs = -1
    scheduler: Annotated[
        str | None,
        typer.Option(
            help="Work on this Dask cluster.", metavar="ADDRESS", rich_help_panel="Running"
        ),
    ] = None

    @contextmanager
    def connected(self) -> "Iterator[JobOptions]":
        """The same options as jobs take them, with any cluster connected."""
        from tsvista.jobs.engine.dask_client import connected
        from tsvista.jobs.engine.file_job import JobOptions

        with connected(self.scheduler) as client:
            yield JobOptions(self.jobs, client, progress=True, tell=say)


def end_with(report: "Report", needs_all: bool = False) -> None:
    """List each failure, and exit with status 1 if there is any."""
    for path, reason in report.failures:
        say(f"error: {reason}" if path in reason else f"error: {path}: {reason}")
    if report.failures:
        if report.n_files > 1:
            done = report.n_files - len(report.failures)
            kept = f"; the other {done:,} are in the output" if done and report.n_rows else ""
            kept = "; mend or move them, and the job goes on from here" if needs_all else kept
            say(f"{len(report.failures):,} of {report.n_files:,} files failed{kept}")
        raise typer.Exit(1)
