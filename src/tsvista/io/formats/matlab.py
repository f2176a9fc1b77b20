"""MATLAB's files up to version 7, by SciPy. Later ones are HDF5."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from tsvista._runtime.arrays import Array
from tsvista.io.contents import Contents
from tsvista.io.formats.arrays import variables_contents
from tsvista.io.options import ReadOptions
from tsvista.io.unpacking import File, refusing_damage


def read(file: File, options: ReadOptions) -> Contents:
    from scipy.io import loadmat

    with refusing_damage("a MATLAB file"):
        arrays = dict(_arrays(loadmat(io.BytesIO(file.content), simplify_cells=True), ""))
    return variables_contents({name: it.view for name, it in arrays.items()}, file, options)


def _arrays(variables: dict[str, Any], prefix: str) -> Iterator[tuple[str, Array]]:
    """Those of numbers or words. A field of a struct is named as in MATLAB."""
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray | int | float) and np.size(value):
            array = np.asarray(value)
            if array.dtype.kind in "UO" and all(isinstance(it, str) for it in array.flat):
                array = np.char.strip(array.astype(str))
            if array.dtype.kind != "O":
                yield prefix + name, array
