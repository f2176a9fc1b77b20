"""SIMD: several numbers as one value in a kernel, which the processor works on at once.

Numba turns only long loops into vector instructions, and the rows here are short. A vector has
`LANES` signed integers, `ROW_LANES` unsigned ones, or `FLOAT_LANES` floats. Where a function takes
two vectors, the second may be a number, which then stands in every lane. In plain Python a vector
is an array.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import instruction

LANES = 8
ROW_LANES = 32
FLOAT_LANES = 32

Vector: TypeAlias = Any

_LANES_BY_KIND = {"i": LANES, "u": ROW_LANES, "f": FLOAT_LANES}


class _VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.n_lanes = dtype, _LANES_BY_KIND[np.dtype(dtype.name).kind]
        super().__init__(f"tsvista_vector({dtype})")


@register_model(_VectorType)  # type: ignore[untyped-decorator]
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        lanes = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.n_lanes)
        super().__init__(manager, kind, lanes)  # type: ignore[no-untyped-call]


def aligned(size: int, kind: type) -> Array:
    """An empty array that begins with a line of the processor's cache, as its vectors then do."""
    room: Array = np.empty(size + 64, kind)
    return room[-room.ctypes.data % 64 // room.itemsize :][:size]


def _places(array: Array, at: int) -> Array:
    return int(at) + np.arange(_LANES_BY_KIND[array.dtype.kind])


def _like(vector: Vector, other: Any) -> Vector:
    return np.asarray(other).astype(vector.dtype)


@instruction(lambda array, at: array[_places(array, at)])
def load(typing: Any, array: Any, at: Any) -> Any:
    """The vector that begins at `array[at]`, in a flat array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return _VectorType(array.dtype)(array, types.int64), generate


@instruction(lambda array, at, vector: array.put(_places(array, at), vector))
def store(typing: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write the vector that begins at `array[at]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        lanes = _spread(context, builder, values[2], vector, _VectorType(array.dtype))
        builder.store(lanes, _address(context, builder, array, *values[:2]), align=1)

    return types.none(array, types.int64, vector), generate


@instruction(lambda a, b: sum(1 << int(lane) for lane in np.flatnonzero(a < b)))
def below(typing: Any, a: Any, b: Any) -> Any:
    """Of floats: bit k is set if lane k of `a` is below that of `b`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = builder.fcmp_ordered("<", values[0], _spread(context, builder, values[1], b, a))
        return builder.zext(builder.bitcast(lanes, ir.IntType(a.n_lanes)), ir.IntType(64))

    return types.int64(a, b), generate


@instruction(lambda bits, a, b: np.where(bits >> np.arange(len(a)) & 1, a, b))
def chosen(typing: Any, bits: Any, a: Any, b: Any) -> Any:
    """The lanes of `a` whose bits are set, and the other lanes of `b`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = builder.trunc(values[0], ir.IntType(a.n_lanes))
        lanes = builder.bitcast(mask, ir.VectorType(ir.IntType(1), a.n_lanes))
        return builder.select(lanes, values[1], _spread(context, builder, values[2], b, a))

    return a(types.int64, a, b), generate


def _sum_of_halves(a: Vector) -> float:
    return _sum_of_halves(np.add(*np.split(a, 2))) if len(a) > 1 else a[0]


@instruction(_sum_of_halves)
def float_sum(typing: Any, a: Any) -> Any:
    """The lanes added in halves, so in the same order on every processor."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, index = values[0], ir.IntType(32)
        while half := lanes.type.count // 2:
            picks = (ir.VectorType(index, half)(list(range(at, at + half))) for at in (0, half))
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, pick) for pick in picks))
        return builder.extract_element(lanes, index(0))

    return a.dtype(a), generate


@instruction(lambda a: a.astype(f"u{2 * a.itemsize}"))
def widened(typing: Any, a: Any) -> Any:
    """Unsigned lanes with twice the bits."""
    wide = _VectorType(types.Integer.from_bitwidth(2 * a.dtype.bitwidth, signed=False))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(values[0], context.get_value_type(wide))

    return wide(a), generate


@instruction(lambda a: int(np.bitwise_count(a.view(np.uint8)).sum()))
def set_bits(typing: Any, a: Any) -> Any:
    """How many bits are set, in all the 64-bit lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counts = _llvm(builder, "ctpop", values[0].type, *values)
        return _llvm(builder, "vector.reduce.add", counts.type.element, counts)

    return types.int64(a), generate


def _by_lane(in_python: Callable[..., Any], operation: Callable[..., Any]) -> Callable[..., Vector]:
    def definition(typing: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return operation(builder, values[0], _spread(context, builder, values[1], b, a))

        return a(a, b), generate

    return instruction(lambda a, b: in_python(a, _like(a, b)))(definition)


def _llvm(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    full_name = f"llvm.{name}.v{vectors[0].type.count}{vectors[0].type.element}"
    shape = ir.FunctionType(result, [vector.type for vector in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, full_name), vectors)


def _spread(context: Any, builder: Any, value: Any, given: Any, kind: _VectorType) -> Any:
    if isinstance(given, _VectorType):
        return value
    empty, first = context.get_value_type(kind)(None), ir.IntType(32)(0)
    single = builder.insert_element(empty, context.cast(builder, value, given, kind.dtype), first)
    return builder.shuffle_vector(single, empty, ir.VectorType(first.type, kind.n_lanes)(None))


def _address(context: Any, builder: Any, kind: Any, value: Any, at: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for index in (at, builder.add(at, at.type(_VectorType(kind.dtype).n_lanes - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    pointer = context.get_value_type(_VectorType(kind.dtype)).as_pointer()
    return builder.bitcast(builder.gep(array.data, [at]), pointer)


# Of integers, which wrap round. Only unsigned ones can be compared.
plus = _by_lane(operator.add, ir.IRBuilder.add)
minus = _by_lane(operator.sub, ir.IRBuilder.sub)
times = _by_lane(operator.mul, ir.IRBuilder.mul)
either = _by_lane(operator.or_, ir.IRBuilder.or_)
lesser = _by_lane(np.minimum, lambda builder, a, b: _llvm(builder, "umin", a.type, a, b))

float_plus = _by_lane(operator.add, ir.IRBuilder.fadd)
float_times = _by_lane(operator.mul, ir.IRBuilder.fmul)
float_over = _by_lane(operator.truediv, ir.IRBuilder.fdiv)
float_lesser = _by_lane(
    lambda a, b: np.where(a < b, a, b),
    lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b),
)
