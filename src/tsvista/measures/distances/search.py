"""The sum of all distances by breadth-first search from 512 sources at once, one to a bit.

It is quadratic, but works on any graph in memory proportional to its size. At each step, a node
takes over the sources that have reached its neighbours. Sources that are near each other arrive
at about the same time, so each batch is a ball around one node, and only nodes between their
first arrival and their last are looked at. Nodes are renumbered by first arrival, which makes
those a band that moves through memory in order.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.memory import fits_in_memory
from tsvista._runtime.threads import n_sharing, run_stoppable, share_out
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.distances.simd import LANES, aligned, either, load, set_bits, store

_SOURCES = 64 * LANES
_MOST_SAMPLED_BALLS = 32
_EDGES_WORTH_A_NODE = 8
_BYTES_PER_NODE = 6 * 4 + 2 * 8 * LANES
_UNSEEN = 0xFFFFFFFF

N_REACHED, FARNESS, HARMONIC, ECCENTRICITY = range(4)
"""The columns of a *tally*, which has a row for each node: how many others it reaches, the sum of
its distances to them, the sum of their inverses, and the longest."""


class Search(NamedTuple):
    """`order` lists nodes as a plain search meets them, and `place` undoes it."""

    order: Array
    place: Array
    was_source: Array
    level: Array
    """This and the rest go by place."""
    starts: Array
    steps_full: Array
    targets: Array
    reached_by: Array
    """For odd and for even steps, a vector at each place: the sources within that many steps."""


def means_by_search(graphs: CsrAdjacency, tally: Floats | None = None) -> Floats:
    """The mean distance of connected pairs in each graph. A batch of one can add to a `tally`."""
    n_nodes, n_targets = graphs.starts.shape[1] - 1, graphs.most_targets()
    is_brief = n_nodes * n_targets * len(graphs.starts) < 2**30  # even from each node in turn
    bytes_per_share = _BYTES_PER_NODE * n_nodes + 4 * n_targets
    n_shares = 1 if is_brief or tally is not None else n_sharing()
    while n_shares > 1 and not fits_in_memory(n_shares * bytes_per_share):
        n_shares //= 2
    sums = np.zeros((n_shares, len(graphs.starts), 2), np.int64)

    def search_share(share: int) -> None:
        nodes, bits = np.zeros((6, n_nodes + 1), np.uint32), aligned(2 * n_nodes * LANES, np.int64)
        search = Search._make([*nodes, np.empty(n_targets, np.uint32), bits.reshape(2, -1)])
        given = (*graphs, search, share, n_shares, tally, sums[share])
        run_stoppable(_search_each, *given, brief=is_brief)

    share_out([partial(search_share, share) for share in range(n_shares)])
    distances, pairs = sums.sum(axis=0).T
    return distances / np.where(pairs, pairs, np.nan)


@kernel
def _search_each(
    starts: Array,
    targets: Array,
    search: Search,
    share: int,
    n_shares: int,
    tally: Floats | None,
    sums: Array,
    stop: Array,
) -> None:
    """Add up the distances and the pairs of a share of the balls. A tally of None is free."""
    n = starts.shape[1] - 1
    for graph in range(len(sums)):
        start, n_balls = starts[graph], 0
        for v in range(n):
            search.was_source[v], search.place[v] = 0, _UNSEEN
        for centre in range(n):
            if not search.was_source[centre] and not stop[0]:
                n_sources, n_balls = _choose_sources(centre, start, targets, search), n_balls + 1
                if n_balls % n_shares == share:
                    size = _renumber(n_sources, start, targets, search)
                    sums[graph, 0] += _spread(n_sources, size, search, tally, stop)
                    sums[graph, 1] += n_sources * (size - 1)


def expected_steps(graphs: CsrAdjacency) -> Floats:
    """About how many edges the search would follow in each graph.

    A node stays in the band for as long as a ball of sources is wide, which a few balls show. In
    a chain that is hundreds of steps, and in the graph of noise a handful.
    """
    starts, n = graphs.starts, graphs.starts.shape[1] - 1
    radii, n_balls = np.zeros(len(starts)), min(n // (4 * _SOURCES) + 1, _MOST_SAMPLED_BALLS)
    _add_radii(*graphs, n_balls, np.empty(_SOURCES, np.uint32), np.zeros(n, np.uint32), radii)
    per_step = starts[:, n] - starts[:, 0] + _EDGES_WORTH_A_NODE * float(n)
    return n / _SOURCES * (radii / n_balls + 2) * per_step


@kernel
def _add_radii(
    starts: Array, targets: Array, n_balls: int, ball: Array, seen: Array, radii: Floats
) -> None:
    n = len(seen)
    for graph in range(len(radii)):
        start = starts[graph]
        for sample in range(n_balls):
            centre, mark = n * (2 * sample + 1) // (2 * n_balls), graph * n_balls + sample + 1
            ball[0], seen[centre] = centre, mark
            head, level_end, count = 0, 0, 1
            while head < count < _SOURCES:
                if head == level_end:
                    radii[graph], level_end = radii[graph] + 1, count
                for edge in range(start[ball[head]], start[ball[head] + 1]):
                    if seen[targets[edge]] != mark and count < _SOURCES:
                        ball[count], seen[targets[edge]] = targets[edge], mark
                        count += 1
                head += 1


@step
def _choose_sources(centre: int, starts: Array, targets: Array, search: Search) -> int:
    """Put the nearest nodes that have not been sources at the front of `order`."""
    order, place = search.order, search.place
    order[0], place[centre] = centre, 0
    head, tail, n_sources = 0, 1, 0
    while head < tail and n_sources < _SOURCES:
        n_sources += not search.was_source[order[head]]
        tail = _meet_neighbours(head, tail, starts, targets, search)
        head += 1
    n_sources = 0
    for at in range(tail):
        v = order[at]
        place[v] = _UNSEEN
        if at < head and not search.was_source[v]:
            order[n_sources], search.was_source[v] = v, 1
            n_sources += 1
    return n_sources


@step
def _renumber(n_sources: int, starts: Array, targets: Array, search: Search) -> int:
    """Copy the part of the graph that the sources reach, by place. Returns its size."""
    for at in range(n_sources):
        search.place[search.order[at]], search.level[at] = at, 0
    head, tail = 0, n_sources
    while head < tail:
        tail = _meet_neighbours(head, tail, starts, targets, search)
        head += 1
    for at in range(tail):
        search.place[search.order[at]], search.steps_full[at] = _UNSEEN, 0
    return tail


@step
def _meet_neighbours(head: int, tail: int, starts: Array, targets: Array, search: Search) -> int:
    v, copied = search.order[head], search.starts[head]
    for edge in range(starts[v], starts[v + 1]):
        u = search.order[as_index(tail)] = targets[edge]
        search.level[as_index(tail)] = search.level[head] + 1
        search.place[u] = search.targets[copied] = min(search.place[u], as_index(tail))
        tail += search.place[u] == tail
        copied = as_index(copied + 1)
    search.starts[head + 1] = copied
    return tail


@step
def _spread(n_sources: int, size: int, search: Search, tally: Floats | None, stop: Array) -> int:
    """The sum of the distances from the sources."""
    _, _, _, level, starts, steps_full, targets, reached_by = search
    first, last, cleared, distance = 0, n_sources, 0, 0
    total = n_sources * (n_sources - 1)
    while first < size and not stop[0]:
        distance += 1
        while cleared < size and level[cleared] <= distance + 1:
            for parity in range(2):
                store(reached_by[parity], cleared * LANES, 0)
                if cleared < n_sources:
                    reached_by[parity, cleared * LANES + (cleared >> 6)] = signed(1) << (
                        cleared & 63
                    )
            cleared += 1
        while last < size and level[last] == distance:
            total += distance * n_sources  # each source takes at least this many steps
            last += 1
        now, before = reached_by[distance & 1], reached_by[1 - (distance & 1)]
        for v in range(as_index(first), as_index(last)):
            if steps_full[v] < 2:  # a full node stays a step, so that both parities are full
                bits = load(before, v * LANES)
                for edge in range(starts[v], starts[as_index(v + 1)]):
                    bits = either(bits, load(before, targets[edge] * LANES))
                store(now, v * LANES, bits)
                missing = n_sources - set_bits(bits)
                total += missing  # and these take at least one more
                if tally is not None:
                    arrived = n_sources - missing - set_bits(load(before, v * LANES))
                    _add_arrivals(tally[search.order[v]], arrived, distance)
                steps_full[v] += missing == 0
        while first < last and steps_full[first] == 2:
            first += 1
    return signed(total)


@step
def _add_arrivals(row: Floats, count: int, distance: int) -> None:
    row[N_REACHED] += count
    row[FARNESS] += count * distance
    row[HARMONIC] += count / distance
    row[ECCENTRICITY] = max(row[ECCENTRICITY], distance * (count > 0))
