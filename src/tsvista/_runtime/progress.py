"""Progress and the time left, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress_bar(title: str, total: float, show: bool) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. A log file gets a line now and then instead."""
    if not show:
        yield lambda amount: None
    elif sys.stderr.isatty() or "ipykernel" in sys.modules:
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(title, total=total)
            yield lambda amount: bar.advance(task, amount)
    else:
        yield _line_writer(title, total)


def _line_writer(title: str, total: float) -> Callable[[float], None]:
    since, done, reported = time.monotonic(), 0.0, 0.0

    def advance(amount: float) -> None:
        nonlocal since, done, reported
        done += amount
        seconds = time.monotonic() - since
        if seconds >= _SECONDS_BETWEEN_LINES and done > reported:
            left = timedelta(seconds=round(seconds * max(total - done, 0) / (done - reported)))
            print(f"{title}: {done / total:.0%} done, about {left} left", file=sys.stderr)
            since, reported = time.monotonic(), done

    return advance
