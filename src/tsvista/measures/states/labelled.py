"""Named numbers as a pandas Series."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tsvista._runtime.arrays import Floats
from tsvista.series.frames import index_of

if TYPE_CHECKING:
    import pandas as pd


def labelled(values: Floats, names: tuple[str, ...]) -> pd.Series:
    """The values under their names."""
    import pandas as pd

    return pd.Series(values, index_of(names), copy=False)
