"""One piece of work: some units, measured by each of their sets."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from tsvista._runtime.arrays import Floats, frozen
from tsvista.features.options import FeatureOptions
from tsvista.features.plan import Segment, min_length
from tsvista.features.sets.base import Channels
from tsvista.series.cleaning import cleaned
from tsvista.series.series import Series, default_names


def measured(channels: Channels, segment: Segment, options: FeatureOptions) -> Floats:
    """A row for each unit. Units of one channel are all the rows, in order."""
    if options.missing == "separate":
        return _measured_apart(channels, segment, options)
    tables = []
    for member, band in segment.members:
        own = channels if band is None else channels.in_band(band[1])
        is_pair = segment.units.shape[1] == 2
        tables.append(member.of_pairs(own, segment.units) if is_pair else member.of_channels(own))
    return np.concatenate(tables, axis=1) if tables[1:] else tables[0]


def _measured_apart(channels: Channels, segment: Segment, options: FeatureOptions) -> Floats:
    """Each unit as if its own gaps had been dropped. One with too few rows gets an empty row."""
    is_known, size = np.isfinite(channels.values), segment.units.shape[1]
    least = min_length(options) + (options.transform is not None)
    alike: dict[int | bytes, list[tuple[int, Series]]] = defaultdict(list)
    for at, unit in enumerate(segment.units):
        shared = is_known[unit].all(axis=0)
        if shared.sum() >= least and shared.mean() >= options.min_coverage:
            values, origins = channels.values[unit][:, shared], tuple(channels.origins[unit])
            series = Series(values, default_names(size), origins, np.flatnonzero(shared))
            series = cleaned(series, transform=options.transform)
            alike[series.length if channels.times is None else shared.tobytes()].append(
                (at, series)
            )
    table = np.full((len(segment.units), segment.width), np.nan)
    for some in alike.values():
        places = [at for at, _ in some]
        own = replace(
            channels,
            values=frozen(np.concatenate([series.values for _, series in some])),
            origins=np.concatenate([series.origins for _, series in some]).astype(float),
            offsets=channels.offsets[segment.units[places].ravel()] * (options.transform is None),
            times=None if channels.times is None else channels.times[some[0][1].index],
        )
        units = np.arange(len(own.values)).reshape(-1, size)
        table[places] = measured(
            own, segment._replace(units=units), replace(options, missing="error")
        )
    return table
