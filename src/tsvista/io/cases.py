"""The cases of files: named, labelled, and with their gaps dealt with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsvista._runtime.wording import listed, spelled
from tsvista.io.contents import Contents
from tsvista.io.formats.registry import contents_of
from tsvista.io.options import ReadOptions
from tsvista.io.own_outputs import FeatureTableError
from tsvista.io.sources import STANDARD_INPUT, Source
from tsvista.io.unpacking import Expected, File
from tsvista.series.cleaning import all_finite, cleaned, rows_left, ways_past_gaps
from tsvista.series.series import Series
from tsvista.series.tables.recordings import Recording
from tsvista.series.times import holes_in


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
                "which can only label windows; pass window=, or leave out label="
            )
        return self.data.label


@contextmanager
def opened(source: Source, options: ReadOptions, expected: Expected) -> Iterator[Contents]:
    """A file's contents, with its name at the start of its summary and of any refusal."""
    name = "standard input" if source.path == STANDARD_INPUT else source.path
    expected = expected if source.is_alone else "one of many"
    try:
        contents = contents_of(
            File(source.path, expected, options.encoding, source.labels_path), options
        )
        contents.notes[0] = f"read {name}: {contents.notes[0]}"
        yield contents
    except ValueError as error:
        error.args = (f"{name}: {error}",)
        raise


def read_cases(
    source: Source, options: ReadOptions, *, clean: bool = True, expected: Expected = "either"
) -> Iterator[Case]:
    """Yield a file's cases.

    With `clean=False`, gaps that `options.missing` allows stay NaN, and nothing is transformed.
    """
    with opened(source, options, expected) as contents:
        yield from cases_in(contents, source, options, clean)


def cases_in(
    contents: Contents, source: Source, options: ReadOptions, clean: bool
) -> Iterator[Case]:
    prefix = "" if contents.keys_are_names and source.is_alone else f"{source.name}/"
    summary = "; ".join(contents.notes)
    for recording in contents.recordings:
        try:
            series = _checked(recording, options, clean)
        except ValueError as error:
            raise ValueError(
                f"case {recording.key!r}: " * (recording.key is not None) + str(error)
            ) from None
        if series.label is None and source.label is not None:
            series = replace(series, label=source.label)
        length, side = recording.series.length, recording.side or source.side
        dropped = max(0, length - series.length - (options.transform is not None))
        if recording.key is not None:
            yield Case(f"{prefix}{recording.key}", series, summary, side, dropped)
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
    return cleaned(series, missing=options.missing, transform=options.transform)  # type: ignore[arg-type]
