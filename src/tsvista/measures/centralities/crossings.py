"""Betweenness of a polygon, from the paths that cross each cut. It takes about T log T steps.

A path from under the cut is split where it first meets a or b. For most pairs the leans settle
which it is. Pairs of equal lean share their traffic by the products of their counts of paths, so
there only the ratio of a node's two counts matters, and nodes of equal lean and ratio are one
group. Each node's traffic to a and to b is then pushed back through the walk, as in Brandes's
method. What runs along a side that is no edge is handed to its apex and halves at the very end.
"""

from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.measures.centralities.path_counts import add_counts, rescaled
from tsvista.measures.distances.polygon import Piece, Polygon, cut, lean_of, span_of

_BUCKET_BITS = 12
_EXTREME = 1e150


class _Paths(NamedTuple):
    """By place, and for a and for b."""

    number: Floats
    scale: Array
    share: Floats
    """That of the paths which come from the start of the place's side, and not from its end."""
    passing: Floats


class _Groups(NamedTuple):
    """A group goes by the place of its first node, and place 0 stands for none."""

    of_place: Array
    following: Array
    """The next group of the same lean, on the same side."""
    lean: Array
    ratio: Floats
    size: Floats
    traffic: Floats
    """That of each member, to a and to b."""
    first: Array
    """By lean and side."""
    buckets: Array


def traffic_in_polygon(polygon: Polygon, piece: Piece, n_nodes: int) -> Floats:
    """For each node, the shares of the unordered pairs' shortest paths that pass it."""
    n_places, traffic = len(piece.side), np.zeros(n_nodes)
    count, share, passing, of_members = np.empty((4, n_places, 2))
    paths = _Paths(count, np.empty((n_places, 2), np.int32), share, passing)
    (of_place, following, lean), (ratio, size) = (
        np.zeros((3, n_places), np.uint32),
        np.zeros((2, n_places)),
    )
    first, buckets = np.zeros((2 * n_places, 2), np.uint32), np.zeros(1 << _BUCKET_BITS, np.uint32)
    groups = _Groups(of_place, following, lean, ratio, size, of_members, first, buckets)
    run_stoppable(_each_cut, polygon, piece, paths, groups, traffic, brief=n_nodes < 20_000)
    return traffic


@kernel
def _each_cut(
    polygon: Polygon, piece: Piece, paths: _Paths, groups: _Groups, traffic: Floats, stop: Array
) -> None:
    along = np.zeros(len(polygon.apex))
    for chord in range(len(polygon.is_edge)):
        _send_along(chord, 1.0, polygon, along)
    n_waiting = signed(len(traffic) > 3)
    while n_waiting and not stop[0]:
        chord = signed(piece.cuts[n_waiting - 1])
        middle, end, n_waiting = cut(chord, n_waiting - 1, polygon, piece)
        span = span_of(chord, polygon)
        both_ways = span > 1 and polygon.length[2 * chord] == polygon.length[2 * chord + 1]
        for above in range(2):
            first, last = (middle, end) if above else (0, middle)
            _count_paths(first, last, 1.0 + both_ways, polygon, piece, paths)
            _group(first + 2, last, above, span, piece, paths, groups)
        _share_traffic(span, middle - 2, end - middle - 2, groups, stop)
        for above in range(2):
            first, last = (middle, end) if above else (0, middle)
            _push_back(first + 2, last, polygon, piece, paths, groups, along, traffic)
        a_to_b, b_to_a = paths.passing[middle + 1, 0], paths.passing[middle, 1]
        traffic[polygon.start[2 * chord]] += paths.passing[0, 0] + b_to_a
        traffic[polygon.start[2 * chord + 1]] += paths.passing[1, 1] + a_to_b
        _send_along(chord, a_to_b + b_to_a, polygon, along)
    _hand_down(polygon, along, traffic)


@step
def _send_along(chord: int, amount: float, polygon: Polygon, along: Floats) -> None:
    under, above = polygon.length[2 * chord], polygon.length[2 * chord + 1]
    share = 0.5 if under == above else 1.0 * (under < above)
    along[2 * chord] += share * amount
    along[2 * chord + 1] += (1 - share) * amount


@step
def _count_paths(
    first: int, end: int, between_ends: float, polygon: Polygon, piece: Piece, paths: _Paths
) -> None:
    count, scale, share, passing = paths
    for at in range(first, first + 2):
        for which in range(2):
            count[at, which] = 1.0 if at - first == which else between_ends
            scale[at, which], passing[at, which] = 0, 0.0
    for at in range(as_index(first + 2), as_index(end)):
        u, v, side = piece.before[at, 0], piece.before[at, 1], piece.side[at]
        lead = polygon.length[polygon.halves[side, 1]] - polygon.length[polygon.halves[side, 0]]
        for which in range(2):
            excess = piece.distance[u, which] - piece.distance[v, which] - lead
            one, other = u if excess <= 0 else v, v if excess >= 0 else u
            by_one, one_scale = count[one, which], signed(scale[one, which])
            by_other, other_scale = count[other, which] * (excess == 0), signed(scale[other, which])
            total, exponent = add_counts(by_one, one_scale, by_other, other_scale)
            share[at, which] = rescaled(by_one / total, one_scale - exponent) * (excess <= 0)
            count[at, which], scale[at, which], passing[at, which] = total, exponent, 0.0


@step
def _group(
    first: int, end: int, above: int, span: int, piece: Piece, paths: _Paths, groups: _Groups
) -> None:
    """Two groups may share a bucket and hide each other, which only makes a third."""
    for at in range(as_index(first), as_index(end)):
        lean = lean_of(at, above == 1, span, piece)
        scale = signed(paths.scale[at, 0]) - paths.scale[at, 1]
        ratio = rescaled(paths.number[at, 0] / paths.number[at, 1], scale)
        ratio = min(max(ratio, 1 / _EXTREME), _EXTREME) if 0 < lean < 2 * span + 2 else 1.0
        digest = (np.float64(ratio).view(np.int64) + lean) * 0x2545F4914F6CDD1D
        bucket = np.uint64(digest) >> np.uint64(64 - _BUCKET_BITS)
        group = groups.buckets[bucket]
        is_open = first <= group < at and groups.of_place[group] == group
        if not (is_open and groups.lean[group] == lean and groups.ratio[group] == ratio):
            group = groups.buckets[bucket] = at
            groups.lean[at], groups.ratio[at], groups.size[at] = lean, ratio, 0.0
            groups.traffic[at, 0] = groups.traffic[at, 1] = 0.0
            groups.following[at], groups.first[lean, above] = groups.first[lean, above], at
        groups.of_place[at] = group
        groups.size[group] += 1


@step
def _share_traffic(span: int, n_under: int, n_above: int, groups: _Groups, stop: Array) -> None:
    _, following, _, ratio, size, traffic, first, _ = groups
    lower_under = lower_above = 0.0
    for lean in range(2 * span + 3):
        equal_under = equal_above = 0.0
        two = first[lean, 1]
        while two:
            equal_above, two = equal_above + size[two], following[two]
        one = first[lean, 0]
        while one and not stop[0]:
            by_a, by_b, two = n_above - lower_above - equal_above, lower_above, first[lean, 1]
            while two:
                odds = ratio[one] * ratio[two]
                share_of_b = 1 / (1 + odds)
                share_of_a = odds * share_of_b
                by_a, by_b = by_a + size[two] * share_of_a, by_b + size[two] * share_of_b
                traffic[two, 0] += size[one] * share_of_a
                traffic[two, 1] += size[one] * share_of_b
                two = following[two]
            traffic[one, 0], traffic[one, 1] = by_a, by_b
            equal_under, one = equal_under + size[one], following[one]
        two = first[lean, 1]
        while two:
            traffic[two, 0] += lower_under
            traffic[two, 1] += n_under - lower_under - equal_under
            two = following[two]
        first[lean, 0] = first[lean, 1] = 0
        lower_under, lower_above = lower_under + equal_under, lower_above + equal_above


@step
def _push_back(
    first: int,
    end: int,
    polygon: Polygon,
    piece: Piece,
    paths: _Paths,
    groups: _Groups,
    along: Floats,
    traffic: Floats,
) -> None:
    passing = paths.passing
    for back in range(end - first):
        at = as_index(end - 1 - back)
        u, v, side = piece.before[at, 0], piece.before[at, 1], piece.side[at]
        traffic[as_index(polygon.apex[side])] += passing[at, 0] + passing[at, 1]
        for which in range(2):
            carried = passing[at, which] + groups.traffic[groups.of_place[at], which]
            by_u = carried * paths.share[at, which]
            passing[u, which] += by_u
            passing[v, which] += carried - by_u
            along[polygon.halves[side, 0]] += by_u
            along[polygon.halves[side, 1]] += carried - by_u


@step
def _hand_down(polygon: Polygon, along: Floats, traffic: Floats) -> None:
    """A way above a chord runs above later ones; any way runs under earlier ones."""
    n_chords = len(polygon.is_edge)
    for turn in range(2 * n_chords):
        side = 2 * turn + 1 if turn < n_chords else 2 * (2 * n_chords - 1 - turn)
        if along[side] and not polygon.is_edge[side >> 1]:
            traffic[polygon.apex[side]] += along[side]
            along[polygon.halves[side, 0]] += along[side]
            along[polygon.halves[side, 1]] += along[side]
