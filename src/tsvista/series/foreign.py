"""Telling the objects of other libraries, and turning them into series."""

from typing import Any

from tsvista.series.options import TableOptions
from tsvista.series.series import Series


def is_foreign(data: Any) -> bool:
    """Whether this is MNE's or xarray's."""
    return type(data).__module__.startswith(("mne.", "xarray."))


def foreign_series(data: Any, table: TableOptions, *, is_one: bool) -> dict[Any, Series]:
    """Each case by its key, with the channels that the options choose."""
    from tsvista.series.cells.table import chosen_channels
    from tsvista.series.devices.mne_objects import epochs_series, raw_series
    from tsvista.series.devices.xarrays import xarray_series

    if hasattr(data, "dims"):
        cases = dict(xarray_series(data, is_one, table.time))
    elif hasattr(data, "events"):
        cases = dict(enumerate(epochs_series(data)))
    elif hasattr(data, "first_time"):
        cases = {None: raw_series(data)}
    else:
        raise ValueError(
            f"of MNE's objects, Raw and Epochs are read, but not {type(data).__name__}"
        )
    if is_one and len(cases) != 1:
        raise ValueError("it holds several series; use tsvista.feature_table")
    return {key: it.pick(chosen_channels(list(it.channels), table)) for key, it in cases.items()}
