import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsvista._runtime.choices import MIN_COVERAGE
from tsvista.cli.messages import say
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files, number_or_duration
from tsvista.cli.running import RunOptions, end_with

Kind = StrEnum("Kind", ["gasf", "gadf", "mtf", "rp", "rgb"])
Format = StrEnum("Format", ["png", "npy"])

_IMAGE, _WINDOWS = "The image", "Windows"


def _shares(text: str | None) -> list[float]:
    try:
        return [float(share) for share in text.split(",")] if text is not None else []
    except ValueError:
        raise ValueError(f"--split takes shares such as 0.8 or 0.7,0.15, not {text}") from None


def command(
    files: Files,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder, or an .npy file.", metavar="DIR")
    ],
    *,
    format: Annotated[
        Format | None, typer.Option(help="PNG class folders (the default), or one array.")
    ] = None,
    kind: Annotated[
        Kind, option(_IMAGE, "rp is a recurrence plot; rgb is gasf, gadf and mtf as colours.")
    ] = Kind.gasf,
    size: Annotated[int | None, option(_IMAGE, "Pixels; else the usual length, up to 224.")] = None,
    data_range: Annotated[
        tuple[float, float] | None,
        option(
            _IMAGE, "One scale for all images, to keep amplitude.", "--range", metavar="LOW HIGH"
        ),
    ] = None,
    bins: Annotated[int, option(_IMAGE, "For mtf: the number of bins.")] = 8,
    dimension: Annotated[int, option(_IMAGE, "For rp: the values in a state.")] = 1,
    delay: Annotated[int, option(_IMAGE, "For rp: the steps between those values.")] = 1,
    percentage: Annotated[
        float | None, option(_IMAGE, "For rp: mark this percentage of pairs, the closest.")
    ] = None,
    window: Annotated[
        int | None, option(_WINDOWS, "An image for each window of so many steps.")
    ] = None,
    step: Annotated[
        int | None, option(_WINDOWS, "Steps from one window to the next; else its length.")
    ] = None,
    split: Annotated[
        str | None,
        option(
            _WINDOWS, "The share of time for training, and for validation.", metavar="0.8[,0.1]"
        ),
    ] = None,
    split_at: Annotated[
        list[str] | None,
        option(_WINDOWS, "When testing begins; twice, for validation too.", metavar="TIME"),
    ] = None,
    gap: Annotated[int, option(_WINDOWS, "Steps to leave unused after each split.")] = 0,
    min_coverage: Annotated[
        float, option(_WINDOWS, "The share of its rows that must have values.")
    ] = MIN_COVERAGE,
    max_gap: Annotated[
        str | None, option(_WINDOWS, "No window spans a longer hole, such as 2h.")
    ] = None,
    reading: FileOptions,
    running: RunOptions,
) -> None:
    """Write an image for each recording, or for each of its windows, with a manifest."""
    from tsvista.jobs.engine.dask_client import connected
    from tsvista.jobs.images.files import write_images

    with connected(running.scheduler) as client:
        report = write_images(
            files,
            output,
            kind.value,
            format=format and format.value,
            window=window,
            step=step,
            split=_shares(split),
            split_at=split_at or (),
            gap=gap,
            min_coverage=min_coverage,
            max_gap=number_or_duration(max_gap),
            read=dataclasses.asdict(reading.for_reading()),
            n_jobs=running.jobs,
            client=client,
            progress=True,
            tell=say,
            size=size,
            n_bins=bins,
            data_range=data_range,
            dimension=dimension,
            time_delay=delay,
            percentage=percentage,
        )
    end_with(report)
