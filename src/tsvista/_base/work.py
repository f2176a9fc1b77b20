"""Running work on threads, in order, so that Ctrl-C stops it.

Compiled code never sees a signal. A long kernel therefore runs off the main thread and polls a
stop flag, which the waiting thread raises when it is interrupted.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from tsvista._base.arrays import Array

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD_PER_THREAD = 4
_worker = threading.local()


def thread_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs` as scikit-learn does: None is one, -1 all cores, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a number of threads, or -1 for all cores, not {n_jobs!r}")
    if n_jobs > 0:
        return int(n_jobs)
    from joblib import cpu_count  # it honours container and scheduler limits

    return max(1, cpu_count() + 1 + int(n_jobs))


def map_in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], n_jobs: int | None = 1
) -> Iterator[Result]:
    """Yield `function(task)` for each task, drawing only a few tasks ahead of the results."""
    threads = thread_count(n_jobs)
    if threads == 1:
        yield from map(function, tasks)
        return
    with _stoppable_pool(threads) as pool:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.submit(function, task))
            if len(running) >= _TASKS_AHEAD_PER_THREAD * threads:
                yield _result(running.popleft())
        while running:
            yield _result(running.popleft())


def run_stoppable(long_kernel: Callable[..., Result], *arguments: Any, brief: bool) -> Result:
    """Call `long_kernel(*arguments, stop)`, which must return soon after `stop[0]` turns true.

    `brief` says that the call cannot take a second, which spares it a thread.
    """
    stop = getattr(_worker, "stop", None)
    if stop is not None:
        result = long_kernel(*arguments, stop)
        if stop[0]:
            raise CancelledError
        return result
    if brief:
        return long_kernel(*arguments, np.zeros(1, np.bool_))
    with _stoppable_pool(1) as pool:
        return _result(pool.submit(run_stoppable, long_kernel, *arguments, brief=False))


@contextmanager
def _stoppable_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    outer_stop = getattr(_worker, "stop", None)
    stop = np.zeros(1, np.bool_) if outer_stop is None else outer_stop
    pool = ThreadPoolExecutor(threads, initializer=_adopt_stop_flag, initargs=(stop,))
    try:
        yield pool
        pool.shutdown()
    finally:
        if outer_stop is None:
            stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)


def _adopt_stop_flag(stop: Array) -> None:
    _worker.stop = stop


def _result(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], timeout=0.2)  # on Windows an endless wait ignores Ctrl-C
    return future.result()
