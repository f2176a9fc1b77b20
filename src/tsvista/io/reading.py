"""Reading files as series."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Literal

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array
from tsvista._runtime.choices import MIN_COVERAGE, Missing, Transform
from tsvista._runtime.files import PathLike
from tsvista._runtime.signatures import among, naming_the_nearest
from tsvista._runtime.wording import counted
from tsvista.io.annotations import annotations_for, without_annotations
from tsvista.io.cases import Case, cases_in, opened, read_cases
from tsvista.io.contents import Contents, in_channel
from tsvista.io.epochs import epochs_of
from tsvista.io.options import Lines, ReadOptions, RowKind
from tsvista.io.sources import Source, find_sources
from tsvista.io.unpacking import Expected
from tsvista.series.cleaning import rows_left
from tsvista.series.devices.annotations import Annotation
from tsvista.series.devices.mne_objects import annotations_of
from tsvista.series.foreign import foreign_series, is_foreign
from tsvista.series.frames import frame_recordings, is_frame, to_frame
from tsvista.series.options import Columns, DateOrder, Repeats
from tsvista.series.tables.account import summary
from tsvista.series.tables.recordings import Recording
from tsvista.series.times import Duration
from tsvista.series.windows import windows_of


class Cases(dict[str, pd.DataFrame]):
    """Frames by name. A whole number takes one by its place, as scikit-learn's splitters do."""

    groups: Array
    """Each case's subject, or the recording that it was cut from."""

    def __missing__(self, key: Any) -> pd.DataFrame:
        if not isinstance(key, int | np.integer):
            raise KeyError(key)
        return next(islice(self.values(), range(len(self))[key], None))


@naming_the_nearest
def read(
    path: PathLike | Any,
    *,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    age: str | int | None = None,
    id: Columns = None,
    channel: str | int | None = None,
    label: str | int | None = None,
    rate: float | None = None,
    resample: float | None = None,
    repeats: Repeats = ReadOptions.repeats,
    missing: Missing | Literal["keep"] = ReadOptions.missing,
    na: Any = None,
    not_na: Any = None,
    transform: Transform = None,
    sheet: str | int | None = None,
    header: int | None = None,
    lines: Lines | None = None,
    rows: RowKind | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
) -> pd.DataFrame:
    """Read one series: a frame of channels, in time order and with time as its index.

    Each option overrides a decision that is otherwise made from the data. A column is given by
    its name, by its number counted from 1, or by a pattern such as ``"EEG*"``.

    Parameters
    ----------
    path
        A file; or a data frame, or an object of MNE or xarray, to be read as a file would be.
    columns
        The channels, in this order. By default, every column of numbers that is a measurement.
    exclude
        Columns to leave out.
    time
        The columns that hold time, coarsest first, or "none" to keep the rows as they stand.
    age
        A time column that counts backwards. The index is then its negative.
    id, channel, label
        In a long table, the columns that name each row's case, channel and class.
    rate
        The samples in a second, where the file does not say.
    resample
        Bring every channel to this rate, after a filter against aliasing.
    repeats
        What to do with rows that share a time: "keep" them all, or take their "mean", the "first"
        or the "last".
    missing
        What to do with gaps: "drop" their rows, "interpolate" them, or "keep" them as NaN.
    na, not_na
        More numbers or words that mark a gap; numbers that only look as if they did.
    transform
        "diff" or "log_return" takes changes in place of values, after gaps are dealt with.
    sheet
        The sheet of a workbook, or the array of a file that holds several.
    header
        The line that holds the columns' names, counted from 1; 0 if there is none.
    lines
        The first and the last line of the table, counted from 1. Either may be None.
    rows
        What one row of a table or an array is: "time", "channels" or "cases".
    separator, decimal, encoding
        The form of a text file. A separator is a character, "tab" or "space".
    date_order
        What comes first in a date such as 01/02/03: "day", "month" or "year".

    Returns
    -------
    pandas.DataFrame
        Its columns are final: no other function guesses at them again. ``attrs["summary"]`` says
        what was decided, and ``attrs["units"]`` holds any units.

    Raises
    ------
    ValueError
        For a gap, a bad cell or an ambiguity. The message names the place and the option.

    Examples
    --------
    >>> import pathlib, tsvista as tv
    >>> _ = pathlib.Path("plant.csv").write_text("Day;Load\\n31.01.24;1.020,5\\n30.01.24;995,25")
    >>> tv.read("plant.csv")["Load"].tolist()
    [995.25, 1020.5]
    """
    options = among(locals(), ReadOptions)
    if is_frame(path) or isinstance(path, pd.Series) or is_foreign(path):
        cases = list(_cases_in_memory(path, options, is_one=True))
    elif len(sources := find_sources(path)) == 1:
        cases = list(islice(read_cases(sources[0], options, expected="series"), 2))
    else:
        cases = read_all(sources, options)
    if len(cases) > 1:
        name = "the frame" if is_frame(path) else path
        what = "separate stretches" if cases[0].is_segment else "cases"
        raise ValueError(f"{name} holds several {what}; read it with tsvista.read_collection")
    return _frame(cases[0], options)


@naming_the_nearest
def read_collection(
    paths: PathLike | Iterable[PathLike] | Any,
    *,
    window: int | Duration | None = None,
    step: int | Duration | None = None,
    max_gap: float | Duration | None = None,
    annotations: bool | PathLike = False,
    subject: str | int | None = None,
    columns: Columns = None,
    exclude: Columns = None,
    time: Columns = None,
    age: str | int | None = None,
    id: Columns = None,
    channel: str | int | None = None,
    label: str | int | None = None,
    rate: float | None = None,
    resample: float | None = None,
    repeats: Repeats = ReadOptions.repeats,
    missing: Missing | Literal["keep"] = ReadOptions.missing,
    na: Any = None,
    not_na: Any = None,
    transform: Transform = None,
    sheet: str | int | None = None,
    header: int | None = None,
    lines: Lines | None = None,
    rows: RowKind | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
) -> tuple[dict[str, pd.DataFrame], Array | None]:
    """Read many series, with their labels.

    Parameters
    ----------
    paths
        Files, folders whose subfolders are classes, the archives' files of cases, or a long table
        or frame (with `id`). A zip archive is read as its folder would be.
    window, step, max_gap
        Cut each recording into epochs, as `rolling_features` does. By default they do not overlap.
    annotations
        Label the epochs: True for the recording's own annotations or those beside it, or the path
        of a hypnogram or of a table of start, end and label. An epoch without one label is skipped.
    subject
        The column that says whom each row is of.
    columns, exclude, time, age, id, channel, label, repeats, missing, na, not_na, transform
        As for `read`.
    rate, resample, sheet, header, lines, rows, separator, decimal, encoding, date_order
        As for `read`.

    Returns
    -------
    cases : dict of pandas.DataFrame
        A frame for each name, as `read` gives it. scikit-learn's cross-validation can split them,
        and ``cases.groups`` holds each one's subject or recording, for its `groups`.
    labels : numpy.ndarray or None
        A label for each case, if any has one.

    Examples
    --------
    >>> import pathlib, tsvista as tv
    >>> text = "who,pace,x\\nann,slow,1.5\\nann,slow,2\\nbo,fast,4\\nbo,fast,7.5\\n"
    >>> _ = pathlib.Path("walks.csv").write_text(text)
    >>> cases, labels = tv.read_collection("walks.csv", id="who", label="pace")
    >>> list(cases), labels.tolist()
    (['ann', 'bo'], ['slow', 'fast'])
    """
    options = among(locals(), ReadOptions)
    windows = windows_of(window, window if step is None else step, MIN_COVERAGE, max_gap)
    if is_frame(paths) or is_foreign(paths):
        cases = list(_cases_in_memory(paths, options, is_one=False, clean=windows is None))
    else:
        cases = read_all(find_sources(paths), options, clean=windows is None, expected="collection")
    cases = cases if windows is None else epochs_of(cases, windows, options)
    frames = Cases({case.name: _frame(case, options) for case in cases})
    frames.groups = np.array([case.data.subject or case.name for case in cases])
    return frames, labels_of(cases)


def read_annotations(path: PathLike, annotations: PathLike | None = None) -> pd.DataFrame:
    """The annotations of a recording, as `read_collection` finds them.

    Parameters
    ----------
    path
        The recording.
    annotations
        A hypnogram or a table, in place of its own annotations or those beside it.

    Returns
    -------
    pandas.DataFrame
        `start`, `end` and `label`, in seconds from the recording's start unless they are dates. A
        mere mark ends where it starts.

    Examples
    --------
    >>> import pathlib, tsvista as tv
    >>> _ = pathlib.Path("walk.csv").write_text("x\\n3\\n1\\n2\\n")
    >>> _ = pathlib.Path("walk_events.csv").write_text("onset,duration,label\\n0.5,2,stairs\\n")
    >>> tv.read_annotations("walk.csv").iloc[0].to_dict()
    {'start': 0.5, 'end': 2.5, 'label': 'stairs'}
    """
    source, options = find_sources(path)[0], ReadOptions(annotations=annotations or True)  # type: ignore[arg-type]
    with opened(source, options, "either") as contents:
        return pd.DataFrame(annotations_for(contents, source, options), columns=Annotation._fields)


def read_all(
    sources: list[Source],
    options: ReadOptions,
    *,
    clean: bool = True,
    expected: Expected = "either",
) -> list[Case]:
    """The cases of all files. Those with the usual channels have them in one order."""
    found = [
        (source, case)
        for source in without_annotations(sources, options)
        for case in read_cases(source, options, clean=clean, expected=expected)
    ]
    counts = Counter(frozenset(case.data.channels) for _, case in found if case.data.length > 1)
    usual = max(counts, key=counts.__getitem__, default=frozenset[str]())
    order = next((it.data.channels for _, it in found if frozenset(it.data.channels) == usual), ())
    cases: dict[str, Case] = {}
    for source, case in found:
        series = case.data
        if order and holds_details(series.channels, series.length, order):
            warnings.warn(set_aside(source.title), stacklevel=4)
            continue
        if series.channels != order and frozenset(series.channels) == usual:
            case = replace(case, data=series.pick(list(map(series.position, order))))
        if cases.setdefault(case.name, case) is not case:
            raise ValueError(f"{source.path}: two cases are named {case.name!r}")
    return list(cases.values())


def holds_details(channels: Iterable[str], length: int, usual: Iterable[str]) -> bool:
    """Whether a file among recordings is one row of facts, such as where their station lies."""
    return length == 1 and set(channels).isdisjoint(usual)


def set_aside(path: str) -> str:
    """Words for a file that `holds_details`."""
    return f"{path} is set aside: it is one row of details, and no recording"


def labels_of(cases: list[Case]) -> Array | None:
    """The cases' labels, or None if none has one."""
    labels = [case.label for case in cases]
    return None if all(label is None for label in labels) else np.array(labels)


def summary_of(cases: list[Case]) -> str:
    """One line for all these cases: the first file's summary, and the totals."""
    files = len({case.summary for case in cases})
    classes = {case.label for case in cases if not case.data.label_changes} - {None}
    parts = [cases[0].summary]
    parts += [f"and {counted(files - 1, 'more file')}, {len(cases):,} cases in all"] * (files > 1)
    parts += [f"{len(classes):,} labels"] * (len(classes) > 1)
    left, dropped = sum(it.data.length for it in cases), sum(it.n_dropped for it in cases)
    return "; ".join(parts + [rows_left(left, left + dropped)] * (dropped > 0 < len(cases) - 1))


def _cases_in_memory(
    data: Any, options: ReadOptions, *, is_one: bool, clean: bool = True
) -> Iterable[Case]:
    if is_foreign(data):
        found = foreign_series(data, options, is_one=is_one).items()
        recordings = [Recording(key, it, in_channel(it.channels)) for key, it in found]
        own = partial(annotations_of, data) if hasattr(data, "first_time") else None
        contents = Contents([type(data).__name__], recordings, True, annotations=own)
    else:
        table = frame_recordings(data, options)
        contents = Contents(summary(table), table, keys_are_names=True)
    return cases_in(contents, Source("", "frame", is_alone=True), options, clean)


def _frame(case: Case, options: ReadOptions) -> pd.DataFrame:
    frame = to_frame(case.data)
    frame.attrs["summary"] = case.summary
    if options.repeats == "keep":
        frame.attrs["repeats"] = "keep"
    return frame
