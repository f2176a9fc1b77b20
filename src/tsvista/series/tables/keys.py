"""Columns that name cases, channels or classes."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tsvista._runtime.arrays import Ints
from tsvista.series.cells.table import Table


class Keys(NamedTuple):
    """A column of names, numbered in the order in which they first appear."""

    codes: Ints
    names: list[Any]


def keys_of(table: Table, position: int) -> Keys:
    """Number the values of a column that must have no empty cell."""
    cells = table.columns[position]
    distinct = pc.unique(cells)
    codes = pc.index_in(cells, distinct).to_numpy()
    trimmed = [it.strip() if isinstance(it, str) else it for it in distinct.to_pylist()]
    for code, name in enumerate(trimmed):
        if name is None or name == "" or name != name:
            place = table.place(int((codes == code).argmax()))
            raise ValueError(f"column {table.title(position)} is empty on {place}")
    numbers = {name: code for code, name in enumerate(dict.fromkeys(trimmed))}
    return Keys(np.array([numbers[name] for name in trimmed])[codes], list(numbers))


def case_keys(table: Table, positions: list[int]) -> Keys:
    """The cases that several columns name together, such as `anna/2`."""
    columns = [keys_of(table, at) for at in positions]
    if len(columns) == 1:
        return columns[0]
    codes = columns[0].codes
    for column in columns[1:]:
        codes = pd.factorize(codes * len(column.names) + column.codes)[0]
    firsts = np.unique(codes, return_index=True)[1]
    return Keys(codes, ["/".join(str(it.names[it.codes[row]]) for it in columns) for row in firsts])
