"""Running work on threads or a cluster, so that Ctrl-C stops it.

Compiled code never sees a signal. A long kernel therefore runs off the main thread and polls a
stop flag, which the waiting thread raises when it is interrupted.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tsvista._runtime.arrays import Array

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD_PER_THREAD = 3
_TASKS_AHEAD_ON_A_CLUSTER = 48
"""For each thread. An adaptive cluster grows only if many seconds of work wait for each."""
_NEVER = np.zeros(1, np.bool_)


class _Worker(threading.local):
    stop: Array | None = None
    pool: Executor | None = None
    n_threads = 1


_worker = _Worker()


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


class Workers(NamedTuple):
    """Somewhere to submit tasks, and a function that says how many threads it has now."""

    executor: Executor
    width: Callable[[], int]
    ahead_per_thread: int

    def ahead(self) -> int:
        """How many tasks should be there at once."""
        return self.ahead_per_thread * self.width()


@contextmanager
def workers(n_jobs: int | None, client: Any = None) -> Iterator[Workers]:
    """Threads, or the cluster of a Dask client. On leaving, unfinished tasks are dropped."""
    if client is None:
        threads = thread_count(n_jobs)
        with _stoppable_pool(threads) as pool:
            yield Workers(pool, lambda: threads, _TASKS_AHEAD_PER_THREAD)
        return
    if not hasattr(client, "get_executor"):
        raise ValueError(f"client must be a dask.distributed.Client, not {client!r:.60}")

    lost = ConnectionError("the connection to the Dask scheduler is lost; run again to go on")

    @lru_cache(maxsize=1)
    def width_at(second: int) -> int:  # workers come and go
        if client.status == "running":
            with suppress(OSError):
                return max(1, sum(client.nthreads().values()))
        raise lost

    executor = client.get_executor(pure=False)
    try:
        yield Workers(executor, lambda: width_at(int(time.monotonic())), _TASKS_AHEAD_ON_A_CLUSTER)
    except Exception:
        width_at(-1)  # Dask has many ways to say that its scheduler is gone, so ask it afresh
        raise
    finally:
        if client.status == "running":
            with suppress(OSError):
                executor.shutdown(wait=False)


def map_in_order(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    n_jobs: int | None = 1,
    client: Any = None,
) -> Iterator[Result]:
    """Yield `function(task)` for each task, drawing only a few tasks ahead of the results."""
    if client is None and thread_count(n_jobs) == 1:
        yield from map(function, tasks)
        return
    with workers(n_jobs, client) as pool:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.executor.submit(function, task))
            if len(running) >= pool.ahead():
                yield result_of(running.popleft())
        while running:
            yield result_of(running.popleft())


def n_sharing() -> int:
    """How many threads `share_out` can use from this one."""
    return _worker.n_threads


def share_out(calls: Sequence[Callable[[], Result]]) -> list[Result]:
    """Make the calls in turn, helped by any thread of this one's pool that has nothing to do.

    Put the longest first. Outside a pool, this thread makes them all.
    """
    waiting, results = deque(enumerate(calls)), {}

    def work() -> None:
        while True:
            try:
                at, call = waiting.popleft()
            except IndexError:
                return
            results[at] = call()

    pool, n_helpers = _worker.pool, min(len(calls), _worker.n_threads) - 1
    helpers = [pool.submit(work) for _ in range(n_helpers)] if pool else []
    try:
        work()
    finally:
        waiting.clear()
    for helper in helpers:
        if not helper.cancel():  # so no thread waits for work that has not begun
            helper.result()
    return [results.pop(at) for at in range(len(calls))]


def run_stoppable(long_kernel: Callable[..., Result], *arguments: Any, brief: bool) -> Result:
    """Call `long_kernel(*arguments, stop)`, which must return soon after `stop[0]` turns true.

    `brief` says that the call cannot take a second, which spares it a thread.
    """
    stop = _worker.stop
    if stop is not None:
        result = long_kernel(*arguments, stop)
        if stop[0]:
            raise CancelledError
        return result
    if brief:
        return long_kernel(*arguments, _NEVER)
    with _stoppable_pool(1) as pool:
        return result_of(pool.submit(lambda: run_stoppable(long_kernel, *arguments, brief=False)))


@contextmanager
def _stoppable_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    outer_stop = _worker.stop
    stop = np.zeros(1, np.bool_) if outer_stop is None else outer_stop

    def join() -> None:
        _worker.stop, _worker.pool, _worker.n_threads = stop, pool, threads

    pool = ThreadPoolExecutor(threads, initializer=join)
    try:
        yield pool
        pool.shutdown()
    finally:
        if outer_stop is None:
            stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)


def result_of(future: Future[Result]) -> Result:
    """Wait for a result, and for Ctrl-C."""
    while not future.done():
        wait([future], timeout=0.2)  # on Windows an endless wait ignores Ctrl-C
    return future.result()
