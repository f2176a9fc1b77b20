"""`tsvista images`: a data set of images for a neural network."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsvista.cli.feature_options import WindowChoices
from tsvista.cli.option_groups import option
from tsvista.cli.reading import FileOptions, Files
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
        Format | None,
        typer.Option(help="png for class folders (the default), or npy for one array."),
    ] = None,
    kind: Annotated[
        Kind,
        option(
            _IMAGE,
            "gasf and gadf are angular fields, mtf a transition field and rp a recurrence plot; "
            "rgb has the first three as colours.",
        ),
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
    windows: WindowChoices,
    split: Annotated[
        str | None,
        option(
            _WINDOWS,
            "The share of time for training, and for validation, such as 0.8 or 0.7,0.15.",
            metavar="A[,B]",
        ),
    ] = None,
    split_at: Annotated[
        list[str] | None,
        option(_WINDOWS, "When testing begins; twice, for validation too.", metavar="TIME"),
    ] = None,
    gap: Annotated[int, option(_WINDOWS, "Steps to leave unused after each split.")] = 0,
    reading: FileOptions,
    running: RunOptions,
) -> None:
    """Write an image for each recording, or for each of its windows, with a manifest.

    Examples:
    tsvista images recordings/ -o images --kind rgb --size 64
    tsvista images plant.csv -o images --window 256 --step 32 --split 0.8
    """
    from tsvista.jobs.images.files import write_images

    with running.connected() as job:
        report = write_images(
            files,
            output,
            kind.value,
            format=format and format.value,
            split=_shares(split),
            split_at=split_at or (),
            gap=gap,
            **windows.spans(),
            read=dataclasses.asdict(reading.for_reading()),
            **vars(job),
            size=size,
            n_bins=bins,
            data_range=data_range,
            dimension=dimension,
            time_delay=delay,
            percentage=percentage,
        )
    end_with(report)
