"""Running a job over files, on threads or a cluster, and keeping what is finished.

A task takes several files and does those that are light. For a heavy one it only reports the
parts, which become tasks of their own. Parts depend on the file and the options alone, and
outcomes are read back in the files' order, so the result cannot depend on where, in what order
or in how many runs the work was done.
"""

import errno
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from tsvista._runtime.threads import Workers, result_of
from tsvista.io.options import ReadOptions
from tsvista.io.reading import Case
from tsvista.jobs.engine.checkpoint import Checkpoint, Outcome
from tsvista.jobs.engine.held_files import HELD, Reading
from tsvista.jobs.engine.inputs import Input, check_unchanged, code_version

Result = TypeVar("Result")

_SECONDS_PER_TASK = 0.5
_MOST_FILES_PER_TASK = 256


@dataclass(frozen=True)
class Work(ABC):
    """What a job does with a file's cases. Its repr must hold all that its outcomes depend on."""

    reading: ReadOptions
    clean: bool
    """Whether cases come with their gaps dealt with and their transform applied."""
    version: str = field(default_factory=code_version, kw_only=True)

    @abstractmethod
    def parts(self, cases: Sequence[Case]) -> Sequence[Any]:
        """Small descriptions of the file's parts, each a second or so of work. At least one."""

    @abstractmethod
    def do(self, cases: Sequence[Case], part: Any) -> Outcome:
        """Do one part. It may be asked for twice."""


class Failure(NamedTuple):
    """A file that was left out, and why."""

    path: str
    reason: str


class Report(NamedTuple):
    """What a job over files did.

    >>> Report(n_rows=40, n_files=41, failures=[Failure("b.csv", "it has no rows")]).n_rows
    40
    """

    n_rows: int
    n_files: int
    failures: list[Failure]


class Glimpse(NamedTuple):
    """What the first readable file says about the job."""

    case: str
    channels: tuple[str, ...]
    summary: str
    n_cases: int
    length: int


def glimpse(
    files: Sequence[Input], reading: ReadOptions, clean: bool, workers: Workers
) -> Glimpse | list[Failure]:
    """Look at the first file that can be read, or say why none can."""
    failures = []
    for file in files:
        seen = result_of(workers.executor.submit(_glimpse, file, reading, clean, code_version()))
        if isinstance(seen, Glimpse):
            return seen
        failures.append(seen)
    return failures


def run(
    work: Work,
    files: Sequence[Input],
    checkpoint: Checkpoint,
    workers: Workers,
    advance: Callable[[float], None],
) -> dict[str, Failure]:
    """Do all that the checkpoint lacks, and return the failures by file. Progress counts files."""
    return _Dispatch(work, checkpoint, advance).run(files, workers)


class _Dispatch:
    def __init__(
        self, work: Work, checkpoint: Checkpoint, advance: Callable[[float], None]
    ) -> None:
        self.work, self.checkpoint, self.advance = work, checkpoint, advance
        self.failures: dict[str, Failure] = {}
        self.files: deque[Input] = deque()
        self.parts: deque[tuple[Input, int, int, Any]] = deque()

    def run(self, files: Sequence[Input], workers: Workers) -> dict[str, Failure]:
        for file in files:
            done, n_parts = self.checkpoint.parts_done(file.key)
            self.advance(len(done) / (n_parts or 1))
            if len(done) != n_parts:
                self.files.append(file)
        running: dict[Future[Any], tuple[Callable[[Any, Any], None], Any]] = {}
        while running or self.files or self.parts:
            width = workers.width()
            for function, task, settle in self._next_tasks(2 * width - len(running), width):
                running[workers.executor.submit(function, self.work, task)] = settle, task
            wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            for future in [future for future in running if future.done()]:
                settle, task = running.pop(future)
                settle(task, _result_or_death(future))
        return self.failures

    def _next_tasks(self, count: int, width: int) -> Iterator[tuple[Any, Any, Any]]:
        while count > 0 and (self.parts or self.files):
            if self.parts:  # these first, so that few files are open at once
                part = self.parts.popleft()
                if part[0].key in self.failures:
                    continue
                yield _do_part, part, self._settle_part
            else:
                size = min(len(self.files) // (4 * width) + 1, _MOST_FILES_PER_TASK)
                yield _start_files, [self.files.popleft() for _ in range(size)], self._settle_files
            count -= 1

    def _settle_files(self, files: list[Input], results: list[Any] | str) -> None:
        if isinstance(results, str):
            results = [Failure(file.source.path, results) for file in files]
        self.files.extendleft(reversed(files[len(results) :]))
        finished = []
        for file, result in zip(files, results, strict=False):
            if isinstance(result, Outcome):
                finished.append((file.key, 0, 1, result))
            elif isinstance(result, Failure):
                self.failures[file.key] = result
                self.advance(1)
            else:
                done, _ = self.checkpoint.parts_done(file.key)
                self.parts.extend(
                    (file, at, len(result), part)
                    for at, part in enumerate(result)
                    if at not in done
                )
        self.checkpoint.add(finished)
        self.advance(len(finished))

    def _settle_part(
        self, task: tuple[Input, int, int, Any], result: Outcome | Failure | str
    ) -> None:
        file, at, n_parts, _ = task
        if isinstance(result, Outcome):
            self.checkpoint.add([(file.key, at, n_parts, result)])
        else:
            failure = Failure(file.source.path, result) if isinstance(result, str) else result
            self.failures.setdefault(file.key, failure)
        self.advance(1 / n_parts)


def _result_or_death(future: Future[Result]) -> Result | str:
    if future.cancelled():
        raise ConnectionError("the Dask scheduler dropped the job; run again to go on")
    if type(future.exception()).__name__ == "KilledWorker":
        return "each worker that took its task died, perhaps for lack of memory"
    return future.result()


# What follows runs on the workers.


def _glimpse(file: Input, reading: ReadOptions, clean: bool, version: str) -> Glimpse | Failure:
    def look() -> Glimpse:
        cases = HELD.shared(Reading(file, reading, clean))
        first = cases[0]
        return Glimpse(
            first.name, first.data.channels, first.summary, len(cases), first.data.length
        )

    return _attempt(look, file, version)


def _start_files(work: Work, files: list[Input]) -> list[Outcome | Failure | list[Any]]:
    """Start as many of the files as there is time for, and stop after one that is split."""

    def start(file: Input) -> Outcome | list[Any]:
        reading = Reading(file, work.reading, work.clean)
        cases = HELD.own(reading)
        parts = work.parts(cases)
        if len(parts) == 1:
            return work.do(cases, parts[0])
        HELD.shared(reading, cases)
        return list(parts)

    results: list[Outcome | Failure | list[Any]] = []
    deadline = time.monotonic() + _SECONDS_PER_TASK
    for file in files:
        results.append(_attempt(partial(start, file), file, work.version))
        if isinstance(results[-1], list) or time.monotonic() > deadline:
            break
    return results


def _do_part(work: Work, task: tuple[Input, int, int, Any]) -> Outcome | Failure:
    file, _, _, part = task

    def do() -> Outcome:
        return work.do(HELD.shared(Reading(file, work.reading, work.clean)), part)

    return _attempt(do, file, work.version)


def _attempt(action: Callable[[], Result], file: Input, version: str) -> Result | Failure:
    if version != code_version():
        raise ImportError(f"a worker has tsvista {code_version()}, but the job needs {version}")
    try:
        result = action()
        check_unchanged(file)
        return result
    except CancelledError:
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # not this file's fault
            raise
        return Failure(file.source.path, str(error))
    except Exception as error:  # whatever one file does, the others go on
        known = isinstance(error, ValueError)
        return Failure(
            file.source.path, str(error) if known else f"{type(error).__name__}: {error}"
        )
