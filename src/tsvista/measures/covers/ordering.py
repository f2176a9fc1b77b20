"""The order in which nodes are boxed: a lexicographic breadth-first search, backwards.

The search keeps unvisited nodes in a row of cells, and each visit moves the node's neighbours to
a new cell in front of their old one. Read backwards, the visits run from the far ends of the
graph inwards. If the graph has no cycle of four or more without a chord, each node's neighbours
that are still to come then form a clique, in the graph and in all its odd powers (Brandstädt,
Dragan and Nicolai 1997).
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import signed
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.storage.adjacency import CsrAdjacency


class Ordering(NamedTuple):
    """For each graph of a batch, its nodes in order and what the search found out."""

    nodes: Array
    chordal: Array
    n_parts: Ints
    depth: Ints
    """A distance that occurs in the graph, and is at least half its diameter."""


def far_ends_first(neighbours: CsrAdjacency) -> Ordering:
    """Order the nodes of each graph."""
    n_graphs, n_nodes = len(neighbours.starts), neighbours.starts.shape[1] - 1
    ordering = Ordering(
        np.empty((n_graphs, n_nodes), np.uint32),
        np.empty(n_graphs, np.bool_),
        np.zeros(n_graphs, np.int64),
        np.zeros(n_graphs, np.int64),
    )
    room = np.empty((8, 2 * n_nodes + 1), np.uint32)
    run_stoppable(_each_graph, *neighbours, room, *ordering, brief=len(neighbours.targets) < 2**21)
    return ordering


@kernel
def _each_graph(
    starts: Array,
    targets: Array,
    room: Array,
    nodes: Array,
    chordal: Array,
    n_parts: Ints,
    depth: Ints,
    stop: Array,
) -> None:
    n_nodes = nodes.shape[1]
    visits, place, latest, level = room[0, :n_nodes], room[1], room[2], room[3]
    for graph in range(len(starts)):
        for node in range(n_nodes):
            visits[node] = place[node] = latest[node] = node
            level[node] = 0
        _search(starts[graph], targets, visits, place, latest, level, room[4:], stop)
        if stop[0]:
            return
        for at, node in enumerate(visits):
            nodes[graph, n_nodes - 1 - at] = node
            n_parts[graph] += level[node] == 0
            depth[graph] = max(depth[graph], signed(level[node]))
        chordal[graph] = _is_chordal(starts[graph], targets, visits, place, latest, room[4:])


@step
def _search(
    start: Array,
    targets: Array,
    visits: Array,
    place: Array,
    latest: Array,
    level: Array,
    room: Array,
    stop: Array,
) -> None:
    """Also leave in `latest` each node's last visited neighbour before it, or else itself."""
    cell_of, front, split_by, spare = room[0], room[1], room[2], room[3]
    n_nodes = len(visits)
    for node in range(n_nodes):
        cell_of[node] = 0
    front[0] = split_by[0] = 0
    n_cells, n_spare = 1, 0
    for at in range(n_nodes):
        if stop[0]:
            return
        u = visits[at]
        front[cell_of[u]] += 1
        for edge in range(start[u], start[u + 1]):
            v = targets[edge]
            if place[v] <= at:
                continue
            if latest[v] == v:
                level[v] = level[u] + 1
            latest[v] = u
            old = cell_of[v]
            first = front[old]
            if split_by[old] == at + 1:
                new = signed(cell_of[visits[first - 1]])
            else:
                if n_spare:
                    n_spare -= 1
                    new = signed(spare[n_spare])
                else:
                    new, n_cells = n_cells, n_cells + 1
                split_by[old], split_by[new], front[new] = at + 1, 0, first
            other = visits[first]
            visits[place[v]], place[other] = other, place[v]
            visits[first], place[v], cell_of[v] = v, first, new
            front[old] = first + 1
            if first + 1 == n_nodes or cell_of[visits[first + 1]] != old:
                spare[n_spare] = old
                n_spare += 1


@step
def _is_chordal(
    start: Array, targets: Array, visits: Array, place: Array, latest: Array, room: Array
) -> bool:
    """Whether each node's earlier neighbours are all joined to the latest of them.

    This is the test of Tarjan and Yannakakis, which takes linear time.
    """
    seen_from = room[0]
    for at in range(len(visits) - 1, -1, -1):
        u = visits[at]
        seen_from[u] = at
        for edge in range(start[u], start[u + 1]):
            seen_from[targets[edge]] = at
        for edge in range(start[u], start[u + 1]):
            v = targets[edge]
            if place[v] > at and seen_from[latest[v]] != at:
                return False
    return True
