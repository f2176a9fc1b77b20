"""`tsvista compile`: no first run has to wait."""

import time
from typing import Annotated

import typer

from tsvista.cli.messages import say
from tsvista.cli.option_groups import option


def command(
    parts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PART...]",
            help="Feature sets, graphs, measures, images, surrogates, models or simulate; "
            "by default all.",
        ),
    ] = None,
    jobs: Annotated[
        int, option(None, "Processes; -1 is all cores.", "--jobs", "-j", metavar="N")
    ] = -1,
) -> None:
    """Compile now what first runs would, as when setting up a container or a cluster.

    The code is kept beside the package, or in the folder NUMBA_CACHE_DIR. It serves machines with
    the same kind of processor.

    Example: tsvista compile mhvg images
    """
    from tsvista.jobs.compiling import compile_kernels

    start = time.monotonic()
    compile_kernels(parts or (), jobs, progress=True)
    say(f"compiled {', '.join(parts or ['everything'])} in {time.monotonic() - start:.0f} s")
