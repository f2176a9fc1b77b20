"""The one test of natural visibility: does the line between two points clear a third?

Decimals are first turned into whole numbers, on which the test is exact. Any other values were
rounded when they were computed, so a point within rounding error of the line is on it.
"""

from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.kernels.compile import instruction, kernel, step
from tsvista.graphs.edges.whole_numbers import LARGEST_WHOLE, make_whole
from tsvista.graphs.scaling import Scaled

Step: TypeAlias = int | np.uint32
"""In kernels, being unsigned spares an index the test for a negative value."""

_EPS = 2.0**-52
_LEAST_DURATION = 2.0**16  # so that `near_sight` can tell slopes of whole numbers apart
NO_TIMES = frozen(np.empty(0))


class ErrorBound(NamedTuple):
    """A value y may be off by `min(cap, share * abs(y)) + floor`, and a time by `time`.

    No error is possible in a test whose two sides differ by `bound` or more.
    """

    cap: float
    share: float
    floor: float
    time: float
    bound: float


class Terrain(NamedTuple):
    """Rows of heights over shared times, in units fit for `clears`, and each row's `ErrorBound`."""

    heights: Floats
    times: Floats
    errors: Floats


def terrain_of(rows: Floats, times: Floats | None = None) -> Terrain:
    """Prepare rows of values, at rising times or else at each step."""
    errors = np.empty((len(rows), len(ErrorBound._fields)))
    terrain = Terrain(np.empty(rows.shape), np.empty(rows.shape[1]), errors)
    _prepare_rows(frozen(rows), NO_TIMES if times is None else frozen(times), *terrain)
    return terrain


def pair_terrain(
    rows: Scaled, pairs: Ints, given_times: Floats | None = None
) -> tuple[Floats, Terrain]:
    """Each pair of rows in one unit, as (pairs, 2, time), and the terrain of their maximum."""
    values, length = rows.values.take(pairs, axis=0), rows.values.shape[1]
    errors = np.zeros((len(pairs), len(ErrorBound._fields)))
    if np.count_nonzero(rows.errors):  # min-max scaling knows its own errors
        both, times, time_error = values, np.arange(length, dtype=float), 0.0
        if given_times is not None:
            _, times, ((*_, time_error, _),) = terrain_of(values[0, :1], given_times)
        share, floor = rows.errors[pairs].max(axis=1).T
        bound = 4 * (share + floor) * (times[-1] - times[0] + 1) + 4 * time_error
        errors.T[:] = ErrorBound(share, share, floor, 0 * floor + time_error, bound)
    else:
        both, times, joined = np.empty(values.shape), np.empty(length), (len(pairs), 2 * length)
        given = NO_TIMES if given_times is None else frozen(given_times)
        _prepare_rows(frozen(values.reshape(joined)), given, both.reshape(joined), times, errors)
    return both, Terrain(np.maximum(both[:, 0], both[:, 1]), times, errors)


@step
def error_bound_in(errors: Floats, row: int) -> ErrorBound:
    """One row's error bound."""
    return ErrorBound(
        errors[row, 0], errors[row, 1], errors[row, 2], errors[row, 3], errors[row, 4]
    )


@step
def clears(y: Floats, t: Floats, error: ErrorBound, i: Step, k: Step, j: Step) -> bool:
    """Whether the line from point i to point j passes strictly above point k, between them."""
    return clears_at(y[i], y[k], y[j], t[k] - t[i], t[j] - t[k], error)


@step
def clears_at(
    left: float, middle: float, right: float, before: float, after: float, error: ErrorBound
) -> bool:
    """`clears` for three heights, and the times from the first to the second to the third."""
    fall, further_fall = left - middle, middle - right
    lead = fall * after - further_fall * before
    if abs(lead) >= error.bound:
        return lead > 0
    if error.cap == 0 and error.time == 0:  # whole numbers, whose products were rounded alike
        return _lost(fall, after) > _lost(further_fall, before)  # type: ignore[call-arg]
    return lead > (
        min(error.cap, error.share * abs(left)) * after
        + min(error.cap, error.share * abs(right)) * before
        + (min(error.cap, error.share * abs(middle)) + 2 * error.floor) * (before + after)
        + error.time * (abs(fall) + abs(further_fall))
    )


@instruction(lambda a, b: float(Fraction(a) * Fraction(b) - Fraction(a * b)))
def _lost(context: Any, a: Any, b: Any) -> Any:
    """What rounding takes from the product of two doubles, by a fused multiply-add."""

    def generate(context: Any, builder: Any, signature: Any, factors: Any) -> Any:
        return builder.fma(*factors, builder.fneg(builder.fmul(*factors)))

    return a(a, b), generate


@kernel
def _prepare_rows(
    rows: Floats, given_times: Floats, heights: Floats, times: Floats, errors: Floats
) -> None:
    time_error = 0.0
    if len(given_times):
        _, cap, floor = _prepare(given_times, times)
        time_error = 2 * (cap + floor)
    else:
        for at in range(len(times)):
            times[at] = at
    duration = times[-1] - times[0]
    for row in range(len(rows)):
        span, cap, floor = _prepare(rows[row], heights[row])
        bound = 4 * (cap + floor) * duration + 4 * span * time_error
        if bound == 0 and span * max(duration, _LEAST_DURATION) >= LARGEST_WHOLE:
            bound = 1.0
        # A value inherits the error of the largest, unless the series has decayed far below that.
        share = 2 * _EPS * len(times)
        errors[row, 0], errors[row, 1], errors[row, 2] = cap, share, floor
        errors[row, 3], errors[row, 4] = time_error, bound


@step
def _prepare(values: Floats, out: Floats) -> tuple[float, float, float]:
    """Change to a safe unit. Return the span in it, and the cap and floor of the errors."""
    shift = make_whole(values, out)
    low, high, smallest_step = _extent(values)
    if shift and np.rint(high * shift) - np.rint(low * shift) < LARGEST_WHOLE:
        return np.rint(high * shift) - np.rint(low * shift), 0.0, 0.0
    largest = max(high, -low)
    unit = 2.0**-700 if largest > 2.0**400 else 2.0**700 if largest < 2.0**-400 else 1.0
    for at in range(len(values)):
        out[at] = values[at] * unit
    # The floor covers an offset that was subtracted before the values came here.
    floor = 2.0**-32 * (min(smallest_step, largest) * unit)
    return high * unit - low * unit, 2 * _EPS * (largest * unit), floor


@step
def _extent(values: Floats) -> tuple[float, float, float]:
    low, high, smallest_step = values[0], values[0], np.inf
    for at in range(1, len(values)):
        low, high = min(low, values[at]), max(high, values[at])
        change = abs(values[at] - values[at - 1])
        smallest_step = min(smallest_step, change if change > 0 else np.inf)
    return low, high, smallest_step
