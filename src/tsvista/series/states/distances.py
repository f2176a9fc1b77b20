"""Distances between states, for kernels: one at a time, or many at once in SIMD lanes.

Kernels compare *keys*, which rise with the distance and need no square root: the square of a
Euclidean distance, and any other distance itself. A key's terms are summed in the order that the
recurrence plot sums them, so the two agree on every cell.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from tsvista._runtime.kernels.compile import instruction, step
from tsvista.series.states.rules import CHEBYSHEV, EUCLIDEAN, MANHATTAN

WORD = 64
"""The cells of a recurrence matrix that one integer holds, from its lowest bit up."""
_LANES = 32  # their sums fill half of the registers of AVX2
_TINY = float(np.finfo(np.float64).smallest_normal)


class Space(NamedTuple):
    """State i of a series x is x[i], x[i + delay], and so on. `metric` is a place in `METRICS`."""

    dimension: int
    delay: int
    metric: int


@step
def key_limit(radius: float, space: Space) -> float:
    """The least key whose distance is not below the radius. Equal states are below any radius."""
    radius = max(radius, _TINY)
    if space.metric != EUCLIDEAN:
        return radius
    limit = np.nextafter(np.nextafter(radius * radius, 0.0), 0.0)
    while np.sqrt(limit) < radius:
        limit = np.nextafter(limit, np.inf)
    return limit


def _key(typing: Any, x: Any, i: Any, y: Any, j: Any, space: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        keys = _keys(context, builder, signature, values, 1)
        return builder.extract_element(keys, ir.IntType(32)(0))

    return types.float64(x, types.int64, y, types.int64, space), generate


def _below(typing: Any, x: Any, i: Any, y: Any, j: Any, space: Any, low: Any, high: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        keys = _keys(context, builder, signature, values, _LANES)
        masks = [builder.fcmp_ordered("<", keys, _spread(builder, it, _LANES)) for it in values[5:]]
        words = [_as_word(builder, mask) for mask in masks]
        return context.make_tuple(builder, signature.return_type, words)

    pair = types.UniTuple(types.int64, 2)
    return pair(x, types.int64, y, types.int64, space, types.float64, types.float64), generate


def _key_in_python(x: Any, i: int, y: Any, j: int, space: Space) -> float:
    total = 0.0
    for lag in range(0, space.dimension * space.delay, space.delay):
        gap = abs(x[int(i) + lag] - y[int(j) + lag])
        if space.metric == CHEBYSHEV:
            total = total if total > gap else gap
        else:
            total += gap * gap if space.metric == EUCLIDEAN else gap
    return total


def _below_in_python(
    x: Any, i: int, y: Any, j: int, space: Space, *limits: float
) -> tuple[int, ...]:
    keys = [_key_in_python(x, i, y, j + lane, space) for lane in range(_LANES)]
    words = (sum(1 << lane for lane, it in enumerate(keys) if it < limit) for limit in limits)
    return tuple(map(np.int64, words))  # type: ignore[arg-type]


key = cast(Callable[..., float], instruction(_key_in_python)(_key))
"""`key(x, i, y, j, space)` is that of state i of x and state j of y."""
_lanes_below = cast(Callable[..., tuple[int, int]], instruction(_below_in_python)(_below))


@step
def cells_below(
    x: Any, i: int, y: Any, word: int, space: Space, low: float, high: float
) -> tuple[int, int]:
    """Which states of this word of y have a key to state i of x below `low`, and below `high`."""
    below_low = below_high = 0
    for lane in range(0, WORD, _LANES):
        lows, highs = _lanes_below(x, i, y, word * WORD + lane, space, low, high)
        below_low, below_high = below_low | lows << lane, below_high | highs << lane
    return below_low, below_high


def _keys(context: Any, builder: Any, signature: Any, values: Any, lanes: int) -> Any:
    """Emit the keys of state i of x to `lanes` successive states of y, summed in registers."""
    x, i, y, j, space = values[:5]
    dimension, delay, metric = cgutils.unpack_tuple(builder, space)
    vector = ir.VectorType(ir.DoubleType(), lanes)

    def load(kind: Any, value: Any, at: Any, shape: Any) -> Any:
        array = context.make_array(kind)(context, builder, value)
        if context.enable_boundscheck:
            for index in (at, builder.add(at, at.type(getattr(shape, "count", 1) - 1))):
                cgutils.do_boundscheck(context, builder, index, array.nitems)
        address = builder.bitcast(builder.gep(array.data, [at]), shape.as_pointer())
        return builder.load(address, align=8)

    def term(norm: int, lag: Any) -> Any:
        own = load(signature.args[0], x, builder.add(i, lag), vector.element)
        others = load(signature.args[2], y, builder.add(j, lag), vector)
        gap = builder.fsub(_spread(builder, own, lanes), others)
        if norm == EUCLIDEAN:
            return builder.fmul(gap, gap)
        return _llvm(builder, f"fabs.v{lanes}f64", vector, gap)

    total, done = cgutils.alloca_once(builder, vector), builder.append_basic_block()
    cases = {norm: builder.append_basic_block() for norm in (EUCLIDEAN, CHEBYSHEV, MANHATTAN)}
    switch = builder.switch(metric, cases[MANHATTAN])
    for norm, case in cases.items():
        switch.add_case(norm, case)
        builder.position_at_end(case)
        builder.store(term(norm, delay.type(0)), total)
        with cgutils.for_range(builder, dimension, start=dimension.type(1)) as axis:
            old, new = builder.load(total), term(norm, builder.mul(axis.index, delay))
            if norm == CHEBYSHEV:
                builder.store(builder.select(builder.fcmp_ordered(">", old, new), old, new), total)
            else:
                builder.store(builder.fadd(old, new), total)
        builder.branch(done)
    builder.position_at_end(done)
    return builder.load(total)


def _spread(builder: Any, value: Any, lanes: int) -> Any:
    empty, first = ir.VectorType(value.type, lanes)(None), ir.IntType(32)(0)
    single = builder.insert_element(empty, value, first)
    return builder.shuffle_vector(single, empty, ir.VectorType(first.type, lanes)(None))


def _as_word(builder: Any, mask: Any) -> Any:
    """Lane k as bit k. A plain cast compiles to slower shuffles."""
    lanes = ir.VectorType(ir.IntType(WORD), _LANES)
    bits = builder.select(mask, lanes([1 << lane for lane in range(_LANES)]), lanes(None))
    return _llvm(builder, f"vector.reduce.or.v{_LANES}i{WORD}", lanes.element, bits)


def _llvm(builder: Any, name: str, result: Any, vector: Any) -> Any:
    shape = ir.FunctionType(result, [vector.type])
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}")
    return builder.call(function, [vector])
