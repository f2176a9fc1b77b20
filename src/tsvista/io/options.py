"""The options of reading. Each overrides a decision that is otherwise made from the file."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from tsvista._runtime.checks import check_choice, check_count, check_rate
from tsvista._runtime.choices import TRANSFORMS, Transform
from tsvista._runtime.signatures import unknown_option
from tsvista.series.options import TableOptions

RowKind: TypeAlias = Literal["time", "channels", "cases"]
Lines: TypeAlias = tuple[int | None, int | None]

ROWS: tuple[str, ...] = get_args(RowKind)
_SEPARATORS = "\t !$%&'()*+,/:;<=>?@[\\]^_`{|}~"


@dataclass(frozen=True)
class ReadOptions(TableOptions):
    """The options of a table, and those of the file that holds it. See `tsvista.read`."""

    sheet: str | int | None = None
    header: int | None = None
    lines: Lines | None = None
    rows: RowKind | None = None
    separator: str | None = None
    encoding: str | None = None
    transform: Transform = None
    rate: float | None = None
    resample: float | None = None
    annotations: bool | str = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.header is not None:
            check_count("header", self.header, 0)
        if self.lines is not None:
            object.__setattr__(self, "lines", _checked_lines(self.lines))
        if self.separator not in (None, "tab", "\\t", "space", *_SEPARATORS):
            raise ValueError(
                f"separator must be 'tab', 'space' or a punctuation mark, not {self.separator!r}"
            )
        check_rate(self.rate)
        check_rate(self.resample, "resample")
        if not isinstance(self.annotations, bool):
            object.__setattr__(
                self, "annotations", str(Path(self.annotations).expanduser().absolute())
            )
        check_choice("rows", self.rows, (None, *ROWS))
        check_choice("transform", self.transform, (None, *TRANSFORMS))
        if self.missing == "keep" and self.transform is not None:
            raise ValueError("a transform needs the gaps gone: use missing 'drop' or 'interpolate'")


@dataclass(frozen=True)
class ModelsOptions(ReadOptions):
    """Those that a model was trained with. A new file may lack its labels, or tell its own rate."""

    may_lack_columns = True
    assumed_rate: float | None = None


def read_options(given: Mapping[str, Any] | None, **more: Any) -> ReadOptions:
    """From a user's dict, and from those of `more` that are not at their defaults."""
    known = [field.name for field in fields(ReadOptions)]
    for name in (it for it in given or () if it not in known):
        raise unknown_option(name, known, "read=")
    chosen = {name: it for name, it in more.items() if it != getattr(ReadOptions, name)}
    return ReadOptions(**dict(given or {}) | chosen)


def _checked_lines(lines: object) -> Lines:
    if not isinstance(lines, tuple | list) or len(lines) != 2:
        raise ValueError(
            f"lines= takes the first and the last, as in lines=(3, None); not {lines!r}"
        )
    first = 1 if lines[0] is None else check_count("the first line", lines[0])
    return first, None if lines[1] is None else check_count("the last line", lines[1], first)
