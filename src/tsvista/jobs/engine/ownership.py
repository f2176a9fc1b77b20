"""Keeping two runs off one checkpoint, on a file system that has no locks."""

import os
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SECONDS_OF_SILENCE = 120


def has_locks(folder: Path) -> bool:
    """Whether POSIX locks work here. On Lustre without `flock`, and on some NFS, they do not."""
    if sys.platform == "win32":
        return True
    import fcntl

    with tempfile.TemporaryFile(dir=folder) as probe, suppress(OSError):
        fcntl.lockf(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


@contextmanager
def owning(checkpoint: Path) -> Iterator[None]:
    """Note this process beside the checkpoint, or raise BlockingIOError if a living one is."""
    note = checkpoint.with_name(f"{checkpoint.name}-owner")
    with suppress(FileNotFoundError):
        if _is_alive(*note.read_text("utf-8").rpartition(" ")[::2], checkpoint):
            raise BlockingIOError
    note.write_text(f"{socket.gethostname()} {os.getpid()}", "utf-8")
    try:
        yield
    finally:
        note.unlink(missing_ok=True)


def _is_alive(host: str, process: str, checkpoint: Path) -> bool:
    if host != socket.gethostname():  # all that shows of another machine's run is its writing
        files = (it for it in checkpoint.parent.iterdir() if it.name.startswith(checkpoint.name))
        return (
            bool(host)
            and time.time() - max(it.stat().st_mtime for it in files) < _SECONDS_OF_SILENCE
        )
    with suppress(ProcessLookupError, PermissionError, ValueError):
        os.kill(int(process), 0)
        return True
    return False
