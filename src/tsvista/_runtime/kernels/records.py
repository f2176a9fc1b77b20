"""Arrays of records, whose fields kernels and plain Python both read as attributes."""

from typing import Any, TypeAlias

import numpy as np

Record: TypeAlias = Any
"""One element of such an array. Writing to it writes to the array."""


def record(kind: type, names: str) -> np.dtype[Any]:
    """A dtype with a field of this kind for each word of `names`.

    One such array compiles far faster than an array for each field.
    """
    return np.dtype((np.record, [(name, kind) for name in names.split()]), align=True)
