"""Compiling on other cores what a job is about to need.

Numba compiles one kernel at a time, and learns of the next only when that is called. So at a job's
first miss in the cache, helper processes *rehearse* it: they run a tiny job of the same kind as
plain Python, and note the kernels that it calls. They compile those from the last to the first,
while the job itself goes on from the first, and the two meet in the cache.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_MOST_HELPERS = 3
_PROGRAM = f"""import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from {__name__} import compile_for
compile_for(pickle.load(sys.stdin.buffer))"""


class _Job(threading.local):
    def __init__(self) -> None:
        self.rehearsal: Callable[[], object] | None = None
        self.helpers: list[subprocess.Popen[bytes]] = []


_job = _Job()
_is_helped = threading.Lock()
_rehearsed: set[bytes] = set()


@contextmanager
def compiled_ahead(rehearsal: Callable[[], object]) -> Iterator[None]:
    """If a kernel must compile within this block, have helpers compile those of `rehearsal`.

    It must be picklable. The helpers end with the block, and any fault of theirs costs only time.
    """
    outer = _job.rehearsal, _job.helpers
    helpers: list[subprocess.Popen[bytes]] = []
    _job.rehearsal, _job.helpers = rehearsal, helpers
    try:
        yield
    finally:
        _job.rehearsal, _job.helpers = outer
        for helper in helpers:
            helper.kill()
            helper.wait()
        if helpers:
            _is_helped.release()


def call_helpers() -> None:
    """Say that this thread has to compile a kernel, which can then be cached."""
    if not _job.rehearsal or getattr(sys, "frozen", False) or not _is_helped.acquire(False):
        return
    with suppress(Exception):
        if (message := pickle.dumps(_job.rehearsal)) not in _rehearsed:
            _rehearsed.add(message)
            for _ in range(min(n_compilers() - 1, _MOST_HELPERS)):
                _start_helper(pickle.dumps(sys.path) + message)
    if not _job.helpers:
        _is_helped.release()


def n_compilers() -> int:
    """How many processes may compile at once: one for each core, up to `NUMBA_NUM_THREADS`."""
    import numba

    from tsvista._runtime.threads import thread_count

    allowed = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return 1 if allowed == 1 else min(thread_count(-1), allowed)


def _start_helper(message: bytes) -> None:
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    _job.helpers.append(helper)
    assert helper.stdin is not None
    with helper.stdin as pipe:
        pipe.write(message)


def compile_for(rehearsal: Callable[[], object]) -> None:
    """A helper's work: compile the rehearsal's kernels, but for those that another has in hand."""
    from tsvista._runtime.kernels.compile import kernels_called_by

    for kernel, kinds in reversed(kernels_called_by(rehearsal)):
        kernel.compile_unless_claimed(kinds)
