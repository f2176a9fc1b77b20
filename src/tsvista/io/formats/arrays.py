"""NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tsvista._runtime.arrays import Array
from tsvista._runtime.checks import check_rate
from tsvista._runtime.wording import counted, listed
from tsvista.io.contents import Contents, array_recording, in_channel
from tsvista.io.formats.parquet import typed_table
from tsvista.io.options import ReadOptions
from tsvista.io.sources import DATA_NAME, LABEL_NAME, side_of, stem_of
from tsvista.io.tables.layouts import table_contents
from tsvista.io.unpacking import Expected, File, refusing_damage
from tsvista.series.cells.table import Table, chosen_channels
from tsvista.series.series import default_names
from tsvista.series.tables.recordings import Recording

_RATE = re.compile(r"(?i)(.*[./@])?(fs|sr|s?rate|sfreq|fsample|sampl(e|ing)_?(rate|freq(uency)?))")
_BLOCK_BYTES = 2**24
_MOST_CHANNELS = {"either": 16, "one of many": 256}


class _Part(NamedTuple):
    """An array of cases."""

    prefix: str
    opened: Callable[[], Array]
    labels: Array | None = None


def read(file: File, options: ReadOptions) -> Contents:
    found = _npz(file.content, options, file.expected) if file.members else _npy(file, options)
    return table_contents(found, file, options) if isinstance(found, Table) else found


def variables_contents(
    variables: dict[str, Callable[[], Array]], file: File, options: ReadOptions
) -> Contents:
    """Read MATLAB's or HDF5's arrays as those of an .npz file. A number such as `fs` is a rate."""
    names = [name for name in variables if "@" not in name and not _RATE.fullmatch(name)]
    if not names:
        raise ValueError("it holds no array")
    found = _named(names, lambda name: variables[name](), options, file.expected)
    contents = table_contents(found, file, options) if isinstance(found, Table) else found
    rates = [variables[it]() for it in _rates_of(options.sheet, names, variables)]
    if (
        len(stated := {float(it.item()) for it in rates if it.size == 1 and it.dtype.kind in "iuf"})
        != 1
    ):
        return contents
    check_rate(rate := stated.pop())
    contents.notes.append(f"at {rate:g} Hz")
    timed = (it._replace(series=replace(it.series, rate=rate)) for it in contents.recordings)
    return contents._replace(recordings=timed)


def _rates_of(sheet: str | int | None, arrays: list[str], names: Iterable[str]) -> list[str]:
    """The rates that are stored with the chosen array or, if none is, with no other."""
    homes = {
        it: (match[1] or "").lstrip("/").rstrip("@")
        for it in names
        if (match := _RATE.fullmatch(it))
    }

    def of(array: object) -> list[str]:
        return [it for it, home in homes.items() if home and f"{array}/".startswith(home)]

    if sheet is None:
        return list(homes)
    return of(sheet) or list(homes.keys() - {it for array in arrays for it in of(array)})


def _npy(file: File, options: ReadOptions) -> Contents | Table:
    """Read an array from its bytes or, if it is large, map it."""

    def opened(source: Any) -> Array:
        with refusing_damage("a NumPy array of numbers (objects are never unpickled)"):
            return np.load(source, "r" if isinstance(source, str) else None, allow_pickle=False)

    part = _Part(
        "", partial(opened, file.path) if file.is_large else opened(io.BytesIO(file.content)).view
    )
    if file.labels is None:
        return _array_contents(part, options, file.expected)
    labels = _fitting(np.array(opened(file.labels)), part.opened(), Path(file.labels).name)
    file.notes.append(f"labels from {Path(file.labels).name}")
    return _cases([part._replace(labels=labels)], options)


def _fitting(labels: Array, cases: Array, name: str) -> Array:
    if labels.shape not in (cases.shape[:1], (*cases.shape[:1], 1)):
        raise ValueError(
            f"it has {counted(len(cases), 'case')}, but its labels {name!r} "
            f"have the shape {labels.shape}"
        )
    return labels.ravel()


def _npz(content: bytes, options: ReadOptions, expected: Expected) -> Contents | Table:
    with refusing_damage("an .npz file"):
        archive = np.load(io.BytesIO(content), allow_pickle=False)

    def load(name: str) -> Array:
        with refusing_damage(f"an .npz file whose {name!r} is no object (those are not unpickled)"):
            return np.asarray(archive[name])

    return _named(list(archive.files), load, options, expected)


def _named(
    names: list[str], load: Callable[[str], Array], options: ReadOptions, expected: Expected
) -> Contents | Table:
    """Read arrays of cases with their labels (`X_train`, `y_train`), one array, or columns."""
    data = {name: stem_of(name, DATA_NAME) for name in names if DATA_NAME.fullmatch(name)}
    labels = {stem_of(name, LABEL_NAME): name for name in names if LABEL_NAME.fullmatch(name)}
    sheet = None if options.sheet is None else str(options.sheet)
    for option, name in (("sheet=", sheet), ("label=", options.label)):
        if name is not None and name not in names and (option == "sheet=" or data):
            raise ValueError(f"it has no array {name!r}; {option} can be {listed(names, 20)}")
    arrays = {name: load(name) for name in ([sheet] if sheet else data or names)}
    if options.sheet is None and len(names) > 1:
        if all(array.ndim < 2 for array in arrays.values()):
            return _table_of(
                {name: arrays[name] if name in arrays else load(name) for name in names}
            )
        arrays = {name: array for name, array in arrays.items() if array.ndim > 1}
        if len(arrays) > 1 and not data:
            raise ValueError(f"it holds several arrays; sheet= can be {listed(names, 20)}")

    parts = []
    for name, array in arrays.items():
        split = data.get(name, "")
        label_name = str(options.label) if options.label in names else labels.get(split)
        found = None
        if label_name is not None and label_name != name and array.ndim > 1:
            found = load(label_name)
            is_needed = array.ndim == 3 or options.label or found.size == len(array)
            found = _fitting(found, array, label_name) if is_needed else None
        prefix = f"{split or name}/" if len(arrays) > 1 else ""
        parts.append(_Part(prefix, array.view, found))
    notes = [f"array {listed(list(arrays))} of {listed(names)}"] if len(names) > 1 else []
    if len(parts) == 1 and parts[0].labels is None:
        contents = _array_contents(parts[0], options, expected)
    else:
        contents = _cases(parts, options)
    contents.notes.extend(notes)
    return contents


def _recording(
    key: str | None, values: Array, options: ReadOptions, label: Any = None
) -> Recording:
    names = default_names(len(values := np.atleast_2d(values)))
    if len(kept := chosen_channels(list(names), options)) != len(names) or options.columns:
        values, names = values[kept], tuple(names[at] for at in kept)
    return array_recording(key, values, options, in_channel(names), channels=names, label=label)


def _table_of(arrays: dict[str, Array]) -> Table:
    length = max(array.size for array in arrays.values())
    columns = {name: array for name, array in arrays.items() if array.size > 1 or length == 1}
    if any(array.shape != (length,) for array in columns.values()):
        raise ValueError(f"its arrays differ in shape; sheet= can be {listed(list(arrays), 20)}")
    with refusing_damage("columns of numbers, dates or text"):
        native = [array.astype(array.dtype.newbyteorder("=")) for array in columns.values()]
        typed = [pa.array(it.astype(str) if it.dtype.kind in "Sb" else it) for it in native]
    return typed_table(list(columns), typed)


def _array_contents(part: _Part, options: ReadOptions, expected: Expected) -> Contents | Table:
    array = part.opened()
    if array.dtype.names and array.ndim == 1:
        return _table_of({name: array[name] for name in array.dtype.names})
    _check(array)
    rows = options.rows or (_rows_of(array.shape, expected) if array.ndim == 2 else None)
    if array.ndim == 3 or (array.ndim == 2 and rows == "cases"):
        return _cases([part], options)
    values = np.array(array.T if rows == "time" else array)
    recording = _recording(None, values, options)
    series = recording.series
    notes = [f"{counted(series.length, 'step')}, {counted(len(series.channels), 'channel')}"]
    return Contents(notes + [f"rows are {rows}"] * (array.ndim == 2), [recording])


def _rows_of(shape: tuple[int, ...], expected: Expected) -> str:
    is_tall = shape[0] > shape[1]
    if expected == "collection" and not (is_tall and shape[1] <= 8):
        return "cases"
    if min(shape) > _MOST_CHANNELS.get(expected, min(shape)):
        raise ValueError(
            f"the rows of an array of shape {shape} could be cases, channels or time steps; "
            "pass rows='cases', rows='channels' or rows='time'"
        )
    return "time" if is_tall else "channels"


def _check(array: Array) -> None:
    if array.dtype.kind not in "biuf":
        raise ValueError(f"it holds an array of {array.dtype}, not of real numbers")
    if not 1 <= array.ndim <= 3 or not array.size:
        raise ValueError(
            f"it holds an array of shape {array.shape}, not (time,), (channels, time) "
            "or (cases, channels, time)"
        )


def _cases(parts: list[_Part], options: ReadOptions) -> Contents:
    for part in parts:
        _check(part.opened())
    shapes = [part.opened().shape for part in parts]
    is_time_first = options.rows == "time" and len(shapes[0]) == 3
    if options.rows is None and len(shapes[0]) == 3 and shapes[0][1] > shapes[0][2]:
        raise ValueError(
            f"an array of shape {shapes[0]} would have {shapes[0][1]} channels of {shapes[0][2]} "
            "steps; pass rows='time' if it is (cases, time, channels), or else rows='channels'"
        )
    channels, steps = ((1, *shapes[0][1:])[-2:])[:: -1 if is_time_first else 1]
    size = f"{counted(sum(shape[0] for shape in shapes), 'case')} of {counted(steps, 'step')}"
    recordings = (it for part in parts for it in _recordings(part, is_time_first, options))
    return Contents([f"{size}, {counted(channels, 'channel')}"], recordings)


def _recordings(part: _Part, is_time_first: bool, options: ReadOptions) -> Iterator[Recording]:
    count, case_bytes = len(part.opened()), part.opened()[0].nbytes
    step = max(1, _BLOCK_BYTES // case_bytes)
    for start in range(0, count, step):
        # Mapping the file anew for each block lets go of the pages that have been read.
        block = np.array(part.opened()[start : start + step])
        for at, values in enumerate(block, start):
            label = None if part.labels is None else part.labels[at].item()
            label = label.decode(errors="replace") if isinstance(label, bytes) else label
            values = values.T if is_time_first else values
            recording = _recording(f"{part.prefix}{at}", values, options, label)
            yield recording._replace(side=side_of(part.prefix.rstrip("/")))
