"""Seeds in minimum-degree order: always the free node with the fewest free nodes within the size.

Such a seed rules out few others, so more seeds fit and the lower bound rises. It costs two
searches from every node, so a graph whose searches are long is left as it was.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.threads import run_stoppable
from tsvista.graphs.storage.adjacency import CsrAdjacency
from tsvista.measures.covers.balls import list_ball

_BRIEF_NODES = 10_000
_MOST_MEAN_REACH = 100
_SPARE_REACH = 100_000
_TAKEN = 2**63 - 1


def minimum_degree_order(
    neighbours: CsrAdjacency, nodes: Array, size: int, chosen: Array
) -> tuple[Ints, Array]:
    """The number of seeds in each `chosen` graph, and an order: each seed, then what it claimed."""
    n_nodes = nodes.shape[1]
    counts, order = np.zeros(len(nodes), np.int64), nodes.copy()
    run_stoppable(
        _each_graph,
        *neighbours,
        nodes,
        size,
        chosen,
        np.empty(2 * n_nodes, np.int64),
        np.zeros(n_nodes, np.bool_),
        np.empty(n_nodes, np.uint32),
        order,
        counts,
        brief=nodes.size < _BRIEF_NODES,
    )
    return counts, order


@kernel
def _each_graph(
    starts: Array,
    targets: Array,
    nodes: Array,
    size: int,
    chosen: Array,
    tree: Ints,
    seen: Array,
    ball: Array,
    order: Array,
    counts: Ints,
    stop: Array,
) -> None:
    """A leaf of `tree` holds a node's count of free nodes and its turn; a branch, the least."""
    n_nodes = len(ball)
    for graph in range(len(starts)):
        start, allowance = starts[graph], _SPARE_REACH if chosen[graph] else -1
        for turn, node in enumerate(nodes[graph]):
            if allowance < 0 or stop[0]:
                break
            count = list_ball(start, targets, node, size, seen, ball)
            tree[n_nodes + node] = count << 32 | turn
            allowance += _MOST_MEAN_REACH - count
        if allowance < 0 or stop[0]:
            continue
        for at in range(n_nodes - 1, 0, -1):
            tree[at] = min(tree[2 * at], tree[2 * at + 1])
        done = 0
        while done < n_nodes and not stop[0]:
            claimed, seed = done, nodes[graph, tree[1] & 0xFFFFFFFF]
            for at in range(list_ball(start, targets, seed, size, seen, ball)):
                if tree[n_nodes + ball[at]] != _TAKEN:
                    _set_leaf(tree, n_nodes + ball[at], _TAKEN)
                    order[graph, done] = ball[at]
                    done += 1
            for node in order[graph, claimed:done]:
                for at in range(list_ball(start, targets, node, size, seen, ball)):
                    leaf = n_nodes + ball[at]
                    if tree[leaf] != _TAKEN:
                        _set_leaf(tree, leaf, tree[leaf] - 2**32)
            counts[graph] += 1


@step
def _set_leaf(tree: Ints, at: int, value: int) -> None:
    while at >= 1 and tree[at] != value:
        tree[at] = value
        value = min(value, tree[at ^ 1])
        at //= 2
