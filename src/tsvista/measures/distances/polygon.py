"""A graph whose edges do not cross, as a polygon to cut in halves.

If each node is joined to the next and no two edges cross above the line, as in every horizontal
visibility graph, the edges are chords of a polygon. Further chords, which are no edges, divide it
into triangles. Each chord has two *sides*, and every path from one to the other passes one of its
ends. Cutting each piece at its most even chord therefore parts every pair of nodes exactly once,
except those that a chord joins, and each node is in about log T pieces.

A side's length is that of the shortest way between its ends within it: the edge itself, or else
the way round through its apex. That way is the only one so short. So the distance to an apex is
the lesser of two sums, and a walk over the triangles finds a piece's distances without a search.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista.graphs.graph import Graph

FAR = 1 << 29
NO_APEX = -1


class Polygon(NamedTuple):
    """Chord c has the side 2c under it, from its earlier end to its later, and 2c + 1 above, back.

    A chord comes after those under it. The first T - 1 join each node to the next.
    """

    start: Array
    apex: Array
    halves: Array
    """The two further sides of a side's triangle: from its start to the apex, and on to its end."""
    length: Array
    is_edge: Array
    is_uncut: Array
    """This and `is_edge` go by chord."""


class Piece(NamedTuple):
    """The nodes on both sides of a cut from a to b. Each side's places begin with a and b."""

    side: Array
    """The side that has this place's node for its apex."""
    before: Array
    """The places of that side's start and end."""
    distance: Array
    """To a and to b. Under the cut, a way to one end must not pass the other."""
    size: Array
    cuts: Array
    """The chords that wait to be cut."""


def as_polygon(graph: Graph) -> tuple[Polygon, Piece] | None:
    """The polygon and space for its pieces, or None if the graph is not of that form."""
    n = graph.n_nodes
    if graph.directed or graph.weights is not None or not 3 <= n <= graph.n_edges + 1 < 2 * n < FAR:
        return None
    n_chords = 2 * n - 3
    start, apex, length = np.empty((3, 2 * n_chords), np.int32)
    halves = np.empty((2 * n_chords, 2), np.uint32)
    polygon = Polygon(start, apex, halves, length, *np.zeros((2, n_chords), np.bool_))
    starts, targets = graph.csr()
    if not _triangulate(starts[0], targets, polygon):
        return None
    side, size, cuts = np.empty((3, n + 4), np.uint32)
    cuts[0] = n - 1
    before, distance = np.empty((n + 4, 2), np.uint32), np.empty((n + 4, 2), np.int32)
    return polygon, Piece(side, before, distance, size, cuts)


@kernel
def _triangulate(starts: Array, targets: Array, polygon: Polygon) -> bool:
    """A stack holds the chords that nothing covers yet. An edge closes the face above some."""
    n = len(starts) - 1
    stack, seen_from = np.empty(n, np.uint32), np.zeros(n, np.int64)
    depth, n_chords = signed(0), n - 1
    for j in range(1, n + 1):
        n_back, top = 0, depth
        if j < n:
            for at in range(starts[j], starts[j + 1]):
                seen_from[targets[at]] = j
                n_back += targets[at] < j
            if seen_from[j - 1] != j:
                return False
            _begin_chord(j - 1, j - 1, j, polygon)
            polygon.is_edge[j - 1], polygon.length[2 * j - 2] = True, 1
            stack[depth], depth, n_back = j - 1, depth + 1, n_back - 1
        while n_back or (j == n and top):  # in the end, the outer face is closed too
            top -= 1
            if top < 0:
                return False
            if seen_from[polygon.start[2 * stack[top]]] == j or (j == n and top == 0):
                n_chords = _close_face(stack[top:depth], n_chords, polygon)
                depth = top + 1
                if j < n:
                    polygon.is_edge[n_chords - 1], polygon.length[2 * n_chords - 2] = True, 1
                    n_back -= 1
    polygon.is_uncut[n_chords - 1] = False
    for chord in range(n_chords - 1, -1, -1):
        above = 2 * chord + 1
        if polygon.is_edge[chord]:
            polygon.length[above] = 1
        elif polygon.apex[above] != NO_APEX:
            polygon.length[above] = _way_round(above, polygon)
    return True


@step
def _begin_chord(chord: int, i: int, j: int, polygon: Polygon) -> None:
    polygon.start[2 * chord], polygon.start[2 * chord + 1] = i, j
    polygon.apex[2 * chord] = polygon.apex[2 * chord + 1] = NO_APEX
    polygon.length[2 * chord + 1] = FAR


@step
def _close_face(chords: Array, n_chords: int, polygon: Polygon) -> int:
    """Cover the chords two by two, which keeps most new ones short, until one covers all."""
    start, apex, halves = polygon.start, polygon.apex, polygon.halves
    count = len(chords)
    while count > 1:
        for pair in range(count // 2):
            left, right, new = 2 * chords[2 * pair], 2 * chords[2 * pair + 1], 2 * n_chords
            _begin_chord(n_chords, start[left], start[right + 1], polygon)
            apex[new], halves[new, 0], halves[new, 1] = start[right], left, right
            apex[left + 1], halves[left + 1, 0], halves[left + 1, 1] = (
                start[new + 1],
                right,
                new + 1,
            )
            apex[right + 1], halves[right + 1, 0], halves[right + 1, 1] = start[new], new + 1, left
            polygon.length[new], polygon.is_uncut[n_chords] = _way_round(new, polygon), True
            chords[pair], n_chords = n_chords, n_chords + 1
        if count % 2:
            chords[count // 2] = chords[count - 1]
        count = (count + 1) // 2
    return n_chords


@step
def _way_round(side: int, polygon: Polygon) -> int:
    first, second = polygon.halves[side, 0], polygon.halves[side, 1]
    return min(polygon.length[first] + polygon.length[second], FAR)


@step
def span_of(chord: int, polygon: Polygon) -> int:
    """The distance between a chord's ends."""
    return signed(min(polygon.length[2 * chord], polygon.length[2 * chord + 1]))


@step
def cut(chord: int, n_waiting: int, polygon: Polygon, piece: Piece) -> tuple[int, int, int]:
    """Fill the piece, and add its sides' most even chords to those that wait.

    Returns the first place above the cut, the end of those places, and how many chords wait.
    """
    polygon.is_uncut[chord] = False
    middle = end = signed(0)
    for above in range(2):
        middle, apart = end, span_of(chord, polygon) if above else FAR
        for which in range(2):
            piece.distance[middle + which, which] = 0
            piece.distance[middle + which, 1 - which] = apart
            piece.before[middle + 2, which] = middle + (which ^ above)
        piece.side[middle + 2] = 2 * chord + above
        end = _walk(middle + 2, polygon, piece)
        if end > middle + 3:
            piece.cuts[n_waiting] = _most_even(middle + 2, end, piece)
            n_waiting += 1
    return middle, end, n_waiting


@step
def _walk(first: int, polygon: Polygon, piece: Piece) -> int:
    side, before, distance, size, _ = piece
    at, end = as_index(first), as_index(first + 1)
    while at < end:
        one, two = polygon.halves[side[at], 0], polygon.halves[side[at], 1]
        u, v, from_u, from_v = (
            before[at, 0],
            before[at, 1],
            polygon.length[one],
            polygon.length[two],
        )
        for which in range(2):
            distance[at, which] = min(distance[u, which] + from_u, distance[v, which] + from_v, FAR)
        side[end], before[end, 0], before[end, 1] = one, u, at
        end = as_index(end + polygon.is_uncut[as_index(one >> 1)])
        side[end], before[end, 0], before[end, 1] = two, at, v
        end = as_index(end + polygon.is_uncut[as_index(two >> 1)])
        size[at], at = 1, as_index(at + 1)
    return signed(end)


@step
def _most_even(first: int, end: int, piece: Piece) -> int:
    """A triangle's parent has the later of its two places, and `size` counts its subtree."""
    best, least = 0, FAR
    for at in range(end - 1, first, -1):
        size = signed(piece.size[as_index(at)])
        piece.size[max(piece.before[as_index(at), 0], piece.before[as_index(at), 1])] += size
        excess = abs(2 * size - (end - first))
        best, least = at if excess < least else best, min(excess, least)
    return piece.side[best] >> 1


@step
def lean_of(place: int, is_above: bool, span: int, piece: Piece) -> int:
    """A number from 0 to `2 * span + 2` that says which end of the cut a node's paths take.

    Those from a node under the cut meet a first if its lean is below that of the node above, b if
    it is higher, and either if the two are equal.
    """
    excess = signed(piece.distance[place, 0]) - piece.distance[place, 1]
    return span + 1 + (-excess if is_above else max(min(excess, span + 1), -span - 1))
