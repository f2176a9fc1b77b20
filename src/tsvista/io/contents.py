"""What a format's reader hands on."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import time
from typing import Any, NamedTuple

from tsvista.io.options import ReadOptions
from tsvista.series.devices.annotations import Annotation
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
    annotations: Callable[[], list[Annotation]] | None = None
    clock: Callable[[], time] | None = None
    """The time of day at which the recording began."""
    are_segments: bool = False
    """Whether the recordings are stretches of one."""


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
