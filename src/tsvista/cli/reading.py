"""The options that every command reads its files with."""

import dataclasses
import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tsvista._runtime.choices import MISSING, TRANSFORMS
from tsvista.cli.messages import say
from tsvista.cli.option_groups import option
from tsvista.io.options import ROWS, ReadOptions
from tsvista.io.sources import Source
from tsvista.series.options import DATE_ORDERS, REPEATS

if TYPE_CHECKING:
    from tsvista.io.cases import Case

Missing = StrEnum("Missing", MISSING)  # type: ignore[misc]
Transform = StrEnum("Transform", TRANSFORMS)  # type: ignore[misc]
RowKind = StrEnum("RowKind", ROWS)  # type: ignore[misc]
DateOrder = StrEnum("DateOrder", DATE_ORDERS)  # type: ignore[misc]
Repeats = StrEnum("Repeats", REPEATS)  # type: ignore[misc]
_REFUSE, _NO_REPEATS = Missing("error"), Repeats("error")

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Files or folders; - is standard input."),
]


def _option(panel: str, help_text: str, metavar: str | None = None) -> Any:
    return option(panel, help_text, metavar=metavar, show_default=False)


_COLUMNS, _GAPS, _FORM = "Which columns", "Gaps and changes", "Form of the file"
_RECORDINGS = "Recordings"
OWN_ANNOTATIONS = "auto"


@dataclasses.dataclass(frozen=True)
class FileOptions:
    """Give a command a parameter of this type, and it takes all of these options."""

    columns: Annotated[
        list[str] | None,
        _option(_COLUMNS, "The channels, by name, number from 1 or pattern such as 'EEG*'.", "A,B"),
    ] = None
    exclude: Annotated[list[str] | None, _option(_COLUMNS, "Columns to leave out.", "A,B")] = None
    time: Annotated[
        list[str] | None, _option(_COLUMNS, "The time column(s); 'none' keeps row order.", "A,B")
    ] = None
    age: Annotated[
        str | None, _option(_COLUMNS, "A time column that counts backwards.", "NAME")
    ] = None
    repeats: Annotated[
        Repeats, _option(_COLUMNS, "For rows that share a time; by default, an error.")
    ] = _NO_REPEATS
    id: Annotated[
        list[str] | None, _option(_COLUMNS, "The column(s) naming each row's case.", "A,B")
    ] = None
    channel: Annotated[
        str | None, _option(_COLUMNS, "The column naming each row's channel.", "NAME")
    ] = None
    label: Annotated[str | None, _option(_COLUMNS, "The column of classes.", "NAME")] = None
    subject: Annotated[
        str | None, _option(_COLUMNS, "The column that says whom each row is of.", "NAME")
    ] = None
    rate: Annotated[
        float | None, _option(_RECORDINGS, "Samples in a second, if the file does not say.", "HZ")
    ] = None
    resample: Annotated[
        float | None, _option(_RECORDINGS, "Filter, and bring all channels to this rate.", "HZ")
    ] = None
    annotations: Annotated[
        str | None,
        _option(
            _RECORDINGS,
            "Label windows by annotations: alone, the recording's own or those beside it; or a "
            "hypnogram or table of start, end and label.",
            "[FILE]",
        ),
    ] = None
    missing: Annotated[
        Missing, _option(_GAPS, "What to do with gaps; by default, refuse them.")
    ] = _REFUSE
    na: Annotated[
        list[str] | None, _option(_GAPS, "A number or word that marks a gap; repeatable.", "TEXT")
    ] = None
    not_na: Annotated[
        list[str] | None, _option(_GAPS, "A number such as -999 that is data.", "NUMBER")
    ] = None
    transform: Annotated[
        Transform | None, _option(_GAPS, "Use differences or log returns of the values.")
    ] = None
    sheet: Annotated[
        str | None, _option(_FORM, "The sheet of a workbook, or one array of several.", "NAME")
    ] = None
    header: Annotated[
        int | None, _option(_FORM, "The line that holds the names; 0 for none.", "LINE")
    ] = None
    lines: Annotated[
        str | None,
        _option(_FORM, "The lines that the table lies on, such as 3: or 3:40.", "FIRST:LAST"),
    ] = None
    rows: Annotated[RowKind | None, _option(_FORM, "What a row of the table or array is.")] = None
    separator: Annotated[
        str | None, _option(_FORM, "Between columns: a character, 'tab' or 'space'.", "CHAR")
    ] = None
    decimal: Annotated[str | None, _option(_FORM, "The decimal mark: . or ,", "CHAR")] = None
    encoding: Annotated[str | None, _option(_FORM, "Such as cp1252.", "NAME")] = None
    date_order: Annotated[DateOrder | None, _option(_FORM, "What leads in 01/02/03.")] = None

    def for_reading(self) -> ReadOptions:
        """The same options as the library takes them."""
        given = dataclasses.asdict(self).items()
        plain: dict[str, Any] = {k: v.value if isinstance(v, StrEnum) else v for k, v in given}
        plain["lines"] = self.lines and _first_and_last(self.lines)
        is_own = self.annotations in (OWN_ANNOTATIONS, "True", "true")
        plain["annotations"] = is_own or self.annotations or False
        return ReadOptions(**plain)


def with_bare_flags_filled(arguments: list[str]) -> list[str]:
    """`--annotations` may stand without a value, which Typer cannot declare."""
    return [
        f"{it}={OWN_ANNOTATIONS}" if it == "--annotations" and following.startswith("-") else it
        for it, following in zip(arguments, [*arguments[1:], "-"], strict=False)
    ]


def _first_and_last(lines: str) -> tuple[int | None, int | None]:
    if not (match := re.fullmatch(r"(\d*)[:-](\d*)", lines)):
        raise ValueError(f"--lines takes the first and the last, such as 3: or 3:40; not {lines!r}")
    return int(match[1]) if match[1] else None, int(match[2]) if match[2] else None


def load(sources: list[Source], options: FileOptions, *, clean: bool = True) -> "list[Case]":
    """Read every case, and say what was read.

    Gaps are dealt with and the transform is applied, unless `clean` is false: then gaps that
    `--missing` allows stay NaN, and both steps are left to the caller.
    """
    from tsvista.io.reading import read_all, summary_of

    cases = read_all(sources, options.for_reading(), clean=clean)
    say(summary_of(cases))
    return cases
