"""Reading files as series."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from tsvista._runtime.arrays import Array
from tsvista._runtime.files import PathLike
from tsvista._runtime.wording import counted
from tsvista.io.formats.numpy_files import Expected
from tsvista.io.formats.registry import contents_of
from tsvista.io.gaps import checked_series
from tsvista.io.options import ReadOptions
from tsvista.io.sources import STANDARD_INPUT, Source, find_sources
from tsvista.series.series import Series


@dataclass(frozen=True, slots=True)
class Case:
    """One series from a file."""

    name: str
    label: Any
    """Its class, or None."""
    data: Series
    summary: str
    """One line on what was read and decided. All cases of a file share it."""


def read(path: PathLike, **options: Any) -> pd.DataFrame:
    """Read one series: a frame of channels, in time order and with time as its index.

    The file may be delimited or aligned text, a workbook, Parquet, `.npy` or `.npz`.
    `frame.attrs["summary"]` says what was decided, and `options` override each decision: they
    are the command's options, such as `columns`, `time`, `sheet`, `na`, `missing` and `transform`.
    A gap, a bad cell or an ambiguity raises a ValueError that says where it is.

    >>> import pathlib, tempfile
    >>> import tsvista as tv
    >>> path = pathlib.Path(tempfile.mkdtemp(), "plant.csv")
    >>> _ = path.write_text("Date;Load\\n31.01.2024;1.020,5\\n30.01.2024;995,25\\n")
    >>> tv.read(path)["Load"].tolist()
    [995.25, 1020.5]
    """
    chosen = ReadOptions(**options)
    with _in_python():
        sources = find_sources(path)
        cases = list(islice(read_cases(sources[0], chosen, expected="series"), 2))
        if len(sources) > 1 or len(cases) > 1:
            raise ValueError(f"{path} holds several cases; read it with tsvista.read_collection")
    return _frame(cases[0])


def read_collection(
    paths: PathLike | Iterable[PathLike], **options: Any
) -> tuple[dict[str, pd.DataFrame], Array | None]:
    """Read many series: a mapping from names to frames, and their labels (or None).

    `paths` are files, folders whose subfolders are classes, the archives' `.ts`, `.tsv` and
    `.arff` files, or long tables (with `id`, `channel` and `label`). Options are those of `read`.

    >>> import pathlib, tempfile
    >>> import tsvista as tv
    >>> path = pathlib.Path(tempfile.mkdtemp(), "walks.csv")
    >>> _ = path.write_text("who,pace,x\\nann,slow,1.5\\nann,slow,2\\nbo,fast,4\\nbo,fast,7.5\\n")
    >>> cases, labels = tv.read_collection(path, id="who", label="pace")
    >>> list(cases), labels.tolist()
    (['ann', 'bo'], ['slow', 'fast'])
    """
    chosen = ReadOptions(**options)
    with _in_python():
        cases = read_all(find_sources(paths), chosen, expected="collection")
    return {case.name: _frame(case) for case in cases}, labels_of(cases)


def read_cases(
    source: Source, options: ReadOptions, *, clean: bool = True, expected: Expected = "either"
) -> Iterator[Case]:
    """Yield a file's cases.

    With `clean=False`, gaps that `options.missing` allows stay NaN, and nothing is transformed.
    """
    file = "standard input" if source.path == STANDARD_INPUT else source.path
    try:
        contents = contents_of(source.path, options, expected if source.is_alone else "one of many")
        summary = f"read {file}: {'; '.join(contents.notes)}"
        prefix = "" if contents.keys_are_names and source.is_alone else f"{source.name}/"
        for recording in contents.recordings:
            name = source.name if recording.key is None else prefix + recording.key
            label = source.label if recording.label is None else recording.label
            yield Case(name, label, checked_series(recording, options, clean), summary)
    except ValueError as error:
        raise ValueError(f"{file}: {error}").with_traceback(error.__traceback__) from None


def read_all(
    sources: list[Source],
    options: ReadOptions,
    *,
    clean: bool = True,
    expected: Expected = "either",
) -> list[Case]:
    """The cases of all files. Those with the same channels have them in the same order."""
    cases: dict[str, Case] = {}
    channels: tuple[str, ...] = ()
    for source in sources:
        for case in read_cases(source, options, clean=clean, expected=expected):
            channels = channels or case.data.channels
            if case.data.channels != channels and set(case.data.channels) == set(channels):
                case = replace(case, data=case.data.pick([case.data.position(c) for c in channels]))
            if cases.setdefault(case.name, case) is not case:
                raise ValueError(f"{source.path}: two cases are named {case.name!r}")
    return list(cases.values())


def labels_of(cases: list[Case]) -> Array | None:
    """The cases' labels, or None if none has one."""
    labels = [case.label for case in cases]
    return None if all(label is None for label in labels) else np.array(labels)


def summary_of(cases: list[Case]) -> str:
    """One line for all these cases: the first file's summary, and the totals."""
    files, classes = len({case.summary for case in cases}), {case.label for case in cases} - {None}
    totals = [f"and {counted(files - 1, 'more file')}, {len(cases):,} cases in all"] * (files > 1)
    return "; ".join(
        [cases[0].summary, *totals, *[f"{len(classes):,} labels"] * (len(classes) > 1)]
    )


@contextmanager
def _in_python() -> Iterator[None]:
    """Messages name the command's options, so say how those are written here."""
    try:
        yield
    except ValueError as error:
        if " --" in str(error):
            error.add_note('In Python, an option such as --date-order day is date_order="day".')
        raise


@lru_cache(maxsize=1)
def _columns(channels: tuple[str, ...]) -> pd.Index:
    """An index of names costs pandas more than the rest of a short frame."""
    return pd.Index(channels)


def _frame(case: Case) -> pd.DataFrame:
    series = case.data
    frame = pd.DataFrame(
        series.values.T, series.index, _columns(series.channels).copy(deep=True), copy=True
    )
    for name, values, origin in zip(series.channels, series.values, series.origins, strict=True):
        if origin and (values == np.rint(values)).all():  # integers too large for float64
            frame[name] = [origin + int(value) for value in values]
        elif origin:
            frame[name] += float(origin)
    frame.attrs["summary"] = case.summary
    return frame
