"""Giving edges their direction and weight, and keeping those within bounds.

Decimals are subtracted as whole numbers, so a step from 0.3 to 0.4 weighs 0.1 and falls on the
same side of a bound as one from 0.2 to 0.3.
"""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints
from tsvista._runtime.checks import check_choice
from tsvista._runtime.kernels.compile import kernel, step
from tsvista.graphs.edges.sight import NO_TIMES
from tsvista.graphs.edges.whole_numbers import make_whole
from tsvista.graphs.options import DIRECTIONS, WEIGHTS, Direction, Weight

_UNWEIGHTED = -1
# In the order of WEIGHTS, where each absolute weight has an odd place after its signed one.
(
    _DISTANCE,
    _SQ_DISTANCE,
    _V_DISTANCE,
    _ABS_V_DISTANCE,
    _H_DISTANCE,
    _ABS_H_DISTANCE,
    _SLOPE,
    _ABS_SLOPE,
    _ANGLE,
    _ABS_ANGLE,
    _NUM_PENETRATIONS,
) = range(len(WEIGHTS))


class Weighing(NamedTuple):
    """Checked options, as the kernel takes them. A bound that is NaN excludes nothing."""

    downhill: bool
    weight: int
    low: float
    high: float


PLAIN = Weighing(False, _UNWEIGHTED, math.nan, math.nan)
_DIRECTIONS, _WEIGHTS = (None, *DIRECTIONS), (None, *WEIGHTS)


def check_weighing(directed: Direction, weight: Weight, low: Any, high: Any) -> Weighing:
    """Refuse unknown names, and bounds that mean nothing."""
    check_choice("directed", directed, _DIRECTIONS)
    check_choice("weight", weight, _WEIGHTS)
    bounds = _bound("min_weight", low, weight), _bound("max_weight", high, weight)
    if bounds[0] >= bounds[1]:
        raise ValueError(f"min_weight={low} must be below max_weight={high}; both are exclusive")
    code = _UNWEIGHTED if weight is None else WEIGHTS.index(weight)
    return Weighing(directed == "top_to_bottom", code, *bounds)


def _bound(name: str, bound: Any, weight: Weight) -> float:
    if bound is None:
        return math.nan
    if weight is None:
        raise ValueError(f"{name} needs a weight to bound, such as weight='distance'")
    if not isinstance(bound, Real) or math.isnan(bound):
        raise ValueError(f"{name} must be a number, not {bound!r}")
    return float(bound)


def weighed(
    found: Ints, y: Floats, times: Floats | None, weighing: Weighing
) -> tuple[Ints, Floats | None]:
    """The edges and weights for rows of (earlier, later), with or without a count of blockers."""
    weighted = weighing.weight != _UNWEIGHTED
    edges, weights = np.empty((len(found), 2), np.int32), np.empty(len(found) * weighted)
    count = _weigh(found, y, NO_TIMES if times is None else times, *weighing, edges, weights)
    if count < len(found):
        edges.resize((count, 2), refcheck=False)
        weights.resize(count, refcheck=False)
    edges.setflags(write=False)
    weights.setflags(write=False)
    return edges, weights if weighted else None


@kernel
def _weigh(
    found: Ints,
    values: Floats,
    times: Floats,
    downhill: bool,
    weight: int,
    low: float,
    high: float,
    edges: Ints,
    weights: Floats,
) -> int:
    y, t, count = np.empty(len(values)), np.empty(len(times)), np.uint64(0)
    per_y, per_t = _in_small_units(values, y), _in_small_units(times, t)
    for at in range(len(found)):
        i, j = np.uint32(found[at, 0]), np.uint32(found[at, 1])
        turned = downhill & (y[i] < y[j])
        i, j = j if turned else i, i if turned else j
        edges[count, 0], edges[count, 1] = i, j
        if weight == _UNWEIGHTED:
            count += np.uint64(1)
            continue
        if weight == _NUM_PENETRATIONS:
            value = float(found[at, 2]) if found.shape[1] > 2 else 0.0
        else:
            run = t[j] - t[i] if len(times) else float(j) - float(i)
            value = _weight(weight, run, y[j] - y[i], per_t, per_y)
        weights[count] = value
        count += np.uint64(not ((value <= low) | (value >= high)))
    return int(count)


@step
def _in_small_units(values: Floats, out: Floats) -> float:
    """Write decimals as whole numbers and others as they are. Return the units that make 1."""
    shift = make_whole(values, out)
    if shift == 0:
        for at in range(len(values)):
            out[at] = values[at]
    return shift or 1.0


@step
def _weight(weight: int, run: float, rise: float, per_t: float, per_y: float) -> float:
    x, y, per_one = run * per_y, rise * per_t, per_t * per_y
    if weight == _DISTANCE:
        square = x * x + y * y
        return (math.sqrt(square) if 1e-290 < square < 1e290 else math.hypot(x, y)) / per_one
    if weight == _SQ_DISTANCE:
        return (x * x + y * y) / (per_one * per_one)
    if weight <= _ABS_V_DISTANCE:
        signed = rise / per_y
    elif weight <= _ABS_H_DISTANCE:
        signed = run / per_t
    elif weight <= _ABS_SLOPE:
        signed = y / x
    else:
        signed = math.atan(y / x)
    return abs(signed) if weight % 2 else signed
