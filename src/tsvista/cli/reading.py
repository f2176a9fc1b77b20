"""The options that every command reads its files with."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tsvista._runtime.choices import MISSING, TRANSFORMS
from tsvista.cli.messages import say
from tsvista.cli.option_groups import option
from tsvista.io.options import DATE_ORDERS, ROWS, ReadOptions
from tsvista.io.sources import Source

if TYPE_CHECKING:
    from tsvista.io.reading import Case

Missing = StrEnum("Missing", MISSING)  # type: ignore[misc]
Transform = StrEnum("Transform", TRANSFORMS)  # type: ignore[misc]
RowKind = StrEnum("RowKind", ROWS)  # type: ignore[misc]
DateOrder = StrEnum("DateOrder", DATE_ORDERS)  # type: ignore[misc]
_REFUSE = Missing("error")

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Files or folders; - is standard input."),
]


def _option(panel: str, help_text: str, metavar: str | None = None) -> Any:
    return option(panel, help_text, metavar=metavar, show_default=False)


_COLUMNS, _GAPS, _FORM = "Which columns", "Gaps and changes", "Form of the file"


@dataclasses.dataclass(frozen=True)
class FileOptions:
    """Give a command a parameter of this type, and it takes all of these options."""

    columns: Annotated[
        list[str] | None, _option(_COLUMNS, "The channels, by name or by number from 1.", "A,B")
    ] = None
    exclude: Annotated[list[str] | None, _option(_COLUMNS, "Columns to leave out.", "A,B")] = None
    time: Annotated[
        list[str] | None, _option(_COLUMNS, "The time column(s); 'none' keeps row order.", "A,B")
    ] = None
    id: Annotated[
        list[str] | None, _option(_COLUMNS, "The column(s) naming each row's case.", "A,B")
    ] = None
    channel: Annotated[
        str | None, _option(_COLUMNS, "The column naming each row's channel.", "NAME")
    ] = None
    label: Annotated[str | None, _option(_COLUMNS, "The column of classes.", "NAME")] = None
    missing: Annotated[Missing, _option(_GAPS, "What to do with gaps.")] = _REFUSE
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
        str | None, _option(_FORM, "The sheet of a workbook, or array of an .npz.", "NAME")
    ] = None
    header: Annotated[
        int | None, _option(_FORM, "The line that holds the names; 0 for none.", "LINE")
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
        return ReadOptions(**plain)


def load(sources: list[Source], options: FileOptions, *, clean: bool = True) -> "list[Case]":
    """Read every case, and say what was read.

    Gaps are dealt with and the transform is applied, unless `clean` is false: then gaps that
    `--missing` allows stay NaN, and both steps are left to the caller.
    """
    from tsvista.io.reading import read_all, summary_of

    cases = read_all(sources, options.for_reading(), clean=clean)
    say(summary_of(cases))
    return cases
