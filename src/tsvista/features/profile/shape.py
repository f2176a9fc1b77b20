"""Local counts on the horizontal visibility graphs of every view, upright and negated."""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.features.profile.views import RECIPES, VIEWS, Standard, make_view
from tsvista.graphs.edges.horizontal import add_horizontal_edges

_SIGHTS = ("1", "2", "3plus")
STATISTICS = (
    *(f"ahead_{ahead}_behind_{behind}" for ahead in _SIGHTS for behind in _SIGHTS),
    *(f"span_{span}" for span in ("2", "3to4", "5to8", "9to16", "17to32", "33to64", "65plus")),
    *(f"reach_quarter_{quarter}" for quarter in (1, 2, 3, 4)),
    "height_gap",
    "long_slope",
    "degree_mixing",
    "degree_memory",
    "hub_height",
)
_SPANS, _REACH, _GAP, _SLOPE, _MIXING, _MEMORY, _HUBS = 9, 16, 20, 21, 22, 23, 24
COLUMNS = tuple(
    f"{sign}{view}_{name}" for view in VIEWS for sign in ("", "neg") for name in STATISTICS
)
_USUAL_DEGREE = 4


class _Scratch(NamedTuple):
    values: Floats
    stack: Array
    edges: Ints
    nodes: Ints
    """For each node: its edges ahead, its edges behind, and its quarter."""
    log_spans: Floats


def shape_counts(rows: Standard) -> Floats:
    """The `COLUMNS` of each row."""
    n_rows, length = rows.values.shape
    counts = np.zeros((n_rows, len(VIEWS), 2, len(STATISTICS)))
    scratch = _Scratch(
        np.empty(length),
        np.empty(length, np.uint32),
        np.empty((2 * length, 2), np.int32),
        np.empty((length, 3), np.uint32),
        log_spans(length),
    )
    brief = rows.values.size < 2**20
    run_stoppable(_count_all, rows.values, rows.grid, RECIPES, scratch, counts, brief=brief)
    return counts.reshape(n_rows, -1)


def log_spans(length: int) -> Floats:
    """The logarithm to base 2 of each span that an edge can have."""
    spans = np.arange(length, dtype=float)
    spans[0] = 1
    return np.log2(spans, out=spans)


@kernel
def _count_all(
    rows: Floats, grids: Floats, recipes: Ints, scratch: _Scratch, counts: Floats, stop: Array
) -> None:
    for row in range(len(rows)):
        for view in range(len(recipes)):
            y = scratch.values[: make_view(rows[row], recipes[view], grids[row], scratch.values)]
            for sign in range(2 * (len(y) > 1)):
                if stop[0]:
                    return
                n_edges = add_horizontal_edges(y, scratch.stack, scratch.edges, 0)
                n_long = _count_edges(y, n_edges, scratch, counts[row, view, sign])
                _count_nodes(y, n_long, scratch, counts[row, view, sign])
                for t in range(len(y)):
                    y[t] = -y[t]


@step
def _count_edges(y: Floats, n_edges: int, scratch: _Scratch, out: Floats) -> int:
    """Keep only the edges that span two steps or more, and return their number."""
    n, nodes = len(y), scratch.nodes
    for t in range(n):
        nodes[t, 0], nodes[t, 1] = 0, 0
        nodes[t, 2] = _REACH + (4 * t >= n) + (2 * t >= n) + (4 * t >= 3 * n)
    gaps, slopes, n_long, edges = 0.0, 0.0, 0, scratch.edges
    for edge in range(n_edges):
        i, j = as_index(edges[edge, 0]), as_index(edges[edge, 1])
        nodes[i, 0] += 1
        nodes[j, 1] += 1
        gaps += abs(y[j] - y[i])
        # Writing first and counting after avoids a branch that no processor can predict.
        edges[as_index(n_long), 0], edges[as_index(n_long), 1] = i, j
        n_long += j - i > 1
    for edge in range(n_long):
        i, j = as_index(edges[edge, 0]), as_index(edges[edge, 1])
        doublings = scratch.log_spans[j - i]
        out[as_index(_SPANS - 1 + min(np.ceil(doublings), 7.0))] += 1
        out[nodes[i, 2]] += doublings
        out[nodes[j, 2]] += doublings
        slopes += abs(y[j] - y[i]) / (j - i)
    out[_GAP], out[_SLOPE] = gaps / n_edges, slopes / n
    for at in range(_SPANS, _GAP):
        out[at] /= n if at < _REACH else n / 4
    return n_long


@step
def _count_nodes(y: Floats, n_long: int, scratch: _Scratch, out: Floats) -> None:
    n, nodes = len(y), scratch.nodes
    memory, hubs, before = 0.0, 0.0, 0.0
    for t in range(n):
        ahead, behind = signed(nodes[t, 0]), signed(nodes[t, 1])
        out[as_index(3 * min(max(ahead, 1), 3) + min(max(behind, 1), 3) - 4)] += 1
        nodes[t, 2] = ahead + behind
        excess = np.float64(ahead + behind - _USUAL_DEGREE)
        memory += excess * before
        hubs += excess * y[t]
        before = excess
    mixing = memory  # of the edges between consecutive nodes
    for edge in range(n_long):
        i, j = as_index(scratch.edges[edge, 0]), as_index(scratch.edges[edge, 1])
        mixing += (np.float64(nodes[i, 2]) - _USUAL_DEGREE) * (
            np.float64(nodes[j, 2]) - _USUAL_DEGREE
        )
    for at in range(_SPANS):
        out[at] /= n
    out[_MIXING], out[_MEMORY], out[_HUBS] = mixing / (n - 1 + n_long), memory / n, hubs / n
