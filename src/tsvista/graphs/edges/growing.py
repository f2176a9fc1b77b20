"""Room for edges whose number is not known beforehand, up to a limit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Ints
from tsvista._runtime.memory import fits_in_memory
from tsvista._runtime.threads import run_stoppable
from tsvista._runtime.wording import in_units

MAX_EDGES = 500_000_000
BYTES_TO_HOLD, BYTES_TO_MEASURE = 10, 28
"""For each edge, at the peak."""

_EDGES_PER_CALL = 1 << 22  # between two chances to see Ctrl-C
_GROWTH = 4
_KEPT_BY_ALLOCATOR = 1 << 22  # edges, or 32 MB
_WORTH_FORESEEING = 1 << 23  # edges


class TooManyEdgesError(ValueError):
    """A graph that is past the limit on edges, or past the memory at hand."""


def check_edge_count(at_least: int, reason: str, bytes_per_edge: int = BYTES_TO_HOLD) -> None:
    """Refuse a graph that is known to have too many edges."""
    if at_least > MAX_EDGES:
        raise TooManyEdgesError(
            f"the graph would exceed the limit of {MAX_EDGES:,} edges "
            f"({8 * MAX_EDGES / 1e9:g} GB): {reason}"
        )
    if not fits_in_memory(at_least * bytes_per_edge):
        raise TooManyEdgesError(
            f"the graph's {at_least:,} or more edges need {in_units(at_least * bytes_per_edge)}, "
            f"which is more memory than there is: {reason}"
        )


def grown_edges(
    add_edges: Callable[..., None],
    arguments: tuple[Any, ...],
    *,
    expected: int,
    headroom: int,
    reason: str,
    fewest: Callable[[], int] | None = None,
    columns: int = 2,
    bytes_per_edge: int = BYTES_TO_HOLD,
) -> Ints:
    """Call `add_edges(*arguments, edges, done, pause, stop)` until it has added every edge.

    The kernel keeps the points and the edges that are done in `done`, and returns early once the
    edges have passed `pause`, by at most `headroom`. `fewest` bounds the final count from below.
    """
    room, count, done = min(expected, MAX_EDGES), 0, np.zeros(2, np.int64)
    edges = allocate_edges(room + headroom, reason, columns)
    while True:
        pause = min(room, count + _EDGES_PER_CALL)
        run_stoppable(add_edges, *arguments, edges, done, pause, brief=True)
        count = int(done[1])
        if count <= pause:
            if len(edges) < _KEPT_BY_ALLOCATOR:  # freed whole, its pages serve the next call
                edges = edges[:count].copy()
            else:
                edges.resize((count, columns), refcheck=False)
            edges.setflags(write=False)
            return edges
        if count > room:
            check_edge_count(count, reason, bytes_per_edge)
            if count > _WORTH_FORESEEING and fewest is not None:
                check_edge_count(fewest(), reason, bytes_per_edge)
                fewest = None
            room = _GROWTH * count if 2 * _GROWTH * count < MAX_EDGES else MAX_EDGES
            room = room if fits_in_memory(room * bytes_per_edge) else min(room, 3 * count // 2)
            larger = allocate_edges(room + headroom, reason, columns)
            larger[:count] = edges[:count]
            edges = larger


def allocate_edges(n_edges: int, reason: str, columns: int = 2) -> Ints:
    """An empty list of edges. Pages that are never written take no memory."""
    try:
        return np.empty((n_edges, columns), np.int32)
    except MemoryError:
        raise TooManyEdgesError(
            f"there is no memory for {n_edges:,} edges (the limit is {MAX_EDGES:,}): {reason}"
        ) from None
