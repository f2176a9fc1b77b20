"""Level and amplitude: the values of a channel's nodes, and the weights of its shortest edges."""

import numpy as np

from tsvista._base.arrays import Floats
from tsvista.features.profile.views import Standard

COLUMNS = (
    *(f"level_{name}" for name in ("mean", "median", "min", "max")),
    *(f"level_quarter_{quarter}" for quarter in (1, 2, 3, 4)),
    "amplitude_log_spread",
    "amplitude_log_step",
    *(f"amplitude_log_step_quarter_{quarter}" for quarter in (1, 2, 3, 4)),
)
_LEAST_STEP = 1e-3  # of the spread, so that a flat stretch has a logarithm


def level_and_amplitude(rows: Standard, origins: Floats) -> Floats:
    """The `COLUMNS` of each row. Those of amplitude are 0 for a constant row."""
    z, steps = rows.values, np.abs(np.diff(rows.values))
    levels = np.column_stack(
        [z.mean(axis=1), np.zeros(len(z)), z.min(axis=1), z.max(axis=1), _by_quarter(z)]
    )
    below_one = np.nextafter(1, 0)  # rounding must not carry the largest double over the edge
    levels = np.ldexp(
        np.clip(levels * rows.spread + rows.median, -below_one, below_one), rows.exponent
    )
    moves = np.column_stack([steps.mean(axis=1), _by_quarter(steps)]) + _LEAST_STEP
    varies = rows.spread > 0
    log_spread = np.log(np.where(varies, rows.spread, 1)) + rows.exponent * np.log(2)
    amplitudes = np.hstack([log_spread, log_spread + np.log(moves)]) * varies
    return np.hstack([levels + origins[:, np.newaxis], amplitudes])


def _by_quarter(rows: Floats) -> Floats:
    """The mean of each quarter. Quarters of fewer than four values share some."""
    bounds = rows.shape[1] * np.arange(5) // 4
    return np.add.reduceat(rows, bounds[:-1], axis=1) / np.maximum(bounds[1:] - bounds[:-1], 1)
