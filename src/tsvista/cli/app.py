"""The entry point: finds the subcommands, and turns errors and warnings into single lines."""

import gc
import importlib
import io
import logging
import os
import pkgutil
import sys
import warnings
from typing import Annotated

import typer

import tsvista
from tsvista.cli import commands
from tsvista.cli.help import Command, Commands
from tsvista.cli.messages import say
from tsvista.cli.option_groups import with_groups_spread
from tsvista.cli.reading import with_bare_flags_filled

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tsvista {tsvista.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn time series into visibility graphs, feature tables and images.

    Each command has a --help of its own, with examples.
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name, cls=Command)(with_groups_spread(command))
    return app


def run(arguments: list[str]) -> int:
    """Run the command, and return its exit status."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            arguments = with_bare_flags_filled(arguments)
            return build_app()(arguments or ["--help"], "tsvista", standalone_mode=False) or 0
        except (ValueError, OSError, ImportError, MemoryError) as error:
            say(f"error: {str(error) or type(error).__name__}")
            return 1
        except Exception as error:
            if not hasattr(error, "format_message"):  # Typer exports no base of its usage errors
                raise
            say(f"error: {error.format_message()}")
            return 2


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot show every name
        sys.stdout.reconfigure(errors="backslashreplace")
    notices = logging.getLogger("tsvista")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    # Importing and compiling make a million objects that last, so collecting finds nothing.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    gc.freeze()
    if status == 130:  # after Ctrl-C, do not wait for a thread that is still compiling
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
