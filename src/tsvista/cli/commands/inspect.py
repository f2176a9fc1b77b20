"""`tsvista inspect`: what a file is taken for, before anything is computed."""

from typing import TYPE_CHECKING

from tsvista.cli.messages import as_flags, print_table, shown
from tsvista.cli.reading import FileOptions, Files
from tsvista.io.sources import find_sources

if TYPE_CHECKING:
    from tsvista.io.cases import Case

_MOST_FILES = 10
_MOST_STEPS = 200_000
_WAYS = """To change this:
  --columns A,B or --exclude A,B      choose the channels
  --time A,B, --time none or --age A  name the time, or keep the rows as they stand
  --id A, --channel A, --label A      name what tells cases, channels and classes apart
  --lines 3:40, --header 2            say where the table lies"""


def command(files: Files, reading: FileOptions) -> None:
    """Show what each column was taken for and why, and the options that change it.

    Example: tsvista inspect export.csv
    """
    from tsvista.io.cases import cases_in, opened

    sources, options = find_sources(files), reading.for_reading()
    for source in sources[:_MOST_FILES]:
        with opened(source, options, "either") as contents:
            print(*map(shown, contents.notes), sep="\n  ", end="\n\n")
            if contents.explain is not None:
                roles = [(*it[:3], as_flags(it[3])) for it in contents.explain()]
                print_table([("", "column", "taken for", "because"), *roles])
            cases = list(cases_in(contents, source, options, clean=False, lazy=True))
            _print_channels(cases[0], len(cases))
    if len(sources) > _MOST_FILES:
        print(f"and {len(sources) - _MOST_FILES:,} more files\n")
    print(_WAYS)


def _print_channels(case: "Case", count: int) -> None:
    import numpy as np

    from tsvista.series.devices.device import StoredSeries
    from tsvista.series.times import holes_in

    series, parts = case.data, [case.data]
    which = f"{case.name!r}, the first of {count:,} cases," if count > 1 else "The series"
    first, last = series.labels_at(np.array([0, series.length - 1]))
    notes = [
        f"{which} has {series.length:,} steps"
        + f", from {first} to {last}" * (series.index is not None),
        holes_in(series),
    ]
    if isinstance(series, StoredSeries):
        parts = [it.at(slice(_MOST_STEPS)) for it in series.by_rate()]
        notes.append(f"below, the first {_MOST_STEPS:,}" * (series.length > _MOST_STEPS))
    print(shown("; ".join(filter(None, notes))))
    rows = [
        (
            name,
            unit,
            *(f"{it:.6g}" for it in (row[0], row[-1], np.fmin.reduce(row), np.fmax.reduce(row))),
        )
        for it in parts
        for name, unit, row in zip(
            it.channels, it.units or [""] * len(it.channels), it.levels, strict=True
        )
    ]
    print_table([("channel", "unit", "first", "last", "least", "greatest"), *rows])
