"""What runs on the workers: looking at a file, starting some files, and doing one part."""

import errno
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from tsvista.io.cases import Case
from tsvista.io.options import ReadOptions
from tsvista.jobs.engine.checkpoint import Outcome
from tsvista.jobs.engine.held_files import HELD, Reading
from tsvista.jobs.engine.inputs import Input, check_unchanged, code_version
from tsvista.series.collection import channel_order
from tsvista.series.times import rate_of

Result = TypeVar("Result")

_SECONDS_PER_TASK = 0.5


@dataclass(frozen=True)
class Work(ABC):
    """What a job does with a file's cases. Its repr must hold all that its outcomes depend on."""

    reading: ReadOptions
    clean: bool
    """Whether cases come with their gaps dealt with and their transform applied."""
    channels: tuple[str, ...]
    version: str = field(default_factory=code_version, kw_only=True)

    def check_channels(self, case: Case) -> None:
        """Refuse a case whose channels are not the job's."""
        channel_order(case.data.channels, self.channels, case.name)

    @abstractmethod
    def parts(self, cases: Sequence[Case]) -> Sequence[Any]:
        """Small descriptions of the file's parts, each a second or so of work. At least one."""

    @abstractmethod
    def do(self, cases: Sequence[Case], part: Any) -> Outcome:
        """Do one part. It may be asked for twice."""


class Glimpse(NamedTuple):
    """What a file's first case says about the job."""

    case: str
    channels: tuple[str, ...]
    summary: str
    n_cases: int
    length: int
    rate: float | None
    units: tuple[str, ...] | None


class Fault(NamedTuple):
    """Why a file gave nothing; and what it holds, if that is merely other channels."""

    reason: str
    found: Glimpse | None = None


class PartTask(NamedTuple):
    file: Input
    number: int
    n_parts: int
    part: Any


def look_at(reading: Reading, version: str) -> Glimpse | Fault:
    return _attempt(lambda: _glimpse(HELD.shared(reading)), reading.file, version)


def start_files(work: Work, files: list[Input]) -> list[Outcome | Fault | list[Any]]:
    """Start as many of the files as there is time for, and stop after one that is split."""

    def start(file: Input) -> Outcome | Fault | list[Any]:
        reading = Reading(file, work.reading, work.clean)
        cases = HELD.own(reading)
        try:
            work.check_channels(cases[0])
        except ValueError as error:
            return Fault(str(error), _glimpse(cases))
        parts = work.parts(cases)
        if len(parts) == 1:
            return work.do(cases, parts[0])
        HELD.shared(reading, cases)
        return list(parts)

    results: list[Outcome | Fault | list[Any]] = []
    deadline = time.monotonic() + _SECONDS_PER_TASK
    for file in files:
        results.append(_attempt(partial(start, file), file, work.version))
        if isinstance(results[-1], list) or time.monotonic() > deadline:
            break
    return results


def do_part(work: Work, task: PartTask) -> Outcome | Fault:
    reading = Reading(task.file, work.reading, work.clean)
    return _attempt(lambda: work.do(HELD.shared(reading), task.part), task.file, work.version)


def _glimpse(cases: Sequence[Case]) -> Glimpse:
    first = cases[0]
    lengths = sorted(cases[at].data.length for at in range(min(len(cases), 9)))
    return Glimpse(
        first.name,
        first.data.channels,
        first.summary,
        len(cases),
        lengths[len(lengths) // 2],
        rate_of(first.data),
        first.data.units,
    )


def _attempt(action: Callable[[], Result], file: Input, version: str) -> Result | Fault:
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
        return Fault(str(error))
    except Exception as error:  # whatever one file does, the others go on
        is_known = isinstance(error, ValueError | ImportError)
        return Fault(str(error) if is_known else f"{type(error).__name__}: {error}")
