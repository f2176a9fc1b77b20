"""What a measure means, as the sets `profile` and `scales` tell it."""

from typing import Literal, NamedTuple

Swap = Literal["equal", "negated", "neither"]
QUARTERS = {1: "first", 2: "second", 3: "third", 4: "last"}


class Meaning(NamedTuple):
    """A measure is a column's name without its channel or pair."""

    text: str
    """In plain words. "{scale}" stands for the time scale with its unit, such as "4 steps"."""
    scale: int | None
    """In steps."""
    view: str
    """The transform of the series that is measured."""
    family: str
    """The kind of measure. A model has a member for each kind."""
    swap: Swap | None = None
    """For a pair: what becomes of the value when its two channels change places."""
