"""HDF5 by h5py, which includes MATLAB's version 7.3; and NetCDF, by xarray."""

import io
from functools import partial
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista._runtime.wording import counted, listed
from tsvista.io import limits
from tsvista.io.contents import Contents, in_channel
from tsvista.io.formats.arrays import variables_contents
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import File, extra, refusing_damage
from tsvista.series.foreign import foreign_series
from tsvista.series.tables.recordings import Recording


def read(file: File, options: ReadOptions) -> Contents:
    if file.head.startswith(b"CDF"):
        return _netcdf(file, options, "scipy")
    h5py, is_matlab = extra("h5py", "hdf5"), file.head.startswith(b"MATLAB")
    found: dict[str, Any] = {}

    def note(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.dtype.names and "index" in item.dtype.names:
            raise ValueError("pandas wrote it; save the frame with to_parquet")
        is_own = isinstance(item, h5py.Dataset) and not item.is_virtual and not item.external
        if is_own and item.size and not name.startswith("#"):
            found[name.replace("/", ".") if is_matlab else name] = partial(_array, item, is_matlab)
        numbers = (it for it in item.attrs.items() if isinstance(it[1], np.number))
        found.update({f"{name}/@{key}": partial(np.asarray, value) for key, value in numbers})

    with refusing_damage("HDF5"):
        root = h5py.File(_source(file))
    with root:
        if "_NCProperties" in root.attrs or file.suffix in (".nc", ".nc4"):
            return _netcdf(file, options, "h5netcdf")
        with refusing_damage("HDF5"):
            note("", root)
            root.visititems(note)
        return variables_contents(found, file, options)


def _source(file: File) -> Any:
    return file.path if file.is_large else io.BytesIO(file.content)


def _array(dataset: Any, is_matlab: bool) -> Array:
    """MATLAB stores its arrays with their axes reversed, and each with at least two."""
    limits.check_size(dataset.nbytes, limits.MAX_BYTES, "bytes in one array")
    with refusing_damage("HDF5"):
        array = np.asarray(dataset[()])
    array = array.astype(bytes) if array.dtype.kind == "O" and not is_matlab else array
    return array.T.squeeze() if is_matlab else array


def _netcdf(file: File, options: ReadOptions, engine: str) -> Contents:
    xarray, _ = extra("xarray", "netcdf"), extra(engine, "netcdf")
    with refusing_damage("NetCDF"):
        data = xarray.open_dataset(_source(file), engine=engine)
    with data:
        if options.sheet is not None and options.sheet not in data.data_vars:
            raise ValueError(f"it has no such variable; sheet= can be {listed(list(data), 20)}")
        chosen = data if options.sheet is None else data[[options.sheet]]
        limits.check_size(chosen.nbytes, limits.MAX_BYTES, "bytes")
        with refusing_damage("NetCDF"):
            chosen.load()
        cases = foreign_series(chosen, options, is_one=file.expected == "series")
    first = next(iter(cases.values()))
    notes = [
        f"NetCDF, {counted(len(cases), 'case')} of {counted(first.length, 'step')}, "
        f"{counted(len(first.channels), 'channel')} ({listed(first.channels)})"
    ]
    recordings = [Recording(key, it, in_channel(it.channels)) for key, it in cases.items()]
    return Contents(notes, recordings, keys_are_names=True)
