"""Surrogates for users' own use."""

from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import SURROGATES, Missing, SurrogateName, Transform
from tsvista._runtime.memory import fits_in_memory
from tsvista._runtime.seeds import Rng
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista._runtime.wording import in_units
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import resolved
from tsvista.features.surrogates.copies import copies_of
from tsvista.series.forms import as_series
from tsvista.series.options import Columns, TableOptions


@naming_the_nearest
def surrogates(
    series: Any,
    method: SurrogateName = "shuffle",
    n: int = FeatureOptions.n_surrogates,
    *,
    rng: Rng = FeatureOptions.rng,
    missing: Missing = FeatureOptions.missing,
    transform: Transform = None,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    time_axis: int | None = None,
) -> Floats:
    """Copies of a series in which a null hypothesis holds: those that `surrogate_test` uses.

    Parameters
    ----------
    series
        As for `feature_vector`.
    method
        "shuffle": order in time does not matter. "phase": the series is a linear Gaussian process,
        seen through any increasing function. "shift": the channels are not coupled.
    n
        The number of copies.
    rng, missing, transform, columns, exclude, time, time_axis
        As for `feature_vector`. Gaps are cut into each copy, and then dealt with.

    Returns
    -------
    (n, channels, time) array
        Each copy holds each channel's own values, in another order.

    References
    ----------
    Theiler and others (1992).

    Examples
    --------
    >>> import tsvista as tv
    >>> copies = tv.surrogates([3, 1, 2, 4, 5, 0], "phase", n=9)
    >>> copies.shape, sorted(copies[0, 0].tolist())
    ((9, 1, 6), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0])
    """
    check_choice("method", method, SURROGATES)
    options = resolved(
        among(locals(), FeatureOptions, surrogates=method, n_surrogates=max(check_count("n", n), 2))
    )
    table = TableOptions(columns, exclude, time)
    case = as_series(
        series, table=table, time_axis=time_axis, missing=missing, transform=transform, min_length=2
    )
    if not fits_in_memory(n * case.values.nbytes):
        raise ValueError(
            f"{n:,} copies need {in_units(n * case.values.nbytes)}; ask for fewer with n="
        )
    copies = np.empty((n, *case.values.shape))
    for copy, values in zip(copies, copies_of(case.values, case, options), strict=False):
        copy[:] = values + np.array(case.origins, float)[:, np.newaxis]
    return copies
