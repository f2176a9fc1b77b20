"""Betweenness in any graph, by Brandes's method from 32 sources at once.

Given the distances, an arc is *tight* in the lanes of the sources whose shortest paths take it. In
each lane the tight arcs have no cycle, so counts of paths can be pushed along them in any order,
and arrive in full. The same visits in reverse then find each node after all that lie beyond it,
which is what Brandes's sum needs.

Arcs of length 0 would make cycles. Of equally short paths, only those with the fewest such arcs
count, as if they were very short.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.compile import kernel, step
from tsvista._runtime.integers import as_index, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.arcs import Arcs
from tsvista.graphs.graph import Graph
from tsvista.measures.centralities.path_counts import add_counts, rescaled
from tsvista.measures.distances.relaxation import (
    Sweep,
    find_distances,
    is_brief_sweep,
    start_at_sources,
    sweep_for,
    vectors,
)
from tsvista.measures.distances.simd import (
    FLOAT_LANES,
    below,
    chosen,
    float_lesser,
    float_over,
    float_plus,
    float_sum,
    float_times,
    load,
    store,
)

_NEARLY = 1 - 1e-10
"""Lengths this close are equal, as in igraph: sums of weights are rounded."""
_MOST_PATHS = 1e290
_EXACT_IN_FLOAT32 = 2**24


class _Tight(NamedTuple):
    """The node at place p of the order has the tight arcs from `starts[p]` to `starts[p + 1]`."""

    starts: Array
    targets: Array
    lanes: Array
    flat_lanes: Array
    """Those in which the distance does not grow along the arc."""


def traffic_by_sweeps(graph: Graph) -> Floats:
    """For each node, the shares of the ordered pairs' shortest paths that pass it."""
    arcs, traffic = graph.arcs(), np.zeros(graph.n_nodes)
    counts_edges = graph.weights is None and graph.n_nodes < _EXACT_IN_FLOAT32
    near = sweep_for(arcs, np.float32 if counts_edges else float)
    pushing = near._replace(values=vectors(graph.n_nodes)) if counts_edges else near
    starts = np.zeros(graph.n_nodes + 1, np.uint32)
    tight = _Tight(starts, *np.empty((3, len(arcs.targets) + 1), np.uint32))
    space = (near, pushing, tight, vectors(graph.n_nodes))
    run_stoppable(_each_source, arcs, *space, traffic, brief=is_brief_sweep(arcs))
    return traffic


@kernel
def _each_source(
    arcs: Arcs,
    near: Sweep,
    pushing: Sweep,
    tight: _Tight,
    counts: Floats,
    traffic: Floats,
    stop: Array,
) -> None:
    size = signed(0)
    for first in range(0, len(traffic), FLOAT_LANES):
        size = find_distances(arcs, first, size, near, stop)
        if stop[0]:
            return
        has_flat = _list_tight(arcs, size, near, tight)
        _add_traffic(first, size, has_flat, pushing, tight, counts, traffic, stop)


@step
def _list_tight(arcs: Arcs, size: int, sweep: Sweep, tight: _Tight) -> bool:
    """Returns whether any is flat."""
    end, flat = as_index(0), 0
    for at in range(size):
        v = sweep.order[at]
        here = load(sweep.values, v * FLOAT_LANES)
        reached, nearly = below(here, np.inf), float_times(here, _NEARLY)
        for arc in range(arcs.starts[v], arcs.starts[as_index(v + 1)]):
            u = tight.targets[end] = arcs.targets[arc]
            offered = float_plus(nearly, _NEARLY * arcs.weights[arc])
            lanes = tight.lanes[end] = reached & ~below(load(sweep.values, u * FLOAT_LANES), offered)
            end = as_index(end + (lanes != 0))
        tight.starts[at + 1] = end
        for arc in range(tight.starts[at], end):
            grows = below(here, load(sweep.values, tight.targets[arc] * FLOAT_LANES))
            tight.flat_lanes[arc] = tight.lanes[arc] & ~grows
            flat |= tight.flat_lanes[arc]
    return flat != 0


@kernel
def _add_traffic(
    first: int,
    size: int,
    has_flat: bool,
    sweep: Sweep,
    tight: _Tight,
    counts: Floats,
    traffic: Floats,
    stop: Array,
) -> None:
    if has_flat:
        start_at_sources(first, size, np.inf, 0.0, sweep)
        _keep_fewest_flat(size, sweep, tight, stop)
    start_at_sources(first, size, 0.0, 1.0, sweep)
    for at in range(size):
        store(counts, sweep.order[at] * FLOAT_LANES, 0.0)
    visits, n_visits, inwards = np.empty(4 * size, np.uint32), signed(0), size > 0
    while True:
        if n_visits + size > len(visits):
            visits = np.concatenate((visits, visits))
        before, n_visits = n_visits, _push(size, inwards, sweep, tight, counts, visits, n_visits)
        if stop[0]:
            return
        if n_visits == before:
            break
        inwards = not inwards
    n_sources, passing = min(FLOAT_LANES, len(traffic) - first), np.zeros(size)
    for source in range(first, first + n_sources):
        counts[source * FLOAT_LANES + source - first] = 0.0  # it is not between itself and others
    if _pull(visits[:n_visits], sweep, tight, counts, passing):
        for at in range(size):
            traffic[sweep.order[at]] += passing[at]
    else:
        whole, real = np.empty((4, len(traffic)), np.int64), np.empty((2, len(traffic)))
        for lane in range(n_sources * (not stop[0])):
            _add_one_source(first + lane, lane, sweep.order[:size], tight, whole, real, traffic)


@step
def _keep_fewest_flat(size: int, sweep: Sweep, tight: _Tight, stop: Array) -> None:
    """Find the fewest flat arcs on the way to each node. A last sweep drops arcs that bring more."""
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
                offered = chosen(tight.flat_lanes[arc], offered, here)
                offered = chosen(tight.lanes[arc], offered, np.inf)
                known = load(sweep.values, u * FLOAT_LANES)
                sweep.is_due[u] |= below(offered, known) != 0
                store(sweep.values, u * FLOAT_LANES, float_lesser(offered, known))
                tight.lanes[arc] &= ~(below(known, offered) * is_last)
        if is_last:
            return
        inwards, is_last = not inwards, not has_fallen


@step
def _push(
    size: int, inwards: bool, sweep: Sweep, tight: _Tight, counts: Floats, visits: Array, end: int
) -> int:
    """One sweep, which counts the paths that wait at each node, and sends them on."""
    waiting = sweep.values
    for step_number in range(size):
        at = as_index(size - 1 - step_number if inwards else step_number)
        v = sweep.order[at]
        if not sweep.is_due[v]:
            continue
        sweep.is_due[v], visits[end], end = False, at, end + 1
        paths = load(waiting, v * FLOAT_LANES)
        store(waiting, v * FLOAT_LANES, 0.0)
        store(counts, v * FLOAT_LANES, float_plus(load(counts, v * FLOAT_LANES), paths))
        has_paths = ~below(paths, 1.0)
        for arc in range(tight.starts[at], tight.starts[as_index(at + 1)]):
            if tight.lanes[arc] & has_paths:
                u, sent = tight.targets[arc], chosen(tight.lanes[arc], paths, 0.0)
                store(waiting, u * FLOAT_LANES, float_plus(load(waiting, u * FLOAT_LANES), sent))
                sweep.is_due[u] = True
    return end


@step
def _pull(visits: Array, sweep: Sweep, tight: _Tight, counts: Floats, passing: Floats) -> bool:
    """Find the traffic that passes each place, unless a count is too large for a float.

    `values` come as zeros, and become the traffic that each single path to a node carries.
    """
    carried = sweep.values
    for back in range(len(visits)):
        at = visits[len(visits) - 1 - back]
        v = sweep.order[at]
        paths = load(counts, v * FLOAT_LANES)
        if as_index(~below(paths, _MOST_PATHS)):
            return False
        beyond = float_times(paths, 0.0)
        for arc in range(tight.starts[at], tight.starts[as_index(at + 1)]):
            further = load(carried, tight.targets[arc] * FLOAT_LANES)
            beyond = float_plus(beyond, chosen(tight.lanes[arc], further, 0.0))
        through = float_times(paths, beyond)
        passing[at] = float_sum(through)
        store(carried, v * FLOAT_LANES, float_over(float_plus(through, 1.0), paths))
    return True


@step
def _add_one_source(
    source: int, lane: int, order: Array, tight: _Tight, whole: Array, real: Floats, traffic: Floats
) -> None:
    """Brandes's method in one lane, with counts of any size."""
    place, unmet, queue, scale = whole[0], whole[1], whole[2], whole[3]
    count, passing = real[0], real[1]
    for at in range(len(order)):
        v = order[at]
        place[v], unmet[v], scale[v], count[v], passing[v] = at, 0, 0, 0.0, 0.0
    for arc in range(tight.starts[len(order)]):
        unmet[tight.targets[arc]] += tight.lanes[arc] >> lane & 1
    queue[0], count[source], head, tail = source, 1.0, 0, 1
    while head < tail:
        v, head = queue[head], head + 1
        for arc in range(tight.starts[place[v]], tight.starts[place[v] + 1]):
            if tight.lanes[arc] >> lane & 1:
                u = tight.targets[arc]
                count[u], scale[u] = add_counts(count[u], scale[u], count[v], scale[v])
                unmet[u] -= 1
                if not unmet[u]:
                    queue[tail], tail = u, tail + 1
    for back in range(tail - 1, 0, -1):
        v = queue[back]
        for arc in range(tight.starts[place[v]], tight.starts[place[v] + 1]):
            if tight.lanes[arc] >> lane & 1:
                u = tight.targets[arc]
                passing[v] += rescaled(count[v] / count[u], scale[v] - scale[u]) * (1 + passing[u])
        traffic[v] += passing[v]
