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
from importlib import import_module
from inspect import getfile, unwrap
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.cpu import CPUTargetOptions
from numba.core.dispatcher import Dispatcher
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from tsvista._runtime.kernels.ahead import call_helpers
from tsvista._runtime.progress import WORKING_TIME

pipeline: Any = None
with suppress(ImportError, AttributeError):  # it only saves time
    pipeline = import_module("tsvista._runtime.kernels.pipeline")

Function = TypeVar("Function", bound=Callable[..., Any])

_IS_PLAIN_PYTHON = numba.config.DISABLE_JIT  # type: ignore[attr-defined]
_INTRINSIC: Any = type(intrinsic(lambda typing: None))
_POLICY = (__file__, str(Path(__file__).with_name("pipeline.py")))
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


class _Kernel(CPUDispatcher):
    """Processes that share a cache compile each entry once."""

    _cache: Any

    def compile(self, sig: Any) -> Any:
        if sig in self.overloads or self._cache.holds(sig):
            return super().compile(sig)
        with global_compiler_lock, self._cache.claimed(sig, wait=True) as is_claimed:
            if is_claimed and not self._cache.holds(sig):
                call_helpers()
            return super().compile(sig)

    def compile_unless_claimed(self, sig: Any) -> None:
        with self._cache.claimed(sig, wait=False) as is_claimed:
            if is_claimed and not self._cache.holds(sig):
                super().compile(sig)


class _Instruction(_INTRINSIC):
    def __call__(self, *arguments: Any) -> Any:
        return self.in_python(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return cast(Function, _compiled(function))


def step(function: Function) -> Function:
    """Compile a function that kernels call, and that makes no array of its own.

    It is inlined, so it compiles far faster and a call is free. Python runs its source.
    """
    if _IS_PLAIN_PYTHON or not pipeline:
        return cast(Function, _compiled(function, forceinline=True, _nrt=False))
    _sources_digest(function)
    return cast(Function, instruction(_interpreted(function))(pipeline.inlined(function)))


def _compiled(function: Callable[..., Any], **savings: Any) -> Any:
    """The `savings` are options that only save time, so any of them may go away."""
    if _IS_PLAIN_PYTHON:
        return _interpreted(function)
    savings["no_cfunc_wrapper"] = True
    savings = {it: on for it, on in savings.items() if hasattr(CPUTargetOptions, it)}
    if pipeline:
        savings["pipeline_class"] = pipeline.Pipeline
    compiled = numba.njit(nogil=True, error_model="numpy", **savings)(function)
    sources = _sources_digest(function)
    with suppress(Exception):  # no folder is writable, or Numba's cache has changed
        from tsvista._runtime.kernels.cache import KernelCache

        compiled._cache = KernelCache(function, sources)
        compiled.__class__ = _Kernel
    return compiled


def instruction(in_python: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """Define a Numba intrinsic, with the Python that does the same."""

    def define(definition: Any) -> Callable[..., Any]:
        defined: Any = intrinsic(definition)
        defined.__class__, defined.in_python = _Instruction, in_python
        return defined

    return define


def can_cache(any_kernel: Callable[..., Any]) -> bool:
    """Whether compiled kernels can be kept for later runs."""
    return isinstance(any_kernel, _Kernel)


def kernels_called_by(function: Callable[[], object]) -> list[tuple[Any, Any]]:
    """The kernels that a function calls, with their arguments' types, found without compiling.

    For a process that has compiled nothing, and has no other thread. Kernels run as plain Python.
    """
    calls: dict[tuple[Any, Any], None] = {}
    running: list[Any] = []

    def stand_in(kernel: Any, *arguments: Any) -> Callable[..., Any]:
        if not running:
            calls[kernel, tuple(map(numba.typeof, arguments))] = None

        def run(*arguments: Any) -> Any:
            running.append(kernel)
            result = _interpreted(kernel.py_func)(*arguments)
            running.pop()
            return result

        return run

    dispatcher: Any = _Kernel
    dispatcher._compile_for_args = stand_in
    try:
        function()
    finally:
        del dispatcher._compile_for_args
    return list(calls)


def _interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def without_warnings(*arguments: Any, **named: Any) -> Any:
        with np.errstate(all="ignore"):  # kernels count on integers that wrap round
            return function(*arguments, **named)

    return without_warnings


def _sources_digest(function: Callable[..., Any]) -> str:
    module = function.__module__
    if module not in _digests:
        sources = dict.fromkeys([getfile(function), *_POLICY], "") | {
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
