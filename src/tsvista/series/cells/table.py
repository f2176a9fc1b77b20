"""Columns of cells that have not yet been given a meaning."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, TypeVar

import pyarrow as pa

from tsvista._runtime.arrays import Ints
from tsvista._runtime.wording import listed
from tsvista.series.options import TableOptions

Options = TypeVar("Options", bound=TableOptions)


@dataclass
class Table:
    """Columns as Arrow arrays, of text or typed, in which empty cells are null."""

    names: list[str]
    """Empty for a column that has no name."""
    columns: list[Any]
    place_in_file: Callable[[int], str]
    """Such as "line 22", for a row counted with the empty rows."""
    notes: list[str] = field(default_factory=list)
    """What was decided on the way."""
    separator: str | None = None
    filled: Ints | None = None
    """If rows of empty cells were taken out: which of the rows, those included, are left."""
    units: dict[int, str] = field(default_factory=dict)
    index: tuple[int, ...] = ()
    """The columns that label the rows, and so are no channels."""
    settled: frozenset[int] = frozenset()
    """The columns that are known to be channels."""
    first_number: int = 1
    """What users call the first column, if it has no name."""

    @property
    def length(self) -> int:
        return len(self.columns[0])

    def place(self, row: int) -> str:
        """Where a row is in the file."""
        return self.place_in_file(row if self.filled is None else int(self.filled[row]))

    def key(self, position: int) -> str | int:
        """What an option can call a column."""
        name = self.names[position]
        is_plain = name and "," not in name and self.names.count(name) == 1
        return name if is_plain else position + self.first_number

    def title(self, position: int) -> str:
        """A column's name for a message."""
        return repr(self.names[position] or self.key(position))

    def cell(self, position: int, row: int) -> str:
        """A cell as it is written."""
        value = self.columns[position][row]
        return str(value).strip()[:60] if value.is_valid else ""

    def find(self, wanted: Iterable[str], option: str) -> list[int]:
        """The positions of columns given by name, number or pattern, perhaps between commas."""
        found: list[int] = []
        for given in wanted:
            for part in [given] if given in self.names else map(str.strip, given.split(",")):
                found += self._positions(part, option)
        return list(dict.fromkeys(found))

    def find_one(self, wanted: str | int | None, option: str) -> int | None:
        """The position of the column that an option names, if it is given."""
        found = self.find([] if wanted is None else [str(wanted)], option)
        if len(found) > 1:
            raise ValueError(f"{option}= takes one column, not {wanted!r}")
        return found[0] if found else None

    def narrowed(self, options: Options) -> Options:
        """Without the columns that this table lacks, and may."""

        def has(name: Any) -> bool:
            with suppress(ValueError):
                return name is not None and bool(self._positions(str(name), ""))
            return False

        if not options.may_lack_columns:
            return options
        subject = options.subject if has(options.subject) else None
        return replace(options, exclude=[*filter(has, options.exclude)], subject=subject)

    def _positions(self, name: str, option: str) -> list[int]:
        for spell in (str, str.casefold):
            matches = [at for at, it in enumerate(self.names) if it and spell(it) == spell(name)]
            if len(matches) > 1:
                raise ValueError(f"several columns are named {name!r}; give {option}= a number")
            if matches:
                return matches
        number = name.removeprefix("ch")
        if number.isdecimal():
            position = int(number) - self.first_number * (number == name)
            if 0 <= position < len(self.names) and (number == name or not self.names[position]):
                return [position]
        pattern = name.casefold()
        matches = [at for at, it in enumerate(self.names) if fnmatchcase(it.casefold(), pattern)]
        if not matches:
            titles = listed(list(map(self.key, range(min(len(self.names), 21)))), 20)
            raise ValueError(f"{option}={name!r} is not a column; there are {titles}")
        return matches


def plain_column(column: Any) -> Any:
    """A typed column as numbers, truth values, times or text. Anything else is left empty."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if getattr(kind, "extension_name", "") == "pandas.period":
        return pa.array(pa.table([column], [""]).to_pandas()[""].dt.to_timestamp())
    if str(kind) in ("string", "large_string", "string_view") or pa.types.is_decimal(kind):
        return column.cast(pa.large_string())
    return column if pa.types.is_primitive(kind) else pa.nulls(len(column), pa.string())


def chosen_channels(names: list[str], options: TableOptions) -> list[int]:
    """The positions that `columns` and `exclude` leave, in a file that is no table."""
    channels = Table(names, [], str)
    options = channels.narrowed(options)
    for option in ("id", "subject", "channel", "age"):
        if getattr(options, option):
            raise ValueError(f"it is no table, so it has no column for {option}=")
    if not (options.columns or options.exclude):
        return list(range(len(names)))
    chosen = channels.find(options.columns, "columns") or range(len(names))
    excluded = channels.find(options.exclude, "exclude")
    if not (kept := [at for at in chosen if at not in excluded]):
        raise ValueError("exclude= leaves no channel")
    return kept
