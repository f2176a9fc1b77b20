"""Measuring channels that have gaps in different places: each on its own rows, a pair on theirs."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista.features.options import FeatureOptions
from tsvista.features.sets import Channels
from tsvista.series.cleaning import cleaned
from tsvista.series.series import Series, default_names


def measured_apart(
    measure: Callable[[Channels, Ints], Floats],
    shape: tuple[int, int],
    options: FeatureOptions,
    channels: Channels,
    units: Ints,
) -> Floats:
    """A row for each unit, which is one channel or two, as if its gaps had been dropped.

    `shape` is the fewest steps that can be measured, and the number of columns. A unit with too
    few rows, or with less than the least coverage, gets an empty row.
    """
    (shortest, n_columns), size = shape, units.shape[1]
    is_known = np.isfinite(channels.values)
    least = max(
        shortest + (options.transform is not None), options.min_coverage * is_known.shape[1] - 1e-9
    )
    by_length: dict[int, list[tuple[int, Series]]] = defaultdict(list)
    for at, unit in enumerate(units):
        shared = is_known[unit].all(axis=0)
        if shared.sum() >= least:
            values, origins = channels.values[unit][:, shared], tuple(channels.origins[unit])
            series = cleaned(
                Series(values, default_names(size), origins), transform=options.transform
            )
            by_length[series.length].append((at, series))
    table = np.full((len(units), n_columns), np.nan)
    for alike in by_length.values():
        values = frozen(np.concatenate([series.values for _, series in alike]))
        lifts = np.concatenate([series.origins for _, series in alike]).astype(float)
        rows = np.arange(len(values)).reshape(-1, size)
        table[[at for at, _ in alike]] = measure(Channels(values, lifts), rows)
    return table
