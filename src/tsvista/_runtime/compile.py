"""The compile policy: every kernel is lazy, releases the GIL and is cached on disk.

A kernel's cache is keyed on its own file, and on those whose kernels or instructions its module
imports. So import those by name (`from module import kernel`), never through their module.

With `NUMBA_DISABLE_JIT=1` everything here is plain Python, for a debugger to step through.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from inspect import getfile, unwrap
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.cpu import CPUTargetOptions
from numba.core.dispatcher import Dispatcher
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from tsvista._runtime.progress import WORKING_TIME

Function = TypeVar("Function", bound=Callable[..., Any])

_INTRINSIC: Any = type(intrinsic(lambda typing: None))
_digests: dict[str, str] = {}


class _CompileNotice(event.Listener):
    """Logs, once, why a first run is slow, and keeps that time out of estimates."""

    is_given = False

    def on_start(self, event: Any) -> None:
        WORKING_TIME.pause()
        if not self.is_given and event.data["dispatcher"].py_func.__module__.startswith("tsvista."):
            self.is_given = True
            logging.getLogger("tsvista").info("compiling; later runs start faster")

    def on_end(self, event: Any) -> None:
        WORKING_TIME.resume()


event.register("numba:compile", _CompileNotice())


class _Step(CPUDispatcher):
    """Its compiled code has no entry for Python, so Python runs its source."""

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return _interpreted(self.py_func)(*arguments, **named)


class _Instruction(_INTRINSIC):
    def __call__(self, *arguments: Any) -> Any:
        return self.in_python(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return cast(Function, _compile(function))


def step(function: Function) -> Function:
    """Compile a function that kernels call, and that makes no array of its own.

    Without reference counts and a Python wrapper it compiles faster, and a call is nearly free.
    """
    compiled = _compile(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)
    if isinstance(compiled, CPUDispatcher):
        compiled.__class__ = _Step
    return cast(Function, compiled)


def instruction(in_python: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """Define a Numba intrinsic, with the Python that does the same."""

    def define(definition: Any) -> Callable[..., Any]:
        defined: Any = intrinsic(definition)
        defined.__class__, defined.in_python = _Instruction, in_python
        return defined

    return define


def _compile(function: Callable[..., Any], **savings: Any) -> Any:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return _interpreted(function)
    # These options are Numba's private ones. They only save time, so any of them may go away.
    savings = {
        it: on
        for it, on in (savings | {"no_cfunc_wrapper": True}).items()
        if hasattr(CPUTargetOptions, it)
    }
    compiled = numba.njit(nogil=True, error_model="numpy", **savings)(function)
    sources = _sources_digest(function)
    with suppress(Exception):  # no folder is writable, or Numba's cache has changed
        from tsvista._runtime.kernel_cache import KernelCache

        compiled._cache = KernelCache(function, sources)
    return compiled


def _interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def without_warnings(*arguments: Any, **named: Any) -> Any:
        with np.errstate(all="ignore"):  # kernels count on integers that wrap round
            return function(*arguments, **named)

    return without_warnings


def _sources_digest(function: Callable[..., Any]) -> str:
    module = function.__module__
    if module not in _digests:
        sources = {getfile(function): "", __file__: ""} | {
            getfile(unwrap(value)): _digests.get(value.__module__, "")
            for value in function.__globals__.values()
            if isinstance(value, Dispatcher | _INTRINSIC) and value.__module__ != module
        }
        parts = sorted(_file_digest(path) + inherited for path, inherited in sources.items())
        _digests[module] = hashlib.sha256("".join(parts).encode()).hexdigest()
    return _digests[module]


@cache
def _file_digest(path: str) -> str:
    with suppress(OSError):  # a notebook's cell has no file, and so no cache
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return ""
