"""Handing out a job's files, on threads or a cluster, and keeping what is finished.

A task takes several files and does those that are light. For a heavy one it only reports the
parts, which become tasks of their own. Parts depend on the file and the options alone, and
outcomes are read back in the files' order, so the result cannot depend on where, in what order
or in how many runs the work was done.

Tasks start large, to spare a cluster's scheduler. What one has no time for becomes several, so the
queue grows with the work that is left, and an adaptive cluster with the queue.

A worker that dies takes all its tasks with it. Their files are tried again one to a task, and
what dies again is tried with nothing else running, so that only the cause is blamed.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeAlias

from tsvista._runtime.threads import Workers
from tsvista.jobs.engine.checkpoint import Checkpoint, Outcome
from tsvista.jobs.engine.inputs import Input
from tsvista.jobs.engine.tasks import Fault, PartTask, Work, do_part, start_files

Task: TypeAlias = list[Input] | PartTask

DEATH = Fault("each worker that took it died, perhaps for lack of memory")
_MOST_FILES_PER_TASK = 256
_SHARES_PER_THREAD = 6
_MOST_TASKS_OF_A_REST = 8


def result_or_death(future: Future[Any]) -> Any:
    """The result of a finished task, or DEATH."""
    if future.cancelled():
        raise ConnectionError("the Dask scheduler dropped the job; run again to go on")
    return DEATH if type(future.exception()).__name__ == "KilledWorker" else future.result()


class Dispatch:
    """Does all that the checkpoint lacks of these files."""

    def __init__(self, work: Work, files: Sequence[Input], checkpoint: Checkpoint) -> None:
        self.work, self.checkpoint, self.n_files = work, checkpoint, len(files)
        self.faults: dict[str, Fault] = {}
        self.files: deque[Input] = deque()
        self.ready: deque[Task] = deque()
        self.rests: deque[list[Input]] = deque()
        self.suspects: deque[Task] = deque()
        self.left = 0.0
        """How many files' worth of work there is."""
        for file in files:
            done, n_parts = checkpoint.parts_done(file.key)
            self.left += 1 - len(done) / (n_parts or 1)
            if len(done) != n_parts:
                self.files.append(file)

    def run(self, workers: Workers, advance: Callable[[float], None]) -> dict[str, Fault]:
        """Return the faults by file. Progress counts files."""

        def submit(task: Task) -> Future[Any]:
            function: Any = do_part if isinstance(task, PartTask) else start_files
            return workers.executor.submit(function, self.work, task)

        running: dict[Future[Any], Task] = {}
        is_on_trial = False
        while running or self.files or self.ready or self.rests or self.suspects:
            if not is_on_trial:
                tasks = self._next_tasks(workers.ahead() - len(running), workers.width())
                running |= {submit(it): it for it in tasks}
            if not running and self.suspects:
                suspect, is_on_trial = self.suspects.popleft(), True
                running[submit(suspect)] = suspect
            wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            for future in [future for future in running if future.done()]:
                task, result = running.pop(future), result_or_death(future)
                if result is DEATH and not is_on_trial:
                    self._suspect(task)
                elif isinstance(task, PartTask):
                    advance(self._settle_part(task, result))
                else:
                    advance(self._settle_files(task, [result] if result is DEATH else result))
                is_on_trial = False
        return self.faults

    def _next_tasks(self, count: int, n_threads: int) -> Iterator[Task]:
        while count > 0 and (self.ready or self.rests or self.files):
            if self.ready:  # these first, so that few files are open at once
                task = self.ready.popleft()
                if isinstance(task, PartTask) and task.file.key in self.faults:
                    continue
                yield task
            elif self.rests:
                yield self.rests.popleft()
            else:
                share = max(len(self.files), self.n_files // 4) // (_SHARES_PER_THREAD * n_threads)
                size = min(share + 1, _MOST_FILES_PER_TASK, len(self.files))
                yield [self.files.popleft() for _ in range(size)]
            count -= 1

    def _suspect(self, task: Task) -> None:
        if isinstance(task, list) and len(task) > 1:
            self.ready.extend([file] for file in task)
        elif isinstance(task, list) or task.file.key not in self.faults:
            self.suspects.append(task)

    def _settle_files(self, files: list[Input], results: list[Any]) -> float:
        rest = files[len(results) :]
        size = max(len(results), len(rest) // _MOST_TASKS_OF_A_REST + 1)
        self.rests.extend(rest[at : at + size] for at in range(0, len(rest), size))
        finished = []
        for file, result in zip(files, results, strict=False):
            if isinstance(result, Outcome):
                finished.append((file.key, 0, 1, result))
            elif isinstance(result, Fault):
                self.faults[file.key] = result
            else:
                done, _ = self.checkpoint.parts_done(file.key)
                parts = (PartTask(file, at, len(result), part) for at, part in enumerate(result))
                self.ready.extend(task for task in parts if task.number not in done)
        self.checkpoint.add(finished)
        return sum(not isinstance(result, list) for result in results)

    def _settle_part(self, task: PartTask, result: Outcome | Fault) -> float:
        if isinstance(result, Outcome):
            self.checkpoint.add([(task.file.key, task.number, task.n_parts, result)])
        else:
            self.faults.setdefault(task.file.key, result)
            self.suspects = deque(it for it in self.suspects if it[0] != task.file)
        return 1 / task.n_parts
