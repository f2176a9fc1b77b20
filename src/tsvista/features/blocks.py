"""Computing features for blocks of equally long cases, on threads.

Short cases share a piece of work, so that Python costs little. A wide or long case is cut into
pieces by channel and pair, so that it alone can keep every thread busy.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from operator import call
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, frozen
from tsvista._runtime.threads import map_in_order
from tsvista.features.columns import STATISTICS
from tsvista.features.measuring import measured
from tsvista.features.plan import Plan, Segment
from tsvista.features.sets.base import Channels
from tsvista.features.surrogates.copies import copies_of
from tsvista.features.surrogates.tests import tested
from tsvista.graphs.scaling import constant_channels
from tsvista.series.series import Series
from tsvista.series.times import rate_of, times_of
from tsvista.series.values.ties import without_ties

_NANOSECONDS_PER_PIECE = 40_000_000
_MOST_VALUES_PER_PIECE = 2**15


class Block(NamedTuple):
    """Cases as a (cases, channels, time) array, with their places in the result."""

    places: Sequence[int]
    values: Floats
    rate: float | None = None
    cases: Sequence[Series] = ()
    """The same as series, where more than their values may matter."""


class Running(NamedTuple):
    """Where the work runs, who is told as cases are done, and which units are wanted."""

    n_jobs: int | None = 1
    client: Any = None
    advance: Callable[[float], None] = lambda cases: None
    share: range | None = None
    """If only some of the plan's units are to be measured. The rows then stay raw."""


def cases_per_block(plan: Plan, length: int) -> int:
    """As many cases as make about one piece of work."""
    if plan.options.use_times:  # the graphs of a batch share their times
        return 1
    by_time = _NANOSECONDS_PER_PIECE * plan.options.n_versions // plan.nanoseconds(length)
    return max(1, int(min(by_time, _MOST_VALUES_PER_PIECE // (length * len(plan.channels)))))


def array_blocks(
    values: Floats, plan: Plan, rate: float | None, chosen: Array | None = None
) -> Iterator[Block]:
    """Cut a (cases, channels, time) array, or the chosen cases of it, into blocks."""
    if plan.options.use_times:
        raise ValueError("use_times= needs the time of each row: pass data frames, or files")
    size = cases_per_block(plan, values.shape[2])
    places = range(len(values if chosen is None else chosen))
    for first in places[::size]:
        some = slice(first, first + size)
        yield Block(places[some], values[some if chosen is None else chosen[some]], rate)


def series_blocks(cases: Iterable[tuple[int, Series]], plan: Plan) -> Iterator[Block]:
    """Gather (place, series) into blocks by length, and by rate where that matters."""
    waiting: dict[tuple[int, Any], list[tuple[int, Series]]] = defaultdict(list)

    def block(key: tuple[int, Any]) -> Block:
        places, some = zip(*waiting.pop(key), strict=True)
        values = np.stack([it.values for it in some]) if some[1:] else some[0].values[np.newaxis]
        return Block(places, values, key[1], some)

    for place, series in cases:
        key = series.length, rate_of(series, plan.options.rate) if plan.options.bands else None
        waiting[key].append((place, series))
        if len(waiting[key]) == cases_per_block(plan, series.length):
            yield block(key)
    yield from map(block, list(waiting))


def computed(
    n_rows: int, blocks: Iterable[Block], plan: Plan, running: Running
) -> tuple[Floats, list[tuple[int, str]]]:
    """A table with each case's columns at its place, and NaN elsewhere. Progress counts cases.

    Also gives the (place, channel) of each constant channel that min-max scaling has turned to 0.
    """
    constant: list[tuple[int, str]] = []
    if plan.n_pairs and any(member.set.scales_by_range for member in plan.members):
        blocks = _noting_constant(blocks, plan, constant)
    segments, size = _shared_out(plan.segments, running.share), plan.options.n_versions
    width = (
        len(plan.features)
        if running.share is None
        else sum(len(it.units) * it.width for it in segments)
    )
    finished = plan.finished if running.share is None else lambda raw: raw
    if size == 1:
        table = np.full((n_rows, width), np.nan)
        for block, raw in _raw_rows(blocks, segments, plan, running):
            table[list(block.places)] = finished(raw)
        return table, constant
    table, gathered = np.full((n_rows, width * (1 + len(STATISTICS))), np.nan), []
    versions = chain.from_iterable(_with_surrogates(block, plan) for block in blocks)
    by_copy = running._replace(advance=lambda cases: running.advance(cases / size))
    for block, raw in _raw_rows(versions, segments, plan, by_copy):
        gathered.append(finished(raw))
        if sum(map(len, gathered)) == size:
            table[block.places[0]] = tested(np.concatenate(gathered))
            gathered.clear()
    return table, constant


def _shared_out(segments: list[Segment], share: range | None) -> list[Segment]:
    if share is None:
        return segments
    firsts = np.cumsum([0] + [len(it.units) for it in segments[:-1]])
    return [
        it._replace(units=it.units[max(share.start - first, 0) : max(share.stop - first, 0)])
        for it, first in zip(segments, firsts, strict=True)
    ]


def _noting_constant(
    blocks: Iterable[Block], plan: Plan, found: list[tuple[int, str]]
) -> Iterator[Block]:
    for block in blocks:
        found += [
            (block.places[case], plan.channels[at]) for case, at in constant_channels(block.values)
        ]
        yield block


def _with_surrogates(block: Block, plan: Plan) -> Iterator[Block]:
    """Each case followed by its copies, in blocks of their own."""
    size = cases_per_block(plan, block.values.shape[2])
    for at, (place, values) in enumerate(zip(block.places, block.values, strict=True)):
        case = block.cases[at : at + 1]
        versions = chain([values], copies_of(values, case[0] if case else None, plan.options))
        while some := list(islice(versions, size)):
            yield Block([place] * len(some), np.stack(some), block.rate, [*case] * len(some))


def _raw_rows(
    blocks: Iterable[Block], segments: list[Segment], plan: Plan, running: Running
) -> Iterator[tuple[Block, Floats]]:
    begun: deque[Block] = deque()

    def pieces() -> Iterator[Callable[[], Floats]]:
        for block in blocks:
            begun.append(block)
            channels = _channels_of(block, plan)
            for segment in segments[::-1]:  # pairs take longer, so they start first
                yield from _pieces(channels, len(block.values), segment, plan)

    done: list[Floats] = []
    n_units, n_done = sum(len(it.units) for it in segments), 0
    for result in map_in_order(call, pieces(), running.n_jobs, running.client):
        done.append(result.ravel())
        n_done += len(result)
        running.advance(len(result) / n_units)
        if n_done == (n_cases := len(begun[0].values)) * n_units:
            values, parts = np.concatenate(done), []
            for units, _, width in segments:
                cut = len(values) - n_cases * len(units) * width
                parts.append(values[cut:].reshape(n_cases, -1))
                values = values[:cut]
            yield begun.popleft(), np.concatenate(parts, axis=1)
            done, n_done = [], 0


def _channels_of(block: Block, plan: Plan) -> Channels:
    options, rows = plan.options, frozen(block.values).reshape(-1, block.values.shape[2])
    if options.ties == "break":
        rows = frozen([without_ties(row, options.rng) for row in rows])
    origins = offsets = np.zeros(len(rows))
    if any(any(case.origins) for case in block.cases):
        whole = np.array([case.origins for case in block.cases], dtype=object)
        origins = whole.astype(float).ravel()
        offsets = (whole - whole.min(axis=1, keepdims=True)).astype(float).ravel()
    times = times_of(block.cases[0]) if options.use_times else None
    return Channels(rows, origins, offsets, options.rng, times, block.rate)


def _pieces(
    channels: Channels, n_cases: int, segment: Segment, plan: Plan
) -> Iterator[Callable[[], Floats]]:
    """Each holds only the rows that it needs. Those that need all share their graphs."""
    n_rows, length = channels.values.shape
    firsts = np.arange(0, n_rows, n_rows // n_cases)[:, np.newaxis, np.newaxis]
    units = (firsts + segment.units).reshape(-1, segment.units.shape[1])
    size = max(1, int(_NANOSECONDS_PER_PIECE // segment.nanoseconds(length)))
    for at in range(0, len(units), size):
        some = units[at : at + size]
        used = np.bincount(some.ravel()).nonzero()[0]
        if len(used) < n_rows:
            own = replace(
                channels,
                values=frozen(channels.values[used]),
                origins=channels.origins[used],
                offsets=channels.offsets[used],
            )
            yield partial(
                measured, own, segment._replace(units=used.searchsorted(some)), plan.options
            )
        else:
            yield partial(measured, channels, segment._replace(units=some), plan.options)
