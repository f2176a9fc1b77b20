"""How many pairs of a polygon's nodes lie at each distance.

Of the pairs that a cut parts, those whose paths take one end have the sums of their distances to
it: a convolution of the two sides' histograms. Histograms of long chains are level, so one side's
is kept as its differences, which are mostly 0, and the result is summed up again at the end.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.measures.distances.polygon import Piece, Polygon, cut, lean_of, span_of


class _Sides(NamedTuple):
    """Places in lists by lean, where place 0 ends a list, and histograms by distance."""

    first: Array
    following: Array
    changes_under: Floats
    changed: Array
    counts_above: Floats


def pairs_by_distance(polygon: Polygon, piece: Piece, n_nodes: int) -> Floats:
    """At position d, the number of unordered pairs that are d edges apart."""
    changes = np.zeros(n_nodes + 2)
    run_stoppable(_each_cut, polygon, piece, changes, brief=n_nodes < 20_000)
    return changes.cumsum()


@kernel
def _each_cut(polygon: Polygon, piece: Piece, changes: Floats, stop: Array) -> None:
    n_places = len(piece.side)
    sides = _Sides(
        np.zeros((2 * n_places, 2), np.uint32),
        np.zeros(n_places, np.uint32),
        np.zeros(n_places),
        np.zeros(2 * n_places, np.uint32),
        np.zeros(n_places),
    )
    for chord in range(len(polygon.is_edge)):
        changes[span_of(chord, polygon)] += 1
        changes[span_of(chord, polygon) + 1] -= 1
    n_waiting = signed(len(polygon.is_edge) > 3)
    while n_waiting and not stop[0]:
        chord = signed(piece.cuts[n_waiting - 1])
        middle, end, n_waiting = cut(chord, n_waiting - 1, polygon, piece)
        span = span_of(chord, polygon)
        for above in range(2):
            for at in range(as_index(middle * above + 2), as_index(end if above else middle)):
                lean = as_index(lean_of(at, above == 1, span, piece))
                sides.following[at], sides.first[lean, above] = sides.first[lean, above], at
        for which in range(2):
            _add_pairs(which, 2 * span + 3, piece.distance, sides, changes, stop)
        for lean in range(2 * span + 3):
            sides.first[lean, 0] = sides.first[lean, 1] = 0


@step
def _add_pairs(
    which: int, n_leans: int, distance: Array, sides: _Sides, changes: Floats, stop: Array
) -> None:
    """Add the pairs that take end a (0), ties included, or end b (1).

    Lean by lean, each node under the cut pairs with all those above that have come so far.
    """
    first, following, changes_under, changed, counts_above = sides
    low, high, n_changed = len(counts_above), signed(0), signed(0)
    for turn in range(n_leans + 1):
        lean = turn if which else n_leans - 1 - turn
        two = first[lean - which, 1] if which <= turn < n_leans else 0
        if two or turn == n_leans:
            _convolve(
                changed[:n_changed], changes_under, counts_above[low:high], changes[low:], stop
            )
            n_changed = 0
        while two:
            far = distance[two, which]
            counts_above[as_index(far)] += 1
            low, high, two = min(low, far), max(high, far + 1), following[two]
        one = first[lean, 0] if turn < n_leans and high else 0
        while one:
            for beyond in range(2):
                far = changed[n_changed] = as_index(distance[one, which] + beyond)
                n_changed += changes_under[far] == 0
                changes_under[far] += 1 - 2 * beyond
            one = following[one]
    for far in range(low, high):
        counts_above[far] = 0


@step
def _convolve(changed: Array, under: Floats, above: Floats, changes: Floats, stop: Array) -> None:
    for at in range(len(changed)):
        factor, sums = under[changed[at]], changes[changed[at] :]
        under[changed[at]] = 0
        if factor and not stop[0]:
            for far in range(len(above)):
                sums[far] += factor * above[far]
