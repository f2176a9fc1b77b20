"""Distances with weights or direction, from 32 sources at once, one to a lane of a vector.

A node whose distances have fallen offers them to its neighbours, until none falls (Bellman and
Ford). That is right in any order, and quick in a good one. The sources are consecutive nodes, which
lie close together in a series' graph, so the order in which Dijkstra's method meets the nodes from
one of them nearly suits all. Sweeps along it go inwards and outwards by turns.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.storage.arcs import Arcs
from tsvista.measures.distances.search import ECCENTRICITY, FARNESS, HARMONIC, N_REACHED
from tsvista.measures.distances.simd import (
    FLOAT_LANES,
    aligned,
    below,
    chosen,
    float_lesser,
    float_over,
    float_plus,
    load,
    store,
)

_SOURCES_PER_ORDER = 8 * FLOAT_LANES


class Sweep(NamedTuple):
    """Space for one set of sources."""

    values: Floats
    """A vector for each node, such as its distances from the sources."""
    order: Array
    """The nodes that the sources reach."""
    is_due: Array
    nearest: Floats
    """Dijkstra's distances: infinite before a node is met, and negative once it is in `order`."""
    heap_keys: Floats
    heap_nodes: Array


def sweep_for(arcs: Arcs) -> Sweep:
    """Space for this graph."""
    n_nodes, n_arcs = len(arcs.starts) - 1, len(arcs.targets)
    return Sweep(
        vectors(n_nodes),
        np.empty(n_nodes, np.uint32),
        np.zeros(n_nodes, np.bool_),
        np.full(n_nodes, np.inf),
        np.empty(n_arcs + 3),
        np.empty(n_arcs + 3, np.uint32),
    )


def vectors(count: int) -> Floats:
    """Room for so many vectors, none of which shares a cache line with another."""
    return aligned(count * FLOAT_LANES, np.float64)


def is_brief_sweep(arcs: Arcs) -> bool:
    """Whether sweeps from all nodes end within a second."""
    return len(arcs.starts) * len(arcs.targets) < 2**24


@kernel
def tally_by_sweeps(arcs: Arcs, sweep: Sweep, tally: Floats, stop: Array) -> None:
    """Fill the tally. A node at distance 0 is reached, but adds nothing to `HARMONIC`."""
    sums, ones, size = np.empty((4, FLOAT_LANES)), np.ones(FLOAT_LANES), signed(0)
    for first in range(0, len(tally), FLOAT_LANES):
        size = find_distances(arcs, first, size, sweep, stop)
        if stop[0]:
            return
        for column in range(4):
            store(sums[column], 0, 0.0)
        for at in range(size):
            _add_node(load(sweep.values, sweep.order[at] * FLOAT_LANES), ones, sums)
        for lane in range(min(FLOAT_LANES, len(tally) - first)):
            for column in range(4):
                tally[first + lane, column] = sums[column, lane] - (column == N_REACHED)


@step
def _add_node(distances: Floats, ones: Floats, sums: Floats) -> None:
    reached, one = below(distances, np.inf), load(ones, 0)
    finite, longest = chosen(reached, distances, 0.0), load(sums[ECCENTRICITY], 0)
    inverses = chosen(~below(distances, 1e-300), float_over(one, distances), 0.0)
    store(sums[N_REACHED], 0, float_plus(load(sums[N_REACHED], 0), chosen(reached, one, 0.0)))
    store(sums[FARNESS], 0, float_plus(load(sums[FARNESS], 0), finite))
    store(sums[HARMONIC], 0, float_plus(load(sums[HARMONIC], 0), inverses))
    store(sums[ECCENTRICITY], 0, chosen(below(longest, finite), finite, longest))


@step
def find_distances(arcs: Arcs, first: int, size: int, sweep: Sweep, stop: Array) -> int:
    """Fill `order` and `values` for the sources from `first` on. Returns the size of `order`.

    `size` is the last one. An order of all nodes serves several sets of sources.
    """
    n_nodes = len(sweep.order)
    if size < n_nodes or first % _SOURCES_PER_ORDER == 0:
        last = min(first + (FLOAT_LANES if size < n_nodes else _SOURCES_PER_ORDER), n_nodes)
        size = 0
        for at in range(first - 1, last):
            size = _order_from(at if at >= first else (first + last) // 2, size, arcs, sweep)
        for at in range(size):
            sweep.nearest[sweep.order[at]] = np.inf
    start_at_sources(first, size, np.inf, 0.0, sweep)
    relax(arcs, size, sweep, stop)
    return size


@step
def start_at_sources(first: int, size: int, others: float, own: float, sweep: Sweep) -> None:
    """Make each source due, with the value `own` in its own lane and `others` everywhere else."""
    for at in range(size):
        store(sweep.values, sweep.order[at] * FLOAT_LANES, others)
    for source in range(first, min(first + FLOAT_LANES, len(sweep.order))):
        sweep.values[source * FLOAT_LANES + source - first], sweep.is_due[source] = own, True


@step
def relax(arcs: Arcs, size: int, sweep: Sweep, stop: Array) -> None:
    """Sweep until no distance falls."""
    inwards, has_fallen = True, True
    while has_fallen and not stop[0]:
        has_fallen = False
        for at in range(size):
            v = sweep.order[as_index(size - 1 - at if inwards else at)]
            if not sweep.is_due[v]:
                continue
            sweep.is_due[v], has_fallen = False, True
            here = load(sweep.values, v * FLOAT_LANES)
            for arc in range(arcs.starts[v], arcs.starts[as_index(v + 1)]):
                u, offered = arcs.targets[arc], float_plus(here, arcs.weights[arc])
                known = load(sweep.values, u * FLOAT_LANES)
                if below(offered, known):
                    sweep.is_due[u] = True
                    store(sweep.values, u * FLOAT_LANES, float_lesser(offered, known))
        inwards = not inwards


@step
def _order_from(source: int, size: int, arcs: Arcs, sweep: Sweep) -> int:
    """Dijkstra's method among the nodes that are not in `order` yet. Returns its new size."""
    _, order, _, nearest, keys, nodes = sweep
    keys[1], nodes[1], n_waiting = 0.0, source, 1
    while n_waiting:
        distance, v = keys[1], nodes[1]
        n_waiting = _pop(keys, nodes, n_waiting)
        if nearest[v] < 0:
            continue
        nearest[v], order[size] = -1.0, v
        size += 1
        for arc in range(arcs.starts[v], arcs.starts[as_index(v + 1)]):
            u, further = arcs.targets[arc], distance + arcs.weights[arc]
            if further < nearest[u]:
                nearest[u], n_waiting = further, n_waiting + 1
                _rise(keys, nodes, n_waiting, further, u)
    return size


@step
def _pop(keys: Floats, nodes: Array, count: int) -> int:
    """Take the top off a binary heap that counts from 1. The hole sinks without a branch."""
    hole, child = as_index(1), as_index(2)
    while child < count:
        child = as_index(child + (keys[as_index(child + 1)] < keys[child]))
        keys[hole], nodes[hole] = keys[child], nodes[child]
        hole, child = child, as_index(2 * child)
    _rise(keys, nodes, hole, keys[count], nodes[count])
    return count - 1


@step
def _rise(keys: Floats, nodes: Array, at: int, key: float, node: int) -> None:
    hole = as_index(at)
    while hole > 1 and key < keys[as_index(hole >> 1)]:
        parent = as_index(hole >> 1)
        keys[hole], nodes[hole], hole = keys[parent], nodes[parent], parent
    keys[hole], nodes[hole] = key, node
