"""Finding what separates the cells of a text file."""

import csv
import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from tsvista.io import limits
from tsvista.io.options import ReadOptions
from tsvista.io.text.rows import is_comment, typical_of
from tsvista.io.unpacking import lines_of
from tsvista.series.cells.date_forms import is_date

SPACE = " "
NO_SEPARATOR = "\x1f"
WIDE_GAP = re.compile(r" {2,}")

_PREFERRED = "\t;|,"  # a comma comes last, since it may be a decimal mark
_DECLARATION = re.compile(rb'(?:\xef\xbb\xbf)?"?sep=([\t;|,:])')  # Excel's convention
_FIELD = re.compile(r'(?:"[^"]*"|[^\t;|,"]+|")+')
_NUMBER_CELL = re.compile(r'(?:^|[\t;|,]) *"?[-+$€£]?\.?\d')
_WORD_OR_DECIMAL = re.compile(r'[^,"]*|[-+]?(\d+|\d{1,3}(\.\d{3})+),\d+[^,."]*')
_SPACED_NUMBER = re.compile(r"[-+]?\d{1,3}( \d{3})*([.,]\d+)?|\S+ [^\d\s]+")
_QUOTED_LINES = re.compile(r'(?<=[\t;|,])"[^"\n]*+\n[^"]{0,500}+"(?![^\t;|,\r\n])')
_SAMPLE_BYTES = 8192


def typical_lines(text: bytes) -> list[str]:
    """A few lines of data from the middle of the text. A line end inside quotes ends none."""
    start, end = 0, len(text)
    if end > 2 * _SAMPLE_BYTES:
        start = text.rfind(b"\n", 0, end // 2) + 1
        eight_lines = sum(len(line) + 1 for line in islice(lines_of(text, start), 8))
        end = text.find(b"\n", start + max(_SAMPLE_BYTES, eight_lines) - 1) + 1 or end
    sample = text[start:end].decode("utf-8-sig").replace("\r", "")
    if '"' in sample:
        sample = _QUOTED_LINES.sub('"x"', sample)
    lines = typical_of(sample.split("\n"), str)
    if not lines and end - start < len(text):
        lines = typical_of(list(islice(lines_of(text), limits.MAX_TITLE_LINES)), str)
    for line in lines:
        limits.check_size(max(map(line.count, _PREFERRED)), limits.MAX_COLUMNS, "columns")
    return lines


def declares_separator(text: bytes) -> bool:
    return _DECLARATION.match(text) is not None


def separator_of(text: bytes, lines: list[str], options: ReadOptions) -> str:
    """A character, SPACE for any run of spaces and tabs, or NO_SEPARATOR for a lone column."""
    if options.separator is not None:
        return {"tab": "\t", "\\t": "\t", "space": SPACE}.get(options.separator, options.separator)
    if declared := _DECLARATION.match(text):
        return declared[1].decode()
    if not lines:
        return ","
    # Titles, totals and short rows mislead the sniffer, so it sees the commonest outline alone.
    outlines = Counter(_FIELD.sub("x", line.strip()[:2000]) for line in reversed(lines))
    outline = outlines.most_common(1)[0][0][:200]
    candidates = "".join(it for it in _PREFERRED if it in outline)
    if len(candidates) > 1:
        names = _line_of_names(text)
        candidates = "".join(it for it in candidates if it in names) or candidates
    separator = _sniffed(outline, candidates) if candidates else SPACE
    if separator not in (SPACE, ","):
        return separator
    if separator == "," and not _has_decimal_commas_only(text, lines, options):
        return ","
    if all(len(line.split()) == 1 for line in lines) or _is_one_named_column(text, lines):
        return NO_SEPARATOR if separator == "," else ","
    return SPACE


def has_spaces_in_cells(lines: list[str]) -> bool:
    """Whether aligned text holds dates such as `31 Jan 2024`, set apart by wider gaps."""
    rows = [WIDE_GAP.split(line.strip()) for line in lines]
    return len(set(map(len, rows))) == 1 and all(
        len(cells) > 1 and any(SPACE in it and is_date(it) and it != it.upper() for it in cells)
        for cells in rows
    )


@lru_cache(maxsize=64)
def _sniffed(outline: str, candidates: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(candidates)
    return sniffer.sniff(outline, candidates).delimiter


def _line_of_names(text: bytes) -> str:
    """The last line above the first in which a cell begins with a number."""
    last = ""
    for line in islice(lines_of(text), limits.MAX_TITLE_LINES):
        if not is_comment([line]):
            if _NUMBER_CELL.search(line):
                break
            last = line if line.strip() else last
    return last


def _has_decimal_commas_only(text: bytes, lines: list[str], options: ReadOptions) -> bool:
    """Whether the commas of `25,3 17,5`, or of `25,3` under a single name, separate nothing."""
    words = lines[-1].split()
    if not all(map(_WORD_OR_DECIMAL.fullmatch, words + lines[0].split())):
        return False
    names = _line_of_names(text)
    fits = lines[-1].count(",") > 1 or (bool(names) and len(words) in (1, len(names.split())))
    return options.decimal == "," or (fits and "," not in names)


def _is_one_named_column(text: bytes, lines: list[str]) -> bool:
    """Whether the spaces in `1 234.5` or `25 kg` separate nothing."""
    is_spaced = all(_SPACED_NUMBER.fullmatch(line.strip()) for line in lines)
    return is_spaced and len(_line_of_names(text).split()) == 1
