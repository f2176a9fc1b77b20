"""Level and amplitude: the values of a channel's nodes, and the weights of its shortest edges."""

import math

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.kernels.compile import kernel, step
from tsvista.features.profile.views import Standard

COLUMNS = (
    *(f"level_{name}" for name in ("mean", "median", "min", "max")),
    *(f"level_quarter_{quarter}" for quarter in (1, 2, 3, 4)),
    "amplitude_log_spread",
    "amplitude_log_step",
    *(f"amplitude_log_step_quarter_{quarter}" for quarter in (1, 2, 3, 4)),
)
_LEAST_STEP = 1e-3  # of the spread, so that a flat stretch has a logarithm
_N_LEVELS = 8
_BELOW_ONE = math.nextafter(1, 0)


def level_and_amplitude(rows: Standard, origins: Floats) -> Floats:
    """The `COLUMNS` of each row. Those of amplitude are 0 for a constant row."""
    table = np.zeros((len(origins), len(COLUMNS)))
    _describe(rows.values, rows.units, origins, table)
    return table


@kernel
def _describe(rows: Floats, units: Floats, origins: Floats, table: Floats) -> None:
    steps = np.empty(rows.shape[1] - 1)
    for row in range(len(rows)):
        z, levels, amplitudes = rows[row], table[row, :_N_LEVELS], table[row, _N_LEVELS:]
        spread, median, exponent = units[row, 0], units[row, 1], units[row, 2]
        lowest = highest = z[0]
        for t in range(len(steps)):
            steps[t] = abs(z[t + 1] - z[t])
            lowest, highest = min(lowest, z[t + 1]), max(highest, z[t + 1])
        levels[0], levels[2], levels[3] = _mean_by_quarter(z, levels[4:]), lowest, highest
        for at in range(len(levels)):  # rounding must not carry the largest double over the edge
            level = min(max(levels[at] * spread + median, -_BELOW_ONE), _BELOW_ONE)
            levels[at] = math.ldexp(level, int(exponent)) + origins[row]
        if spread > 0:
            amplitudes[0] = math.log(spread) + exponent * math.log(2)
            amplitudes[1] = _mean_by_quarter(steps, amplitudes[2:])
            for at in range(1, len(amplitudes)):
                amplitudes[at] = amplitudes[0] + math.log(amplitudes[at] + _LEAST_STEP)


@step
def _mean_by_quarter(values: Floats, quarters: Floats) -> float:
    """Write each quarter's mean, and return that of all. With under four values, they share."""
    total = 0.0
    for quarter in range(4):
        first, end, part = len(values) * quarter // 4, len(values) * (quarter + 1) // 4, 0.0
        for value in values[first:end]:
            part += value
        quarters[quarter] = part / (end - first) if end > first else values[first]
        total += part
    return total / len(values)
