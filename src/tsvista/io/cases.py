"""The cases of files: named, labelled, and with their gaps dealt with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import in_case, listed, spelled
from tsvista.io.annotations import annotations_for, labelling
from tsvista.io.contents import Contents
from tsvista.io.formats.registry import contents_of
from tsvista.io.options import ModelsOptions, ReadOptions
from tsvista.io.own_outputs import FeatureTableError
from tsvista.io.sources import Source
from tsvista.io.unpacking import Expected, File
from tsvista.series.cleaning import all_finite, cleaned, rows_left, ways_past_gaps
from tsvista.series.devices.annotations import annotated
from tsvista.series.devices.device import Signal, StoredSeries, loaded, seconds_index
from tsvista.series.devices.resampling import resampled
from tsvista.series.series import Series
from tsvista.series.tables.recordings import Recording
from tsvista.series.times import holes_in, is_same_rate, rate_of


@dataclass(frozen=True, slots=True)
class Case:
    """One series from a file."""

    name: str
    data: Series
    summary: str
    """One line on what was read and decided. All cases of a file share it."""
    side: str | None = None
    n_dropped: int = 0
    """The rows that were left out for their gaps."""
    is_segment: bool = False
    """Whether it is one stretch of a recording that has breaks."""

    @property
    def label(self) -> Any:
        """Its one class, or None."""
        if self.data.label_changes:
            labels = listed(list(dict.fromkeys(self.data.label.labels)))
            raise ValueError(
                f"case {self.name!r} has several labels ({labels}), "
                "which can only label windows; pass window=, or tell its trials apart with id="
            )
        return self.data.label


@contextmanager
def opened(source: Source, options: ReadOptions, expected: Expected) -> Iterator[Contents]:
    """A file's contents, with its name at the start of its summary and of any refusal."""
    name, expected = source.title, expected if source.is_alone else "one of many"
    try:
        file = File(
            source.path,
            expected,
            options.encoding,
            source.labels_path,
            source.member,
            source.content,
        )
        contents = contents_of(file, options)
        contents.notes[0] = f"read {name}: {contents.notes[0]}"
        yield contents
    except ValueError as error:
        error.args = (f"{name}: {error}",)
        raise


def read_cases(
    source: Source,
    options: ReadOptions,
    *,
    clean: bool = True,
    expected: Expected = "either",
    lazy: bool = False,
) -> Iterator[Case]:
    """Yield a file's cases.

    With `clean=False`, gaps that `options.missing` allows stay NaN, and nothing is transformed.
    If also `lazy`, or if channels differ in rate, a device's recording is left as a `StoredSeries`.
    """
    with opened(source, options, expected) as contents:
        yield from cases_in(contents, source, options, clean, lazy)


def cases_in(
    contents: Contents, source: Source, options: ReadOptions, clean: bool, lazy: bool = False
) -> Iterator[Case]:
    prefix = "" if contents.keys_are_names and source.is_alone else f"{source.name}/"
    summary = "; ".join(contents.notes)
    annotations = (
        labelling(annotations_for(contents, source, options)) if options.annotations else []
    )
    for recording in contents.recordings:
        try:
            series = _at_its_rate(recording.series, options)
            series = annotated(series, annotations) if annotations else series
            if lazy and isinstance(series, StoredSeries) and not (clean and series.has_one_rate):
                recording, series = (
                    recording._replace(series=series),
                    _refusing_gaps(series, options),
                )
            else:
                recording = recording._replace(series=loaded(series))
                series = _checked(recording, options, clean)
        except ValueError as error:
            raise ValueError(f"{in_case(recording.key)}{error}") from None
        if series.label is None and source.label is not None:
            series = replace(series, label=source.label)
        if contents.are_segments:
            series = replace(series, subject=source.name)
        length, side = recording.series.length, recording.side or source.side
        dropped = max(0, length - series.length - (options.transform is not None))
        if recording.key is not None:
            yield Case(
                f"{prefix}{recording.key}", series, summary, side, dropped, contents.are_segments
            )
            continue
        notes = [
            summary,
            holes_in(recording.series),
            rows_left(length - dropped, length) * bool(dropped),
        ]
        yield Case(source.name, series, "; ".join(filter(None, notes)), side, dropped)


def holds_features(source: Source) -> bool:
    """Whether a file among others is a table that `tsvista features` wrote."""
    try:
        with opened(source, ReadOptions(), "one of many"):
            return False
    except ValueError as error:
        return isinstance(error, FeatureTableError)


def _at_its_rate(series: Series, options: ReadOptions) -> Series:
    if options.rate and series.rate and not is_same_rate(options.rate, series.rate):
        raise ValueError(
            f"it states a rate of {series.rate:g} Hz; leave out rate=, and to change the rate pass "
            f"resample={options.rate:g}"
        )
    rate = series.rate or options.rate
    if isinstance(options, ModelsOptions) and not rate_of(series, rate):
        rate = options.assumed_rate
    if rate and not isinstance(series, StoredSeries):
        series = replace(series, rate=rate)
        if not series.is_timed:
            index = seconds_index(np.arange(series.length), rate)
            series = replace(series, index=index, is_timed=True)
    return resampled(series, options.resample) if options.resample else series


def _refusing_gaps(series: StoredSeries, options: ReadOptions) -> StoredSeries:
    """The same recording, whose gaps will be refused, if they are to be, as they come to light."""
    device = series.device

    def load(signals: Sequence[Signal], start: int, stop: int) -> Floats:
        values = device.load(signals, start, stop)
        if options.missing == "error" and not all_finite(values):
            step, row = np.argwhere(~np.isfinite(values.T))[0]
            raise ValueError(
                f"a value is missing in channel {signals[row].name!r}, step {start + step}; pass "
                "missing='interpolate' to fill the gaps, or missing='drop' to leave them out"
            )
        return values

    return replace(series, device=replace(device, load=load))


def _checked(recording: Recording, options: ReadOptions, clean: bool) -> Series:
    """As `cleaned`, but a refusal names the place in the file."""
    series = recording.series
    has_gaps = not all_finite(series.values)
    if has_gaps and options.missing == "error":
        gaps = np.isnan(series.values)
        step = int(gaps.any(axis=0).argmax())
        place = recording.place(int(gaps[:, step].argmax()), step)
        raise ValueError(
            f"a value is missing or infinite in {place} ({int(gaps.sum()):,} in all); "
            + ways_past_gaps(series)
        )
    if options.missing in ("keep", "separate") or not (clean and (has_gaps or options.transform)):
        return series
    if options.transform == "log_return" and (wrong := series.levels <= 0).any():
        channel, step = np.argwhere(wrong)[0].tolist()
        raise ValueError(
            f"log returns need positive values, but {recording.place(channel, step)} is "
            f"{series.values[channel, step]:g}; pass transform='diff', or "
            + spelled(exclude=[*options.exclude, series.channels[channel]])
        )
    result = cleaned(series, missing=options.missing, transform=options.transform)  # type: ignore[arg-type]
    # Cutting rows drops a label that changes, which `Case.label` must see to refuse it.
    return replace(result, label=series.label)
