"""Finished work, kept in one SQLite file until the job has succeeded.

SQLite gives what resuming needs on every system: writes that survive a kill or a full disk, and
a lock that dies with its process. The file holds only JSON and plain bytes, never pickles.
"""

import hashlib
import json
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from tsvista.jobs.engine.ownership import has_locks, owning

_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS job (digest TEXT);
    CREATE TABLE IF NOT EXISTS parts (
        file TEXT, part INTEGER, n_parts INTEGER, facts TEXT, payload BLOB, PRIMARY KEY (file, part)
    );
    COMMIT;
"""


class Outcome(NamedTuple):
    """What one part of one file gave."""

    facts: dict[str, Any]
    payload: bytes = b""


class Checkpoint:
    """The outcomes of one job, by file and part."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.is_needed = True

    def belong_to(self, job: str) -> None:
        """Forget everything that another job left."""
        if self._connection.execute("SELECT digest FROM job").fetchall() != [(digest(job),)]:
            with self._connection:
                self._connection.execute("DELETE FROM parts")
                self._connection.execute("DELETE FROM job")
                self._connection.execute("INSERT INTO job VALUES (?)", (digest(job),))

    def add(self, outcomes: list[tuple[str, int, int, Outcome]]) -> None:
        """Keep each (file, part, number of parts, outcome)."""
        rows = [(*key, json.dumps(outcome.facts), outcome.payload) for *key, outcome in outcomes]
        with self._connection:
            self._connection.executemany(
                "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", rows
            )

    def parts_done(self, file: str) -> tuple[set[int], int | None]:
        """The file's finished parts, and how many it has, if that is known."""
        query = "SELECT part, n_parts FROM parts WHERE file = ?"
        rows = self._connection.execute(query, (file,)).fetchall()
        return {part for part, _ in rows}, rows[0][1] if rows else None

    def facts(self, file: str) -> Iterator[dict[str, Any]]:
        """The facts of the file's parts, in order."""
        query = "SELECT facts FROM parts WHERE file = ? ORDER BY part"
        return (json.loads(facts) for (facts,) in self._connection.execute(query, (file,)))

    def outcomes(self, file: str) -> Iterator[Outcome]:
        """The outcomes of the file's parts, in order."""
        query = "SELECT facts, payload FROM parts WHERE file = ? ORDER BY part"
        for facts, payload in self._connection.execute(query, (file,)):
            yield Outcome(json.loads(facts), payload)

    def is_empty(self) -> bool:
        return self._connection.execute("SELECT 1 FROM parts").fetchone() is None


def digest(text: str) -> str:
    """A short name that changes whenever the text does."""
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:32]


@contextmanager
def checkpoint_for(output: Path | None, job: str) -> Iterator[Checkpoint]:
    """Open the checkpoint of an output, for this run alone, and remove it once it is not needed.

    It lies beside the output. For standard output it lies in the user's cache, named for `job`.
    """
    try:
        with ExitStack() as stack:
            path = _path_in_cache(job) if output is None else _path_beside(output)
            try:
                connection = _connect(path, stack)
            except (OSError, sqlite3.OperationalError) as error:
                if output is None:  # there is no cache, or a twin run has it
                    path, connection = None, _connect(None, stack)
                elif isinstance(error, BlockingIOError):
                    message = (
                        f"another run is writing {output}; wait for it, or name another output"
                    )
                    raise OSError(message) from None
                else:
                    raise
            checkpoint, remove = Checkpoint(connection), False
            try:
                yield checkpoint
            finally:
                with suppress(sqlite3.Error):
                    remove = not checkpoint.is_needed or checkpoint.is_empty()
                connection.close()
                if remove and path is not None:
                    path.unlink(missing_ok=True)
    except sqlite3.Error as error:
        where = "in the cache" if output is None else f"beside {output}"
        raise OSError(f"cannot keep finished work {where}: {error}. Run again to go on") from None


def _path_beside(output: Path) -> Path:
    target = output.resolve()
    return target.with_name(f".{target.name}.tsvista-work")


def _path_in_cache(job: str) -> Path | None:
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tsvista"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder / digest(job)
    return None


def _connect(path: Path | None, stack: ExitStack) -> sqlite3.Connection:
    """Raises BlockingIOError if another run has the file."""
    if path is None:
        return _prepared("")
    path.parent.mkdir(parents=True, exist_ok=True)
    address = path.absolute().as_uri()
    try:
        return _prepared(address)
    except sqlite3.OperationalError as error:
        is_busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        if is_busy and has_locks(path.parent):
            raise BlockingIOError from None
        if sys.platform == "win32":
            raise
        stack.enter_context(owning(path))
        address += "?vfs=unix-none"
    except sqlite3.DatabaseError:
        pass
    try:
        return _prepared(address)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        path.unlink()  # damaged, so its work is done again
        return _prepared(address)


def _prepared(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, timeout=0, uri=True)
    try:
        connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection
