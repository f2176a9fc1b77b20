"""NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from tsvista._runtime.arrays import Array
from tsvista._runtime.wording import counted, listed
from tsvista.io.contents import Contents, Recording, Table
from tsvista.io.formats.parquet import typed_table
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import refusing_damage
from tsvista.series.forms import with_gaps

NPY = b"\x93NUMPY"

Expected = Literal["series", "collection", "one of many", "either"]
"""What the caller takes a file for, which settles what a 2-D array is."""

_BLOCK_BYTES = 2**24
_MOST_CHANNELS = {"either": 16, "one of many": 256}
_DATA_NAME = re.compile(r"(?:(.*)_)?(?:x|data)(?:_?(train|test|valid|val)|_(.*))?", re.IGNORECASE)
_LABEL_NAME = re.compile(
    r"(?:(.*)_)?(?:y|labels?|targets?|class|classes)(?:_?(train|test|valid|val)|_(.*))?",
    re.IGNORECASE,
)


class _Part(NamedTuple):
    """An array of cases."""

    prefix: str
    opened: Callable[[], Array]
    labels: Array | None = None


def npy_contents(file: str | bytes, options: ReadOptions, expected: Expected) -> Contents | Table:
    """Read an array from its bytes, or map it from its path."""

    def opened() -> Array:
        with refusing_damage("a NumPy array of numbers (objects are never unpickled)"):
            if isinstance(file, bytes):
                return np.load(io.BytesIO(file), allow_pickle=False)
            return np.load(file, mmap_mode="r", allow_pickle=False)

    array = opened()
    return _array_contents(
        _Part("", opened if isinstance(file, str) else lambda: array), options, expected
    )


def npz_contents(content: bytes, options: ReadOptions, expected: Expected) -> Contents | Table:
    """Read arrays of cases with their labels (`X_train`, `y_train`), one array, or columns."""
    with refusing_damage("an .npz file"):
        archive = np.load(io.BytesIO(content), allow_pickle=False)

    def load(name: str) -> Array:
        with refusing_damage(f"an .npz file whose {name!r} is no object (those are not unpickled)"):
            return np.asarray(archive[name])

    names = list(archive.files)
    data = {name: _split_of(name, _DATA_NAME) for name in names if _DATA_NAME.fullmatch(name)}
    labels = {_split_of(name, _LABEL_NAME): name for name in names if _LABEL_NAME.fullmatch(name)}
    for option, name in (("--sheet", options.sheet), ("--label", options.label)):
        if name is not None and name not in names and (option == "--sheet" or data):
            raise ValueError(f"it has no array {name!r}; {option} can be {listed(names, 20)}")
    arrays = {name: load(name) for name in ([options.sheet] if options.sheet else data or names)}
    if options.sheet is None and len(names) > 1:
        if all(array.ndim < 2 for array in arrays.values()):
            return _table_of(
                {name: arrays[name] if name in arrays else load(name) for name in names}
            )
        arrays = {name: array for name, array in arrays.items() if array.ndim > 1}
        if len(arrays) > 1 and not data:
            raise ValueError(f"it holds several arrays; --sheet can be {listed(names, 20)}")

    parts = []
    for name, array in arrays.items():
        split = data.get(name, "")
        label_name = options.label if options.label in names else labels.get(split)
        found = load(label_name) if label_name not in (None, name) and array.ndim > 1 else None
        if found is not None and found.shape not in ((len(array),), (len(array), 1)):
            if array.ndim == 3 or options.label:
                raise ValueError(
                    f"{name!r} has {counted(len(array), 'case')}, "
                    f"but its labels {label_name!r} have the shape {found.shape}"
                )
            found = None
        prefix = f"{split or name}/" if len(arrays) > 1 else ""
        parts.append(_Part(prefix, array.view, None if found is None else found.ravel()))
    notes = [f"array {listed(list(arrays))} of {listed(names)}"] if len(names) > 1 else []
    if len(parts) == 1 and parts[0].labels is None:
        contents = _array_contents(parts[0], options, expected)
    else:
        contents = _cases(parts, options)
    contents.notes.extend(notes)
    return contents


def array_recording(
    key: str | None, label: Any, values: Any, options: ReadOptions, where: str = ""
) -> Recording:
    """A recording from (channels, time) values, of which `--columns` may choose some."""
    series = with_gaps(values, time_axis=-1, case=key)
    if options.columns or options.exclude:
        channels = Table(list(series.channels), [], str)
        chosen = channels.find(options.columns, "--columns") or range(len(series.channels))
        excluded = channels.find(options.exclude, "--exclude")
        if not (kept := [at for at in chosen if at not in excluded]):
            raise ValueError("--exclude leaves no channel")
        series = series.pick(kept)
    names = series.channels
    return Recording(
        key, label, series, lambda channel, step: f"channel {names[channel]!r}, {where}step {step}"
    )


def _split_of(name: str, pattern: re.Pattern[str]) -> str:
    """The `train` of `X_train`."""
    match = pattern.fullmatch(name)
    return "_".join(filter(None, match.groups())) if match else ""


def _table_of(arrays: dict[str, Array]) -> Table:
    length = max(array.size for array in arrays.values())
    columns = {name: array for name, array in arrays.items() if array.size > 1 or length == 1}
    if any(array.shape != (length,) for array in columns.values()):
        raise ValueError(f"its arrays differ in shape; --sheet can be {listed(list(arrays), 20)}")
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
    recording = array_recording(None, None, values, options)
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
            "pass --rows cases, --rows channels or --rows time"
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
    if options.rows is None and len(shapes[0]) == 3 and shapes[0][1] > max(shapes[0][2], 32):
        raise ValueError(
            f"an array of shape {shapes[0]} would have {shapes[0][1]} channels of {shapes[0][2]} "
            "steps; pass --rows time if it is (cases, time, channels), or else --rows channels"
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
            yield array_recording(f"{part.prefix}{at}", label, values, options)
