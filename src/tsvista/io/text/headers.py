"""Finding where a table starts, below any titles, names and units.

Typical rows from the middle of the file show which columns hold values (numbers or dates). The
table starts at the first row that looks like them. Doubtful rows count as data, so that a bad
cell is reported and not skipped.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, groupby, islice, pairwise, takewhile
from typing import Any, NamedTuple

from tsvista._runtime.wording import spelled
from tsvista.io import limits
from tsvista.io.options import ReadOptions
from tsvista.io.text.rows import (
    DATE,
    DIGIT,
    GAP,
    NUMBER,
    TEXT,
    Row,
    is_comment,
    kind_of,
    kinds_in,
    value_kinds,
)
from tsvista.series.tables.names import is_named, may_be_time_name
from tsvista.series.values.numbers import reads_as_number

_RULE = re.compile(r"[-=_:+*|~` ]*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.{1,2}|.*[°%/^²].*|deg.*|k?(Pa|Wh|Hz)|[hkM]Pa|ppm|sec|units?|\d+[a-z]"
)
_PROSE = re.compile(r"(?i).*(\w\w[.:!]( |$)|\b(the|of|and|from|by|with|for|is|are|was)\b).*")
_VALUES = ({NUMBER}, {NUMBER, DATE})
_UNIX_TIME = 10**9
_FEWEST_ROWS_OF_A_TABLE = 5
_LONE_NUMBER = re.compile(r"(?<![\w^/.-])\d(?![/^])")


class Layout(NamedTuple):
    names: list[str]
    first_line: int
    kinds: dict[int, str]
    """NUMBER or DATE, for each column of values."""
    notes: list[str]
    units: dict[int, str]
    top: int
    """The first line that was looked at."""
    is_aligned: bool = False


def find_layout(rows: Iterable[Row], typical: list[list[str]], options: ReadOptions) -> Layout:
    """Find the names and the first line of data."""
    width = Counter(map(len, typical)).most_common(1)[0][0] if typical else 0
    limits.check_size(width, limits.MAX_COLUMNS, "columns")
    typical = [cells for cells in typical if len(cells) == width]
    kinds, rows, header = value_kinds(typical), iter(rows), options.header
    top = options.lines[0] or 1 if options.lines else 1
    named = next((row for row in rows if row.line >= header), None) if header else None
    if named is not None and not any(named.cells):
        raise ValueError(f"header={header} points at a blank line")
    above, first = _up_to_data(rows, kinds, typical)
    if first is None:
        raise ValueError("it has no rows of numbers")
    if header == 0:
        gappy = takewhile(lambda row: TEXT not in kinds_in(row.cells, kinds), reversed(above))
        start = min((row.line for row in gappy if _is_data_like(row, kinds)), default=first.line)
        return Layout(
            [""] * width, start, kinds, [f"data from line {start}"] * (start > 1), {}, top
        )

    if named is None and _is_numbered_header(first, above, typical, kinds):
        named, (above, first) = first, _up_to_data(rows, kinds, typical)
        if first is None:
            raise ValueError("it has no rows below its names")
    heads, start = _split_heads(above, first, kinds, named)
    if header is None:
        _refuse_table_above([row for row in above if row.line < start], top)
    if not heads or (named is None and _is_title(heads[-1], start, width)):
        if options.lines is None:
            _refuse_details(
                list(islice(chain([it for it in above if it.line >= start], [first], rows), 2)),
                typical,
            )
        skipped = [f"no names, data from line {start}"] if start > 1 else []
        return Layout([""] * width, start, kinds, skipped, {}, top)
    best = named or max(heads, key=lambda row: _merit(row, kinds))
    names = _names(best, heads)
    names += [""] * (width - len(names)) * bool(header and options.columns)
    names = _aligned(names, first.cells, typical, best.line)
    limits.check_size(len(names), limits.MAX_COLUMNS, "columns")
    notes = [f"names on line {best.line}, data from line {start}"] if start > 2 else []
    below = [row.cells for row in heads if row.line > best.line and _are_units(row.cells)]
    units = {at: unit.strip("()[]") for at, unit in enumerate(below[0] if below else ())}
    return Layout(names, start, kinds, notes, units, top)


def _up_to_data(
    rows: Iterator[Row], kinds: dict[int, str], typical: list[list[str]]
) -> tuple[list[Row], Row | None]:
    """The rows above the first that is plainly data, and that row."""
    above: list[Row] = []
    nearly: Row | None = None
    width, is_indented = max(map(len, typical), default=0), not any(it[0] for it in typical)
    for row in rows:
        found = kinds_in(row.cells, kinds)
        values = found.count(NUMBER) + found.count(DATE)
        fits = all(it in (kind, GAP) for it, kind in zip(found, kinds.values(), strict=True))
        fits = fits and not any(map(DIGIT.search, row.cells[width:]))
        is_titled = is_indented and values and kind_of(row.cells[0]) == TEXT
        if 2 * values > len(kinds) and fits and not is_comment(row.cells) and not is_titled:
            return above, row
        if nearly is None and values and not is_comment(row.cells):
            nearly = row
        above.append(row)
        if len(above) > limits.MAX_TITLE_LINES:
            break
    return [row for row in above if nearly and row.line < nearly.line], nearly


def _refuse_table_above(skipped: list[Row], top: int) -> None:
    """Many rows of values are no title, though they are unlike those of the table below."""
    for is_values, run in groupby(
        skipped, lambda row: {*map(kind_of, row.cells)} - {GAP} in _VALUES
    ):
        if is_values and len(rows := list(run)) >= _FEWEST_ROWS_OF_A_TABLE:
            raise ValueError(
                f"it seems to hold two tables; pass {spelled(lines=(top, rows[-1].line))} for the "
                f"first, or {spelled(lines=(rows[-1].line + 1, None))} for the rest"
            )


def _refuse_details(firsts: list[Row], typical: list[list[str]]) -> None:
    """Refuse a first value that is rather the time of the start, or the rate of the samples."""
    cells = [row.cells[0] if row.cells else "" for row in firsts] + [it[0] for it in typical]
    if len(cells) < 6 or not all(map(reads_as_number, cells)):
        return
    first, second, *usual = (abs(float(cell)) for cell in cells)
    is_rate = first.is_integer() and not any(it.is_integer() for it in usual)
    if first > 100 * max(usual) and (first > _UNIX_TIME or is_rate):
        has_rate = second.is_integer() and second > 0 and len(set(firsts[1].cells)) == 1
        ways = [spelled(lines=(row.line + 1, None)) for row in firsts[: 1 + has_rate][::-1]]
        raise ValueError(
            f"{cells[0]} on line {firsts[0].line} is rather a start time or a rate than a value; "
            f"pass {ways[0]}"
            + f" if {cells[1]} is one too, or else {ways[-1]}" * has_rate
            + ", or header=0 if all are values"
        )


def _is_numbered_header(
    first: Row, above: list[Row], typical: list[list[str]], kinds: dict[int, str]
) -> bool:
    """Whether a row that looks like data numbers the columns, as `0,1,2` from pandas does."""
    if any(_is_head(row, kinds) for row in above):
        return False
    cells, others = first.cells, [cells for cells in typical if cells != first.cells]
    names = [cell for at, cell in enumerate(cells) if at in kinds and cell]
    if not others or not _are_whole(names):
        return False
    if not cells[0] and all(it[0] for it in others):
        return True
    values = [[cell for at, cell in enumerate(it) if at in kinds] for it in others]
    if len(names) > 2 and _are_years(names) and not any(map(_are_years, values)):
        return True
    is_count = _is_count(names) and not any(map(_is_count, values[: 2 * (len(names) > 1)]))
    has_decimals = all(re.search("[.,]", cell) for row in values for cell in row)
    if is_count and (len(names) > 2 or (names == ["0", "1"] and has_decimals)):
        return names[0] == "0" or has_decimals
    stands_out = names == ["0"] or (len(names) > 1 and len(others) > 5)
    if has_decimals and stands_out and len(set(names)) == len(names):
        raise ValueError(
            f"line {first.line} has only whole numbers, which could be names or values; "
            f"pass header={first.line} for names or header=0 for values"
        )
    return False


def _are_whole(cells: list[str]) -> bool:
    return all(cell.isdecimal() and len(cell) < 10 for cell in cells)


def _are_years(cells: list[str]) -> bool:
    is_sorted = cells in (sorted(set(cells)), sorted(set(cells), reverse=True))
    return is_sorted and all(re.fullmatch(r"(18|19|20)\d\d", cell) for cell in cells)


def _is_count(cells: list[str]) -> bool:
    return _are_whole(cells) and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def _is_data_like(row: Row, kinds: dict[int, str]) -> bool:
    """Whether a row could be data with gaps or bad cells."""
    if is_comment(row.cells):
        return False
    found = kinds_in(row.cells, kinds)
    if found.count(DATE) > 1 and DATE not in kinds.values():
        return False  # dates as the names of columns
    if not {TEXT, NUMBER} & {*found} or DATE in found:
        return DATE in found or not _RULE.fullmatch("".join(row.cells))
    cells = [row.cells[at] for at in kinds if at < len(row.cells)]
    return any(kind_of(cell) == NUMBER and not cell[-1].isalpha() for cell in cells)


def _is_head(row: Row, kinds: dict[int, str]) -> bool:
    """Whether a row has a name or a unit for most columns of values, and no value."""
    if _is_data_like(row, kinds) or _RULE.fullmatch("".join(row.cells)):
        return False
    needed = len(kinds) - (0 in kinds and len(kinds) > 1 + bool(row.cells[0]))
    return 2 * sum(map(bool, row.cells[: max(kinds) + 1])) > needed


def _split_heads(
    above: list[Row], first: Row, kinds: dict[int, str], named: Row | None
) -> tuple[list[Row], int]:
    """The rows of names and units, and the line on which the data starts."""
    rest, start = list(above), first.line
    doubtful: list[Row] = []
    while rest and (not any(rest[-1].cells) or _is_data_like(rest[-1], kinds)):
        doubtful.append(rest.pop())
    heads = _last_heads(rest, kinds, len(first.cells))
    if named is None and not heads:
        while doubtful and not _is_data_like(doubtful[-1], kinds):
            doubtful.pop()
        texts = [row for row in doubtful if row.cells and kind_of(row.cells[0]) == TEXT]
        named = next((row for row in texts if _names_with_numbers(row, first, kinds)), None)
        # With no names above them, short rows with words in them are details of the export.
        short = (row for row in doubtful if sum(map(bool, row.cells)) < len(kinds))
        titles = [row for row in short if TEXT in map(kind_of, row.cells)]
        top = max((row.line for row in [*titles, *filter(None, [named])]), default=0)
        doubtful = [row for row in doubtful if row.line > top]
    heads = [named] if named else heads
    start = min((row.line for row in doubtful if row.cells), default=start)
    if len(heads) > 1 and _is_bad_first_row(heads, kinds):
        start = heads.pop().line
    return heads, start


def _last_heads(rows: list[Row], kinds: dict[int, str], width: int) -> list[Row]:
    """The block of rows of names and units that ends these rows."""
    block: list[Row] = []
    for row in dropwhile(lambda row: is_comment(row.cells) or not any(row.cells), reversed(rows)):
        if is_comment(row.cells) or not any(row.cells) or _is_data_like(row, kinds):
            break
        if not _RULE.fullmatch("".join(row.cells)):
            block.append(row)
    if any(_is_head(row, kinds) for row in block):
        return block[::-1]
    comments = takewhile(lambda row: is_comment(row.cells), reversed(rows[-2:]))
    bare = (Row(line, [cells[0].lstrip("#% "), *cells[1:]]) for line, cells in comments)
    fitting = takewhile(lambda row: len(row.cells) == width and _is_head(row, kinds), bare)
    return list(takewhile(lambda row: not _PROSE.fullmatch(" ".join(row.cells)), fitting))[::-1]


def _names_with_numbers(row: Row, first: Row, kinds: dict[int, str]) -> bool:
    """Whether a row is names of which some are numbers, as `time,400,410.5` or `x,y,2020` is."""
    if len(row.cells) < max(kinds) + 1 or DATE in kinds_in(row.cells, kinds):
        return False
    numbers = [cell for cell in row.cells if kind_of(cell) == NUMBER]
    is_whole = all(cell.isdigit() for cell in numbers) and not first.cells[-1].isdigit()
    return may_be_time_name(row.cells[0]) or kinds.get(0) == DATE or is_whole


def _is_title(row: Row, start: int, width: int) -> bool:
    """Whether what could be names stands apart from the data, and does not fit its columns."""
    is_apart = row.line < start - 1 and not may_be_time_name(row.cells[0])
    return is_apart and width not in (len(row.cells), sum(map(bool, row.cells)))


def _is_bad_first_row(heads: list[Row], kinds: dict[int, str]) -> bool:
    """Whether the last row of a header is rather a row of data with no good cell."""
    cells = [cell for at, cell in enumerate(heads[-1].cells) if at in kinds and cell]
    if not _is_head(heads[-2], kinds) or all(map(_UNIT.fullmatch, cells)):
        return False
    is_below_title = len(" ".join(heads[-2].cells).split()) > 2 + len(heads[-1].cells)
    if len(kinds) == 1 and not is_below_title:
        return True
    return all(_LONE_NUMBER.search(cell) for cell in cells)


def _are_units(cells: list[str]) -> bool:
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= sum(map(bool, cells))


def _merit(row: Row, kinds: dict[int, str]) -> tuple[Any, ...]:
    """How likely a row of the header is to be the one with the names."""
    cells = [cell for cell in row.cells if cell]
    named = sum(bool(row.cells[at]) for at in kinds if 0 < at < len(row.cells))
    has_time = "t" in cells or any(is_named(it, "time") for it in cells)
    is_complete = 2 * named >= len(kinds) - 1 and len(cells) >= min(2, len(kinds))
    is_distinct = len(set(cells)) == len(cells)
    return is_complete, has_time, named, is_distinct, -row.line if _are_units(cells) else row.line


def _names(best: Row, heads: list[Row]) -> list[str]:
    """The best row's names, completed from the header's other rows."""
    names = [" ".join(cell.split()) for cell in best.cells]
    others = [row for row in heads if row is not best and len(row.cells) > 1]
    for row in others:
        for at, cell in enumerate(row.cells[: len(names)]):
            if (
                is_named(cell, "time")
                and not is_named(names[at], "time")
                and (at == 0 or not names[at])
            ):
                names[at] = cell
    counts = Counter(filter(None, names))
    if others and len(counts) < counts.total():
        for row in others:
            group = ""  # a merged cell has its text in its first column only
            for at, cell in enumerate(row.cells[: len(names)]):
                group = cell or group
                if group and names[at] and not is_named(names[at], "time"):
                    parts = (group, names[at]) if row.line < best.line else (names[at], group)
                    names[at] = "_".join(parts)
            if len(set(filter(None, names))) == counts.total():
                break
    return names


def _aligned(names: list[str], first: list[str], typical: list[list[str]], line: int) -> list[str]:
    """Put the names over their columns, if there are fewer names than columns."""
    rows, given = [first, *typical], list(filter(None, names))
    if len(given) == len(typical[0]) < len(names) and names[-1]:
        return given  # doubled tabs that only line the names up
    filled = max(at + 1 for cells in rows for at, cell in enumerate(cells) if cell)
    if len(names) == filled - 1:
        kinds = [kind_of(cell) for cell in typical[0]] + [GAP]
        for at in range(len(names)):
            if kinds[at] == kinds[at + 1] == DATE:  # "2024-01-31 12:00" between spaces
                return [*names[: at + 1], "", *names[at + 1 :]]
        labels = [cells[0] for cells in typical]
        counts = _are_whole(labels) and all(int(a) < int(b) for a, b in pairwise(labels))
        is_named = may_be_time_name(names[0]) and kinds[1] != DATE
        if (counts or kinds[0] in (DATE, TEXT)) and not is_named:
            return ["", *names]  # R and pandas write no name over the row names
    if len(names) < min(filled, len(typical[0])):
        raise ValueError(
            f"line {line} has {len(names)} name(s), but the rows have {filled} cells; name the "
            "separator= and decimal= mark, or the line of names with header= (0 for none)"
        )
    return names + [""] * (len(typical[0]) - len(names))
