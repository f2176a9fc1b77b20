"""What a format's reader hands on: a table still to be interpreted, or finished recordings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tsvista._runtime.arrays import Ints
from tsvista._runtime.wording import listed
from tsvista.series.series import Series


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

    @property
    def length(self) -> int:
        return len(self.columns[0])

    def place(self, row: int) -> str:
        """Where a row is in the file."""
        return self.place_in_file(row if self.filled is None else int(self.filled[row]))

    def title(self, position: int) -> str:
        """A column's name for a message."""
        return repr(self.names[position]) if self.names[position] else str(position + 1)

    def cell(self, position: int, row: int) -> str:
        """A cell as it is written."""
        value = self.columns[position][row]
        return str(value).strip()[:60] if value.is_valid else ""

    def find(self, wanted: Iterable[str], option: str) -> list[int]:
        """The positions of columns given by name or number, singly or with commas between."""
        found: list[int] = []
        for given in wanted:
            parts = [given] if given in self.names else given.split(",")
            found += [self._position(part.strip(), option) for part in parts]
        return list(dict.fromkeys(found))

    def _position(self, name: str, option: str) -> int:
        for spell in (str, str.casefold):
            matches = [at for at, it in enumerate(self.names) if it and spell(it) == spell(name)]
            if len(matches) > 1:
                raise ValueError(f"several columns are named {name!r}; give {option} a number")
            if matches:
                return matches[0]
        number = name.removeprefix("ch")
        if number.isdecimal():
            position = int(number) - (number == name)
            if 0 <= position < len(self.names) and (number == name or not self.names[position]):
                return position
        titles = [it or at + 1 for at, it in enumerate(self.names)]
        raise ValueError(f"{option} {name!r} is not a column; there are {listed(titles, 20)}")


class Recording(NamedTuple):
    """One series, with its gaps still in it."""

    key: str | None
    """What tells it from the file's other recordings."""
    label: Any
    series: Series
    place: Callable[[int, int], str]
    """Where the value of a channel at a step is in the file."""


class Contents(NamedTuple):
    """A file's recordings, and the parts of the line that describes them."""

    notes: list[str]
    recordings: Iterable[Recording]
    keys_are_names: bool = False
    """Whether the keys are the user's own names for the cases, not their positions."""
