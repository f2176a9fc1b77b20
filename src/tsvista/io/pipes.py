"""Reading a table from standard input while it is still being written."""

import queue
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace

from tsvista._runtime.wording import spelled
from tsvista.io import limits
from tsvista.io.cases import Case, cases_in, opened
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source
from tsvista.series.series import Series
from tsvista.series.tables.recordings import Recordings

_PAUSE = 0.05
"""Seconds without input, after which what has come is dealt with."""
_BURST_BYTES = 2**26
_BATCH_BYTES = 2**20
_LEAST_ROWS = 2
_CONTEXT_LINES = 60


class Pipe:
    """Standard input, read by a thread so that a pause can be told from its end."""

    def __init__(self) -> None:
        self._blocks: queue.Queue[bytes] = queue.Queue(1024)
        self.has_ended = False
        # The bare file has no lock, which a thread that waits for input would hold at the exit.
        stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        threading.Thread(target=self._pump, args=[stream.read], daemon=True).start()

    def take(self, most: int, pause: float) -> bytes:
        """Wait for input, and give all that comes before a pause."""
        taken = bytearray()
        while not self.has_ended and len(taken) < most:
            try:
                block = self._blocks.get(timeout=pause if taken else 0.5)
            except queue.Empty:
                if taken:
                    break
                continue
            taken += block
            self.has_ended = not block
        return bytes(taken)

    def _pump(self, read: Callable[[int], bytes]) -> None:
        try:
            while block := read(2**16):
                self._blocks.put(block)
        finally:
            self._blocks.put(b"")


def followed(
    source: Source,
    options: ReadOptions,
    is_enough: Callable[[Series], bool],
    tell: Callable[[str], None],
) -> Source | Iterator[Case]:
    """Standard input as chunks of one series, the first of which `is_enough`.

    Input that ends before that, or that can only be understood whole (packed, with several cases,
    out of order), is given as a source with its content.
    """
    pipe, content = Pipe(), b""
    is_simple = not (options.id or options.subject or options.channel or options.label)
    is_simple &= options.repeats in ("error", "keep") and options.rows in (None, "time")
    is_simple &= not (options.age or options.resample or options.annotations or options.lines)
    if not is_simple:
        tell("with these options, standard input is read to its end before any row comes")
    while not pipe.has_ended and len(content) <= limits.MAX_BYTES:
        content += pipe.take(_BURST_BYTES, _PAUSE)
        is_simple &= b"\0" not in content[:4096] and not content.startswith(b"\x1f\x8b")
        lines = content[: content.rfind(b"\n") + 1]
        if pipe.has_ended or not is_simple or lines.count(b"\n") < _LEAST_ROWS:
            continue
        try:
            case, table = _read(source, lines, options)
        except ValueError:
            if lines.count(b"\n") < _CONTEXT_LINES:  # too little may have come to make sense of
                continue
            raise
        is_simple = table is not None and not table.is_reordered
        if table is not None and is_simple and is_enough(case.data):
            settled = replace(options, **table.settled())
            return _chunks(pipe, source, settled, case, content)
    return replace(source, content=content)


def _chunks(
    pipe: Pipe, source: Source, options: ReadOptions, first: Case, content: bytes
) -> Iterator[Case]:
    """Each batch is read after the table's first lines, which tell how it is written."""
    yield first
    *lines, waiting = content.split(b"\n")
    count = min(len(lines), len(lines) - first.data.length + _CONTEXT_LINES)
    context, n_rows = b"\n".join([*lines[:count], b""]), first.data.length
    n_known = _read(source, context, options)[0].data.length
    while not pipe.has_ended:
        waiting += pipe.take(_BATCH_BYTES, 0)
        limits.check_size(len(waiting), _BURST_BYTES, "bytes in one line")
        batch, _, waiting = (waiting + b"\n" * pipe.has_ended).rpartition(b"\n")
        if not batch.strip():
            continue
        try:
            case, table = _read(source, context + batch + b"\n", options)
            if table is None or table.is_reordered:
                raise ValueError(f"time runs backwards; pass {spelled(time='none')} to allow that")
        except ValueError as error:
            raise ValueError(f"after row {n_rows:,}, counted as row {n_known:,}: {error}") from None
        if case.data.length > n_known:
            n_rows += case.data.length - n_known
            yield replace(case, data=case.data.at(slice(n_known, None)))


def _read(source: Source, content: bytes, options: ReadOptions) -> tuple[Case, Recordings | None]:
    source = replace(source, content=content)
    with opened(source, options, "series") as contents:
        case = next(cases_in(contents, source, replace(options, rate=None), clean=False))
        return case, contents.recordings if isinstance(contents.recordings, Recordings) else None
