"""What all recordings of devices share: the choice of channels, breaks, and the summary."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from tsvista._runtime.arrays import Floats
from tsvista._runtime.wording import counted, in_time, listed
from tsvista.io.contents import Contents, in_channel
from tsvista.io.options import ReadOptions
from tsvista.series.cells.table import chosen_channels
from tsvista.series.devices.annotations import Annotation
from tsvista.series.devices.device import Device, Signal
from tsvista.series.tables.markers import without_markers
from tsvista.series.tables.recordings import Recording

_TRIGGER = re.compile(r"(?i)\b(d?trig(ger)?s?\d*|status|markers?|events?|sti ?\d+)\b")


def device_contents(
    kind: str,
    device: Device,
    options: ReadOptions,
    annotations: Callable[[], list[Annotation]] | None = None,
    breaks: Sequence[tuple[float, float]] = (),
    triggers: Collection[str] = (),
) -> Contents:
    """A break is so many seconds into the file, and gives the time at which recording went on."""
    names = [it.name for it in device.signals]
    asked = [part.strip() for given in options.columns for part in [given, *given.split(",")]]
    triggers = [it for it in names if it in triggers or _TRIGGER.search(it)]
    triggers = [it for it in triggers if not any(_is_exactly(it, name) for name in asked)]
    kept = [at for at in chosen_channels(names, options) if names[at] not in triggers]
    if not kept or not device.signals[kept[0]].length:
        raise ValueError("it holds no signal" + ", but only triggers" * bool(triggers))
    signals = tuple(device.signals[at] for at in kept)
    whole = replace(device, signals=signals, load=partial(_unmarked, device, options))
    duration, rates = signals[0].length / signals[0].rate, sorted({it.rate for it in signals})
    notes = [
        f"{kind}, {in_time(duration)} at {' and '.join(f'{it:g}' for it in rates)} Hz, "
        f"{counted(len(kept), 'channel')} ({listed([it.name for it in signals])})"
    ]
    notes += [f"triggers left out: {listed(triggers)}"] * bool(triggers)
    notes += [f"{len(breaks) + 1:,} separate stretches, each a case"] * bool(breaks)
    ends = zip([(0.0, 0.0), *breaks], [*(it for it, _ in breaks), duration], strict=True)
    recordings = [
        Recording(
            number if breaks else None,
            whole.between(start, stop, onset).series(),
            in_channel([it.name for it in signals]),
        )
        for number, ((start, onset), stop) in enumerate(ends, 1)
    ]
    explain = partial(_explained, device.signals, kept, triggers)
    return Contents(notes, recordings, False, explain, annotations, are_segments=bool(breaks))


def _is_exactly(name: str, given: str) -> bool:
    return not set(given) & set("*?") and fnmatchcase(name.casefold(), given.casefold())


def _unmarked(
    device: Device, options: ReadOptions, signals: Sequence[Signal], start: int, stop: int
) -> Floats:
    values = device.load(signals, start, stop)
    return without_markers(values, (), options, in_channel(())) if options.na else values


def _explained(
    signals: Sequence[Signal], kept: list[int], triggers: list[str]
) -> list[tuple[str, str, str, str]]:
    def role(it: Signal) -> tuple[str, str]:
        if it.number in kept:
            return "channel", f"it is a signal, at {it.rate:g} Hz"
        return "left out", "it is a trigger" if it.name in triggers else "an option says so"

    return [(str(it.number + 1), it.name, *role(it)) for it in signals]
