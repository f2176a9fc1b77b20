"""`tsvista inspect`: what a file is taken for, before anything is computed."""

from typing import TYPE_CHECKING

from tsvista.cli.messages import as_flags, shown
from tsvista.cli.reading import FileOptions, Files
from tsvista.io.sources import find_sources

if TYPE_CHECKING:
    from tsvista.io.cases import Case

_MOST_FILES = 10
_WAYS = """To change this:
  --columns A,B or --exclude A,B      choose the channels
  --time A,B, --time none or --age A  name the time, or keep the rows as they stand
  --id A, --channel A, --label A      name what tells cases, channels and classes apart
  --lines 3:40, --header 2            say where the table lies"""


def command(files: Files, reading: FileOptions) -> None:
    """Show what each column was taken for and why, and the options that change it."""
    from tsvista.io.cases import cases_in, opened

    sources, options = find_sources(files), reading.for_reading()
    for source in sources[:_MOST_FILES]:
        with opened(source, options, "either") as contents:
            print(*map(shown, contents.notes), sep="\n  ", end="\n\n")
            if contents.explain is not None:
                _print_table([("", "column", "taken for", "because"), *contents.explain()])
            cases = list(cases_in(contents, source, options, clean=True))
            _print_channels(cases[0], len(cases))
    if len(sources) > _MOST_FILES:
        print(f"and {len(sources) - _MOST_FILES:,} more files\n")
    print(_WAYS)


def _print_channels(case: "Case", count: int) -> None:
    from tsvista.series.times import holes_in

    series = case.data
    span = "" if series.index is None else f", from {series.index[0]} to {series.index[-1]}"
    which = f"{case.name!r}, the first of {count:,} cases," if count > 1 else "The series"
    print(
        shown(
            "; ".join(
                filter(None, [f"{which} has {series.length:,} steps{span}", holes_in(series)])
            )
        )
    )
    units = series.units or [""] * len(series.channels)
    rows = [
        (name, unit, *(f"{it:.6g}" for it in (row[0], row[-1], row.min(), row.max())))
        for name, unit, row in zip(series.channels, units, series.levels, strict=True)
    ]
    _print_table([("channel", "unit", "first", "last", "least", "greatest"), *rows])


def _print_table(rows: list[tuple[str, ...]]) -> None:
    cells = [[shown(as_flags(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  " + "  ".join(it.ljust(n) for it, n in zip(row, widths, strict=True)).rstrip())
    print()
