import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsvista._runtime.choices import MIN_COVERAGE, SURROGATES
from tsvista.cli.feature_options import FeatureChoices
from tsvista.cli.messages import say
from tsvista.cli.reading import FileOptions, Files, number_or_duration
from tsvista.cli.running import RunOptions, end_with

Format = StrEnum("Format", ["csv", "parquet", "json"])
Surrogates = StrEnum("Surrogates", SURROGATES)  # type: ignore[misc]


def command(
    files: Files,
    features: FeatureChoices,
    reading: FileOptions,
    running: RunOptions,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A .csv, .parquet or .json file; else standard output."
        ),
    ] = None,
    format: Annotated[Format | None, typer.Option(help="If the name does not say.")] = None,
    window: Annotated[
        int | None, typer.Option(help="A row for each window of so many steps.")
    ] = None,
    step: Annotated[int, typer.Option(help="Steps from one window to the next.")] = 1,
    min_coverage: Annotated[
        float, typer.Option(help="The share of a window's rows that must have values.")
    ] = MIN_COVERAGE,
    max_gap: Annotated[
        str | None, typer.Option(help="No window spans a longer hole in time, such as 2h.")
    ] = None,
    surrogates: Annotated[
        Surrogates | None, typer.Option(help="Add z-scores and p-values against such copies.")
    ] = None,
    n_surrogates: Annotated[int, typer.Option(help="The number of copies.")] = 199,
) -> None:
    """Write a row of features for each recording, or for each of its windows."""
    from tsvista.jobs.engine.dask_client import connected
    from tsvista.jobs.features.files import write_features

    with connected(running.scheduler) as client:
        report = write_features(
            files,
            output,
            window=window,
            step=step,
            min_coverage=min_coverage,
            max_gap=number_or_duration(max_gap),
            read=dataclasses.asdict(reading.for_reading()),
            format=format and format.value,
            n_jobs=running.jobs,
            client=client,
            progress=True,
            tell=say,
            surrogates=surrogates and surrogates.value,
            n_surrogates=n_surrogates,
            **features.for_features(),
        )
    end_with(report)
