"""A progress bar on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(title: str, total: float, show: bool) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. Nothing is drawn into a pipe or a log file."""
    if not show:
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    visible = console.is_terminal or console.is_jupyter
    with Progress(
        console=console, transient=True, disable=not visible, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda amount: bar.advance(task, amount)
