"""Finding where a table ends: above its totals and notes, or above another table."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, pairwise

from tsvista._runtime.wording import spelled
from tsvista.io.text.headers import Layout
from tsvista.io.text.rows import (
    DATE,
    NUMBER,
    TEXT,
    Row,
    is_comment,
    kind_of,
    kinds_in,
)

_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median|min|max|minimum"
    r"|maximum|count|std|stdev|mittelwert|moyenne|合計|合计|итого)\b.{0,20}",
    re.IGNORECASE,
)


def footer_size(upwards: Iterable[list[str]], layout: Layout) -> tuple[int, list[str]]:
    """How many rows from the bottom are blank, notes or totals, and a note on those not blank."""
    size, words = 0, []
    for cells, above in pairwise(chain(upwards, [["the first row"]])):
        if any(cells) and not is_comment(cells):
            word = next(filter(None, cells))
            if not _is_footer(cells, layout, not any(above), word in above):
                break
            words.append(word)
        size += 1
    return size, [f"{words[-1][:20]!r} and below left out"] if words else []


@contextmanager
def refusing_a_second_table(body: Callable[[], Iterable[Row]], layout: Layout) -> Iterator[None]:
    """If the table is refused, and words interrupt it, blame those: nothing else would mend it."""
    try:
        yield
    except ValueError:
        last, width = layout.first_line, len(layout.names)
        for line, cells in body():
            found, words = set(kinds_in(cells, layout.kinds)), list(filter(None, cells))
            if found & {NUMBER, DATE}:
                if len(cells) < width and layout.is_aligned:
                    break
                last = line
            elif (
                TEXT in found
                and line > last
                and _could_begin_a_table(words, line > last + 1, layout)
            ):
                raise ValueError(
                    f"line {line} ({words[0][:30]!r}) seems to begin another table; pass "
                    f"{spelled(lines=(layout.top, last))} for the first, or "
                    f"{spelled(lines=(line, None))} for the rest"
                ) from None
        raise


def _could_begin_a_table(words: list[str], is_set_apart: bool, layout: Layout) -> bool:
    """Whether a row of words is a title or names, and not failed readings such as `err,err`."""
    is_distinct = len(layout.names) > 1 and len(set(words)) == len(words)
    return is_distinct or is_set_apart or words == layout.names


def _is_footer(cells: list[str], layout: Layout, is_set_apart: bool, is_repeat: bool) -> bool:
    position, word = next((at, cell) for at, cell in enumerate(cells) if cell)
    if kind_of(word) != TEXT:
        return False
    found = kinds_in(cells, layout.kinds)
    if _TOTAL.fullmatch(word):
        lacks_date = DATE in layout.kinds.values() and DATE not in found
        is_total = (
            bool(re.search("total|sum|gesamt", word.lower()))
            and DATE not in found
            and not is_repeat
        )
        return position in layout.kinds or lacks_date or is_total
    if len(layout.names) == 1:
        return is_set_apart
    is_prose = len(cells) != len(layout.names) and TEXT in kinds_in(cells[:1], layout.kinds)
    if DATE in layout.kinds.values() and position in layout.kinds:  # "Exported,2024-01-31"
        is_prose |= is_set_apart and not any(map(str.isdigit, word))
    is_alone = sum(map(bool, cells)) == 1 and (position in layout.kinds or len(cells) == 1)
    return is_alone or (is_prose and (is_set_apart or NUMBER not in found))
