"""Delimited and aligned text."""

import re

from tsvista.io.contents import Contents
from tsvista.io.options import ReadOptions
from tsvista.io.tables.layouts import table_contents
from tsvista.io.text.delimited import text_table
from tsvista.io.unpacking import File

_NOT_TABLES = {"JSON": rb'[\[\s]*\{\s*"', "XML or HTML": rb"\s*<[?!a-z][^>]*>\s*<"}


def read(file: File, options: ReadOptions) -> Contents:
    for kind, start in _NOT_TABLES.items():
        if options.lines is None and re.match(start, file.text):
            raise ValueError(f"it is {kind}, which is not read; save the data as CSV or Parquet")
    with text_table(file.text, options) as table:
        return table_contents(table, file, options)
