"""Reading a job's files where the work is done: once in each process, and in bounded memory."""

import threading
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from tsvista.io.cases import Case, read_cases
from tsvista.io.options import ReadOptions
from tsvista.jobs.engine.inputs import Input

_MOST_FILES_HELD = 2
_MOST_BYTES_OF_A_FILE = 2**26
_LEAST_CASES_OF_A_FILE = 4
_BYTES_AROUND_A_CASE = 1000


class Reading(NamedTuple):
    """A file, and how it is read."""

    file: Input
    options: ReadOptions
    clean: bool


class StreamedCases(Sequence[Case]):
    """A file's cases, of which only the latest are in memory. Going back reads the file again.

    Parts are handed out in order, so that is rare.
    """

    def __init__(self, reading: Reading) -> None:
        self._reading, self._lock = reading, threading.Lock()
        self._rewind()
        for case in self._stream:
            self._hold(case)
        self._count = self._first + len(self._held)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        at = range(self._count)[at]
        with self._lock:
            if at < self._first:
                self._rewind()
            while at >= self._first + len(self._held):
                self._hold(next(self._stream))
            return self._held[at - self._first]

    def _rewind(self) -> None:
        file, options, clean = self._reading
        self._stream = read_cases(file.source, options, clean=clean, lazy=True)
        self._held: deque[Case] = deque()
        self._first = self._bytes = 0

    def _hold(self, case: Case) -> None:
        self._held.append(case)
        self._bytes += case.data.values.nbytes + _BYTES_AROUND_A_CASE
        if self._reading.file.stamp is None:  # a pipe cannot be read again
            return
        while self._bytes > _MOST_BYTES_OF_A_FILE and len(self._held) > _LEAST_CASES_OF_A_FILE:
            self._bytes -= self._held.popleft().data.values.nbytes + _BYTES_AROUND_A_CASE
            self._first += 1


class HeldFiles:
    """The last files that were split into parts."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[Reading, StreamedCases] = {}

    def own(self, reading: Reading) -> StreamedCases:
        """The cases of a file that no other thread is about to read."""
        return self._held.get(reading) or StreamedCases(reading)

    def shared(self, reading: Reading, cases: StreamedCases | None = None) -> StreamedCases:
        """The cases of a file that several threads want, which are read unless they are given."""
        with self._lock:
            found = self._held[reading] = cases or self.own(reading)
            for old in [it for it in self._held if it.file.stamp is not None][:-_MOST_FILES_HELD]:
                del self._held[old]
            return found

    def release(self) -> None:
        self._held = {}


HELD = HeldFiles()
