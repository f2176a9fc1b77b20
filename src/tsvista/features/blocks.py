"""Computing features for blocks of equally long cases, on threads.

Short cases share a piece of work, so that Python costs little. A wide or long case is cut into
pieces by channel and pair, so that it alone can keep every thread busy.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import call
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.threads import map_in_order
from tsvista.features import surrogates
from tsvista.features.apart import measured_apart
from tsvista.features.plan import Plan
from tsvista.features.sets import Channels
from tsvista.graphs.scaling import constant_channels
from tsvista.series.series import Series

_STEPS_PER_PIECE = 16_384


class Block(NamedTuple):
    """Cases as a (cases, channels, time) array, with their places in the result."""

    places: Sequence[int]
    values: Floats
    origins: Array | None = None
    """(cases, channels) Python integers, where any is not 0."""


class Running(NamedTuple):
    """Where the work runs, and who is told as cases are done."""

    n_jobs: int | None = 1
    client: Any = None
    advance: Callable[[float], None] = lambda cases: None


def cases_per_block(plan: Plan, length: int) -> int:
    """As many cases as make about one piece of work."""
    return max(1, _STEPS_PER_PIECE // (length * max(len(plan.channels) // 2, len(plan.pairs), 1)))


def array_blocks(values: Floats, plan: Plan, chosen: Ints | None = None) -> Iterator[Block]:
    """Cut a (cases, channels, time) array, or the chosen cases of it, into blocks."""
    size, places = (
        cases_per_block(plan, values.shape[2]),
        range(len(values if chosen is None else chosen)),
    )
    for first in places[::size]:
        some = slice(first, first + size)
        yield Block(places[some], values[some if chosen is None else chosen[some]])


def series_blocks(cases: Iterable[tuple[int, Series]], plan: Plan) -> Iterator[Block]:
    """Gather (place, series) into blocks by length."""
    waiting: dict[int, list[tuple[int, Series]]] = defaultdict(list)
    for place, series in cases:
        waiting[series.length].append((place, series))
        if len(waiting[series.length]) == cases_per_block(plan, series.length):
            yield _stacked(waiting.pop(series.length))
    yield from map(_stacked, waiting.values())


def fill(
    table: Floats, blocks: Iterable[Block], plan: Plan, running: Running
) -> list[tuple[int, str]]:
    """Write each case's columns at its place in the table, and report progress in cases.

    Returns the (place, channel) of each constant channel that min-max scaling has turned to 0.
    """
    constant: list[tuple[int, str]] = []
    if plan.feature_set.scales_pairs and plan.options.scale == "minmax" and len(plan.pairs):
        blocks = _noting_constant(blocks, plan, constant)
    if plan.options.surrogates is None:
        for block, rows in _computed(blocks, plan, running):
            places = block.places
            table[slice(places.start, places.stop) if isinstance(places, range) else places] = rows
        return constant
    size, gathered = plan.options.n_versions, []
    copies = chain.from_iterable(_with_surrogates(block, plan) for block in blocks)
    by_copy = running._replace(advance=lambda cases: running.advance(cases / size))
    for block, rows in _computed(copies, plan, by_copy):
        gathered.append(rows)
        if sum(map(len, gathered)) == size:
            table[block.places[0]] = surrogates.tested(np.concatenate(gathered))
            gathered.clear()
    return constant


def _noting_constant(
    blocks: Iterable[Block], plan: Plan, found: list[tuple[int, str]]
) -> Iterator[Block]:
    for block in blocks:
        found += [
            (block.places[case], plan.channels[channel])
            for case, channel in constant_channels(block.values)
        ]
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
    blocks: Iterable[Block], plan: Plan, running: Running
) -> Iterator[tuple[Block, Floats]]:
    begun: deque[Block] = deque()

    def pieces() -> Iterator[Callable[[], Floats]]:
        for block in blocks:
            begun.append(block)
            yield from _pieces(block, plan)

    n_own, n_pairs = len(plan.channels[plan.measured or slice(None)]), len(plan.pairs)
    done: list[Floats] = []
    units = 0
    for result in map_in_order(call, pieces(), running.n_jobs, running.client):
        n_cases = len(begun[0].values)
        done.append(result.ravel())
        units += len(result)
        running.advance(len(result) / max(n_own + n_pairs, 1))
        if units == n_cases * (n_own + n_pairs):
            shape = (n_cases, n_pairs, len(plan.feature_set.pair_columns))
            values, split = np.concatenate(done), math.prod(shape)
            yield (
                begun.popleft(),
                plan.assemble(values[split:].reshape(n_cases, -1), values[:split].reshape(shape)),
            )
            done, units = [], 0


def _pieces(block: Block, plan: Plan) -> Iterator[Callable[[], Floats]]:
    """The block's pairs, which take longer, and then its channels. Each holds only its own rows."""
    n_cases, n_channels, length = block.values.shape
    values = frozen(block.values).reshape(-1, length)
    origins = relative = np.zeros(len(values))
    if block.origins is not None:
        origins = block.origins.astype(float).ravel()
        relative = (block.origins - block.origins.min(axis=1, keepdims=True)).astype(float).ravel()
    row_numbers = np.arange(len(values)).reshape(n_cases, n_channels)
    size = max(1, _STEPS_PER_PIECE // length)
    of_channels, of_pairs = _measures(plan)
    pairs = row_numbers.take(plan.pairs, axis=1).reshape(-1, 2)
    for at in range(0, len(pairs), size):
        used = np.bincount(pairs[at : at + size].ravel()).nonzero()[0]
        renumbered = used.searchsorted(pairs[at : at + size])
        yield partial(of_pairs, _rows(values, relative, used), renumbered)
    own = row_numbers[:, plan.measured or slice(None)].ravel()
    for at in range(0, len(own), 2 * size):
        used = own[at : at + 2 * size]
        yield partial(
            of_channels, _rows(values, origins, used), np.arange(len(used))[:, np.newaxis]
        )


def _measures(plan: Plan) -> tuple[Any, Any]:
    chosen = plan.feature_set
    measures: list[Any] = [partial(_each, chosen.of_channels), chosen.of_pairs]
    if plan.options.missing == "separate":
        for at, columns in enumerate((chosen.channel_columns, chosen.pair_columns)):
            measures[at] = partial(
                measured_apart, measures[at], (chosen.min_length, len(columns)), plan.options
            )
    return measures[0], measures[1]


def _each(measure: Callable[[Channels], Floats], channels: Channels, units: Ints) -> Floats:
    return measure(channels)


def _rows(values: Floats, origins: Floats, used: Ints) -> Channels:
    return Channels(values if len(used) == len(values) else frozen(values[used]), origins[used])
