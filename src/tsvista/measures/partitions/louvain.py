"""Louvain communities (Blondel, Guillaume, Lambiotte and Lefebvre 2008).

Gains are integers, so a seed gives the same partition on every machine. Nodes must be visited in
random order: in time order one community swallows the nodes ahead of it. They are shuffled within
stretches of time that are far longer than a first community, but that fit the processor's cache.

With weights, direction or a resolution, the same steps are compiled for floats. A node's strength
is then a complex number, out + i in, so that one product gives out × in + in × out.
"""

from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, next_random, signed
from tsvista._runtime.seeds import Rng, as_seed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.graph import Graph
from tsvista.graphs.multilayer import MultilayerGraph
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.graphs.storage.arcs import list_arcs
from tsvista.measures.accepted import is_plain, nonnegative_graph
from tsvista.measures.partitions.modularity import check_resolution

_STRETCH = 2048
_ROUNDING = 1e-12


def communities(graph: Graph | MultilayerGraph, rng: Rng = 0, *, resolution: float = 1) -> Ints:
    """Each node's Louvain community: a partition of high `modularity`.

    Parameters
    ----------
    graph
        Weights and direction count as in `modularity`. A multilayer graph is measured as one graph.
    rng
        The seed of the order in which nodes are visited.
    resolution
        Above 1 it gives more and smaller communities, and below 1 fewer.

    Returns
    -------
    (nodes,) array
        Numbered from 0 in order of time.

    References
    ----------
    Blondel, Guillaume, Lambiotte and Lefebvre (2008).

    Examples
    --------
    >>> import tsvista as tv
    >>> tv.measures.communities(tv.hvg([3, 1, 2, 2, 1, 3.5])).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    single, resolution = nonnegative_graph(graph, "communities"), check_resolution(resolution)
    if not is_plain(single) or resolution != 1:
        return frozen(_weighted_labels(single, resolution, as_seed(rng)))
    labels = louvain_labels(single.csr(by_time=True), as_seed(rng))
    return frozen(labels.reshape(-1, single.n_layers).T.ravel())


class _Level(NamedTuple):
    """A weighted graph without loops; a node's `strength` counts those too."""

    starts: Array
    targets: Array
    weights: Array
    strength: Array


class _Partition(NamedTuple):
    community: Array
    total: Array
    weight_to: Array
    touched: Array
    queue: Array
    waiting: Array


def louvain_labels(graphs: CsrAdjacency, seed: int) -> Ints:
    """The communities of each graph of a batch. Every graph starts from the same seed."""
    labels = np.empty((len(graphs.starts), graphs.starts.shape[1] - 1), np.int64)
    nodes = np.zeros((10, graphs.starts.shape[1]), np.uint32)
    edges = np.empty((4, graphs.most_targets() + 1), np.uint32)
    given = (*graphs, nodes, edges, np.uint64(seed), labels)
    run_stoppable(_louvain, *given, brief=edges.shape[1] * len(labels) < 2**21)
    return labels


@kernel
def _louvain(
    starts: Array,
    targets: Array,
    nodes: Array,
    edges: Array,
    seed: np.uint64,
    labels: Ints,
    stop: Array,
) -> None:
    fine = _Level(nodes[0], edges[0], edges[1], nodes[1])
    coarse = _Level(nodes[2], edges[2], edges[3], nodes[3])
    partition = _Partition(nodes[4], nodes[5], nodes[6], nodes[7], nodes[8], nodes[9])
    for graph in range(len(labels)):
        label, n, state = labels[graph], labels.shape[1], seed
        ends = _load(starts[graph], targets, fine, label)
        while True:
            state = _move_nodes(fine, n, ends, None, partition, state, stop)
            n_communities = _merge_communities(fine, n, partition, coarse)
            if n_communities == n or stop[0]:
                break
            for v in range(len(label)):
                label[v] = partition.community[as_index(label[v])]
            fine, coarse, n = coarse, fine, n_communities


def _weighted_labels(graph: Graph, resolution: float, seed: int) -> Ints:
    n, edges, label = graph.n_nodes, graph.batch.edges, np.arange(graph.n_nodes)
    weights = np.ones(len(edges)) if graph.weights is None else graph.weights
    if not weights.any():
        return label
    weights = np.ldexp(weights, -np.frexp(weights.max())[1])  # exact, and no product overflows
    outwards, inwards = (np.bincount(ends, weights, n) for ends in edges.T)
    strength = outwards + 1j * inwards if graph.directed else (outwards + inwards) * (0.5 + 0.5j)
    if not (joins := (weights > 0) & (edges[:, 0] != edges[:, 1])).all():
        edges, weights = edges.compress(joins, axis=0), weights[joins]
    fine = _Level(
        *(
            np.append(part, part.dtype.type(0))
            for part in (*list_arcs(edges, weights, n, "all"), strength)
        )
    )
    coarse = _Level(*map(np.zeros_like, fine))
    community, touched, queue, waiting = np.zeros((4, n + 1), np.uint32)
    partition = _Partition(community, np.zeros(n, complex), np.zeros(n), touched, queue, waiting)
    total, state, size = float(outwards.sum()), np.uint64(seed), n
    while True:
        space = (fine, size, total, resolution, partition, state, coarse)
        state, n_communities = run_stoppable(_one_level, *space, brief=len(edges) < 2**20)
        if n_communities == size:
            return label
        label, state = community[label].astype(np.int64), np.uint64(state)
        fine, coarse, size = coarse, fine, n_communities


@kernel
def _one_level(
    fine: _Level,
    n: int,
    total: float,
    resolution: float,
    partition: _Partition,
    state: np.uint64,
    coarse: _Level,
    stop: Array,
) -> tuple[np.uint64, int]:
    state = _move_nodes(fine, n, total, resolution, partition, state, stop)
    return state, 0 if stop[0] else _merge_communities(fine, n, partition, coarse)


@step
def _load(starts: Array, targets: Array, level: _Level, label: Ints) -> int:
    own = targets[starts[0] : starts[-1]]
    for v in range(len(label)):
        label[v], level.strength[v] = v, starts[v + 1] - starts[v]
        level.starts[v + 1] = starts[v + 1] - starts[0]
    for at in range(len(own)):
        level.targets[at], level.weights[at] = own[at], 1
    return len(own)


@step
def _move_nodes(
    level: _Level,
    n: int,
    ends: float,
    resolution: float | None,
    partition: _Partition,
    state: np.uint64,
    stop: Array,
) -> np.uint64:
    """Move nodes to their best neighbouring community, and revisit the neighbours of each mover."""
    community, total, _, _, queue, waiting = partition
    for v in range(n):
        community[v], total[v], waiting[v] = v, level.strength[v], 1
    last = as_index(min(n, len(queue) - 1))
    for first in range(0, n, _STRETCH):
        head, tail = as_index(0), as_index(min(_STRETCH, n - first))
        for at in range(tail):
            state = next_random(state)
            other = (state >> np.uint64(32)) * np.uint64(at + 1) >> np.uint64(32)
            queue[at] = queue[other]
            queue[other] = first + at
        while head != tail and not stop[0]:
            v = queue[head]
            head = as_index(head + 1 if head != last else 0)
            waiting[v] = 0
            old, best = community[v], _best_community(v, level, ends, resolution, partition)
            if best != old:
                community[v] = best
                for at in range(level.starts[v], level.starts[v + 1]):
                    u = queue[tail] = level.targets[at]
                    wakes = (waiting[u] == 0) & (community[u] != best)
                    waiting[u] |= wakes
                    tail = as_index(tail + wakes)
                    tail = as_index(tail if tail <= last else 0)
    return state


@step
def _best_community(
    v: int, level: _Level, ends: float, resolution: float | None, partition: _Partition
) -> int:
    """Choose v's community, and carry v's strength over to it.

    Both loops go over v's edges, so the processor foresees the end of the second. A community that
    comes again has no weight left, and cannot win.
    """
    total, weight_to = partition.total, partition.weight_to
    first, end = level.starts[v], level.starts[as_index(v + 1)]
    for at in range(first, end):
        weight_to[partition.community[level.targets[at]]] += level.weights[at]
    best, strength = partition.community[v], level.strength[v]
    total[best] -= strength
    best_gain = _gain(weight_to[best], ends, strength, total[best], resolution)
    if resolution is not None:  # so that rounding cannot move a node to and fro
        best_gain += _ROUNDING * (1 + resolution) * ends * (strength.real + strength.imag)
    for at in range(first, end):
        other = partition.community[level.targets[at]]
        gain = _gain(weight_to[other], ends, strength, total[other], resolution)
        best = other if gain > best_gain else best
        best_gain, weight_to[other] = max(gain, best_gain), 0
    total[best] += strength
    return best


@step
def _gain(joining: Any, ends: float, strength: Any, total: Any, resolution: float | None) -> float:
    """What modularity gains if a node joins a community, in some unit. None is for integers."""
    if resolution is None:
        return joining * ends - signed(strength.real) * total.real  # compiled for complex too
    return joining * ends - resolution * (strength * total).imag


@step
def _merge_communities(fine: _Level, n: int, partition: _Partition, coarse: _Level) -> int:
    """Number the communities by their first nodes, and make each a node of `coarse`."""
    community, total, weight_to, touched, next_member, number = partition
    n_communities = 0
    for v in range(n):  # `number` is all 0 here, since no node is waiting
        old = community[v]
        n_communities += number[old] == 0
        number[old] = number[old] if number[old] else n_communities
        community[v] = number[old] - 1
        coarse.strength[community[v]] = total[old]
    first_member = number
    for group in range(n_communities):
        first_member[group] = n
    for v in range(n):
        next_member[v], first_member[community[v]] = first_member[community[v]], v
    end = as_index(0)
    for group in range(n_communities):
        v, n_touched = first_member[group], as_index(0)
        while v != n:
            for at in range(fine.starts[v], fine.starts[v + 1]):
                other = touched[n_touched] = community[fine.targets[at]]
                n_touched = as_index(n_touched + (weight_to[other] == 0))
                weight_to[other] += fine.weights[at]
            v = next_member[v]
        for at in range(n_touched):
            other = coarse.targets[end] = touched[at]
            coarse.weights[end], weight_to[other] = weight_to[other], 0
            end = as_index(end + (other != group))
        coarse.starts[group + 1] = end
    return n_communities
