"""Betweenness in any graph, by Brandes's method from 32 sources at once.

In each lane the tight arcs have no cycle, so counts of paths can be pushed along them in any
order, and arrive in full. The same visits in reverse then find each node after all that lie beyond
it, which is what Brandes's sum needs.
"""

from collections.abc import Callable

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.centralities.path_counts import add_counts, rescaled
from tsvista.measures.centralities.tight_arcs import (
    Tight,
    tight_by_search,
    tight_by_sweeps,
    tight_for,
)
from tsvista.measures.distances.relaxation import (
    Sweep,
    is_brief_sweep,
    start_at_sources,
    sweep_for,
    vectors,
)
from tsvista.measures.distances.simd import (
    FLOAT_LANES,
    below,
    chosen,
    float_over,
    float_plus,
    float_sum,
    float_times,
    load,
    store,
)

_MOST_PATHS = 1e290


def traffic_by_sweeps(graph: Graph) -> Floats:
    """For each node, the shares of the ordered pairs' shortest paths that pass it."""
    arcs, list_tight = graph.arcs(), tight_by_search if graph.weights is None else tight_by_sweeps
    return run_stoppable(_from_each_source, arcs, list_tight, brief=is_brief_sweep(arcs))


def _from_each_source(arcs: Arcs, list_tight: Callable[..., int], stop: Array) -> Floats:
    sweep, tight, size = sweep_for(arcs), tight_for(arcs), 0
    traffic, counts = np.zeros(len(sweep.order)), vectors(len(sweep.order))
    for first in range(0, len(traffic), FLOAT_LANES):
        size = list_tight(arcs, first, size, sweep, tight, stop)
        if stop[0]:
            break
        if not _add_traffic(first, size, sweep, tight, counts, traffic, stop):
            for source in range(first, min(first + FLOAT_LANES, len(traffic)) * (not stop[0])):
                _add_one_source(source, source - first, sweep.order[:size], tight, traffic)
    return traffic


@kernel
def _add_traffic(
    first: int, size: int, sweep: Sweep, tight: Tight, counts: Floats, traffic: Floats, stop: Array
) -> bool:
    """Returns False, and adds nothing, if a count is too large for a float."""
    start_at_sources(first, size, 0.0, 1.0, sweep)
    for at in range(size):
        store(counts, sweep.order[at] * FLOAT_LANES, 0.0)
    visits, n_visits, inwards = np.empty(4 * size, np.int64), signed(0), size > 0
    while True:
        if n_visits + size > len(visits):
            full, visits = visits, np.empty(2 * len(visits), np.int64)
            for at in range(n_visits):
                visits[at] = full[at]
        before, n_visits = n_visits, _push(size, inwards, sweep, tight, counts, visits, n_visits)
        if n_visits == before or stop[0]:
            break
        inwards = not inwards
    for source in range(first, min(first + FLOAT_LANES, len(traffic))):
        counts[source * FLOAT_LANES + source - first] = 0.0  # it is not between itself and others
    passing = np.zeros(size)
    fits = _pull(visits[:n_visits], sweep, tight, counts, np.zeros(size, np.uint32), passing)
    for at in range(size * fits):
        traffic[sweep.order[at]] += passing[at]
    return fits


@step
def _push(
    size: int, inwards: bool, sweep: Sweep, tight: Tight, counts: Floats, visits: Array, end: int
) -> int:
    """One sweep, which counts the paths that wait at each node, and sends them on.

    A visit is `place << 32 | the lanes that had paths`.
    """
    waiting = sweep.values
    for step_number in range(size):
        at = as_index(size - 1 - step_number if inwards else step_number)
        v = sweep.order[at]
        if not sweep.is_due[v]:
            continue
        paths = load(waiting, v * FLOAT_LANES)
        store(waiting, v * FLOAT_LANES, 0.0)
        store(counts, v * FLOAT_LANES, float_plus(load(counts, v * FLOAT_LANES), paths))
        has_paths = as_index(~below(paths, 1.0))
        sweep.is_due[v], visits[end], end = False, signed(at) << 32 | signed(has_paths), end + 1
        for arc in range(tight.starts[at], tight.starts[as_index(at + 1)]):
            lanes = tight.lanes[arc] & has_paths
            if lanes:
                u = tight.targets[arc]
                sent = paths if lanes == has_paths else chosen(lanes, paths, 0.0)
                store(waiting, u * FLOAT_LANES, float_plus(load(waiting, u * FLOAT_LANES), sent))
                sweep.is_due[u] = True
    return end


@step
def _pull(
    visits: Array, sweep: Sweep, tight: Tight, counts: Floats, done: Array, passing: Floats
) -> bool:
    """Find the traffic that passes each place, unless a count is too large.

    `values` become the traffic that each single path to a node carries.
    """
    carried = sweep.values
    for back in range(len(visits)):
        at = as_index(visits[len(visits) - 1 - back] >> 32)
        v, due = sweep.order[at], as_index(visits[len(visits) - 1 - back] & ~signed(done[at]))
        if not due:
            continue
        done[at] |= due
        paths = load(counts, v * FLOAT_LANES)
        if as_index(~below(paths, _MOST_PATHS)):
            return False
        beyond = float_times(paths, 0.0)
        for arc in range(tight.starts[at], tight.starts[as_index(at + 1)]):
            lanes = tight.lanes[arc] & due
            if lanes:
                further = load(carried, tight.targets[arc] * FLOAT_LANES)
                beyond = float_plus(
                    beyond, further if lanes == due else chosen(lanes, further, 0.0)
                )
        through = chosen(due, float_times(paths, beyond), 0.0)
        passing[at] += float_sum(through)
        of_each = float_over(float_plus(through, 1.0), paths)
        store(carried, v * FLOAT_LANES, chosen(due, of_each, load(carried, v * FLOAT_LANES)))
    return True


@kernel
def _add_one_source(source: int, lane: int, order: Array, tight: Tight, traffic: Floats) -> None:
    """Brandes's method in one lane, with counts of any size."""
    whole, real = np.zeros((4, len(traffic)), np.int64), np.zeros((2, len(traffic)))
    place, unmet, queue, scale = whole[0], whole[1], whole[2], whole[3]
    count, passing = real[0], real[1]
    for at in range(len(order)):
        place[order[at]] = at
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
