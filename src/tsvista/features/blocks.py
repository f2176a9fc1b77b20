"""Computing features for blocks of equally long cases, on threads.

Short cases share a piece of work, so that Python costs little. A wide or long case is cut into
pieces by channel and pair, so that it alone can keep every thread busy.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tsvista._base.arrays import Array, Floats, Ints, frozen
from tsvista._base.series import Series
from tsvista._base.work import map_in_order
from tsvista.features import surrogates
from tsvista.features.plan import Plan
from tsvista.features.sets import Rows

_STEPS_PER_PIECE = 16_384


class Block(NamedTuple):
    """Cases as a (cases, channels, time) array, with their places in the result."""

    places: Sequence[int]
    values: Floats
    origins: Array | None = None
    """(cases, channels) Python integers, where any is not 0."""


Advance = Callable[[float], None]


def cases_per_block(plan: Plan, length: int) -> int:
    """As many cases as make about one piece of work."""
    return max(1, _STEPS_PER_PIECE // (length * max(len(plan.channels) // 2, len(plan.pairs), 1)))


def array_blocks(values: Floats, plan: Plan) -> Iterator[Block]:
    """Cut a (cases, channels, time) array into blocks."""
    size = cases_per_block(plan, values.shape[2])
    for first in range(0, len(values), size):
        yield Block(range(len(values))[first : first + size], values[first : first + size])


def series_blocks(cases: Iterable[tuple[int, Series]], plan: Plan) -> Iterator[Block]:
    """Gather (place, series) into blocks by length."""
    waiting: dict[int, list[tuple[int, Series]]] = defaultdict(list)
    for place, series in cases:
        waiting[series.length].append((place, series))
        if len(waiting[series.length]) == cases_per_block(plan, series.length):
            yield _stacked(waiting.pop(series.length))
    yield from map(_stacked, waiting.values())


def fill(
    table: Floats,
    blocks: Iterable[Block],
    plan: Plan,
    n_jobs: int | None = 1,
    advance: Advance = lambda _: None,
) -> list[tuple[int, str]]:
    """Write each case's columns at its place in the table, and report progress in cases.

    Returns the (place, channel) of each constant channel that min-max scaling has turned to 0.
    """
    constant: list[tuple[int, str]] = []
    if plan.feature_set.scales_pairs and plan.options.scale == "minmax" and len(plan.pairs):
        blocks = _noting_constant(blocks, plan, constant)
    if plan.options.surrogates is None:
        for block, rows in _computed(blocks, plan, n_jobs, advance):
            table[block.places] = rows
        return constant
    size, gathered = 1 + plan.options.n_surrogates, []
    copies = chain.from_iterable(_with_surrogates(block, plan) for block in blocks)
    for block, rows in _computed(copies, plan, n_jobs, lambda cases: advance(cases / size)):
        gathered.append(rows)
        if sum(map(len, gathered)) == size:
            table[block.places[0]] = surrogates.tested(np.concatenate(gathered))
            gathered.clear()
    return constant


def _noting_constant(
    blocks: Iterable[Block], plan: Plan, found: list[tuple[int, str]]
) -> Iterator[Block]:
    for block in blocks:
        constant = np.argwhere((block.values == block.values[:, :, :1]).all(axis=2))
        found += [(block.places[case], plan.channels[channel]) for case, channel in constant]
        yield block


def _stacked(cases: list[tuple[int, Series]]) -> Block:
    origins = [series.origins for _, series in cases]
    values = [series.values for _, series in cases]
    return Block(
        [place for place, _ in cases],
        np.stack(values) if len(values) > 1 else values[0][np.newaxis],
        np.array(origins, dtype=object) if any(map(any, origins)) else None,
    )


def _with_surrogates(block: Block, plan: Plan) -> Iterator[Block]:
    """Each case followed by its copies, in blocks of their own."""
    options, size = plan.options, cases_per_block(plan, block.values.shape[2])
    for at, (place, values) in enumerate(zip(block.places, block.values, strict=True)):
        made = surrogates.copies(values, str(options.surrogates), options.n_surrogates, options.rng)
        versions = chain([values], made)
        while some := list(islice(versions, size)):
            origins = None if block.origins is None else block.origins[[at] * len(some)]
            yield Block([place] * len(some), np.stack(some), origins)


def _computed(
    blocks: Iterable[Block], plan: Plan, n_jobs: int | None, advance: Advance
) -> Iterator[tuple[Block, Floats]]:
    begun: deque[tuple[Block, int, int]] = deque()

    def pieces() -> Iterator[Callable[[], Floats]]:
        for block in blocks:
            of_pairs, of_channels = _pieces(block, plan)
            begun.append((block, len(of_pairs), len(of_pairs) + len(of_channels)))
            yield from of_pairs + of_channels  # the longer ones first

    done: list[Floats] = []
    for result in map_in_order(lambda piece: piece(), pieces(), n_jobs):
        block, n_of_pairs, n_pieces = begun[0]
        n_cases = len(block.values)
        done.append(result)
        advance(n_cases / n_pieces)
        if len(done) == n_pieces:
            of_channels = np.concatenate(done[n_of_pairs:]).reshape(n_cases, len(plan.channels), -1)
            of_pairs = np.concatenate(done[:n_of_pairs]) if n_of_pairs else np.empty(0)
            shape = (n_cases, len(plan.pairs), len(plan.feature_set.pair_columns))
            yield block, plan.assemble(of_channels, of_pairs.reshape(shape))
            begun.popleft()
            done.clear()


def _pieces(block: Block, plan: Plan) -> tuple[list[Callable[[], Floats]], ...]:
    n_cases, n_channels, length = block.values.shape
    values = frozen(block.values).reshape(-1, length)
    origins = relative = np.zeros(len(values))
    if block.origins is not None:
        origins = block.origins.astype(float).ravel()
        relative = (block.origins - block.origins.min(axis=1, keepdims=True)).astype(float).ravel()
    pairs = (plan.pairs + n_channels * np.arange(n_cases)[:, None, None]).reshape(-1, 2)
    size = max(1, _STEPS_PER_PIECE // length)
    return (
        [
            partial(_of_pairs, plan, Rows(values, relative), pairs[at : at + size])
            for at in range(0, len(pairs), size)
        ],
        [
            partial(
                plan.feature_set.of_channels,
                Rows(values[at : at + 2 * size], origins[at : at + 2 * size]),
            )
            for at in range(0, len(values), 2 * size)
        ],
    )


def _of_pairs(plan: Plan, rows: Rows, pairs: Ints) -> Floats:
    assert plan.feature_set.of_pairs is not None
    if len(rows.values) > pairs.size:
        used, renumbered = np.unique(pairs, return_inverse=True)
        rows, pairs = Rows(frozen(rows.values[used]), rows.origins[used]), renumbered.reshape(-1, 2)
    return plan.feature_set.of_pairs(rows, pairs)
