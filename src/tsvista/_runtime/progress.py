"""Progress and the time left, on standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 30


class _WorkingTime:
    """A clock that stands still while kernels compile, since that predicts nothing."""

    def __init__(self) -> None:
        self._lock, self._pauses, self._since, self._lost = threading.Lock(), 0, 0.0, 0.0

    def __call__(self) -> float:
        with self._lock:
            return (self._since if self._pauses else time.monotonic()) - self._lost

    def pause(self) -> None:
        with self._lock:
            self._since = self._since if self._pauses else time.monotonic()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            self._pauses -= 1
            self._lost += 0 if self._pauses else time.monotonic() - self._since


WORKING_TIME = _WorkingTime()


@contextmanager
def progress_bar(title: str, total: float, show: bool) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. A log file gets a line now and then instead."""
    if not show:
        yield lambda amount: None
    elif sys.stderr.isatty() or "ipykernel" in sys.modules:
        from rich.console import Console
        from rich.progress import Progress

        with Progress(
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            get_time=WORKING_TIME,
        ) as bar:
            task = bar.add_task(title, total=total)
            yield lambda amount: bar.advance(task, amount) if amount else None
    else:
        yield _line_writer(title, total)


def _line_writer(title: str, total: float) -> Callable[[float], None]:
    since, done, reported = 0.0, 0.0, 0.0

    def advance(amount: float) -> None:
        nonlocal since, done, reported
        if not done:  # the first result has also waited for workers to start and to compile
            since, reported = WORKING_TIME(), amount
        done += amount
        seconds = WORKING_TIME() - since
        if seconds >= _SECONDS_BETWEEN_LINES and done > reported:
            left = timedelta(seconds=round(seconds * max(total - done, 0) / (done - reported)))
            print(f"{title}: {done / total:.0%} done, about {left} left", file=sys.stderr)
            since, reported = WORKING_TIME(), done

    return advance
