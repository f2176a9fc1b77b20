"""The options that override what is guessed about a table. This module loads no NumPy."""

from dataclasses import dataclass
from numbers import Number
from typing import Any, ClassVar, Literal, TypeAlias, get_args

from tsvista._runtime.checks import check_choice
from tsvista._runtime.choices import MISSING, Missing

Columns: TypeAlias = str | int | list[Any] | tuple[Any, ...] | None
Repeats: TypeAlias = Literal["error", "keep", "mean", "first", "last"]
DateOrder: TypeAlias = Literal["day", "month", "year"]

REPEATS: tuple[str, ...] = get_args(Repeats)
DATE_ORDERS: tuple[str, ...] = get_args(DateOrder)


@dataclass(frozen=True)
class TableOptions:
    """`tsvista.read` describes each of these. Those that take several values become tuples."""

    columns: Any = ()
    exclude: Any = ()
    time: Any = ()
    age: str | int | None = None
    id: Any = ()
    channel: str | int | None = None
    label: str | int | None = None
    subject: str | int | None = None
    repeats: Repeats = "error"
    decimal: Literal[".", ","] | None = None
    date_order: DateOrder | None = None
    na: Any = ()
    not_na: Any = ()
    missing: Missing | Literal["keep"] = "error"

    may_lack_columns: ClassVar[bool] = False
    """Whether a table need not have those of `exclude` and `subject`."""

    def __post_init__(self) -> None:
        for name in ("columns", "exclude", "time", "id", "na", "not_na"):
            object.__setattr__(self, name, _texts(getattr(self, name)))
        check_choice("repeats", self.repeats, REPEATS)
        check_choice("decimal", self.decimal, (None, ".", ","))
        check_choice("date_order", self.date_order, (None, *DATE_ORDERS))
        check_choice("missing", self.missing, (*MISSING, "keep"))
        if self.time and self.age is not None:
            raise ValueError("time= and age= both name the clock; pass one of them")

    @property
    def keeps_order(self) -> bool:
        return [name.lower() for name in self.time] == ["none"]

    @property
    def names_columns(self) -> bool:
        """Whether any option speaks of a column."""
        single = (self.age, self.channel, self.label, self.subject)
        return any((self.columns, self.exclude, self.time, self.id)) or single != (None,) * 4


def _texts(given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    return (str(given),) if isinstance(given, str | Number) else tuple(map(str, given))


GUESS = TableOptions()
