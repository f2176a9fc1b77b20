"""Integer operations for kernels, typed so that mypy takes their results for plain integers."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import boolean

from tsvista._runtime.kernels.compile import instruction, step

signed = cast(Callable[[Any], int], np.int64)
"""Differences of unsigned values wrap round, and Numba mixes them with signed ones as floats."""
as_index = cast(Callable[[Any], int], np.uint32)
"""An unsigned index needs no test for being negative."""


def _lowest_bit(word: Any) -> int:
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


def _trailing_zeros(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, False))

    return word(word), generate


def _population_count(typing_context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


count_bits = cast(
    Callable[[Any], int],
    instruction(lambda word: (int(word) % 2**64).bit_count())(_population_count),
)
"""The processor's own count of a word's set bits."""
lowest_bit = cast(Callable[[Any], int], instruction(_lowest_bit)(_trailing_zeros))
"""The position of a word's lowest set bit."""


@step
def next_random(state: np.uint64) -> np.uint64:
    """The next state of Knuth's 64-bit congruential generator. Use its high bits."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
