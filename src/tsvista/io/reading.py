"""Reading files as series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tsvista._base.arrays import Array
from tsvista._base.files import PathLike
from tsvista._base.series import Series, cleaned, with_gaps
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source, find_sources

__all__ = ["Case", "Source", "find_sources", "read", "read_cases", "read_collection"]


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
    """Read one series: a frame of channels, with time as its index."""
    (case,) = read_cases(find_sources(path)[0], ReadOptions(**options))
    return _frame(case.data)


def read_collection(
    paths: PathLike | Iterable[PathLike], **options: Any
) -> tuple[dict[str, pd.DataFrame], Array | None]:
    """Read many series: a mapping from names to frames, and their labels or None."""
    chosen = ReadOptions(**options)
    cases = [case for source in find_sources(paths) for case in read_cases(source, chosen)]
    return {case.name: _frame(case.data) for case in cases}, labels_of(cases)


def labels_of(cases: list[Case]) -> Array | None:
    """The cases' labels, or None if none has one."""
    labels = [case.label for case in cases]
    return None if all(label is None for label in labels) else np.array(labels)


def read_cases(source: Source, options: ReadOptions, *, clean: bool = True) -> Iterator[Case]:
    """Yield a file's cases.

    With `clean=False`, gaps that `options.missing` allows stay NaN, and nothing is transformed.
    """
    for name, label, data in _raw(source):
        series = with_gaps(data, time_axis=-1)
        if clean and options.missing != "keep":
            series = cleaned(series, missing=options.missing, transform=options.transform)
        yield Case(name, label, series, f"read {source.path}")


def _raw(source: Source) -> Iterator[tuple[str, Any, Any]]:
    if source.path.endswith(".npy"):
        for at, values in enumerate(np.load(source.path, mmap_mode="r")):
            yield f"{source.name}/{at}", source.label, values
    elif source.path.endswith(".npz"):
        with np.load(source.path) as arrays:
            for key in [key for key in arrays if key.startswith("X")]:
                labels = arrays.get("y" + key[1:])
                for at, values in enumerate(arrays[key]):
                    label = None if labels is None else labels[at].item()
                    yield f"{source.name}/{key}/{at}", label, values
    else:
        yield source.name, source.label, pd.read_csv(source.path, float_precision="round_trip")


def _frame(series: Series) -> pd.DataFrame:
    return pd.DataFrame(series.values.T, index=series.index, columns=list(series.channels))
