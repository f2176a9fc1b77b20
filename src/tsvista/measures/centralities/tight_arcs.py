"""The arcs that shortest paths take, from 32 sources at once.

An arc is *tight* in the lanes of the sources whose shortest paths take it. In each lane the tight
arcs have no cycle. Arcs of length 0 would make some, so of equally short paths only those with
the fewest such *flat* arcs count, as if they were very short.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.distances.relaxation import Sweep, find_distances, start_at_sources
from tsvista.measures.distances.simd import (
    FLOAT_LANES,
    below,
    chosen,
    float_lesser,
    float_plus,
    float_times,
    load,
    store,
)

_NEARLY = 1 - 1e-10
"""Lengths this close are equal, as in igraph: sums of weights are rounded."""


class Tight(NamedTuple):
    """The node at place p of the order has the tight arcs from `starts[p]` to `starts[p + 1]`."""

    starts: Array
    targets: Array
    lanes: Array
    scratch: Array
    """A word for each arc."""
    words: Array
    """Five for each node. A search finds them 0 where it matters, and leaves them so."""


def tight_for(arcs: Arcs) -> Tight:
    """Space for this graph."""
    targets, lanes, scratch = np.zeros((3, len(arcs.targets) + 1), np.uint32)
    words = np.zeros((6, len(arcs.starts)), np.uint32)
    return Tight(words[0], targets, lanes, scratch, words[1:])


@kernel
def tight_by_search(
    arcs: Arcs, first: int, size: int, sweep: Sweep, tight: Tight, stop: Array
) -> int:
    """Fill `sweep.order` and `tight` for the sources from `first` on, by breadth-first search.

    Returns the number of nodes reached; `size` is the last such number. A source is a bit.
    """
    (starts, targets, _), order, words = arcs, sweep.order, tight.words
    seen, now, coming, front, next_front = words[0], words[1], words[2], words[3], words[4]
    size, n_front = 0, min(FLOAT_LANES, len(order) - first)
    for lane in range(n_front):
        front[lane], coming[first + lane] = first + lane, 1 << lane
    while n_front and not stop[0]:
        for v in front[:n_front]:
            if not seen[v]:
                order[size], size = v, size + 1
            now[v], seen[v], coming[v] = coming[v], seen[v] | coming[v], 0
        n_next = as_index(0)
        for v in front[:n_front]:
            sources = now[v]
            for arc in range(starts[v], starts[as_index(v + 1)]):
                u = next_front[n_next] = targets[arc]
                lanes, before = sources & ~seen[u], coming[u]
                n_next = as_index(n_next + ((before == 0) & (lanes != 0)))
                coming[u] = before | lanes
                tight.scratch[arc] |= lanes
        front, next_front, n_front = next_front, front, signed(n_next)
    end = as_index(0)
    for at in range(size):
        for arc in range(starts[order[at]], starts[as_index(order[at] + 1)]):
            lanes, tight.scratch[arc] = tight.scratch[arc], 0
            tight.targets[end], tight.lanes[end] = targets[arc], lanes
            end = as_index(end + (lanes != 0))
        tight.starts[at + 1], seen[order[at]] = end, 0
    return size


@kernel
def tight_by_sweeps(
    arcs: Arcs, first: int, size: int, sweep: Sweep, tight: Tight, stop: Array
) -> int:
    """`tight_by_search` with lengths."""
    size = find_distances(arcs, first, size, sweep, stop)
    end, flat_lanes, any_flat = as_index(0), tight.scratch, 0
    for at in range(size):
        v = sweep.order[at]
        here = load(sweep.values, v * FLOAT_LANES)
        reached, nearly = below(here, np.inf), float_times(here, _NEARLY)
        for arc in range(arcs.starts[v], arcs.starts[as_index(v + 1)]):
            u = tight.targets[end] = arcs.targets[arc]
            offered = float_plus(nearly, _NEARLY * arcs.weights[arc])
            tight.lanes[end] = reached & ~below(load(sweep.values, u * FLOAT_LANES), offered)
            end = as_index(end + (tight.lanes[end] != 0))
        tight.starts[at + 1] = end
        for arc in range(tight.starts[at], end):
            grows = below(here, load(sweep.values, tight.targets[arc] * FLOAT_LANES))
            flat_lanes[arc] = tight.lanes[arc] & ~grows
            any_flat |= flat_lanes[arc]
    if any_flat:
        start_at_sources(first, size, np.inf, 0.0, sweep)
        _keep_fewest_flat(size, sweep, tight, flat_lanes, stop)
    return size


@step
def _keep_fewest_flat(
    size: int, sweep: Sweep, tight: Tight, flat_lanes: Array, stop: Array
) -> None:
    """Find the fewest flat arcs on the way to each node. A last sweep drops those with more."""
    inwards, is_last = True, False
    while not stop[0]:
        has_fallen = False
        for step_number in range(size):
            at = size - 1 - step_number if inwards else step_number
            v = sweep.order[at]
            if not (sweep.is_due[v] or is_last):
                continue
            sweep.is_due[v], has_fallen = False, True
            here = load(sweep.values, v * FLOAT_LANES)
            for arc in range(tight.starts[at], tight.starts[at + 1]):
                u, offered = tight.targets[arc], float_plus(here, 1.0)
                offered = chosen(flat_lanes[arc], offered, here)
                offered = chosen(tight.lanes[arc], offered, np.inf)
                known = load(sweep.values, u * FLOAT_LANES)
                sweep.is_due[u] |= below(offered, known) != 0
                store(sweep.values, u * FLOAT_LANES, float_lesser(offered, known))
                tight.lanes[arc] &= ~(below(known, offered) * is_last)
        if is_last:
            return
        inwards, is_last = not inwards, not has_fallen
