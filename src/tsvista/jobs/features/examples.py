"""Reading again the few series that a picture shows."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tsvista.io.cases import read_cases
from tsvista.io.options import ReadOptions
from tsvista.io.sources import Source
from tsvista.series.devices.device import StoredSeries
from tsvista.series.series import Series

_MOST_CHANNELS = 6
_MOST_STEPS = 10_000_000


def example(
    sources: Sequence[Source],
    reading: ReadOptions,
    name: str,
    steps: slice = slice(None),
    channels: Sequence[str] = (),
) -> Series | None:
    """Some steps of a case, with those of the `channels` that it has; if it can be read again."""
    own = (it for it in sources if it.is_alone or f"{name}/".startswith(f"{it.name}/"))
    for source in (it for it in own if Path(it.path).exists()):
        with suppress(ValueError, OSError):  # the job has told of it
            for case in read_cases(source, reading, clean=False, lazy=True):
                if case.name == name:
                    return _part(case.data, steps, channels)
    return None


def _part(series: Series, steps: slice, channels: Sequence[str]) -> Series | None:
    fastest = series.length
    if kept := [series.channels.index(it) for it in channels if it in series.channels]:
        series = series.pick(kept)
    if isinstance(series, StoredSeries):
        series = series.by_rate()[0]
        series = series.pick(range(len(series.channels))[:_MOST_CHANNELS])
    start, stop = (it * series.length // fastest for it in steps.indices(fastest)[:2])
    return series.at(slice(start, stop)) if stop - start <= _MOST_STEPS else None
