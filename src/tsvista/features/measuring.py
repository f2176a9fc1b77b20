"""One piece of work: some units, measured by each of their sets."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from tsvista._runtime.arrays import Floats, Ints, frozen
from tsvista._runtime.kernels.ahead import compiled_ahead
from tsvista.features.options import FEATURE_SETS, FeatureOptions
from tsvista.features.plan import Segment, least_window
from tsvista.features.sets.base import Channels, FeatureSet
from tsvista.series.cleaning import cleaned
from tsvista.series.series import Series, default_names

_OUR_MODULES = {f"tsvista.features.sets.{module}" for module in FEATURE_SETS.values()}
"""Users' own functions are not rehearsed."""
_LONG, _REHEARSED_STEPS = 600, 40


def measured(channels: Channels, segment: Segment, options: FeatureOptions) -> Floats:
    """A row for each unit. Units of one channel are all the rows, in order."""
    if options.missing == "separate":
        return _measured_apart(channels, segment, options)
    tables, size = [], segment.units.shape[1]
    ours = [it.set for it in segment.members if it.set.__module__ in _OUR_MODULES]
    with compiled_ahead(partial(_rehearse, ours, size, channels.values.shape[1] > _LONG)):
        for member, band in segment.members:
            own = channels if band is None else channels.in_band(band[1])
            tables.append(_of_units(member, own, segment.units))
    return np.concatenate(tables, axis=1) if tables[1:] else tables[0]


def _of_units(member: FeatureSet, channels: Channels, units: Ints) -> Floats:
    return member.of_pairs(channels, units) if units.shape[1] == 2 else member.of_channels(channels)


def _rehearse(sets: list[FeatureSet], size: int, is_long: bool) -> None:
    """Measure one short unit, by the same kernels as the job."""
    from tsvista.measures.distances.path_length import take_all_for_large

    if is_long:
        take_all_for_large()
    for member in sets:
        rows = np.random.default_rng(0).normal(
            size=(size, max(member.min_length, _REHEARSED_STEPS))
        )
        channels = Channels(frozen(rows), np.zeros(size), np.zeros(size))
        _of_units(member, channels, np.arange(size)[np.newaxis])


def _measured_apart(channels: Channels, segment: Segment, options: FeatureOptions) -> Floats:
    """Each unit as if its own gaps had been dropped. One with too few rows gets an empty row."""
    is_known, size = np.isfinite(channels.values), segment.units.shape[1]
    least = least_window(options)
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
