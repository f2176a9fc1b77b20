"""The compile policy: every kernel is lazy, releases the GIL and is cached on disk.

Numba notices a change only in a kernel's own file. A kernel's cache name therefore carries a
digest of the files whose kernels or intrinsics its module imports, so import those by name
(`from module import kernel`), never through their module.
"""

import hashlib
import logging
from collections.abc import Callable
from inspect import getfile, unwrap
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.dispatcher import Dispatcher
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_INTRINSIC = type(intrinsic(lambda typing: None))
_imported_digests: dict[str, str] = {}


class _CompileNotice(event.Listener):
    """Logs, once, why a first run is slow."""

    is_given = False

    def on_start(self, event: Any) -> None:
        if not self.is_given and event.data["dispatcher"].py_func.__module__.startswith("tsvista."):
            self.is_given = True
            logging.getLogger("tsvista").info("compiling; later runs start faster")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return _compile(function)


def step(function: Function) -> Function:
    """Compile a function that only kernels call, and that makes no array of its own.

    Without reference counts and a Python wrapper it compiles faster, and a call is nearly free.
    """
    return _compile(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    function.__qualname__ += _imported_digest(function)
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, numba.njit(**options)(function))


def _imported_digest(function: Callable[..., Any]) -> str:
    module = function.__module__
    if module not in _imported_digests:
        sources = {
            Path(getfile(unwrap(value))): _imported_digests.get(value.__module__, "")
            for value in function.__globals__.values()
            if isinstance(value, Dispatcher | _INTRINSIC) and value.__module__ != module
        }
        digest = hashlib.sha256()
        for path, inherited in sorted(sources.items()):
            digest.update(path.read_bytes() + inherited.encode())
        _imported_digests[module] = f"_{digest.hexdigest()[:12]}" if sources else ""
    return _imported_digests[module]
