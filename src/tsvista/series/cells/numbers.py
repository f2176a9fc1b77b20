"""Columns of text to numbers, each the double nearest to its decimal."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tsvista._runtime.arrays import Array
from tsvista._runtime.wording import spelled
from tsvista.series.cells.date_forms import is_date
from tsvista.series.cells.shapes import is_gap, is_text, sample_of, shape_of, shapes_of, translated
from tsvista.series.cells.table import Table
from tsvista.series.options import TableOptions

_SPACES = " \u00a0\u202f\u2009"
_CURRENCY = r"(?:R|US|A|C|NZ|HK)?\$|[£¥€₹₩₽₺¢]|(?:USD|EUR|GBP|CHF|JPY)\s"
_NUMBER = re.compile(
    rf"(?P<sign>[-+−–(]?)\s?(?P<currency>{_CURRENCY})?\s*(?P<late_sign>[-−(]?)"
    rf"(?P<digits>[.,]?0(?:[0.,]|['’{_SPACES}]0)*)(?P<exponent>[eE][-+−]?0+|D[-+]0+)?\s?"
    rf"(?P<unit>{_CURRENCY}|(?:[^\W\d_²³¹]|[%‰°])[^\d\s(),]{{0,7}})?(?P<close>\)?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(0*|0{{1,3}}([{other}'’{_SPACES}]000)+|0{{1,2}}({other}00)+{other}000)({own}0*)?"
    )
    for mark, own, other in ((".", r"\.", ","), (",", ",", r"\."))
}
_PLAIN = {
    ".": re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan", re.IGNORECASE),
    ",": re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?"),
}
_SURELY_DECIMAL = re.compile(r"[-+]?(?:(?:0?|\d{4,})[.,].*|\d+[.,](?:\d{0,2}|\d{4,}|\d*[eE].*))")
_POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "T": 12}
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
COMMONEST_GAPS = ("NA", "N/A", "#N/A", "null", "NULL", "None", ".", "?", "-")
_FIRST_CELLS = 8
_LONGEST_NUMBER = 400


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, with NaN for gaps and for cells that are no number."""

    values: Array
    bad_row: int | None = None
    """The first cell that is neither a number nor a gap."""
    mark: str | None = None
    """The decimal mark, if the column's own cells prove it."""
    unsure_row: int | None = None
    """A cell such as 1,234, in a column that reads well with either decimal mark."""
    is_plain: bool = False
    """Whether it was read with a decimal point without a look at its shapes."""


class _Form(NamedTuple):
    marks: str
    """The decimal marks with which the shape is a number."""
    is_marked: bool
    unit: str
    is_money: bool


def is_number(cell: str) -> bool:
    """Whether a cell is a number as people write them."""
    return _form(shape_of(cell)) is not None


def likely_type(typical: Iterable[str], may_have_commas: bool) -> Any:
    """The Arrow type in which a column with these cells reads just as its text would."""
    cells = [cell[:_LONGEST_NUMBER] for cell in typical if cell not in ("", *COMMONEST_GAPS)]
    if not cells or not all(map(_PLAIN["."].fullmatch, cells)):
        return pa.string()
    if all(cell.lstrip("-").isdecimal() for cell in cells):
        return pa.int64()
    is_sure = not may_have_commas or any(map(_SURELY_DECIMAL.fullmatch, cells))
    return pa.float64() if is_sure else pa.string()


def numbers_in(
    table: Table, positions: list[int], options: TableOptions
) -> tuple[dict[int, Numbers], list[str]]:
    """Read those of the columns that hold numbers, and note a decimal comma."""
    read = {at: _column(table.columns[at], options.decimal, options.na) for at in positions}
    found = {at: numbers for at, numbers in read.items() if numbers is not None}
    proven = {numbers.mark for numbers in found.values()} - {None}
    common = next(iter(proven)) if len(proven) == 1 else None
    for at, numbers in found.items():
        if options.decimal is None and numbers.mark is None:
            found[at] = _settled(table, at, numbers, common, options.na)
    has_comma = any(numbers.mark == "," for numbers in found.values())
    return found, ["decimal comma"] * has_comma


def truth_values(cells: Any) -> Numbers | None:
    """A column of true and false, as ones and zeros."""
    try:
        return Numbers(cells.cast(pa.bool_()).cast(pa.float64()).to_numpy(zero_copy_only=False))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def check_numbers(table: Table, position: int, numbers: Numbers) -> None:
    """Refuse a column that has a bad cell, or whose decimal mark is in doubt."""
    row = numbers.unsure_row if numbers.bad_row is None else numbers.bad_row
    if row is None:
        return
    text = table.cell(position, row)
    cell = f"{text!r} in column {table.title(position)}, {table.place(row)},"
    if numbers.bad_row is None:
        raise ValueError(
            f"{cell} could have decimals or thousands; pass decimal='.' or decimal=','"
        )
    raise ValueError(
        f"{cell} is not a number like the others; correct it, pass {spelled(na=text)} if it marks "
        f"a gap, or leave the column out with {spelled(exclude=table.key(position))}"
    )


def plain_numbers(cells: Any) -> Array | None:
    """Cells that are all bare numbers with a decimal point. Integers past 2**53 stay integers."""
    try:
        values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if len(values) and not cells.null_count and max(values.max(), -values.min()) >= 2**53:
        for exact in (pa.int64(), pa.uint64()):
            try:
                return cells.cast(exact).to_numpy(zero_copy_only=False)
            except pa.ArrowInvalid:
                continue
    return values


def _column(cells: Any, mark: str | None, na: tuple[str, ...]) -> Numbers | None:
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        proven = "." if pa.types.is_floating(cells.type) else None
        return Numbers(cells.to_numpy(zero_copy_only=False), mark=proven)
    if not is_text(cells):
        return None
    first = [cell[:_LONGEST_NUMBER] for cell in cells[:_FIRST_CELLS].to_pylist() if cell]
    is_proven = any(map(_SURELY_DECIMAL.fullmatch, first))
    if mark != "," and all(_PLAIN["."].fullmatch(cell) or is_gap(cell) for cell in first):
        if (values := _plain_or_gaps(cells, na)) is not None:
            return Numbers(values, mark="." if is_proven else None, is_plain=True)
    elif mark != "." and is_proven and all(map(_PLAIN[","].fullmatch, first)):
        chunks = [translated(chunk, _SWAP_MARKS) for chunk in getattr(cells, "chunks", [cells])]
        if (values := plain_numbers(pa.chunked_array(chunks))) is not None:
            return Numbers(values, mark=",")
    if len(first) > 2 and all(map(is_date, first[:3])) and not is_number(first[0]):
        return None
    sample = sample_of(cells, na)
    if sample and not any(map(is_number, sample)):
        return None
    return _by_shape(cells, mark, na)


def _plain_or_gaps(cells: Any, na: tuple[str, ...]) -> Array | None:
    values = plain_numbers(cells)
    if values is None:
        words = pa.array((*COMMONEST_GAPS, *na), cells.type)
        values = plain_numbers(pc.if_else(pc.is_in(cells, words), None, cells))
    return values


def _settled(
    table: Table, position: int, numbers: Numbers, common: str | None, na: tuple[str, ...]
) -> Numbers:
    """Read 1,234 or 1.234 as the other columns, or else the separator, suggest."""
    cells = table.columns[position]
    if numbers.is_plain:
        if common == "." or (common is None and table.separator == ","):
            return numbers
        if common is None and not _might_have_thousands_points(cells, numbers.values, table):
            return numbers
        numbers = _by_shape(cells, None, na) or numbers
    if numbers.unsure_row is None:
        return numbers
    if common is None:
        has_comma = "," in table.cell(position, numbers.unsure_row)
        is_mixed = not pc.all(pc.match_substring(cells, "," if has_comma else ".")).as_py()
        if table.separator == "," or not (has_comma or numbers.is_plain or is_mixed):
            common = "."
        elif table.separator == ";" and has_comma and not is_mixed:
            common = ","
        else:
            return numbers
    return _by_shape(cells, common, na) or numbers


def _might_have_thousands_points(cells: Any, values: Array, table: Table) -> bool:
    """Whether 995 stands beside 1.020, where either the zero or a semicolon casts doubt."""
    is_whole = values == np.rint(values)
    if is_whole.all() or not (is_whole & (np.abs(values) >= 100)).any():
        return False
    return table.separator == ";" or bool(pc.any(pc.match_like(cells, "%.__0")).as_py())


@lru_cache(maxsize=4096)
def _form(shape: str) -> _Form | None:
    match = _NUMBER.fullmatch(shape) if len(shape) <= _LONGEST_NUMBER else None
    if match is None or (match["sign"] and match["late_sign"]):
        return None
    if ("(" in match["sign"] + match["late_sign"]) != bool(match["close"]):
        return None
    digits, unit = match["digits"], (match["currency"] or "") + (match["unit"] or "")
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    is_money = re.fullmatch(_CURRENCY, unit) is not None
    return _Form(marks, "." in digits or "," in digits, unit, is_money) if marks else None


def _by_shape(cells: Any, mark: str | None, na: tuple[str, ...]) -> Numbers | None:
    cells, shapes, codes = shapes_of(cells, na)
    counts = np.bincount(codes)
    forms = {code: form for code, shape in enumerate(shapes) if (form := _form(shape))}
    is_marked = np.zeros(len(shapes), bool)
    is_marked[[code for code, form in forms.items() if form.is_marked]] = True
    mark = (mark or _proven_mark(cells, forms, counts)) if is_marked.any() else None

    units: Counter[tuple[str, bool]] = Counter()
    for code, form in forms.items():
        units[form.unit, form.is_money] += counts[code]
    unit, is_money = max(units, key=lambda it: (it[1], units[it]), default=("", False))
    allowed = {unit, ""} if is_money else {unit}
    # Letters may stand for thousands and millions, but one `12B` among plain numbers is a slip.
    if (
        len(units) > 1
        and {it for it, _ in units} <= {"", *_POWERS}
        and units.total() > units["", False] + 1
    ):
        unit, allowed = "", {"", *_POWERS}
    is_good = np.zeros(len(shapes), bool)
    for code, form in forms.items():
        is_good[code] = (mark or ".") in form.marks and form.unit in allowed
    is_bad = ~is_good & np.array([not is_gap(shape) for shape in shapes])

    good_shapes = [shape for shape, good in zip(shapes, is_good, strict=True) if good]
    kept = cells if is_good.all() else pc.if_else(is_good[codes], cells, None)
    values = plain_numbers(_bare(kept, good_shapes, unit, mark or "."))
    if values is None:
        return None
    numbers = Numbers(values, mark=mark)
    if mark is None and is_marked.any():
        numbers = replace(numbers, unsure_row=int(is_marked[codes].argmax()))
    if not is_bad.any():
        return numbers
    is_word = is_bad.copy()
    is_word[list(forms)] = False
    if counts[list(forms)].sum() < counts[is_word].sum():
        distinct_words = pc.count_distinct(cells.filter(is_word[codes])).as_py()
        if pc.count_distinct(kept).as_py() <= distinct_words:
            return None  # notes or codes, a few of which happen to be numbers
    return replace(numbers, bad_row=int(is_bad[codes].argmax()))


def _proven_mark(cells: Any, forms: dict[int, _Form], counts: Array) -> str | None:
    votes = {
        mark: sum(counts[code] for code, form in forms.items() if form.marks == mark)
        for mark in ".,"
    }
    if any(votes.values()):
        return "." if votes["."] >= votes[","] else ","
    for mark in ".,":  # no number has 0 thousands
        if pc.any(pc.match_substring_regex(cells, rf"^\D*0[{mark}]")).as_py():
            return mark
    return None


def _bare(cells: Any, shapes: list[str], unit: str, mark: str) -> Any:
    """Take out all but the sign, the digits, the decimal point and the exponent."""
    characters = set("".join(shapes))
    if unit:
        matches = [match for shape in shapes if (match := _NUMBER.fullmatch(shape))]
        if endings := {match["unit"] for match in matches if match["unit"]}:
            cells = pc.utf8_rtrim(cells, "".join(endings) + ")")
        for currency in {match["currency"] for match in matches if match["currency"]}:
            cells = pc.replace_substring(cells, currency, "")
    changes = {character: "" for character in characters if character.isspace()}
    changes |= dict.fromkeys("'’)" + ("," if mark == "." else "."), "")
    changes |= dict.fromkeys("−–(", "-") | {"D": "e"} | ({",": "."} if mark == "," else {})
    changes |= {} if unit else {letter: f"e{power}" for letter, power in _POWERS.items()}
    for old, new in changes.items():
        if old in characters:
            cells = pc.replace_substring(cells, old, new)
    return cells
