"""Named numbers as a pandas Series."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from tsvista._runtime.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd


def labelled(values: Floats, names: tuple[str, ...]) -> pd.Series:
    """The values under their names."""
    import pandas as pd

    return pd.Series(values, _index(names).copy(deep=True), copy=False)


@cache
def _index(names: tuple[str, ...]) -> pd.Index:
    """Making an index of strings takes longer than measuring a short series."""
    import pandas as pd

    return pd.Index(names)
