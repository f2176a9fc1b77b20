"""`tsvista reproduce`: a paper's study, from simulation to report."""

import importlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tsvista.cli.messages import say
from tsvista.cli.running import Jobs


class Study(StrEnum):
    MHVG = "mhvg"
    FBM = "fbm"


def command(
    study: Annotated[
        Study,
        typer.Argument(
            help="mhvg: multilayer graphs of six processes (Silva et al.). "
            "fbm: graphs of fractional Brownian motion (Xie and Zhou)."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")
    ],
    quick: Annotated[bool, typer.Option("--quick", help="Run a small version.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the simulations.")] = 0,
    jobs: Jobs = -1,
) -> None:
    """Run a paper's study again, and write report.html and its tables as CSV.

    Example: tsvista reproduce mhvg -o study --quick
    """
    from tsvista.io.own_outputs import PAGE
    from tsvista.reports.page import check_folder

    check_folder(output)
    module = importlib.import_module(f"tsvista.studies.{study}")
    module.run(output, quick=quick, n_jobs=jobs, rng=seed, progress=True)
    say(f"wrote {output / PAGE}")
