"""A cache of compiled kernels that is only ever a saving: any fault in it means compiling again.

Numba's own has an index that processes overwrite in turn, so that two compiling at once can leave
one signature pointing at the other's code. Here each entry is a file of its own, named for all
that it depends on, written whole, and checked before it is believed.
"""

import hashlib
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps

from tsvista._runtime.files import written_whole

_CHECKSUM_BYTES = 32
_MOST_SECONDS_TO_WAIT = 20
"""For another process that compiles an entry. It may have been suspended."""


class KernelCache(FunctionCache):
    def __init__(self, function: Any, sources: str) -> None:
        """`sources` is a digest of the code that the function is compiled from."""
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._sources = sources

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):
            path = self._path(sig)
            stored = path.read_bytes()
            if stored[:_CHECKSUM_BYTES] == _checksum(path, stored[_CHECKSUM_BYTES:]):
                rtsys.initialize(target_context)  # Numba would load all that it can compile
                return self._impl.rebuild(target_context, pickle.loads(stored[_CHECKSUM_BYTES:]))
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(data):
                path, content = self._path(sig), dumps(self._impl.reduce(data))
                with written_whole(path) as draft:
                    draft.write_bytes(_checksum(path, content) + content)

    def holds(self, sig: Any) -> bool:
        """Whether there is an entry, sound or not."""
        with suppress(Exception):
            return self._path(sig).exists()
        return False

    @contextmanager
    def claimed(self, sig: Any, wait: bool) -> Iterator[bool]:
        """Keep other processes from compiling this entry too. Yields whether that worked."""
        with ExitStack() as held:
            is_claimed = False
            with suppress(Exception):
                path = self._path(sig).with_suffix(".lock")
                file = held.enter_context(path.open("ab"))
                deadline = time.monotonic() + wait * _MOST_SECONDS_TO_WAIT
                while not (is_claimed := _try_to_lock(file)) and time.monotonic() < deadline:
                    time.sleep(0.01)
            try:
                yield is_claimed
            finally:
                if is_claimed:
                    with suppress(OSError):
                        path.unlink()

    def _path(self, sig: Any) -> Path:
        codegen = cpu_target.target_context.codegen()
        own = self._index_key(sig, codegen)  # type: ignore[no-untyped-call]
        key = repr((own, self._sources, numba.__version__, sys.version))
        name = f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:20]}.nbc"
        return Path(self.cache_path, name)


def _try_to_lock(file: Any) -> bool:
    """The lock ends with the process. This raises on Windows, and where files have no locks."""
    import fcntl

    with suppress(BlockingIOError, PermissionError):
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()
