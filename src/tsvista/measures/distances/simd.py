"""SIMD: eight integers as one value in a kernel, which the processor works on at once.

Numba turns only long loops into vector instructions, and the rows here are short. Where a
function takes two vectors, the second may be a number, which then stands in every lane. A vector
of floats is longer, and has operations of its own.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
FLOAT_LANES = 32

Vector: TypeAlias = Any


class _VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.n_lanes = FLOAT_LANES if dtype == types.float64 else LANES
        super().__init__(f"tsvista_vector({dtype})")


@register_model(_VectorType)  # type: ignore[untyped-decorator]
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        lanes = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.n_lanes)
        super().__init__(manager, kind, lanes)  # type: ignore[no-untyped-call]


def _untyped_intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(definition)


@_untyped_intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """`array[at : at + LANES]` of a flat array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return _VectorType(array.dtype)(array, types.int64), generate


@_untyped_intrinsic
def store(typing: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write `array[at : at + LANES]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        lanes = _spread(context, builder, values[2], vector, _VectorType(array.dtype))
        builder.store(lanes, _address(context, builder, array, *values[:2]), align=1)

    return types.none(array, types.int64, vector), generate


@_untyped_intrinsic
def with_lane(typing: Any, vector: Any, lane: Any, value: Any) -> Any:
    """The vector with one lane set to a value. A lane outside it changes nothing."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, new = (
            _spread(context, builder, *it, vector) for it in ((values[1], lane), (values[2], value))
        )
        is_chosen = builder.icmp_signed("==", lanes, lanes.type(list(range(LANES))))
        return builder.select(is_chosen, new, values[0])

    return vector(vector, lane, value), generate


@_untyped_intrinsic
def below(typing: Any, a: Any, b: Any) -> Any:
    """Of floats: bit k is set if lane k of `a` is below that of `b`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = builder.fcmp_ordered("<", values[0], _spread(context, builder, values[1], b, a))
        return builder.zext(builder.bitcast(lanes, ir.IntType(a.n_lanes)), ir.IntType(64))

    return types.int64(a, b), generate


@_untyped_intrinsic
def chosen(typing: Any, bits: Any, a: Any, b: Any) -> Any:
    """The lanes of `a` whose bits are set, and the other lanes of `b`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        mask = builder.trunc(values[0], ir.IntType(a.n_lanes))
        lanes = builder.bitcast(mask, ir.VectorType(ir.IntType(1), a.n_lanes))
        return builder.select(lanes, values[1], _spread(context, builder, values[2], b, a))

    return a(types.int64, a, b), generate


@_untyped_intrinsic
def float_sum(typing: Any, a: Any) -> Any:
    """The lanes added in halves, so in the same order on every processor."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes, index = values[0], ir.IntType(32)
        while half := lanes.type.count // 2:
            picks = (ir.VectorType(index, half)(list(range(at, at + half))) for at in (0, half))
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, pick) for pick in picks))
        return builder.extract_element(lanes, index(0))

    return a.dtype(a), generate


def _by_lane(operation: Callable[..., Any]) -> Callable[..., Vector]:
    def definition(typing: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return operation(builder, values[0], _spread(context, builder, values[1], b, a))

        return a(a, b), generate

    return _untyped_intrinsic(definition)


def _over_lanes(operation: Callable[..., Any]) -> Callable[[Vector], int]:
    def definition(typing: Any, a: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return context.cast(builder, operation(builder, *values), a.dtype, types.int64)

        return types.int64(a), generate

    return _untyped_intrinsic(definition)


def _llvm(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    full_name = f"llvm.{name}.v{LANES}{vectors[0].type.element}"
    shape = ir.FunctionType(result, [vector.type for vector in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, full_name), vectors)


def _reduced(builder: Any, name: str, vector: Any) -> Any:
    return _llvm(builder, f"vector.reduce.{name}", vector.type.element, vector)


def _signs(builder: Any, vector: Any) -> Any:
    bits = builder.bitcast(builder.icmp_signed("<", vector, vector.type(None)), ir.IntType(LANES))
    return builder.zext(bits, vector.type.element)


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


plus = _by_lane(lambda builder, a, b: builder.add(a, b))
times = _by_lane(lambda builder, a, b: builder.mul(a, b))
both = _by_lane(lambda builder, a, b: builder.and_(a, b))
either = _by_lane(lambda builder, a, b: builder.or_(a, b))
differences = _by_lane(lambda builder, a, b: builder.xor(a, b))
lesser = _by_lane(lambda builder, a, b: _llvm(builder, "smin", a.type, a, b))
greater = _by_lane(lambda builder, a, b: _llvm(builder, "smax", a.type, a, b))

float_plus = _by_lane(lambda builder, a, b: builder.fadd(a, b))
float_times = _by_lane(lambda builder, a, b: builder.fmul(a, b))
float_over = _by_lane(lambda builder, a, b: builder.fdiv(a, b))
float_lesser = _by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))

least = _over_lanes(lambda builder, a: _reduced(builder, "smin", a))
summed = _over_lanes(lambda builder, a: _reduced(builder, "add", a))
any_bits = _over_lanes(lambda builder, a: _reduced(builder, "or", a))
set_bits = _over_lanes(
    lambda builder, a: _reduced(builder, "add", _llvm(builder, "ctpop", a.type, a))
)
negative_lanes = _over_lanes(_signs)
"""Bit k is set if lane k is below 0."""
