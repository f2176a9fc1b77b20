"""The options of reading. Each overrides a decision that is otherwise made from the file."""

from dataclasses import dataclass
from numbers import Number
from typing import Any, Literal

from tsvista._runtime.checks import check_choice, check_count
from tsvista._runtime.choices import MISSING, TRANSFORMS, Missing, Transform

ROWS = ("time", "channels", "cases")
DATE_ORDERS = ("day", "month", "year")

_LISTS = ("columns", "exclude", "time", "id", "na", "not_na")
_SEPARATORS = "\t !$%&'()*+,/:;<=>?@[\\]^_`{|}~"


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. The command's `--date-order day` is `date_order="day"` here.

    A column is given by its name, or by its number counted from 1. Options that take several
    values also take a single one.
    """

    columns: tuple[str, ...] = ()
    """The channels, in this order. By default, every column of numbers that is not time."""
    exclude: tuple[str, ...] = ()
    """Columns to leave out."""
    time: tuple[str, ...] = ()
    """The columns that hold time, or "none" to keep the rows in the file's order."""
    id: tuple[str, ...] = ()
    """The columns that say which case a row belongs to."""
    channel: str | None = None
    """The column that says which channel a row belongs to."""
    label: str | None = None
    """The column that holds each case's class."""
    sheet: str | None = None
    """The sheet of a workbook, or the array of an .npz file."""
    header: int | None = None
    """The line that holds the columns' names, counted from 1; 0 if there is none."""
    rows: Literal["time", "channels", "cases"] | None = None
    """What one row of a table or of a 2-D array is."""
    separator: str | None = None
    """The character between columns, or "tab" or "space"."""
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    date_order: Literal["day", "month", "year"] | None = None
    """What comes first in a date such as 01/02/03."""
    na: tuple[str, ...] = ()
    """More numbers or words that mark a gap."""
    not_na: tuple[str, ...] = ()
    """Numbers that look like gap markers but are data."""
    missing: Missing | Literal["keep"] = "error"
    """What to do with gaps. "keep" leaves them as NaN."""
    transform: Transform = None
    step_labels: bool = False
    """Let a label change within a case. The case's label is then an array, one for each step."""

    def __post_init__(self) -> None:
        for name in _LISTS:
            object.__setattr__(self, name, _texts(getattr(self, name)))
        for name in ("channel", "label", "sheet"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, str(getattr(self, name)))
        if self.header is not None:
            check_count("header", self.header, 0)
        if self.separator not in (None, "tab", "\\t", "space", *_SEPARATORS):
            raise ValueError(
                f"separator must be 'tab', 'space' or a punctuation mark, not {self.separator!r}"
            )
        check_choice("rows", self.rows, (None, *ROWS))
        check_choice("decimal", self.decimal, (None, ".", ","))
        check_choice("date_order", self.date_order, (None, *DATE_ORDERS))
        check_choice("missing", self.missing, (*MISSING, "keep"))
        check_choice("transform", self.transform, (None, *TRANSFORMS))
        if self.missing == "keep" and self.transform is not None:
            raise ValueError("a transform needs the gaps gone: use missing 'drop' or 'interpolate'")


def _texts(given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    return (str(given),) if isinstance(given, str | Number) else tuple(map(str, given))
