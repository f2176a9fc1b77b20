"""Numba's compiler without the work that our kernels do not need, which is half of its time.

This rests on Numba's private names. If one is gone, or Numba is newer than any that the tests have
run on, importing fails, and `compile` does without.
"""

# mypy: allow-untyped-calls

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, iscode, signature
from typing import Any

from numba import version_info
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonRewrites
from numba.core.types.functions import BaseFunction
from numba.core.untyped_passes import InlineClosureLikes

_NEWEST_TESTED_NUMBA = (0, 68)
if version_info.short > _NEWEST_TESTED_NUMBA:
    raise ImportError("a private name may have changed its meaning")

_resolve_call: Any = BaseFunction.get_call_type
_resolved: dict[Any, Any] = {}
_OVERRIDDEN = (  # named here, so that importing fails without them
    JITCodeLibrary._optimize_functions,
    JITCodeLibrary._optimize_final_module,
    JITCodeLibrary._finalize_final_module,
)


class _KernelCode(JITCodeLibrary):
    """Optimised once, as a whole, and not function by function before that."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _StepCode(_KernelCode):
    """Only waits to be inlined. Numba would optimise it and make machine code of it, and do both
    again in each step above it."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class Pipeline(compiler.Compiler):
    """For the option `pipeline_class`."""

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        if state.library is None:
            state.library = _KernelCode(state.targetctx.codegen(), function.__qualname__)
            state.library.enable_object_caching()
        with _shortcuts():
            return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        """Kernels have no array expressions to fuse, and mostly no inner functions."""
        has_inner = any(map(iscode, self.state.func_id.code.co_consts))
        needless = [NopythonRewrites] if has_inner else [NopythonRewrites, InlineClosureLikes]
        managers = super().define_pipelines()
        for manager in managers:
            manager.passes = [it for it in manager.passes if it[0] not in needless]
        return managers


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """The definition of an intrinsic that does what the function does, and makes no array."""

    def definition(typing: Any, *kinds: Any) -> Any:
        target = cpu_target.target_context
        flags: Any = compiler.Flags()
        options = {"nopython": True, "error_model": "numpy", "forceinline": True}
        cpu_target.options.parse_as_flags(flags, options)
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, code = False, _StepCode(target.codegen(), function.__qualname__)
        result = Pipeline(typing, target, code, kinds, None, flags, {}).compile_extra(function)

        def generate(context: Any, builder: Any, call: Any, values: Any) -> Any:
            context.add_linking_libs([code])
            return context.call_internal(builder, result.fndesc, call, values)

        return result.signature, generate

    own = signature(function)
    parameters = [Parameter("typing_context", Parameter.POSITIONAL_ONLY), *own.parameters.values()]
    described: Any = wraps(function)(definition)
    described.__signature__ = own.replace(parameters=parameters)
    return described


@contextmanager
def _shortcuts() -> Iterator[None]:
    """Numba compiles one function at a time, so these touch no other code than ours."""
    outer, collects = BaseFunction.get_call_type, gc.isenabled()
    BaseFunction.get_call_type = _remembered_call  # type: ignore[method-assign,assignment]
    gc.disable()  # compiling makes a million objects that last
    try:
        yield
    finally:
        BaseFunction.get_call_type = outer  # type: ignore[method-assign]
        if collects:
            gc.enable()


def _remembered_call(function: Any, context: Any, kinds: Any, named: Any) -> Any:
    """Numba works out the type of each operator again, several times wherever it stands."""
    if named or getattr(function.typing_key, "__module__", None) != "_operator":
        return _resolve_call(function, context, kinds, named)
    key = id(function), tuple(kinds)
    if key not in _resolved:
        _resolved[key] = _resolve_call(function, context, kinds, named), function  # keeps its id
    return _resolved[key][0]
