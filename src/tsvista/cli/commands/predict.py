"""`tsvista predict`: a model's answer for each recording or window."""

from pathlib import Path
from typing import Annotated

import typer

from tsvista.cli.feature_options import number_or_duration
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files
from tsvista.cli.running import RunOptions, TableOutput, end_with
from tsvista.io.sources import find_sources


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from tsvista train.")],
    files: Files,
    reading: FileOptions,
    running: RunOptions,
    output: TableOutput = None,
    step: Annotated[
        str | None,
        option(None, "From one window to the next; by default as in training.", metavar="LENGTH"),
    ] = None,
) -> None:
    """Predict, with a probability for each class, and mark cases unlike any in training.

    Files are read and cut as in training, unless an option says otherwise. From a pipe, each row
    comes as soon as its window is complete.

    Example: tsvista predict sleep.tsvista tonight.edf -o stages.csv
    """
    from tsvista.jobs.answers.predicting import predict

    sources, options = find_sources(files), reading.for_reading()
    with running.connected() as job:
        report = predict(model, sources, options, number_or_duration(step), output, job)
    end_with(report)
