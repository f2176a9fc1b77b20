"""A cache of compiled kernels that is only ever a saving: any fault in it means compiling again.

Numba's own has an index that processes overwrite in turn, so that two compiling at once can leave
one signature pointing at the other's code. Here each entry is a file of its own, named for all
that it depends on, written whole, and checked before it is believed.
"""

import hashlib
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from tsvista._runtime.files import written_whole

_CHECKSUM_BYTES = 32


class KernelCache(FunctionCache):
    def __init__(self, function: Any, sources: str) -> None:
        """`sources` is a digest of the code that the function is compiled from."""
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._sources = sources

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        with suppress(Exception):
            path = self._path(sig, target_context.codegen())
            stored = path.read_bytes()
            if stored[:_CHECKSUM_BYTES] == _checksum(path, stored[_CHECKSUM_BYTES:]):
                return self._impl.rebuild(target_context, pickle.loads(stored[_CHECKSUM_BYTES:]))
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(data):
                path, content = self._path(sig, data.codegen), dumps(self._impl.reduce(data))
                with written_whole(path) as draft:
                    draft.write_bytes(_checksum(path, content) + content)

    def _path(self, sig: Any, codegen: Any) -> Path:
        own = self._index_key(sig, codegen)  # type: ignore[no-untyped-call]
        key = repr((own, self._sources, numba.__version__, sys.version))
        name = f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:20]}.nbc"
        return Path(self.cache_path, name)


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()
