"""Making channels comparable, before any edge is drawn between two of them."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import SCALES, Scale
from tsvista._runtime.kernels.compile import kernel
from tsvista.graphs.edges.whole_numbers import make_whole

_EPS = 2.0**-52


class Scaled(NamedTuple):
    """Scaled rows. In row r, a value h may be off by `h * errors[r, 0] + errors[r, 1]`."""

    values: Floats
    errors: Floats


def scaled(rows: Floats, scale: Scale, origins: Floats | None = None) -> Scaled:
    """Scale each row of a (rows, time) array. `origins` matter only to unscaled values."""
    check_choice("scale", scale, (*SCALES, None))
    errors = np.zeros((len(rows), 2))
    if scale is None:
        values = rows if origins is None or not origins.any() else rows + origins[:, np.newaxis]
    else:
        values = np.empty(rows.shape)
        if scale == "rank":
            _average_ranks(frozen(rows), frozen(np.argsort(rows, axis=1)), values)
        else:
            _min_max(frozen(rows), values, errors)
    return Scaled(frozen(values), frozen(errors))


def relative_origins(origins: Iterable[int]) -> Floats:
    """A series' origins less the smallest, subtracted in integers so that nothing is lost."""
    exact = list(origins)
    lowest = min(exact)
    return np.array([origin - lowest for origin in exact], dtype=float)


def constant_channels(cases: Floats) -> list[tuple[int, int]]:
    """The (case, channel) of each constant row of a (cases, channels, time) array."""
    ends_agree = zip(*(cases[:, :, 0] == cases[:, :, -1]).nonzero(), strict=True)
    return [at for at in ends_agree if (cases[at] == cases[at][0]).all()]


def warn_of_constant(places: list[str]) -> None:
    """Say which channels min-max scaling has turned into zeros."""
    if places:
        more = f" and {len(places) - 3} more" if len(places) > 3 else ""
        warnings.warn(
            f"{', '.join(places[:3])}{more}: constant, so min-max scaling makes it 0", stacklevel=3
        )


@kernel
def _min_max(rows: Floats, values: Floats, errors: Floats) -> None:
    for row in range(len(rows)):
        x = out = values[row]
        if not make_whole(rows[row], x):  # decimals far from zero would lose their last digits
            for t in range(len(x)):
                x[t] = rows[row, t]
        low, high, whole = x[0], x[0], True
        for t in range(len(x)):
            low, high = min(low, x[t]), max(high, x[t])
            whole &= x[t] == np.floor(x[t])
        shrink = 1.0 if high - low < np.inf else 0.5
        span = high * shrink - low * shrink
        smallest_step = 1.0
        for t in range(len(x)):
            out[t] = (x[t] * shrink - low * shrink) / span if span > 0 else 0.0
            if t > 0 and out[t] != out[t - 1]:
                smallest_step = min(smallest_step, abs(out[t] - out[t - 1]))
        if span > 0:
            largest = max(high, -low)
            # Whole numbers were stored exactly, however far from zero; decimals were not.
            exact = whole and largest <= 2.0**53
            errors[row, 0] = 4 * _EPS * (1.0 if exact else largest * shrink / span)
            errors[row, 1] = 4 * _EPS * (0.0 if exact else abs(low) * shrink / span)
            errors[row, 1] += 2.0**-33 * smallest_step  # for values that were computed, not typed


@kernel
def _average_ranks(rows: Floats, orders: Ints, ranks: Floats) -> None:
    for row in range(len(rows)):
        x, order = rows[row], orders[row]
        first = 0
        for end in range(1, len(x) + 1):
            if end == len(x) or x[order[end]] != x[order[first]]:
                for tied in range(first, end):
                    ranks[row, order[tied]] = (first + end + 1) / 2
                first = end
