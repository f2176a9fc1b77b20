"""What a format's reader hands on."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from tsvista.io.options import ReadOptions
from tsvista.series.cells.table import Table
from tsvista.series.forms import with_gaps
from tsvista.series.tables.markers import without_markers
from tsvista.series.tables.recordings import Recording


class Contents(NamedTuple):
    """A file's recordings, and the parts of the line that describes them."""

    notes: list[str]
    recordings: Iterable[Recording]
    keys_are_names: bool = False
    """Whether the keys are the user's own names for the cases, not their positions."""
    explain: Callable[[], list[tuple[str, str, str, str]]] | None = None
    """For a table: each column's number, name and role, and the reason for that."""


def chosen_channels(names: list[str], options: ReadOptions) -> list[int]:
    """The positions that `columns` and `exclude` leave, in a file that is no table."""
    for option in ("id", "channel", "age"):
        if getattr(options, option):
            raise ValueError(f"it is no table, so it has no column for {option}=")
    if not (options.columns or options.exclude):
        return list(range(len(names)))
    channels = Table(names, [], str)
    chosen = channels.find(options.columns, "columns") or range(len(names))
    excluded = channels.find(options.exclude, "exclude")
    if not (kept := [at for at in chosen if at not in excluded]):
        raise ValueError("exclude= leaves no channel")
    return kept


def array_recording(
    key: str | None,
    values: Any,
    options: ReadOptions,
    place: Callable[[int, int], str],
    **known: Any,
) -> Recording:
    """A recording of (channels, time) values, and of what else is `known` of a `Series`."""
    series = with_gaps(values, time_axis=-1, case=key)
    try:
        unmarked = without_markers(series.values, range(len(series.channels)), options, place)
    except ValueError as error:
        raise ValueError(f"case {key!r}: {error}" if key else error) from None
    return Recording(key, replace(series, values=unmarked, **known), place)


def in_channel(names: Any, where: str = "") -> Callable[[int, int], str]:
    """Places named by channel and step."""
    return lambda channel, step: f"channel {names[channel]!r}, {where}step {step}"
