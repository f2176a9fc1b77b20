"""The box cover of Xie and Zhou (2011), by simulated annealing.

From a box for each node, every temperature tries as many moves of each kind as there are nodes:
a node changes box, a node leaves to form its own, and two boxes merge. The other box is that of
a random neighbour. Only leaving adds a box, so only it is subject to the temperature.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import next_random
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.covers.balls import list_ball

MAX_ANNEALED_NODES = 50_000

_FIRST_TEMPERATURE = 0.6
_COOLING = 0.995
_PATIENCE = 100
_BRIEF_NODES = 500


class _Boxes(NamedTuple):
    """Each box is a ring of nodes."""

    label: Ints
    after: Ints
    before: Ints
    population: Ints
    unused: Ints
    """The labels that no box has, as a stack."""


def anneal(neighbours: CsrAdjacency, size: int, rng: Any) -> Ints:
    """The best cover that was met, with its boxes numbered from 0."""
    n_nodes = neighbours.starts.shape[1] - 1
    if n_nodes > MAX_ANNEALED_NODES:
        raise ValueError(
            f"annealing keeps a bit for every pair of nodes, and {n_nodes:,} nodes exceed its "
            f"limit of {MAX_ANNEALED_NODES:,}; use method='greedy'"
        )
    boxes = _Boxes(*np.tile(np.arange(n_nodes), (len(_Boxes._fields), 1)))
    boxes.population[:] = 1
    best, brief = boxes.label.copy(), n_nodes < _BRIEF_NODES
    near = np.zeros((n_nodes, n_nodes // 8 + 1), np.uint8)
    start, targets = neighbours.starts[0], neighbours.targets
    room = np.zeros(n_nodes, np.bool_), np.empty(n_nodes, np.uint32)
    run_stoppable(_mark_near, start, targets, min(size, n_nodes), *room, near, brief=brief)
    state = np.random.default_rng(rng).integers(2**64, size=1, dtype=np.uint64)
    run_stoppable(_cool, start, targets, near, boxes, state, best, brief=brief)
    return np.unique(best, return_inverse=True)[1]


@kernel
def _mark_near(
    start: Array, targets: Array, size: int, seen: Array, ball: Array, near: Array, stop: Array
) -> None:
    for u in range(len(near)):
        if stop[0]:
            return
        for v in ball[: list_ball(start, targets, u, size, seen, ball)]:
            near[u, v >> 3] |= 1 << (v & 7)


@kernel
def _cool(
    start: Array, targets: Array, near: Array, boxes: _Boxes, state: Array, best: Ints, stop: Array
) -> None:
    label, population, n_nodes = boxes.label, boxes.population, len(best)
    temperature, n_unused, most_unused, waited = _FIRST_TEMPERATURE, 0, 0, 0
    while waited < _PATIENCE and not stop[0]:
        for _ in range(n_nodes):
            u, v = _random_edge(start, targets, state)
            if label[u] != label[v] and population[label[u]] > 1 and _fits(u, v, near, boxes):
                _move(u, v, label[v], boxes)
        chance = math.exp(-1 / temperature)
        for _ in range(n_nodes):
            u = int(_uniform(state) * n_nodes)
            if _uniform(state) < chance and population[label[u]] > 1:
                n_unused -= 1
                _move(u, u, boxes.unused[n_unused], boxes)
        for _ in range(n_nodes):
            u, v = _random_edge(start, targets, state)
            if population[label[u]] > population[label[v]]:
                u, v = v, u
            if label[u] != label[v] and not stop[0] and _all_fit(u, v, near, boxes):
                boxes.unused[n_unused] = label[u]
                n_unused += 1
                for _ in range(population[label[u]]):
                    _move(boxes.after[u], v, label[v], boxes)
        temperature *= _COOLING
        waited += 1
        if n_unused > most_unused:
            most_unused, waited = n_unused, 0
            for u in range(n_nodes):
                best[u] = label[u]


@step
def _uniform(state: Array) -> float:
    state[0] = next_random(state[0])
    return (state[0] >> np.uint64(11)) * 2.0**-53


@step
def _random_edge(start: Array, targets: Array, state: Array) -> tuple[int, int]:
    """A node and one of its neighbours, or itself twice if it has none."""
    u = int(_uniform(state) * (len(start) - 1))
    degree = int(start[u + 1]) - int(start[u])
    return u, int(targets[start[u] + int(_uniform(state) * degree)]) if degree else u


@step
def _fits(u: int, v: int, near: Array, boxes: _Boxes) -> bool:
    """Whether u is near every node of v's box."""
    for _ in range(boxes.population[boxes.label[v]]):
        if not near[u, v >> 3] >> (v & 7) & 1:
            return False
        v = boxes.after[v]
    return True


@step
def _all_fit(u: int, v: int, near: Array, boxes: _Boxes) -> bool:
    for _ in range(boxes.population[boxes.label[u]]):
        if not _fits(u, v, near, boxes):
            return False
        u = boxes.after[u]
    return True


@step
def _move(u: int, v: int, box: int, boxes: _Boxes) -> None:
    """Put u after v, in the box of that label. If v is u, it starts a new ring."""
    label, after, before, population, _ = boxes
    after[before[u]], before[after[u]] = after[u], before[u]
    after[u] = u
    following = after[v]
    after[v], before[u], after[u], before[following] = u, v, following, u
    population[label[u]] -= 1
    population[box] += 1
    label[u] = box
