"""The six processes on which the MHVG paper tries its features."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array, Floats
from tsvista._runtime.checks import check_count
from tsvista.simulate.processes import check_size, garch, var, white_noise

_WEAK = [[1.0, 0.1], [0.1, 1.5]]
_STRONG = [[1.0, 0.86], [0.86, 1.5]]
# The paper leaves the Student t draws out, and prints sVAR's matrix transposed. Both are as the
# authors' published series show them.
_garch = partial(
    garch, omega=[0.05, 0.02], alpha=[0.1, 0.05], beta=[0.85, 0.88], degrees_of_freedom=5
)
PROCESSES: dict[str, Callable[..., Floats]] = {
    "iBWN": partial(white_noise, n_channels=2),
    "cBWN": partial(white_noise, covariance=_STRONG),
    "wVAR": partial(
        var, coefficients=[[0.2, 0.1], [0.02, 0.1]], intercept=[2.5, 0.5], covariance=_WEAK
    ),
    "sVAR": partial(var, coefficients=[[0.7, 0.3], [0.02, 0.8]], covariance=_STRONG),
    "wGARCH": partial(_garch, covariance=_WEAK),
    "sGARCH": partial(_garch, covariance=_STRONG),
}


def mhvg_benchmark(
    instances: int = 100, length: int = 10_000, rng: Any = 0
) -> tuple[Floats, Array]:
    """Series of the six processes on which the MHVG paper tries its features.

    They are white noise, independent (iBWN) and correlated (cBWN); VAR(1), weak (wVAR) and strong
    (sVAR); and GARCH(1, 1), weakly (wGARCH) and strongly (sGARCH) correlated.

    Parameters
    ----------
    instances
        The series of each process. Asking for more leaves the first ones as they were.
    length, rng
        As for `white_noise`.

    Returns
    -------
    X : (6 * instances, 2, length) array
        The series.
    labels : array of str
        Each one's process.

    References
    ----------
    Silva, Silva, Ribeiro and Silva (2023). MHVG2MTS: multilayer horizontal visibility graphs for
    multivariate time series analysis.

    Examples
    --------
    >>> import tsvista as tv
    >>> X, labels = tv.simulate.mhvg_benchmark(instances=1, length=300)
    >>> X.shape, labels.tolist()
    ((6, 2, 300), ['iBWN', 'cBWN', 'wVAR', 'sVAR', 'wGARCH', 'sGARCH'])
    """
    shape = (len(PROCESSES), check_count("instances", instances), 2, check_count("length", length))
    check_size(shape[0] * shape[1] * shape[2] * shape[3])
    cases = np.empty(shape)
    seeds = np.random.default_rng(rng).integers(2**63, size=len(PROCESSES))
    for block, process, seed in zip(cases, PROCESSES.values(), seeds, strict=True):
        generator = np.random.default_rng(seed)
        for case in block:
            case[:] = process(length, rng=generator)
    return cases.reshape(-1, 2, length), np.repeat(list(PROCESSES), instances)
