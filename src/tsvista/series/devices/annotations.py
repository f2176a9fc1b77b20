"""From a recording's annotations to the label that holds at each step."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Ints
from tsvista.series.devices.device import StoredSeries
from tsvista.series.series import Series, Spans
from tsvista.series.times import seconds_of

_LONGEST_MARK = 0.05
"""Seconds. Recorders give a mark the length of one sample."""


class Annotation(NamedTuple):
    """In seconds from the recording's start, or as dates. A mere mark ends where it starts."""

    start: Any
    end: Any
    label: str


def annotated(series: Series, annotations: Sequence[Annotation]) -> Series:
    """The series with its labels. Where two different ones overlap, there is none.

    Marks count only if no annotation lasts, and each then holds until the next.
    """
    annotations = sorted(annotations, key=lambda it: it.start)
    starts, stops = (_steps_at(series, [it[side] for it in annotations]) for side in (0, 1))
    lasts = np.array([not _is_mark(it) for it in annotations]) | (stops - starts > 1)
    if not lasts.any():
        stops, lasts = np.r_[starts[1:], series.length], ~lasts
    changes: dict[int, Counter[str]] = defaultdict(Counter)
    for start, stop, it in compress(zip(starts, stops, annotations, strict=True), lasts):
        if stop > start:
            changes[start][it.label] += 1
            changes[stop][it.label] -= 1
    holding, found = Counter[str](), list[list[Any]]()
    for start, stop in pairwise(sorted(changes)):
        holding += changes[start]
        if len(holding) == 1 and found and found[-1][1:] == [start, *holding]:
            found[-1][1] = stop
        elif len(holding) == 1:
            found.append([start, stop, *holding])
    if len(found) == 1 and found[0][:2] == [0, series.length]:
        return replace(series, label=found[0][2])
    firsts, ends, labels = zip(*found or [[0, 0, ""]], strict=True)
    return replace(series, label=Spans(np.array(firsts), np.array(ends), list(labels)))


def _is_mark(annotation: Annotation) -> bool:
    length = annotation.end - annotation.start
    return not length or (isinstance(length, float) and length <= _LONGEST_MARK)


def _steps_at(series: Series, times: list[Any]) -> Ints:
    """The first step at or after each time. Without a rate, numbers are read as the index is."""
    wanted = pd.Index(times)
    if wanted.dtype.kind == "M":
        if getattr(series.index, "dtype", np.dtype(float)).kind != "M":
            raise ValueError("the annotations have dates, but it has none; give them in seconds")
        if wanted.tz is None or series.index.tz is None:  # type: ignore[attr-defined]
            wanted = wanted.tz_localize(None).tz_localize(series.index.tz)  # type: ignore[attr-defined]
        return series.index.searchsorted(wanted)
    seconds = wanted.to_numpy(float) - 1e-7  # as they were rounded when they were written
    if series.rate and (series.index is None or seconds_of(series) is None):
        onset = series.device.onset if isinstance(series, StoredSeries) else 0
        return np.ceil((seconds - onset) * series.rate).clip(0, series.length).astype(int)
    own = seconds_of(series)
    if own is not None and np.asarray(series.index).dtype.kind in "iuf" and own[-1]:
        own = own + series.index[0] * own[-1] / (series.index[-1] - series.index[0])
    return np.searchsorted(series.labels if own is None else own, seconds)
